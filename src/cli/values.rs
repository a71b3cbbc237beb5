//! Parsers for options whose values are types of other crates, which know nothing of clap.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use knightlab_graphs::format::graph::GraphFormat;
use knightlab_graphs::format::tour::Notation;
use knightlab_report::chart::ImageFormat;

pub(super) fn image_format() -> impl TypedValueParser<Value = ImageFormat> {
    one_of(ImageFormat::ALL.map(|format| (format, PossibleValue::new(format.name()))))
}

pub(super) fn notation() -> impl TypedValueParser<Value = Notation> {
    let grid =
        "Each square's number, from 1, with the top row first; a graph's vertices are listed";
    let moves = "One square on each line: a1, or x,y on a box or a board wider than 26";
    one_of([
        (Notation::Grid, described("grid", grid)),
        (Notation::Csv, described("csv", "The columns step, x and y, and z on a box")),
        (Notation::Moves, described("moves", moves)),
    ])
}

pub(super) fn graph_format() -> impl TypedValueParser<Value = GraphFormat> {
    let tsplib = "A Hamiltonian cycle problem, for solvers such as LKH";
    one_of([
        (GraphFormat::Edges, described("edges", "Two vertex names on each line")),
        (GraphFormat::Graphml, described("graphml", "GraphML, with each vertex's x and y")),
        (GraphFormat::Dot, described("dot", "Graphviz's language, with positions for `neato`")),
        (GraphFormat::Graph6, described("graph6", "One line, as nauty reads it")),
        (GraphFormat::Tsplib, described("tsplib", tsplib)),
        (GraphFormat::Dimacs, described("dimacs", "A line `p edge`, and a line `e` for each edge")),
    ])
}

fn described(name: &'static str, help: &'static str) -> PossibleValue {
    PossibleValue::new(name).help(help)
}

/// Turns the name of a choice, in any case, into its value.
fn one_of<T, const N: usize>(choices: [(T, PossibleValue); N]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    let names = choices.clone().map(|(_, name)| name);
    PossibleValuesParser::new(names).map(move |given| {
        let chosen = choices.iter().find(|(_, name)| name.matches(&given, true));
        chosen.expect("clap has checked the name").0
    })
}
