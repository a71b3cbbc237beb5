//! Copies of the user's files that a figure reads, such as a font or the points of an overlay.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::Vocabulary;
use crate::blocks::names;

/// What a result folder keeps of a user's file, so that it needs nothing outside it.
#[derive(Clone)]
pub struct FileCopy {
    pub name: String,
    pub bytes: Rc<[u8]>,
}

/// What goes into the name of a copy, beside the path of its original.
pub(super) struct CopyNaming<'a> {
    /// What the file is for, such as `font`.
    pub purpose: &'a str,
    /// Which parts of the file are read, such as the names of its columns.
    pub details: &'a [&'a str],
    pub extension: &'a str,
}

impl CopyNaming<'_> {
    /// The name of the copy of a file. `spelling` is its path as the user wrote it.
    pub fn name(&self, spelling: &str) -> String {
        let hash = crc32fast::hash([&[spelling], self.details].concat().join("\0").as_bytes());
        let stem = names::plain(&file_stem(spelling));
        format!("{}-{stem}-{hash:08x}.{}", self.purpose, self.extension)
    }

    /// The copy that the folder `base` holds of the file at the path `original`, under the name for
    /// its `spelling` or for one of the vocabulary's former spellings.
    pub fn find(
        &self,
        spelling: &str,
        original: &Path,
        base: &Path,
        vocabulary: &Vocabulary,
    ) -> Option<PathBuf> {
        let mut spellings = vec![spelling.to_owned()];
        spellings.extend((vocabulary.former_spellings)(original));
        spellings.iter().map(|spelling| base.join(self.name(spelling))).find(|copy| copy.is_file())
    }
}

/// The name of a file, without its folder or its extension.
pub(super) fn file_stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
