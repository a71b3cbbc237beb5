//! A case: the tie trees of one rule on one board, as units of work.
//!
//! A *tie tree* holds every walk that the rule can make from one start, and branches at each tie.
//! It is cut into *parts*, each of which is one unit of work.
//!
//! How a tree is cut depends on its board and rule alone, and its parts are added up in a fixed
//! order. So threads, shards and interruptions do not change even the rounding.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use knightlab_base::Result;
use knightlab_graphs::board::{Graph, Square};
use knightlab_graphs::walk::Rule;
use knightlab_graphs::walk::exact::{Branch, TieTrees, TreeOutcome};
use knightlab_runner::{Batch, Batches, Results, Unit, Work};

/// A tree is cut into parts of about this time, which are its units.
const SECONDS_PER_PART: f64 = 2.0;
const MAX_PARTS: u64 = 4096;

/// A part is searched in this many stages of about one branch each. It can be saved between them.
const STAGES_PER_PART: u64 = 16;
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

/// The tie trees of one rule on one board. Starts that are symmetric share a tree.
pub(super) struct ExactCase<'a> {
    graph: &'a Graph,
    rule: &'a Rule,
    trees: Arc<TieTrees<'a>>,
    starts: Vec<RootedStart>,
    /// An estimate of the time that one tree takes.
    pub seconds_per_tree: f64,
}

/// A start, and the root of the tree that stands for it.
struct RootedStart {
    start: Square,
    root: Square,
}

/// A tree that its parts share, so that its branches are found once and freed after the last part.
struct SharedTree<'a> {
    trees: Arc<TieTrees<'a>>,
    root: Square,
    parts: u64,
    branches: OnceLock<Result<Vec<Branch>>>,
}

impl<'a> ExactCase<'a> {
    pub fn new(graph: &'a Graph, rule: &'a Rule, starts: Vec<Square>) -> Result<ExactCase<'a>> {
        let trees = Arc::new(TieTrees::new(graph, rule)?);
        let starts = starts
            .into_iter()
            .map(|start| RootedStart { start, root: trees.representative(start) })
            .collect();
        let seconds_per_tree = trees.seconds()?;
        Ok(ExactCase { graph, rule, trees, starts, seconds_per_tree })
    }

    /// A batch for each tree.
    pub fn batches(self) -> Batches<'a> {
        let parts = self.part_count();
        Box::new(self.roots().into_iter().map(move |root| {
            Batch::new(parts, parts * STAGES_PER_PART, self.parts(root).map(Unit::into_any))
        }))
    }

    /// The outcome from each start, if all are finished.
    pub fn outcomes(&self, results: &Results) -> Result<Option<Vec<(Square, TreeOutcome)>>> {
        let mut by_root: BTreeMap<Square, TreeOutcome> = BTreeMap::new();
        for root in self.roots() {
            for unit in self.parts(root) {
                let Some(part) = results.get(&unit)? else { return Ok(None) };
                by_root.entry(root).or_default().add(&part);
            }
        }
        let by_start =
            self.starts.iter().map(|rooted| (rooted.start, by_root[&rooted.root].clone()));
        Ok(Some(by_start.collect()))
    }

    fn roots(&self) -> Vec<Square> {
        let mut roots: Vec<Square> = self.starts.iter().map(|rooted| rooted.root).collect();
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    fn part_count(&self) -> u64 {
        ((self.seconds_per_tree / SECONDS_PER_PART) as u64).min(MAX_PARTS).next_power_of_two()
    }

    /// The units of the tree with this root.
    fn parts(&self, root: Square) -> impl Iterator<Item = Unit<'a, TreeOutcome>> + Send + use<'a> {
        let graph = self.graph;
        let parts = self.part_count();
        let tree_key = format!("tree {} {root} {}", graph.key(), self.rule);
        let seconds = self.seconds_per_tree / parts as f64;
        let trees = self.trees.clone();
        let tree = Arc::new(SharedTree { trees, root, parts, branches: OnceLock::new() });
        (0..parts).map(move |part| {
            let key = format!("{tree_key} part {part} of {parts}");
            let tree = tree.clone();
            let unit = Unit::new(key, seconds, move |work| tree.search(part, work));
            unit.extent(STAGES_PER_PART).memory(TieTrees::BYTES).about(graph)
        })
    }
}

impl SharedTree<'_> {
    /// Searches the branches of one part, going on from its checkpoint if it has one.
    fn search(&self, part: u64, mut work: Work<'_, TreeOutcome>) -> Result<TreeOutcome> {
        let all_stages = self.parts * STAGES_PER_PART;
        let find_branches = || self.trees.branches(self.root, all_stages as usize, work.stop);
        let branches = self.branches.get_or_init(find_branches).as_ref().map_err(Clone::clone)?;

        let mut searcher = self.trees.searcher(self.root, work.stop);
        let (stages_done, mut sum) = work.earlier.take().unwrap_or_default();
        let mut saved_at = Instant::now();
        for stage in stages_done..STAGES_PER_PART {
            if saved_at.elapsed() > CHECKPOINT_EVERY {
                work.save(stage, &sum)?;
                saved_at = Instant::now();
            }
            let indices = even_share(branches.len(), part * STAGES_PER_PART + stage, all_stages);
            for branch in &branches[indices] {
                sum.add(&searcher.search(branch)?);
            }
        }
        Ok(sum)
    }
}

/// The indices of the items in share number `index`, if `length` items are cut into `count` nearly
/// equal shares.
fn even_share(length: usize, index: u64, count: u64) -> Range<usize> {
    let boundary = |index: u64| (length as u64 * index / count) as usize;
    boundary(index)..boundary(index + 1)
}

#[cfg(test)]
mod tests {
    use knightlab_base::stop::Stop;
    use knightlab_graphs::Board;
    use knightlab_runner::{Journal, Resources};

    use super::*;

    const PARTS: usize = 32;

    /// The tree from the corner, cut into many parts although it is small.
    fn corner_case<'a>(graph: &'a Graph, rule: &'a Rule) -> ExactCase<'a> {
        let uncut = ExactCase::new(graph, rule, vec![Square::CORNER]).unwrap();
        ExactCase { seconds_per_tree: PARTS as f64 * SECONDS_PER_PART, ..uncut }
    }

    fn corner_outcome(graph: &Graph, rule: &Rule, threads: usize) -> TreeOutcome {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal::open(Journal::path(folder.path(), None)).unwrap();
        let units = Batch::flatten(corner_case(graph, rule).batches());
        let no_results = Results::empty("test");
        let resources = Resources { threads, memory: u64::MAX };
        let stop = Stop::default();
        knightlab_runner::execute(units, &no_results, &journal, resources, &stop, &())
            .outcome
            .unwrap();

        let results = Results::load(folder.path(), "test").unwrap();
        let (_, outcome) = corner_case(graph, rule).outcomes(&results).unwrap().unwrap().remove(0);
        outcome
    }

    #[test]
    fn a_tree_in_many_parts_has_the_same_bits_on_any_number_of_threads() {
        let graph = Graph::from(Board::rectangle(7, 7).unwrap());
        let rule = "degree".parse().unwrap();
        assert_eq!(Batch::flatten(corner_case(&graph, &rule).batches()).count(), PARTS);

        let on_one_thread = corner_outcome(&graph, &rule, 1);
        assert_eq!(on_one_thread.paths, 39_024u32.into());
        assert!((on_one_thread.p_tour - 0.736_916_498_883).abs() < 1e-12);
        assert_eq!(corner_outcome(&graph, &rule, 4), on_one_thread);
    }
}
