//! An experiment whose every key has been checked.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use knightlab_base::keys::{Keys, Node};
use knightlab_base::table::{Schema, Tables};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::format::board::BoardFiles;
use knightlab_report::{Catalog, Report};
use knightlab_runner::{Agenda, Batch, FEW_UNITS, Results, Shard, Survey};
use sha2::{Digest, Sha256};

use super::board_files::{self, BoardCopy};
use super::paper_sources::{PaperSource, SourceLoader};
use super::{ResultFolder, Source};
use crate::compare::{self, Choice};
use crate::kind::paper::SourceRow;
use crate::kind::{Context, Findings, Kind, Machine, Plan, PlanRound, walks};

const DEFAULT_SEED: u64 = 1;

pub(crate) struct Experiment {
    /// Its keys, with the overrides applied.
    pub source: Source,
    /// The `--set` options.
    pub overrides: Vec<String>,
    pub kind: &'static Kind,
    pub title: String,
    pub description: Option<String>,
    pub plan: Box<dyn Plan>,
    /// Its `[compare]`.
    pub compare: Option<Choice>,
    /// None, unless it is a paper.
    pub(super) sources: Vec<Rc<PaperSource>>,
    pub(super) report: Rc<Report>,
    pub(super) board_copies: Vec<BoardCopy>,
    /// How the files of its graphs were read.
    pub(super) accounts: Vec<String>,
}

impl Experiment {
    pub fn new(source: Source, overrides: &[String], machine: Machine) -> Result<Self> {
        Experiment::load(source, overrides, machine, &mut SourceLoader::default())
    }

    pub(super) fn load(
        mut source: Source,
        overrides: &[String],
        machine: Machine,
        loader: &mut SourceLoader,
    ) -> Result<Self> {
        overrides.iter().try_for_each(|assignment| source.keys.set(assignment))?;
        source.replace_absolute_paths();
        let keys = &source.keys;
        let kind = kind_of(keys)?;
        keys.allow(
            &[
                &["kind", "title", "description", "seed", board_files::KEY, compare::KEY],
                kind.keys,
                knightlab_report::KEYS,
            ]
            .concat(),
        )?;
        let seed = keys.read("seed", |seed| seed.count("the seed", 0..=u64::MAX))?;
        let find = |path: &str| source.board_text(path);
        let files = BoardFiles::new(&find)
            .with_copies_of(source.copied_board_files())
            .preferring_squares(source.prefers_squares(overrides));
        let context = Context {
            seed: seed.unwrap_or(DEFAULT_SEED),
            machine,
            files: &files,
            tables: kind.outputs.tables,
        };
        let title = keys.read("title", Node::text)?.unwrap_or_else(|| source.name.clone());
        let description = keys.read("description", Node::text)?;
        let plan = (kind.plan)(keys, &context)?;
        let compare = keys.read(compare::KEY, |node| read_compare(node, kind, &*plan))?;
        let sources = loader.sources_of(&source)?;
        let heuristics =
            plan.heuristics().iter().map(|it| (it.name.clone(), it.is_named_as_usual()));
        let mut catalog =
            Catalog::new(&crate::charts::VOCABULARY, plan.parameters(), heuristics.collect());
        catalog.seed = context.seed;
        for it in &sources {
            catalog.add_source(it.name(), it.experiment.report.clone());
        }
        catalog.add_outputs(&kind.outputs);
        for _ in &compare {
            catalog.add_outputs(&compare::OUTPUTS);
        }
        let report = Report::parse(
            &source.keys_for_report(),
            catalog,
            source.home(),
            &|figure_type, keys| crate::kind::parse_diagram(figure_type, keys, &files),
        )?
        .into();
        let accounts = files.accounts();
        let starts_by_name = files.has_preferred_a_name();
        let used = files.into_files();
        let overrides = overrides.to_vec();
        let board_copies = source.list_board_files(used, starts_by_name)?;
        Ok(Experiment {
            source,
            overrides,
            kind,
            title,
            description,
            plan,
            compare,
            sources,
            report,
            board_copies,
            accounts,
        })
    }

    /// An experiment whose results are to be read, and not computed.
    pub(super) fn for_reading(source: Source) -> Result<Self> {
        Experiment::new(source, &[], Machine::FOR_READING)
    }

    /// What keeps its journal records apart from those of other kinds and revisions.
    pub fn scope(&self) -> String {
        format!("{} {}", self.kind.name, self.kind.revision)
    }

    pub fn is_paper(&self) -> bool {
        !self.sources.is_empty()
    }

    /// What the user should hear before it runs.
    pub fn notices(&self) -> Vec<String> {
        let mut notices = self.plan.notices();
        let mut rules = BTreeMap::new();
        for named in self.sources.iter().flat_map(|source| source.experiment.plan.heuristics()) {
            rules
                .entry(&named.name)
                .or_insert_with(BTreeSet::new)
                .insert(named.heuristic.to_string());
        }
        notices.splice(..0, self.accounts.iter().cloned());
        let ambiguous = rules.into_iter().filter(|(_, rules)| rules.len() > 1);
        notices.extend(ambiguous.map(|(name, _)| {
            format!("the sources have different rules named `{}`, which blocks will take for one; rename one", text::excerpt(name))
        }));
        notices
    }

    /// Writes the tables of its `folder` and puts them in place. Gives their file names too.
    pub fn tabulate(
        &self,
        folder: &ResultFolder,
        results: &Results,
        mut tables: Tables,
    ) -> Result<(Findings, Vec<String>)> {
        let findings = self.plan.tabulate(results, &mut tables)?;
        if self.is_paper() {
            tables.begin::<SourceRow>()?;
            self.source_rows(folder)?.iter().try_for_each(|row| tables.write(row))?;
        }
        let files = tables.commit()?;
        for file in &files {
            let is_listed = |schema: &Schema| file.strip_suffix(".csv") == Some(schema.table);
            debug_assert!(self.kind.outputs.tables.iter().any(is_listed), "`Outputs` lacks {file}");
        }
        Ok((findings, files))
    }

    /// Its work, as far as these results decide that.
    pub fn agenda(&self, results: &Results) -> Result<Agenda<'_>> {
        match self.plan.steering() {
            Some(steering) => Agenda::steered(steering, results),
            None => Ok(Agenda::fixed(PlanRound(&*self.plan))),
        }
    }

    /// What is done and what is left of all its work, or of one shard's.
    pub fn survey(&self, shard: Option<Shard>, results: &Results) -> Result<Survey> {
        Ok(Survey::new(self.agenda(results)?.outline(shard), results))
    }

    /// The file that is stored with its results.
    pub(super) fn resolved(&self) -> String {
        self.source.keys.to_toml()
    }

    /// Of all that its figures show beside the tables: their blocks, and the files that those name.
    pub(super) fn figure_checksum(&self) -> String {
        let blocks =
            self.source.keys.only(|key| matches!(key, "figure" | "figures" | "fit" | compare::KEY));
        let copies = self.report.copies().flat_map(|copy| copy.bytes.iter().copied());
        super::checksum::of_bytes(blocks.to_toml().bytes().chain(copies).collect::<Vec<_>>())
    }

    /// A short name for the keys that determine its tables.
    pub fn identity(&self) -> String {
        identity(&self.source)
    }

    /// Fails if it is not the experiment of the `submitted` identity.
    pub fn require_identity(&self, submitted: &str) -> Result<()> {
        if submitted == self.identity() {
            return Ok(());
        }
        Err(Error::new("the folder has been given another experiment since this job was submitted")
            .fix("submit it again, and give other runs their own --name meanwhile"))
    }

    /// Equal for two experiments exactly when they ask for the same work.
    pub(super) fn fingerprint(&self) -> String {
        self.fingerprint_naming(FEW_UNITS)
    }

    /// The fingerprint in the logs of the first release. It names every unit, which can be slow.
    pub(super) fn full_fingerprint(&self) -> String {
        self.fingerprint_naming(u64::MAX)
    }

    /// Past about `most` units, a batch goes by its first unit and its steps.
    fn fingerprint_naming(&self, mut most: u64) -> String {
        let mut hash = Sha256::new().chain_update(self.scope());
        if self.plan.steering().is_some() {
            hash.update(self.identity());
        }
        for Batch { count, steps, units } in self.plan.batches() {
            let named = if count <= most { count } else { 1 };
            most = most.saturating_sub(named);
            for unit in units.take(named as usize) {
                hash.update(format!("\0{}\0{}", unit.label.key, unit.label.extent));
            }
            if named < count {
                hash.update(format!("\0{steps} steps"));
            }
        }
        text::hex(&hash.finalize()[..16])
    }
}

/// The keys that determine the tables.
pub(super) fn work(source: &Source) -> toml::Table {
    source.without_absolute_paths().keys.only(|key| !is_presentation(key)).plain()
}

/// A short name for its [`work`].
pub(super) fn identity(source: &Source) -> String {
    super::checksum::of_bytes(work(source).to_string())[..16].into()
}

/// The first key whose value differs, shortened for a message.
pub(super) fn changed_key(old: &toml::Table, new: &toml::Table) -> Option<String> {
    let changed = old.keys().chain(new.keys()).find(|&key| old.get(key) != new.get(key));
    changed.map(|key| text::excerpt(key))
}

/// The keys that change only how the tables are shown.
pub(super) fn presentation(source: &Source) -> toml::Table {
    source.without_absolute_paths().keys.only(is_presentation).plain()
}

fn is_presentation(key: &str) -> bool {
    matches!(key, "title" | "description" | compare::KEY) || knightlab_report::KEYS.contains(&key)
}

fn read_compare(node: &Node, kind: &Kind, plan: &dyn Plan) -> Result<Choice> {
    if kind.name != walks::KIND.name {
        return Err(node
            .error("only a walks experiment has [compare]")
            .fix("move it to one; a paper reads the comparisons of its sources"));
    }
    Choice::parse(node, &plan.heuristics().iter().map(|it| it.name.clone()).collect::<Vec<_>>())
}

pub(super) fn kind_of(keys: &Keys) -> Result<&'static Kind> {
    let kind = keys.require("kind", "\"walks\"")?;
    kind.locate(Kind::named(&kind.text()?))
}
