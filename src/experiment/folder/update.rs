//! The one place where a result folder's tables, figures and experiment change.
//!
//! New files are written in a draft folder, and moved into place only when all are whole. The
//! draft's manifest is written last: a draft without one is thrown away, and one with it is moved
//! in by the next update, should this process be killed. Nothing of the user's is ever lost: a file
//! that knightlab did not write stays where it is, and one that has been edited gets another name.
//!
//! A folder's *manifest* lists the files that knightlab wrote there.

use std::fs;
use std::path::{Path, PathBuf};

use knightlab_base::scratch::Scratch;
use knightlab_base::{Error, Result, files};
use knightlab_report::REPORT_FILE;
use knightlab_runner::Observer;

use super::checksum;
use super::lock::Lock;
use super::manifest::{MANIFEST_FILE, Manifest};
use crate::experiment::source::InputFile;

/// A set of changes to one folder. If it is dropped before it is committed, nothing changes.
pub(crate) struct Update<'a> {
    /// What the folder holds before the update.
    pub old: Manifest,
    folder: PathBuf,
    draft: Scratch,
    observer: &'a dyn Observer,
    _lock: Lock,
}

/// The derived files that were not put in place, because files of the user's have their names.
#[derive(Default)]
#[must_use]
pub(crate) struct WithheldFiles {
    paths: Vec<PathBuf>,
}

impl WithheldFiles {
    /// Fails if there are any.
    pub fn into_result(self) -> Result<()> {
        if self.paths.is_empty() { Ok(()) } else { Err(name_taken_error(&self.paths)) }
    }
}

/// The error for files of the user's whose names knightlab needs.
pub(crate) fn name_taken_error(paths: &[PathBuf]) -> Error {
    let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    let names = names.join(", ");
    let (cause, pronoun) = match paths {
        [_] => ("was not written by knightlab, and is left as it is", "it"),
        _ => ("were not written by knightlab, and are left as they are", "them"),
    };
    Error::new(format!("{names} {cause}")).fix(format!(
        "move or rename {pronoun}, and run the same command again; finished work is kept"
    ))
}

impl<'a> Update<'a> {
    /// Begins an update of a `folder`, once any other that holds the `lock` has ended. An
    /// update that was killed is first completed or thrown away.
    pub fn begin(folder: &Path, lock: &Path, observer: &'a dyn Observer) -> Result<Update<'a>> {
        let lock = Lock::wait_for(lock)?;
        files::create_folder(folder)?;
        let draft = folder.join(format!("{}draft", files::UNFINISHED_PREFIX));
        if draft.exists() {
            move_in(&draft, folder, observer)?;
        }
        let old = Manifest::read(folder)?.unwrap_or_default();
        Ok(Update { old, folder: folder.into(), draft: Scratch::at(draft)?, observer, _lock: lock })
    }

    /// The folder that is updated.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder in which to write the new files.
    pub fn draft(&self) -> &Path {
        self.draft.path()
    }

    /// Lists the copies of these `inputs` in the `manifest`, and drafts those that the folder lacks.
    pub fn keep_inputs(&self, inputs: &[InputFile], manifest: &mut Manifest) -> Result<()> {
        for input in inputs {
            let name = input.copy_name();
            if !input.is_copied_in(&self.folder) || !self.old.lists(&name) {
                files::replace(&self.draft().join(&name), input.text.as_bytes())?;
            }
            manifest.checksums.insert(name.clone(), input.sha256.clone());
            manifest.input_copies.push(name);
        }
        Ok(())
    }

    /// Makes the folder hold what `new` lists: the drafted files, and old ones that have no draft.
    /// It changes nothing if a table cannot be put in place.
    pub fn commit(self, mut new: Manifest) -> Result<WithheldFiles> {
        let is_drafted = |name: &&str| self.draft().join(name).exists();
        let drafted: Vec<String> = new.files().filter(is_drafted).map(String::from).collect();
        let mut withheld = WithheldFiles::default();
        for name in drafted {
            let draft = self.draft().join(&name);
            let path = self.folder.join(&name);
            let is_derived = new.made_from_tables().any(|derived| derived == name);
            if name == REPORT_FILE {
                checksum::seal(&draft)?;
            }
            if self.is_taken_by_users_file(&name)? {
                if !is_derived {
                    return Err(name_taken_error(&[path]));
                }
                new.lacks_parts |= new.derived.contains(&name);
                new.forget(&name);
                withheld.paths.push(path);
            } else if name == REPORT_FILE {
                new.checksums.insert(name, checksum::SEALED.into());
            } else if is_derived {
                new.checksums.insert(name, files::sha256(&draft)?);
            }
        }

        let draft = self.draft.keep();
        new.write(&draft)?;
        move_in(&draft, &self.folder, self.observer)?;
        Ok(withheld)
    }

    /// Whether the name of a drafted file is taken by some other file of the user's.
    fn is_taken_by_users_file(&self, name: &str) -> Result<bool> {
        let path = self.folder.join(name);
        Ok(path.exists()
            && !self.old.lists(name)
            && !self.old.omits_files
            && !has_same_contents(&path, &self.draft().join(name))?)
    }
}

/// Carries out a draft that has its manifest, and removes the draft. It can be killed and repeated.
fn move_in(draft: &Path, folder: &Path, observer: &dyn Observer) -> Result<()> {
    if let Some(new) = Manifest::read(draft)? {
        move_files_in(&new, draft, folder, observer)?;
        move_manifest_in(draft, folder)?;
    }
    fs::remove_dir_all(draft).map_err(|error| Error::io("remove", draft, &error))
}

/// Removes the files that the `new` manifest does not list, and moves in those that are drafted.
fn move_files_in(
    new: &Manifest,
    draft: &Path,
    folder: &Path,
    observer: &dyn Observer,
) -> Result<()> {
    let old = Manifest::read(folder)?.unwrap_or_default();
    for stale in old.files().filter(|&name| !new.lists(name)) {
        rename_if_changed(folder, stale, &old, observer)?;
        files::remove(&folder.join(stale))?;
    }
    for name in new.files() {
        let from = draft.join(name);
        let to = folder.join(name);
        // A file that stays the same keeps its date, so that `make` sees nothing to do.
        if from.exists() && !has_same_contents(&to, &from)? {
            rename_if_changed(folder, name, &old, observer)?;
            files::rename(&from, &to)?;
        }
    }
    files::sync_folder(folder)
}

fn move_manifest_in(draft: &Path, folder: &Path) -> Result<()> {
    let from = draft.join(MANIFEST_FILE);
    let to = folder.join(MANIFEST_FILE);
    if !has_same_contents(&to, &from)? {
        files::rename(&from, &to)?;
        files::sync_folder(folder)?;
    }
    files::remove(&from)
}

fn has_same_contents(path: &Path, draft: &Path) -> Result<bool> {
    Ok(path.is_file() && checksum::holds(path, &files::sha256(draft)?)?)
}

/// Gives a file another name, so that it is not lost. A file that is just as knightlab wrote it is
/// left alone.
fn rename_if_changed(
    folder: &Path,
    name: &str,
    old: &Manifest,
    observer: &dyn Observer,
) -> Result<()> {
    let path = folder.join(name);
    if !path.exists() || (old.lists(name) && !old.is_edited(folder, name)?) {
        return Ok(());
    }
    let mut copies = (1..).map(|number| folder.join(format!("{name}.edited-{number}")));
    let copy = copies.find(|copy| !copy.exists()).expect("some number is free");
    files::rename(&path, &copy)?;
    let copy = copy.display();
    let notice = if old.lists(name) {
        format!("{name} had been edited by hand; your edits are kept in {copy}")
    } else {
        format!("the manifest did not list {name}, so the old one is kept as {copy}")
    };
    observer.notice(&notice);
    Ok(())
}
