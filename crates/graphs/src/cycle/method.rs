//! What the ways of looking for a cycle have in common, so that they can take turns.

use knightlab_base::Result;

/// About the work of a step, where a method can choose.
pub(crate) const STEP_WORK: u64 = 500_000;

/// What a step has shown.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    /// The vertices of a cycle, in order.
    Found(Vec<u32>),
    /// It is proved that there is no cycle.
    NoCycle,
    Undecided,
    /// The method can do no more on this graph.
    GaveUp,
}

/// A way of looking for a cycle through every vertex, in short steps.
pub(crate) trait CycleMethod {
    /// Goes on a little. It must not be called again once it has given anything but
    /// [`Progress::Undecided`].
    fn step(&mut self) -> Result<Progress>;

    /// The work of all its steps, in units of about a nanosecond. Work is counted and never timed,
    /// so that a seed gives the same tour on every machine.
    fn work(&self) -> u64;
}

/// An edge that a cycle may have.
#[derive(Clone, Copy)]
pub(crate) struct PossibleEdge {
    pub ends: [u32; 2],
    /// Whether every cycle has it.
    pub is_forced: bool,
}

/// What is left of a graph when all that its degrees force has been followed up. Each vertex has
/// two possible edges or more, and two forced ones or fewer.
#[derive(Clone)]
pub(crate) struct PossibleEdges {
    pub vertex_count: usize,
    pub edges: Vec<PossibleEdge>,
}
