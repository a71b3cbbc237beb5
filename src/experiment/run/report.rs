//! Making a folder's comparison, figures, typeset tables, claims and report from its tables.

use std::path::{Path, PathBuf};

use knightlab_base::table::TableFile;
use knightlab_base::{Error, Result, files, text};
use knightlab_report::{ImageFormat, ReportRequest};

use crate::compare::Comparison;
use crate::experiment::folder::manifest::Manifest;
use crate::experiment::folder::provenance::Provenance;
use crate::experiment::folder::update::Update;
use crate::experiment::folder::{EXPERIMENT_FILE, is_figure};
use crate::experiment::identity::Identity;
use crate::experiment::{Experiment, ResultFolder};

/// Stands for the checksum of figures that were drawn from edited tables. It equals no checksum, so
/// the figures are still out of date once the tables have been restored.
const DRAWN_FROM_EDITED_TABLES: &str = "edited tables";

/// What a finished or redrawn experiment has to tell. See [`Run`](crate::Run) for an example.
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
    /// The names of the files that were made from the tables.
    pub(crate) derived: Vec<String>,
    /// Why some figure or other part could not be made, while the rest was.
    pub(crate) fault: Option<Error>,
}

impl Summary {
    /// The summary, or the error if some part could not be made.
    pub(super) fn or_fault(self) -> Result<Summary> {
        match self.fault {
            Some(fault) => Err(fault),
            None => Ok(self),
        }
    }
}

/// Whether a report is made with its figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FigureChoice {
    Draw,
    Skip,
}

impl FigureChoice {
    pub fn draw_if(is_wanted: bool) -> FigureChoice {
        if is_wanted { FigureChoice::Draw } else { FigureChoice::Skip }
    }
}

/// What to make from the tables of one folder.
pub(crate) struct ReportJob<'a> {
    pub experiment: &'a Experiment,
    pub folder: &'a ResultFolder,
    /// Where the tables are: in the result folder, or in the draft of its update.
    pub tables_folder: &'a Path,
    pub figures: FigureChoice,
    /// The formats to draw beside those that the experiment asks for.
    pub formats: &'a [ImageFormat],
    pub provenance: Provenance,
    /// Whether the run is unfinished, so that the figures are marked as partial.
    pub is_preview: bool,
}

/// The comparison of an experiment's `[compare]`, with the names of its tables.
struct WrittenComparison {
    comparison: Comparison,
    files: Vec<String>,
}

impl<'a> ReportJob<'a> {
    /// The job of a finished folder, with figures in the experiment's own formats.
    pub fn new(
        experiment: &'a Experiment,
        folder: &'a ResultFolder,
        tables_folder: &'a Path,
    ) -> ReportJob<'a> {
        ReportJob {
            experiment,
            folder,
            tables_folder,
            figures: FigureChoice::Draw,
            formats: &[],
            provenance: Provenance::new(),
            is_preview: false,
        }
    }

    /// Writes the report of these `tables` in the folder `target`. The `earlier_files` files tell which
    /// formats have been drawn before.
    pub fn write(
        &self,
        tables: &[String],
        earlier_files: &[String],
        target: &Path,
    ) -> Result<Summary> {
        let experiment = self.experiment;
        let name = experiment.name();
        let comparison_outcome = self.write_comparison(target);

        let mut readable_tables = experiment.tables_of_sources(self.folder)?;
        readable_tables
            .extend(tables.iter().map(|file| TableFile::new(name, self.tables_folder, file)));
        if let Ok(Some(written)) = &comparison_outcome {
            readable_tables
                .extend(written.files.iter().map(|file| TableFile::new(name, target, file)));
        }
        let mut made = experiment.report.write(&ReportRequest {
            name,
            tables: &readable_tables,
            target,
            title: &experiment.title,
            description: experiment.description.as_deref(),
            figures: self.figures == FigureChoice::Draw,
            formats: self.formats,
            earlier_files,
            partial: self.is_preview,
            provenance: &self.provenance,
            command: &format!("knightlab run {EXPERIMENT_FILE} --name {}", text::shell_word(name)),
        });

        match comparison_outcome {
            Ok(Some(WrittenComparison { comparison, files })) => {
                made.lines.splice(..0, comparison.summary_lines());
                made.notices.extend(comparison.notices);
                made.files.extend(files);
            }
            Ok(None) => {}
            // In an unfinished run, there may be nothing to compare yet.
            Err(_) if self.is_preview => {}
            Err(error) => made.error = Some(error),
        }
        if let Some(paper) = &experiment.paper {
            made.notices.extend(paper.notices_of_false_claims(self.folder)?);
        }
        Ok(Summary {
            notices: made.notices,
            digest: made.lines,
            failures: made.failures,
            folder: target.into(),
            tables: tables.into(),
            derived: made.files,
            fault: made.error,
        })
    }

    /// Writes the tables of the experiment's `[compare]`, if it has one.
    fn write_comparison(&self, target: &Path) -> Result<Option<WrittenComparison>> {
        let Some(choice) = &self.experiment.compare else { return Ok(None) };
        let comparison = Comparison::read(self.tables_folder, None, choice)
            .map_err(|error| error.within("[compare]"))?;
        let files = comparison.write(target)?;
        Ok(Some(WrittenComparison { comparison, files }))
    }

    /// Drafts the report of the tables that `manifest` lists, and commits the `update`.
    pub(super) fn commit(&self, update: Update<'_>, mut manifest: Manifest) -> Result<Summary> {
        let old = &update.old;
        let mut earlier_files = files::names(update.folder())?;
        if !old.omits_files {
            earlier_files.retain(|name| old.lists(name));
        }
        let mut summary = self.write(&manifest.table_files(), &earlier_files, update.draft())?;
        summary.folder = update.folder().into();

        self.record_presentation(&update, &mut manifest.identity)?;
        let difference = old.identity.compare(&manifest.identity);
        let keeps_figures = self.figures == FigureChoice::Skip && difference.leaves_figures_valid();
        manifest.derived.retain(|name| keeps_figures && is_figure(name));
        manifest.derived.extend_from_slice(&summary.derived);
        if self.experiment.compare.is_some() {
            // The experiment's own comparison replaces the command's.
            manifest.comparison.clear();
        }
        manifest.omits_files = false;
        manifest.set_failures(&summary.failures);

        // Leaving the figures out does not mend one that could not be drawn.
        let still_lacks_figure = old.lacks_parts
            && keeps_figures
            && old.tables == manifest.tables
            && difference.presentation.is_empty();
        manifest.lacks_parts = summary.fault.is_some() || still_lacks_figure;

        let withheld = update.commit(manifest)?;
        summary.fault = summary.fault.or(withheld.into_result().err());
        Ok(summary)
    }

    /// Gives a manifest's `identity` the presentation that this report is made with.
    fn record_presentation(&self, update: &Update<'_>, identity: &mut Identity) -> Result<()> {
        let made_with = &self.experiment.identity;
        identity.block_revision = made_with.block_revision;
        identity.presentation.clone_from(&made_with.presentation);

        let reads_edited_tables =
            self.tables_folder == self.folder.path() && !self.folder.edited_tables()?.is_empty();
        identity.figure_checksum = if reads_edited_tables {
            Some(DRAWN_FROM_EDITED_TABLES.into())
        } else {
            made_with.figure_checksum.clone()
        };

        // The checksum is that of the `experiment.toml` that the folder will have. A preview has none.
        if update.draft().join(EXPERIMENT_FILE).exists() {
            identity.keys_checksum.clone_from(&made_with.keys_checksum);
        } else if !self.is_preview {
            identity.keys_checksum = Identity::of_keys(&self.folder.stored_source()?).keys_checksum;
        }
        Ok(())
    }
}
