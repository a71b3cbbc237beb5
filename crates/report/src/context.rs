//! What blocks are checked against, and the user's files that they name.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use knightlab_base::Result;
use knightlab_base::keys::Node;

use super::fit::FitBlock;
use super::{Catalog, ParseDiagram, names};
use crate::math;

#[derive(Clone, Copy)]
pub(super) struct BlockContext<'a> {
    pub catalog: &'a Catalog,
    /// The folder that paths are relative to, which may hold copies of their files.
    pub base: &'a Path,
    pub parse_diagram: &'a ParseDiagram<'a>,
    pub fits: &'a [FitBlock],
}

/// What a result folder keeps of a user's file, so that it needs nothing outside it.
#[derive(Clone)]
pub struct FileCopy {
    pub name: String,
    pub bytes: Rc<[u8]>,
}

/// What goes into the name of a copy, beside the path of its original.
pub(super) struct CopyNaming<'a> {
    pub sort: &'a str,
    /// What is read of the file.
    pub details: &'a [&'a str],
    pub extension: &'a str,
}

impl CopyNaming<'_> {
    /// The name of the copy of the file that is spelt so.
    pub fn name(&self, spelling: &str) -> String {
        let hash = crc32fast::hash([&[spelling], self.details].concat().join("\0").as_bytes());
        format!("{}-{}-{hash:08x}.{}", self.sort, names::plain(&stem(spelling)), self.extension)
    }

    /// The copy that the folder `base` has of that file, whose `original` is at this path.
    pub fn find(&self, spelling: &str, original: &Path, base: &Path) -> Option<PathBuf> {
        // The first two releases named a copy by the absolute path, if that was what was written.
        let names = [self.name(spelling), self.name(&original.to_string_lossy())];
        names.into_iter().map(|name| base.join(name)).find(|copy| copy.is_file())
    }
}

pub(super) fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Checks the mathematics in every label, title and caption of a block. A figure draws all but the last.
pub(super) fn check_math(block: &Node, is_figure: bool) -> Result<()> {
    let tables = block.items().iter().filter_map(|item| item.any_table().ok());
    tables.flat_map(|keys| keys.iter()).try_for_each(|(key, node)| match key {
        "caption" => node.locate(math::check(&node.text()?, false)),
        _ if key == "title" || key.ends_with("label") => {
            node.locate(math::check(&node.text()?, is_figure))
        }
        _ => check_math(node, is_figure),
    })
}
