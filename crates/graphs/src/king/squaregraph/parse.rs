//! The two spellings of a squaregraph: a face on each line, or a drawn polyomino.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use crate::board::drawing::{FILLED, is_comment, is_drawn};
use crate::king::Point;
use crate::king::layouts::UNIT;

const MAX_FACES: usize = 250_000;

/// The most lines and columns of a polyomino. Its coordinates then fit the crossing counter.
const MAX_EXTENT: usize = 1_000_000;

/// Quadrilaterals, not yet known to fit together.
#[derive(Default)]
pub(super) struct Faces {
    /// One for each vertex.
    pub names: Vec<String>,
    /// Each face's four different vertices, in order round it.
    pub corners: Vec<[u32; 4]>,
    /// The line that each face is on.
    lines: Vec<usize>,
    /// Where the vertices are, if the faces were drawn.
    pub grid: Option<Vec<Point>>,
}

/// A line's number and its text.
type NumberedLine<'a> = (usize, &'a str);

impl Faces {
    pub fn parse(text: &str) -> Result<Faces> {
        let lines = (1..).zip(text.lines()).map(|(number, line)| (number, line.trim_end()));
        let lines = lines.filter(|(_, line)| !is_comment(line));
        let faces = match lines.clone().find(|(_, line)| !line.is_empty()) {
            Some((_, first)) if first.chars().all(is_drawn) || first.contains('#') => {
                Faces::drawn(lines)?
            }
            _ => Faces::listed(lines)?,
        };
        if faces.corners.is_empty() {
            return Err(Error::new("there is no face").fix(
                "give four vertices on each line, as in `a b c d`, or draw a polyomino with #",
            ));
        }
        Ok(faces)
    }

    fn listed<'a>(lines: impl Iterator<Item = NumberedLine<'a>>) -> Result<Faces> {
        let mut faces = Faces::default();
        let mut numbers = FxHashMap::default();
        for (number, line) in lines {
            let within = |error: Error| error.within(format!("line {number}"));
            let Some(names) = face(line).map_err(within)? else { continue };
            check_count(faces.corners.len())?;
            faces.lines.push(number);
            faces.corners.push(names.map(|name| {
                *numbers.entry(name).or_insert_with(|| {
                    faces.names.push(name.into());
                    faces.names.len() as u32 - 1
                })
            }));
        }
        Ok(faces)
    }

    /// The vertices are named `x,y` and numbered as the squares of a board are.
    fn drawn<'a>(lines: impl Iterator<Item = NumberedLine<'a>>) -> Result<Faces> {
        let mut cells: Vec<(usize, usize)> = Vec::new();
        for (number, line) in lines {
            for (column, mark) in (1..).zip(line.chars()) {
                let at =
                    |cause: String| Error::new(format!("line {number}, column {column}: {cause}"));
                if !is_drawn(mark) {
                    let shown = mark.escape_debug();
                    return Err(at(format!("`{shown}` has no meaning in a polyomino")).fix(
                        "write # for a face and . for none, or list four vertices on every line",
                    ));
                }
                if number.max(column) > MAX_EXTENT {
                    let limit = text::grouped(MAX_EXTENT);
                    return Err(at(format!("a polyomino has at most {limit} lines and columns"))
                        .fix("remove the empty space round it"));
                }
                if FILLED.contains(&mark) {
                    check_count(cells.len())?;
                    cells.push((number, column));
                }
            }
        }
        let bottom = cells.last().map_or(0, |&(line, _)| line);
        let left = cells.iter().map(|&(_, column)| column).min().unwrap_or(0);
        let corners_of = |&(line, column): &(usize, usize)| {
            let y = (bottom - line) as i32 + 1;
            let x = (column - left) as i32 + 1;
            [(y, x), (y, x + 1), (y + 1, x + 1), (y + 1, x)]
        };
        let mut vertices: Vec<(i32, i32)> = cells.iter().flat_map(corners_of).collect();
        vertices.sort_unstable();
        vertices.dedup();
        let number = |corner| vertices.partition_point(|&vertex| vertex < corner) as u32;
        Ok(Faces {
            names: vertices.iter().map(|(y, x)| format!("{x},{y}")).collect(),
            corners: cells.iter().map(|cell| corners_of(cell).map(number)).collect(),
            lines: cells.iter().map(|&(line, _)| line).collect(),
            grid: Some(vertices.iter().map(|&(y, x)| Point::new(x * UNIT, y * UNIT)).collect()),
        })
    }

    /// A vertex, for a message.
    pub fn vertex(&self, vertex: u32) -> String {
        format!("`{}`", text::excerpt(&self.names[vertex as usize]))
    }

    /// A face, for a message.
    pub fn face(&self, face: usize) -> String {
        let names = self.corners[face].map(|vertex| text::excerpt(&self.names[vertex as usize]));
        format!("the face `{}` (line {})", names.join(" "), self.lines[face])
    }
}

fn check_count(so_far: usize) -> Result<()> {
    if so_far < MAX_FACES {
        return Ok(());
    }
    Err(Error::new(format!("a squaregraph may have at most {} faces", text::grouped(MAX_FACES)))
        .fix("use a smaller one; a rectangle can be given as a board instead"))
}

/// The four names on a line; `None` if it has none. Commas part names unless spaces part four
/// already, as in `1,1 2,1 2,2 1,2`.
fn face(line: &str) -> Result<Option<[&str; 4]>> {
    let split = |commas: bool| -> Vec<&str> {
        let parts = line
            .split(|c: char| c.is_whitespace() || ";\"()[]".contains(c) || (commas && c == ','));
        parts.map(|part| part.trim_matches(',')).filter(|name| !name.is_empty()).collect()
    };
    let spaced = split(false);
    let parted = split(true);
    let shown = text::excerpt(line.trim());
    let names: [&str; 4] = match (&spaced[..], &parted[..]) {
        ([], _) => return Ok(None),
        (&[a, b, c, d], _) | (_, &[a, b, c, d]) => [a, b, c, d],
        _ => {
            let count = if spaced.len() > 1 { spaced.len() } else { parted.len() };
            return Err(Error::new(format!("the face `{shown}` needs 4 vertices and has {count}"))
                .fix(
                    "list each quadrilateral's vertices in order round it; begin a remark with #",
                ));
        }
    };
    let allowed = |c: char| c.is_alphanumeric() || "_-.,'".contains(c);
    if let Some(name) = names.iter().find(|name| !name.chars().all(allowed)) {
        return Err(Error::new(format!("`{}` cannot name a vertex", text::excerpt(name)))
            .fix("use letters, digits and _ - . , '"));
    }
    if let Some(at) = (1..4).find(|&at| names[..at].contains(&names[at])) {
        let name = text::excerpt(names[at]);
        return Err(Error::new(format!("the face `{shown}` has the vertex `{name}` twice"))
            .fix("give four different vertices"));
    }
    Ok(Some(names))
}
