//! Tables that are built when a thread first needs them, and are then shared.

use std::sync::OnceLock;

use knightlab_base::Result;

/// The value in `cell`, which the first caller builds. If that fails, every caller gets the error.
pub(super) fn get_or_build<T>(
    cell: &OnceLock<Result<T>>,
    build: impl FnOnce() -> Result<T>,
) -> Result<&T> {
    cell.get_or_init(build).as_ref().map_err(Clone::clone)
}
