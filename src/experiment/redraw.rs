//! Making a folder's figures and report again from its tables, by the experiment's latest blocks.

use knightlab_base::Result;
use knightlab_base::table::Tables;
use knightlab_report::ImageFormat;
use knightlab_runner::{Observer, Results};

use super::finish::{self, Presentation};
use super::origin::{Launch, Origin};
use super::update::Update;
use super::{
    Experiment, ExperimentEdit, RESOLVED_FILE, ResultFolder, Source, Summary, load, provenance,
};

/// Computes nothing. An unfinished folder gets a preview of the boards that are done.
pub(crate) fn redraw(
    folder: &ResultFolder,
    formats: &[ImageFormat],
    observer: &dyn Observer,
) -> Result<Summary> {
    if folder.is_unfinished() {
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
    let source = latest_source(folder, &edit, observer)?;
    let experiment = Experiment::for_reading(source)?;
    experiment.redraw_sources(folder, true, observer)?;
    draw(folder, update, &experiment, (edit == ExperimentEdit::None, true), formats)
}

/// Gives a folder the blocks of an `experiment` whose tables it has already.
pub(super) fn redraw_as(
    folder: &ResultFolder,
    experiment: &Experiment,
    figures: bool,
    observer: &dyn Observer,
) -> Result<Summary> {
    let _lock = folder.lock(None)?;
    Launch::record(folder, experiment)?;
    draw(folder, folder.update(observer)?, experiment, (true, figures), &[])
}

/// Makes the report, with or without `figures`. It `stores` the experiment unless the folder's
/// copy is the user's.
fn draw(
    folder: &ResultFolder,
    update: Update<'_>,
    experiment: &Experiment,
    (stores, figures): (bool, bool),
    formats: &[ImageFormat],
) -> Result<Summary> {
    let mut manifest = update.old.clone();
    let mut tables = folder.path().to_owned();
    if stores {
        finish::store(experiment, folder, &update, &mut manifest)?;
    }
    // A paper's one table tells what it was drawn from.
    if experiment.is_paper() {
        tables = update.draft().into();
        let (_, files) = experiment.tabulate(
            folder,
            &Results::empty(&experiment.scope()),
            Tables::new(&tables),
        )?;
        manifest.set_tables(&tables, files, experiment.kind)?;
    }
    let presentation = Presentation {
        tables: &tables,
        figures,
        formats,
        provenance: provenance::read(folder),
        partial: false,
    };
    finish::write_report(experiment, folder, update, manifest, &presentation)?.or_fault()
}

/// Tabulates and draws the boards that are done, apart from any older tables.
fn preview(
    folder: &ResultFolder,
    formats: &[ImageFormat],
    observer: &dyn Observer,
) -> Result<Summary> {
    let experiment = folder.experiment()?;
    experiment.source_tables(folder)?;
    let results = folder.results(&experiment)?;
    observer.notice(&format!(
        "{} is unfinished ({} is done), so its figures are marked as partial",
        folder.path().display(),
        experiment.survey(None, &results)?.share_done()
    ));
    let update = folder.update_partial(observer)?;
    let draft = update.draft().to_owned();
    let (_, files) = experiment.tabulate(folder, &results, Tables::new(&draft))?;
    let mut manifest = update.old.clone();
    manifest.set_tables(&draft, files, experiment.kind)?;
    let provenance = Vec::new();
    let presentation =
        Presentation { tables: &draft, figures: true, formats, provenance, partial: true };
    let mut summary =
        finish::write_report(&experiment, folder, update, manifest, &presentation)?.or_fault()?;
    if !summary.derived.iter().any(|name| finish::is_figure(name)) {
        summary.notices.push("too little is finished for a figure".into());
    }
    Ok(summary)
}

/// The experiment whose titles, figures, tables and claims to use: the folder's copy if the
/// user has edited that, and otherwise the file that it came from, as that is now.
fn latest_source(
    folder: &ResultFolder,
    edit: &ExperimentEdit,
    observer: &dyn Observer,
) -> Result<Source> {
    match edit {
        ExperimentEdit::Work(reason) => return Err(folder.out_of_date(reason)),
        ExperimentEdit::Unknown => observer.notice(&format!(
            "{RESOLVED_FILE} has been edited, and this folder does not record which keys made its \
             tables; if you changed more than titles, figures, tables or claims, the figures and \
             claims are those of the old numbers. `knightlab verify` can tell"
        )),
        ExperimentEdit::None | ExperimentEdit::Presentation => {}
    }
    let stored = folder.stored()?;
    let Some(origin) = Origin::find(folder, &stored) else { return Ok(stored) };
    let shown = origin.file.display();
    if *edit != ExperimentEdit::None {
        observer.notice(&format!(
            "the folder's {RESOLVED_FILE} has been edited, so it is used and {shown} is not"
        ));
        return Ok(stored);
    }
    let current = origin.read(&stored)?;
    for board in current.edited_board_files() {
        observer.notice(&format!(
            "{} has been edited, and the tables are those of its old text; run {shown} to bring \
             them up to date",
            board.display()
        ));
    }
    if load::work(&current) == load::work(&stored) {
        return Ok(current);
    }
    observer.notice(&format!(
        "{shown} asks for other work than these tables hold, so the figures and claims are those \
         stored with them; run it to bring both up to date"
    ));
    Ok(stored)
}
