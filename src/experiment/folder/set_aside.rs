//! Keeping the tables that a run replaces, if the journal cannot make them again.
//!
//! Whether to keep them is decided only when the new tables are complete, because those may be the
//! same, or their work may include the old work. The old ones are then copied, with all that the
//! manifest lists, into a result folder of their own. That is in place before the first old file is
//! replaced.
//!
//! An experiment's *work* is the keys and input files that determine its tables.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use knightlab_base::files::{self, Replacement};
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result};
use knightlab_runner::{Observer, Results};

use super::manifest::Manifest;
use super::provenance::PROVENANCE_FILE;
use super::update::Update;
use super::{EXPERIMENT_FILE, GITIGNORE, ResultFolder, checksum};
use crate::experiment::Experiment;
use crate::experiment::identity::{Identity, Revisions};

/// The start of the names of the folders that take old tables.
const FOLDER_PREFIX: &str = "set-aside";

/// What to say, before a run, of tables that the journal cannot make again.
pub(crate) struct TablesAtRisk {
    pub notice: String,
    /// False if the run does the same work with the same code, which should give the same bytes.
    pub are_likely_to_change: bool,
}

/// An experiment that is being run, with the results in the journal that it can use.
#[derive(Clone, Copy)]
pub(crate) struct IncomingRun<'a> {
    pub experiment: &'a Experiment,
    pub results: &'a Results,
}

impl ResultFolder {
    /// A file whose presence says that the tables are not from this journal. Once a run has filled
    /// the journal, nothing else could tell.
    fn unjournalled_flag(&self) -> PathBuf {
        self.journal().join("unjournalled-tables")
    }

    /// Records that the journal cannot make the tables again. Call it before the journal is
    /// discarded.
    pub fn flag_tables_as_unjournalled(&self) -> Result<()> {
        files::replace(&self.unjournalled_flag(), b"")
    }

    /// Flags the tables if the journal cannot make them again. Call it before work is added to the
    /// journal.
    pub fn flag_tables_unless_journalled(&self, run: IncomingRun<'_>) -> Result<()> {
        let manifest = self.manifest()?;
        if manifest.tables.is_empty() || self.can_remake(&manifest, run, None) {
            return Ok(());
        }
        self.flag_tables_as_unjournalled()
    }

    /// Removes the flag. Call it once the journal's own tables are in place.
    pub fn unflag_tables(&self) -> Result<()> {
        files::remove(&self.unjournalled_flag())
    }

    /// What will become of the folder's tables. It is `None` if the `run` finds no tables, or the
    /// journal can make them again. A `fresh` run discards the journal first.
    pub fn tables_at_risk(
        &self,
        run: IncomingRun<'_>,
        fresh: bool,
    ) -> Result<Option<TablesAtRisk>> {
        let manifest = self.manifest()?;
        let mut tables = manifest.table_files();
        tables.retain(|table| self.path().join(table).exists());
        if tables.is_empty()
            || is_paper_made_again(&manifest, run.experiment)
            || (!fresh && self.can_remake(&manifest, run, None))
        {
            return Ok(None);
        }

        let aside_folder = self.aside_folder_for(&manifest)?;
        let aside_folder = aside_folder.display();
        let incoming = &run.experiment.identity;
        let has_same_work = manifest.identity.compare(incoming).work.is_none();
        // A later release may have made the tables, which is no correction but may change them too.
        let has_same_revisions = manifest.identity.revisions == incoming.revisions;
        let fate = if !has_same_work {
            format!("set aside in {aside_folder}, unless the new work includes theirs")
        } else if !has_same_revisions {
            format!("set aside in {aside_folder} if this release changes them")
        } else {
            "kept in a folder of their own if those differ".into()
        };
        let journal = if fresh { "after --fresh the journal" } else { "the journal" };
        let notice = format!(
            "{journal} cannot make {} again; the old tables stay until the new are complete, and \
             are then {fate}",
            tables.join(", ")
        );
        let are_likely_to_change = !has_same_work || !has_same_revisions;
        Ok(Some(TablesAtRisk { notice, are_likely_to_change }))
    }

    /// Sets the folder's tables aside if putting the `new` ones in their place would lose any.
    pub fn set_aside_if_lost(
        &self,
        update: &Update<'_>,
        new: &Manifest,
        run: IncomingRun<'_>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let old = &update.old;
        let mut replaced = Vec::new();
        for table in &old.tables {
            if !new.tables.contains(table) && self.path().join(&table.file).exists() {
                replaced.push(table.file.as_str());
            }
        }
        if replaced.is_empty()
            || is_paper_made_again(old, run.experiment)
            || self.can_remake(old, run, Some(&update.draft().join("remade")))
        {
            return Ok(());
        }

        let aside_folder = self.aside_folder_for(old)?;
        if !aside_folder.exists() {
            let copy = update.draft().join(FOLDER_PREFIX);
            self.copy_results(old, &copy)?;
            files::rename(&copy, &aside_folder)?;
            files::sync_folder(self.path())?;
        }
        observer.notice(&format!(
            "the journal cannot make the old {} again, so the old results are set aside in {}",
            replaced.join(", "),
            aside_folder.display()
        ));
        Ok(())
    }

    /// Whether the journal can make the `old` tables again. If they are not from this journal, that
    /// is known only by making them, which needs a `scratch` folder. An error counts as a no.
    fn can_remake(&self, old: &Manifest, run: IncomingRun<'_>, scratch: Option<&Path>) -> bool {
        self.try_to_remake(old, run, scratch).unwrap_or(false)
    }

    fn try_to_remake(
        &self,
        old: &Manifest,
        run: IncomingRun<'_>,
        scratch: Option<&Path>,
    ) -> Result<bool> {
        let Some(source) = self.source_of_tables(old) else { return Ok(false) };
        let earlier = Experiment::for_reading(source)?;
        // A run deletes the copies of the inputs that it does not use.
        let is_kept =
            |name: &String| run.experiment.inputs.iter().any(|input| input.copy_name() == *name);
        if earlier.paper.is_some()
            || earlier.scope() != run.experiment.scope()
            || !old.input_copies.iter().all(is_kept)
            || earlier.survey(None, run.results)?.units_left > 0
        {
            return Ok(false);
        }
        let is_of_later_release = Revisions::of(earlier.kind).is_older_than(old.identity.revisions);
        if !self.unjournalled_flag().exists() && !is_of_later_release {
            return Ok(true);
        }

        let Some(scratch) = scratch else { return Ok(false) };
        files::create_folder(scratch)?;
        let tabulated = earlier.tabulate(self, run.results, Tables::new(scratch))?;
        let mut remade = Manifest::default();
        remade.set_tables(scratch, tabulated.files, earlier.kind)?;
        Ok(old.tables.iter().all(|table| remade.tables.contains(table)))
    }

    /// The folder in which just these tables have been set aside before, or else a free name.
    fn aside_folder_for(&self, old: &Manifest) -> Result<PathBuf> {
        let names = files::names(self.path())?;
        for name in names.iter().filter(|name| name.starts_with(FOLDER_PREFIX)) {
            let aside_folder = self.path().join(name);
            if holds_tables(&aside_folder, old) {
                return Ok(aside_folder);
            }
        }
        let mut numbered_names = (1..).map(|number| format!("{FOLDER_PREFIX}-{number}"));
        let free_name =
            numbered_names.find(|name| !names.contains(name)).expect("some number is free");
        Ok(self.path().join(free_name))
    }

    /// Makes `target` a result folder with all that the `manifest` lists.
    fn copy_results(&self, manifest: &Manifest, target: &Path) -> Result<()> {
        files::create_folder(target)?;
        for name in manifest.files().chain([PROVENANCE_FILE]) {
            let original = self.path().join(name);
            if original.is_file() {
                copy_file(&original, &target.join(name))?;
            }
        }

        // The user may have asked for the new tables by editing the folder's experiment. The copy
        // then gets the keys that made the old ones.
        let stores_old_work = self.stored_source().is_ok_and(|stored| {
            manifest.identity.compare(&Identity::of_keys(&stored)).work.is_none()
        });
        let mut manifest = manifest.clone();
        if !stores_old_work && let Some(source) = self.source_of_tables(&manifest) {
            let text = source.keys.to_toml();
            files::replace(&target.join(EXPERIMENT_FILE), text.as_bytes())?;
            manifest.experiment_checksum = Some(checksum::of_bytes(text));
            manifest.identity.keys_checksum.clone_from(&manifest.experiment_checksum);
        }
        files::replace(&target.join(".gitignore"), GITIGNORE.as_bytes())?;
        manifest.write(target)
    }
}

/// Whether a paper replaces a paper. A paper's one table only lists its sources, so replacing it by
/// another paper's loses nothing.
fn is_paper_made_again(old: &Manifest, new: &Experiment) -> bool {
    new.paper.is_some() && old.identity.kind().is_some_and(|kind| kind.name == new.kind.name)
}

/// Whether an `aside_folder` has the work and the unedited tables of a `manifest`.
fn holds_tables(aside_folder: &Path, manifest: &Manifest) -> bool {
    let Ok(Some(aside_manifest)) = Manifest::read(aside_folder) else { return false };
    let mut tables = manifest.tables.iter();
    aside_manifest.identity.digest() == manifest.identity.digest()
        && tables.all(|table| {
            checksum::holds(&aside_folder.join(&table.file), &table.sha256) == Ok(true)
        })
}

/// Copies a file. The copy is safe from a power cut before this returns.
fn copy_file(from: &Path, to: &Path) -> Result<()> {
    let mut original = File::open(from).map_err(|error| Error::io("read", from, &error))?;
    let mut copy = Replacement::create(to)?;
    io::copy(&mut original, &mut copy).map_err(|error| Error::io("write", to, &error))?;
    copy.commit()
}
