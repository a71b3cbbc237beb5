//! Matrix Market: a square matrix, whose entries that are not 0 are the edges.

use knightlab_base::{Error, Result, parse};

use crate::format::graph::collector::{self, EdgeCollector};
use crate::format::graph::{GraphFile, GraphsInFile};

const EXPECTED: &str = "begin with `%%MatrixMarket matrix coordinate pattern symmetric`, give the \
                        numbers of rows, columns and entries, and then the row and column of each";

/// What the first line says.
#[derive(Clone, Copy)]
struct Banner {
    /// Whether every entry is written out, column by column, without its row and column.
    is_array: bool,
    stored: StoredEntries,
}

/// The part of the matrix that the file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StoredEntries {
    Whole,
    /// The diagonal, and all below it.
    LowerTriangle,
    BelowDiagonal,
}

/// Whether a file begins with the banner. Some collections write it with one `%`.
pub(in crate::format::graph) fn is_evident(file: GraphFile<'_>) -> bool {
    file.lines().next().is_some_and(|(_, line)| {
        let word = line.split_whitespace().next().unwrap_or_default();
        word.starts_with('%') && word.trim_start_matches('%').eq_ignore_ascii_case("MatrixMarket")
    })
}

impl Banner {
    fn read(line: &str) -> Result<Banner> {
        let lower = line.to_lowercase();
        let [_, "matrix", format, _, symmetry] = lower.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(collector::bad_line(line, EXPECTED));
        };
        let symmetries = [
            ("general", StoredEntries::Whole),
            ("symmetric", StoredEntries::LowerTriangle),
            ("hermitian", StoredEntries::LowerTriangle),
            ("skew-symmetric", StoredEntries::BelowDiagonal),
        ];
        Ok(Banner {
            is_array: parse::choice("format", format, &[("coordinate", false), ("array", true)])?,
            stored: parse::choice("symmetry", symmetry, &symmetries)?,
        })
    }

    /// Adds the edge of an entry. In a whole matrix it needs the entry across the diagonal too.
    fn join(self, graph: &mut EdgeCollector<'_>, row: u32, column: u32) -> Result<()> {
        match self.stored {
            StoredEntries::Whole => graph.join_one_way(row, column, "a `general` matrix"),
            StoredEntries::LowerTriangle | StoredEntries::BelowDiagonal => graph.join(row, column),
        }
    }

    /// The number of vertices and of entries, from the line under the comments.
    fn size(self, line: &str) -> Result<MatrixSize> {
        let numbers: Vec<u64> = line.split_whitespace().map(parse::count).collect::<Result<_>>()?;
        // An array does not give its number of entries, since that follows from its size.
        if numbers.len() != if self.is_array { 2 } else { 3 } {
            return Err(collector::bad_line(line, EXPECTED));
        }
        let rows = numbers[0];
        let columns = numbers[1];
        if rows != columns {
            return Err(Error::new(format!("a matrix of {rows} by {columns} is not square"))
                .fix("save the adjacency matrix, which has a row and a column for each vertex"));
        }
        let entries = if self.is_array { self.array_entries(rows) } else { numbers[2] };
        Ok(MatrixSize { vertices: rows, entries })
    }

    /// The number of entries that an array of so many rows holds.
    fn array_entries(self, rows: u64) -> u64 {
        let all = rows.saturating_mul(rows);
        match self.stored {
            StoredEntries::Whole => all,
            StoredEntries::LowerTriangle => all.saturating_add(rows) / 2,
            StoredEntries::BelowDiagonal => (all - rows) / 2,
        }
    }

    /// The row and column of each entry of an array, in the order of the file.
    fn array_positions(self, vertices: u32) -> impl Iterator<Item = [u32; 2]> {
        (0..vertices).flat_map(move |column| {
            let first_row = match self.stored {
                StoredEntries::Whole => 0,
                StoredEntries::LowerTriangle => column,
                StoredEntries::BelowDiagonal => column + 1,
            };
            (first_row..vertices).map(move |row| [row, column])
        })
    }
}

/// What the line under the comments says.
struct MatrixSize {
    vertices: u64,
    /// How many lines of entries follow.
    entries: u64,
}

pub(in crate::format::graph) fn read(file: GraphFile<'_>) -> Result<GraphsInFile> {
    let no_graph = || Error::new("the file holds no graph").fix(EXPECTED);
    let (banner_line, banner) = file.lines().next().ok_or_else(no_graph)?;
    let banner = file.locate(banner_line, Banner::read(banner))?;

    let mut lines = file.lines().filter(|(_, line)| !line.starts_with('%'));
    let (size_line, size) = lines.next().ok_or_else(no_graph)?;
    let size = file.locate(size_line, banner.size(size))?;
    let mut graph = file.locate(size_line, EdgeCollector::among(size.vertices))?;
    let listed = lines.clone().count() as u64;
    if listed != size.entries {
        return file.locate(size_line, Err(collector::miscounted(size.entries, "line", listed)));
    }

    if banner.is_array {
        for ((number, line), [row, column]) in
            lines.zip(banner.array_positions(size.vertices as u32))
        {
            if !file.locate(number, is_zero(line.split_whitespace(), line))? {
                file.locate(number, banner.join(&mut graph, row, column))?;
            }
        }
    } else {
        for (number, line) in lines {
            file.locate(number, add_entry(&mut graph, banner, line))?;
        }
    }
    graph.finish(file.name, "Matrix Market")
}

/// Adds the edge of a line that gives a row, a column and perhaps a value.
fn add_entry(graph: &mut EdgeCollector<'_>, banner: Banner, line: &str) -> Result<()> {
    let mut words = line.split_whitespace().peekable();
    let too_short = || collector::bad_line(line, EXPECTED);
    let row = words.next().ok_or_else(too_short)?;
    let column = words.next().ok_or_else(too_short)?;
    let row = graph.numbered(row)?;
    let column = graph.numbered(column)?;

    let has_value = words.peek().is_some();
    if !has_value || !is_zero(words, line)? {
        banner.join(graph, row, column)
    } else if row == column {
        // It makes no difference whether this is a loop, since loops are dropped.
        Ok(())
    } else {
        Err(Error::new("an entry of 0 may be an edge of weight 0, or no edge")
            .fix("leave out the zeros, as SciPy's eliminate_zeros does, or save only the pattern"))
    }
}

/// Whether a value is 0. A complex one has two parts.
fn is_zero<'a>(parts: impl Iterator<Item = &'a str>, line: &str) -> Result<bool> {
    let mut is_zero = true;
    for part in parts {
        is_zero &= part.parse::<f64>().map_err(|_| collector::bad_line(line, EXPECTED))? == 0.0;
    }
    Ok(is_zero)
}
