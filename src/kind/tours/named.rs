//! The `[[tour]]` blocks of an experiment: the tables `tours`, `paths` and `holes`.

use std::collections::BTreeSet;

use knightlab_base::keys::{Keys, Node};
use knightlab_base::stop::Stop;
use knightlab_base::table::{Tables, table};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Board, Goal, Graph, Piece, Square};
use knightlab_graphs::format::tour::Written;
use knightlab_graphs::tour::{self, Origin, Product, SquarePath, Symmetry, TourOutcome, TourSpec};
use knightlab_graphs::walk::Heuristic;
use knightlab_runner::{Results, Unit};
use serde::{Deserialize, Serialize};

use crate::draw::require_drawable;
use crate::kind::Context;
use crate::kind::keys::{self, with_rescue};

table! {
    pub(super) struct TourRow in "tours" {
        name: String, board: Graph, piece: Option<Piece>,
        x: u32, y: u32, z: u32, vertex: Option<String>, goal: Goal,
        outcome: &'static str, squares_visited: usize, closed: Option<bool>,
        symmetry: Option<String>, warnsdorff_breaks: Option<usize>, summary: String,
    }
}

table! {
    /// One square of a tour.
    pub(super) struct PathRow in "paths" {
        name: String, board: Graph, piece: Option<Piece>,
        step: u32, x: u32, y: u32, z: u32, vertex: Option<String>,
    }
}

table! {
    /// One hole of a tour's shape, which is all that a picture needs beside the path. A shape with
    /// no hole has one row without a square.
    pub(super) struct HoleRow in "holes" {
        board: Graph, frame: Board, x: Option<u32>, y: Option<u32>, z: Option<u32>,
    }
}

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name", "board", "piece", "start", "end", "goal", "seed", "symmetry", "path",
    "heuristic", "trial", "rescue", "budget",
];
const MAX_TOURS: usize = 1000;

/// One `[[tour]]`.
pub(super) struct NamedTour {
    pub name: String,
    pub job: TourSpec,
}

/// A [`Product`] as the journal stores it.
#[derive(Serialize, Deserialize)]
pub(super) struct Made {
    outcome: TourOutcome,
    indices: Vec<u32>,
    account: String,
}

impl NamedTour {
    /// A block may name one of the `known` boards.
    pub fn read_all(keys: &Keys, known: &[Graph], context: &Context) -> Result<Vec<NamedTour>> {
        let pieces = keys::pieces(keys)?;
        let mut all: Vec<NamedTour> = Vec::new();
        for block in keys.get("tour").map_or(&[][..], Node::items) {
            let named =
                block.locate(NamedTour::read(block.table(KEYS)?, (&pieces, known), context))?;
            if all.iter().any(|other| other.name.to_lowercase() == named.name.to_lowercase()) {
                let error =
                    block.error(format!("two tours are named `{}`", text::excerpt(&named.name)));
                return Err(error.fix("give each its own, as in name = \"second\""));
            } else if all.len() == MAX_TOURS {
                let error =
                    block.error(format!("an experiment may have at most {MAX_TOURS} tours"));
                return Err(error.fix("split it into several files"));
            }
            let graph = &named.job.request.graph;
            let mut others = all.iter().map(|other| &other.job.request.graph);
            if others.any(|other| {
                other.own_name().is_some()
                    && other.board_name() == graph.board_name()
                    && !other.has_squares_of(graph)
            }) {
                return Err(block
                    .error(format!(
                        "two different boards are named `{}`",
                        text::excerpt(&graph.board_name())
                    ))
                    .fix("give each its own name"));
            }
            all.push(named);
        }
        Ok(all)
    }

    fn read(
        keys: &Keys,
        (pieces, known): (&[Piece], &[Graph]),
        context: &Context,
    ) -> Result<NamedTour> {
        let piece = match pieces {
            [only] if keys.get("piece").is_none() => only.clone(),
            _ => keys.require("piece", "\"zebra\"")?.parse()?,
        };
        let board = keys.require("board", "8")?;
        let graph = keys::one_graph(board, &piece, known, context.files)?;
        if graph.piece().is_some() {
            board.locate(require_drawable(&graph))?;
        }
        let square =
            |key| keys.read(key, |node| node.locate(context.files.square(&graph, &node.text()?)));
        let goal =
            keys.read("goal", |node| node.choice("goal", &Goal::NAMED))?.unwrap_or(Goal::Open);
        let seed =
            keys.read("seed", |node| node.count("the seed", 0..=u64::MAX))?.unwrap_or(context.seed);
        let ends = [square("start")?, square("end")?];
        let source = source(keys, &graph)?;
        let name = keys.read("name", Node::text)?.unwrap_or(graph.to_string()).trim().to_owned();
        // A knight's whole board has a tour from its corner if it has any.
        let corner_decides = graph.knight_board().is_some() || graph.obstacle(Goal::Open).is_some();
        let mut job = TourSpec::new(graph, ends, goal, seed, source)?;
        job.may_start_anywhere &= !corner_decides;
        if name.is_empty() {
            return Err(Error::new("the tour's name is empty").fix("give one, or remove the key"));
        }
        Ok(NamedTour { name, job })
    }

    pub fn unit(&self) -> Unit<'_, Made> {
        self.unit_of(self.job.key(), TourSpec::run_from_start)
    }

    pub fn unit_of_other_starts(&self) -> Unit<'_, Made> {
        self.unit_of(
            format!("{} from other starts", self.job.key()),
            TourSpec::run_from_other_starts,
        )
    }

    fn unit_of(&self, key: String, run: fn(&TourSpec, &Stop) -> Result<Product>) -> Unit<'_, Made> {
        let seconds = super::seconds(&self.job.request.graph);
        let unit = Unit::new(key, seconds, move |work| {
            let Product { outcome, path, account } = run(&self.job, work.stop)?;
            Ok(Made { outcome, indices: path.into_indices(), account })
        });
        unit.memory(self.job.memory()).about(&self.name)
    }

    /// Whether the `results` show that its first start has no tour, and others may be tried.
    pub fn needs_other_starts(&self, results: &Results) -> Result<bool> {
        let first = results.get(&self.unit())?;
        Ok(first.is_some_and(|made| self.job.needs_other_starts(made.outcome)))
    }

    fn made(&self, results: &Results) -> Result<Option<Made>> {
        match results.get(&self.unit())? {
            Some(first) if self.job.needs_other_starts(first.outcome) => {
                results.get(&self.unit_of_other_starts())
            }
            first => Ok(first),
        }
    }
}

fn source(keys: &Keys, graph: &Graph) -> Result<Origin> {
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
        let written = knightlab_graphs::format::tour::read(&origin, lines.join("\n"), graph.into());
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
    write_holes(all, tables)?;
    let mut others = Vec::new();
    for named @ NamedTour { name, job } in all {
        let Some(Made { outcome, indices, account }) = named.made(results)? else { continue };
        let tour::TourRequest { ref graph, start, goal, .. } = job.request;
        let product = Product { outcome, path: SquarePath::from_indices(graph, indices), account };
        let path = &product.path;
let sort = tour::check(&product.path).ok();
        let start = path.squares().next().unwrap_or(start);
        tables.write(&TourRow {
            name: name.clone(), board: graph.clone(), piece: graph.piece().cloned(),
            x: start.x, y: start.y, z: start.z, vertex: graph.vertex_name(start), goal,
            outcome: outcome.name(), squares_visited: path.len(),
            closed: sort.map(|sort| sort == Goal::Closed),
            symmetry: sort.and_then(|_| Symmetry::of(path)).map(|found| found.to_string()),
            warnsdorff_breaks: (path.len() > 0).then(|| tour::warnsdorff_breaks(path)),
            summary: job.summary(&product),
        })?;
        for (step, square @ Square { x, y, z }) in (1..).zip(path.squares()) {
            tables.write(&PathRow {
                name: name.clone(), board: graph.clone(), piece: graph.piece().cloned(),
                step, x, y, z, vertex: graph.vertex_name(square),
            })?;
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

fn write_holes(all: &[NamedTour], tables: &mut Tables) -> Result<()> {
    let mut names = BTreeSet::new();
    let graphs =
        all.iter().map(|tour| &tour.job.request.graph).filter(|graph| graph.piece().is_some());
    let shapes: Vec<_> =
        graphs.filter(|it| it.own_name().is_some_and(|name| names.insert(name))).collect();
    if !shapes.is_empty() {
        tables.begin::<HoleRow>()?;
    }
    for shape in shapes {
        let holes = shape.frame().squares().filter(|&square| !shape.contains(square));
        for hole in holes.map(Some).chain(shape.whole_board().map(|_| None)) {
            let [x, y, z] = hole.map_or([None; 3], |Square { x, y, z }| [x, y, z].map(Some));
            tables.write(&HoleRow { board: shape.clone(), frame: shape.frame(), x, y, z })?;
        }
    }
    Ok(())
}
