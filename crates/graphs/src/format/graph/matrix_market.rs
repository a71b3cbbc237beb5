//! Matrix Market: a square matrix, whose entries that are not 0 are the edges.

use knightlab_base::{Error, Result, parse};

use super::edges::{self, Edges};
use super::{GraphFile, Reading};

const EXPECTED: &str = "begin with `%%MatrixMarket matrix coordinate pattern symmetric`, give the \
                        numbers of rows, columns and entries, and then the row and column of each";

/// What the first line says.
#[derive(Clone, Copy)]
struct Banner {
    /// Whether every entry is written out, column by column, without its place.
    is_array: bool,
    stored: Stored,
}

/// The part of the matrix that the file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stored {
    Whole,
    LowerTriangle,
    BelowDiagonal,
}

/// Whether a file begins with the banner. Some collections write it with one `%`.
pub(super) fn is_evident(file: GraphFile<'_>) -> bool {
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
            return Err(edges::bad_line(line, EXPECTED));
        };
        let symmetries = [
            ("general", Stored::Whole),
            ("symmetric", Stored::LowerTriangle),
            ("hermitian", Stored::LowerTriangle),
            ("skew-symmetric", Stored::BelowDiagonal),
        ];
        Ok(Banner {
            is_array: parse::choice("format", format, &[("coordinate", false), ("array", true)])?,
            stored: parse::choice("symmetry", symmetry, &symmetries)?,
        })
    }

    fn join(self, graph: &mut Edges<'_>, row: u32, column: u32) -> Result<()> {
        match self.stored {
            Stored::Whole => graph.join_one_way(row, column, "a `general` matrix"),
            Stored::LowerTriangle | Stored::BelowDiagonal => graph.join(row, column),
        }
    }

    /// The number of vertices and of entries, from the line under the comments.
    fn size(self, line: &str) -> Result<Size> {
        let numbers: Vec<u64> = line.split_whitespace().map(parse::count).collect::<Result<_>>()?;
        let (rows, columns, entries) = match numbers[..] {
            [rows, columns] if self.is_array => (rows, columns, None),
            [rows, columns, entries] if !self.is_array => (rows, columns, Some(entries)),
            _ => return Err(edges::bad_line(line, EXPECTED)),
        };
        if rows != columns {
            return Err(Error::new(format!("a matrix of {rows} by {columns} is not square"))
                .fix("save the adjacency matrix, which has a row and a column for each vertex"));
        }
        let square = rows.saturating_mul(rows);
        let entries = entries.unwrap_or(match self.stored {
            Stored::Whole => square,
            Stored::LowerTriangle => square.saturating_add(rows) / 2,
            Stored::BelowDiagonal => (square - rows) / 2,
        });
        Ok(Size { vertices: rows, entries })
    }

    /// The row and column of each entry of an array, in the order of the file.
    fn places(self, vertices: u32) -> impl Iterator<Item = [u32; 2]> {
        (0..vertices).flat_map(move |column| {
            let first_row = match self.stored {
                Stored::Whole => 0,
                Stored::LowerTriangle => column,
                Stored::BelowDiagonal => column + 1,
            };
            (first_row..vertices).map(move |row| [row, column])
        })
    }
}

struct Size {
    vertices: u64,
    entries: u64,
}

pub(super) fn read(file: GraphFile<'_>) -> Result<Reading> {
    let no_graph = || Error::new("the file holds no graph").fix(EXPECTED);
    let (banner_line, banner) = file.lines().next().ok_or_else(no_graph)?;
    let banner = file.locate(banner_line, Banner::read(banner))?;
    let mut lines = file.lines().filter(|(_, line)| !line.starts_with('%'));
    let (size_line, size) = lines.next().ok_or_else(no_graph)?;
    let size = file.locate(size_line, banner.size(size))?;
    let mut graph = file.locate(size_line, Edges::among(size.vertices))?;
    let listed = lines.clone().count() as u64;
    if listed != size.entries {
        return file.locate(size_line, Err(edges::miscounted(size.entries, "line", listed)));
    }
    if banner.is_array {
        for ((number, line), [row, column]) in lines.zip(banner.places(size.vertices as u32)) {
            if !file.locate(number, is_zero(line.split_whitespace(), line))? {
                file.locate(number, banner.join(&mut graph, row, column))?;
            }
        }
    } else {
        for (number, line) in lines {
            file.locate(number, add_entry(&mut graph, banner, line))?;
        }
    }
    graph.into_reading(file.name, "Matrix Market")
}

fn add_entry(graph: &mut Edges<'_>, banner: Banner, line: &str) -> Result<()> {
    let mut words = line.split_whitespace().peekable();
    let (Some(row), Some(column)) = (words.next(), words.next()) else {
        return Err(edges::bad_line(line, EXPECTED));
    };
    let row = graph.numbered(row)?;
    let column = graph.numbered(column)?;
    if words.peek().is_none() || !is_zero(words, line)? {
        banner.join(graph, row, column)
    } else if row == column {
        Ok(())
    } else {
        Err(Error::new("an entry of 0 may be an edge of weight 0, or no edge")
            .fix("leave out the zeros, as SciPy's eliminate_zeros does, or save only the pattern"))
    }
}

/// Whether the one or two parts of a value are 0.
fn is_zero<'a>(parts: impl Iterator<Item = &'a str>, line: &str) -> Result<bool> {
    let mut is_zero = true;
    for part in parts {
        is_zero &= part.parse::<f64>().map_err(|_| edges::bad_line(line, EXPECTED))? == 0.0;
    }
    Ok(is_zero)
}
