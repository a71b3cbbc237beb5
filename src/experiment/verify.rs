//! Checking a folder: its checksums, its tables against its journal, and a sample computed again.

use std::path::Path;

use knightlab_base::scratch::Scratch;
use knightlab_base::table::{self, Agreement, Tables};
use knightlab_base::{Result, text};
use knightlab_runner::Observer;

use super::failures::{self, Failures};
use super::recompute::recompute;
use super::{Experiment, ExperimentEdit, ResultFolder, checksum};
use crate::kind::Machine;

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
    if experiment.is_paper() {
        return verify_paper(&experiment, folder, seconds, machine, observer);
    }
    let stored = folder.results(&experiment)?;
    let survey = experiment.survey(None, &stored)?;
    let journalled = survey.units_left == 0 || folder.is_unfinished();
    let mut verification = Verification::default();
    if !folder.is_running() {
        let damaged = stored.damaged().iter().map(|path| path.display());
        verification
            .faults
            .extend(damaged.map(|path| format!("{path} has a torn or corrupt record")));
    }

    let scratch = Scratch::new()?;
    let sample = recompute(
        &experiment,
        (&stored, journalled),
        (seconds, machine.resources),
        scratch.path(),
        observer,
    )?;
    let differing = sample.differing.iter();
    verification.faults.extend(
        differing.map(|key| format!("`{key}` came out differently from the journal's record")),
    );
    let count = text::grouped(sample.units);
    let units = text::counted(sample.survey.units, "unit");
    verification.confirmed.push(format!(
        "recomputed {count} of {units} of {}",
        match sample.survey.open_round {
            Some(_) => sample.survey.scope(),
            None => "work".into(),
        }
    ));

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
    let results = if journalled { &stored } else { &sample.results };
    let (findings, rebuilt) = experiment.tabulate(folder, results, Tables::new(scratch.path()))?;
    let whole = journalled || sample.survey.units_left == 0;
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
    let has_wrong_table = verification.faults.len() > faults_elsewhere;
    if let Some(correction) = folder.correction()? {
        if whole || has_wrong_table {
            verification.notices.push(correction.advice.to_string());
        } else {
            verification.incomplete = Some(correction.advice.to_string());
        }
    } else if has_wrong_table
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
    if folder.require_tables().is_ok() {
        verification.add_failures(folder.own_failures(&experiment)?);
    }
    // The manifest of an older folder does not record these.
    for failure in failures::recorded(&findings.failures) {
        if whole && !verification.faults.contains(&failure) {
            verification.faults.push(failure);
        }
    }
    if sample.units == 0 && survey.units > 0 || rows == 0 && !whole {
        verification.incomplete = Some(format!(
            "no result could be recomputed in {}; allow more with --time, or use --all",
            text::duration(seconds)
        ));
    }
    Ok(verification)
}

/// Shares the time among a paper's sources, and checks that it was made from them as they are.
fn verify_paper(
    paper: &Experiment,
    folder: &ResultFolder,
    seconds: f64,
    machine: Machine,
    observer: &dyn Observer,
) -> Result<Verification> {
    let mut all = Verification::default();
    let sources: Vec<_> = paper.source_folders(folder).filter(|(it, _)| !it.is_paper()).collect();
    for (source, place) in &sources {
        let own = verify(place, seconds / sources.len() as f64, machine, observer)?;
        let named = |line: String| format!("{}: {line}", source.source.name);
        all.confirmed.extend(own.confirmed.into_iter().map(named));
        all.faults.extend(own.faults.into_iter().map(named));
        all.notices.extend(own.notices);
        all.incomplete = all.incomplete.or(own.incomplete.map(named));
    }
    if folder.is_unfinished() {
        all.incomplete.get_or_insert("the paper is unfinished".into());
        return Ok(all);
    }
    if let ExperimentEdit::Work(reason) = folder.experiment_edit()? {
        all.faults.push(folder.out_of_date(&reason).to_string());
    }
    match folder.require_tables().err().or(paper.source_staleness(folder)?) {
        Some(fault) => all.faults.push(fault.to_string()),
        None => {
            // The other sources have been verified, with their failures.
            let papers = paper.source_folders(folder).filter(|(it, _)| it.is_paper());
            for (inner, place) in papers {
                all.add_failures(place.own_failures(inner)?);
            }
            all.add_failures(folder.own_failures(paper)?);
        }
    }
    all.faults.extend(folder.edited_tables()?);
    all.notices.extend(folder.edited_figures()?);
    Ok(all)
}

impl Verification {
    fn add_failures(&mut self, Failures { messages, unmade }: Failures) {
        self.faults.extend(messages);
        self.faults.extend(unmade.map(|error| error.to_string()));
    }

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
