//! Reading the graphs of a stored experiment as the second release read them.
//!
//! That release took a start such as `v1` for the square that those letters spell, even if a vertex
//! had the name.

use knightlab_base::keys::Node;
use knightlab_base::text;
use knightlab_graphs::format::board::BoardFiles;

use crate::experiment::Source;
use crate::experiment::source::INPUTS_KEY;

/// Marks the inputs of a stored experiment in which a start such as `v1` is a vertex's name.
pub(crate) const STARTS_BY_NAME: &str = "starts_by_name";

/// The keys whose values may hold starts.
const KEYS_WITH_STARTS: [&str; 3] = ["starts", "confirm", "tour"];

/// Makes `files` give a stored experiment the graphs and starts that it was stored with.
pub(crate) fn read_as_stored<'a>(
    files: BoardFiles<'a>,
    source: &Source,
    overrides: &[String],
) -> BoardFiles<'a> {
    // Starts among the overrides have just been typed, so they have today's meaning.
    let prefers_squares =
        is_stored_without_mark(source) && !overrides.iter().any(|option| sets_starts(option));
    super::accept_stored_edge_lists(files, source).preferring_squares(prefers_squares)
}

/// The fields to store with each input, so that [`read_as_stored`] reads it as `files` just has.
pub(crate) fn marks_for_inputs(files: &BoardFiles<'_>) -> toml::Table {
    let mut marks = toml::Table::new();
    if files.has_preferred_a_name() {
        marks.insert(STARTS_BY_NAME.into(), true.into());
    }
    marks
}

fn is_stored_without_mark(source: &Source) -> bool {
    let Some(inputs) = source.keys.get(INPUTS_KEY) else { return false };
    let is_marked =
        |entry: &Node| entry.any_table().is_ok_and(|fields| fields.get(STARTS_BY_NAME).is_some());
    !inputs.items().iter().any(is_marked)
}

fn sets_starts(assignment: &str) -> bool {
    let key = assignment.split('=').next().unwrap_or_default();
    KEYS_WITH_STARTS.contains(&text::fold(key).as_str())
}
