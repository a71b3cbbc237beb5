//! Lists of edges and of neighbours. They have no specification, so their separators, headings and
//! columns are worked out from the text.

pub(super) mod adjacency_list;
pub(super) mod edge_list;
mod fields;
