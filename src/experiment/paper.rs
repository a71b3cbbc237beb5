//! A paper and the result folders of its sources: whether they are up to date, and what it reads there.

use std::rc::Rc;

use knightlab_base::table::{RowType, TableFile};
use knightlab_base::{Error, Result, text};
use knightlab_runner::Observer;

use super::paper_sources::PaperSource;
use super::{Experiment, RESOLVED_FILE, ResultFolder, checksum, redraw};
use crate::kind::paper::SourceRow;

/// How a result folder stands to the experiment that a paper wants there.
pub(super) enum Freshness {
    Current,
    /// Its tables are right, but what is made from them may not be.
    Undrawn,
    /// It has to be run, for this reason.
    Stale(&'static str),
}

impl ResultFolder {
    /// The journal is not consulted, so the tables of a fresh clone are current.
    pub(super) fn freshness(&self, experiment: &Experiment) -> Result<Freshness> {
        let manifest = self.manifest()?;
        let lack = if manifest.tables.is_empty() {
            Some("has not been run")
        } else if !self.has_work_of(experiment)? {
            Some("has the tables of other settings")
        } else if self.correction()?.is_some() {
            Some("has tables from before a correction")
        } else if self.require_tables().is_err() || !self.edited_tables()?.is_empty() {
            Some("has a table that is missing or edited")
        } else if !experiment.board_copies.iter().all(|copy| copy.is_in(self.path())) {
            Some("has a copy of a board that is missing or edited")
        } else {
            None
        };
        // A run that was begun and stopped leaves whole tables as good as they were.
        if let Some(lack) = lack {
            return Ok(Freshness::Stale(if self.is_unfinished() { "is unfinished" } else { lack }));
        }
        let mut is_drawn = self.shows(experiment)
            && manifest.drawn_from == Some(experiment.figure_checksum())
            && !manifest.has_superseded_blocks(experiment)
            && experiment.changed_source(self)?.is_none();
        for file in self.tables_of(experiment)? {
            let name = format!("{}.csv", file.table);
            is_drawn &= file.path.exists() && !manifest.is_edited(self.path(), &name)?;
        }
        Ok(if is_drawn { Freshness::Current } else { Freshness::Undrawn })
    }

    /// The tables here that blocks can read: those that were computed, and those made from them.
    fn tables_of(&self, experiment: &Experiment) -> Result<Vec<TableFile>> {
        let manifest = self.manifest()?;
        let is_listed = |table: &&str| {
            let name = format!("{table}.csv");
            manifest.derived.contains(&name) || manifest.table_files().contains(&name)
        };
        let file = |table| TableFile::new(&experiment.source.name, self.path(), table);
        Ok(experiment.report.tables().filter(is_listed).map(file).collect())
    }
}

impl Experiment {
    /// Each source with its result folder, if the paper's is `own`.
    pub(super) fn source_folders(
        &self,
        own: &ResultFolder,
    ) -> impl Iterator<Item = (&Experiment, ResultFolder)> {
        self.sources.iter().map(|source| (&source.experiment, own.sibling(source.name())))
    }

    /// The name of each source, and words for how it stands.
    pub fn source_states(&self, own: &ResultFolder) -> Result<Vec<(&str, &'static str)>> {
        let states = self.source_folders(own).map(|(source, folder)| {
            let state = if let Freshness::Stale(reason) = folder.freshness(source)? {
                reason
            } else {
                "is finished"
            };
            Ok((source.source.name.as_str(), state))
        });
        states.collect()
    }

    /// Makes the comparisons, fits and figures of the sources that need no more than that.
    pub(super) fn redraw_sources(
        &self,
        own: &ResultFolder,
        figures: bool,
        observer: &dyn Observer,
    ) -> Result<()> {
        for (source, folder) in self.source_folders(own) {
            if matches!(folder.freshness(source)?, Freshness::Undrawn)
                && source.source_tables(&folder).is_ok()
            {
                let drawn = redraw::redraw_as(&folder, source, figures, observer);
                let name = &source.source.name;
                drawn.map_err(|error| error.within(format!("the source `{name}`")))?;
            }
        }
        Ok(())
    }

    /// A notice for each source that has a false claim, which only its own run would tell of.
    pub(super) fn source_notices(&self, own: &ResultFolder) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        for (source, folder) in self.source_folders(own) {
            let name = &source.source.name;
            let claims = knightlab_report::false_claims(folder.path())?.into_iter();
            notices.extend(
                claims.map(|claim| format!("a claim of the source `{name}` fails: {claim}")),
            );
        }
        Ok(notices)
    }

    /// The tables of its sources, all of which must be up to date.
    pub(super) fn source_tables(&self, own: &ResultFolder) -> Result<Vec<TableFile>> {
        let mut tables = Vec::new();
        for PaperSource { experiment: source, implied, .. } in self.sources.iter().map(Rc::as_ref) {
            let folder = own.sibling(&source.source.name);
            if let Freshness::Stale(reason) = folder.freshness(source)? {
                let name = &source.source.name;
                let place = folder.path().display();
                let paper = self
                    .source
                    .path
                    .as_ref()
                    .map_or(self.source.name.clone(), |path| path.display().to_string());
                let paper = if own.is_home_of(&self.source) {
                    own.argument()
                } else {
                    text::shell_word(&paper)
                };
                return Err(Error::new(format!("the source `{name}` {reason}, in {place}"))
                    .fix(format!("bring it up to date: knightlab run {paper}")));
            }
            for file in folder.tables_of(source)? {
                tables.push(TableFile { implied: implied.clone(), ..file });
            }
        }
        Ok(tables)
    }

    /// The rows of `sources.csv`, as the sources now are.
    pub(super) fn source_rows(&self, own: &ResultFolder) -> Result<Vec<SourceRow>> {
        let mut rows = Vec::new();
        for (source, folder) in self.source_folders(own) {
            let manifest = folder.manifest()?;
            let tables =
                folder.tables_of(source)?.into_iter().map(|file| format!("{}.csv", file.table));
            let tables =
                tables.map(|file| (manifest.checksum(&file).unwrap_or_default().to_owned(), file));
            let stored = (checksum::of_bytes(source.resolved()), RESOLVED_FILE.to_owned());
            let copies = source
                .report
                .copies()
                .map(|copy| (checksum::of_bytes(&copy.bytes), copy.name.clone()));
            rows.extend([stored].into_iter().chain(copies).chain(tables).map(|(sha256, file)| {
                SourceRow {
                    source: source.source.name.clone(),
                    kind: source.kind.name,
                    file,
                    sha256,
                }
            }));
        }
        Ok(rows)
    }

    /// The first source that is not as it was when the paper in the folder `own` was made.
    pub(super) fn changed_source(&self, own: &ResultFolder) -> Result<Option<String>> {
        if !self.is_paper() || !SourceRow::path(own.path()).exists() {
            return Ok(None);
        }
        let (mut table, fields) = SourceRow::open(own.path())?;
        let mut stored = Vec::new();
        while let Some(row) = table.next_row()? {
            stored.push([fields.source.text(row)?, fields.sha256.text(row)?].map(String::from));
        }
        let mut now = Vec::new();
        for row in self.source_rows(own)? {
            let mut sha256 = row.sha256;
            // A paper that is as old as this copy lists it with its absolute paths.
            if row.file == RESOLVED_FILE
                && let Some(old) = own.sibling(&row.source).stored_with_absolute_paths()
                && sha256 == checksum::of_bytes(old.without_absolute_paths().keys.to_toml())
            {
                sha256 = checksum::of_bytes(old.keys.to_toml());
            }
            now.push([row.source, sha256]);
        }
        let mut all = now.iter().chain(&stored);
        Ok(all
            .find(|row| !now.contains(row) || !stored.contains(row))
            .map(|[name, _]| name.clone()))
    }

    /// Why the finished paper in the folder `own` no longer shows what its sources hold.
    pub(super) fn source_staleness(&self, own: &ResultFolder) -> Result<Option<Error>> {
        if let Err(error) = self.source_tables(own) {
            return Ok(Some(error));
        }
        let mut changed = self.changed_source(own)?;
        for (source, folder) in self.source_folders(own) {
            // Absolute paths make a folder due for a `plot`, but change nothing that it shows.
            if changed.is_none()
                && folder.stored_with_absolute_paths().is_none()
                && matches!(folder.freshness(source)?, Freshness::Undrawn)
            {
                changed = Some(source.source.name.clone());
            }
        }
        Ok(changed.map(|name| {
            own.needs_plot(format!("the source `{name}` has changed since the paper was made"))
        }))
    }
}
