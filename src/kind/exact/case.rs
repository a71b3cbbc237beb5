//! A case: the tie trees of one rule on one board, as units of work.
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

const SECONDS_A_PART: f64 = 2.0;
const MAX_PARTS: u64 = 4096;

/// The places in a part at which a checkpoint can be saved. Each has about one branch.
const STAGES: u64 = 16;
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

pub(super) struct ExactCase<'a> {
    graph: &'a Graph,
    rule: &'a Rule,
    trees: Arc<TieTrees<'a>>,
    /// Each start, with the start of the tree that stands for it.
    starts: Vec<(Square, Square)>,
    /// The guess for one tree.
    pub seconds: f64,
}

/// The parts of a tree share this, so that its branches are found once and freed after the last.
struct Tree<'a> {
    trees: Arc<TieTrees<'a>>,
    root: Square,
    parts: u64,
    branches: OnceLock<Result<Vec<Branch>>>,
}

impl<'a> ExactCase<'a> {
    pub fn new(graph: &'a Graph, rule: &'a Rule, starts: Vec<Square>) -> Result<ExactCase<'a>> {
        let trees = Arc::new(TieTrees::new(graph, rule)?);
        let starts = starts.into_iter().map(|start| (start, trees.representative(start)));
        Ok(ExactCase { graph, rule, starts: starts.collect(), seconds: trees.seconds()?, trees })
    }

    /// One for each tree.
    pub fn batches(self) -> Batches<'a> {
        let roots = self.roots();
        let count = self.part_count();
        let batch =
            move |root| Batch::new(count, count * STAGES, self.parts(root).map(Unit::into_any));
        Box::new(roots.into_iter().map(batch))
    }

    /// The outcome from each start, if all are finished.
    pub fn outcomes(&self, results: &Results) -> Result<Option<Vec<(Square, TreeOutcome)>>> {
        let mut sums: BTreeMap<Square, TreeOutcome> = BTreeMap::new();
        for root in self.roots() {
            for unit in self.parts(root) {
                let Some(part) = results.get(&unit)? else { return Ok(None) };
                sums.entry(root).or_default().add(&part);
            }
        }
        Ok(Some(self.starts.iter().map(|(start, root)| (*start, sums[root].clone())).collect()))
    }

    fn roots(&self) -> Vec<Square> {
        let mut roots: Vec<Square> = self.starts.iter().map(|&(_, root)| root).collect();
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    fn part_count(&self) -> u64 {
        ((self.seconds / SECONDS_A_PART) as u64).min(MAX_PARTS).next_power_of_two()
    }

    fn parts(&self, root: Square) -> impl Iterator<Item = Unit<'a, TreeOutcome>> + Send + use<'a> {
        let parts = self.part_count();
        let name = format!("tree {} {root} {}", self.graph.key(), self.rule);
        let seconds = self.seconds / parts as f64;
        let graph = self.graph;
        let trees = self.trees.clone();
        let tree = Arc::new(Tree { trees, root, parts, branches: OnceLock::new() });
        (0..parts).map(move |part| {
            let key = format!("{name} part {part} of {parts}");
            let tree = tree.clone();
            let unit = Unit::new(key, seconds, move |work| tree.search(part, work));
            unit.extent(STAGES).memory(TieTrees::BYTES).about(graph)
        })
    }
}

impl Tree<'_> {
    fn search(&self, part: u64, mut work: Work<'_, TreeOutcome>) -> Result<TreeOutcome> {
        let stages = self.parts * STAGES;
        let unfold = || self.trees.branches(self.root, stages as usize, work.stop);
        let branches = self.branches.get_or_init(unfold).as_ref().map_err(Clone::clone)?;
        let mut surveyor = self.trees.searcher(self.root, work.stop);
        let (done, mut sum) = work.earlier.take().unwrap_or_default();
        let mut saved_at = Instant::now();
        for stage in done..STAGES {
            if saved_at.elapsed() > CHECKPOINT_EVERY {
                work.save(stage, &sum)?;
                saved_at = Instant::now();
            }
            for branch in &branches[share(branches.len(), part * STAGES + stage, stages)] {
                sum.add(&surveyor.search(branch)?);
            }
        }
        Ok(sum)
    }
}

/// Run `index` of `count` nearly equal runs of `length` items.
fn share(length: usize, index: u64, count: u64) -> Range<usize> {
    let boundary = |index: u64| (length as u64 * index / count) as usize;
    boundary(index)..boundary(index + 1)
}

#[cfg(test)]
mod tests {
    use knightlab_base::stop::Stop;
    use knightlab_runner::{Journal, Resources};

    use super::*;

    #[test]
    fn a_tree_in_many_parts_has_the_same_bits_on_any_number_of_threads() {
        let board = &Graph::from(knightlab_graphs::Board::rectangle(7, 7).unwrap());
        let rule = "degree".parse().unwrap();
        let case = || {
            let whole = ExactCase::new(board, &rule, vec![Square::CORNER]).unwrap();
            ExactCase { seconds: 32.0 * SECONDS_A_PART, ..whole }
        };
        let [alone, together] = [1, 4].map(|threads| {
            let folder = tempfile::tempdir().unwrap();
            let journal = Journal::open(Journal::path(folder.path(), None)).unwrap();
            let nothing = Results::empty("test");
            let stop = Stop::default();
            let resources = Resources { threads, memory: u64::MAX };
            knightlab_runner::execute(
                Batch::flatten(case().batches()),
                &nothing,
                &journal,
                resources,
                &stop,
                &(),
            )
            .outcome
            .unwrap();
            let results = Results::load(folder.path(), "test").unwrap();
            case().outcomes(&results).unwrap().unwrap().remove(0).1
        });
        assert_eq!(
            (Batch::flatten(case().batches()).count(), &alone.paths),
            (32, &39_024u32.into())
        );
        assert!((alone.p_tour - 0.736_916_498_883).abs() < 1e-12);
        assert_eq!(alone, together);
    }
}
