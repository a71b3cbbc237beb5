//! A board cut in two along its two middle rows, the seam, which both halves share.
//!
//! A *pattern* gives each vertex of the seam the number of its edges that lie in the lower half. A
//! *slot* is where a vertex is kept in a [state](crate::count::state).

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use crate::board::{Board, Goal, Square};
use crate::count::Isometry;
use crate::count::state::{SLOTS, Slot};
use crate::count::step::{SweepStep, SweepVertex};

/// A vertex: a square, or the apex, which is next to every square and so closes any open tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum CutNode {
    Square(Square),
    Apex,
}

/// One side of the cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Half {
    Lower,
    Upper,
}

impl Half {
    /// The halves, in the order of any array that has an item for each.
    pub const BOTH: [Half; 2] = [Half::Lower, Half::Upper];

    /// This half's degree at a seam vertex where the lower half has `lower_degree`.
    pub fn degree(self, lower_degree: u8) -> u8 {
        match self {
            Half::Lower => lower_degree,
            Half::Upper => 2 - lower_degree,
        }
    }
}

/// A symmetry of the board that carries the seam to itself.
pub(super) struct SeamSymmetry {
    /// For each index in the seam, the index of that vertex's image.
    pub image: Vec<usize>,
    /// The half that the lower half goes to.
    pub image_of_lower: Half,
}

/// The steps of one half's sweep, up to and including that of its next seam vertex.
pub(super) struct SeamStage {
    /// The steps of squares that belong to this half alone.
    pub inner: Vec<SweepStep>,
    /// The step of the seam vertex. The last stage has none.
    pub seam: Option<SweepStep>,
}

/// How a board's squares and edges are divided between the halves.
pub(super) struct Cut {
    board: Board,
    goal: Goal,
    /// The lower of the seam's two rows.
    row: u32,
    /// The shared vertices. A vertex's index here is its slot in both halves.
    seam: Vec<CutNode>,
}

impl Cut {
    /// The board needs four rows or more, so that each half has squares of its own.
    pub fn new(board: Board, goal: Goal) -> Cut {
        let row = board.height() / 2;
        let mut seam = Vec::new();
        if goal == Goal::Open {
            seam.push(CutNode::Apex);
        }
        for x in 1..=board.width() {
            seam.push(CutNode::Square(Square::new(x, row)));
            seam.push(CutNode::Square(Square::new(x, row + 1)));
        }
        Cut { board, goal, row, seam }
    }

    pub fn seam_len(&self) -> usize {
        self.seam.len()
    }

    /// The number of vertices at the start of the seam that are not squares: 1 with an apex, or
    /// else 0.
    pub fn apex_len(&self) -> usize {
        usize::from(self.goal == Goal::Open)
    }

    /// The seam's indices from the middle outwards.
    pub fn middle_first(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.seam.len()).collect();
        indices.sort_by_key(|&index| match self.seam[index] {
            CutNode::Apex => 0,
            CutNode::Square(square) => self.off_centre(square),
        });
        indices
    }

    /// Twice the distance from the board's vertical centre line.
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

    /// The half that an edge belongs to, which is that of its end further from the seam. Within the
    /// seam the end further from the centre decides, so that the board's symmetries are kept.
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

    /// Whether a tour that is being counted can end on `square`, which is then next to the apex.
    fn can_end_tour(&self, square: Square) -> bool {
        self.goal == Goal::Open && self.board.is_viable(square, Goal::Open)
    }

    fn neighbours(&self, node: CutNode) -> Vec<CutNode> {
        match node {
            CutNode::Apex => {
                let ends = self.board.squares().filter(|&square| self.can_end_tour(square));
                ends.map(CutNode::Square).collect()
            }
            CutNode::Square(square) => {
                let mut neighbours: Vec<CutNode> =
                    self.board.neighbours(square).map(|(_, to)| CutNode::Square(to)).collect();
                if self.can_end_tour(square) {
                    neighbours.push(CutNode::Apex);
                }
                neighbours
            }
        }
    }

    /// The neighbours along the edges that belong to `half`.
    fn neighbours_within(&self, node: CutNode, half: Half) -> impl Iterator<Item = CutNode> {
        self.neighbours(node).into_iter().filter(move |&to| self.half_of_edge(node, to) == half)
    }

    fn index_in_seam(&self, node: CutNode) -> Option<usize> {
        self.seam.iter().position(|&shared| shared == node)
    }

    fn is_in_seam(&self, node: CutNode) -> bool {
        self.seam.contains(&node)
    }

    /// The identity, and those of the reflections and the half turn that keep the halves or
    /// exchange them.
    pub fn symmetries(&self) -> Vec<SeamSymmetry> {
        let identity =
            SeamSymmetry { image: (0..self.seam.len()).collect(), image_of_lower: Half::Lower };
        let mut symmetries = vec![identity];
        for isometry in [Isometry::LeftRight, Isometry::TopBottom, Isometry::HalfTurn] {
            if let Some(symmetry) = self.symmetry(isometry) {
                symmetries.push(symmetry);
            }
        }
        symmetries
    }

    /// What `isometry` does to the seam, or `None` if it moves the seam or mixes the halves' edges.
    fn symmetry(&self, isometry: Isometry) -> Option<SeamSymmetry> {
        let exchanges_halves = isometry != Isometry::LeftRight;
        let apply = |node| match node {
            CutNode::Apex => CutNode::Apex,
            CutNode::Square(square) => CutNode::Square(isometry.apply(self.board, square)),
        };

        let mut image = Vec::new();
        for &node in &self.seam {
            image.push(self.index_in_seam(apply(node))?);
            for neighbour in self.neighbours(node) {
                let half_before = self.half_of_edge(node, neighbour);
                let half_after = self.half_of_edge(apply(node), apply(neighbour));
                let changes_half = half_before != half_after;
                if changes_half != exchanges_halves {
                    return None;
                }
            }
        }
        let image_of_lower = if exchanges_halves { Half::Upper } else { Half::Lower };
        Some(SeamSymmetry { image, image_of_lower })
    }

    /// The sweep of one half for the patterns that begin with `prefix`: a stage for each square of
    /// the seam in turn, then one for the apex, if any. The last stage has no seam vertex.
    pub fn stages(&self, half: Half, prefix: &[u8]) -> Vec<SeamStage> {
        let order = self.order(half);
        let graph = self.graph(&order, half, prefix);
        let mut stages = Vec::new();
        let mut inner = Vec::new();
        for (index, &node) in order.iter().enumerate() {
            let step = SweepStep::new(&graph, index);
            if self.is_in_seam(node) {
                stages.push(SeamStage { inner: std::mem::take(&mut inner), seam: Some(step) });
            } else {
                inner.push(step);
            }
        }
        stages.push(SeamStage { inner, seam: None });
        stages
    }

    /// The vertices of a half from left to right, along a front that slants: the rows far from the
    /// seam run ahead, which on 8x8 makes a third as many states as an upright front.
    fn order(&self, half: Half) -> Vec<CutNode> {
        let is_in_half = |&square: &Square| {
            self.is_in_seam(CutNode::Square(square)) || self.half_of(square) == half
        };
        let mut squares: Vec<Square> = self.board.squares().filter(is_in_half).collect();
        squares.sort_by_key(|&square| {
            let depth = self.depth(square);
            (i64::from(square.x) - i64::from(depth), Reverse(depth), square.y)
        });

        let mut order: Vec<CutNode> = squares.into_iter().map(CutNode::Square).collect();
        if self.goal == Goal::Open {
            order.push(CutNode::Apex);
        }
        order
    }

    /// The vertices of a half in this `order`, each with its slot.
    fn graph(&self, order: &[CutNode], half: Half, prefix: &[u8]) -> Vec<SweepVertex> {
        let index = |node| order.iter().position(|&other| other == node).expect("in this half");
        let vertex = |&node: &CutNode| SweepVertex {
            // The slots of vertices outside the seam are assigned below.
            slot: self.index_in_seam(node).unwrap_or_default() as Slot,
            neighbours: self.neighbours_within(node, half).map(index).collect(),
            degrees: self.degrees(node, half, prefix),
            fixed: Vec::new(),
        };
        let mut graph: Vec<SweepVertex> = order.iter().map(vertex).collect();
        let is_in_seam: Vec<bool> = order.iter().map(|&node| self.is_in_seam(node)).collect();
        assign_inner_slots(&mut graph, &is_in_seam);
        graph
    }

    /// The numbers of edges that a vertex may have in `half`, if the pattern begins with `prefix`.
    fn degrees(&self, node: CutNode, half: Half, prefix: &[u8]) -> RangeInclusive<u8> {
        let Some(index) = self.index_in_seam(node) else { return 2..=2 };
        if let Some(&lower_degree) = prefix.get(index) {
            let degree = half.degree(lower_degree);
            return degree..=degree;
        }
        let edges_in_other_half =
            self.neighbours(node).len() - self.neighbours_within(node, half).count();
        let fewest = 2 - edges_in_other_half.min(2) as u8;
        fewest..=2
    }
}

/// Gives each vertex outside the seam a slot that nothing else needs at the same time.
fn assign_inner_slots(graph: &mut [SweepVertex], is_in_seam: &[bool]) {
    // A vertex needs its slot from the step of its earliest neighbour, or else from its own.
    let mut first_use = Vec::new();
    for (index, vertex) in graph.iter().enumerate() {
        first_use.push(vertex.neighbours.iter().copied().fold(index, usize::min));
    }

    // For each slot, the earliest step at which a vertex holds it.
    let mut taken_from = [usize::MAX; SLOTS];
    for index in (0..graph.len()).filter(|&index| is_in_seam[index]) {
        taken_from[usize::from(graph[index].slot)] = first_use[index];
    }

    // Going backwards, a vertex can take any slot that is not needed until after it is finished.
    for index in (0..graph.len()).rev().filter(|&index| !is_in_seam[index]) {
        let slot = taken_from.iter().position(|&from| from > index).expect("the board is narrow");
        taken_from[slot] = first_use[index];
        graph[index].slot = slot as Slot;
    }
}
