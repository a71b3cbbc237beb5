//! All that is made from a folder's tables: figures, typeset tables, claims and the report.

mod block;
pub(crate) mod board_charts;
mod chart_keys;
mod claim;
mod digits;
mod escape;
mod figures;
mod gallery;
mod grid;
mod html;
mod names;
mod output;
mod overlay;
mod print;
mod schema;
pub(crate) mod size_charts;
mod typeset;

use std::path::Path;

use crate::error::{Error, Result};
use crate::format::keys::{Keys, Node};
use crate::text;
use block::FigureBlock;
use claim::{Claim, Verdict};
use html::Listing;
use names::Stems;
use output::{Output, Published};
use typeset::{Excerpt, TableBlock};

pub(crate) use crate::chart::ImageFormat;
pub(crate) use gallery::{Draw, Figure, FigureType, Folder, Gallery};
pub(crate) use html::FILE as REPORT_FILE;
pub(crate) use print::Print;

/// The top-level keys that say how results are shown. They never change what is computed.
pub(crate) const KEYS: &[&str] = &["figure", "figures", "table", "claim"];

/// The most blocks of one sort.
const MAX_BLOCKS: usize = 1000;

/// The checked `[figures]` table and `[[figure]]`, `[[table]]` and `[[claim]]` blocks of an experiment.
pub(crate) struct Publication {
    gallery: &'static Gallery,
    /// For every figure.
    print: Print,
    /// Whether the default figures are drawn.
    defaults: bool,
    figures: Vec<FigureBlock>,
    tables: Vec<TableBlock>,
    claims: Vec<Claim>,
}

/// What to publish, and where.
pub(crate) struct Request<'a> {
    /// The folder that holds the tables.
    pub source: &'a Path,
    /// The file names of the study's tables, the main one first.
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

impl Publication {
    /// Checks the blocks; paths in them are relative to `base`.
    pub fn parse(keys: &Keys, gallery: &'static Gallery, base: &Path) -> Result<Publication> {
        let general = print::general_keys(keys)?;
        let defaults =
            general.and_then(|keys| keys.get("defaults")).map(Node::boolean).transpose()?;
        let (mut figure_stems, mut table_stems) = (Stems::default(), Stems::default());
        Ok(Publication {
            gallery,
            print: Print::for_all_figures(keys)?,
            defaults: defaults.unwrap_or(true),
            figures: blocks(keys, "figure", |node| {
                FigureBlock::parse(node, gallery, base, &mut figure_stems)
            })?,
            tables: blocks(keys, "table", |node| {
                TableBlock::parse(node, gallery, &mut table_stems)
            })?,
            claims: blocks(keys, "claim", |node| Claim::parse(node, gallery))?,
        })
    }

    /// The name and text of each file that keeps an overlay's points, so that a result folder needs
    /// nothing outside it.
    pub fn overlay_copies(&self) -> impl Iterator<Item = &(String, String)> {
        let overlays = self.figures.iter().flat_map(|block| &block.adjustments.overlays);
        overlays.filter_map(|overlay| overlay.copy.as_ref())
    }

    /// Makes all that can be made; [`Published::error`] tells of what cannot.
    pub fn publish(&self, request: &Request<'_>) -> Published {
        let folder = Folder { path: request.source, tables: request.tables, gallery: self.gallery };
        let mut output = Output { folder: request.target, published: Published::default() };
        self.overlay_copies().for_each(|(name, points)| output.write(name, points.as_bytes()));
        let verdicts = if request.partial { Vec::new() } else { self.judge(&folder, &mut output) };
        let drawn = request.figures.then(|| figures::publish(self, request, &folder, &mut output));
        let shown = drawn.and_then(|drawn| output.part(drawn)).unwrap_or_default();
        let mut listings = self.typeset(request, &folder, &mut output);
        for table in folder.names() {
            let grid = output.part(Excerpt::head(table, html::ROWS).grid(&folder));
            listings.extend(grid.map(|grid| Listing::of_table(table, grid)));
        }
        output.write(html::FILE, html::page(request, &verdicts, &shown, &listings).as_bytes());
        output.published
    }

    fn judge(&self, folder: &Folder<'_>, output: &mut Output<'_>) -> Vec<Verdict<'_>> {
        let verdicts = output.part(claim::judge(&self.claims, folder)).unwrap_or_default();
        if !verdicts.is_empty() {
            output.write(claim::FILE, &claim::tabulate(&verdicts));
            let failing = verdicts.iter().filter(|verdict| !verdict.holds);
            output.published.failures.extend(failing.map(Verdict::to_string));
            let holding = verdicts.len() - output.published.failures.len();
            let claims = text::counted(verdicts.len() as u64, "claim");
            let verb = if holding == 1 { "holds" } else { "hold" };
            output.published.digest.push(format!("{holding} of {claims} {verb}."));
        }
        verdicts
    }

    fn typeset(
        &self,
        request: &Request<'_>,
        folder: &Folder<'_>,
        output: &mut Output<'_>,
    ) -> Vec<Listing> {
        let mut listings = Vec::new();
        for block in &self.tables {
            let blame =
                |error: Error| error.within(format!("table {}", block.name)).at(&block.place);
            let Some(grid) = output.part(block.excerpt.grid(folder).map_err(blame)) else {
                continue;
            };
            if grid.len() == 0 && !request.partial {
                output.notice(format!("the table {} has no rows: check its `where`", block.name));
            }
            for (file, text) in block.files(&grid, request.partial) {
                output.write(&file, text.as_bytes());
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
