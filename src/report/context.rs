//! What blocks are checked against, and the user's files that they name.

use std::path::Path;
use std::rc::Rc;

use super::fit::FitBlock;
use super::{Catalog, names};
use crate::error::Result;
use crate::format::board::BoardFiles;
use crate::format::keys::Node;
use crate::format::math;

#[derive(Clone, Copy)]
pub(super) struct BlockContext<'a> {
    pub catalog: &'a Catalog,
    /// The folder that paths are relative to.
    pub base: &'a Path,
    pub files: &'a BoardFiles<'a>,
    pub fits: &'a [FitBlock],
}

/// What a result folder keeps of a user's file, so that it needs nothing outside it.
#[derive(Clone)]
pub(crate) struct FileCopy {
    pub name: String,
    pub bytes: Rc<[u8]>,
}

impl FileCopy {
    /// The name of the copy of a `sort` of `file`, of which the `details` say what is read.
    pub(super) fn name(sort: &str, file: &str, details: &[&str], extension: &str) -> String {
        let hash = crc32fast::hash([&[file], details].concat().join("\0").as_bytes());
        format!("{sort}-{}-{hash:08x}.{extension}", names::plain(&stem(file)))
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
