//! Keeping the tables that a run replaces, if the journal cannot make them again.
//!
//! They are judged only when the new tables are complete, because those may be the same, or their
//! work may include the old work. The old ones are then copied, with all that the manifest lists,
//! into a result folder of their own. It is in place before the first old file is replaced.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use knightlab_base::files::{self, Replacement};
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result};
use knightlab_runner::{Observer, Results};

use super::manifest::Manifest;
use super::revisions::Revisions;
use super::update::Update;
use super::{Experiment, IGNORED, RESOLVED_FILE, ResultFolder, checksum, load, provenance};

const NAME: &str = "set-aside";

/// What to say, before a run, of tables that the journal cannot make again.
pub(crate) struct TablesAtRisk {
    pub notice: String,
    /// They are not if the run does the same work, which should give the same bytes.
    pub are_likely_to_change: bool,
}

/// An experiment that is being run, and the journal's results under its kind.
#[derive(Clone, Copy)]
pub(super) struct Work<'a> {
    pub experiment: &'a Experiment,
    pub results: &'a Results,
}

impl ResultFolder {
    /// A file whose presence says that the tables are not from this journal. Once a run has filled
    /// the journal, nothing else could tell.
    fn unjournalled_flag(&self) -> PathBuf {
        self.journal().join("unjournalled-tables")
    }

    /// To be called before the journal is discarded.
    pub(super) fn flag_tables_as_unjournalled(&self) -> Result<()> {
        files::replace(&self.unjournalled_flag(), b"")
    }

    /// To be called before work is added to the journal.
    pub(super) fn flag_tables_unless_journalled(&self, work: Work<'_>) -> Result<()> {
        let manifest = self.manifest()?;
        if manifest.tables.is_empty() || self.can_remake(&manifest, work, None) {
            return Ok(());
        }
        self.flag_tables_as_unjournalled()
    }

    /// To be called once the journal's own tables are in place.
    pub(super) fn unflag_tables(&self) -> Result<()> {
        files::remove(&self.unjournalled_flag())
    }

    /// `None` if a run of this `work` finds no tables, or the journal can make them again.
    pub(super) fn tables_at_risk(
        &self,
        work: Work<'_>,
        fresh: bool,
    ) -> Result<Option<TablesAtRisk>> {
        let manifest = self.manifest()?;
        let mut tables = manifest.table_files();
        tables.retain(|table| self.path().join(table).exists());
        if tables.is_empty()
            || self.is_paper_made_again(&manifest, work.experiment)
            || !fresh && self.can_remake(&manifest, work, None)
        {
            return Ok(None);
        }
        let place = self.place_for(&manifest)?;
        let place = place.display();
        let has_same_work = self.has_work_of(work.experiment)?;
        let has_same_revisions = manifest.revisions() == Revisions::of(work.experiment.kind);
        let fate = if !has_same_work {
            format!("set aside in {place}, unless the new work includes theirs")
        } else if !has_same_revisions {
            format!("set aside in {place} if this release changes them")
        } else {
            "kept in a folder of their own if those differ".into()
        };
        let notice = format!(
            "{} cannot make {} again; the old tables stay until the new are complete, and are then {fate}",
            if fresh { "after --fresh the journal" } else { "the journal" },
            tables.join(", ")
        );
        Ok(Some(TablesAtRisk {
            notice,
            are_likely_to_change: !has_same_work || !has_same_revisions,
        }))
    }

    /// Sets the folder's tables aside if putting the `new` ones in their place would lose any.
    pub(super) fn set_aside_if_lost(
        &self,
        update: &Update<'_>,
        new: &Manifest,
        work: Work<'_>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let old = &update.old;
        let replaced = old.tables.iter().filter(|table| !new.tables.contains(table));
        let mut replaced = Vec::from_iter(replaced.map(|table| table.file.as_str()));
        replaced.retain(|table| self.path().join(table).exists());
        if replaced.is_empty()
            || self.is_paper_made_again(old, work.experiment)
            || self.can_remake(old, work, Some(&update.draft().join("remade")))
        {
            return Ok(());
        }
        let place = self.place_for(old)?;
        if !place.exists() {
            let copy = update.draft().join(NAME);
            self.copy_results(old, &copy)?;
            files::rename(&copy, &place)?;
            files::sync_folder(self.path())?;
        }
        observer.notice(&format!(
            "the journal cannot make the old {} again, so the old results are set aside in {}",
            replaced.join(", "),
            place.display()
        ));
        Ok(())
    }

    /// A paper's own table only lists its sources, whose folders keep theirs.
    fn is_paper_made_again(&self, old: &Manifest, new: &Experiment) -> bool {
        let old_kind = self.source_of_tables(old).and_then(|it| load::kind_of(&it.keys).ok());
        new.is_paper() && old_kind.is_some_and(|kind| kind.name == new.kind.name)
    }

    /// Whether the journal can make the `old` tables again. If they are not from this journal, that
    /// is known only by making them, for which it needs a `scratch` folder. Any doubt is a no.
    fn can_remake(&self, old: &Manifest, work: Work<'_>, scratch: Option<&Path>) -> bool {
        let attempt = || -> Result<bool> {
            let Some(source) = self.source_of_tables(old) else { return Ok(false) };
            let earlier = Experiment::for_reading(source)?;
            let results = work.results;
            // A run deletes the copies of boards that it does not use, and --fresh the work of other kinds.
            let is_kept =
                |name: &String| work.experiment.board_copies.iter().any(|it| it.name == *name);
            if earlier.scope() != work.experiment.scope()
                || !old.boards.iter().all(is_kept)
                || earlier.is_paper()
                || earlier.survey(None, results)?.units_left > 0
            {
                return Ok(false);
            }
            let is_of_later_release = Revisions::of(earlier.kind).is_older_than(old.revisions());
            if !self.unjournalled_flag().exists() && !is_of_later_release {
                return Ok(true);
            }
            let Some(scratch) = scratch else { return Ok(false) };
            files::create_folder(scratch)?;
            let (_, tables) = earlier.tabulate(self, results, Tables::new(scratch))?;
            let mut remade = Manifest::default();
            remade.set_tables(scratch, tables, earlier.kind)?;
            Ok(old.tables.iter().all(|table| remade.tables.contains(table)))
        };
        attempt().unwrap_or(false)
    }

    /// The folder in which just these tables have been set aside before, or else a free name.
    fn place_for(&self, old: &Manifest) -> Result<PathBuf> {
        let holds_them = |place: &Path| {
            let is_whole =
                |file: &str, sha256| checksum::holds(&place.join(file), sha256) == Ok(true);
            Manifest::read(place).is_ok_and(|found| found.is_some_and(|it| it.work == old.work))
                && old.tables.iter().all(|table| is_whole(&table.file, &table.sha256))
        };
        let names = files::names(self.path())?;
        let earlier = names.iter().filter(|name| name.starts_with(NAME));
        if let Some(place) = earlier.map(|name| self.path().join(name)).find(|it| holds_them(it)) {
            return Ok(place);
        }
        let mut numbered = (1..).map(|number| format!("{NAME}-{number}"));
        let free = numbered.find(|name| !names.contains(name)).expect("some number is free");
        Ok(self.path().join(free))
    }

    /// Makes `target` a result folder with all that the `manifest` lists.
    fn copy_results(&self, manifest: &Manifest, target: &Path) -> Result<()> {
        files::create_folder(target)?;
        for name in manifest.files().chain([provenance::FILE]) {
            let original = self.path().join(name);
            if original.is_file() {
                copy_file(&original, &target.join(name))?;
            }
        }
        let mut manifest = manifest.clone();
        // The user may have asked for the new tables by editing the folder's experiment.
        if let Some(source) = self.source_of_tables(&manifest)
            && !self.stored().is_ok_and(|stored| load::work(&stored) == load::work(&source))
        {
            let text = source.keys.to_toml();
            files::replace(&target.join(RESOLVED_FILE), text.as_bytes())?;
            manifest.experiment = Some(checksum::of_bytes(text));
            manifest.shown = None;
        }
        files::replace(&target.join(".gitignore"), IGNORED.as_bytes())?;
        manifest.write(target)
    }
}

/// The copy is safe from a power cut before this returns.
fn copy_file(from: &Path, to: &Path) -> Result<()> {
    let mut original = File::open(from).map_err(|error| Error::io("read", from, &error))?;
    let mut copy = Replacement::create(to)?;
    io::copy(&mut original, &mut copy).map_err(|error| Error::io("write", to, &error))?;
    copy.commit()
}
