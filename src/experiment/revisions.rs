//! Telling whether this release corrects the one that made a folder's files.

use knightlab_base::{Error, Result};
use knightlab_runner::journal_files;
use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use super::{Experiment, ResultFolder, Source, load};
use crate::kind::Kind;

/// Raised by a correction to how numbers are worked out from tables. `plot` then makes them again.
pub(super) const BLOCK_REVISION: u32 = 2;

/// The blocks whose numbers that concerns.
const NUMBER_BLOCKS: [&str; 4] = ["fit", "value", "claim", "table"];

/// That of everything in the first two releases, whose manifests record none.
const FIRST_REVISION: u32 = 1;

/// The revisions of a kind that some tables were made with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Revisions {
    /// Of the journal's records.
    units: u32,
    /// Of the way from those to the tables.
    tables: u32,
}

impl Revisions {
    pub const FIRST: Revisions = Revisions { units: FIRST_REVISION, tables: FIRST_REVISION };

    /// Those of this release.
    pub fn of(kind: &Kind) -> Revisions {
        Revisions { units: kind.revision, tables: kind.table_revision }
    }

    pub fn is_older_than(self, other: Revisions) -> bool {
        self.units < other.units || self.tables < other.tables
    }
}

impl Manifest {
    /// Whether this `experiment` has blocks of a sort that has been corrected since they were made.
    pub fn has_superseded_blocks(&self, experiment: &Experiment) -> bool {
        self.block_revision.unwrap_or(FIRST_REVISION) < BLOCK_REVISION
            && NUMBER_BLOCKS.iter().any(|key| experiment.source.keys.get(key).is_some())
    }
}

/// A correction which some tables were made without.
pub(crate) struct Correction {
    /// What to tell the user.
    pub advice: Error,
    /// Whether the journal's records are wrong too, so that the work has to be done again.
    pub spoils_work: bool,
}

impl ResultFolder {
    /// `None` unless this release corrects the one that made the tables.
    pub fn correction(&self) -> Result<Option<Correction>> {
        let manifest = self.manifest()?;
        let source = self.source_of_tables(&manifest).or_else(|| self.stored().ok());
        let Some(source) = source.filter(|_| !manifest.tables.is_empty()) else { return Ok(None) };
        let Ok(kind) = load::kind_of(&source.keys) else { return Ok(None) };
        let mut is_corrected = manifest.revisions().is_older_than(Revisions::of(kind));
        let mut spoils_work = manifest.revisions().units < kind.revision;
        // The first releases misread some lists of edges, and misjudged some boards. No revision was
        // raised for that, so that the work on all other boards stays in use. Those boards have new keys.
        if !manifest.records_revisions() {
            match self.lacks_work_of(source) {
                Some(lacks_work) => spoils_work |= lacks_work,
                None => is_corrected |= manifest.boards.iter().any(|it| it.ends_with(".edges")),
            }
        }
        let cause = "the tables were made before a correction that may change them";
        let advice = Error::new(cause).fix(self.advice_to_run());
        Ok((is_corrected || spoils_work).then_some(Correction { advice, spoils_work }))
    }

    /// Whether this release asks for units that the journal lacks. `None` if there is no whole journal.
    fn lacks_work_of(&self, source: Source) -> Option<bool> {
        if self.is_unfinished() || journal_files(&self.journal()).ok()?.is_empty() {
            return None;
        }
        let experiment = Experiment::for_reading(source).ok()?;
        let results = self.results(&experiment).ok()?;
        if !results.damaged().is_empty() {
            return None;
        }
        Some(experiment.survey(None, &results).ok()?.units_left > 0)
    }
}
