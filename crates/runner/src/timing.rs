//! Timing a brief sample of the work that is left, on this machine. Its results are thrown away.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use knightlab_base::stop::Stop;
use knightlab_base::{ErrorKind, Result};

use super::forecast::Class;
use super::outline::Entry;
use super::{AnyUnit, Forecast, Outline, Resources, Results};

/// The most cases timed in a class, and the most units in a case.
const SAMPLE: usize = 8;

/// The steps from which a case's pace is well enough known. It also fills a kernel's lanes.
const ENOUGH_STEPS: u64 = 8;

/// The part of the time allowed that is used when steps are quick.
const USUAL_SHARE: u32 = 8;

/// A few of the items offered, as good as chosen at random, and the same each time.
struct Sample<T>(BTreeMap<u64, T>);

impl<T> Default for Sample<T> {
    fn default() -> Self {
        Sample(BTreeMap::new())
    }
}

impl<T> Sample<T> {
    fn offer(&mut self, name: &str, item: T) {
        self.0.insert(BuildHasherDefault::<DefaultHasher>::default().hash_one(name), item);
        if self.0.len() > SAMPLE {
            self.0.pop_last();
        }
    }
}

/// Neighbouring units of one class and subject. They may share tables, which the first one builds.
struct Neighbours<'a> {
    class: Class,
    subject: Option<String>,
    /// The first unit's key.
    name: String,
    /// The estimate of what is left of all its units.
    left: f64,
    units: Sample<AnyUnit<'a>>,
    /// How many of its like would be computed together.
    group: usize,
}

/// Some steps that were timed, with their estimate and their real seconds.
struct Timed {
    steps: u64,
    estimate: f64,
    took: f64,
}

impl Forecast {
    /// At the pace of a sample that takes at most about the `allowed` time, and usually an eighth.
    pub fn from_sample(
        outline: Outline<'_>,
        results: &Results,
        allowed: Duration,
        resources: Resources,
    ) -> Result<Forecast> {
        let mut forecast = Forecast::default();
        let cases = choose(outline, results, resources, &mut forecast);
        let count = cases.len() as u32;
        let deadline = Instant::now() + allowed;
        let stop = Stop::new(Arc::default(), Some(deadline));
        // On one thread, so that a unit that would spread over all shows its processor time.
        Resources { threads: 1, ..resources }.pool()?.install(|| {
            for (place, case) in (0..).zip(cases) {
                let time_left = deadline.saturating_duration_since(Instant::now());
                let times = [allowed / USUAL_SHARE / count, time_left / (count - place)];
                case.time(times, time_left, &stop, &mut forecast)?;
            }
            Ok(forecast)
        })
    }
}

/// Tells the `forecast` of the work, and gives the cases to time: one of each class from the
/// cheapest up, then a second of each, and so on.
fn choose<'a>(
    outline: Outline<'a>,
    results: &Results,
    resources: Resources,
    forecast: &mut Forecast,
) -> Vec<Neighbours<'a>> {
    let mut classes: BTreeMap<Class, Sample<Neighbours<'a>>> = BTreeMap::new();
    let mut close = |case: Neighbours<'a>| {
        classes.entry(case.class.clone()).or_default().offer(&case.name.clone(), case);
    };
    let mut open: Option<Neighbours<'a>> = None;
    outline.visit(results, |Entry { unit, progress, weight, .. }| {
        let label = unit.label.clone();
        let done = progress.map_or(0, |progress| progress.steps);
        forecast.add_work(&label, done, weight);
        if done == label.steps || label.memory > resources.memory {
            return;
        }
        let class = Class::of(&label);
        let left = label.seconds_for(label.steps - done);
        let is_over =
            |case: &mut Neighbours<'_>| case.class != class || case.subject != label.subject;
        open.take_if(is_over).into_iter().for_each(&mut close);
        let case = open.get_or_insert_with(|| {
            let name = label.key.clone();
            let units = Sample::default();
            Neighbours {
                class,
                subject: label.subject,
                name,
                left: 0.0,
                units,
                group: unit.largest_group(resources.memory_per_thread()),
            }
        });
        case.left += weight * left;
        case.units.offer(&label.key, unit);
    });
    open.into_iter().for_each(close);
    let mut cases = Vec::new();
    for Sample(sample) in classes.into_values() {
        let count = sample.len();
        let grouped = |case: Neighbours<'a>| Neighbours { group: case.group.min(count), ..case };
        cases.extend(sample.into_values().map(grouped).enumerate());
    }
    cases.sort_by_key(|&(turn, _)| turn);
    cases.into_iter().map(|(_, case)| case).collect()
}

impl Neighbours<'_> {
    /// Times pieces of its units for the `usual` time, or for the `longest` if steps are slow.
    fn time(
        self,
        [usual, longest]: [Duration; 2],
        time_left: Duration,
        stop: &Stop,
        forecast: &mut Forecast,
    ) -> Result<()> {
        let units: Vec<&AnyUnit<'_>> = self.units.0.values().collect();
        // A unit that cannot be done in part is timed once, since it may remember its answer.
        let turns = if units[0].label.first_slice.is_some() { usize::MAX } else { units.len() };
        let mut size = units[0].label.first_slice.map_or(u64::MAX, |first| first.min(ENOUGH_STEPS));
        let began = Instant::now();
        let mut pieces = Vec::<Timed>::new();
        for (turn, unit) in (0u64..).zip(units.iter().cycle().take(turns)) {
            let steps = if self.group > 1 { unit.label.steps } else { size.min(unit.label.steps) };
            let estimate = unit.label.seconds_for(steps) * self.group as f64;
            if turn == 0 && estimate * forecast.pace(&self.class) > time_left.as_secs_f64() {
                break;
            }
            // Starts differ, so the pieces are spread over the unit by a large prime's multiples.
            let first = (turn + 1) * 2_654_435_761 % (unit.label.steps / steps) * steps;
            let piece_began = Instant::now();
            let outcome = match &unit.grouping {
                Some(grouping) if self.group > 1 => grouping.rehearse(self.group, stop),
                _ => unit.rehearse(first..first + steps, stop),
            };
            let took = piece_began.elapsed();
            match outcome {
                Err(error) if error.kind() == ErrorKind::Stopped => {
                    if turn == 0 {
                        let least = took.as_secs_f64() / estimate.max(self.left);
                        forecast.add_least_pace(self.class.clone(), least);
                    }
                    break;
                }
                outcome => outcome?,
            }
            pieces.push(Timed { steps, estimate, took: took.as_secs_f64() });
            if total(&pieces, |piece| piece.estimate) >= self.left
                || are_enough(&pieces, usual)
                || turn > 0 && began.elapsed() > longest
            {
                break;
            }
            size = size.saturating_mul(if took < usual / 16 { 2 } else { 1 });
        }
        if let Some(took) = extrapolate(&pieces, self.left) {
            forecast.add_timing(self.class, self.left, took);
        }
        Ok(())
    }
}

fn total(pieces: &[Timed], of: fn(&Timed) -> f64) -> f64 {
    pieces.iter().map(of).sum()
}

/// The early pieces, which may have built tables and claimed memory, and the later ones.
fn halves(pieces: &[Timed]) -> (&[Timed], &[Timed]) {
    pieces.split_at(pieces.len() / 2)
}

/// Whether the later pieces fill half of the `usual` time. They are judged by their median, so
/// that timing goes on until any that was still setting up is among the early ones.
fn are_enough(pieces: &[Timed], usual: Duration) -> bool {
    let mut late: Vec<f64> = halves(pieces).1.iter().map(|piece| piece.took).collect();
    late.sort_by(f64::total_cmp);
    late.len() >= 3
        && late[(late.len() - 1) / 2] * late.len() as f64 > usual.as_secs_f64() / 2.0
        && total(pieces, |piece| piece.steps as f64) >= ENOUGH_STEPS as f64
}

/// What work of this `estimate` takes at the pace of the `pieces`. As far as the early ones were
/// over twice as slow as the later, they were setting up, and that is paid for only once.
fn extrapolate(pieces: &[Timed], estimate: f64) -> Option<f64> {
    let took = |piece: &Timed| piece.took;
    let estimated = |piece: &Timed| piece.estimate;
    let (early, late) = Some(halves(pieces)).filter(|_| !pieces.is_empty())?;
    let late_pace = total(late, took) / total(late, estimated);
    let setting_up = (total(early, took) - 2.0 * late_pace * total(early, estimated)).max(0.0);
    Some(setting_up + estimate * (total(pieces, took) - setting_up) / total(pieces, estimated))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;
    use crate::{Grid, Slice, Unit};

    #[test]
    fn building_tables_is_paid_for_once_and_steps_as_often_as_there_are() {
        let piece = |took| Timed { steps: 1, estimate: 1.0, took };
        assert_eq!(extrapolate(&[], 100.0), None);
        assert_eq!(extrapolate(&[piece(3.0), piece(2.0), piece(1.0)], 100.0), Some(200.0));
        assert_eq!(extrapolate(&[piece(52.0), piece(1.0), piece(1.0)], 300.0), Some(450.0));
    }

    #[test]
    fn a_late_piece_that_was_setting_up_does_not_end_the_timing() {
        let pieces = |times: [f64; 6]| times.map(|took| Timed { steps: 8, estimate: 1.0, took });
        let usual = Duration::from_secs(1);
        assert!(!are_enough(&pieces([0.6, 0.0, 0.0, 0.6, 0.001, 0.001]), usual));
        assert!(are_enough(&pieces([0.2; 6]), usual));
    }

    #[test]
    fn every_method_is_sampled_however_small_its_estimate_and_none_is_done_whole() {
        let steps = [AtomicU64::new(0), AtomicU64::new(0)];
        let unit = |place: usize| {
            let method = place / 999;
            let grid = Grid { rows: 1 << 40, columns: 1, at_once: 1..=1 };
            let steps = &steps[method];
            let add = move |_: &mut (), _: Slice, _: &Stop| {
                steps.fetch_add(1, Ordering::Relaxed);
                Ok(())
            };
            let unit = Unit::sliced(place.to_string(), [1e9, 1e-3][method], grid, || (), add);
            unit.by(method.to_string()).into_any()
        };
        let units = Outline::of_units(Box::new((0..1000).map(unit)));
        let nothing = Results::empty("test");
        let resources = Resources { threads: 1, memory: 0 };
        let forecast = Forecast::from_sample(units, &nothing, Duration::from_secs(2), resources);
        assert!(!forecast.unwrap().is_guess());
        assert!(steps.iter().all(|steps| steps.load(Ordering::Relaxed) >= ENOUGH_STEPS));
    }
}
