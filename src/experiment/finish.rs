//! From journalled results to tables, and from tables to figures, claims and the report.

use std::path::{Path, PathBuf};

use knightlab_base::table::{TableFile, Tables};
use knightlab_base::{Error, Result, files, text};
use knightlab_report::{ImageFormat, ReportRequest};
use knightlab_runner::{Observer, Results, Survey};

use super::load::{presentation, work};
use super::manifest::{self, Manifest};
use super::provenance::{self, Provenance};
use super::revisions::BLOCK_REVISION;
use super::set_aside::Work;
use super::update::Update;
use super::{Experiment, ExperimentEdit, RESOLVED_FILE, ResultFolder, checksum, failures};

/// What a finished or redrawn experiment has to tell.
#[derive(Debug, Default)]
pub struct Summary {
    /// A few sentences on what was found.
    pub digest: Vec<String>,
    /// What the user should know, although nothing failed.
    pub notices: Vec<String>,
    /// The checks and claims that fail.
    pub failures: Vec<String>,
    /// The result folder.
    pub folder: PathBuf,
    /// The file names of its tables.
    pub tables: Vec<String>,
    pub(crate) derived: Vec<String>,
    /// Why some figure or other part could not be made, while the rest was.
    pub(super) fault: Option<Error>,
}

impl Summary {
    pub(super) fn or_fault(mut self) -> Result<Summary> {
        self.fault.take().map_or(Ok(self), Err)
    }
}

/// What to make from the tables.
pub(super) struct Presentation<'a> {
    /// Holds the tables: the folder that is updated, or its draft.
    pub tables: &'a Path,
    pub figures: bool,
    /// Drawn beside those that the experiment asks for.
    pub formats: &'a [ImageFormat],
    pub provenance: Provenance,
    /// Whether the run is unfinished.
    pub partial: bool,
}

/// Writes a folder's tables and its report. Every unit is done, and the folder is locked.
pub(super) fn finish(
    experiment: &Experiment,
    folder: &ResultFolder,
    results: &Results,
    survey: &Survey,
    figures: bool,
    observer: &dyn Observer,
) -> Result<Summary> {
    experiment.redraw_sources(folder, figures, observer)?;
    let update = folder.update(observer)?;
    let old = update.old.clone();
    let draft = update.draft().to_owned();
    let tables = Tables::new(&draft).aside(folder.journal());
    let (findings, files) = experiment.tabulate(folder, results, tables)?;
    let mut manifest = old.clone();
    manifest.set_tables(&draft, files, experiment.kind)?;
    manifest.failed_checks = failures::recorded(&findings.failures);
    store(experiment, folder, &update, &mut manifest)?;
    folder.set_aside_if_lost(&update, &manifest, Work { experiment, results }, observer)?;
    let provenance = provenance::record(folder, survey)?;
    let presentation =
        Presentation { tables: &draft, figures, formats: &[], provenance, partial: false };
    let made = write_report(experiment, folder, update, manifest, &presentation)?;
    // The work is whole now, even if a figure has turned out to be impossible.
    folder.unflag_tables()?;
    files::remove(&folder.pending())?;
    folder.remove_partial(observer)?;
    let new = folder.manifest()?;
    if !figures && old.derived.iter().any(|name| is_figure(name) && !new.lists(name)) {
        observer.notice(
            "the tables or figure blocks have changed, so the old figures are removed; \
             `knightlab plot` with any --format that you added draws new ones",
        );
    }
    if old.omits_files {
        tell_of_unlisted(folder, &new, observer)?;
    }
    let mut summary = made.or_fault()?;
    summary.digest.splice(..0, findings.digest);
    summary.failures.splice(..0, findings.failures);
    Ok(summary)
}

impl Presentation<'_> {
    /// Writes the comparison, figures, typeset tables, claims and report of these `tables` in the
    /// folder `target`. The `earlier` files tell which formats have been drawn before.
    pub fn make(
        &self,
        experiment: &Experiment,
        folder: &ResultFolder,
        tables: &[String],
        earlier: &[String],
        target: &Path,
    ) -> Result<Summary> {
        let name = &experiment.source.name;
        let compared = experiment.write_comparison(self.tables, target);
        let comparison_files = compared.iter().flatten().flat_map(|(_, files)| files);
        let mut readable = experiment.source_tables(folder)?;
        readable.extend(tables.iter().map(|file| TableFile::new(name, self.tables, file)));
        readable.extend(comparison_files.map(|file| TableFile::new(name, target, file)));
        let mut made = experiment.report.write(&ReportRequest {
            name,
            tables: &readable,
            target,
            title: &experiment.title,
            description: experiment.description.as_deref(),
            figures: self.figures,
            formats: self.formats,
            earlier,
            partial: self.partial,
            provenance: &self.provenance,
            command: &format!("knightlab run {RESOLVED_FILE} --name {}", text::shell_word(name)),
        });
        match compared {
            Ok(Some((comparison, files))) => {
                made.digest.splice(..0, comparison.digest());
                made.notices.extend(comparison.notices);
                made.files.extend(files);
            }
            // In an unfinished run, there may be nothing to compare yet.
            Err(error) if !self.partial => made.error = Some(error),
            _ => {}
        }
        made.notices.extend(experiment.source_notices(folder)?);
        Ok(Summary {
            notices: made.notices,
            digest: made.digest,
            failures: made.failures,
            folder: target.into(),
            tables: tables.into(),
            derived: made.files,
            fault: made.error,
        })
    }
}

/// Drafts the report of the tables that `manifest` lists, and commits the update.
pub(super) fn write_report(
    experiment: &Experiment,
    folder: &ResultFolder,
    update: Update<'_>,
    mut manifest: Manifest,
    presentation: &Presentation<'_>,
) -> Result<Summary> {
    let old = &update.old;
    let mut earlier = files::names(update.place())?;
    if !old.omits_files {
        earlier.retain(|name| old.lists(name));
    }
    let tables = manifest.table_files();
    let mut summary = presentation.make(experiment, folder, &tables, &earlier, update.draft())?;
    summary.folder = update.place().into();
    // The experiment's own comparison takes the place of the command's.
    manifest.comparison.retain(|_| experiment.compare.is_none());
    let mut drawn_from = experiment.figure_checksum();
    if presentation.tables == folder.path() && !folder.edited_tables()?.is_empty() {
        // So that the report is still out of date once the table has been restored.
        drawn_from = "edited tables".into();
    }
    let has_same_blocks = match &old.drawn_from {
        Some(old) => *old == drawn_from,
        None => old.experiment == manifest.experiment,
    };
    let keeps_figures =
        !presentation.figures && has_same_blocks && !old.has_superseded_blocks(experiment);
    manifest.derived.retain(|name| keeps_figures && is_figure(name));
    manifest.derived.extend_from_slice(&summary.derived);
    manifest.drawn_from = Some(drawn_from);
    manifest.block_revision = Some(BLOCK_REVISION);
    manifest.omits_files = false;
    if !presentation.partial {
        let shown = if update.draft().join(RESOLVED_FILE).exists() {
            experiment.resolved()
        } else {
            folder.stored()?.keys.to_toml()
        };
        let shown = checksum::of_bytes(shown);
        manifest.shown = (manifest.experiment.as_ref() != Some(&shown)).then_some(shown);
    }
    manifest.failures = Some(failures::recorded(&summary.failures));
    // Leaving the figures out does not mend one that could not be drawn.
    let lacked_figure = old.lacks_parts
        && keeps_figures
        && old.tables == manifest.tables
        && old.shown_experiment() == manifest.shown_experiment();
    manifest.lacks_parts = summary.fault.is_some() || lacked_figure;
    let withheld = update.commit(manifest)?;
    summary.fault = summary.fault.or(withheld.into_result().err());
    Ok(summary)
}

/// Drafts the resolved experiment, unless the folder's own says the same, perhaps with comments.
pub(super) fn store(
    experiment: &Experiment,
    folder: &ResultFolder,
    update: &Update<'_>,
    manifest: &mut Manifest,
) -> Result<()> {
    let resolved = experiment.resolved();
    if !folder.shows(experiment) {
        files::replace(&update.draft().join(RESOLVED_FILE), resolved.as_bytes())?;
    }
    manifest.boards.clear();
    experiment.board_copies.iter().try_for_each(|copy| copy.keep(update, manifest))?;
    // A run that carries on from the folder may have been begun from another file.
    let is_users = folder.is_home_of(&experiment.source)
        && folder
            .stored()
            .is_ok_and(|stored| presentation(&stored) == presentation(&experiment.source))
        && folder.experiment_edit().is_ok_and(|edit| edit != ExperimentEdit::None);
    if !is_users {
        manifest.experiment = Some(checksum::of_bytes(resolved));
    }
    manifest.work = Some(work(&experiment.source));
    Ok(())
}

/// Names the files that a deleted manifest may have listed, and that the `new` one does not.
fn tell_of_unlisted(folder: &ResultFolder, new: &Manifest, observer: &dyn Observer) -> Result<()> {
    let is_like_ours = |name: &str| {
        is_figure(name) || [".csv", ".tex", ".md"].iter().any(|end| name.ends_with(end))
    };
    let mut names = files::names(folder.path())?;
    names.retain(|name| is_like_ours(name) && !new.lists(name));
    if !names.is_empty() {
        observer.notice(&format!(
            "the new {} does not list {}; if knightlab made them, delete them or make them again, \
             as they will not be kept up to date",
            manifest::FILE,
            names.join(", ")
        ));
    }
    Ok(())
}

pub(super) fn is_figure(name: &str) -> bool {
    let extension = name.rsplit('.').next();
    ImageFormat::NAMED.iter().any(|&(known, _)| Some(known) == extension)
}
