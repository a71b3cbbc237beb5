//! A paper: an experiment that computes nothing, and whose blocks read the tables of its sources.
//!
//! Its *sources* are the experiments that its key `from` names. A *block* is a `[[figure]]`,
//! `[[table]]`, `[[fit]]`, `[[value]]` or `[[claim]]`.

mod freshness;
mod implied;
mod loader;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use freshness::StaleSource;
use knightlab_base::table::{ImpliedColumn, RowType, TableFile, Tables};
use knightlab_base::{Error, ErrorKind, Result, text};
use knightlab_report::Catalog;
use knightlab_runner::Observer;
pub(crate) use loader::SourceLoader;

use super::folder::{EXPERIMENT_FILE, checksum};
use super::run::redraw_as;
use super::{Experiment, FigureChoice, ResultFolder, Source, migrations};
use crate::kind::paper::SourceRow;

/// What only a paper has. Its methods take the paper's result folder, because the results of its
/// sources are in the folders beside that.
pub(crate) struct Paper {
    /// The paper's own keys and file.
    unchecked: Source,
    /// All its sources, with those of any papers among them. Each paper comes after its own sources.
    sources: Vec<Rc<LoadedSource>>,
}

/// An experiment that one or more papers name.
struct LoadedSource {
    /// The keys as they were read, from which the source is loaded again if it has to be computed.
    unchecked: Source,
    experiment: Experiment,
    implied: Arc<[ImpliedColumn]>,
}

/// One source of a paper, with its result folder.
pub(crate) struct PaperSource<'a> {
    pub experiment: &'a Experiment,
    pub folder: ResultFolder,
    loaded: &'a LoadedSource,
}

/// A file that a paper is made from, as `sources.csv` identifies it.
#[derive(PartialEq)]
struct SourceChecksum {
    source: String,
    sha256: String,
}

impl Paper {
    pub fn source_count(&self) -> usize {
        self.sources.len()
    }

    /// Each source, with its result folder beside the paper's `folder`.
    pub fn sources(&self, folder: &ResultFolder) -> impl Iterator<Item = PaperSource<'_>> {
        self.sources.iter().map(|loaded| PaperSource {
            experiment: &loaded.experiment,
            folder: folder.sibling(loaded.experiment.name()),
            loaded,
        })
    }

    /// The sources that have units of their own.
    pub fn computed_sources(&self, folder: &ResultFolder) -> impl Iterator<Item = PaperSource<'_>> {
        self.sources(folder).filter(|source| source.experiment.paper.is_none())
    }

    /// The sources that are papers themselves.
    pub fn inner_papers(&self, folder: &ResultFolder) -> impl Iterator<Item = PaperSource<'_>> {
        self.sources(folder).filter(|source| source.experiment.paper.is_some())
    }

    /// Lets the paper's blocks name the tables and figures of its sources.
    pub fn add_sources_to(&self, catalog: &mut Catalog) {
        for source in &self.sources {
            catalog.add_source(source.experiment.name(), source.experiment.report.clone());
        }
    }

    /// A notice for each name that its sources give to more than one rule.
    pub fn notices_of_ambiguous_rules(&self) -> Vec<String> {
        let mut rules_by_name: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for source in &self.sources {
            for named in source.experiment.plan.heuristics() {
                rules_by_name.entry(&named.name).or_default().insert(named.heuristic.to_string());
            }
        }
        let mut notices = Vec::new();
        for (name, rules) in rules_by_name {
            if rules.len() > 1 {
                notices.push(format!(
                    "the sources have different rules named `{}`, which blocks will take for one; \
                     rename one",
                    text::excerpt(name)
                ));
            }
        }
        notices
    }

    /// A notice for each false claim of a source, which otherwise only that source's run tells of.
    pub fn notices_of_false_claims(&self, folder: &ResultFolder) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        for source in self.sources(folder) {
            for claim in knightlab_report::false_claims(source.folder.path())? {
                notices.push(format!("a claim of {} fails: {claim}", source.in_words()));
            }
        }
        Ok(notices)
    }

    /// Makes the comparisons, fits and figures of the sources that need no more than that.
    pub fn redraw_sources(
        &self,
        folder: &ResultFolder,
        figures: FigureChoice,
        observer: &dyn Observer,
    ) -> Result<()> {
        for source in self.sources(folder) {
            if source.needs_only_redrawing()?
                && source.experiment.tables_of_sources(&source.folder).is_ok()
            {
                redraw_as(&source.folder, source.experiment, figures, observer)
                    .map_err(|error| error.within(source.in_words()))?;
            }
        }
        Ok(())
    }

    /// The tables of its sources. It fails unless they are all up to date.
    fn tables(&self, folder: &ResultFolder) -> Result<Vec<TableFile>> {
        let mut tables = Vec::new();
        for source in self.sources(folder) {
            if let Some(reason) = source.why_stale()? {
                let source_folder = source.folder.path().display();
                let cause = format!("{} {reason}, in {source_folder}", source.in_words());
                let fix = format!("bring it up to date: knightlab run {}", self.argument(folder));
                return Err(Error::of_kind(ErrorKind::OutOfDate, cause).fix(fix));
            }
            tables.extend(source.tables()?);
        }
        Ok(tables)
    }

    /// The argument that makes `knightlab run` run this paper.
    fn argument(&self, folder: &ResultFolder) -> String {
        if folder.is_home_of(&self.unchecked) {
            return folder.argument();
        }
        match &self.unchecked.path {
            Some(path) => text::shell_word(&path.display().to_string()),
            None => text::shell_word(&self.unchecked.name),
        }
    }

    /// Writes `sources.csv`, which lists the files of the sources as they are today.
    pub fn tabulate(&self, folder: &ResultFolder, tables: &mut Tables) -> Result<()> {
        tables.begin::<SourceRow>()?;
        for source in self.sources(folder) {
            for row in source.rows()? {
                tables.write(&row)?;
            }
        }
        Ok(())
    }

    /// Why the finished paper in `folder` does not show what its sources hold, if it does not.
    pub fn staleness(&self, folder: &ResultFolder) -> Result<Option<Error>> {
        if let Err(error) = self.tables(folder) {
            return Ok(Some(error));
        }
        let has_changed = |name: &str| {
            folder.needs_plot(format!("the source `{name}` has changed since the paper was made"))
        };
        if let Some(name) = self.changed_source(folder)? {
            return Ok(Some(has_changed(&name)));
        }
        for source in self.sources(folder) {
            // Absolute paths make a folder due for a `plot`, but change nothing that it shows.
            if !migrations::holds_absolute_paths(&source.folder) && source.needs_only_redrawing()? {
                return Ok(Some(has_changed(source.name())));
            }
        }
        Ok(None)
    }

    /// The name of the first source whose files are not those that the paper's `sources.csv` lists.
    fn changed_source(&self, folder: &ResultFolder) -> Result<Option<String>> {
        if !SourceRow::path(folder.path()).exists() {
            return Ok(None);
        }
        let (mut table, fields) = SourceRow::open(folder.path())?;
        let mut listed = Vec::new();
        while let Some(row) = table.next_row()? {
            let source = fields.source.text(row)?.to_owned();
            let sha256 = fields.sha256.text(row)?.to_owned();
            listed.push(SourceChecksum { source, sha256 });
        }

        let mut current = Vec::new();
        for source in self.sources(folder) {
            for row in source.rows()? {
                let sha256 = if row.file == EXPERIMENT_FILE {
                    migrations::checksum_as_papers_list_it(&source.folder, row.sha256)
                } else {
                    row.sha256
                };
                current.push(SourceChecksum { source: row.source, sha256 });
            }
        }

        let mut all_files = current.iter().chain(&listed);
        let changed = all_files.find(|file| !current.contains(file) || !listed.contains(file));
        Ok(changed.map(|file| file.source.clone()))
    }
}

impl Experiment {
    /// The tables that its blocks read in other folders, of which only a paper has any. It fails
    /// unless they are all up to date.
    pub(super) fn tables_of_sources(&self, folder: &ResultFolder) -> Result<Vec<TableFile>> {
        match &self.paper {
            Some(paper) => paper.tables(folder),
            None => Ok(Vec::new()),
        }
    }
}

impl PaperSource<'_> {
    pub fn name(&self) -> &str {
        self.experiment.name()
    }

    /// The source's name in a sentence.
    pub fn in_words(&self) -> String {
        format!("the source `{}`", self.name())
    }

    /// The keys as they were read, from which to load the source for computing.
    pub fn as_written(&self) -> Source {
        self.loaded.unchecked.clone()
    }

    /// The tables in its folder that blocks can read: those computed, and those made from them.
    fn tables(&self) -> Result<Vec<TableFile>> {
        let manifest = self.folder.manifest()?;
        let mut tables = Vec::new();
        for table in self.experiment.report.tables() {
            let file = format!("{table}.csv");
            if manifest.has_table(&file) || manifest.derived.contains(&file) {
                let implied = self.loaded.implied.clone();
                let table = TableFile::new(self.name(), self.folder.path(), table);
                tables.push(TableFile { implied, ..table });
            }
        }
        Ok(tables)
    }

    /// The source's rows of `sources.csv`: its experiment, its overlays and font, and its tables.
    fn rows(&self) -> Result<Vec<SourceRow>> {
        let row = |file: String, sha256: String| SourceRow {
            source: self.name().into(),
            kind: self.experiment.kind.name,
            file,
            sha256,
        };
        let experiment_checksum = checksum::of_bytes(self.experiment.stored_text());
        let mut rows = vec![row(EXPERIMENT_FILE.into(), experiment_checksum)];
        for copy in self.experiment.report.copies() {
            rows.push(row(copy.name.clone(), checksum::of_bytes(&copy.bytes)));
        }
        let manifest = self.folder.manifest()?;
        for table in self.tables()? {
            let file = format!("{}.csv", table.table);
            let sha256 = manifest.checksum(&file).unwrap_or_default().to_owned();
            rows.push(row(file, sha256));
        }
        Ok(rows)
    }
}
