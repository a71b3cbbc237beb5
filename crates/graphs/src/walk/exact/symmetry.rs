//! The symmetries of a board that a rule shares.

use knightlab_base::Result;

use crate::board::{Board, Graph, Square};
use crate::walk::rule::{Dependence, Penalty, Reads, quadrant};
use crate::walk::{Rule, TieBreak};

/// A map of a board to itself that takes any piece's moves to its moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoardSymmetry {
    board: Board,
    axes: [AxisMap; 3],
}

/// How one coordinate of an image is made.
#[derive(Clone, Copy, Debug)]
struct AxisMap {
    /// The coordinate that it is taken from.
    source: usize,
    mirrored: bool,
    /// How far it then slides round a wrapped side.
    slide: u32,
}

const ARRANGEMENTS: [[usize; 3]; 6] =
    [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0], [1, 2, 0], [2, 0, 1]];

impl BoardSymmetry {
    /// Those that take the rule's walks to equally likely ones. The identity is first.
    pub fn of_rule(graph: &Graph, rule: &Rule) -> Result<Vec<BoardSymmetry>> {
        let mut kept = BoardSymmetry::of_board(graph.frame());
        if rule.tie_break != TieBreak::Random || graph.piece().is_none() {
            kept.truncate(1);
        }
        if graph.whole_board().is_none() {
            kept.retain(|map| graph.squares().all(|at| graph.contains(map.image(at))));
        }
        for criterion in &rule.criteria {
            match criterion.dependence() {
                Dependence::Walk(Reads::Counts) => {}
                Dependence::Walk(Reads::Coordinates | Reads::LastMove) => kept.truncate(1),
                Dependence::DistanceFromStart => kept.retain(|symmetry| !symmetry.slides()),
                Dependence::Quadrant => kept.retain(|map| map.keeps_quadrants(graph)),
                Dependence::Square(criterion) => {
                    let mut penalties = vec![Penalty::WORST; graph.index_count()];
                    for square in graph.squares() {
                        penalties[graph.index(square)] = criterion.penalty(graph, square)?;
                    }
                    let of = |square| penalties[graph.index(square)];
                    kept.retain(|map| graph.squares().all(|at| of(at) == of(map.image(at))));
                }
            }
        }
        Ok(kept)
    }

    fn of_board(board: Board) -> Vec<BoardSymmetry> {
        let sides = board.sides();
        let wraps = board.wraps();
        let alike = |a: usize, b: usize| sides[a] == sides[b] && wraps[a] == wraps[b];
        let choices = |axis: usize, source: usize| {
            let slides = 0..if wraps[axis] { sides[axis] } else { 1 };
            let mirrors = [false, true].into_iter().take(sides[axis] as usize);
            mirrors.flat_map(move |mirrored| {
                slides.clone().map(move |slide| AxisMap { source, mirrored, slide })
            })
        };
        let mut all = Vec::new();
        for from in ARRANGEMENTS.iter().filter(|from| (0..3).all(|axis| alike(axis, from[axis]))) {
            for x in choices(0, from[0]) {
                for y in choices(1, from[1]) {
                    all.extend(choices(2, from[2]).map(|z| Self { board, axes: [x, y, z] }));
                }
            }
        }
        all
    }

    pub fn image(&self, square: Square) -> Square {
        let from = [square.x, square.y, square.z];
        let sides = self.board.sides();
        let [x, y, z] = self.axes.map(|AxisMap { source, mirrored, slide }| {
            let at = from[source];
            let side = sides[source];
            (if mirrored { side - at } else { at - 1 } + slide) % side + 1
        });
        Square { x, y, z }
    }

    /// The image of each square, by [`Board::index`].
    pub fn table(&self) -> Vec<u32> {
        self.board.squares().map(|square| self.board.index(self.image(square)) as u32).collect()
    }

    fn slides(&self) -> bool {
        self.axes.iter().any(|axis| axis.slide != 0)
    }

    /// Whether the moves that stay in a quadrant are those whose images do.
    fn keeps_quadrants(&self, graph: &Graph) -> bool {
        let board = self.board;
        let stays = |from, to| quadrant(board, from) == quadrant(board, to);
        graph.squares().all(|from| {
            let mut moves = graph.neighbours(from);
            moves.all(|(_, to)| stays(from, to) == stays(self.image(from), self.image(to)))
        })
    }
}
