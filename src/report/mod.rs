//! All that is made from a folder's tables: figures, typeset tables, claims and the report.

mod block;
pub(crate) mod board_charts;
mod catalog;
mod chart_keys;
mod claim;
mod digits;
mod escape;
mod figures;
mod grid;
mod html;
mod names;
mod outputs;
mod overlay;
mod print;
pub(crate) mod rule_charts;
pub(crate) mod size_charts;
mod typeset;
mod writer;

use std::path::Path;

use crate::error::{Error, Result};
use crate::format::board::BoardFiles;
use crate::format::keys::{Keys, Node};
use crate::text;
use block::FigureBlock;
use claim::{Claim, ClaimRow};
use html::Listing;
use names::Stems;
use typeset::{Excerpt, TableBlock};
use writer::{ReportSummary, Writer};

pub(crate) use crate::chart::ImageFormat;
pub(crate) use catalog::Catalog;
pub(crate) use html::FILE as REPORT_FILE;
pub(crate) use names::plain as plain_name;
pub(crate) use outputs::{DrawFigure, Figure, FigureType, Outputs, TableFolder};
pub(crate) use print::Print;

/// The top-level keys that say how results are shown. They never change what is computed.
pub(crate) const KEYS: &[&str] = &["figure", "figures", "table", "claim"];

/// The most blocks of one sort.
const MAX_BLOCKS: usize = 1000;

/// The checked `[figures]` table and `[[figure]]`, `[[table]]` and `[[claim]]` blocks of an experiment.
pub(crate) struct Report {
    catalog: Catalog,
    /// For every figure.
    print: Print,
    /// Whether the default figures are drawn.
    defaults: bool,
    figures: Vec<FigureBlock>,
    tables: Vec<TableBlock>,
    claims: Vec<Claim>,
}

/// What to make a report of, and where.
pub(crate) struct ReportRequest<'a> {
    /// The folder that holds the tables.
    pub source: &'a Path,
    /// The file names of the experiment's tables, the main one first.
    pub tables: &'a [String],
    /// The folder that takes all that is made from them. It holds nothing of the user's.
    pub target: &'a Path,
    pub title: &'a str,
    pub description: Option<&'a str>,
    /// False with `--no-figures`.
    pub figures: bool,
    /// From `--format`: drawn beside the formats that the experiment asks for.
    pub formats: &'a [ImageFormat],
    /// The files that are left from the last time, so that no format of a figure goes stale.
    pub earlier: &'a [String],
    /// The run is unfinished: figures say so, and claims are not judged.
    pub partial: bool,
    /// Names and values for the report: version, CPU, times.
    pub provenance: &'a [(String, String)],
    /// The command that makes this folder again.
    pub command: &'a str,
}

impl Report {
    /// Checks the blocks; paths in them are relative to `base`.
    pub fn parse(
        keys: &Keys,
        catalog: Catalog,
        base: &Path,
        files: &BoardFiles<'_>,
    ) -> Result<Report> {
        let general = print::general_keys(keys)?;
        let defaults =
            general.and_then(|keys| keys.get("defaults")).map(Node::boolean).transpose()?;
        let (mut figure_stems, mut table_stems) = (Stems::default(), Stems::default());
        Ok(Report {
            print: Print::for_all_figures(keys)?,
            defaults: defaults.unwrap_or(true),
            figures: blocks(keys, "figure", |node| {
                FigureBlock::parse(node, &catalog, (base, files), &mut figure_stems)
            })?,
            tables: blocks(keys, "table", |node| {
                TableBlock::parse(node, &catalog, &mut table_stems)
            })?,
            claims: blocks(keys, "claim", |node| Claim::parse(node, &catalog))?,
            catalog,
        })
    }

    /// The name and text of each file that keeps an overlay's points, so that a result folder needs
    /// nothing outside it.
    pub fn overlay_copies(&self) -> impl Iterator<Item = &(String, String)> {
        let overlays = self.figures.iter().flat_map(|block| &block.adjustments.overlays);
        overlays.filter_map(|overlay| overlay.copy.as_ref())
    }

    /// Makes all that can be made; [`ReportSummary::error`] tells of what cannot.
    pub fn write(&self, request: &ReportRequest<'_>) -> ReportSummary {
        let folder =
            TableFolder { path: request.source, tables: request.tables, catalog: &self.catalog };
        let mut writer = Writer { folder: request.target, made: ReportSummary::default() };
        self.overlay_copies().for_each(|(name, points)| writer.write(name, points.as_bytes()));
        let judgements =
            if request.partial { Vec::new() } else { self.judge(&folder, &mut writer) };
        let drawn = request.figures.then(|| figures::write(self, request, &folder, &mut writer));
        let shown = drawn.and_then(|drawn| writer.part(drawn)).unwrap_or_default();
        let mut listings = self.typeset(request, &folder, &mut writer);
        for table in folder.names() {
            let grid = writer.part(Excerpt::head(table, html::ROWS).grid(&folder));
            listings.extend(grid.map(|grid| Listing::of_table(table, grid)));
        }
        writer.write(html::FILE, html::page(request, &judgements, &shown, &listings).as_bytes());
        writer.made
    }

    fn judge(&self, folder: &TableFolder<'_>, writer: &mut Writer<'_>) -> Vec<ClaimRow> {
        let judgements = writer.part(claim::judge(&self.claims, folder)).unwrap_or_default();
        if !judgements.is_empty() {
            writer.write_table(&judgements);
            let failing = judgements.iter().filter(|judgement| !judgement.holds);
            writer.made.failures.extend(failing.map(ClaimRow::to_string));
            let holding = judgements.len() - writer.made.failures.len();
            let claims = text::counted(judgements.len() as u64, "claim");
            let verb = if holding == 1 { "holds" } else { "hold" };
            writer.made.digest.push(format!("{holding} of {claims} {verb}."));
        }
        judgements
    }

    fn typeset(
        &self,
        request: &ReportRequest<'_>,
        folder: &TableFolder<'_>,
        writer: &mut Writer<'_>,
    ) -> Vec<Listing> {
        let mut listings = Vec::new();
        for block in &self.tables {
            let blame =
                |error: Error| error.within(format!("table {}", block.name)).at(&block.place);
            let Some(grid) = writer.part(block.excerpt.grid(folder).map_err(blame)) else {
                continue;
            };
            if grid.len() == 0 && !request.partial {
                writer.notice(format!("the table {} has no rows: check its `where`", block.name));
            }
            for (file, text) in block.files(&grid, request.partial) {
                writer.write(&file, text.as_bytes());
            }
            let remark = block.caption.clone().unwrap_or_default();
            listings.push(Listing { heading: block.name.clone(), remark, grid });
        }
        listings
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
