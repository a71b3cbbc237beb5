//! Paths in text that does not say what form it has.
//!
//! `parts` finds whether the scanned rows hold one path or several, and gives each a `block` of
//! rows. `path` takes off a block's `labels`, and reads it as a `grid` of move numbers, a `list` of
//! squares or a run of `indices`.

mod block;
pub(super) mod grid;
pub(super) mod indices;
mod labels;
pub(super) mod list;
mod parts;
mod path;

use knightlab_base::Result;

use super::scan::{self, holes};
use super::{Given, Written};

/// Every path in a text, in which marks such as `--` may stand for holes.
pub(super) fn read(origin: &str, text: &str, given: Given<'_>) -> Result<Vec<Written>> {
    let is_known_to_have_holes = given.graph.is_some_and(|graph| graph.whole_board().is_none());
    if is_known_to_have_holes && let Some(paths) = read_with_holes(origin, text, given) {
        return Ok(paths);
    }

    let are_tours = |paths: &[Written]| paths.iter().all(Written::is_tour);
    match read_plainly(origin, text, given) {
        Ok(paths) if are_tours(&paths) => Ok(paths),
        Ok(paths) => match read_with_holes(origin, text, given) {
            Some(with_holes) if are_tours(&with_holes) => Ok(with_holes),
            _ => Ok(paths),
        },
        Err(error) => read_with_holes(origin, text, given).ok_or(error),
    }
}

/// Every path in a text, with no mark taken for a hole.
pub(super) fn read_plainly(origin: &str, text: &str, given: Given<'_>) -> Result<Vec<Written>> {
    parts::read(&scan::scan(origin, text)?, given)
}

/// The paths with marks taken for holes, if there are such marks and they give sound grids.
fn read_with_holes(origin: &str, text: &str, given: Given<'_>) -> Option<Vec<Written>> {
    let paths = read_plainly(origin, &holes::with_holes_marked(text)?, given).ok()?;
    let are_sound = paths.iter().all(|path| path.is_grid && path.misnumbered.is_none());
    are_sound.then_some(paths)
}
