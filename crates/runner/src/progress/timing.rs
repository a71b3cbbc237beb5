//! Timing a brief sample of the work that is left, on this machine. Its results are thrown away.
//!
//! Units are timed in *cases*, each of which is some consecutive units of one [class](PaceClass)
//! and one [subject](crate::Label::subject). A *piece* is some steps of a unit that are timed
//! together. The *pace* is the real seconds that are taken for each estimated second.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use knightlab_base::stop::Stop;
use knightlab_base::{ErrorKind, Result};

use super::forecast::PaceClass;
use super::outline::OutlinedUnit;
use crate::{AnyUnit, Forecast, Outline, Resources, Results};

/// The most cases that are timed in a class, and the most units that are timed in a case.
const SAMPLE_SIZE: usize = 8;

/// The steps from which a case's pace is well enough known. They are also enough to keep busy a
/// unit that makes several steps side by side.
const ENOUGH_STEPS: u64 = 8;

/// Timing aims to use only the allowed time divided by this. The rest is for steps that turn out
/// slow.
const TARGET_TIME_DIVISOR: u32 = 8;

/// Pieces grow until about this many fill a case's target time.
const PIECES_IN_TARGET_TIME: u32 = 16;

/// The fewest pieces whose median is trusted.
const FEWEST_LATE_PIECES: usize = 3;

/// Steps differ in cost, so the pieces are spread over a unit by the multiples of a large prime.
const SPREADING_PRIME: u64 = 2_654_435_761;

/// The few items whose names have the least hashes. They are as good as chosen at random, and yet
/// are the same in every run.
struct HashedSample<T> {
    by_hash: BTreeMap<u64, T>,
}

impl<T> Default for HashedSample<T> {
    fn default() -> Self {
        HashedSample { by_hash: BTreeMap::new() }
    }
}

impl<T> HashedSample<T> {
    fn offer(&mut self, name: &str, item: T) {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(name);
        self.by_hash.insert(hash, item);
        if self.by_hash.len() > SAMPLE_SIZE {
            self.by_hash.pop_last();
        }
    }
}

/// Consecutive units of one class and subject. They are timed together because they may share
/// tables, which only the first of them has to build.
struct TimingCase<'a> {
    class: PaceClass,
    subject: Option<String>,
    /// The first unit's key.
    name: String,
    /// The estimated seconds of what is left of all its units.
    seconds_left: f64,
    units: HashedSample<AnyUnit<'a>>,
    /// How many such units a run would compute in one group.
    group_size: usize,
}

/// How long one case may be timed for.
struct TimeAllowance {
    /// The time to aim at.
    target: Duration,
    /// The time after which no further piece is begun, if steps are slow.
    longest: Duration,
    /// What is left for this case and all the later ones together.
    remaining: Duration,
}

/// Some steps that were timed, with their estimated and their real seconds.
struct TimedPiece {
    steps: u64,
    estimate: f64,
    took: f64,
}

impl Forecast {
    /// A forecast at the pace of a sample of the work. Timing the sample takes at most about the
    /// `allowed` time, and usually an eighth of it.
    pub fn from_sample(
        outline: Outline<'_>,
        results: &Results,
        allowed: Duration,
        resources: Resources,
    ) -> Result<Forecast> {
        let mut forecast = Forecast::default();
        let cases = in_timing_order(sample_cases(outline, results, resources, &mut forecast));
        let count = cases.len() as u32;
        let deadline = Instant::now() + allowed;
        let stop = Stop::new(Arc::default(), Some(deadline));

        // On one thread, a unit that would spread over all of them shows its processor time.
        let one_thread = Resources { threads: 1, ..resources }.pool()?;
        one_thread.install(|| {
            for (index, case) in (0..).zip(cases) {
                let remaining = deadline.saturating_duration_since(Instant::now());
                let allowance = TimeAllowance {
                    target: allowed / TARGET_TIME_DIVISOR / count,
                    longest: remaining / (count - index),
                    remaining,
                };
                case.time(&allowance, &stop, &mut forecast)?;
            }
            Ok(forecast)
        })
    }
}

/// A sample of the cases of each class.
type CasesByClass<'a> = BTreeMap<PaceClass, HashedSample<TimingCase<'a>>>;

/// Tells the `forecast` of all the work, and samples the cases that are unfinished and fit in
/// memory.
fn sample_cases<'a>(
    outline: Outline<'a>,
    results: &Results,
    resources: Resources,
    forecast: &mut Forecast,
) -> CasesByClass<'a> {
    let mut classes = CasesByClass::new();
    let mut offer = |case: TimingCase<'a>| {
        let name = case.name.clone();
        classes.entry(case.class.clone()).or_default().offer(&name, case);
    };
    let mut current_case: Option<TimingCase<'a>> = None;
    outline.visit(results, |OutlinedUnit { unit, progress, weight, .. }| {
        let label = unit.label.clone();
        let done = progress.map_or(0, |progress| progress.steps);
        forecast.add_work(&label, done, weight);
        if done == label.steps || label.memory > resources.memory {
            return;
        }

        let class = PaceClass::of(&label);
        if let Some(ended_case) =
            current_case.take_if(|case| case.class != class || case.subject != label.subject)
        {
            offer(ended_case);
        }
        let case = current_case.get_or_insert_with(|| TimingCase {
            class,
            subject: label.subject.clone(),
            name: label.key.clone(),
            seconds_left: 0.0,
            units: HashedSample::default(),
            group_size: unit.largest_group(resources.memory_per_thread()),
        });
        case.seconds_left += weight * label.seconds_for(label.steps - done);
        case.units.offer(&label.key, unit);
    });
    if let Some(last) = current_case {
        offer(last);
    }
    classes
}

/// One case of each class from the cheapest class up, then a second of each, and so on. Every class
/// is thus timed even if the time runs out.
fn in_timing_order(classes: CasesByClass<'_>) -> Vec<TimingCase<'_>> {
    let mut cases = Vec::new();
    for sample in classes.into_values() {
        let count = sample.by_hash.len();
        for (turn, mut case) in sample.by_hash.into_values().enumerate() {
            case.group_size = case.group_size.min(count);
            cases.push((turn, case));
        }
    }
    cases.sort_by_key(|&(turn, _)| turn);
    cases.into_iter().map(|(_, case)| case).collect()
}

impl TimingCase<'_> {
    /// Times pieces of its units, and tells the `forecast` what they show.
    fn time(self, allowance: &TimeAllowance, stop: &Stop, forecast: &mut Forecast) -> Result<()> {
        let units: Vec<&AnyUnit<'_>> = self.units.by_hash.values().collect();
        let first_slice = units[0].label.first_slice;
        // A unit that cannot be done in part is timed once, since it may remember its answer.
        let turns = if first_slice.is_some() { usize::MAX } else { units.len() };
        let mut piece_size = first_slice.map_or(u64::MAX, |steps| steps.min(ENOUGH_STEPS));

        let began = Instant::now();
        let mut pieces = Vec::new();
        for (turn, unit) in (0u64..).zip(units.iter().cycle().take(turns)) {
            let is_first = turn == 0;
            let all_steps = unit.label.steps;
            let steps = if self.group_size > 1 { all_steps } else { piece_size.min(all_steps) };
            let estimate = unit.label.seconds_for(steps) * self.group_size as f64;
            if is_first && estimate * forecast.pace(&self.class) > allowance.remaining.as_secs_f64()
            {
                break;
            }

            // The unit is cut into pieces of this size, and the turn picks one of them.
            let first_step = (turn + 1) * SPREADING_PRIME % (all_steps / steps) * steps;
            let piece_began = Instant::now();
            let outcome = self.rehearse(unit, first_step..first_step + steps, stop);
            let took = piece_began.elapsed();
            if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Stopped) {
                if is_first {
                    let least_pace = took.as_secs_f64() / estimate.max(self.seconds_left);
                    forecast.add_least_pace(self.class.clone(), least_pace);
                }
                break;
            }
            outcome?;

            pieces.push(TimedPiece { steps, estimate, took: took.as_secs_f64() });
            let is_all_timed = total_estimate(&pieces) >= self.seconds_left;
            let is_overdue = !is_first && began.elapsed() > allowance.longest;
            if is_all_timed || is_overdue || are_enough(&pieces, allowance.target) {
                break;
            }
            if took < allowance.target / PIECES_IN_TARGET_TIME {
                piece_size = piece_size.saturating_mul(2);
            }
        }

        if let Some(took) = extrapolate(&pieces, self.seconds_left) {
            forecast.add_timing(self.class, self.seconds_left, took);
        }
        Ok(())
    }

    /// Makes these steps of a unit, or a whole group of copies of it if a run would group it.
    fn rehearse(&self, unit: &AnyUnit<'_>, steps: Range<u64>, stop: &Stop) -> Result<()> {
        match &unit.grouping {
            Some(grouping) if self.group_size > 1 => grouping.rehearse(self.group_size, stop),
            _ => unit.rehearse(steps, stop),
        }
    }
}

fn total_estimate(pieces: &[TimedPiece]) -> f64 {
    pieces.iter().map(|piece| piece.estimate).sum()
}

fn total_time(pieces: &[TimedPiece]) -> f64 {
    pieces.iter().map(|piece| piece.took).sum()
}

/// The early pieces, which may have built tables and claimed memory, and the late ones.
fn halves(pieces: &[TimedPiece]) -> (&[TimedPiece], &[TimedPiece]) {
    pieces.split_at(pieces.len() / 2)
}

/// Whether the late pieces fill half of the `target` time. They are judged by their median, so that
/// timing goes on until any piece that was still setting up is among the early ones.
fn are_enough(pieces: &[TimedPiece], target: Duration) -> bool {
    let (_, late) = halves(pieces);
    if late.len() < FEWEST_LATE_PIECES {
        return false;
    }
    let mut times: Vec<f64> = late.iter().map(|piece| piece.took).collect();
    times.sort_by(f64::total_cmp);
    let median = times[(times.len() - 1) / 2];
    let steps: f64 = pieces.iter().map(|piece| piece.steps as f64).sum();
    median * late.len() as f64 > target.as_secs_f64() / 2.0 && steps >= ENOUGH_STEPS as f64
}

/// What work of this `estimate` takes at the pace of the `pieces`. Any time that the early pieces
/// took beyond twice the pace of the late ones is taken as setting up, which is paid for only once.
fn extrapolate(pieces: &[TimedPiece], estimate: f64) -> Option<f64> {
    if pieces.is_empty() {
        return None;
    }
    let (early, late) = halves(pieces);
    let late_pace = total_time(late) / total_estimate(late);
    let setup_seconds = (total_time(early) - 2.0 * late_pace * total_estimate(early)).max(0.0);
    Some(setup_seconds + estimate * (total_time(pieces) - setup_seconds) / total_estimate(pieces))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;
    use crate::{Grid, Slice, Unit};

    #[test]
    fn building_tables_is_paid_for_once_and_steps_as_often_as_there_are() {
        let piece = |took| TimedPiece { steps: 1, estimate: 1.0, took };
        assert_eq!(extrapolate(&[], 100.0), None);
        assert_eq!(extrapolate(&[piece(3.0), piece(2.0), piece(1.0)], 100.0), Some(200.0));
        assert_eq!(extrapolate(&[piece(52.0), piece(1.0), piece(1.0)], 300.0), Some(450.0));
    }

    #[test]
    fn a_late_piece_that_was_setting_up_does_not_end_the_timing() {
        let pieces =
            |times: [f64; 6]| times.map(|took| TimedPiece { steps: 8, estimate: 1.0, took });
        let target = Duration::from_secs(1);
        assert!(!are_enough(&pieces([0.6, 0.0, 0.0, 0.6, 0.001, 0.001]), target));
        assert!(are_enough(&pieces([0.2; 6]), target));
    }

    #[test]
    fn every_method_is_sampled_however_small_its_estimate() {
        let steps = [AtomicU64::new(0), AtomicU64::new(0)];
        let unit = |index: usize| {
            // Only the last of the 1,000 units has the second method.
            let method = index / 999;
            let grid = Grid { rows: 1 << 40, columns: 1, at_once: 1..=1 };
            let steps = &steps[method];
            let add = move |_: &mut (), _: Slice, _: &Stop| {
                steps.fetch_add(1, Ordering::Relaxed);
                Ok(())
            };
            let unit = Unit::sliced(index.to_string(), [1e9, 1e-3][method], grid, || (), add);
            unit.by(method.to_string()).into_any()
        };
        let units = Outline::of_units(Box::new((0..1000).map(unit)));
        let no_results = Results::empty("test");
        let resources = Resources { threads: 1, memory: 0 };
        let forecast = Forecast::from_sample(units, &no_results, Duration::from_secs(2), resources);
        assert!(!forecast.unwrap().is_guess());
        assert!(steps.iter().all(|steps| steps.load(Ordering::Relaxed) >= ENOUGH_STEPS));
    }
}
