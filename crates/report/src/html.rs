//! `report.html`: one page that needs no other file.

use base64::prelude::{BASE64_STANDARD, Engine};
use knightlab_base::text::{self, xml as html};

use super::ReportRequest;
use super::claim::ClaimRow;
use super::escape::Escaper;
use super::figures::Shown;
use super::grid::TextTable;

pub const FILE: &str = "report.html";

/// How many rows of each result table it shows.
pub(super) const ROWS: usize = 200;

/// A point is drawn this many pixels wide, so that 8-point type is easy to read on a screen.
const ZOOM: f64 = 1.9;

/// A table with its heading and a remark.
pub(super) struct Listing {
    pub heading: String,
    pub remark: String,
    pub grid: TextTable,
}

impl Listing {
    /// Shows the first [`ROWS`] of a table's file.
    pub fn of_table(table: &str, grid: TextTable) -> Listing {
        let rows = text::counted(grid.len() as u64, "row");
        let remark =
            format!("{}{rows}, rounded", if grid.len() == ROWS { "the first " } else { "" });
        Listing { heading: format!("{table}.csv"), remark, grid }
    }
}

pub(super) fn page(
    request: &ReportRequest<'_>,
    judgements: &[ClaimRow],
    figures: &[Shown],
    listings: &[Listing],
    escaper: Escaper,
) -> String {
    let title = html(request.title);
    let warning = "<p class=\"warning\">The run is unfinished: these results are partial, and claims are not judged.</p>\n";
    let description = request
        .description
        .map(|text| format!("<p class=\"description\">{}</p>\n", html(text.trim())));
    let provenance = request.provenance.iter();
    let provenance = provenance
        .map(|(name, value)| format!("<dt>{}</dt><dd>{}</dd>\n", html(name), html(value)));
    let again = format!(
        "<p>From inside this folder, this command makes the same results again:</p>\n<pre>{}</pre>\n<dl>\n{}</dl>\n",
        html(request.command),
        provenance.collect::<String>()
    );
    let body = [
        if request.partial { warning.into() } else { String::new() },
        description.unwrap_or_default(),
        section("Claims", "<table class=\"claims\">", judgements.iter().map(claim), "</table>"),
        section(
            "Figures",
            "<div class=\"figures\">",
            figures.iter().map(|it| figure(it, escaper)),
            "</div>",
        ),
        section("Tables", "", listings.iter().map(|it| listing(it, escaper)), ""),
        section("Provenance", "", [again].into_iter(), ""),
    ];
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{}</body>\n</html>\n",
        include_str!("report.css"),
        body.concat()
    )
}

/// Nothing, if there are no `items`.
fn section(heading: &str, open: &str, items: impl Iterator<Item = String>, close: &str) -> String {
    let items: String = items.collect();
    if items.is_empty() { items } else { format!("<h2>{heading}</h2>\n{open}\n{items}{close}\n") }
}

fn claim(row: &ClaimRow) -> String {
    let ClaimRow { claim, source, table, r#where, condition, rows, holds, evidence } = row;
    let (class, sign) = if *holds { ("holds", '✓') } else { ("fails", '✗') };
    let source = source.as_ref().map(|source| format!(" <small>({})</small>", html(source)));
    let filter = r#where.as_ref().map(|filter| format!(" where <code>{}</code>", html(filter)));
    format!(
        "<tr><td class=\"{class}\">{sign} {class}</td><td>{}{}<br><small><code>{}</code>{}; {} of {table}.csv</small></td><td>{}</td></tr>\n",
        html(claim),
        source.unwrap_or_default(),
        html(condition),
        filter.unwrap_or_default(),
        text::counted(*rows, "row"),
        html(evidence),
    )
}

fn figure(Shown { caption, picture, files }: &Shown, escaper: Escaper) -> String {
    let alt = html(caption);
    let caption = escaper.html(caption);
    let files = html(&files.join(", "));
    format!(
        "<figure style=\"width: {:.0}px\"><img width=\"{:.0}\" height=\"{:.0}\" alt=\"{alt}\" src=\"data:image/svg+xml;base64,{}\">\n\
         <figcaption>{caption} <small><code>{files}</code></small></figcaption></figure>\n",
        picture.width * ZOOM,
        picture.width,
        picture.height,
        BASE64_STANDARD.encode(&picture.svg),
    )
}

fn listing(Listing { heading, remark, grid }: &Listing, escaper: Escaper) -> String {
    format!(
        "<h3>{} <small>{}</small></h3>\n{}",
        html(heading),
        escaper.html(remark),
        grid.html(escaper)
    )
}
