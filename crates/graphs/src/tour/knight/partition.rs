//! Cutting a board into a tree of blocks. The *root* takes up the remainder of each side, and
//! blocks of a fixed length lie in every direction from it. The parent of each is a neighbour that
//! is nearer to the root.

use std::array;

use crate::board::{Board, Square};

/// Lengths, or distances from the corner 1,1, along x, y and z.
pub(super) type Triple = [u32; 3];

/// A board of the same shape with other sides, which must be no longer than its own.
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

/// The way from a block to one of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Direction {
    /// 0, 1 or 2, for x, y or z.
    pub axis: usize,
    /// Whether the coordinate rises.
    pub forwards: bool,
}

/// One block of a board.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoardBlock {
    /// The distances of its first square from the board's corner 1,1.
    pub origin: Triple,
    pub sides: Triple,
    /// How many blocks from the root it lies along each axis.
    pub offset: [i32; 3],
}

impl BoardBlock {
    /// The direction from this block's parent to it, or `None` for the root. It is along the first
    /// axis on which the block is offset from the root.
    pub fn direction(self) -> Option<Direction> {
        let axis = self.offset.iter().position(|&blocks| blocks != 0)?;
        Some(Direction { axis, forwards: self.offset[axis] > 0 })
    }

    /// One of the board's squares, in coordinates that are counted from this block's corner.
    pub fn local_square(self, square: Square) -> Square {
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

/// How a board is cut along x, y and z.
#[derive(Clone, Copy, Debug)]
pub(super) struct Partition {
    /// The length of a block other than the root.
    pitch: u32,
    cuts: [SideCut; 3],
}

impl Partition {
    pub fn new(board: Board, lengths: Lengths, root: Root) -> Partition {
        let Lengths { pitch, least } = lengths;
        let cuts = array::from_fn(|axis| {
            let side = board.sides()[axis];
            let most_blocks = side.saturating_sub(least) / pitch;
            let before = match root {
                Root::Around(Square { x, y, z }) => most_blocks.min(([x, y, z][axis] - 1) / pitch),
                Root::Central => most_blocks / 2,
            };
            let after = match root {
                Root::Around(_) => most_blocks - before,
                Root::Central => before,
            };
            SideCut { before, root: side - (before + after) * pitch, after }
        });
        Partition { pitch, cuts }
    }

    /// Whether the root is the whole board.
    pub fn is_uncut(self) -> bool {
        self.child_directions(self.root()).next().is_none()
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

    /// The directions in which this block, or any other of its size and direction, has a child.
    pub fn child_directions(self, block: BoardBlock) -> impl Iterator<Item = Direction> {
        let from_parent = block.direction();
        let all =
            (0..3).flat_map(|axis| [false, true].map(|forwards| Direction { axis, forwards }));
        all.filter(move |&direction| {
            let SideCut { before, after, .. } = self.cuts[direction.axis];
            let is_cut = if direction.forwards { after > 0 } else { before > 0 };
            // A branch of the tree goes straight on, or turns to an earlier axis.
            let may_branch =
                from_parent.is_none_or(|came| direction == came || direction.axis < came.axis);
            is_cut && may_branch
        })
    }

    /// The block that lies this many blocks from the root along each axis.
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
