//! The tables of counts, and their default figures.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Census, Tally, Total};
use crate::chart::{Chart, Combine};
use crate::count::Isometry;
use crate::error::Result;
use crate::format::table::Tables;
use crate::kind::Findings;
use crate::report::{Figure, Folder, Gallery};
use crate::text;

const COUNTS: &[&str] = &[
    "board",
    "width",
    "height",
    "family",
    "closed_undirected",
    "closed_directed",
    "open_undirected",
    "open_directed",
    "closed_log10",
    "open_log10",
    "closed_method",
    "open_method",
];
/// The symmetries are in the order of [`Isometry::ALL`].
const SYMMETRIC: &[&str] = &[
    "board",
    "closed_undirected",
    "half_turn",
    "quarter_turn",
    "left_right",
    "top_bottom",
    "diagonal",
    "classes",
];
const STARTS: &[&str] = &["board", "x", "y", "open_directed"];

pub(super) const GALLERY: Gallery = Gallery {
    tables: &[("counts", COUNTS), ("symmetric", SYMMETRIC), ("starts", STARTS)],
    figures,
    ..Gallery::EMPTY
};

pub(super) fn write(census: &Census, tallies: &[Tally<'_>], tables: &Tables) -> Result<Findings> {
    write_counts(tallies, tables)?;
    if census.entries.iter().any(|entry| entry.symmetric.is_some()) {
        write_symmetric(tallies, tables)?;
    }
    if census.entries.iter().any(|entry| entry.per_start.is_some()) {
        write_starts(tallies, tables)?;
    }
    let failures = tallies.iter().flat_map(Tally::contradictions).collect();
    Ok(Findings { digest: digest(tallies), failures })
}

fn write_counts(tallies: &[Tally<'_>], tables: &Tables) -> Result<()> {
    let mut table = tables.create("counts", COUNTS)?;
    for Tally { board, closed, open, .. } in tallies {
        let (width, height) = (board.width(), board.height());
        table.cells(&[board, &width, &height, &format!("{}xn", width.min(height))])?;
        let totals = [closed.as_ref(), open.as_ref()];
        for total in totals {
            table.cells(&[&total.map(|of| &of.undirected), &total.map(|of| &of.directed)])?;
        }
        let logs = totals.map(|total| total.and_then(|of| log10(&of.undirected)));
        let methods = totals.map(|total| total.map(|of| of.counter.to_string()));
        table.row(&[&logs[0], &logs[1], &methods[0], &methods[1]])?;
    }
    table.finish()
}

fn write_symmetric(tallies: &[Tally<'_>], tables: &Tables) -> Result<()> {
    let mut table = tables.create("symmetric", SYMMETRIC)?;
    for tally in tallies.iter().filter(|tally| !tally.symmetric.is_empty()) {
        table.cells(&[&tally.board, &tally.closed.as_ref().map(|total| &total.undirected)])?;
        for symmetry in Isometry::ALL {
            let fixed = tally.symmetric.iter().find(|fixed| fixed.0 == symmetry);
            table.cells(&[&fixed.map(|fixed| fixed.1)])?;
        }
        table.row(&[&tally.classes()])?;
    }
    table.finish()
}

fn write_starts(tallies: &[Tally<'_>], tables: &Tables) -> Result<()> {
    let mut table = tables.create("starts", STARTS)?;
    for tally in tallies {
        for (start, tours) in &tally.starts {
            table.row(&[&tally.board, &start.x, &start.y, tours])?;
        }
    }
    table.finish()
}

/// Counts outgrow the reals that charts and spreadsheets use, and their logarithms do not.
fn log10(number: &BigUint) -> Option<f64> {
    let dropped = number.bits().saturating_sub(64);
    let leading = (number >> dropped).to_f64().filter(|&leading| leading > 0.0)?;
    Some(libm::log10(leading) + dropped as f64 * std::f64::consts::LOG10_2)
}

/// The counts of the last few boards, which tend to be the largest.
fn digest(tallies: &[Tally<'_>]) -> Vec<String> {
    const MOST_SHOWN: usize = 3;
    let mut lines = Vec::new();
    if tallies.len() > MOST_SHOWN {
        lines.push(format!(
            "{} counted, ending with:",
            text::counted(tallies.len() as u64, "board")
        ));
    }
    for Tally { board, closed, open, .. } in &tallies[tallies.len().saturating_sub(MOST_SHOWN)..] {
        for (sort, total) in [("closed", closed), ("open", open)] {
            let Some(Total { undirected, directed, .. }) = total else { continue };
            let (undirected, directed) = (briefly(undirected), briefly(directed));
            lines.push(format!(
                "{board}, {sort} tours: {undirected} undirected, {directed} directed"
            ));
        }
    }
    lines
}

fn briefly(number: &BigUint) -> String {
    match log10(number) {
        Some(power @ 24.0..) => format!("about 10^{power:.1}"),
        _ => text::grouped(number),
    }
}

fn figures(folder: &Folder<'_>) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    if folder.distinct("counts", ["board"])?.len() > 1 {
        figures.extend(["closed", "open"].map(growth));
    }
    for [board] in folder.distinct("starts", ["board"])? {
        let chart = Chart::heat_map("starts", "x", "y", "open_directed")
            .matching("board", &board)
            .value_label("Directed open tours");
        let caption = format!("The directed open tours of {board} from each square.");
        figures.push(Figure::chart(format!("starts-{board}"), caption, chart));
    }
    Ok(figures)
}

fn growth(sort: &str) -> Figure {
    let column = format!("{sort}_log10");
    let chart = Chart::line("counts", "max(width, height)")
        .y(column.as_str())
        .series("family")
        .filter(format!("{column} >= 0"))
        // A board and its transpose are one point.
        .combine(Combine::Max)
        .labels("Longer side, n", format!("Undirected {sort} tours (log10)"));
    let caption = format!("How the number of {sort} tours grows. Boards with none are left out.");
    Figure::chart(sort, caption, chart)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_beyond_the_reals_has_a_logarithm_and_zero_has_none() {
        assert!((log10(&BigUint::from(10u8).pow(5000)).unwrap() - 5000.0).abs() < 1e-9);
        assert_eq!(log10(&1000u32.into()), Some(3.0));
        assert_eq!(log10(&BigUint::ZERO), None);
    }
}
