//! Telling whether this release corrects the one that made a folder's files.

use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use super::{Experiment, ResultFolder, load};
use crate::error::{Error, Result};
use crate::kind::Kind;

/// Raised by a correction to how fits are made from tables. `plot` then makes them again.
const FIT_REVISION: u32 = 2;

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

impl Experiment {
    /// That of its fits, if it has any.
    pub(super) fn fit_revision(&self) -> Option<u32> {
        self.source.keys.get("fit").map(|_| FIT_REVISION)
    }
}

impl Manifest {
    /// Whether fits have been corrected since those of this `experiment` were made.
    pub fn has_superseded_fits(&self, experiment: &Experiment) -> bool {
        let made_with = self.fit_revision.unwrap_or(FIRST_REVISION);
        experiment.fit_revision().is_some_and(|current| made_with < current)
    }
}

/// A correction to a kind, which some tables were made without.
pub(crate) struct Correction {
    /// What to tell the user.
    pub advice: Error,
    /// Whether the journal's records are wrong too, so that the work has to be done again.
    pub spoils_work: bool,
}

impl ResultFolder {
    /// `None` unless the kind has been corrected since the tables were made.
    pub fn correction(&self) -> Result<Option<Correction>> {
        let manifest = self.manifest()?;
        let source = self.source_of_tables(&manifest).or_else(|| self.stored().ok());
        let Some(kind) = source.and_then(|source| load::kind_of(&source.keys).ok()) else {
            return Ok(None);
        };
        if manifest.tables.is_empty() || !manifest.revisions().is_older_than(Revisions::of(kind)) {
            return Ok(None);
        }
        let cause = format!("the tables were made before a correction to the kind `{}`", kind.name);
        Ok(Some(Correction {
            advice: Error::new(cause).fix(self.advice_to_run()),
            spoils_work: manifest.revisions().units < kind.revision,
        }))
    }
}
