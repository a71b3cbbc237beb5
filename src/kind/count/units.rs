//! Each way of counting, as units of work.

use std::time::Instant;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_graphs::board::{Board, Square};
use knightlab_graphs::count::{
    Backtracking, Frontier, Halves, Isometry, OneByOne, Strip, SweepState, SymmetricTours,
};
use knightlab_runner::{Unit, Work};

/// The most bytes of a checkpoint that can be written between a stop and the exit.
const SAVED_ON_STOP: usize = 256 << 20;

pub(super) fn parts(halves: &Halves) -> impl Iterator<Item = Unit<'_, u128>> {
    let cost = halves.cost();
    let seconds = cost.seconds / f64::from(halves.part_count());
    halves.parts().map(move |part| {
        let key = halves.key(&part);
        Unit::new(key, seconds, move |work| halves.count(&part, work.stop))
            .memory(cost.memory)
            .about(halves.board())
    })
}

/// One unit, because each step needs the one before. It spreads over the threads by itself.
pub(super) fn sweep(strip: &Strip) -> Unit<'_, SweepState> {
    let cost = strip.cost();
    let unit = Unit::new(strip.key(), cost.seconds, |work| {
        carry_on(strip.steps(), |progress, stop| strip.advance(progress, stop), work)
    });
    unit.extent(strip.steps()).memory(cost.memory).alone().about(strip.boards())
}

/// Likewise, but a brief one runs beside others.
pub(super) fn frontier(sweep: &Frontier) -> Unit<'_, SweepState> {
    const BRIEF_SECONDS: f64 = 0.1;
    let key = format!("frontier {}", sweep.tours.key());
    let cost = sweep.cost;
    let unit =
        Unit::new(key, 1e-4 + cost.seconds, |work| carry_on(sweep.steps(), sweep.stepper(), work));
    let unit = unit.extent(sweep.steps()).memory(cost.memory).about(&sweep.tours.graph);
    if cost.seconds > BRIEF_SECONDS { unit.alone() } else { unit }
}

pub(super) fn searches(search: &OneByOne) -> impl Iterator<Item = Unit<'_, u64>> {
    let OneByOne { tours, parts, seconds } = search;
    (0..*parts).map(move |part| {
        let key = format!("search {} part {part} of {parts}", tours.key());
        Unit::new(key, seconds / f64::from(*parts), move |work| search.count(part, work.stop))
            .about(&tours.graph)
    })
}

/// Calls `advance` until a sweep has made so many steps.
fn carry_on(
    all_steps: u64,
    advance: impl Fn(&mut SweepState, &Stop) -> Result<()>,
    mut work: Work<'_, SweepState>,
) -> Result<SweepState> {
    let mut progress = work.earlier.take().map(|(_, progress)| progress).unwrap_or_default();
    let mut saved_steps = progress.steps();
    let mut saved_at = Instant::now();
    while progress.steps() < all_steps {
        let advanced = advance(&mut progress, work.stop);
        let steps = progress.steps();
        let due = match advanced {
            Ok(()) => saved_at.elapsed().as_secs_f64() > interval(&progress),
            Err(_) => progress.bytes() <= SAVED_ON_STOP,
        };
        if due && saved_steps < steps && steps < all_steps {
            work.save(steps, &progress)?;
            saved_steps = steps;
            saved_at = Instant::now();
        }
        advanced?;
    }
    Ok(progress)
}

/// The seconds between checkpoints. The journal keeps them all, so large ones are spaced out.
fn interval(progress: &SweepState) -> f64 {
    const BYTES_A_SECOND: f64 = 1e6;
    (progress.bytes() as f64 / BYTES_A_SECOND).max(2.0)
}

pub(super) fn fixed<'a>(board: Board, search: SymmetricTours, by: Isometry) -> Unit<'a, u64> {
    let key = format!("symmetric {board} {by}");
    Unit::new(key, search.seconds(), move |work| search.fixed_by(by, work.stop)).about(board)
}

pub(super) fn start<'a>(board: Board, search: Backtracking, start: Square) -> Unit<'a, u64> {
    let key = format!("start {board} {start}");
    Unit::new(key, search.seconds(), move |work| search.tours_from(start, work.stop)).about(board)
}
