//! A board cut in two along its two middle rows, the seam, which both halves share.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use crate::board::{Board, Goal, Square};
use crate::count::Isometry;
use crate::count::state::{SLOTS, Slot};
use crate::count::step::{Step, Vertex};

/// A vertex: a square, or the apex, which is next to every square and so closes any open tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum CutNode {
    Square(Square),
    Apex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Half {
    Lower,
    Upper,
}

impl Half {
    /// This half's degree at a seam vertex where the lower has `lower`.
    pub fn degree(self, lower: u8) -> u8 {
        match self {
            Half::Lower => lower,
            Half::Upper => 2 - lower,
        }
    }
}

/// A symmetry of the cut, as it acts on patterns.
pub(super) struct SeamSymmetry {
    /// Where each seam vertex goes.
    pub image: Vec<usize>,
    /// Where the lower half goes.
    pub lower: Half,
}

/// The steps that end with one seam vertex finished.
pub(super) struct Stage {
    /// Those of squares that belong to one half alone.
    pub inner: Vec<Step>,
    pub seam: Option<Step>,
}

pub(super) struct Cut {
    board: Board,
    goal: Goal,
    /// The lower of the seam's two rows.
    row: u32,
    /// The shared vertices. A vertex's place here is its slot in both halves.
    seam: Vec<CutNode>,
}

impl Cut {
    /// The board needs four rows or more, so that each half has squares of its own.
    pub fn new(board: Board, goal: Goal) -> Cut {
        let row = board.height() / 2;
        let squares = (1..=board.width()).flat_map(|x| [row, row + 1].map(|y| Square::new(x, y)));
        let apex = (goal == Goal::Open).then_some(CutNode::Apex);
        let seam = apex.into_iter().chain(squares.map(CutNode::Square)).collect();
        Cut { board, goal, row, seam }
    }

    pub fn seam_len(&self) -> usize {
        self.seam.len()
    }

    /// The number of places at the start of the seam that are not squares: the apex's, if any.
    pub fn apex_len(&self) -> usize {
        usize::from(self.goal == Goal::Open)
    }

    /// The seam's places from the middle outwards.
    pub fn middle_first(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.seam.len()).collect();
        places.sort_by_key(|&place| match self.seam[place] {
            CutNode::Apex => 0,
            CutNode::Square(square) => self.off_centre(square),
        });
        places
    }

    fn off_centre(&self, square: Square) -> u32 {
        (2 * square.x).abs_diff(self.board.width() + 1)
    }

    /// The number of rows from the seam.
    fn depth(&self, square: Square) -> u32 {
        (2 * square.y).abs_diff(2 * self.row + 1) / 2
    }

    fn half_of(&self, square: Square) -> Half {
        if square.y <= self.row { Half::Lower } else { Half::Upper }
    }

    /// The half that an edge belongs to. Edges within the seam are dealt out symmetrically.
    fn half_of_edge(&self, a: CutNode, b: CutNode) -> Half {
        match (a, b) {
            (CutNode::Square(a), CutNode::Square(b)) => {
                let key = |square: Square| (self.depth(square), self.off_centre(square), square.y);
                self.half_of(if key(a) > key(b) { a } else { b })
            }
            (CutNode::Square(square), _) | (_, CutNode::Square(square)) => self.half_of(square),
            (CutNode::Apex, CutNode::Apex) => unreachable!("the graph has no loops"),
        }
    }

    fn neighbours(&self, node: CutNode) -> Vec<CutNode> {
        let may_end =
            |&square: &Square| self.goal == Goal::Open && self.board.is_viable(square, Goal::Open);
        match node {
            CutNode::Apex => self.board.squares().filter(may_end).map(CutNode::Square).collect(),
            CutNode::Square(square) => {
                let moves = self.board.neighbours(square).map(|(_, to)| CutNode::Square(to));
                moves.chain(may_end(&square).then_some(CutNode::Apex)).collect()
            }
        }
    }

    fn neighbours_within(&self, node: CutNode, half: Half) -> impl Iterator<Item = CutNode> {
        self.neighbours(node).into_iter().filter(move |&to| self.half_of_edge(node, to) == half)
    }

    fn place(&self, node: CutNode) -> Option<usize> {
        self.seam.iter().position(|&shared| shared == node)
    }

    /// The board's reflections and half turn that keep the halves or exchange them.
    pub fn symmetries(&self) -> Vec<SeamSymmetry> {
        let identity = SeamSymmetry { image: (0..self.seam.len()).collect(), lower: Half::Lower };
        let others = [Isometry::LeftRight, Isometry::TopBottom, Isometry::HalfTurn];
        std::iter::once(identity).chain(others.iter().filter_map(|&it| self.symmetry(it))).collect()
    }

    fn symmetry(&self, of_board: Isometry) -> Option<SeamSymmetry> {
        let swaps = of_board != Isometry::LeftRight;
        let map = |node| match node {
            CutNode::Apex => CutNode::Apex,
            CutNode::Square(square) => CutNode::Square(of_board.apply(self.board, square)),
        };
        let image = self.seam.iter().map(|&node| self.place(map(node))).collect::<Option<_>>()?;
        let respected = self.seam.iter().all(|&a| {
            let moves = |b| self.half_of_edge(a, b) != self.half_of_edge(map(a), map(b));
            self.neighbours(a).into_iter().all(|b| moves(b) == swaps)
        });
        respected
            .then_some(SeamSymmetry { image, lower: if swaps { Half::Upper } else { Half::Lower } })
    }

    /// The sweep of one half for the patterns that begin with `prefix`: a stage for each square of
    /// the seam in turn, then one for the apex, if any. The last stage has no seam vertex.
    pub fn stages(&self, half: Half, prefix: &[u8]) -> Vec<Stage> {
        let order = self.order(half);
        let graph = self.graph(&order, half, prefix);
        let mut stages = Vec::new();
        let mut inner = Vec::new();
        for (index, &node) in order.iter().enumerate() {
            let step = Step::new(&graph, index);
            match self.place(node) {
                Some(_) => {
                    stages.push(Stage { inner: std::mem::take(&mut inner), seam: Some(step) })
                }
                None => inner.push(step),
            }
        }
        stages.push(Stage { inner, seam: None });
        stages
    }

    /// The vertices of a half from left to right, along a front that slants: the rows far from the
    /// seam run ahead, which on 8x8 makes a third as many states as an upright front.
    fn order(&self, half: Half) -> Vec<CutNode> {
        let shared = |square| self.place(CutNode::Square(square)).is_some();
        let mut squares: Vec<Square> = (self.board.squares())
            .filter(|&square| shared(square) || self.half_of(square) == half)
            .collect();
        squares.sort_by_key(|&square| {
            let depth = self.depth(square);
            (i64::from(square.x) - i64::from(depth), Reverse(depth), square.y)
        });
        let apex = (self.goal == Goal::Open).then_some(CutNode::Apex);
        squares.into_iter().map(CutNode::Square).chain(apex).collect()
    }

    fn graph(&self, order: &[CutNode], half: Half, prefix: &[u8]) -> Vec<Vertex> {
        let index = |node| order.iter().position(|&other| other == node).expect("in this half");
        let mut graph: Vec<Vertex> = (order.iter())
            .map(|&node| Vertex {
                slot: self.place(node).unwrap_or_default() as Slot,
                neighbours: self.neighbours_within(node, half).map(index).collect(),
                degrees: self.degrees(node, half, prefix),
            })
            .collect();
        let shared: Vec<bool> = order.iter().map(|&node| self.place(node).is_some()).collect();
        assign_slots(&mut graph, &shared);
        graph
    }

    fn degrees(&self, node: CutNode, half: Half, prefix: &[u8]) -> RangeInclusive<u8> {
        match self.place(node).map(|place| prefix.get(place)) {
            None => 2..=2,
            Some(Some(&lower)) => half.degree(lower)..=half.degree(lower),
            Some(None) => {
                let elsewhere =
                    self.neighbours(node).len() - self.neighbours_within(node, half).count();
                2 - elsewhere.min(2) as u8..=2
            }
        }
    }
}

/// Gives each vertex that is not `shared` a slot that nothing else needs at the same time.
fn assign_slots(graph: &mut [Vertex], shared: &[bool]) {
    let first_use: Vec<usize> = (graph.iter().enumerate())
        .map(|(index, vertex)| vertex.neighbours.iter().copied().fold(index, usize::min))
        .collect();
    // Going backwards, a slot is free for whatever is finished before its present holder is begun.
    let mut taken_from = [usize::MAX; SLOTS];
    for index in (0..graph.len()).filter(|&index| shared[index]) {
        taken_from[usize::from(graph[index].slot)] = first_use[index];
    }
    for index in (0..graph.len()).rev().filter(|&index| !shared[index]) {
        let slot = taken_from.iter().position(|&from| from > index).expect("the board is narrow");
        taken_from[slot] = first_use[index];
        graph[index].slot = slot as Slot;
    }
}
