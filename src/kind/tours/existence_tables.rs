//! Which tours each board has: the tables `existence`, `starts` and `families`.
//!
//! A start is *viable* if no theorem rules out a tour from it.

use knightlab_base::stats::Confidence;
use knightlab_base::table::{Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece, Square};
use knightlab_graphs::tour::{Reason, TourOutcome};
use knightlab_runner::Results;

use super::decide::BoardTours;
use super::existence::Existence;
use super::rounds::ChainLink;
use crate::kind::families::{FamilyRates, InstanceRates, RateBounds};

table! {
    /// The tours of one board. What is undecided is empty.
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
        closed: Option<bool>,
        // Whether there is a closed tour with each symmetry. Empty where it is not defined.
        quarter_turn: Option<bool>,
        half_turn: Option<bool>,
        mirror: Option<bool>,
        undecided: bool,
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
        tour: Option<bool>,
        reason: Option<String>,
    }
}

/// Writes the rows of the boards whose attempts are over, and returns sentences about them.
/// `unused_columns` are those that all the kind's tables omit.
pub(super) fn write(
    existence: &Existence,
    unused_columns: &[&'static str],
    results: &Results,
    tables: &mut Tables,
) -> Result<Vec<String>> {
    let mut boards = Vec::new();
    for (graph, attempt) in existence.graphs.iter().zip(existence.first_attempts()) {
        boards.extend(attempt.last_outcome(results)?.map(|tours| (graph, tours)));
    }
    let mut unused = unused_columns.to_vec();
    unused.push("confidence");
    if !existence.names_a_budget && boards.iter().all(|(_, tours)| tours.is_decided()) {
        unused.push("undecided");
    }
    tables.omit(&unused);
    tables.begin::<ExistenceRow>()?;
    tables.begin::<TourStartRow>()?;

    let mut counts = BoardTourCounts::default();
    let mut families = FamilyRates::default();
    for (graph, mut tours) in boards {
        tours.starts_without_tour.sort_unstable();
        tours.undecided_starts.sort_unstable();
        let starts = existence.starts_on(graph);
        let board = DecidedBoard {
            graph,
            starts: &starts,
            asks_for_starts: existence.asks_for_starts(),
            tours,
        };
        tables.write(&board.row())?;
        counts.add(&board);
        let rates = InstanceRates {
            rate: RateBounds::of_verdict(board.has_tour()),
            closed_rate: Some(RateBounds::of_verdict(board.tours.closed)),
        };
        families.add(graph, None, rates);
        if existence.per_start.includes(graph) {
            for &start in &starts {
                tables.write(&board.start_row(start))?;
            }
        }
    }

    let mut sentences = counts.sentences(existence.asks_for_starts());
    sentences.extend(families.write(&existence.graphs, Confidence::USUAL, &unused, tables)?);
    Ok(sentences)
}

/// A board with all that its attempts have found. The lists of its `tours` are sorted.
struct DecidedBoard<'a> {
    graph: &'a Graph,
    starts: &'a [Square],
    /// With `starts = []` no open tour is looked for, and a 0 would say that there is none.
    asks_for_starts: bool,
    tours: BoardTours,
}

impl DecidedBoard<'_> {
    fn viable_count(&self) -> usize {
        self.starts.iter().filter(|&&start| self.graph.is_viable(start, Goal::Open)).count()
    }

    /// The number of starts that are known to have a tour.
    fn tour_count(&self) -> usize {
        self.viable_count()
            - self.tours.starts_without_tour.len()
            - self.tours.undecided_starts.len()
    }

    /// Whether it has a tour from a chosen start, or a closed one if no start is asked for.
    fn has_tour(&self) -> Option<bool> {
        if !self.asks_for_starts {
            self.tours.closed
        } else if self.tour_count() > 0 {
            Some(true)
        } else {
            self.tours.undecided_starts.is_empty().then_some(false)
        }
    }

    fn row(&self) -> ExistenceRow {
        let DecidedBoard { graph, asks_for_starts, ref tours, .. } = *self;
        let [quarter_turn, half_turn, mirror] = tours.symmetric;
        let [width, height, depth] = graph.frame().sides();
        ExistenceRow {
            board: graph.clone(),
            piece: graph.piece().cloned(),
            width,
            height,
            depth,
            starts: self.starts.len(),
            viable_starts: asks_for_starts.then(|| self.viable_count()),
            tour_starts: (asks_for_starts && tours.undecided_starts.is_empty())
                .then(|| self.tour_count()),
            closed: tours.closed,
            quarter_turn,
            half_turn,
            mirror,
            undecided: !tours.is_decided(),
        }
    }

    fn start_row(&self, start: Square) -> TourStartRow {
        let graph = self.graph;
        let is_among = |starts: &[usize]| starts.binary_search(&graph.index(start)).is_ok();
        let obstacle = graph.obstacle_from(start, Goal::Open);
        let (tour, reason) = match obstacle {
            Some(obstacle) => (Some(false), Some(Reason::Theorem(obstacle).to_string())),
            None if is_among(&self.tours.starts_without_tour) => {
                (Some(false), Some(Reason::Exhausted.to_string()))
            }
            None if is_among(&self.tours.undecided_starts) => {
                (None, Some(TourOutcome::Undecided.to_string()))
            }
            None => (Some(true), None),
        };
        TourStartRow {
            board: graph.clone(),
            piece: graph.piece().cloned(),
            x: start.x,
            y: start.y,
            z: start.z,
            vertex: graph.vertex_name(start),
            viable: obstacle.is_none(),
            tour,
            reason,
        }
    }
}

/// How many boards there are, and how many of them have tours.
#[derive(Default)]
struct BoardTourCounts {
    boards: u64,
    with_open_tour: u64,
    with_closed_tour: u64,
    undecided: Vec<Graph>,
}

impl BoardTourCounts {
    fn add(&mut self, board: &DecidedBoard<'_>) {
        self.boards += 1;
        self.with_open_tour += u64::from(board.tour_count() > 0);
        self.with_closed_tour += u64::from(board.tours.closed == Some(true));
        if !board.tours.is_decided() {
            self.undecided.push(board.graph.clone());
        }
    }

    fn sentences(&self, asks_for_starts: bool) -> Vec<String> {
        let boards = text::counted(self.boards, "board");
        let open = text::grouped(self.with_open_tour);
        let closed = text::grouped(self.with_closed_tour);
        let mut sentences = vec![if asks_for_starts {
            format!(
                "Of {boards}, {open} with a tour from a chosen start and {closed} with a closed tour."
            )
        } else {
            format!("Of {boards}, {closed} with a closed tour.")
        }];
        let remark = "undecided; a larger budget carries on.";
        sentences.extend(crate::kind::keys::notice(&self.undecided, remark));
        sentences
    }
}
