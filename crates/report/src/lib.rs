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
mod folder;
mod names;
mod outputs;
mod scope;
mod vocabulary;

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

pub mod chart;
mod math;

use std::path::Path;

use block::FigureBlock;
pub use catalog::Catalog;
pub use chart::ImageFormat;
use claim::Claim;
pub use claim::false_claims;
use context::BlockContext;
pub use context::FileCopy;
use fit::FitBlock;
use fit_rows::FitRow;
pub use folder::TableFolder;
pub use html::FILE as REPORT_FILE;
use knightlab_base::keys::{Keys, Node};
use knightlab_base::table::RowType;
use knightlab_base::{Result, text};
use names::Stems;
pub(crate) use names::plain as plain_name;
pub(crate) use outputs::ParseDiagram;
pub use outputs::{DrawFigure, Figure, FigureType, Outputs};
use print::FigureSettings;
use typeset::TableBlock;
use value::{ValueBlock, ValueRow};
pub use vocabulary::Vocabulary;
pub use write::ReportRequest;

/// The top-level keys that say how results are shown. They never change what is computed.
pub const KEYS: &[&str] = &["figure", "figures", "table", "claim", "fit", "value"];

/// The most blocks of one sort.
const MAX_BLOCKS: usize = 1000;

/// The checked blocks of an experiment.
#[derive(Default)]
pub struct Report {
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
        parse_diagram: &ParseDiagram<'_>,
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
        let context = BlockContext { catalog: &catalog, base, parse_diagram, fits: &fits };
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
        let mut catalog =
            Catalog::new(self.catalog.vocabulary, Vec::new(), self.catalog.heuristics.clone());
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
