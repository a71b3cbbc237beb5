//! All that is made from a folder's tables: fits, values, claims, figures, typeset tables and the
//! report. They are made in that order, and each can read the tables of those before it.

// The blocks.
mod block;
mod chart_keys;
mod claim;
mod fit;
mod overlay;
mod print;
mod quantity;
mod typeset;
mod value;

// What they are checked against, and read.
mod catalog;
mod context;
mod counts;
mod folder;
mod names;
mod outputs;
mod scope;

// What is made of them.
mod digits;
mod escape;
mod excerpt;
mod figures;
mod fit_rows;
mod fitting;
mod grid;
mod html;
mod latex_values;
mod write;
mod writer;

// For the kinds' default figures.
pub(crate) mod board_charts;
pub(crate) mod rule_charts;
pub(crate) mod share_charts;
pub(crate) mod size_charts;

use std::path::Path;

use crate::error::Result;
use crate::format::board::BoardFiles;
use crate::format::keys::{Keys, Node};
use crate::format::table::RowType;
use crate::text;
use block::FigureBlock;
use claim::Claim;
use context::BlockContext;
use fit::FitBlock;
use fit_rows::FitRow;
use names::Stems;
use print::FigureSettings;
use typeset::TableBlock;
use value::{ValueBlock, ValueRow};

pub(crate) use crate::chart::ImageFormat;
pub(crate) use catalog::Catalog;
pub(crate) use claim::false_claims;
pub(crate) use context::FileCopy;
pub(crate) use folder::TableFolder;
pub(crate) use html::FILE as REPORT_FILE;
pub(crate) use names::plain as plain_name;
pub(crate) use outputs::{DrawFigure, Figure, FigureType, Outputs};
pub(crate) use write::ReportRequest;

/// The top-level keys that say how results are shown. They never change what is computed.
pub(crate) const KEYS: &[&str] = &["figure", "figures", "table", "claim", "fit", "value"];

/// The most blocks of one sort.
const MAX_BLOCKS: usize = 1000;

/// The checked blocks of an experiment.
#[derive(Default)]
pub(crate) struct Report {
    catalog: Catalog,
    settings: FigureSettings,
    fits: Vec<FitBlock>,
    values: Vec<ValueBlock>,
    claims: Vec<Claim>,
    figures: Vec<FigureBlock>,
    tables: Vec<TableBlock>,
}

impl Report {
    /// Checks the blocks; paths in them are relative to `base`.
    pub fn parse(
        keys: &Keys,
        mut catalog: Catalog,
        base: &Path,
        files: &BoardFiles<'_>,
    ) -> Result<Report> {
        let settings = FigureSettings::parse(keys, base)?;
        let [mut fit_names, mut value_names, mut figure_stems, mut table_stems] =
            [(); 4].map(|()| Stems::new(&catalog));
        let fits = blocks(keys, "fit", |node| FitBlock::parse(node, &catalog, &mut fit_names))?;
        if !fits.is_empty() {
            catalog.add_table(FitRow::SCHEMA);
        }
        let values =
            blocks(keys, "value", |node| ValueBlock::parse(node, &catalog, &mut value_names))?;
        if !values.is_empty() {
            catalog.add_table(ValueRow::SCHEMA);
            table_stems.take(value::STEM);
        }
        let context = BlockContext { catalog: &catalog, base, files, fits: &fits };
        let figures =
            blocks(keys, "figure", |node| FigureBlock::parse(node, context, &mut figure_stems))?;
        let tables =
            blocks(keys, "table", |node| TableBlock::parse(node, &catalog, &mut table_stems))?;
        let claims = blocks(keys, "claim", |node| Claim::parse(node, &catalog))?;
        for key in ["figure", "table"].into_iter().filter(|_| settings.typeface.has_math) {
            keys.read(key, |node| context::check_math(node, key == "figure"))?;
        }
        Ok(Report { catalog, settings, fits, values, claims, figures, tables })
    }

    /// One with no blocks, which draws the default figures of other `outputs` in the style of this.
    pub fn of_defaults(&self, outputs: &'static Outputs) -> Report {
        let mut catalog = Catalog::new(Vec::new(), self.catalog.heuristics.clone());
        catalog.add_outputs(outputs);
        let settings = FigureSettings { omits_defaults: false, ..self.settings.clone() };
        Report { catalog, settings, ..Report::default() }
    }

    /// The copies of the user's files that its figures need.
    pub fn copies(&self) -> impl Iterator<Item = &FileCopy> {
        self.figures.iter().flat_map(FigureBlock::copies).chain(&self.settings.font_copy)
    }

    /// The names of the tables that its blocks can read.
    pub fn tables(&self) -> impl Iterator<Item = &'static str> {
        self.catalog.tables.iter().map(|columns| columns.table)
    }
}

fn blocks<T>(keys: &Keys, key: &str, parse: impl FnMut(&Node) -> Result<T>) -> Result<Vec<T>> {
    let nodes = keys.get(key).map_or(&[][..], Node::items);
    if let Some(node) = nodes.get(MAX_BLOCKS) {
        let limit = text::grouped(MAX_BLOCKS);
        return Err(node
            .error(format!("an experiment has at most {limit} [[{key}]] blocks"))
            .fix("split it"));
    }
    nodes.iter().map(parse).collect()
}
