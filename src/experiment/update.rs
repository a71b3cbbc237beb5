//! The one place where a result folder's tables, figures and experiment change.
//!
//! New files are written in a draft folder, and moved into place only when all are whole. The
//! draft's manifest is written last: a draft without one is thrown away, and one with it is moved
//! in by the next update, should this process be killed. Nothing of the user's is ever lost: a file
//! that knightlab did not write stays where it is, and one that has been edited gets another name.

use std::fs;
use std::path::{Path, PathBuf};

use knightlab_base::scratch::Scratch;
use knightlab_base::{Error, Result, files};
use knightlab_report::REPORT_FILE;
use knightlab_runner::Observer;

use super::checksum;
use super::lock::Lock;
use super::manifest::{self, Manifest};

/// Changes to one folder. Dropped, it changes nothing.
pub(super) struct Update<'a> {
    /// What the folder holds now.
    pub old: Manifest,
    place: PathBuf,
    draft: Scratch,
    observer: &'a dyn Observer,
    _lock: Lock,
}

/// The derived files that were not put in place, because files of the user's have their names.
#[derive(Default)]
#[must_use]
pub(super) struct Withheld(Vec<PathBuf>);

impl Withheld {
    pub fn into_result(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(in_the_way(&self.0)) }
    }
}

/// The error for files of the user's whose names knightlab needs.
pub(super) fn in_the_way(paths: &[PathBuf]) -> Error {
    let names = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    let (cause, them) = match paths {
        [_] => ("was not written by knightlab, and is left as it is", "it"),
        _ => ("were not written by knightlab, and are left as they are", "them"),
    };
    Error::new(format!("{names} {cause}")).fix(format!(
        "move or rename {them}, and run the same command again; finished work is kept"
    ))
}

impl<'a> Update<'a> {
    /// Waits for any other update that holds the `lock`.
    pub fn begin(place: &Path, lock: &Path, observer: &'a dyn Observer) -> Result<Update<'a>> {
        let lock = Lock::wait_for(lock)?;
        files::create_folder(place)?;
        let draft = place.join(format!("{}draft", files::UNFINISHED_PREFIX));
        if draft.exists() {
            move_in(&draft, place, observer)?;
        }
        let old = Manifest::read(place)?.unwrap_or_default();
        Ok(Update { old, place: place.into(), draft: Scratch::at(draft)?, observer, _lock: lock })
    }

    /// The folder that is updated.
    pub fn place(&self) -> &Path {
        &self.place
    }

    /// The folder in which to write the new files.
    pub fn draft(&self) -> &Path {
        self.draft.path()
    }

    /// Makes the folder hold what `new` lists: the drafted files, and old ones that have no draft.
    /// It changes nothing if a table cannot be put in place.
    pub fn commit(self, mut new: Manifest) -> Result<Withheld> {
        let drafted = |name: &&str| self.draft().join(name).exists();
        let drafted: Vec<String> = new.files().filter(drafted).map(String::from).collect();
        let mut withheld = Withheld::default();
        for name in drafted {
            let draft = self.draft().join(&name);
            let path = self.place.join(&name);
            let is_derived = new.made_from_tables().any(|derived| derived == name);
            if name == REPORT_FILE {
                checksum::seal(&draft)?;
            }
            if self.is_foreign(&name)? {
                if !is_derived {
                    return Err(in_the_way(&[path]));
                }
                new.lacks_parts |= new.derived.contains(&name);
                new.forget(&name);
                withheld.0.push(path);
            } else if name == REPORT_FILE {
                new.set_checksum(name, checksum::SEALED.into());
            } else if is_derived {
                new.set_checksum(name, checksum::of_file(&draft)?);
            }
        }
        let draft = self.draft.keep();
        new.write(&draft)?;
        move_in(&draft, &self.place, self.observer)?;
        Ok(withheld)
    }

    /// Whether the name of a drafted file is taken by some other file of the user's.
    fn is_foreign(&self, name: &str) -> Result<bool> {
        let path = self.place.join(name);
        Ok(path.exists()
            && !self.old.lists(name)
            && !self.old.omits_files
            && !is_same(&path, &self.draft().join(name))?)
    }
}

/// Carries out a draft that has its manifest, and removes the draft. It can be killed and repeated.
fn move_in(draft: &Path, place: &Path, observer: &dyn Observer) -> Result<()> {
    if let Some(new) = Manifest::read(draft)? {
        let old = Manifest::read(place)?.unwrap_or_default();
        for stale in old.files().filter(|&name| !new.lists(name)) {
            rename_if_changed(place, stale, &old, observer)?;
            files::remove(&place.join(stale))?;
        }
        for name in new.files() {
            let from = draft.join(name);
            let to = place.join(name);
            // A file that stays the same keeps its date, so that `make` sees nothing to do.
            if from.exists() && !is_same(&to, &from)? {
                rename_if_changed(place, name, &old, observer)?;
                files::rename(&from, &to)?;
            }
        }
        files::sync_folder(place)?;
        let [from, to] = [draft, place].map(|folder| folder.join(manifest::FILE));
        if !is_same(&to, &from)? {
            files::rename(&from, &to)?;
            files::sync_folder(place)?;
        }
        files::remove(&from)?;
    }
    fs::remove_dir_all(draft).map_err(|error| Error::io("remove", draft, &error))
}

fn is_same(path: &Path, draft: &Path) -> Result<bool> {
    Ok(path.is_file() && checksum::holds(path, &checksum::of_file(draft)?)?)
}

/// Moves a file out of harm's way unless it is just as knightlab wrote it.
fn rename_if_changed(
    place: &Path,
    name: &str,
    old: &Manifest,
    observer: &dyn Observer,
) -> Result<()> {
    let path = place.join(name);
    if !path.exists() || old.lists(name) && !old.is_edited(place, name)? {
        return Ok(());
    }
    let mut copies = (1..).map(|number| place.join(format!("{name}.edited-{number}")));
    let copy = copies.find(|copy| !copy.exists()).expect("some number is free");
    files::rename(&path, &copy)?;
    let copy = copy.display();
    observer.notice(&if old.lists(name) {
        format!("{name} had been edited by hand; your edits are kept in {copy}")
    } else {
        format!("the manifest did not list {name}, so the old one is kept as {copy}")
    });
    Ok(())
}
