//! Four walks that take turns. One alone is a chain of dependent instructions, which leaves most
//! of the processor idle.
//!
//! Each walk has a *lane*: its own copy of the degrees. A *cell* is an index into those, and is
//! *closed* if it may not be entered.

#![expect(unsafe_code, reason = "steps use AVX2 and check no bounds")]

use std::array;

use crate::random::CheapRandom;
use crate::totals::BaselineTotals;

/// The number of walks that take turns.
const LANES: usize = 4;

const CACHE_LINE_BYTES: usize = 64;

/// A graph on which a walk keeps a byte for each square: its degree, or that it is closed.
pub trait DegreeGraph {
    /// The number of squares, which is the length of a tour.
    fn squares(&self) -> usize;

    /// The cell at which walks begin.
    fn start(&self) -> usize;

    /// The bytes with which walks begin.
    fn fresh_degrees(&self) -> &[u8];

    /// Closes the cell `current`, lowers its neighbours' degrees and chooses among them.
    ///
    /// # Safety
    ///
    /// The processor must have AVX2, BMI1, BMI2 and POPCNT. Either `degrees` is a copy of the
    /// fresh ones and `current` is the start, or they are what the last step left and returned.
    unsafe fn step(
        &self,
        degrees: &mut [u8],
        current: usize,
        random: &mut CheapRandom,
    ) -> Option<usize>;
}

/// One of the walks that take turns.
struct WalkInTurn<'a> {
    degrees: &'a mut [u8],
    /// The cell that the walk is on.
    current: usize,
    /// The round after which its walk began. It saves counting each walk's steps.
    start_round: u64,
    random: CheapRandom,
}

/// Walks until the walks that have ended add up to `budget` moves. Returns `None` if the processor
/// lacks the instructions.
pub fn walks(graph: &impl DegreeGraph, budget: u64) -> Option<BaselineTotals> {
    let is_supported = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt");
    // SAFETY: The processor has every feature that `rounds` enables.
    is_supported.then(|| unsafe { rounds(graph, budget) })
}

/// Gives each walk one step in every round, and begins a new walk whenever one ends.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn rounds(graph: &impl DegreeGraph, budget: u64) -> BaselineTotals {
    let initial_degrees = graph.fresh_degrees();
    // An odd number of cache lines, so that the lanes' copies of a cell fall in different sets.
    let spacing = CACHE_LINE_BYTES * (initial_degrees.len().div_ceil(CACHE_LINE_BYTES) | 1);
    let mut memory = vec![0; LANES * spacing];
    let mut shares = memory.chunks_mut(spacing);
    let mut lanes: [WalkInTurn; LANES] = array::from_fn(|lane| {
        let degrees = &mut shares.next().expect("a share for each lane")[..initial_degrees.len()];
        degrees.copy_from_slice(initial_degrees);
        WalkInTurn {
            degrees,
            current: graph.start(),
            start_round: 0,
            random: CheapRandom::new(lane),
        }
    });

    let mut totals = BaselineTotals::default();
    let mut round = 0;
    while totals.moves < budget {
        round += 1;
        for lane in &mut lanes {
            // SAFETY: The features are enabled here. A lane starts fresh, and then changes only
            // by a step or by starting fresh again.
            match unsafe { graph.step(lane.degrees, lane.current, &mut lane.random) } {
                Some(next) => lane.current = next,
                None => {
                    totals.add_walk(round - lane.start_round, graph.squares());
                    lane.degrees.copy_from_slice(initial_degrees);
                    lane.current = graph.start();
                    lane.start_round = round;
                }
            }
        }
    }
    // Unfinished walks took time too.
    totals.moves += lanes.iter().map(|lane| round - lane.start_round).sum::<u64>();
    totals
}
