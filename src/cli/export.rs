//! Printing a graph for other programs.

use std::io::{self, BufWriter, Write};

use super::say;
use crate::error::Result;
use crate::format::graph::{Export, GraphFormat};
use crate::stop::Stop;

pub(super) fn print(export: &Export<'_>, format: GraphFormat) -> Result<()> {
    if format == GraphFormat::Edges
        && let Some(lone) = export.graph.degree_distribution(&Stop::default())?.get(&0)
    {
        say!(
            "note: an edge list leaves out vertices with no edge ({lone} here); GraphML and DOT keep them"
        );
    }
    let mut out = BufWriter::new(io::stdout().lock());
    export.write(format, &mut out)?;
    Ok(out.flush()?)
}
