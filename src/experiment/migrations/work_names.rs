//! The names that earlier releases gave to an experiment's work in logs, launches and queued jobs.
//!
//! An experiment's *work* is the keys and input files that determine its tables. Its name is a
//! *digest*, which hashes those keys, or an older *fingerprint*, which hashes its units.

use knightlab_base::text;
use knightlab_runner::{Batch, FEW_UNITS};
use sha2::{Digest, Sha256};

use crate::experiment::Experiment;
use crate::experiment::folder::checksum;
use crate::experiment::identity::{DIGEST_LENGTH, Identity};

/// The bytes of a hash that a fingerprint keeps. It is thus twice as long as a digest.
const FINGERPRINT_BYTES: usize = 16;

/// Whether a `digest` from this release or an earlier one names the work of this `identity`.
pub(crate) fn is_digest_of(digest: &str, identity: &Identity) -> bool {
    digest == identity.digest() || digest == digest_in_written_order(identity)
}

/// Whether the `name` in a shard's log names the work of any of the `experiments`.
pub(crate) fn is_logged_work_of(name: &str, experiments: &[&Experiment]) -> bool {
    if name.len() == DIGEST_LENGTH {
        return experiments.iter().any(|experiment| is_digest_of(name, &experiment.identity));
    }
    // The first release named every unit, which can be slow, so that is tried last.
    [FEW_UNITS, u64::MAX].into_iter().any(|most_units| {
        // Some experiments have rounds today that had none then.
        let mut cases =
            experiments.iter().flat_map(|experiment| [(experiment, false), (experiment, true)]);
        cases
            .any(|(experiment, had_rounds)| name == fingerprint(experiment, had_rounds, most_units))
    })
}

/// The digest of the second release, which depends on the order of the keys.
fn digest_in_written_order(identity: &Identity) -> String {
    let text = identity.work.as_ref().map(toml::Table::to_string).unwrap_or_default();
    checksum::of_bytes(text)[..DIGEST_LENGTH].into()
}

/// A hash of the experiment's units. Past about `most_units`, only the first unit and the number of
/// steps of each batch are hashed.
fn fingerprint(experiment: &Experiment, had_rounds: bool, mut most_units: u64) -> String {
    let mut hash = Sha256::new().chain_update(experiment.scope());
    if had_rounds {
        hash.update(digest_in_written_order(&experiment.identity));
    }
    for Batch { count, steps, units } in experiment.plan.batches() {
        let hashed_units = if count <= most_units { count } else { 1 };
        most_units = most_units.saturating_sub(hashed_units);
        for unit in units.take(hashed_units as usize) {
            hash.update(format!("\0{}\0{}", unit.label.key, unit.label.extent));
        }
        if hashed_units < count {
            hash.update(format!("\0{steps} steps"));
        }
    }
    text::hex(&hash.finalize()[..FINGERPRINT_BYTES])
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use knightlab_runner::Shard;

    use super::*;
    use crate::experiment::ResultFolder;
    use crate::experiment::folder::provenance;

    #[test]
    fn the_log_of_each_stored_shard_names_its_experiment_and_no_other() {
        let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
        let mut checked = 0;
        for (release, state) in [("format-1", "half-finished"), ("format-1-release-2", "unmerged")]
        {
            for entry in fs::read_dir(data.join(release)).unwrap() {
                let path = entry.unwrap().path().join(state);
                let Some(folder) = ResultFolder::at(&path).unwrap() else { continue };
                let name = provenance::last_work(&folder, Shard { index: 0, count: 2 }).unwrap();
                let experiment = folder.experiment().unwrap();
                // The units of a kind that has been revised are other work.
                let is_revised = path.ends_with("rare/unmerged");
                assert_eq!(is_logged_work_of(&name, &[&experiment]), !is_revised, "{path:?}");
                assert!(!is_logged_work_of(&name.replace(&name[..4], "xxxx"), &[&experiment]));
                checked += 1;
            }
        }
        assert_eq!(checked, 18);
    }
}
