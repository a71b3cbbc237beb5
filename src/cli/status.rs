//! `knightlab status`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::machine::MachineArgs;
use super::{Status, summary};
use crate::error::Result;
use crate::experiment::{self, ExperimentEdit, ResultFolder};
use crate::runner::{Forecast, Subjects, Survey};
use crate::text;

/// Show what is done and what is left, also while a run is going
#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if the tables are finished and up to date, and with 3 if not.

Example:
  knightlab status results/race")]
pub(super) struct Args {
    #[arg(value_name = "RESULT_DIR")]
    folder: PathBuf,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let folder = ResultFolder::open(&args.folder)?;
    let (running, unfinished) = (folder.is_running(), folder.is_unfinished());
    let experiment = folder.experiment()?;
    let results = folder.results(&experiment)?;
    let agenda = experiment.agenda(&results)?;
    let survey = Survey::new(agenda.outline(None), &results);
    let mut out = Vec::new();
    let (name, kind) = (&experiment.source.name, experiment.kind.name);
    writeln!(out, "{name} ({kind}): {}", experiment.plan.describe())?;
    let place = folder.argument();
    let edit = if unfinished { ExperimentEdit::None } else { folder.experiment_edit()? };
    let lacks_a_table = folder.require_tables().is_err();
    let staleness = if unfinished { None } else { experiment.staleness(&folder)? };
    let state = match (&edit, unfinished, running, survey.units_left) {
        (ExperimentEdit::Work(reason), ..) => format!(
            "out of date, as the tables are not those of experiment.toml: {reason}; \
             undo the edit, or: knightlab run {place}"
        ),
        (_, false, ..) if lacks_a_table => {
            format!("a table is missing; to make it: knightlab run {place}")
        }
        (_, false, ..) => {
            staleness.as_ref().map_or("finished".into(), |it| format!("out of date, as {it}"))
        }
        (_, true, true, _) => "running".into(),
        (_, true, false, 0) if !experiment.is_paper() => {
            format!("computed; to write the tables: knightlab merge {place}")
        }
        (_, true, false, _) => format!("unfinished; to carry on: knightlab run {place}"),
    };
    writeln!(out, "  state: {state}")?;
    if experiment.is_paper() {
        for (name, state) in experiment.source_states(&folder)? {
            writeln!(out, "  {name} {state}")?;
        }
    } else if results.is_empty() && !unfinished {
        writeln!(out, "  in the journal: nothing, so a run would compute it all again")?;
    } else {
        let done = text::grouped(survey.units - survey.units_left);
        let (units, hedge) = (text::counted(survey.units, "unit"), survey.hedge());
        let share = survey.share_done();
        writeln!(out, "  in the journal: {hedge}{done} of {units}, {share}")?;
    }
    if edit == ExperimentEdit::Unknown {
        writeln!(out, "  experiment.toml has been edited; `knightlab verify` tells if it matters")?;
    }
    if !unfinished {
        let edited = [folder.edited_tables()?, folder.edited_figures()?].concat();
        edited.iter().try_for_each(|notice| writeln!(out, "  {notice}"))?;
    } else if survey.units_left > 0 {
        let forecast = Forecast::from_journal(agenda.outline(None), &results);
        let time = summary::time(
            &forecast,
            MachineArgs::default().resources().threads,
            "has not been begun",
        );
        match agenda.open_round() {
            Some(round) => {
                writeln!(out, "  time left in round {round}: {time}; more rounds may follow")?
            }
            None => writeln!(out, "  time left: {time}")?,
        }
        let Subjects { mut done, left } = Subjects::new(agenda.outline(None), &results);
        // A later round may come back to a board that has no work in this one.
        done.retain(|_| !agenda.is_steered());
        let shards = experiment::missing_shards(&agenda, std::slice::from_ref(&folder), &results)?;
        let lists = [
            ("done", summary::abridged(&done, 6)),
            ("left", summary::abridged(&left, 6)),
            ("shards with work left", summary::abridged(&shards, 100)),
        ];
        for (heading, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
            writeln!(out, "  {heading}: {list}")?;
        }
    }
    // A record that is being written looks torn.
    for path in results.damaged().iter().filter(|_| !running) {
        writeln!(
            out,
            "  {} has a torn or corrupt record; a run computes it again",
            path.display()
        )?;
    }
    // The exit status is the answer, and must not depend on who is still reading.
    let _ = io::stdout().write_all(&out);
    let is_out_of_date =
        lacks_a_table || staleness.is_some() || matches!(edit, ExperimentEdit::Work(_));
    Ok(if unfinished || is_out_of_date { Status::Unfinished } else { Status::Done })
}
