//! The symmetries of a board that a rule shares.

use knightlab_base::Result;

use crate::board::{Board, Graph, Square};
use crate::walk::rule::{Dependence, Penalty, Reads, SquareCriterion, is_same_quadrant};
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
    /// The axis whose coordinate it is taken from.
    source: usize,
    mirrored: bool,
    /// How far it then slides along a wrapped side.
    slide: u32,
}

/// The permutations of the three axes. The identity is first.
const AXIS_PERMUTATIONS: [[usize; 3]; 6] =
    [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0], [1, 2, 0], [2, 0, 1]];

impl AxisMap {
    /// Every way of making a coordinate from that of the axis `source`.
    fn all(board: Board, source: usize) -> Vec<AxisMap> {
        let side = board.sides()[source];
        let slides = if board.wraps()[source] { side } else { 1 };
        // Mirroring a side of one square changes nothing.
        let mirrorings: &[bool] = if side == 1 { &[false] } else { &[false, true] };
        let mut all = Vec::new();
        for &mirrored in mirrorings {
            all.extend((0..slides).map(|slide| AxisMap { source, mirrored, slide }));
        }
        all
    }
}

impl BoardSymmetry {
    /// The symmetries that take the rule's walks to equally likely ones. The identity is first.
    pub fn of_rule(graph: &Graph, rule: &Rule) -> Result<Vec<BoardSymmetry>> {
        let mut kept = BoardSymmetry::of_board(graph.frame());
        // An order of the moves is not symmetric, and a file's graph has no geometry.
        if rule.tie_break != TieBreak::Random || graph.piece().is_none() {
            kept.truncate(1);
        }
        if graph.whole_board().is_none() {
            kept.retain(|symmetry| symmetry.keeps_holes(graph));
        }
        for criterion in &rule.criteria {
            match criterion.dependence() {
                Dependence::Walk(Reads::Counts) => {}
                Dependence::Walk(Reads::Coordinates | Reads::LastMove) => kept.truncate(1),
                Dependence::DistanceFromStart => kept.retain(|symmetry| !symmetry.slides()),
                Dependence::Quadrant => kept.retain(|symmetry| symmetry.keeps_quadrants(graph)),
                Dependence::Square(criterion) => {
                    let penalties = penalties_by_index(criterion, graph)?;
                    kept.retain(|symmetry| symmetry.keeps_penalties(graph, &penalties));
                }
            }
        }
        Ok(kept)
    }

    /// All the symmetries of a whole board. The identity is first.
    fn of_board(board: Board) -> Vec<BoardSymmetry> {
        let sides = board.sides();
        let wraps = board.wraps();
        let are_alike = |a: usize, b: usize| sides[a] == sides[b] && wraps[a] == wraps[b];
        let mut all = Vec::new();
        for sources in AXIS_PERMUTATIONS {
            if !(0..3).all(|axis| are_alike(axis, sources[axis])) {
                continue;
            }
            let [x_maps, y_maps, z_maps] = sources.map(|source| AxisMap::all(board, source));
            for &x in &x_maps {
                for &y in &y_maps {
                    all.extend(z_maps.iter().map(|&z| BoardSymmetry { board, axes: [x, y, z] }));
                }
            }
        }
        all
    }

    pub fn image(&self, square: Square) -> Square {
        let coordinates = [square.x, square.y, square.z];
        let sides = self.board.sides();
        let [x, y, z] = self.axes.map(|AxisMap { source, mirrored, slide }| {
            let coordinate = coordinates[source];
            let side = sides[source];
            let from_zero = if mirrored { side - coordinate } else { coordinate - 1 };
            (from_zero + slide) % side + 1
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

    /// Whether it takes squares to squares, and so holes to holes.
    fn keeps_holes(&self, graph: &Graph) -> bool {
        graph.squares().all(|square| graph.contains(self.image(square)))
    }

    /// Whether every square has the penalty of its image.
    fn keeps_penalties(&self, graph: &Graph, penalties: &[Penalty]) -> bool {
        let penalty = |square| penalties[graph.index(square)];
        graph.squares().all(|square| penalty(square) == penalty(self.image(square)))
    }

    /// Whether the moves that stay in a quadrant are those whose images do.
    fn keeps_quadrants(&self, graph: &Graph) -> bool {
        let stays = |from, to| is_same_quadrant(self.board, from, to);
        graph.squares().all(|from| {
            let mut moves = graph.neighbours(from);
            moves.all(|(_, to)| stays(from, to) == stays(self.image(from), self.image(to)))
        })
    }
}

/// The penalty of each square, by [`Graph::index`].
fn penalties_by_index(criterion: SquareCriterion<'_>, graph: &Graph) -> Result<Vec<Penalty>> {
    let mut penalties = vec![Penalty::WORST; graph.index_count()];
    for square in graph.squares() {
        penalties[graph.index(square)] = criterion.penalty(graph, square)?;
    }
    Ok(penalties)
}
