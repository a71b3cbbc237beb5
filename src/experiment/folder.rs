//! A result folder: where things are in it, and who may write there.

use std::fs;
use std::path::{Path, PathBuf};

use knightlab_base::keys::Keys;
use knightlab_base::{Error, Result, files, text};
use knightlab_report::REPORT_FILE;
use knightlab_runner::{Journal, Observer, Results, Shard, journal_files};

use super::lock::Lock;
use super::manifest::{self, Manifest};
use super::update::Update;
use super::{Experiment, RESOLVED_FILE, Source, checksum, is_result_folder, load, provenance};

const PARTIAL: &str = "partial";

#[derive(Clone, Debug)]
pub(crate) struct ResultFolder {
    path: PathBuf,
}

/// The right to write in a folder, held until it is dropped.
pub(super) struct WriteLock {
    _locks: Vec<Lock>,
}

impl ResultFolder {
    /// The folder for an experiment's results, which need not exist yet. Nothing is written.
    pub fn plan(out: &Path, name: &str) -> Result<ResultFolder> {
        if !files::is_plain_name(name) {
            return Err(Error::new(format!("`{name}` cannot be the name of a result folder"))
                .fix("give a name without slashes with --name, and the place with --out"));
        }
        let folder = ResultFolder { path: out.join(name) };
        if Manifest::read(&folder.path)?.is_none() && !is_result_folder(&folder.path) {
            let at_risk = |path: &PathBuf| {
                path.extension().is_some_and(|end| end == "csv" || end == "svg")
                    || [RESOLVED_FILE, provenance::FILE, REPORT_FILE]
                        .iter()
                        .any(|name| path.ends_with(name))
            };
            // A shard that started a moment earlier may have made the folder since we looked.
            let foreign = files::list(&folder.path)?.into_iter().find(at_risk);
            if let Some(file) = foreign.filter(|_| !folder.journal().is_dir()) {
                return Err(Error::new(format!(
                    "{} was not written by knightlab, and could be overwritten",
                    file.display()
                ))
                .fix("move it, or choose another folder with --out or --name"));
            }
        }
        Ok(folder)
    }

    /// A folder that knightlab has written.
    pub fn open(path: &Path) -> Result<ResultFolder> {
        let folder = ResultFolder { path: path.into() };
        // In this order, a run that begins or ends meanwhile cannot make the folder look damaged.
        let was_unfinished = folder.is_unfinished();
        let has_tables = !folder.manifest()?.tables.is_empty();
        if was_unfinished || has_tables || folder.is_unfinished() {
            return Ok(folder);
        }
        if is_result_folder(path) {
            let manifest = path.join(manifest::FILE);
            return Err(Error::new(format!(
                "{} is missing, or lists no table",
                manifest.display()
            ))
            .fix(format!("restore it, or {}", manifest::how_to_rebuild(path))));
        }
        let inside = files::list(path).unwrap_or_default();
        let example = inside.into_iter().find(|path| matches!(Manifest::read(path), Ok(Some(_))));
        let example = example.unwrap_or_else(|| "results/warnsdorff".into());
        Err(Error::new(format!("{} is not a result folder", path.display()))
            .fix(format!("name the folder of one experiment, such as {}", example.display())))
    }

    /// The folder at `path`, if knightlab has begun or finished an experiment there. It need not
    /// have its manifest.
    pub fn at(path: &Path) -> Result<Option<ResultFolder>> {
        let folder = ResultFolder { path: path.into() };
        if !folder.is_unfinished() && !is_result_folder(path) {
            return Ok(None);
        }
        // A folder of a newer format is refused before its experiment can be misread.
        folder.manifest().map(|_| Some(folder))
    }

    /// The folder that holds this one.
    pub fn parent(&self) -> PathBuf {
        let is_named = self.path.file_name().is_some_and(|name| *name == *self.name());
        let path = if is_named { Ok(self.path.clone()) } else { fs::canonicalize(&self.path) };
        path.ok()
            .and_then(|path| Some(path.parent()?.into()))
            .unwrap_or_else(|| self.path.join(".."))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its path as it is typed in a command.
    pub fn argument(&self) -> String {
        text::shell_word(&self.path.to_string_lossy())
    }

    /// The remedy for tables that are out of date.
    pub(super) fn advice_to_run(&self) -> String {
        format!("bring the tables up to date: knightlab run {}", self.argument())
    }

    /// Holds the journals, and all else that belongs to this machine rather than to the results.
    pub fn journal(&self) -> PathBuf {
        self.path.join("journal")
    }

    /// Holds the tables and figures of an unfinished run.
    fn partial(&self) -> PathBuf {
        self.path.join(PARTIAL)
    }

    /// The unfinished folder of which this one is the [partial](ResultFolder::partial) one.
    pub fn previewed(&self) -> Option<ResultFolder> {
        let parent = ResultFolder { path: self.parent() };
        (self.name() == PARTIAL && parent.is_unfinished()).then_some(parent)
    }

    /// The experiment under way, which is there until its tables and figures are.
    pub(super) fn pending(&self) -> PathBuf {
        self.journal().join("pending.toml")
    }

    fn lock_file(&self) -> PathBuf {
        self.journal().join("lock")
    }

    pub fn is_unfinished(&self) -> bool {
        self.pending().is_file()
    }

    pub fn is_running(&self) -> bool {
        Lock::is_held(&self.lock_file())
    }

    pub(super) fn manifest(&self) -> Result<Manifest> {
        Ok(Manifest::read(&self.path)?.unwrap_or_default())
    }

    pub fn results(&self, experiment: &Experiment) -> Result<Results> {
        Results::load(&self.journal(), &experiment.scope())
    }

    /// The experiment under way here, or else the one that the tables show.
    pub fn source(&self) -> Result<Source> {
        // The run may end between a look and a read, so there is no look.
        match Source::read(&self.pending()) {
            Ok(source) => Ok(self.adopt(source)),
            Err(_) if !self.is_unfinished() => self.stored(),
            Err(error) => Err(error),
        }
    }

    pub fn experiment(&self) -> Result<Experiment> {
        Experiment::for_reading(self.source()?)
    }

    /// The experiment that the tables show.
    pub(super) fn stored(&self) -> Result<Source> {
        Source::read(&self.path.join(RESOLVED_FILE)).map(|source| self.adopt(source))
    }

    /// Whether the folder's copy of its experiment has just these keys and values.
    pub(super) fn shows(&self, experiment: &Experiment) -> bool {
        self.stored().is_ok_and(|stored| stored.keys.to_toml() == experiment.resolved())
    }

    /// The experiment that made the tables of the `manifest`, perhaps without its blocks. It is
    /// unknown if the folder is of the first release, and its copy has been edited.
    pub(super) fn source_of_tables(&self, manifest: &Manifest) -> Option<Source> {
        let Some(work) = &manifest.work else {
            let stored = self.stored().ok()?;
            let checksum = checksum::of_bytes(stored.keys.to_toml());
            return (manifest.experiment == Some(checksum)).then_some(stored);
        };
        let origin = self.path.join(manifest::FILE).display().to_string();
        let keys = Keys::parse(&origin, &work.to_string()).ok()?;
        Some(self.adopt(Source::new(String::new(), None, keys)))
    }

    /// Whether the tables in the folder are those that an experiment asks for.
    pub(super) fn has_work_of(&self, experiment: &Experiment) -> Result<bool> {
        let manifest = self.manifest()?;
        let work = self.source_of_tables(&manifest).map(|source| load::work(&source));
        Ok(!manifest.tables.is_empty() && work == Some(load::work(&experiment.source)))
    }

    /// Whether the tables in the folder were made by this very experiment, and need no correction.
    pub(super) fn has_tables_of(&self, experiment: &Experiment) -> Result<bool> {
        let is_current = self.manifest()?.records_revisions() && self.correction()?.is_none();
        Ok(is_current && self.has_work_of(experiment)? && self.shows(experiment))
    }

    /// The folder of this `name` beside it, which need not exist.
    pub(super) fn sibling(&self, name: &str) -> ResultFolder {
        let parent = if self.path.exists() {
            self.parent()
        } else {
            self.path.parent().unwrap_or(&self.path).into()
        };
        ResultFolder { path: parent.join(name) }
    }

    /// Gives an experiment the folder's name, and the folder's copies of the files that it names.
    fn adopt(&self, source: Source) -> Source {
        Source { name: self.name(), path: Some(self.path.join(RESOLVED_FILE)), ..source }
    }

    /// Whether an experiment was read from this very folder.
    pub(super) fn is_home_of(&self, source: &Source) -> bool {
        let place = |path: &Path| fs::canonicalize(Path::new(".").join(path)).ok();
        source.path.as_ref().is_some_and(|path| path.ends_with(RESOLVED_FILE))
            && place(source.base()) == place(&self.path)
    }

    pub fn name(&self) -> String {
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Begins a change to the tables and figures.
    pub(super) fn update<'a>(&self, observer: &'a dyn Observer) -> Result<Update<'a>> {
        Update::begin(&self.path, &self.journal().join("update.lock"), observer)
    }

    /// Begins a change to the tables and figures of an unfinished run.
    pub(super) fn update_partial<'a>(&self, observer: &'a dyn Observer) -> Result<Update<'a>> {
        Update::begin(&self.partial(), &self.journal().join("partial.lock"), observer)
    }

    /// Fails as a run would on finding the folder busy or unwritable, and changes nothing.
    pub fn require_free(&self, shard: Option<Shard>) -> Result<()> {
        let journal = self.journal();
        if journal.is_dir() {
            self.locks(shard)?;
        }
        let nearest =
            self.path.ancestors().map(|path| Path::new(".").join(path)).find(|path| path.exists());
        let Some(nearest) = nearest else { return Ok(()) };
        tempfile::tempfile_in(nearest)
            .map(drop)
            .map_err(|error| Error::io("write", &self.path, &error))
    }

    /// Takes the whole folder, or one shard's part of it.
    pub(super) fn lock(&self, shard: Option<Shard>) -> Result<WriteLock> {
        files::create_folder(&self.journal())?;
        let lock = WriteLock { _locks: self.locks(shard)? };
        if shard.is_none() {
            remove_half_written(&self.path)?;
            remove_half_written(&self.journal())?;
        }
        Ok(lock)
    }

    fn locks(&self, shard: Option<Shard>) -> Result<Vec<Lock>> {
        let locks = match shard {
            None => vec![Lock::exclusive(&self.lock_file())?],
            Some(shard) => {
                let own = self.shard_lock_file(shard);
                vec![Lock::exclusive(&own)?, Lock::shared(&self.lock_file())?]
            }
        };
        if let Some(locks) = locks.into_iter().collect() {
            return Ok(locks);
        }
        Err(Lock::doubtful_holder(&self.lock_file())?.unwrap_or_else(|| {
            Error::new(format!("another knightlab is running in {}", self.path.display()))
                .fix("wait for it or stop it; a second run needs its own --out or --name")
        }))
    }

    /// Whether a shard other than `own` is running here.
    pub(super) fn has_other_shards(&self, own: Shard) -> Result<bool> {
        let journals = journal_files(&self.journal())?;
        let mut shards = journals.iter().filter_map(|path| Shard::of_file(path));
        Ok(shards.any(|shard| shard != own && self.is_shard_running(shard)))
    }

    pub(super) fn is_shard_running(&self, shard: Shard) -> bool {
        Lock::is_held(&self.shard_lock_file(shard))
    }

    fn shard_lock_file(&self, shard: Shard) -> PathBuf {
        Journal::path(&self.journal(), Some(shard)).with_extension("lock")
    }

    pub(super) fn remove_partial(&self, observer: &dyn Observer) -> Result<()> {
        let partial = self.partial();
        if partial.exists() {
            self.update_partial(observer)?.commit(Manifest::default())?.into_result()?;
            files::remove(&partial.join(manifest::FILE))?;
            remove_half_written(&partial)?;
            // It stays if the user has put something there.
            let _ = fs::remove_dir(partial);
        }
        Ok(())
    }
}

/// Removes the files that a killed process was writing. A draft is left to the next update.
fn remove_half_written(folder: &Path) -> Result<()> {
    let is_ours =
        |path: &&PathBuf| path.file_name().is_some_and(files::is_unfinished) && path.is_file();
    files::list(folder)?.iter().filter(is_ours).try_for_each(|path| files::remove(path))
}
