//! Checking a folder: its checksums, its tables against its journal, and a sample computed again.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::Duration;

use super::{Experiment, ExperimentEdit, ResultFolder, checksum};
use crate::error::Result;
use crate::format::table::{self, Agreement, Tables};
use crate::kind::Machine;
use crate::runner::{
    self, Forecast, Journal, Label, Observer, Outline, Resources, Results, Survey, Units,
};
use crate::scratch::Scratch;
use crate::stop::Stop;
use crate::text;

/// What verifying found.
#[derive(Debug, Default)]
pub(crate) struct Verification {
    /// What was checked and holds.
    pub confirmed: Vec<String>,
    pub faults: Vec<String>,
    /// What the user should know, although no table is wrong.
    pub notices: Vec<String>,
    /// Why the check is weaker than it should be.
    pub incomplete: Option<String>,
}

/// Recomputes about `seconds` of one thread's work. It writes nothing in the folder.
pub(crate) fn verify(
    folder: &ResultFolder,
    seconds: f64,
    machine: Machine,
    observer: &dyn Observer,
) -> Result<Verification> {
    let experiment = Experiment::new(folder.source()?, &[], machine)?;
    let resources = machine.resources;
    let stored = folder.results(&experiment)?;
    let survey = Survey::new(experiment.outline(None), &stored);
    let journalled = survey.units_left == 0 || folder.is_unfinished();
    let mut verification = Verification::default();
    if !folder.is_running() {
        let damaged = stored.damaged().iter().map(|path| path.display());
        verification
            .faults
            .extend(damaged.map(|path| format!("{path} has a torn or corrupt record")));
    }

    let scratch = Scratch::new()?;
    let sample = Recomputed::new(&experiment, journalled.then_some(&stored), seconds, resources)?;
    let journal = Journal::open(Journal::path(scratch.path(), None))?;
    let nothing = Results::empty(&experiment.scope());
    let sampled = Survey::new(Outline::of_units(sample.units()), &nothing);
    observer.begin(sampled.seconds);
    let executed =
        runner::execute(sample.units(), &nothing, &journal, resources, &Stop::default(), observer);
    observer.end();
    executed.outcome?;
    let fresh = Results::load(scratch.path(), &experiment.scope())?;
    for unit in sample.units().filter(|unit| stored.has(&unit.label)) {
        if stored.encoded(&unit.label)? != fresh.encoded(&unit.label)? {
            let key = &unit.label.key;
            verification
                .faults
                .push(format!("`{key}` came out differently from the journal's record"));
        }
    }
    let (count, units) = (text::grouped(sampled.units), text::counted(survey.units, "unit"));
    verification.confirmed.push(format!("recomputed {count} of {units} of work"));

    let mut rows = 0;
    if folder.is_unfinished() {
        verification.incomplete =
            Some("the run is unfinished, so only its journal was checked".into());
        return Ok(verification);
    }
    let edit = folder.experiment_edit()?;
    if let ExperimentEdit::Work(reason) = &edit {
        verification.faults.push(folder.out_of_date(reason).to_string());
    }
    verification.notices = folder.edited_figures()?;
    let results = if journalled { &stored } else { &fresh };
    let (_, rebuilt) = experiment.tabulate(results, Tables::new(scratch.path()))?;
    let whole = journalled || sampled.units == survey.units;
    let listed = folder.manifest()?.tables;
    for file in rebuilt.iter().filter(|&file| listed.iter().all(|table| table.file != *file)) {
        verification.faults.push(format!("{file} is missing from the manifest"));
    }
    let faults_elsewhere = verification.faults.len();
    for table in listed {
        let expected = rebuilt.contains(&table.file).then(|| scratch.path().join(&table.file));
        let path = folder.path().join(&table.file);
        rows += verification.check_table(&path, &table.sha256, expected.as_deref(), whole)?;
    }
    if verification.faults.len() > faults_elsewhere
        && edit == ExperimentEdit::None
        && folder.require_tables().is_ok()
        && folder.edited_tables()?.is_empty()
    {
        verification.notices.push(format!(
            "no table has been edited, so this release probably corrects the one that wrote them; \
             to bring them up to date: knightlab run {}",
            folder.argument()
        ));
    }
    if sampled.units == 0 && survey.units > 0 || rows == 0 && !whole {
        verification.incomplete = Some(format!(
            "no result could be recomputed in {}; allow more with --time, or use --all",
            text::duration(seconds)
        ));
    }
    Ok(verification)
}

impl Verification {
    /// Checks one table against its checksum and against `expected`, which holds some of its rows or
    /// the `whole`. Gives the number of rows compared.
    fn check_table(
        &mut self,
        path: &Path,
        sha256: &str,
        expected: Option<&Path>,
        whole: bool,
    ) -> Result<u64> {
        let shown = path.display();
        if !path.exists() {
            self.faults.push(format!("{shown} is missing"));
            return Ok(0);
        }
        let intact = checksum::holds(path, sha256)?;
        let compared = expected.map(|expected| table::compare(expected, path, whole, intact));
        let rows = match compared.unwrap_or(Ok(Agreement::Agrees(0))) {
            Ok(Agreement::Agrees(rows)) => rows,
            Ok(Agreement::Differs(fault)) => {
                self.faults.push(fault);
                return Ok(0);
            }
            Err(unreadable) => {
                self.faults.push(unreadable.to_string());
                return Ok(0);
            }
        };
        let counted = text::counted(rows, "row");
        if intact {
            self.confirmed.push(format!("{shown}: the checksum holds; {counted} compared"));
        } else if whole && expected.is_some() {
            self.confirmed.push(format!(
                "{shown}: another program has saved it, but every cell of its {counted} is right"
            ));
        } else {
            self.faults.push(format!(
                "{shown} does not match its checksum: it was edited, or saved by another program; \
                 --all compares every cell"
            ));
        }
        Ok(rows)
    }
}

/// The units to compute again: runs of neighbours, since a row of a table may need several.
struct Recomputed<'a> {
    experiment: &'a Experiment,
    /// Their places among the experiment's units, ascending.
    chosen: Vec<usize>,
}

impl<'a> Recomputed<'a> {
    /// Chooses among the units that `journal` holds, or among all. Each call gives another sample.
    fn new(
        experiment: &'a Experiment,
        journal: Option<&Results>,
        seconds: f64,
        resources: Resources,
    ) -> Result<Recomputed<'a>> {
        let forecast = match journal {
            None if seconds.is_finite() => {
                let nothing = Results::empty(&experiment.scope());
                let allowed = Duration::from_secs_f64((seconds / 4.0).min(4.0));
                Forecast::from_sample(
                    Outline::of_units(experiment.units(None)),
                    &nothing,
                    allowed,
                    resources,
                )?
            }
            _ => Forecast::default(),
        };
        let cost = |label: &Label| match journal {
            // The journal rounds down to microseconds.
            Some(journal) => journal.time_taken(label).map(|seconds| seconds + 1e-6),
            None => Some(forecast.seconds(label)),
        };
        let labels = experiment.units(None).map(|unit| unit.label).enumerate();
        let costs: Vec<(usize, f64)> = labels
            .filter(|(_, label)| label.memory <= resources.memory)
            .filter_map(|(place, label)| Some((place, cost(&label)?)))
            .collect();
        let random = RandomState::new();
        let mut order: Vec<usize> = (0..costs.len()).collect();
        if journal.is_some() {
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
        let mut left = seconds;
        let mut chosen = Vec::new();
        for (place, cost) in order.into_iter().map(|index| costs[index]) {
            if cost <= left {
                left -= cost;
                chosen.push(place);
            }
        }
        chosen.sort_unstable();
        Ok(Recomputed { experiment, chosen })
    }

    fn units(&self) -> Units<'_> {
        let units = self.experiment.units(None).enumerate();
        let chosen = units.filter(|(place, _)| self.chosen.binary_search(place).is_ok());
        Box::new(chosen.map(|(_, unit)| unit))
    }
}
