//! The `[[tour]]` blocks of an experiment: the tables `tours` and `paths`.

use crate::board::{Board, Goal, Square};
use crate::draw::require_drawable;
use crate::error::{Error, Result};
use crate::format::keys::{Keys, Node};
use crate::format::table::{Tables, table};
use crate::format::tour::Written;
use crate::kind::keys::with_rescue;
use crate::runner::{Results, Unit};
use crate::text;
use crate::tour::{self, KnightPath, Origin, Product, Symmetry, TourOutcome, TourSpec};
use crate::walk::Heuristic;

table! {
    pub(super) struct TourRow in "tours" {
        name: String, board: Board, x: u32, y: u32, z: u32, goal: Goal,
        outcome: &'static str, squares_visited: usize, closed: Option<bool>,
        symmetry: Option<String>, warnsdorff_breaks: Option<usize>, summary: String,
    }
}

table! {
    /// One square of a tour.
    pub(super) struct PathRow in "paths" {
        name: String, board: Board, step: u32, x: u32, y: u32, z: u32,
    }
}

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name", "board", "start", "goal", "seed", "symmetry", "path",
    "heuristic", "trial", "rescue", "budget",
];
const MAX_TOURS: usize = 1000;

/// One `[[tour]]`.
pub(super) struct NamedTour {
    pub name: String,
    pub job: TourSpec,
}

impl NamedTour {
    pub fn read_all(keys: &Keys, seed: u64) -> Result<Vec<NamedTour>> {
        let mut all: Vec<NamedTour> = Vec::new();
        for block in keys.get("tour").map_or(&[][..], Node::items) {
            let named = block.locate(NamedTour::read(block.table(KEYS)?, seed))?;
            if all.iter().any(|other| other.name.to_lowercase() == named.name.to_lowercase()) {
                let error =
                    block.error(format!("two tours are named `{}`", text::excerpt(&named.name)));
                return Err(error.fix("give each its own, as in name = \"second\""));
            } else if all.len() == MAX_TOURS {
                let error =
                    block.error(format!("an experiment may have at most {MAX_TOURS} tours"));
                return Err(error.fix("split it into several files"));
            }
            all.push(named);
        }
        Ok(all)
    }

    fn read(keys: &Keys, seed: u64) -> Result<NamedTour> {
        let board = keys.require("board", "8")?;
        let board = board.locate(require_drawable(board.parse()?))?;
        let start = keys.read("start", |node| node.locate(tour::start(board, &node.text()?)))?;
        let goal = keys.read("goal", |node| node.choice("goal", &Goal::NAMED))?;
        let seed = keys.read("seed", |node| node.count("the seed", 0..=u64::MAX))?.unwrap_or(seed);
        let job =
            TourSpec::new(board, start, goal.unwrap_or(Goal::Open), seed, source(keys, board)?)?;
        let name = keys.read("name", Node::text)?.unwrap_or(board.to_string()).trim().to_owned();
        if name.is_empty() {
            return Err(Error::new("the tour's name is empty").fix("give one, or remove the key"));
        }
        Ok(NamedTour { name, job })
    }

    pub fn unit(&self) -> Unit<'_, (TourOutcome, Vec<u32>, String)> {
        let seconds = super::seconds(self.job.request.board);
        let unit = Unit::new(self.job.key(), seconds, |work| {
            let Product { outcome, path, account } = self.job.run(work.stop)?;
            Ok((outcome, path.into_indices(), account))
        });
        unit.memory(self.job.memory()).about(&self.name)
    }
}

fn source(keys: &Keys, board: Board) -> Result<Origin> {
    let clashes =
        [["symmetry", "path"], ["symmetry", "heuristic"], ["path", "heuristic"], ["path", "start"]];
    for [first, second] in clashes {
        if let (Some(_), Some(node)) = (keys.get(first), keys.get(second)) {
            return Err(node
                .error(format!("a tour cannot have both `{first}` and `{second}`"))
                .fix("remove one"));
        }
    }
    for [key, needed] in [["trial", "heuristic"], ["rescue", "heuristic"], ["budget", "rescue"]] {
        if let (Some(node), None) = (keys.get(key), keys.get(needed)) {
            return Err(node
                .error(format!("`{key}` means nothing without `{needed}`"))
                .fix("add that, or remove this"));
        }
    }
    if let Some(symmetry) = keys.read("symmetry", Node::parse)? {
        return Ok(Origin::Symmetric(symmetry));
    }
    if let Some(node) = keys.get("path") {
        let lines: Vec<String> = node.items().iter().map(Node::text).collect::<Result<_>>()?;
        let origin = format!("{}: path", node.place());
        let written = crate::format::tour::read(&origin, lines.join("\n"), Some(board));
        return node.locate(written.and_then(Written::only_path).map(Origin::Path));
    }
    let Some(heuristic) = keys.read("heuristic", Node::parse::<Heuristic>)? else {
        return Ok(Origin::Any);
    };
    let trial = keys.read("trial", |node| node.count("the trial", 0..=u64::MAX))?;
    Ok(Origin::Walk(with_rescue(heuristic, keys)?, trial.unwrap_or(0)))
}

/// Writes the tables, and gives a sentence about them.
#[rustfmt::skip]
pub(super) fn tabulate(
    all: &[NamedTour],
    results: &Results,
    tables: &mut Tables,
) -> Result<String> {
    tables.begin::<TourRow>()?;
    tables.begin::<PathRow>()?;
    let mut others = Vec::new();
    for named @ NamedTour { name, job } in all {
        let Some((outcome, indices, account)) = results.get(&named.unit())? else { continue };
        let tour::TourRequest { board, start, goal, .. } = job.request;
        let product = Product { outcome, path: KnightPath::from_indices(board, indices), account };
        let (path, sort) = (&product.path, tour::check(&product.path).ok());
        tables.write(&TourRow {
            name: name.clone(), board, x: start.x, y: start.y, z: start.z, goal,
            outcome: outcome.name(), squares_visited: path.len(),
            closed: sort.map(|sort| sort == Goal::Closed),
            symmetry: sort.and_then(|_| Symmetry::of(path)).map(|found| found.to_string()),
            warnsdorff_breaks: (path.len() > 0).then(|| tour::warnsdorff_breaks(path)),
            summary: job.summary(&product),
        })?;
        for (step, Square { x, y, z }) in (1..).zip(path.squares()) {
            tables.write(&PathRow { name: name.clone(), board, step, x, y, z })?;
        }
        if outcome != TourOutcome::Tour {
            others.push(format!("{} ({})", text::excerpt(name), outcome.name()));
        }
    }
    Ok(match others.len() {
        0 => "Every tour was found and checked.".into(),
        1..=5 => format!("Not tours: {}.", others.join(", ")),
        count => format!("Not tours: {count}; tours.csv says why."),
    })
}
