//! Which tours each board has: the tables `existence` and `starts`.

use knightlab_base::keys::Keys;
use knightlab_base::stop::Stop;
use knightlab_base::table::{Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece, Square, StartMemory, Starts};
use knightlab_graphs::tour::{self, Reason, Symmetry, TourRequest};
use knightlab_runner::{Results, Unit};
use serde::{Deserialize, Serialize};

use crate::kind::Context;
use crate::kind::keys::{self, Subset};

table! {
    pub(super) struct ExistenceRow in "existence" {
        board: Graph, piece: Option<Piece>, width: u32, height: u32, depth: u32,
        starts: usize, viable_starts: Option<usize>, tour_starts: Option<usize>, closed: bool,
        quarter_turn: Option<bool>, half_turn: Option<bool>, mirror: Option<bool>,
    }
}

table! {
    pub(super) struct TourStartRow in "starts" {
        board: Graph, piece: Option<Piece>, x: u32, y: u32, z: u32, vertex: Option<String>,
        viable: bool, tour: bool, reason: Option<String>,
    }
}

/// The most squares that the tours of one board may have between them: a few minutes' work.
const MAX_WORK: u64 = 10_000_000_000;
const MAX_STARTS: u64 = 1_000_000;
const MAX_START_ROWS: u64 = 10_000_000;

/// The boards to be decided.
pub(super) struct Existence {
    pub graphs: Vec<Graph>,
    starts: Starts,
    /// The boards that get rows in `starts`.
    per_start: Subset,
    seed: u64,
}

/// What was found on one board.
#[derive(Serialize, Deserialize)]
pub(super) struct Decided {
    closed: bool,
    /// Quarter-turn, half-turn and mirror, on a knight's rectangle.
    symmetric: [Option<bool>; 3],
    /// The indices of the viable starts that have no tour.
    barren: Vec<usize>,
}

impl Existence {
    pub fn read(keys: &Keys, &Context { seed, files, .. }: &Context) -> Result<Existence> {
        let graphs = match keys.get("boards") {
            Some(_) => keys::graphs(keys, files, |_| Ok(()))?,
            None => Vec::new(),
        };
        let per_start = Subset::read_among(keys, ("per_start", true), &graphs, files)?;
        // A search for an open tour can be hard where that for a closed one is not.
        let starts = if keys.get("starts").is_some_and(|node| node.items().is_empty()) {
            Starts::listed(Vec::new(), false)
        } else {
            keys::starts(keys, &graphs, files)?
        };
        let existence = Existence { graphs, starts, per_start, seed };
        let is_too_much = |&graph: &&Graph| {
            existence.starts.count(graph, Goal::Open) > MAX_STARTS
                || existence.tours(graph) * graph.square_count() as u64 > MAX_WORK
        };
        if let Some(graph) = existence.graphs.iter().find(is_too_much) {
            let error = keys
                .require("boards", "8")?
                .error(format!("{graph} has too many starts to decide"));
            return Err(
                error.fix("choose fewer, as in starts = \"corner\" or starts = { sample = 20 }")
            );
        }
        let listed = existence.graphs.iter().filter(|graph| existence.per_start.includes(graph));
        let rows: u64 = listed.map(|graph| existence.starts.count(graph, Goal::Open)).sum();
        if rows > MAX_START_ROWS {
            let [rows, limit] = [rows, MAX_START_ROWS].map(text::grouped);
            let cause = format!("starts.csv would have {rows} rows, and the limit is {limit}");
            let error = keys.require("boards", "8")?.error(cause);
            return Err(error.fix("name a few boards in per_start, or set per_start = false"));
        }
        Ok(existence)
    }

    /// At most how many tours are built. One closed tour settles every start.
    fn tours(&self, graph: &Graph) -> u64 {
        match graph.obstacle(Goal::Closed) {
            None => 4,
            Some(_) => {
                self.starts.count(graph, Goal::Open).min(graph.viable_count(Goal::Open) as u64)
            }
        }
    }

    pub fn unit<'a>(&'a self, graph: &'a Graph) -> Unit<'a, Decided> {
        let key = format!("existence {} {} seed {}", graph.key(), self.starts.on(graph), self.seed);
        let seconds = 1e-5 + self.tours(graph) as f64 * super::seconds(graph);
        let squares = self.starts.count(graph, Goal::Open) * size_of::<Square>() as u64;
        let starts = StartMemory::new(&self.starts, graph, Goal::Open);
        Unit::new(key, seconds, move |work| self.decide(graph, work.stop))
            .memory(starts.with(squares + tour::memory(graph, None)))
            .about(graph)
    }

    fn squares(&self, graph: &Graph) -> Vec<Square> {
        self.starts.squares(graph, Goal::Open, self.seed)
    }

    fn decide(&self, graph: &Graph, stop: &Stop) -> Result<Decided> {
        let exists = |start, goal, symmetry| {
            let request = TourRequest {
                graph: graph.clone(),
                start,
                end: None,
                goal,
                symmetry,
                seed: self.seed,
            };
            tour::reason_for_none(&request, stop).map(|reason| reason.is_none())
        };
        let closed = exists(graph.corner(), Goal::Closed, None)?;
        let mut decided = Decided { closed, symmetric: [None; 3], barren: Vec::new() };
        for (found, symmetry) in decided.symmetric.iter_mut().zip(Symmetry::ALL) {
            let search = || exists(Square::CORNER, Goal::Closed, Some(symmetry));
            *found = Symmetry::is_defined_on(graph).then(search).transpose()?;
        }
        for start in self.squares(graph).into_iter().take_while(|_| !closed) {
            if graph.is_viable(start, Goal::Open) && !exists(start, Goal::Open, None)? {
                decided.barren.push(graph.index(start));
            }
        }
        Ok(decided)
    }

    /// Writes the tables, and gives a sentence about them.
    #[rustfmt::skip]
    pub fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<String> {
        tables.begin::<ExistenceRow>()?;
        tables.begin::<TourStartRow>()?;
        let mut boards = 0;
let mut with_tour = 0u64;
let mut with_closed = 0u64;
        // With `starts = []` no open tour is looked for, and a 0 would say that there is none.
        let asks_for_starts = self.starts != Starts::listed(Vec::new(), false);
        let if_asked = |count: usize| asks_for_starts.then_some(count);
        let mut has_starts = false;
        for graph in &self.graphs {
            let Some(found) = results.get(&self.unit(graph))? else { continue };
            let starts = self.squares(graph);
            let viable = starts.iter().filter(|&&start| graph.is_viable(start, Goal::Open)).count();
            let toured = viable - found.barren.len();
            let [quarter_turn, half_turn, mirror] = found.symmetric;
            let [width, height, depth] = graph.frame().sides();
            tables.write(&ExistenceRow {
                board: graph.clone(), piece: graph.piece().cloned(), width, height, depth,
                starts: starts.len(), viable_starts: if_asked(viable), tour_starts: if_asked(toured),
                closed: found.closed, quarter_turn, half_turn, mirror,
            })?;
            boards += 1;
            has_starts |= !starts.is_empty();
            with_tour += u64::from(toured > 0);
            with_closed += u64::from(found.closed);
            if !self.per_start.includes(graph) {
                continue;
            }
            for start @ Square { x, y, z } in starts {
                let theorem = graph.obstacle_from(start, Goal::Open).map(Reason::Theorem);
                let searched =
                    found.barren.contains(&graph.index(start)).then_some(Reason::Exhausted);
                let reason = theorem.or(searched).map(|reason| reason.to_string());
                let viable = theorem.is_none();
let tour = reason.is_none();
                tables.write(&TourStartRow {
                    board: graph.clone(), piece: graph.piece().cloned(),
                    x, y, z, vertex: graph.vertex_name(start), viable, tour, reason,
                })?;
            }
        }
        let from_starts = format!(" {} with a tour from a chosen start and", text::grouped(with_tour));
        Ok(format!(
            "Of {},{} {} with a closed tour.",
            text::counted(boards, "board"),
            if has_starts { &from_starts } else { "" },
            text::grouped(with_closed)
        ))
    }
}
