//! Which tours each board has: the tables `existence` and `starts`.
//!
//! A start is *viable* if no theorem rules out a tour from it.

use knightlab_base::keys::Keys;
use knightlab_base::stop::Stop;
use knightlab_base::table::{Tables, table};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece, Square, StartMemory, Starts};
use knightlab_graphs::tour::{self, Reason, Symmetry, TourRequest};
use knightlab_runner::{Results, Unit};
use serde::{Deserialize, Serialize};

use crate::kind::Context;
use crate::kind::keys::{self, Subset};

table! {
    /// The tours of one board.
    pub(super) struct ExistenceRow in "existence" {
        board: Graph,
        piece: Option<Piece>,
        width: u32,
        height: u32,
        depth: u32,
        starts: usize,
        viable_starts: Option<usize>,
        // How many of the starts have an open tour.
        tour_starts: Option<usize>,
        closed: bool,
        // Whether there is a closed tour with each symmetry. Empty where it is not defined.
        quarter_turn: Option<bool>,
        half_turn: Option<bool>,
        mirror: Option<bool>,
    }
}

table! {
    /// Whether an open tour begins at one square, and if not, why.
    pub(super) struct TourStartRow in "starts" {
        board: Graph,
        piece: Option<Piece>,
        x: u32,
        y: u32,
        z: u32,
        vertex: Option<String>,
        viable: bool,
        tour: bool,
        reason: Option<String>,
    }
}

/// The most squares that the tours of one board may have between them: a few minutes' work.
const MAX_WORK: u64 = 10_000_000_000;

/// The most starts of one board.
const MAX_STARTS: u64 = 1_000_000;

/// The most rows of `starts.csv`.
const MAX_START_ROWS: u64 = 10_000_000;

/// The time of a board's unit before any tour is looked for.
const SECONDS_PER_BOARD: f64 = 1e-5;

/// The boards whose tours are to be decided.
pub(super) struct Existence {
    pub graphs: Vec<Graph>,
    /// The starts from which an open tour is looked for.
    starts: Starts,
    /// The boards that get rows in `starts.csv`.
    per_start: Subset,
    seed: u64,
}

/// Which tours one board has.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Serialize, Deserialize)]
pub(super) struct BoardTours {
    closed: bool,
    /// Whether it has a closed tour with each of [`Symmetry::ALL`], if they are defined on it.
    symmetric: [Option<bool>; 3],
    /// The indices of the viable starts that have no tour.
    starts_without_tour: Vec<usize>,
}

/// The value of `starts = []`, with which only closed tours are looked for. A search for an open
/// tour can be hard where that for a closed one is not.
fn no_starts() -> Starts {
    let has_centre = false;
    Starts::listed(Vec::new(), has_centre)
}

impl Existence {
    /// Reads the keys `boards`, `piece`, `starts` and `per_start`. There may be no board.
    pub fn read(keys: &Keys, context: &Context) -> Result<Existence> {
        let files = context.files;
        let graphs = match keys.get("boards") {
            Some(_) => keys::graphs(keys, files, |_| Ok(()))?,
            None => Vec::new(),
        };
        let per_start =
            Subset::read_among(keys, "per_start", &graphs, files)?.unwrap_or(Subset::All);
        let starts = match keys.get("starts") {
            Some(node) if node.items().is_empty() => no_starts(),
            _ => keys::starts(keys, &graphs, files)?,
        };

        let existence = Existence { graphs, starts, per_start, seed: context.seed };
        if let Some(boards) = keys.get("boards") {
            boards.locate(existence.check_size())?;
        }
        Ok(existence)
    }

    /// Refuses a board with too much to decide, or too many rows for the starts of all the boards.
    fn check_size(&self) -> Result<()> {
        let mut rows = 0;
        for graph in &self.graphs {
            let starts = self.starts.count(graph, Goal::Open);
            let work = || self.most_tours(graph) * graph.square_count() as u64;
            if starts > MAX_STARTS || work() > MAX_WORK {
                return Err(Error::limit(format!("{graph} has too many starts to decide"))
                    .fix("choose fewer, as in starts = \"corner\" or starts = { sample = 20 }"));
            }
            if self.per_start.includes(graph) {
                rows += starts;
            }
        }
        if rows > MAX_START_ROWS {
            let rows = text::grouped(rows);
            let limit = text::grouped(MAX_START_ROWS);
            let cause = format!("starts.csv would have {rows} rows, and the limit is {limit}");
            let fix = "name a few boards in per_start, or set per_start = false";
            return Err(Error::limit(cause).fix(fix));
        }
        Ok(())
    }

    /// About the most tours that are found on a board.
    fn most_tours(&self, graph: &Graph) -> u64 {
        if graph.obstacle(Goal::Closed).is_none() {
            // One closed tour settles every start, and then there is one for each symmetry.
            return 1 + Symmetry::ALL.len() as u64;
        }
        self.starts.count(graph, Goal::Open).min(graph.viable_count(Goal::Open) as u64)
    }

    /// The unit that decides one board.
    pub fn unit<'a>(&'a self, graph: &'a Graph) -> Unit<'a, BoardTours> {
        let key = format!("existence {} {} seed {}", graph.key(), self.starts.on(graph), self.seed);
        let seconds =
            SECONDS_PER_BOARD + self.most_tours(graph) as f64 * super::seconds_per_tour(graph);
        let list_bytes = self.starts.count(graph, Goal::Open) * size_of::<Square>() as u64;
        let start_memory = StartMemory::new(&self.starts, graph, Goal::Open);
        Unit::new(key, seconds, move |work| self.decide(graph, work.stop))
            .memory(start_memory.with(list_bytes + tour::memory(graph, None)))
            .about(graph)
    }

    fn starts_on(&self, graph: &Graph) -> Vec<Square> {
        self.starts.squares(graph, Goal::Open, self.seed)
    }

    fn decide(&self, graph: &Graph, stop: &Stop) -> Result<BoardTours> {
        let has_tour = |start, goal, symmetry| -> Result<bool> {
            let graph = graph.clone();
            let request = TourRequest { graph, start, end: None, goal, symmetry, seed: self.seed };
            Ok(tour::reason_for_none(&request, stop)?.is_none())
        };
        let closed = has_tour(graph.corner(), Goal::Closed, None)?;

        let mut symmetric = [None; 3];
        if Symmetry::is_defined_on(graph) {
            for (has_symmetric_tour, symmetry) in symmetric.iter_mut().zip(Symmetry::ALL) {
                *has_symmetric_tour = Some(has_tour(Square::CORNER, Goal::Closed, Some(symmetry))?);
            }
        }

        // A closed tour gives an open one from every square.
        let mut starts_without_tour = Vec::new();
        if !closed {
            for start in self.starts_on(graph) {
                if graph.is_viable(start, Goal::Open) && !has_tour(start, Goal::Open, None)? {
                    starts_without_tour.push(graph.index(start));
                }
            }
        }
        Ok(BoardTours { closed, symmetric, starts_without_tour })
    }

    /// Writes the rows of the boards that are decided, and returns a sentence about them.
    pub fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<String> {
        tables.begin::<ExistenceRow>()?;
        tables.begin::<TourStartRow>()?;
        let mut counts = BoardTourCounts::default();
        for graph in &self.graphs {
            let Some(board_tours) = results.get(&self.unit(graph))? else { continue };
            let starts = self.starts_on(graph);
            let row = self.board_row(graph, &starts, &board_tours);
            tables.write(&row)?;
            counts.add(&row);
            if self.per_start.includes(graph) {
                for start in starts {
                    tables.write(&start_row(graph, start, &board_tours))?;
                }
            }
        }
        Ok(counts.sentence())
    }

    fn board_row(
        &self,
        graph: &Graph,
        starts: &[Square],
        board_tours: &BoardTours,
    ) -> ExistenceRow {
        let viable = starts.iter().filter(|&&start| graph.is_viable(start, Goal::Open)).count();
        let with_tour = viable - board_tours.starts_without_tour.len();
        // With `starts = []` no open tour is looked for, and a 0 would say that there is none.
        let asks_for_starts = self.starts != no_starts();
        let [quarter_turn, half_turn, mirror] = board_tours.symmetric;
        let [width, height, depth] = graph.frame().sides();
        ExistenceRow {
            board: graph.clone(),
            piece: graph.piece().cloned(),
            width,
            height,
            depth,
            starts: starts.len(),
            viable_starts: asks_for_starts.then_some(viable),
            tour_starts: asks_for_starts.then_some(with_tour),
            closed: board_tours.closed,
            quarter_turn,
            half_turn,
            mirror,
        }
    }
}

fn start_row(graph: &Graph, start: Square, board_tours: &BoardTours) -> TourStartRow {
    let obstacle = graph.obstacle_from(start, Goal::Open);
    let reason = match obstacle {
        Some(obstacle) => Some(Reason::Theorem(obstacle)),
        None if board_tours.starts_without_tour.contains(&graph.index(start)) => {
            Some(Reason::Exhausted)
        }
        None => None,
    };
    TourStartRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        x: start.x,
        y: start.y,
        z: start.z,
        vertex: graph.vertex_name(start),
        viable: obstacle.is_none(),
        tour: reason.is_none(),
        reason: reason.map(|reason| reason.to_string()),
    }
}

/// How many boards have been decided, and how many of them have tours.
#[derive(Default)]
struct BoardTourCounts {
    boards: u64,
    with_start: u64,
    with_open_tour: u64,
    with_closed_tour: u64,
}

impl BoardTourCounts {
    fn add(&mut self, row: &ExistenceRow) {
        self.boards += 1;
        self.with_start += u64::from(row.starts > 0);
        self.with_open_tour += u64::from(row.tour_starts.unwrap_or(0) > 0);
        self.with_closed_tour += u64::from(row.closed);
    }

    fn sentence(&self) -> String {
        let boards = text::counted(self.boards, "board");
        let open = text::grouped(self.with_open_tour);
        let closed = text::grouped(self.with_closed_tour);
        if self.with_start == 0 {
            return format!("Of {boards}, {closed} with a closed tour.");
        }
        format!(
            "Of {boards}, {open} with a tour from a chosen start and {closed} with a closed tour."
        )
    }
}
