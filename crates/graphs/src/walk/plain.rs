//! The reference walker: it keeps nothing but the path, and counts whatever it is asked afresh.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::rule::{narrow, pick_at_random};
use super::stream::Stream;
use super::{Lookahead, MoveList, MoveSet, Position, Rule};
use crate::board::{Graph, Move, Square};

/// A walk under way.
struct PlainWalk<'a> {
    graph: &'a Graph,
    path: Vec<Square>,
    /// The step at which each square was visited.
    steps: Vec<Option<u32>>,
    last_move: Option<Move>,
}

/// The squares of one greedy walk.
pub(super) fn walk(
    graph: &Graph,
    rule: &Rule,
    start: Square,
    mut stream: Stream,
    stop: &Stop,
) -> Result<Vec<Square>> {
    let steps = vec![None; graph.index_count()];
    let mut walk = PlainWalk { graph, path: Vec::new(), steps, last_move: None };
    let schedule = rule.schedule(graph, start);
    let mut knight = start;
    loop {
        walk.path.push(knight);
        walk.steps[graph.index(knight)] = Some(walk.step());
        stop.check_now_and_then(walk.step().into())?;

        let candidates: MoveList = walk.unvisited_from(knight).map(|(by, _)| by).collect();
        let ties = narrow(&rule.criteria, &walk, candidates)?;
        walk.last_move = match &schedule {
            Some(schedule) => ties.first_in(schedule.order(|square| walk.step_of(square))),
            None => pick_at_random(graph.move_count(), ties, stream.draw()),
        };
        match walk.last_move {
            Some(by) => knight = walk.target(by),
            None => return Ok(walk.path),
        }
    }
}

impl PlainWalk<'_> {
    fn step_of(&self, square: Square) -> Option<u32> {
        self.steps[self.graph.index(square)]
    }

    fn unvisited_from(&self, square: Square) -> impl Iterator<Item = (Move, Square)> {
        self.graph.neighbours(square).filter(|&(_, to)| self.step_of(to).is_none())
    }

    fn degree_of(&self, square: Square) -> u32 {
        self.unvisited_from(square).count() as u32
    }
}

impl Position for PlainWalk<'_> {
    fn graph(&self) -> &Graph {
        self.graph
    }

    fn start(&self) -> Square {
        self.path[0]
    }

    fn knight(&self) -> Square {
        self.path[self.path.len() - 1]
    }

    fn step(&self) -> u32 {
        self.path.len() as u32
    }

    fn last_move(&self) -> Option<Move> {
        self.last_move
    }

    fn target(&self, by: Move) -> Square {
        self.graph.land(self.knight(), by).expect("a candidate is on the board")
    }

    fn degree(&self, by: Move) -> u32 {
        self.degree_of(self.target(by))
    }

    fn lookahead(&self, by: Move) -> Lookahead {
        let onward = self.unvisited_from(self.target(by));
        Lookahead::from_degrees(onward.map(|(_, to)| Some(self.degree_of(to))))
    }

    fn is_way_home(&self, by: Move) -> bool {
        self.graph.adjacent(self.target(by), self.start())
    }

    /// The number of the start's unvisited neighbours, on one of which a closed tour must end.
    fn ways_home(&self) -> u32 {
        self.degree_of(self.start())
    }
}
