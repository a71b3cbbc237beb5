//! Divide and conquer: tours of any size, in linear time, from searches of a few small blocks.

use std::collections::hash_map::Entry;

use knightlab_base::{Error, Result};
use rustc_hash::FxHashMap;

use super::joint::{Cover, Joint};
use super::links::Links;
use super::partition::{BoardBlock, Direction, Lengths, Partition, Root, Triple, resized};
use super::problem::{Ends, PathProblem, Solver};
use super::{SquarePath, Symmetry};
use crate::board::{Board, Shape, Square};

/// A rectangle, a box or a thin upright cylinder, cut into blocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Construction {
    board: Board,
    partition: Partition,
    /// What is asked of the root's path, in the board's squares.
    ends: Ends,
    /// The blocks in the root's row are passed through from left to right, and round a joined edge.
    ring: bool,
}

/// The moves to toggle for one block, as differences from the index of its first square.
type BlockMoves = Vec<[i64; 2]>;

impl Construction {
    /// No theorem may rule the tour out. A mirror symmetry is left to [`Construction::mirrored`].
    pub fn new(board: Board, ends: Ends) -> Construction {
        let symmetric = matches!(ends, Ends::Symmetric(_));
        let lengths = match board.sorted_sides() {
            _ if board.shape() == Shape::Cylinder => Lengths { pitch: 6, least: 6 },
            [1, 3, _] => Lengths { pitch: 4, least: if symmetric { 14 } else { 10 } },
            [1, 4, _] => Lengths { pitch: 3, least: 5 },
            [1, ..] => Lengths { pitch: 6, least: if symmetric { 7 } else { 6 } },
            _ => Lengths { pitch: 4, least: 4 },
        };
        let root = match ends {
            Ends::Joined => Root::Around(Square::CORNER),
            Ends::Symmetric(_) => Root::Central,
            Ends::From(start) | Ends::Between([start, _]) => Root::Around(start),
        };
        Construction { board, partition: Partition::new(board, lengths, root), ends, ring: false }
    }

    /// A path that closes when the left edge is joined to the right. Both sides must be odd, and 3
    /// or more.
    pub fn ring(board: Board) -> Construction {
        let lengths = match board.sorted_sides() {
            [_, 3, _] => Lengths { pitch: 8, least: 11 },
            _ => Lengths { pitch: 6, least: 6 },
        };
        let partition = Partition::new(board, lengths, Root::Around(Square::CORNER));
        let ends = Ends::Between(passage(partition.root().sides));
        Construction { board, partition, ends, ring: true }
    }

    /// Half of a closed tour with mirror symmetry: a path through one half of the board, whose end
    /// is a knight's move from the image of its start.
    pub fn mirrored(board: Board) -> Construction {
        let [width, height, _] = board.sides();
        let x = width / 2;
        let y = height / 2;
        let (half, ends) = match width % 2 {
            0 => ([x, height, 1], [Square::new(x, 1), Square::new(x - 1, 2)]),
            _ => ([width, y, 1], [Square::new(1, y), Square::new(2, y - 1)]),
        };
        Construction::new(resized(board, half), Ends::Between(ends))
    }

    pub fn is_uncut(self) -> bool {
        self.partition.is_uncut()
    }

    pub fn build(self, solver: &mut Solver<'_>) -> Result<SquarePath> {
        let mut links = Links::new(self.board);
        let root = self.partition.root();
        let path = self.root_path(solver)?;
        let index = |square| (self.first_index(root) + self.difference(square)) as u32;
        for step in path.windows(2) {
            links.toggle([index(step[0]), index(step[1])]);
        }

        let mut solved: FxHashMap<_, BlockMoves> = FxHashMap::default();
        let blocks = self.partition.others().filter(|&block| self.is_laid(block));
        for (count, block) in (0..).zip(blocks) {
            solver.stop.check_now_and_then(count)?;
            let sort = (block.sides, block.direction(), self.is_passed_through(block));
            let moves = match solved.entry(sort) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.block_moves(block, solver)?),
            };
            let first = self.first_index(block);
            for step in moves {
                self.lay(&mut links, step.map(|difference| (first + difference) as u32));
            }
        }
        Ok(links.follow(index(path[0])))
    }

    /// The root's path, in its own squares. A cycle is left open at a move that is no socket.
    fn root_path(self, solver: &mut Solver<'_>) -> Result<Vec<Square>> {
        let root = self.partition.root();
        let ends = match self.ends {
            Ends::From(start) => Ends::From(root.own(start)),
            Ends::Between(ends) => Ends::Between(ends.map(|end| root.own(end))),
            cycle => cycle,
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

    fn block_moves(self, block: BoardBlock, solver: &mut Solver<'_>) -> Result<BlockMoves> {
        let mut moves = BlockMoves::new();
        let mut solve = |ends, joint| -> Result<Vec<i64>> {
            let path = self.solve(&self.problem(block, Ends::Between(ends), joint), solver)?;
            Ok(path.into_iter().map(|square| self.difference(square)).collect())
        };
        if self.is_passed_through(block) {
            let mut path = solve(passage(block.sides), None)?;
            path.insert(0, self.stride([-2, 1, 0]));
            moves.extend(path.windows(2).map(|step| [step[0], step[1]]));
            return Ok(moves);
        }
        let direction = block.direction().expect("only the root hangs on nothing");
        for joint in self.joints(block, direction) {
            let mut detour = solve(joint.plug(), Some(joint))?;
            let [from, to] = joint.socket_from_child().map(|distances| self.stride(distances));
            // The last of these moves is the socket, which is toggled away.
            detour.extend([to, from, detour[0]]);
            moves.extend(detour.windows(2).map(|step| [step[0], step[1]]));
        }
        Ok(moves)
    }

    /// The problem of a block, or of the part that one joint covers, with its children's sockets.
    fn problem(self, block: BoardBlock, ends: Ends, joint: Option<Joint>) -> PathProblem {
        let covered = |square: Square| joint.is_none_or(|joint| joint.covers(square));
        let mut problem = PathProblem::new(resized(self.board, block.sides), ends);
        problem.squares.retain(|&square| covered(square));
        let in_ring = self.is_passed_through(block);
        let children = self.partition.onward(block).filter(|way| !(in_ring && way.axis == 0));
        let sockets = children.flat_map(|way| self.joints(block, way)).map(Joint::socket);
        for socket in sockets.filter(|socket| covered(socket[0])) {
            match ends {
                Ends::Symmetric(symmetry) => {
                    problem.forced.extend(symmetry.orbit(problem.board, socket))
                }
                _ => problem.forced.push(socket),
            }
        }
        problem
    }

    fn solve(self, problem: &PathProblem, solver: &mut Solver<'_>) -> Result<Vec<Square>> {
        problem.solve(solver)?.ok_or_else(|| {
            Error::new(format!("a {} block of the {} board has no path", problem.board, self.board))
                .fix("report this as a fault in knightlab")
        })
    }

    fn joints(self, block: BoardBlock, direction: Direction) -> impl Iterator<Item = Joint> {
        let others = (0..3).filter(|&axis| axis != direction.axis);
        let up = others.max_by_key(|&axis| self.board.sides()[axis]).expect("there are two");
        let covers: &[Cover] = match self.board.sorted_sides() {
            _ if self.board.shape() == Shape::Cylinder => &[Cover::Tube],
            [1, 4, _] => &[Cover::Half { upside_down: false }, Cover::Half { upside_down: true }],
            _ => &[Cover::Whole],
        };
        covers.iter().map(move |&cover| Joint { direction, cover, up, sides: block.sides })
    }

    fn is_passed_through(self, block: BoardBlock) -> bool {
        self.ring && block.offset[1] == 0
    }

    /// Under a symmetry, only one block of each set of images is laid; it lays the others too.
    fn is_laid(self, BoardBlock { offset: [x, y, _], .. }: BoardBlock) -> bool {
        match self.ends {
            Ends::Symmetric(Symmetry::QuarterTurn) => y > 0 && x >= 0,
            Ends::Symmetric(_) => (y, x) > (0, 0),
            _ => true,
        }
    }

    fn lay(self, links: &mut Links, step: [u32; 2]) {
        let Ends::Symmetric(symmetry) = self.ends else { return links.toggle(step) };
        for image in symmetry.orbit(self.board, step.map(|end| self.board.square(end as usize))) {
            links.toggle(image.map(|end| self.board.index(end) as u32));
        }
    }

    fn first_index(self, block: BoardBlock) -> i64 {
        self.stride(block.origin.map(i64::from))
    }

    /// How far the index of a block's own square is from that of the block's first.
    fn difference(self, Square { x, y, z }: Square) -> i64 {
        self.stride([x, y, z].map(|coordinate| i64::from(coordinate) - 1))
    }

    fn stride(self, [x, y, z]: [i64; 3]) -> i64 {
        (z * i64::from(self.board.height()) + y) * i64::from(self.board.width()) + x
    }
}

/// Where a ring enters a block, and where it leaves, a knight's move from the next block's entry.
fn passage([width, ..]: Triple) -> [Square; 2] {
    [Square::new(1, 3), Square::new(width - 1, 2)]
}
