//! Filling in what the manifests of earlier releases leave out.
//!
//! A folder's *manifest* lists the files that knightlab wrote there. An experiment's *work* is the
//! keys and input files that determine its tables.

use std::path::Path;

use knightlab_base::keys::Keys;

use crate::experiment::Source;
use crate::experiment::folder::EXPERIMENT_FILE;
use crate::experiment::folder::manifest::{Manifest, ManifestFile};
use crate::experiment::identity::{FIRST_REVISION, Identity, Revisions};

/// Which parts of a manifest are known, among those that are too costly to work out on every
/// reading. A part that is not known stays out of the file when the manifest is written again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RecordedParts {
    /// Whether the revisions are recorded. If not,
    /// [`revisions_of_tables`](super::revisions_of_tables) works them out.
    pub revisions: bool,
    /// Whether the failures are recorded. If not,
    /// [`find_unrecorded_failures`](super::find_unrecorded_failures) works them out.
    pub failures: bool,
}

/// Today's form of the manifest `file` of any release, which was read in this `folder`.
pub(crate) fn upgrade_manifest(file: ManifestFile, folder: &Path) -> Manifest {
    let work = match (&file.work, &file.experiment) {
        (Some(work), _) => work_without_absolute_paths(work),
        (None, Some(checksum)) => work_of_unedited_experiment(folder, checksum),
        (None, None) => None,
    };
    // The first release listed its figures only after drawing the last, and may have been killed.
    let may_omit_figures =
        file.drawn_from.is_none() && file.derived.is_empty() && !file.tables.is_empty();
    let recorded =
        RecordedParts { revisions: file.revisions.is_some(), failures: file.failures.is_some() };
    let identity = Identity {
        work,
        revisions: file.revisions.unwrap_or(Revisions::FIRST),
        block_revision: file.block_revision.unwrap_or(FIRST_REVISION),
        presentation: None,
        keys_checksum: file.shown.or(file.experiment.clone()),
        figure_checksum: file.drawn_from,
    };
    Manifest {
        identity,
        omits_files: file.omits_files || may_omit_figures,
        experiment_checksum: file.experiment,
        failed_checks: file.failed_checks,
        failures: file.failures.unwrap_or_default(),
        lacks_parts: file.lacks_parts,
        tables: file.tables,
        derived: file.derived,
        comparison: file.comparison,
        input_copies: file.boards,
        checksums: file.checksums,
        recorded,
    }
}

/// The `work` with its absolute paths replaced. The second release stored paths as they were
/// written.
fn work_without_absolute_paths(work: &toml::Table) -> Option<toml::Table> {
    let keys = Keys::parse("[work]", &work.to_string()).ok()?;
    let source = Source::new(String::new(), None, keys).without_absolute_paths();
    Some(if source.originals.is_empty() { work.clone() } else { source.keys.plain() })
}

/// The first release stored only the `checksum` of the experiment, so the work is known for as long
/// as the folder's copy has that checksum.
fn work_of_unedited_experiment(folder: &Path, checksum: &str) -> Option<toml::Table> {
    let stored = Identity::of_keys(&Source::read(&folder.join(EXPERIMENT_FILE)).ok()?);
    if stored.keys_checksum.as_deref() == Some(checksum) { stored.work } else { None }
}
