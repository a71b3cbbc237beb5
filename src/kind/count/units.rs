//! Each way of counting, as units of work.
//!
//! A *unit* is a piece of work whose result the journal stores under its key. A *sweep* counts by
//! moving across the graph step by step. The *extent* of its unit is the number of steps, and a
//! *checkpoint* is its state after some of them.

use std::time::Instant;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_graphs::board::{Board, Square};
use knightlab_graphs::count::{
    Backtracking, Counter, Frontier, Halves, Isometry, OneByOne, Strip, SweepState, SymmetricTours,
};
use knightlab_runner::{Unit, Units, Work};

/// The most bytes of a checkpoint that can be written between a stop and the exit.
const MOST_BYTES_SAVED_ON_STOP: usize = 256 << 20;

/// The journal keeps every checkpoint, so they are spaced out to add only this many bytes a second.
const CHECKPOINT_BYTES_PER_SECOND: f64 = 1e6;
const LEAST_SECONDS_BETWEEN_CHECKPOINTS: f64 = 2.0;

/// A sweep of any graph that takes longer than this gets all the threads to itself.
const BRIEF_SWEEP_SECONDS: f64 = 0.1;

/// The units that do the work of `counter`.
pub(super) fn of_counter(counter: &Counter) -> Units<'_> {
    match counter {
        Counter::Impossible(_) | Counter::SingleSquare => Box::new(std::iter::empty()),
        Counter::Sweep(strip) => Box::new(std::iter::once(strip_sweep(strip).into_any())),
        Counter::Halves(halves) => Box::new(halves_parts(halves).map(Unit::into_any)),
        Counter::Frontier(sweep) => Box::new(std::iter::once(frontier_sweep(sweep).into_any())),
        Counter::Search(search) => Box::new(search_parts(search).map(Unit::into_any)),
    }
}

/// A unit for each part of a count by halves.
pub(super) fn halves_parts(halves: &Halves) -> impl Iterator<Item = Unit<'_, u128>> {
    let cost = halves.cost();
    let seconds = cost.seconds / f64::from(halves.part_count());
    halves.parts().map(move |part| {
        let key = halves.key(&part);
        Unit::new(key, seconds, move |work| halves.count(&part, work.stop))
            .memory(cost.memory)
            .about(halves.board())
    })
}

/// The sweep of a strip is one unit, because each step needs the one before. It spreads over the
/// threads by itself.
pub(super) fn strip_sweep(strip: &Strip) -> Unit<'_, SweepState> {
    let cost = strip.cost();
    let unit = Unit::new(strip.key(), cost.seconds, |work| {
        run_sweep(strip.steps(), |progress, stop| strip.advance(progress, stop), work)
    });
    unit.extent(strip.steps()).memory(cost.memory).alone().about(strip.boards())
}

/// The sweep of any graph as one unit. A brief one runs beside other units.
pub(super) fn frontier_sweep(sweep: &Frontier) -> Unit<'_, SweepState> {
    /// The time that even the smallest sweep takes to set up.
    const SETUP_SECONDS: f64 = 1e-4;

    let key = format!("frontier {}", sweep.tours.key());
    let cost = sweep.cost;
    let unit = Unit::new(key, SETUP_SECONDS + cost.seconds, |work| {
        run_sweep(sweep.steps(), sweep.stepper(), work)
    });
    let unit = unit.extent(sweep.steps()).memory(cost.memory).about(&sweep.tours.graph);
    if cost.seconds > BRIEF_SWEEP_SECONDS { unit.alone() } else { unit }
}

/// A unit for each part of a search that meets the tours one by one.
pub(super) fn search_parts(search: &OneByOne) -> impl Iterator<Item = Unit<'_, u64>> {
    let OneByOne { tours, parts, seconds } = search;
    (0..*parts).map(move |part| {
        let key = format!("search {} part {part} of {parts}", tours.key());
        Unit::new(key, seconds / f64::from(*parts), move |work| search.count(part, work.stop))
            .about(&tours.graph)
    })
}

/// The unit that counts the closed tours which `symmetry` leaves unchanged.
pub(super) fn symmetric_tours<'a>(
    board: Board,
    search: SymmetricTours,
    symmetry: Isometry,
) -> Unit<'a, u64> {
    let key = format!("symmetric {board} {symmetry}");
    Unit::new(key, search.seconds(), move |work| search.fixed_by(symmetry, work.stop)).about(board)
}

/// The unit that counts the directed open tours from `start` by backtracking.
pub(super) fn tours_from_start<'a>(
    board: Board,
    search: Backtracking,
    start: Square,
) -> Unit<'a, u64> {
    let key = format!("start {board} {start}");
    Unit::new(key, search.seconds(), move |work| search.tours_from(start, work.stop)).about(board)
}

/// Calls `advance` until a sweep has made `all_steps`. It begins from the last checkpoint, if there
/// is one, and saves more as it goes.
fn run_sweep(
    all_steps: u64,
    advance: impl Fn(&mut SweepState, &Stop) -> Result<()>,
    mut work: Work<'_, SweepState>,
) -> Result<SweepState> {
    let mut progress = work.earlier.take().map(|(_, progress)| progress).unwrap_or_default();
    let mut saved_steps = progress.steps();
    let mut saved_at = Instant::now();
    while progress.steps() < all_steps {
        let outcome = advance(&mut progress, work.stop);
        let steps = progress.steps();
        let checkpoint_is_due = match outcome {
            Ok(()) => saved_at.elapsed().as_secs_f64() > seconds_between_checkpoints(&progress),
            Err(_) => progress.bytes() <= MOST_BYTES_SAVED_ON_STOP,
        };
        if checkpoint_is_due && saved_steps < steps && steps < all_steps {
            work.save(steps, &progress)?;
            saved_steps = steps;
            saved_at = Instant::now();
        }
        outcome?;
    }
    Ok(progress)
}

fn seconds_between_checkpoints(progress: &SweepState) -> f64 {
    (progress.bytes() as f64 / CHECKPOINT_BYTES_PER_SECOND).max(LEAST_SECONDS_BETWEEN_CHECKPOINTS)
}
