//! Deciding which tours one board has, with a limited effort.
//!
//! A board's *questions* are whether it has a closed tour, and whether an open one begins at each
//! chosen start that no theorem rules out.

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_graphs::board::{Goal, Graph, Square, StartMemory};
use knightlab_graphs::tour::{self, Answer, Symmetry, TourRequest};
use knightlab_runner::Unit;
use serde::{Deserialize, Serialize};

use super::effort::SearchEffort;
use super::existence::Existence;
use super::rounds::ChainLink;

/// The time of a board's unit before any tour is looked for.
const SECONDS_PER_BOARD: f64 = 1e-5;

/// A question that is settled with this much work for each square is easy, and costs nothing of the
/// effort. A large board with many starts would otherwise spend its budget on easy questions.
const EASY_WORK_PER_SQUARE: u64 = 10_000;

/// What is known of the tours of one board. Starts are given by their indices.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "StoredBoardTours", into = "StoredBoardTours")]
pub(super) struct BoardTours {
    /// `None` while it is undecided.
    pub closed: Option<bool>,
    /// Whether it has a closed tour with each of [`Symmetry::ALL`], if they are defined on it.
    pub symmetric: [Option<bool>; 3],
    /// The viable starts that have no tour.
    pub starts_without_tour: Vec<usize>,
    pub undecided_starts: Vec<usize>,
}

/// [`BoardTours`] as journals hold it. A decided board has the bytes of a truth value and then its two
/// lists. A change to any variant needs a new key for the units that store it.
#[derive(Serialize, Deserialize)]
enum StoredBoardTours {
    WithoutClosedTour([Option<bool>; 3], Vec<usize>),
    WithClosedTour([Option<bool>; 3], Vec<usize>),
    Undecided {
        closed: Option<bool>,
        starts_without_tour: Vec<usize>,
        undecided_starts: Vec<usize>,
    },
}

impl From<BoardTours> for StoredBoardTours {
    fn from(tours: BoardTours) -> StoredBoardTours {
        let BoardTours { closed, symmetric, starts_without_tour, undecided_starts } = tours;
        match (closed, undecided_starts.is_empty()) {
            (Some(false), true) => {
                StoredBoardTours::WithoutClosedTour(symmetric, starts_without_tour)
            }
            (Some(true), true) => StoredBoardTours::WithClosedTour(symmetric, starts_without_tour),
            // Symmetry is defined only on the knight's rectangles, which are never undecided.
            _ => StoredBoardTours::Undecided { closed, starts_without_tour, undecided_starts },
        }
    }
}

impl From<StoredBoardTours> for BoardTours {
    fn from(stored: StoredBoardTours) -> BoardTours {
        let decided = |closed, symmetric, starts_without_tour| BoardTours {
            closed: Some(closed),
            symmetric,
            starts_without_tour,
            undecided_starts: Vec::new(),
        };
        match stored {
            StoredBoardTours::WithoutClosedTour(symmetric, starts) => {
                decided(false, symmetric, starts)
            }
            StoredBoardTours::WithClosedTour(symmetric, starts) => decided(true, symmetric, starts),
            StoredBoardTours::Undecided { closed, starts_without_tour, undecided_starts } => {
                BoardTours { closed, symmetric: [None; 3], starts_without_tour, undecided_starts }
            }
        }
    }
}

impl BoardTours {
    pub fn is_decided(&self) -> bool {
        self.closed.is_some() && self.undecided_starts.is_empty()
    }

    /// Whether the two give the same answer to every question that both have decided. How much a given
    /// effort decides may differ between releases.
    fn agrees_with(&self, other: &BoardTours) -> bool {
        let is_borne_out = |one: &BoardTours, by: &BoardTours| {
            let may_lack_tour = |start| {
                by.starts_without_tour.contains(start) || by.undecided_starts.contains(start)
            };
            one.starts_without_tour.iter().all(may_lack_tour)
        };
        self.closed.zip(other.closed).is_none_or(|(ours, theirs)| ours == theirs)
            && self.symmetric == other.symmetric
            && is_borne_out(self, other)
            && is_borne_out(other, self)
    }
}

/// One attempt on the questions of a board that are still open.
#[derive(Clone)]
pub(super) struct BoardAttempt<'a> {
    existence: &'a Existence,
    graph: &'a Graph,
    effort: SearchEffort,
    /// What the attempts before it have found, or `None` if it is the first.
    earlier: Option<BoardTours>,
}

impl<'a> BoardAttempt<'a> {
    pub fn first(existence: &'a Existence, graph: &'a Graph) -> BoardAttempt<'a> {
        BoardAttempt { existence, graph, effort: existence.first_effort, earlier: None }
    }

    fn request(&self, start: Square, goal: Goal) -> TourRequest {
        let graph = self.graph.clone();
        TourRequest { graph, start, end: None, goal, symmetry: None, seed: self.existence.seed }
    }

    /// What is known before any search: all but the symmetric tours is undecided.
    fn open_questions(&self, stop: &Stop) -> Result<BoardTours> {
        let graph = self.graph;
        let mut tours = BoardTours::default();
        if Symmetry::is_defined_on(graph) {
            for (has_tour, symmetry) in tours.symmetric.iter_mut().zip(Symmetry::ALL) {
                let request = TourRequest {
                    symmetry: Some(symmetry),
                    ..self.request(Square::CORNER, Goal::Closed)
                };
                *has_tour = Some(tour::reason_for_none(&request, stop)?.is_none());
            }
        }
        let starts = self.existence.starts_on(graph).into_iter();
        let viable = starts.filter(|&start| graph.is_viable(start, Goal::Open));
        tours.undecided_starts = viable.map(|start| graph.index(start)).collect();
        Ok(tours)
    }

    fn decide(&self, stop: &Stop) -> Result<BoardTours> {
        let graph = self.graph;
        let mut tours = match &self.earlier {
            Some(earlier) => earlier.clone(),
            None => self.open_questions(stop)?,
        };
        let easy_work = self.effort.work.min(EASY_WORK_PER_SQUARE * graph.square_count() as u64);
        let mut spending = Spending { work_left: self.effort.work, easy_work, stop };

        // A closed tour gives an open one from every square, so it gets half of the effort.
        if tours.closed.is_none() {
            let parts = if tours.undecided_starts.is_empty() { 1 } else { 2 };
            tours.closed = spending.has_tour(&self.request(graph.corner(), Goal::Closed), parts)?;
        }
        let starts = std::mem::take(&mut tours.undecided_starts);
        if tours.closed == Some(true) {
            return Ok(tours);
        }
        for (asked_count, &start) in starts.iter().enumerate() {
            let request = self.request(graph.square(start), Goal::Open);
            match spending.has_tour(&request, starts.len() - asked_count)? {
                Some(true) => {}
                Some(false) => {
                    tours.starts_without_tour.push(start);
                    tours.closed = Some(false);
                }
                None => tours.undecided_starts.push(start),
            }
        }
        Ok(tours)
    }
}

/// Shares one effort among the questions of a board.
struct Spending<'a> {
    work_left: u64,
    /// The work within which a question is easy.
    easy_work: u64,
    stop: &'a Stop,
}

impl Spending<'_> {
    /// Whether there is such a tour, if one of so many equal `parts` of the work left decides that.
    fn has_tour(&mut self, request: &TourRequest, parts: usize) -> Result<Option<bool>> {
        let allowed =
            if self.work_left == 0 { 0 } else { self.easy_work + self.work_left / parts as u64 };
        let mut unused = allowed;
        let answer = tour::find_within(request, &mut unused, self.stop)?;
        let free = if answer.is_some() { self.easy_work } else { 0 };
        self.work_left = self.work_left.saturating_sub((allowed - unused).saturating_sub(free));
        Ok(answer.map(|answer| matches!(answer, Answer::Tour(..))))
    }
}

impl<'a> ChainLink<'a> for BoardAttempt<'a> {
    type Outcome = BoardTours;

    fn unit(&self) -> Unit<'a, BoardTours> {
        let BoardAttempt { existence, graph, effort, .. } = *self;
        let starts = &existence.starts;
        let suffix = self.effort().map(SearchEffort::key_suffix).unwrap_or_default();
        let key = format!(
            "existence {} {} seed {}{suffix}",
            graph.key(),
            starts.on(graph),
            existence.seed
        );
        let if_easy =
            SECONDS_PER_BOARD + existence.most_tours(graph) as f64 * super::seconds_per_tour(graph);
        let list_bytes = starts.count(graph, Goal::Open) * size_of::<Square>() as u64;
        let bytes = list_bytes + tour::memory(graph, None) + effort.extra_bytes();

        let attempt = self.clone();
        super::attempt_unit(key, effort, if_easy, move |stop| attempt.decide(stop))
            .compared_by(BoardTours::agrees_with)
            .memory(StartMemory::new(starts, graph, Goal::Open).with(bytes))
            .about(graph)
    }

    fn next(&self, outcome: &BoardTours) -> Option<Self> {
        let effort = self.effort.next().filter(|_| !outcome.is_decided())?;
        Some(BoardAttempt { effort, earlier: Some(outcome.clone()), ..*self })
    }

    fn effort(&self) -> Option<SearchEffort> {
        self.graph.knight_board().is_none().then_some(self.effort)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_results_disagree_only_where_both_have_decided() {
        let known = |closed, without: &[usize], undecided: &[usize]| BoardTours {
            closed,
            starts_without_tour: without.into(),
            undecided_starts: undecided.into(),
            ..BoardTours::default()
        };
        let stored = known(Some(false), &[3], &[]);
        assert!(stored.agrees_with(&known(None, &[], &[3, 4])));
        assert!(!stored.agrees_with(&known(None, &[], &[4])));
        assert!(!stored.agrees_with(&known(Some(false), &[3, 4], &[])));
        assert!(!known(Some(false), &[], &[]).agrees_with(&known(Some(true), &[], &[])));
    }
}
