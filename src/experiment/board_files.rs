//! The files of an experiment's shapes and graphs, and the copies that its result folder keeps.
//!
//! The stored experiment lists each file under the key `files`, with a checksum of its text. That
//! makes the content part of the work that it asks for, and names the copy to read in its place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use knightlab_base::keys::Node;
use knightlab_base::{Error, Result, files};
use knightlab_graphs::format::board::{self, BoardFile, MAX_FILE_BYTES};

use super::manifest::Manifest;
use super::update::Update;
use super::{Source, checksum};

pub(super) const KEY: &str = "files";

/// Marks the entries of an experiment in which a start such as `v1` is a vertex's name. Without it,
/// a stored experiment means the square that the same letters spell.
const BY_NAME: &str = "starts_by_name";

/// A file's text, under the name that it has in a result folder.
pub(super) struct BoardCopy {
    pub name: String,
    sha256: String,
    text: Arc<str>,
}

fn copy_name(path: &str, sha256: &str) -> String {
    // The copy of a packed file is unpacked.
    let ending = board::ending(path);
    let digits: String = sha256.chars().filter(char::is_ascii_hexdigit).take(16).collect();
    format!("board-{digits}.{ending}")
}

impl Source {
    /// The text of a board's file, or of the copy that stands for it.
    pub(super) fn board_text(&self, path: &str) -> Result<String> {
        for entry in self.keys.get(KEY).map_or(&[][..], Node::items) {
            let entry = entry.table(&["path", "sha256", BY_NAME])?;
            let sha256 = entry.require("sha256", "\"9f86…\"")?.text()?;
            let copy = self.home().join(copy_name(path, &sha256));
            if entry.require("path", "\"cross.txt\"")?.text()? != path
                || !copy.exists() && self.original(path).exists()
            {
                continue;
            }
            let restore = |error: Error| {
                error.fix(format!("restore this copy of {path}, or run the experiment's own file"))
            };
            let text = files::read_text(&copy, MAX_FILE_BYTES).map_err(restore)?;
            if checksum::of_bytes(&text) != sha256 {
                return Err(restore(Error::new(format!("{} has been edited", copy.display()))));
            }
            return Ok(text);
        }
        self.original_text(path)
    }

    fn original_text(&self, path: &str) -> Result<String> {
        match self.built_in_file(path) {
            Some(bytes) => files::read_text_from(bytes, Path::new(path), MAX_FILE_BYTES),
            None => files::read_text(&self.original(path), MAX_FILE_BYTES),
        }
    }

    /// The files that differ from the copies that it reads. One that is gone is no edit.
    pub(super) fn edited_board_files(&self) -> Vec<PathBuf> {
        let mut edited = Vec::new();
        for entry in self.entries() {
            let field = |name: &str| entry.get(name).and_then(toml::Value::as_str);
            let Some(path) = field("path").filter(|path| self.original(path).is_file()) else {
                continue;
            };
            let sha256 = self.original_text(path).map(checksum::of_bytes).ok();
            if sha256.as_deref() != field("sha256") {
                edited.push(self.original(path));
            }
        }
        edited
    }

    /// The paths for which [`Source::board_text`] gives a copy.
    pub(super) fn copied_board_files(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for entry in self.keys.get(KEY).map_or(&[][..], Node::items) {
            let field = |name: &str| entry.any_table().ok()?.get(name)?.text().ok();
            if let Some((path, sha256)) = field("path").zip(field("sha256"))
                && self.home().join(copy_name(&path, &sha256)).exists()
            {
                paths.push(path);
            }
        }
        paths
    }

    /// Whether it is stored, with starts that are squares even where vertices have such names.
    /// Starts among the `overrides` have just been typed, and are not read so.
    pub(super) fn prefers_squares(&self, overrides: &[String]) -> bool {
        let Some(entries) = self.keys.get(KEY) else { return false };
        let is_marked = |entry: &Node| entry.any_table().is_ok_and(|it| it.get(BY_NAME).is_some());
        let sets_starts = |assignment: &String| {
            let key = assignment.split('=').next().unwrap_or_default();
            matches!(knightlab_base::text::fold(key).as_str(), "starts" | "confirm" | "tour")
        };
        !entries.items().iter().any(is_marked) && !overrides.iter().any(sets_starts)
    }

    /// Lists just these files in its keys, and gives their copies.
    pub(super) fn list_board_files(
        &mut self,
        used: Vec<BoardFile>,
        starts_by_name: bool,
    ) -> Result<Vec<BoardCopy>> {
        let mut entries = Vec::new();
        let mut copies = Vec::new();
        for BoardFile { path, text } in used {
            let sha256 = checksum::of_bytes(&*text);
            let entry = [("path", &path), ("sha256", &sha256)];
            let mut entry =
                toml::Table::from_iter(entry.map(|(key, it)| (key.into(), it.clone().into())));
            if starts_by_name {
                entry.insert(BY_NAME.into(), true.into());
            }
            entries.push(entry);
            copies.push(BoardCopy { name: copy_name(&path, &sha256), sha256, text });
        }
        self.set_entries((!entries.is_empty()).then(|| entries.into())).map(|()| copies)
    }

    /// Makes it read the same copies of boards as a folder's `stored` experiment, and that
    /// folder's copy of any font or overlay that is gone.
    pub(super) fn take_copies(&mut self, stored: &Source) -> Result<()> {
        self.replace_absolute_paths();
        self.take_entries(stored, stored.without_absolute_paths().entries())
    }

    /// Like [`Source::take_copies`], but a board's copy too is read only if its file is gone.
    pub(super) fn take_copies_of_lost_files(&mut self, stored: &Source) -> Result<()> {
        self.replace_absolute_paths();
        let mut entries = stored.without_absolute_paths().entries();
        entries.retain(|entry| {
            let path = entry.get("path").and_then(toml::Value::as_str);
            path.is_some_and(|path| !self.original(path).exists())
        });
        self.take_entries(stored, entries)
    }

    fn take_entries(&mut self, stored: &Source, entries: Vec<toml::Value>) -> Result<()> {
        self.home = Some(stored.home().into());
        self.set_entries((!entries.is_empty()).then(|| entries.into()))
    }

    fn entries(&self) -> Vec<toml::Value> {
        match self.keys.only(|key| key == KEY).plain().remove(KEY) {
            Some(toml::Value::Array(entries)) => entries,
            other => Vec::from_iter(other),
        }
    }

    fn set_entries(&mut self, entries: Option<toml::Value>) -> Result<()> {
        self.keys = self.keys.only(|key| key != KEY);
        entries.map_or(Ok(()), |entries| self.keys.set(&format!("{KEY}={entries}")))
    }
}

impl BoardCopy {
    pub fn is_in(&self, folder: &Path) -> bool {
        checksum::holds(&folder.join(&self.name), &self.sha256) == Ok(true)
    }

    /// Lists it in the `manifest`, and drafts it unless the folder has it.
    pub fn keep(&self, update: &Update<'_>, manifest: &mut Manifest) -> Result<()> {
        manifest.boards.push(self.name.clone());
        manifest.set_checksum(self.name.clone(), self.sha256.clone());
        if self.is_in(update.place()) && update.old.lists(&self.name) {
            return Ok(());
        }
        files::replace(&update.draft().join(&self.name), self.text.as_bytes())
    }
}
