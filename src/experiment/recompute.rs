//! Computing a sample of an experiment's units again, for `verify`.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::Duration;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_runner::{
    self, Agenda, Forecast, Journal, Label, Observer, Outline, Resources, Results, Survey, Units,
};

use super::Experiment;

pub(super) struct Recomputed {
    pub results: Results,
    /// The number of its units.
    pub units: u64,
    /// All the work that is known, with these units as done.
    pub survey: Survey,
    /// The keys of the units whose stored results are not the same.
    pub differing: Vec<String>,
}

/// Computes about `seconds` of work into the folder `scratch`; each call takes another sample. If
/// the `stored` results `are_whole`, as far as the run has got, it is of their units. Otherwise a
/// round is known only once the one before it has been computed.
pub(super) fn recompute(
    experiment: &Experiment,
    (stored, are_whole): (&Results, bool),
    (mut seconds, resources): (f64, Resources),
    scratch: &Path,
    observer: &dyn Observer,
) -> Result<Recomputed> {
    let mut results = Results::empty(&experiment.scope());
    let mut agenda = experiment.agenda(if are_whole { stored } else { &results })?;
    let mut forecast = Forecast::default();
    if !are_whole && seconds.is_finite() {
        let allowed = Duration::from_secs_f64((seconds / 4.0).min(4.0));
        forecast =
            Forecast::from_sample(Outline::of_units(agenda.units()), &results, allowed, resources)?;
    }
    let cost = |label: &Label| {
        if are_whole {
            stored.time_taken(label).map(|seconds| seconds + 1e-6)
        } else {
            Some(forecast.seconds(label))
        }
    };
    let journal = Journal::open(Journal::path(scratch, None))?;
    let mut count = 0;
    let mut differing = Vec::new();
    loop {
        let labels = offered(&agenda, are_whole).map(|unit| unit.label).enumerate();
        let labels = labels.filter(|(_, label)| label.memory <= resources.memory);
        let costs: Vec<_> =
            labels.filter_map(|(place, label)| Some((place, cost(&label)?))).collect();
        let chosen = choose(&costs, are_whole, &mut seconds);
        let sample = || -> Units<'_> {
            let units = offered(&agenda, are_whole).enumerate();
            Box::new(
                units
                    .filter(|(place, _)| chosen.binary_search(place).is_ok())
                    .map(|(_, unit)| unit),
            )
        };
        let round = agenda.open_round();
        observer.begin(Survey::new(Outline::of_units(sample()), &results).seconds_left, round);
        let executed = knightlab_runner::execute(
            sample(),
            &results,
            &journal,
            resources,
            &Stop::default(),
            observer,
        );
        observer.end();
        executed.outcome?;
        results = Results::load(scratch, &experiment.scope())?;
        count += chosen.len() as u64;
        for label in sample().map(|unit| unit.label).filter(|label| stored.has(label)) {
            if stored.encoded(&label)? != results.encoded(&label)? {
                differing.push(label.key);
            }
        }
        if !are_whole {
            agenda.advance(&results)?;
        }
        if agenda.open_round().is_none() || agenda.open_round() == round {
            let survey = Survey::new(agenda.outline(None), &results);
            return Ok(Recomputed { results, units: count, survey, differing });
        }
    }
}

fn offered<'a>(agenda: &'a Agenda<'_>, of_every_round: bool) -> Units<'a> {
    if of_every_round { agenda.units() } else { agenda.latest_units(None) }
}

/// Some places, ascending, whose `costs` are taken from the seconds that are `left`. Unless the
/// sample `is_scattered`, they are runs of neighbours, since a row of a table may need several.
fn choose(costs: &[(usize, f64)], is_scattered: bool, left: &mut f64) -> Vec<usize> {
    let random = RandomState::new();
    let mut order: Vec<usize> = (0..costs.len()).collect();
    if is_scattered {
        order.sort_by_cached_key(|&index| random.hash_one(index));
    } else {
        // In turn from the first unit, where boards tend to be small, and from one at random.
        let middle = random.hash_one(0) as usize % costs.len().max(1);
        let mut spent = [0.0; 2];
        let mut reached_at = Vec::new();
        for (index, &(_, cost)) in costs.iter().enumerate() {
            let run = &mut spent[usize::from(index >= middle)];
            *run += cost;
            reached_at.push(*run);
        }
        order.sort_by(|&a, &b| reached_at[a].total_cmp(&reached_at[b]));
    }
    let mut chosen = Vec::new();
    for (place, cost) in order.into_iter().map(|index| costs[index]) {
        if cost <= *left {
            *left -= cost;
            chosen.push(place);
        }
    }
    chosen.sort_unstable();
    chosen
}
