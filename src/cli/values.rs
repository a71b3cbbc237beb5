//! The values that options take from types of the lower layers, which know nothing of clap.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::chart::ImageFormat;
use crate::format::graph::GraphFormat;
use crate::format::tour::Notation;

impl ValueEnum for ImageFormat {
    fn value_variants<'a>() -> &'a [ImageFormat] {
        &ImageFormat::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ValueEnum for Notation {
    fn value_variants<'a>() -> &'a [Notation] {
        &[Notation::Grid, Notation::Csv, Notation::Moves]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Notation::Grid => (
                "grid",
                "Each square's number, from 1, with the top row first; a graph's vertices are listed",
            ),
            Notation::Csv => ("csv", "The columns step, x and y, and z on a box"),
            Notation::Moves => {
                ("moves", "One square on each line: a1, or x,y on a box or a board wider than 26")
            }
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl ValueEnum for GraphFormat {
    fn value_variants<'a>() -> &'a [GraphFormat] {
        &[
            GraphFormat::Edges,
            GraphFormat::Graphml,
            GraphFormat::Dot,
            GraphFormat::Graph6,
            GraphFormat::Tsplib,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            GraphFormat::Edges => ("edges", "Two vertex names on each line"),
            GraphFormat::Graphml => ("graphml", "GraphML, with each vertex's x and y"),
            GraphFormat::Dot => ("dot", "Graphviz's language, with positions for `neato`"),
            GraphFormat::Graph6 => ("graph6", "One line, as nauty reads it"),
            GraphFormat::Tsplib => {
                ("tsplib", "A Hamiltonian cycle problem, for solvers such as LKH")
            }
        };
        Some(PossibleValue::new(name).help(help))
    }
}
