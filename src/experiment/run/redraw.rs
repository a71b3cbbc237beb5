//! Making a folder's figures and report again from its tables, by the experiment's latest blocks.
//!
//! A *block* is a `[[figure]]`, `[[table]]`, `[[fit]]`, `[[value]]` or `[[claim]]`. A folder's
//! *origin* is the experiment file that it was run from.

use knightlab_base::table::Tables;
use knightlab_base::{Error, ErrorKind, Result};
use knightlab_report::ImageFormat;
use knightlab_runner::{Observer, Results};

use super::finish::store_experiment;
use super::{FigureChoice, ReportJob, Summary};
use crate::experiment::folder::manifest::Manifest;
use crate::experiment::folder::origin::{Launch, NamedFile, OriginFile};
use crate::experiment::folder::update::Update;
use crate::experiment::folder::{EXPERIMENT_FILE, is_figure, provenance};
use crate::experiment::identity::Identity;
use crate::experiment::{Experiment, ExperimentEdit, ResultFolder, Source};

/// Makes the report again, and computes nothing. An unfinished folder gets a preview of the boards
/// that are done. If a `file` is named, it gives the blocks, and the folder remembers it.
pub(crate) fn redraw(
    folder: &ResultFolder,
    file: Option<NamedFile<'_>>,
    formats: &[ImageFormat],
    observer: &dyn Observer,
) -> Result<Summary> {
    if folder.is_unfinished() {
        if file.is_some() {
            let cause = format!("{} is unfinished", folder.path().display());
            return Err(Error::of_kind(ErrorKind::OutOfDate, cause)
                .fix("run its experiment to the end, or leave out --from"));
        }
        let preview = preview(folder, formats, observer);
        if folder.is_unfinished() {
            return preview;
        }
        // The run has ended meanwhile.
        folder.remove_partial(observer)?;
    }

    let _lock = folder.lock(None)?;
    let update = folder.update(observer)?;
    folder.require_tables()?;
    for notice in &folder.edited_tables()? {
        observer.notice(notice);
    }
    if let Some(correction) = folder.correction()? {
        observer.notice(&correction.advice.to_string());
    }

    let edit = folder.experiment_edit()?;
    let experiment = match file {
        Some(file) => named_experiment(folder, file, observer)?,
        None => Experiment::for_reading(latest_source(folder, &edit, observer)?)?,
    };
    if let Some(paper) = &experiment.paper {
        paper.redraw_sources(folder, FigureChoice::Draw, observer)?;
    }

    let mut manifest = update.old.clone();
    if file.is_some() {
        Launch::record(folder, &experiment)?;
    } else if edit == ExperimentEdit::None {
        Launch::follow(folder, &manifest.identity, &experiment.identity)?;
    }
    // A copy that the user has edited stays as it is, unless they have named a file to replace it.
    if file.is_some() || edit == ExperimentEdit::None {
        store_experiment(&experiment, folder, &update, &mut manifest)?;
    }
    draw(
        ReportJob { formats, ..ReportJob::new(&experiment, folder, folder.path()) },
        update,
        manifest,
    )
}

/// Gives a folder the blocks of an `experiment` whose tables it has already.
pub(crate) fn redraw_as(
    folder: &ResultFolder,
    experiment: &Experiment,
    figures: FigureChoice,
    observer: &dyn Observer,
) -> Result<Summary> {
    let _lock = folder.lock(None)?;
    Launch::record(folder, experiment)?;
    let update = folder.update(observer)?;
    let mut manifest = update.old.clone();
    store_experiment(experiment, folder, &update, &mut manifest)?;
    draw(
        ReportJob { figures, ..ReportJob::new(experiment, folder, folder.path()) },
        update,
        manifest,
    )
}

/// Makes the report of a finished folder, and commits the `update`.
fn draw(job: ReportJob<'_>, update: Update<'_>, mut manifest: Manifest) -> Result<Summary> {
    let ReportJob { experiment, folder, .. } = job;
    let draft = update.draft().to_owned();
    let mut job = ReportJob { provenance: provenance::read(folder), ..job };
    // A paper's one table lists what it was drawn from, so that is written again too.
    if experiment.paper.is_some() {
        let no_results = Results::empty(&experiment.scope());
        let tabulated = experiment.tabulate(folder, &no_results, Tables::new(&draft))?;
        manifest.set_tables(&draft, tabulated.files, experiment.kind)?;
        job.tables_folder = &draft;
    }
    job.commit(update, manifest)?.or_fault()
}

/// Tabulates and draws the boards that are done, apart from any older tables.
fn preview(
    folder: &ResultFolder,
    formats: &[ImageFormat],
    observer: &dyn Observer,
) -> Result<Summary> {
    let experiment = folder.experiment()?;
    // A paper has no preview until its sources are finished.
    experiment.tables_of_sources(folder)?;
    let results = folder.results(&experiment)?;
    observer.notice(&format!(
        "{} is unfinished ({} is done), so its figures are marked as partial",
        folder.path().display(),
        experiment.survey(None, &results)?.share_done()
    ));

    let update = folder.update_partial(observer)?;
    let draft = update.draft().to_owned();
    let tabulated = experiment.tabulate(folder, &results, Tables::new(&draft))?;
    let mut manifest = update.old.clone();
    manifest.set_tables(&draft, tabulated.files, experiment.kind)?;

    let job =
        ReportJob { formats, is_preview: true, ..ReportJob::new(&experiment, folder, &draft) };
    let mut summary = job.commit(update, manifest)?.or_fault()?;
    if !summary.derived.iter().any(|name| is_figure(name)) {
        summary.notices.push("too little is finished for a figure".into());
    }
    Ok(summary)
}

/// The experiment in a `file` that the user has named. It must ask for the folder's tables.
fn named_experiment(
    folder: &ResultFolder,
    file: NamedFile<'_>,
    observer: &dyn Observer,
) -> Result<Experiment> {
    let stored = folder.stored_source()?;
    let origin = OriginFile::named(folder, &stored, file);
    let source = read_origin(&origin, &stored, observer)?;
    let Some(change) = folder.identity()?.compare(&Identity::of_keys(&source)).work else {
        // The options are applied already, and are listed so that the folder remembers them.
        return Ok(Experiment { overrides: origin.overrides, ..Experiment::for_reading(source)? });
    };
    let cause = format!(
        "{} asks for other tables than {} holds: they differ in {change}",
        origin.file.display(),
        folder.path().display()
    );
    Err(Error::of_kind(ErrorKind::OutOfDate, cause)
        .fix("give the --set options that it was run with, or run the file, or name another"))
}

/// The experiment whose titles and blocks to use: the folder's copy if the user has edited that,
/// and otherwise the file that it came from, as that is today.
fn latest_source(
    folder: &ResultFolder,
    edit: &ExperimentEdit,
    observer: &dyn Observer,
) -> Result<Source> {
    match edit {
        ExperimentEdit::Work(reason) => return Err(folder.out_of_date(reason)),
        ExperimentEdit::Unknown => observer.notice(&format!(
            "{EXPERIMENT_FILE} has been edited, and this folder does not record which keys made its \
             tables; if you changed more than titles, figures, tables or claims, the figures and \
             claims are those of the old numbers. `knightlab verify` can tell"
        )),
        ExperimentEdit::None | ExperimentEdit::Presentation => {}
    }
    let stored = folder.stored_source()?;
    let Some(origin) = OriginFile::find(folder, &stored) else { return Ok(stored) };
    let file = origin.file.display();
    if *edit != ExperimentEdit::None {
        observer.notice(&format!(
            "the folder's {EXPERIMENT_FILE} has been edited, so it is used and {file} is not"
        ));
        return Ok(stored);
    }

    let current = read_origin(&origin, &stored, observer)?;
    if Identity::of_keys(&stored).compare(&Identity::of_keys(&current)).work.is_none() {
        return Ok(current);
    }
    observer.notice(&format!(
        "{file} asks for other work than these tables hold, so the figures and claims are those \
         stored with them; run it to bring both up to date"
    ));
    Ok(stored)
}

/// Reads an experiment's file, with a notice for each input that has changed since it was `stored`.
fn read_origin(origin: &OriginFile, stored: &Source, observer: &dyn Observer) -> Result<Source> {
    let source = origin.read(stored)?;
    for input in source.edited_inputs() {
        observer.notice(&format!(
            "{} has been edited, and the tables are those of its old text; run {} to bring them up \
             to date",
            input.display(),
            origin.file.display()
        ));
    }
    Ok(source)
}
