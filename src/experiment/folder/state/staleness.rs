//! Whether a finished folder shows what its experiment and its inputs ask for today.
//!
//! The folder's *origin* is the experiment file that it was run from, and the *stored* experiment
//! is its own copy, `experiment.toml`. A *paper* is an experiment that reads the tables of other
//! experiments, which are its *sources*.

use std::path::Path;

use knightlab_base::{Error, Result, text};

use crate::experiment::folder::EXPERIMENT_FILE;
use crate::experiment::folder::manifest::Manifest;
use crate::experiment::folder::origin::{Launch, OriginFile};
use crate::experiment::identity::{CorrectedPart, Identity, PresentationChange, WorkChange};
use crate::experiment::paper::Paper;
use crate::experiment::{
    DEFAULT_OUT, Experiment, ExperimentEdit, ResultFolder, Source, migrations,
};

/// What has changed since a folder's files were made.
#[derive(Default)]
pub(crate) struct Staleness {
    /// Why the folder is out of date, each reason with its remedy. Empty if it is up to date.
    pub reasons: Vec<Error>,
    /// Notes on what may have changed, where that cannot be known for certain.
    pub doubts: Vec<String>,
}

impl ResultFolder {
    /// Looks for all that makes a finished folder out of date.
    pub fn staleness(&self) -> Result<Staleness> {
        let mut check = StalenessCheck {
            folder: self,
            manifest: self.manifest()?,
            edit: self.experiment_edit()?,
            reasons: Vec::new(),
            doubts: Vec::new(),
        };
        check.check_tables()?;
        check.check_listed_files()?;
        // Each reason so far needs a run or a plot, and may keep the experiment from being read.
        if check.reasons.is_empty() {
            check.check_experiment()?;
        }
        Ok(Staleness { reasons: check.reasons, doubts: check.doubts })
    }
}

/// The search for a folder's [`Staleness`], with what it has found so far.
struct StalenessCheck<'a> {
    folder: &'a ResultFolder,
    manifest: Manifest,
    edit: ExperimentEdit,
    reasons: Vec<Error>,
    doubts: Vec<String>,
}

impl StalenessCheck<'_> {
    /// Checks that the tables are those of the folder's experiment, and of today's code.
    fn check_tables(&mut self) -> Result<()> {
        if let ExperimentEdit::Work(reason) = &self.edit {
            self.reasons.push(self.folder.out_of_date(reason));
        }
        if let Some(correction) = self.folder.correction()? {
            match correction.part {
                CorrectedPart::Units => self.reasons.push(correction.advice),
                // It may change no cell of these tables, which only `verify` can tell.
                CorrectedPart::Tables => self.doubts.push(correction.advice.to_string()),
            }
        }
        Ok(())
    }

    /// Finds the tables, typeset tables and copies of inputs that are edited or missing. Figures
    /// are not among them, since people touch figures up by hand.
    fn check_listed_files(&mut self) -> Result<()> {
        let manifest = &self.manifest;
        for name in manifest.files() {
            let is_table = name.ends_with(".csv");
            let is_copy = manifest.input_copies.iter().any(|copy| copy == name);
            let is_typeset = name.ends_with(".tex") || name.ends_with(".md");
            let path = self.folder.path().join(name);
            let cause = if !path.exists() && is_copy {
                format!("the copy of a board is missing: {}", path.display())
            } else if !path.exists() && is_table {
                format!("a table is missing: {}", path.display())
            } else if (is_table || is_copy || is_typeset)
                && manifest.is_edited(self.folder.path(), name)?
            {
                format!("{} has been changed since it was made", path.display())
            } else {
                continue;
            };

            let folder = self.folder.argument();
            let remedy = if manifest.has_table(name) {
                format!("make it again: knightlab run {folder}")
            } else if manifest.comparison.iter().any(|file| file == name) {
                format!("make it again: knightlab compare {folder}")
            } else if is_copy {
                "run the experiment's own file".into()
            } else {
                format!("make it again: knightlab plot {folder}")
            };
            self.reasons.push(Error::new(cause).fix(format!("restore it, or {remedy}")));
        }
        Ok(())
    }

    /// Checks the folder against the experiment that `plot` would use, and against its sources.
    fn check_experiment(&mut self) -> Result<()> {
        let stored = self.folder.stored_source()?;
        self.check_stored_copy(&stored);

        let origin_experiment = self.check_origin(&stored);
        let has_file = origin_experiment.is_some();
        let latest = match origin_experiment {
            Some(experiment) => experiment,
            None => match Experiment::for_reading(stored) {
                Ok(experiment) => experiment,
                // A reason that has been found, such as a source's edited board, explains it.
                Err(_) if !self.reasons.is_empty() => return Ok(()),
                Err(error) => return Err(error),
            },
        };

        if let Some(paper) = &latest.paper {
            self.reasons.extend(paper.staleness(self.folder)?);
            if !has_file && self.reasons.is_empty() {
                self.check_files_of_sources(paper)?;
            }
        }
        if self.reasons.is_empty() {
            self.check_report(&latest);
        }
        Ok(())
    }

    /// Whether the user has edited the folder's `experiment.toml`, which then overrules its origin.
    fn is_copy_edited(&self) -> bool {
        self.edit != ExperimentEdit::None
    }

    /// Checks that the report was made from the folder's `experiment.toml` as that is today.
    fn check_stored_copy(&mut self, stored: &Source) {
        let difference = self.manifest.identity.compare(&Identity::of_keys(stored));
        let has_ever_been_edited = self.is_copy_edited() || self.manifest.shows_an_edit();
        if has_ever_been_edited && difference.has(PresentationChange::Keys) {
            self.reasons.push(self.folder.needs_plot(format!("{EXPERIMENT_FILE} has been edited")));
        }
        if self.edit == ExperimentEdit::Unknown {
            self.doubts.push(format!(
                "{EXPERIMENT_FILE} has been edited; `knightlab verify` tells if it matters"
            ));
        }
    }

    /// Checks the file that the folder was run from, and its inputs, against the `stored`
    /// experiment. Gives the file's experiment if that is the one that `plot` would use.
    fn check_origin(&mut self, stored: &Source) -> Option<Experiment> {
        let Some(origin) = OriginFile::find(self.folder, stored) else {
            if !Launch::had_no_file(self.folder) {
                self.doubts.push(format!(
                    "its experiment's file is not known here, so edits to that go unseen; to name \
                     it: knightlab plot {} --from FILE",
                    self.folder.argument()
                ));
            }
            return None;
        };
        let file = origin.file.display();
        let current = match origin.read(stored) {
            Ok(current) => current,
            Err(_) if self.is_copy_edited() => return None,
            Err(error) => {
                self.reasons.push(error);
                return None;
            }
        };
        for input in current.edited_inputs() {
            let cause = format!("{} has been edited since {file} was run", input.display());
            self.reasons.push(Error::new(cause).fix(self.advice_to_run(&origin)));
        }
        if self.is_copy_edited() {
            return None;
        }

        let stored = Identity::of_keys(stored);
        let difference = stored.compare(&Identity::of_keys(&current));
        if let Some(change) = difference.work {
            self.report_changed_work(&origin, &change);
            return None;
        }
        if difference.has(PresentationChange::Keys) {
            let cause = format!("the titles or blocks of {file} have been edited");
            self.reasons.push(self.folder.needs_plot(cause));
        }

        let experiment = match Experiment::for_reading(current) {
            Ok(experiment) => experiment,
            Err(error) => {
                self.reasons.push(error);
                return None;
            }
        };
        // Only checking the keys tells whether they still lead to the same input files.
        if self.reasons.is_empty()
            && let Some(change) = stored.compare(&experiment.identity).work
        {
            self.report_changed_work(&origin, &change);
        }
        Some(experiment)
    }

    fn report_changed_work(&mut self, origin: &OriginFile, change: &WorkChange) {
        let cause = format!("{} asks for other tables, by its {change}", origin.file.display());
        if origin.is_known {
            self.reasons.push(Error::new(cause).fix(self.advice_to_run(origin)));
        } else {
            self.doubts.push(format!("{cause}; it has been edited, or was run with --set"));
        }
    }

    /// Without a paper's own file, only the folders of its sources know where their files are.
    fn check_files_of_sources(&mut self, paper: &Paper) -> Result<()> {
        for source in paper.computed_sources(self.folder) {
            if source.folder.is_unfinished() {
                continue;
            }
            for reason in source.folder.staleness()?.reasons {
                self.reasons.push(reason.within(source.in_words()));
            }
        }
        Ok(())
    }

    /// Checks the fonts, overlays and code that the report was made with against the `latest` ones.
    fn check_report(&mut self, latest: &Experiment) {
        let difference = self.manifest.identity.compare(&latest.identity);
        if difference.has(PresentationChange::CorrectedBlocks) {
            let cause = PresentationChange::CorrectedBlocks.to_string();
            self.doubts.push(self.folder.needs_plot(cause).to_string());
        }
        if difference.has(PresentationChange::Figures) {
            // Replacing such paths changes the blocks that name fonts and overlays, as an edit would.
            let cause = if migrations::holds_absolute_paths(self.folder) {
                "the folder holds absolute paths, as an earlier release stored them".into()
            } else {
                PresentationChange::Figures.to_string()
            };
            self.reasons.push(self.folder.needs_plot(cause));
        }
    }

    /// The advice to run the `origin` into this very folder, with the whole command.
    fn advice_to_run(&self, origin: &OriginFile) -> String {
        let mut words = vec!["knightlab".into(), "run".into(), origin.file.display().to_string()];
        let out = self.folder.parent();
        if out != Path::new(DEFAULT_OUT) {
            let out = if out.as_os_str().is_empty() { ".".into() } else { out };
            words.extend(["--out".into(), out.display().to_string()]);
        }
        let name = self.folder.name();
        if origin.file.file_stem().is_none_or(|stem| *stem != *name) {
            words.extend(["--name".into(), name]);
        }
        for assignment in &origin.overrides {
            words.extend(["--set".into(), assignment.clone()]);
        }
        let quoted: Vec<String> = words.iter().map(|word| text::shell_word(word)).collect();
        format!("run it again: {}", quoted.join(" "))
    }
}
