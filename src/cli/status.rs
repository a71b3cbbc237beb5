//! `knightlab status`.

use std::io::{self, Write};
use std::path::PathBuf;

use knightlab_base::{Result, text};
use knightlab_runner::{Agenda, Forecast, Results, Subjects, Survey};

use super::machine::MachineArgs;
use super::{Status, summary};
use crate::experiment::{self, Experiment, Failures, ResultFolder, Staleness};

/// Show what is done and what is left, also while a run is going
#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if everything is made and up to date, with 3 if it is not, and \
with 1 if it is but a check, claim or fit fails.

Example:
  knightlab status results/race"
)]
pub(super) struct Args {
    #[arg(value_name = "RESULT_DIR")]
    folder: PathBuf,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let folder = ResultFolder::open(&args.folder)?;
    let mut out = Vec::new();
    let status = describe(&folder, &mut out)?;
    // The exit status is the answer, and must not depend on who is still reading.
    let _ = io::stdout().write_all(&out);
    Ok(status)
}

fn describe(folder: &ResultFolder, out: &mut impl Write) -> Result<Status> {
    let is_running = folder.is_running();
    let staleness = if folder.is_unfinished() { None } else { Some(folder.staleness()?) };
    let experiment = match (folder.experiment(), &staleness) {
        (Ok(experiment), _) => experiment,
        // The copy of a board may be what has been edited.
        (Err(_), Some(staleness)) if !staleness.reasons.is_empty() => {
            writeln!(out, "{}", folder.name())?;
            return write_finished_state(staleness, &Failures::default(), out);
        }
        (Err(error), _) => return Err(error),
    };
    let results = folder.results(&experiment)?;
    let agenda = experiment.agenda(&results)?;
    let survey = Survey::new(agenda.outline(None), &results);
    let name = &experiment.source.name;
    writeln!(out, "{name} ({}): {}", experiment.kind.name, experiment.plan.describe())?;
    let status = match &staleness {
        Some(staleness) if staleness.reasons.is_empty() => {
            write_finished_state(staleness, &folder.failures(&experiment)?, out)?
        }
        Some(staleness) => write_finished_state(staleness, &Failures::default(), out)?,
        None => {
            let place = folder.argument();
            let state = if is_running {
                "running".into()
            } else if survey.units_left == 0 && !experiment.is_paper() {
                format!("computed; to write the tables: knightlab merge {place}")
            } else {
                format!("unfinished; to carry on: knightlab run {place}")
            };
            writeln!(out, "  state: {state}")?;
            Status::Unfinished
        }
    };
    if experiment.is_paper() {
        write_sources(folder, &experiment, out)?;
    } else if results.is_empty() && staleness.is_some() {
        writeln!(out, "  in the journal: nothing, so a run would compute it all again")?;
    } else {
        let done = text::grouped(survey.units - survey.units_left);
        let units = text::counted(survey.units, "unit");
        let hedge = survey.hedge();
        writeln!(out, "  in the journal: {hedge}{done} of {units}, {}", survey.share_done())?;
    }
    if staleness.is_some() {
        for notice in folder.edited_figures()? {
            writeln!(out, "  {notice}")?;
        }
    } else if survey.units_left > 0 {
        write_work_left(folder, &agenda, &results, out)?;
    }
    // A record that is being written looks torn.
    for path in results.damaged().iter().filter(|_| !is_running) {
        let path = path.display();
        writeln!(out, "  {path} has a torn or corrupt record; a run computes it again")?;
    }
    Ok(status)
}

fn write_finished_state(
    Staleness { reasons, doubts }: &Staleness,
    Failures { messages, unmade }: &Failures,
    out: &mut impl Write,
) -> Result<Status> {
    let (state, status) = if !reasons.is_empty() {
        ("out of date", Status::Unfinished)
    } else if unmade.is_some() {
        ("incomplete", Status::Unfinished)
    } else if !messages.is_empty() {
        ("finished, with failures", Status::No)
    } else {
        ("finished", Status::Done)
    };
    writeln!(out, "  state: {state}")?;
    for reason in reasons.iter().chain(unmade) {
        writeln!(out, "  {}", reason.to_string().replace('\n', "\n  "))?;
    }
    for message in messages {
        writeln!(out, "  FAILED: {message}")?;
    }
    for doubt in doubts {
        writeln!(out, "  {}", doubt.replace('\n', "\n  "))?;
    }
    Ok(status)
}

fn write_sources(folder: &ResultFolder, paper: &Experiment, out: &mut impl Write) -> Result<()> {
    for (name, state) in paper.source_states(folder)? {
        writeln!(out, "  {name} {state}")?;
    }
    Ok(())
}

fn write_work_left(
    folder: &ResultFolder,
    agenda: &Agenda<'_>,
    results: &Results,
    out: &mut impl Write,
) -> Result<()> {
    let forecast = Forecast::from_journal(agenda.outline(None), results);
    let threads = MachineArgs::default().resources().threads;
    let time = summary::time(&forecast, threads, "has not been begun");
    match agenda.open_round() {
        Some(round) => {
            writeln!(out, "  time left in round {round}: {time}; more rounds may follow")?
        }
        None => writeln!(out, "  time left: {time}")?,
    }
    let Subjects { mut done, left } = Subjects::new(agenda.outline(None), results);
    // A later round may come back to a board that has no work in this one.
    done.retain(|_| !agenda.is_steered());
    let shards = experiment::missing_shards(agenda, std::slice::from_ref(folder), results)?;
    let lists = [
        ("done", summary::abridged(&done, 6)),
        ("left", summary::abridged(&left, 6)),
        ("shards with work left", summary::abridged(&shards, 100)),
    ];
    for (heading, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
        writeln!(out, "  {heading}: {list}")?;
    }
    Ok(())
}
