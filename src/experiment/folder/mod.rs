//! A result folder: where things are in it, and which experiment it holds.
//!
//! A folder's *manifest* lists the files that knightlab wrote there. Its *journal* stores the
//! result of each unit of work. A [`Source`] is the keys of an experiment, before they are checked.

pub(super) mod checksum;
mod commands;
pub(super) mod lock;
pub(super) mod manifest;
pub(super) mod origin;
pub(super) mod provenance;
pub(super) mod set_aside;
pub(super) mod state;
pub(super) mod update;
mod writers;

use std::fs;
use std::path::{Path, PathBuf};

use knightlab_base::keys::Keys;
use knightlab_base::table::path_of;
use knightlab_base::{Error, Result, files, text};
use knightlab_report::{ImageFormat, REPORT_FILE};
use knightlab_runner::Results;
use manifest::{MANIFEST_FILE, Manifest};

use super::identity::Identity;
use super::migrations::{self, JournalVerdicts};
use super::{Experiment, Source};

/// The name of the experiment's copy in a result folder.
pub(crate) const EXPERIMENT_FILE: &str = "experiment.toml";

/// The text of a result folder's `.gitignore`.
pub(crate) const GITIGNORE: &str = "/journal/\n/partial/\n/provenance.toml\n/report.html\n";

/// The name of the folder that holds the tables and figures of an unfinished run.
const PARTIAL: &str = "partial";

/// The folder of one experiment's results. It need not exist yet.
#[derive(Clone, Debug)]
pub(crate) struct ResultFolder {
    path: PathBuf,
    /// Shared with the folders that are reached from this one as its siblings.
    pub(super) journal_verdicts: JournalVerdicts,
}

impl ResultFolder {
    fn new(path: impl Into<PathBuf>) -> ResultFolder {
        ResultFolder { path: path.into(), journal_verdicts: JournalVerdicts::default() }
    }

    /// The folder for an experiment's results. It is refused if it holds files of the user's that a
    /// run could overwrite. Nothing is written.
    pub fn plan(out: &Path, name: &str) -> Result<ResultFolder> {
        if !files::is_plain_name(name) {
            return Err(Error::new(format!("`{name}` cannot be the name of a result folder"))
                .fix("give a name without slashes with --name, and the place with --out"));
        }
        let folder = ResultFolder::new(out.join(name));
        if Manifest::read(&folder.path)?.is_some() || is_result_folder(&folder.path) {
            return Ok(folder);
        }
        let file_at_risk =
            files::list(&folder.path)?.into_iter().find(|file| could_be_output(file));
        // A shard that started a moment earlier may have made the folder since the look above.
        if let Some(file) = file_at_risk
            && !folder.journal().is_dir()
        {
            let file = file.display();
            let cause = format!("{file} was not written by knightlab, and could be overwritten");
            let fix = "move it, or choose another folder with --out or --name";
            return Err(Error::new(cause).fix(folder.with_advice_on_lost_manifest(fix)));
        }
        Ok(folder)
    }

    /// Opens a folder that has an unfinished run, or a manifest that lists tables.
    pub fn open(path: &Path) -> Result<ResultFolder> {
        let folder = ResultFolder::new(path);
        // In this order, a run that begins or ends meanwhile cannot make the folder look damaged.
        let was_unfinished = folder.is_unfinished();
        let has_tables = !folder.manifest()?.tables.is_empty();
        if was_unfinished || has_tables || folder.is_unfinished() {
            return Ok(folder);
        }

        if is_result_folder(path) {
            let file = path.join(MANIFEST_FILE);
            return Err(Error::new(format!("{} is missing, or lists no table", file.display()))
                .fix(manifest::how_to_mend(path)));
        }
        let entries = files::list(path).unwrap_or_default();
        let example = entries.into_iter().find(|path| matches!(Manifest::read(path), Ok(Some(_))));
        let example = example.unwrap_or_else(|| "results/warnsdorff".into());
        let fix = format!("name the folder of one experiment, such as {}", example.display());
        Err(Error::new(format!("{} is not a result folder", path.display()))
            .fix(folder.with_advice_on_lost_manifest(&fix)))
    }

    /// The folder at `path`, if knightlab has begun or finished an experiment there.
    pub fn at(path: &Path) -> Result<Option<ResultFolder>> {
        let folder = ResultFolder::new(path);
        if !folder.is_unfinished() && !is_result_folder(path) {
            return Ok(None);
        }
        // This refuses a folder of a newer format, before its experiment can be misread.
        folder.manifest()?;
        Ok(Some(folder))
    }

    /// Refuses a folder that has an `experiment.toml` beside a table of that experiment's kind, and
    /// yet is no result folder. It may be one that has lost its manifest, or a folder of the user's.
    pub fn refuse_if_in_doubt(path: &Path) -> Result<()> {
        let file = path.join(EXPERIMENT_FILE);
        let kind = Source::read(&file).ok().and_then(|source| Identity::of_keys(&source).kind());
        let tables = kind.map_or(&[][..], |kind| kind.outputs.tables);
        if !tables.iter().any(|schema| path_of(path, schema.table).is_file()) {
            return Ok(());
        }
        let cause =
            format!("{} has an experiment and its tables, but no {MANIFEST_FILE}", path.display());
        let fix = format!("to run the file into a new folder, name {}", file.display());
        Err(Error::new(cause).fix(ResultFolder::new(path).with_advice_on_lost_manifest(&fix)))
    }

    /// A result folder that has lost both its manifest and its journal cannot be told from a folder
    /// of the user's, so this adds advice on a lost manifest to the `fix`.
    fn with_advice_on_lost_manifest(&self, fix: &str) -> String {
        if !self.path.join(EXPERIMENT_FILE).is_file() {
            return fix.into();
        }
        let remedy = manifest::how_to_mend(&self.path);
        format!("{fix}; if this is a result folder that has lost its {MANIFEST_FILE}, {remedy}")
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The last part of the path, once links are resolved.
    pub fn name(&self) -> String {
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The path as it is typed in a command.
    pub fn argument(&self) -> String {
        text::shell_word(&self.path.to_string_lossy())
    }

    /// The folder that holds this one. A path that ends in `.`, `..` or a link is resolved first.
    pub fn parent(&self) -> PathBuf {
        let ends_in_its_name = self.path.file_name().is_some_and(|name| *name == *self.name());
        let path =
            if ends_in_its_name { Some(self.path.clone()) } else { self.path.canonicalize().ok() };
        match path.as_deref().and_then(Path::parent) {
            Some(parent) => parent.into(),
            None => self.path.join(".."),
        }
    }

    /// The folder of this `name` beside it, which need not exist.
    pub(super) fn sibling(&self, name: &str) -> ResultFolder {
        let parent = if self.path.exists() {
            self.parent()
        } else {
            self.path.parent().unwrap_or(&self.path).into()
        };
        ResultFolder { path: parent.join(name), journal_verdicts: self.journal_verdicts.clone() }
    }

    /// The folder of the journals, and of all else that belongs to this machine and not to the results.
    pub fn journal(&self) -> PathBuf {
        self.path.join("journal")
    }

    /// If this is the folder `partial`, which previews an unfinished run, the folder of that run.
    pub fn parent_if_preview(&self) -> Option<ResultFolder> {
        let parent = ResultFolder::new(self.parent());
        (self.name() == PARTIAL && parent.is_unfinished()).then_some(parent)
    }

    /// The file of the experiment under way, which stays until its tables and figures are in place.
    pub(super) fn pending_file(&self) -> PathBuf {
        self.journal().join("pending.toml")
    }

    pub fn is_unfinished(&self) -> bool {
        self.pending_file().is_file()
    }

    pub(super) fn has_manifest(&self) -> bool {
        self.path.join(MANIFEST_FILE).exists()
    }

    /// The manifest, or an empty one if the folder has none.
    pub(super) fn manifest(&self) -> Result<Manifest> {
        Ok(Manifest::read(&self.path)?.unwrap_or_default())
    }

    /// The identity of the experiment and the code that made its tables and its report.
    pub(super) fn identity(&self) -> Result<Identity> {
        let manifest = self.manifest()?;
        let revisions = migrations::revisions_of_tables(self, &manifest);
        Ok(Identity { revisions, ..manifest.identity })
    }

    /// The results in its journal that an experiment of this kind and revision can use.
    pub fn results(&self, experiment: &Experiment) -> Result<Results> {
        Results::load(&self.journal(), &experiment.scope())
    }

    /// The keys of the experiment under way here, or else those of the folder's `experiment.toml`.
    pub fn source(&self) -> Result<Source> {
        // The file is read without a look beforehand, because the run might end between the two.
        match Source::read(&self.pending_file()) {
            Ok(source) => Ok(self.adopt(source)),
            Err(_) if !self.is_unfinished() => self.stored_source(),
            Err(error) => Err(error),
        }
    }

    /// The experiment of [`ResultFolder::source`], checked for reading its results.
    pub fn experiment(&self) -> Result<Experiment> {
        Experiment::for_reading(self.source()?)
    }

    /// The keys of the folder's `experiment.toml`, which the user may have edited.
    pub(super) fn stored_source(&self) -> Result<Source> {
        Source::read(&self.path.join(EXPERIMENT_FILE)).map(|source| self.adopt(source))
    }

    /// Whether the folder's `experiment.toml` says what a run of this `experiment` would store.
    pub(super) fn stores(&self, experiment: &Experiment) -> bool {
        self.stored_source().is_ok_and(|stored| stored.keys.to_toml() == experiment.stored_text())
    }

    /// The experiment that made the tables of the `manifest`, without its titles and blocks, if the
    /// manifest knows it.
    pub(super) fn source_of_tables(&self, manifest: &Manifest) -> Option<Source> {
        let work = manifest.identity.work.as_ref()?;
        let origin = self.path.join(MANIFEST_FILE).display().to_string();
        let keys = Keys::parse(&origin, &work.to_string()).ok()?;
        Some(self.adopt(Source::new(String::new(), None, keys)))
    }

    /// Gives an experiment the folder's name, and the folder's copies of the files that it names.
    fn adopt(&self, source: Source) -> Source {
        Source { name: self.name(), path: Some(self.path.join(EXPERIMENT_FILE)), ..source }
    }

    /// Whether an experiment was read from this very folder.
    pub(super) fn is_home_of(&self, source: &Source) -> bool {
        let real_path = |path: &Path| fs::canonicalize(Path::new(".").join(path)).ok();
        source.path.as_ref().is_some_and(|path| path.ends_with(EXPERIMENT_FILE))
            && real_path(source.base()) == real_path(&self.path)
    }
}

/// Whether knightlab has finished an experiment in a folder. If the copy of the experiment is gone,
/// the manifest tells; if the manifest is gone, only the journal can.
pub(crate) fn is_result_folder(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    match (has(EXPERIMENT_FILE), has(MANIFEST_FILE)) {
        (true, true) => true,
        (true, false) => has("journal/lock"),
        (false, true) => has("journal/lock") || manifest::lists_tables(folder),
        (false, false) => false,
    }
}

/// Whether a file's name is that of a figure, in any format.
pub(crate) fn is_figure(name: &str) -> bool {
    let extension = name.rsplit('.').next();
    ImageFormat::NAMED.iter().any(|&(known, _)| Some(known) == extension)
}

/// Whether a run is likely to write a file of this name.
fn could_be_output(file: &Path) -> bool {
    let fixed_names = [EXPERIMENT_FILE, provenance::PROVENANCE_FILE, REPORT_FILE];
    file.extension().is_some_and(|extension| extension == "csv" || extension == "svg")
        || fixed_names.iter().any(|name| file.ends_with(name))
}
