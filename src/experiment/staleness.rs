//! Whether a finished folder shows what its inputs ask for today.

use std::path::Path;

use knightlab_base::{Error, Result, text};

use super::manifest::Manifest;
use super::origin::Origin;
use super::revisions::Correction;
use super::{
    DEFAULT_OUT, Experiment, ExperimentEdit, RESOLVED_FILE, ResultFolder, Source, checksum, load,
};

/// What has changed since a folder's files were made.
#[derive(Default)]
pub(crate) struct Staleness {
    /// Why it is out of date, each with its remedy; none if it is not.
    pub reasons: Vec<Error>,
    /// What may or may not be a change.
    pub doubts: Vec<String>,
}

impl ResultFolder {
    /// For a finished folder. It computes nothing, and writes nothing.
    pub fn staleness(&self) -> Result<Staleness> {
        let manifest = self.manifest()?;
        let edit = self.experiment_edit()?;
        let mut staleness = Staleness::default();
        if let ExperimentEdit::Work(reason) = &edit {
            staleness.reasons.push(self.out_of_date(reason));
        }
        match self.correction()? {
            Some(Correction { advice, spoils_work: true }) => staleness.reasons.push(advice),
            // It may change no cell of these tables, which only `verify` can tell.
            Some(Correction { advice, .. }) => staleness.doubts.push(advice.to_string()),
            None => {}
        }
        staleness.reasons.extend(self.damaged_files(&manifest)?);
        // Each of those needs a run or a plot, and may keep the experiment from being read.
        if staleness.reasons.is_empty() {
            self.compare_with_inputs(&manifest, &edit, &mut staleness)?;
        }
        Ok(staleness)
    }

    /// The tables and the copies of the user's files that are edited or missing. A figure is not
    /// among them, since people touch figures up by hand.
    fn damaged_files(&self, manifest: &Manifest) -> Result<Vec<Error>> {
        let mut reasons = Vec::new();
        let computed = manifest.table_files();
        for name in manifest.files() {
            let is_table = name.ends_with(".csv");
            let is_copy = manifest.boards.iter().any(|it| it == name);
            let is_typeset = name.ends_with(".tex") || name.ends_with(".md");
            let path = self.path().join(name);
            let cause = if !path.exists() && (is_table || is_copy) {
                let what = if is_copy { "the copy of a board" } else { "a table" };
                format!("{what} is missing: {}", path.display())
            } else if (is_table || is_copy || is_typeset)
                && manifest.is_edited(self.path(), name)?
            {
                format!("{} has been changed since it was made", path.display())
            } else {
                continue;
            };
            let folder = self.argument();
            let remedy = if computed.iter().any(|it| it == name) {
                format!("make it again: knightlab run {folder}")
            } else if manifest.comparison.iter().any(|it| it == name) {
                format!("make it again: knightlab compare {folder}")
            } else if is_copy {
                "run the experiment's own file".into()
            } else {
                format!("make it again: knightlab plot {folder}")
            };
            reasons.push(Error::new(cause).fix(format!("restore it, or {remedy}")));
        }
        Ok(reasons)
    }

    fn compare_with_inputs(
        &self,
        manifest: &Manifest,
        edit: &ExperimentEdit,
        staleness: &mut Staleness,
    ) -> Result<()> {
        let stored = self.stored()?;
        let is_users = *edit != ExperimentEdit::None;
        if (is_users || manifest.shown.is_some())
            && manifest.shown_experiment() != Some(&checksum::of_bytes(stored.keys.to_toml()))
        {
            staleness.reasons.push(self.needs_plot(format!("{RESOLVED_FILE} has been edited")));
        }
        if *edit == ExperimentEdit::Unknown {
            staleness.doubts.push(format!(
                "{RESOLVED_FILE} has been edited; `knightlab verify` tells if it matters"
            ));
        }
        let from_file = Origin::find(self, &stored)
            .and_then(|origin| self.compare_with_origin(&origin, &stored, is_users, staleness));
        let has_file = from_file.is_some();
        let latest = match from_file.map_or_else(|| Experiment::for_reading(stored), Ok) {
            Ok(latest) => latest,
            // What keeps the file from being read, such as a source's edited board, is a reason.
            Err(_) if !staleness.reasons.is_empty() => return Ok(()),
            Err(error) => return Err(error),
        };
        staleness.reasons.extend(latest.source_staleness(self)?);
        if !has_file && staleness.reasons.is_empty() {
            // Without the paper's file, only the sources' folders know where their files are.
            for (source, folder) in latest.source_folders(self).filter(|(it, _)| !it.is_paper()) {
                if !folder.is_unfinished() {
                    let context = format!("the source `{}`", source.source.name);
                    let reasons = folder.staleness()?.reasons.into_iter();
                    staleness.reasons.extend(reasons.map(|reason| reason.within(&context)));
                }
            }
        }
        if !staleness.reasons.is_empty() {
            return Ok(());
        }
        if manifest.has_superseded_blocks(&latest) {
            let cause = "its fits, values, claims or typeset tables were made before a correction";
            staleness.doubts.push(self.needs_plot(cause.into()).to_string());
        }
        if manifest.drawn_from.as_ref().is_some_and(|old| *old != latest.figure_checksum()) {
            // Replacing such paths changes the blocks that name fonts and overlays, as an edit would.
            let cause = if self.stored_with_absolute_paths().is_some() {
                "the folder holds absolute paths, as an earlier release stored them"
            } else {
                "an overlay, a font or a table has changed since the figures were drawn"
            };
            staleness.reasons.push(self.needs_plot(cause.into()));
        }
        Ok(())
    }

    /// Gives the experiment of the `origin`, if it is the one that `plot` would use. It is not if
    /// the `stored` one `is_users`, by their edit.
    fn compare_with_origin(
        &self,
        origin: &Origin,
        stored: &Source,
        is_users: bool,
        staleness: &mut Staleness,
    ) -> Option<Experiment> {
        let file = origin.file.display();
        let run_it = format!("run it again: {}", self.command_to_run(origin));
        let current = match origin.read(stored) {
            Ok(current) => current,
            Err(error) => {
                staleness.reasons.extend((!is_users).then_some(error));
                return None;
            }
        };
        for board in current.edited_board_files() {
            let cause = format!("{} has been edited since {file} was run", board.display());
            staleness.reasons.push(Error::new(cause).fix(&run_it));
        }
        if is_users {
            return None;
        }
        if let Some(key) = load::changed_key(&load::work(stored), &load::work(&current)) {
            let cause = format!("{file} asks for other tables, by its `{key}`");
            if origin.is_known {
                staleness.reasons.push(Error::new(cause).fix(run_it));
            } else {
                staleness
                    .doubts
                    .push(format!("{cause}; it has been edited, or was run with --set"));
            }
            return None;
        }
        if load::presentation(&current) != load::presentation(stored) {
            let cause = format!("the titles or blocks of {file} have been edited");
            staleness.reasons.push(self.needs_plot(cause));
        }
        Experiment::for_reading(current).map_err(|error| staleness.reasons.push(error)).ok()
    }

    /// The command that runs the `origin` into this very folder.
    fn command_to_run(&self, origin: &Origin) -> String {
        let mut words = vec!["knightlab".into(), "run".into(), origin.file.display().to_string()];
        let out = self.parent();
        if out != Path::new(DEFAULT_OUT) {
            let out = if out.as_os_str().is_empty() { ".".into() } else { out };
            words.extend(["--out".into(), out.display().to_string()]);
        }
        if origin.file.file_stem().is_none_or(|stem| *stem != *self.name()) {
            words.extend(["--name".into(), self.name()]);
        }
        for assignment in &origin.overrides {
            words.extend(["--set".into(), assignment.clone()]);
        }
        words.iter().map(|word| text::shell_word(word)).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn needs_plot(&self, cause: String) -> Error {
        Error::new(cause).fix(format!("bring it up to date: knightlab plot {}", self.argument()))
    }
}
