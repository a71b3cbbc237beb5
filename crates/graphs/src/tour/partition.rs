//! Cutting a board into a tree of blocks. The *root* takes up the remainder of each side, and
//! blocks of a fixed length lie in every direction from it. Each hangs on its neighbour towards the
//! root.

use std::array;

use crate::board::{Board, Square};

/// Lengths, or distances from the corner 1,1, along x, y and z.
pub(super) type Triple = [u32; 3];

/// A board of the same shape, whose sides are no longer.
pub(super) fn resized(board: Board, sides: Triple) -> Board {
    Board::new(sides.map(u64::from), board.shape()).expect("part of a board is a board")
}

/// The lengths of blocks. The tests solve every block that these can give.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lengths {
    /// The length of a block other than the root.
    pub pitch: u32,
    /// The least length of the root along a side that is cut.
    pub least: u32,
}

/// Where the root lies.
#[derive(Clone, Copy, Debug)]
pub(super) enum Root {
    Around(Square),
    Central,
}

/// The way from a block to one that hangs on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Direction {
    pub axis: usize,
    pub forwards: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BoardBlock {
    pub origin: Triple,
    pub sides: Triple,
    /// How many blocks from the root it lies along each axis.
    pub offset: [i32; 3],
}

impl BoardBlock {
    /// The way that leads to this block, along the first axis on which it is away from the root.
    pub fn direction(self) -> Option<Direction> {
        let axis = self.offset.iter().position(|&blocks| blocks != 0)?;
        Some(Direction { axis, forwards: self.offset[axis] > 0 })
    }

    /// The board's square as one of this block's own.
    pub fn own(self, square: Square) -> Square {
        let [x, y, z] = self.origin;
        Square { x: square.x - x, y: square.y - y, z: square.z - z }
    }
}

/// How one side is cut: `before` blocks, then the root, then `after` blocks.
#[derive(Clone, Copy, Debug)]
struct SideCut {
    before: u32,
    root: u32,
    after: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Partition {
    pitch: u32,
    cuts: [SideCut; 3],
}

impl Partition {
    pub fn new(board: Board, Lengths { pitch, least }: Lengths, root: Root) -> Partition {
        let cuts = array::from_fn(|axis| {
            let side = board.sides()[axis];
            let spare = side.saturating_sub(least) / pitch;
            let (before, blocks) = match root {
                Root::Around(Square { x, y, z }) => {
                    (spare.min(([x, y, z][axis] - 1) / pitch), spare)
                }
                Root::Central => (spare / 2, spare / 2 * 2),
            };
            SideCut { before, root: side - blocks * pitch, after: blocks - before }
        });
        Partition { pitch, cuts }
    }

    /// Whether the root is the whole board.
    pub fn is_uncut(self) -> bool {
        self.onward(self.root()).next().is_none()
    }

    pub fn root(self) -> BoardBlock {
        self.block([0; 3])
    }

    /// Every block but the root, in the order of the board's squares.
    pub fn others(self) -> impl Iterator<Item = BoardBlock> {
        let along =
            move |axis: usize| -(self.cuts[axis].before as i32)..=self.cuts[axis].after as i32;
        let rows = along(2).flat_map(move |z| along(1).map(move |y| (y, z)));
        let offsets = rows.flat_map(move |(y, z)| along(0).map(move |x| [x, y, z]));
        offsets.filter(|&offset| offset != [0; 3]).map(move |offset| self.block(offset))
    }

    /// The ways in which blocks hang on this one, or on others of its size and direction.
    pub fn onward(self, block: BoardBlock) -> impl Iterator<Item = Direction> {
        let own = block.direction();
        let all =
            (0..3).flat_map(|axis| [false, true].map(|forwards| Direction { axis, forwards }));
        all.filter(move |&way| {
            let SideCut { before, after, .. } = self.cuts[way.axis];
            own.is_none_or(|own| way == own || way.axis < own.axis)
                && if way.forwards { after > 0 } else { before > 0 }
        })
    }

    fn block(self, offset: [i32; 3]) -> BoardBlock {
        let origin = array::from_fn(|axis| {
            let SideCut { before, root, .. } = self.cuts[axis];
            let earlier = before.saturating_add_signed(offset[axis]);
            if offset[axis] > 0 { (earlier - 1) * self.pitch + root } else { earlier * self.pitch }
        });
        let length =
            |axis: usize| if offset[axis] == 0 { self.cuts[axis].root } else { self.pitch };
        BoardBlock { origin, sides: array::from_fn(length), offset }
    }
}
