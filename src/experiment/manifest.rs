//! A result folder's list of what knightlab wrote there, with its format version.

use std::collections::BTreeMap;
use std::path::Path;

use knightlab_base::{Error, Result, files, text};
use serde::{Deserialize, Serialize};

use super::revisions::Revisions;
use super::{RESOLVED_FILE, checksum};
use crate::kind::Kind;

/// The version of the folder's layout and of the journal's records.
const FORMAT: u64 = 1;
pub(super) const FILE: &str = "manifest.toml";

/// The first release wrote no `drawn_from`, `checksums` or `work`, and the first two wrote nothing
/// of revisions or failures.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u64,
    /// Whether the folder may hold files of knightlab's that are not listed, as after the loss of
    /// its manifest. Until they are listed again, a file in the way is not taken for the user's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub omits_files: bool,
    /// The checksum of the resolved experiment. Once the user has edited the folder's copy, this
    /// stays as it is until another file replaces that, so the copy goes on counting as theirs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub experiment: Option<String>,
    /// If the folder's copy is the user's: the checksum that it had when the report was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown: Option<String>,
    /// A checksum of all but the tables that the figures were drawn from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawn_from: Option<String>,
    /// That which the fits, values, claims and typeset tables were made with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block_revision: Option<u32>,
    /// The kind's own checks that came out false when the tables were made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_checks: Vec<String>,
    /// The false claims, and the fits that do not converge.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failures: Option<Vec<String>>,
    /// Whether some part of the report could not be made. The reason may hold a path of this
    /// machine, so it is not recorded.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_parts: bool,
    /// Figures and all else that is made from the tables.
    #[serde(default)]
    pub derived: Vec<String>,
    /// The files of `knightlab compare`, which last until the tables change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comparison: Vec<String>,
    /// The copies of the files that boards were given as.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub boards: Vec<String>,
    /// Of the files in those three lists.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    checksums: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    revisions: Option<Revisions>,
    /// The experiment's keys that determined the tables.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<toml::Table>,
    #[serde(default, rename = "table", skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Checksum>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Checksum {
    pub file: String,
    pub sha256: String,
}

impl Default for Manifest {
    fn default() -> Manifest {
        Manifest {
            format: FORMAT,
            omits_files: false,
            experiment: None,
            shown: None,
            drawn_from: None,
            block_revision: None,
            failed_checks: Vec::new(),
            failures: None,
            lacks_parts: false,
            derived: Vec::new(),
            comparison: Vec::new(),
            boards: Vec::new(),
            checksums: BTreeMap::new(),
            revisions: None,
            work: None,
            tables: Vec::new(),
        }
    }
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Option<Manifest>> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let source = files::read_text(&path, 16 << 20)?;
        let damaged = |cause: &str| {
            Error::new(format!("the manifest is damaged: {}", cause.trim()))
                .fix(format!("restore it, or delete it and {}", how_to_rebuild(folder)))
                .at(path.display())
        };
        let Version { format } =
            toml::from_str(&source).map_err(|error| damaged(error.message()))?;
        if format > FORMAT {
            return Err(Error::new(format!(
                "{} is in result format {format}, and this knightlab reads only format {FORMAT}",
                folder.display()
            ))
            .fix("upgrade knightlab, or choose another folder"));
        }
        let mut manifest: Manifest =
            toml::from_str(&source).map_err(|error| damaged(error.message()))?;
        // These names are deleted when they go stale, so none may lead out of the folder.
        if let Some(name) = manifest.files().find(|name| !files::is_plain_name(name)) {
            return Err(damaged(&format!("`{}` is not a file's name", text::excerpt(name))));
        }
        // The first release listed its figures only after the last, and may have been killed.
        manifest.omits_files |= manifest.drawn_from.is_none()
            && manifest.derived.is_empty()
            && !manifest.tables.is_empty();
        Ok(Some(manifest))
    }

    pub fn write(mut self, folder: &Path) -> Result<()> {
        for names in [&mut self.derived, &mut self.comparison, &mut self.boards] {
            names.sort();
            names.dedup();
        }
        let lists = [&self.derived, &self.comparison, &self.boards];
        self.checksums.retain(|name, _| lists.iter().any(|list| list.contains(name)));
        let source = toml::to_string_pretty(&self).expect("a manifest is plain data");
        files::replace(&folder.join(FILE), source.as_bytes())
    }

    /// Lists the tables of a `kind` that are in `folder`. What was made from other tables, or before
    /// a correction, would show old numbers, so it is dropped.
    pub fn set_tables(&mut self, folder: &Path, tables: Vec<String>, kind: &Kind) -> Result<()> {
        let sum =
            |file: String| Ok(Checksum { sha256: checksum::of_file(&folder.join(&file))?, file });
        let tables = tables.into_iter().map(sum).collect::<Result<_>>()?;
        if self.tables != tables || self.revisions() != Revisions::of(kind) {
            self.derived.clear();
            self.comparison.clear();
        }
        self.tables = tables;
        self.revisions = Some(Revisions::of(kind));
        Ok(())
    }

    /// The manifests of the first two releases do not.
    pub fn records_revisions(&self) -> bool {
        self.revisions.is_some()
    }

    /// Those that the tables were made with.
    pub fn revisions(&self) -> Revisions {
        self.revisions.unwrap_or(Revisions::FIRST)
    }

    /// The checksum of the experiment that the report was made from.
    pub fn shown_experiment(&self) -> Option<&String> {
        self.shown.as_ref().or(self.experiment.as_ref())
    }

    pub fn set_checksum(&mut self, name: String, checksum: String) {
        self.checksums.insert(name, checksum);
    }

    pub fn forget(&mut self, derived: &str) {
        self.derived.retain(|name| name != derived);
        self.comparison.retain(|name| name != derived);
    }

    pub fn table_files(&self) -> Vec<String> {
        self.tables.iter().map(|table| table.file.clone()).collect()
    }

    pub fn made_from_tables(&self) -> impl Iterator<Item = &str> {
        self.derived.iter().chain(&self.comparison).map(String::as_str)
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        let tables = self.tables.iter().map(|table| table.file.as_str());
        let experiment = self.experiment.as_ref().map(|_| RESOLVED_FILE);
        let boards = self.boards.iter().map(String::as_str);
        tables.chain(self.made_from_tables()).chain(boards).chain(experiment)
    }

    pub fn lists(&self, name: &str) -> bool {
        self.files().any(|listed| listed == name)
    }

    /// That of a listed file, as knightlab wrote it.
    pub fn checksum(&self, name: &str) -> Option<&str> {
        let table = self.tables.iter().find(|table| table.file == name);
        let experiment = self.experiment.as_ref().filter(|_| name == RESOLVED_FILE);
        table
            .map(|table| &table.sha256)
            .or(experiment)
            .or(self.checksums.get(name))
            .map(String::as_str)
    }

    /// Whether a listed file is in `folder`, and is known to differ from what knightlab wrote.
    pub fn is_edited(&self, folder: &Path, name: &str) -> Result<bool> {
        let path = folder.join(name);
        match self.checksum(name) {
            Some(checksum) if path.exists() => Ok(!checksum::holds(&path, checksum)?),
            _ => Ok(false),
        }
    }
}

/// The way to give a folder a new manifest.
pub(super) fn how_to_rebuild(folder: &Path) -> String {
    let folder = text::shell_word(&folder.to_string_lossy());
    format!("run `knightlab run {folder}`, which reuses the journal and writes a new one")
}
