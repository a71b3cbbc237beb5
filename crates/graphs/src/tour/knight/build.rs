//! Divide and conquer: tours of any size, in linear time, from searches of a few small blocks.

use std::collections::hash_map::Entry;

use knightlab_base::{Error, Result};
use rustc_hash::FxHashMap;

use super::joint::{Cover, Joint};
use super::links::Links;
use super::partition::{BoardBlock, Direction, Lengths, Partition, Root, resized};
use super::problem::{Ends, PathProblem};
use crate::board::{Board, Shape, Square};
use crate::tour::find::Solver;
use crate::tour::{SquarePath, Symmetry};

/// The plan for a tour of a rectangle, a box or a thin upright cylinder that is cut into blocks.
///
/// The root block gets a path with the wanted ends. Every other block's path is then spliced into
/// its parent's, at a [`Joint`], by replacing one move of the parent's path, the *socket*.
#[derive(Clone, Copy, Debug)]
pub(super) struct Construction {
    board: Board,
    partition: Partition,
    /// What is asked of the root's path, in the board's squares.
    ends: Ends,
    /// Whether the path runs through the blocks of the root's row from left to right, so that it
    /// closes across a joined edge.
    is_ring: bool,
}

/// The moves to toggle (add if absent, and remove if present) for one block. Each end is an offset
/// from the index of its first square.
type BlockMoves = Vec<[i64; 2]>;

/// All that a block's moves depend on, so that blocks of one pattern are solved only once.
#[derive(PartialEq, Eq, Hash)]
struct BlockPattern {
    sides: [u32; 3],
    direction: Option<Direction>,
    is_in_ring: bool,
}

/// The distances from a block's first square to where a ring leaves the block on its left.
const TO_PREVIOUS_EXIT: [i64; 3] = [-2, 1, 0];

impl Construction {
    /// No theorem may rule the tour out. A mirror symmetry is left to [`Construction::mirrored`].
    pub fn new(board: Board, ends: Ends) -> Construction {
        let is_symmetric = matches!(ends, Ends::Symmetric(_));
        // A flat board's least side is its depth of 1, so these arms are in turn: thin cylinders,
        // rectangles with a side of 3, those with a side of 4, other rectangles, and boxes.
        let lengths = match board.sorted_sides() {
            _ if board.shape() == Shape::Cylinder => Lengths { pitch: 6, least: 6 },
            [1, 3, _] => Lengths { pitch: 4, least: if is_symmetric { 14 } else { 10 } },
            [1, 4, _] => Lengths { pitch: 3, least: 5 },
            [1, ..] => Lengths { pitch: 6, least: if is_symmetric { 7 } else { 6 } },
            _ => Lengths { pitch: 4, least: 4 },
        };
        let root = match ends {
            Ends::Joined => Root::Around(Square::CORNER),
            Ends::Symmetric(_) => Root::Central,
            Ends::From(start) | Ends::Between([start, _]) => Root::Around(start),
        };
        let partition = Partition::new(board, lengths, root);
        Construction { board, partition, ends, is_ring: false }
    }

    /// A path that closes when the left edge is joined to the right. Both sides must be odd, and 3
    /// or more.
    pub fn ring(board: Board) -> Construction {
        let lengths = match board.sorted_sides() {
            [_, 3, _] => Lengths { pitch: 8, least: 11 },
            _ => Lengths { pitch: 6, least: 6 },
        };
        let partition = Partition::new(board, lengths, Root::Around(Square::CORNER));
        let ends = Ends::Between(ring_entry_and_exit(partition.root()));
        Construction { board, partition, ends, is_ring: true }
    }

    /// Half of a closed tour with mirror symmetry: a path through one half of the board, whose end
    /// is a knight's move from the image of its start.
    pub fn mirrored(board: Board) -> Construction {
        let [width, height, _] = board.sides();
        if width.is_multiple_of(2) {
            let half = width / 2;
            let ends = [Square::new(half, 1), Square::new(half - 1, 2)];
            Construction::new(resized(board, [half, height, 1]), Ends::Between(ends))
        } else {
            let half = height / 2;
            let ends = [Square::new(1, half), Square::new(2, half - 1)];
            Construction::new(resized(board, [width, half, 1]), Ends::Between(ends))
        }
    }

    /// Whether the board is too small to be cut.
    pub fn is_uncut(self) -> bool {
        self.partition.is_uncut()
    }

    pub fn build(self, solver: &mut Solver<'_>) -> Result<SquarePath> {
        let mut links = Links::new(self.board);

        let root = self.partition.root();
        let root_path = self.root_path(solver)?;
        let index_of = |square| (self.first_index(root) + self.offset_of(square)) as u32;
        for step in root_path.windows(2) {
            links.toggle([index_of(step[0]), index_of(step[1])]);
        }

        let mut solved: FxHashMap<BlockPattern, BlockMoves> = FxHashMap::default();
        let blocks = self.partition.others().filter(|&block| self.stands_for_its_images(block));
        for (count, block) in (0..).zip(blocks) {
            solver.stop.check_now_and_then(count)?;
            let pattern = BlockPattern {
                sides: block.sides,
                direction: block.direction(),
                is_in_ring: self.is_in_ring(block),
            };
            let moves = match solved.entry(pattern) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.block_moves(block, solver)?),
            };
            let first = self.first_index(block);
            for ends in moves {
                self.toggle_with_images(&mut links, ends.map(|offset| (first + offset) as u32));
            }
        }
        Ok(links.follow(index_of(root_path[0])))
    }

    /// The root's path, in its own squares. A cycle is left open at a move that is no socket.
    fn root_path(self, solver: &mut Solver<'_>) -> Result<Vec<Square>> {
        let root = self.partition.root();
        let ends = match self.ends {
            Ends::From(start) => Ends::From(root.local_square(start)),
            Ends::Between(ends) => Ends::Between(ends.map(|end| root.local_square(end))),
            Ends::Joined | Ends::Symmetric(_) => self.ends,
        };
        let problem = self.problem(root, ends, None);
        let mut path = self.solve(&problem, solver)?;
        if matches!(ends, Ends::Joined | Ends::Symmetric(_)) {
            let is_free = |square| !problem.forced.as_flattened().contains(square);
            let free = path.iter().position(is_free).expect("sockets are few");
            path.rotate_left(free);
        }
        Ok(path)
    }

    /// The moves that take a block other than the root into the path.
    fn block_moves(self, block: BoardBlock, solver: &mut Solver<'_>) -> Result<BlockMoves> {
        let mut path_between = |ends, joint| -> Result<Vec<i64>> {
            let path = self.solve(&self.problem(block, Ends::Between(ends), joint), solver)?;
            Ok(path.into_iter().map(|square| self.offset_of(square)).collect())
        };
        if self.is_in_ring(block) {
            let mut path = path_between(ring_entry_and_exit(block), None)?;
            path.insert(0, self.index_offset(TO_PREVIOUS_EXIT));
            return Ok(moves_along(&path).collect());
        }

        let mut moves = BlockMoves::new();
        let direction = block.direction().expect("only the root has no parent");
        for joint in self.joints(block, direction) {
            let mut detour = path_between(joint.plug(), Some(joint))?;
            let [from, to] =
                joint.socket_from_child().map(|distances| self.index_offset(distances));
            // The detour is closed through the socket. The parent's path has that move already,
            // so toggling it takes it away.
            detour.extend([to, from, detour[0]]);
            moves.extend(moves_along(&detour));
        }
        Ok(moves)
    }

    /// The problem of a block, or of the part that one joint covers. Its path must make the moves
    /// that are its children's sockets.
    fn problem(self, block: BoardBlock, ends: Ends, joint: Option<Joint>) -> PathProblem {
        let is_covered = |square: Square| joint.is_none_or(|joint| joint.covers(square));
        let mut problem = PathProblem::new(resized(self.board, block.sides), ends);
        problem.squares.retain(|&square| is_covered(square));

        for direction in self.partition.child_directions(block) {
            // A ring runs on into the next block of its row, and needs no socket for it.
            if self.is_in_ring(block) && direction.axis == 0 {
                continue;
            }
            let sockets = self.joints(block, direction).map(Joint::socket);
            for socket in sockets.filter(|socket| is_covered(socket[0])) {
                if let Ends::Symmetric(symmetry) = ends {
                    problem.forced.extend(symmetry.orbit(problem.board, socket));
                } else {
                    problem.forced.push(socket);
                }
            }
        }
        problem
    }

    /// The path of a block's problem. The tests show that every such problem has one.
    fn solve(self, problem: &PathProblem, solver: &mut Solver<'_>) -> Result<Vec<Square>> {
        problem.solve(solver)?.ok_or_else(|| {
            Error::new(format!("a {} block of the {} board has no path", problem.board, self.board))
                .fix("report this as a fault in knightlab")
        })
    }

    /// The joints across one cut, as a block sees them: two across a side of 4, and otherwise one.
    fn joints(self, block: BoardBlock, direction: Direction) -> impl Iterator<Item = Joint> {
        let other_axes = (0..3).filter(|&axis| axis != direction.axis);
        let up = other_axes.max_by_key(|&axis| self.board.sides()[axis]).expect("there are two");
        let covers: &[Cover] = match self.board.sorted_sides() {
            _ if self.board.shape() == Shape::Cylinder => &[Cover::Tube],
            [1, 4, _] => &[Cover::Half { upside_down: false }, Cover::Half { upside_down: true }],
            _ => &[Cover::Whole],
        };
        covers.iter().map(move |&cover| Joint { direction, cover, up, sides: block.sides })
    }

    /// Whether this is a ring, and the block is in the root's row.
    fn is_in_ring(self, block: BoardBlock) -> bool {
        self.is_ring && block.offset[1] == 0
    }

    /// Under a symmetry, only one block of each set of images is solved, and its moves are copied
    /// to the others. Without one, every block stands for itself.
    fn stands_for_its_images(self, block: BoardBlock) -> bool {
        let [x, y, _] = block.offset;
        match self.ends {
            Ends::Symmetric(Symmetry::QuarterTurn) => y > 0 && x >= 0,
            Ends::Symmetric(_) => y > 0 || (y == 0 && x > 0),
            _ => true,
        }
    }

    /// Toggles the move between two indices, and its images under the symmetry if there is one.
    fn toggle_with_images(self, links: &mut Links, ends: [u32; 2]) {
        let Ends::Symmetric(symmetry) = self.ends else {
            links.toggle(ends);
            return;
        };
        for image in symmetry.orbit(self.board, ends.map(|end| self.board.square(end as usize))) {
            links.toggle(image.map(|end| self.board.index(end) as u32));
        }
    }

    /// The board's index of a block's first square.
    fn first_index(self, block: BoardBlock) -> i64 {
        self.index_offset(block.origin.map(i64::from))
    }

    /// How far the board's index of a block's own square is from that of the block's first.
    fn offset_of(self, square: Square) -> i64 {
        self.index_offset(
            [square.x, square.y, square.z].map(|coordinate| i64::from(coordinate) - 1),
        )
    }

    /// How much the board's index changes over these distances along x, y and z.
    fn index_offset(self, distances: [i64; 3]) -> i64 {
        let [x, y, z] = distances;
        (z * i64::from(self.board.height()) + y) * i64::from(self.board.width()) + x
    }
}

fn moves_along(path: &[i64]) -> impl Iterator<Item = [i64; 2]> {
    path.windows(2).map(|step| [step[0], step[1]])
}

/// Where a ring enters a block, and where it leaves, a knight's move from the next block's entry.
fn ring_entry_and_exit(block: BoardBlock) -> [Square; 2] {
    let [width, _, _] = block.sides;
    [Square::new(1, 3), Square::new(width - 1, 2)]
}
