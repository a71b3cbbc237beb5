//! Reading the two ways to write a squaregraph: a face on each line, or a drawn polyomino.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use crate::board::drawing::{FILLED, is_comment, is_drawn};
use crate::king::DrawingPoint;
use crate::king::drawing::UNIT;

/// The most faces that are read.
const MAX_FACES: usize = 250_000;

/// The most lines and columns of a polyomino. Its coordinates are then small enough for crossings
/// to be found exactly.
const MAX_LINES_AND_COLUMNS: usize = 1_000_000;

/// Quadrilaterals, not yet known to fit together.
#[derive(Default)]
pub(super) struct Faces {
    /// The name of each vertex.
    pub names: Vec<String>,
    /// Each face's four different vertices, in order around it.
    pub corners: Vec<[u32; 4]>,
    /// The line that each face is on.
    lines: Vec<usize>,
    /// Where the vertices are, if the faces were drawn.
    pub grid: Option<Vec<DrawingPoint>>,
}

/// A line of the text that is not a comment.
struct ShapeLine<'a> {
    /// Counted from 1.
    number: usize,
    text: &'a str,
}

/// Where a face of a polyomino is in the text. Both numbers are counted from 1.
struct PolyominoCell {
    line: usize,
    column: usize,
}

/// A vertex of a polyomino. The order is that of a board's squares: row by row from the bottom.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PolyominoVertex {
    y: i32,
    x: i32,
}

impl Faces {
    /// The first line that is not blank says whether the faces are drawn or listed.
    pub fn parse(text: &str) -> Result<Faces> {
        let lines = (1..)
            .zip(text.lines())
            .map(|(number, line)| ShapeLine { number, text: line.trim_end() })
            .filter(|line| !is_comment(line.text));
        let first_line = lines.clone().find(|line| !line.text.is_empty());
        let is_polyomino = first_line
            .is_some_and(|line| line.text.chars().all(is_drawn) || line.text.contains('#'));

        let faces = if is_polyomino { Faces::drawn(lines)? } else { Faces::listed(lines)? };
        if faces.corners.is_empty() {
            return Err(Error::new("there is no face").fix(
                "give four vertices on each line, as in `a b c d`, or draw a polyomino with #",
            ));
        }
        Ok(faces)
    }

    /// Reads a face from each line. The vertices are numbered as they first appear.
    fn listed<'a>(lines: impl Iterator<Item = ShapeLine<'a>>) -> Result<Faces> {
        let mut faces = Faces::default();
        let mut vertex_by_name = FxHashMap::default();
        for line in lines {
            let on_this_line = |error: Error| error.within(format!("line {}", line.number));
            let Some(names) = read_face(line.text).map_err(on_this_line)? else { continue };
            require_room_for_a_face(faces.corners.len())?;

            let corners = names.map(|name| {
                *vertex_by_name.entry(name).or_insert_with(|| {
                    faces.names.push(name.into());
                    faces.names.len() as u32 - 1
                })
            });
            faces.corners.push(corners);
            faces.lines.push(line.number);
        }
        Ok(faces)
    }

    /// Reads a polyomino. The vertices are named `x,y` and numbered as the squares of a board are.
    fn drawn<'a>(lines: impl Iterator<Item = ShapeLine<'a>>) -> Result<Faces> {
        let cells = read_cells(lines)?;
        let bottom_line = cells.last().map_or(0, |cell| cell.line);
        let left_column = cells.iter().map(|cell| cell.column).min().unwrap_or(0);
        let corners_of = |cell: &PolyominoCell| {
            let x = (cell.column - left_column) as i32 + 1;
            let y = (bottom_line - cell.line) as i32 + 1;
            [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(|(x, y)| PolyominoVertex { x, y })
        };

        let mut vertices: Vec<PolyominoVertex> = cells.iter().flat_map(corners_of).collect();
        vertices.sort_unstable();
        vertices.dedup();

        let number = |corner| vertices.partition_point(|&vertex| vertex < corner) as u32;
        let point_of =
            |vertex: &PolyominoVertex| DrawingPoint::new(vertex.x * UNIT, vertex.y * UNIT);
        Ok(Faces {
            names: vertices.iter().map(|vertex| format!("{},{}", vertex.x, vertex.y)).collect(),
            corners: cells.iter().map(|cell| corners_of(cell).map(number)).collect(),
            lines: cells.iter().map(|cell| cell.line).collect(),
            grid: Some(vertices.iter().map(point_of).collect()),
        })
    }

    /// A vertex, for a message.
    pub fn describe_vertex(&self, vertex: u32) -> String {
        format!("`{}`", text::excerpt(&self.names[vertex as usize]))
    }

    /// A face, for a message.
    pub fn describe_face(&self, face: usize) -> String {
        let names = self.corners[face].map(|vertex| text::excerpt(&self.names[vertex as usize]));
        format!("the face `{}` (line {})", names.join(" "), self.lines[face])
    }
}

/// The filled cells of a polyomino, in reading order.
fn read_cells<'a>(lines: impl Iterator<Item = ShapeLine<'a>>) -> Result<Vec<PolyominoCell>> {
    let mut cells = Vec::new();
    for line in lines {
        for (column, mark) in (1..).zip(line.text.chars()) {
            let place = || format!("line {}, column {column}", line.number);
            if !is_drawn(mark) {
                let cause = format!("`{}` has no meaning in a polyomino", mark.escape_debug());
                let fix = "write # for a face and . for none, or list four vertices on every line";
                return Err(Error::new(cause).within(place()).fix(fix));
            }
            if line.number.max(column) > MAX_LINES_AND_COLUMNS {
                let limit = text::grouped(MAX_LINES_AND_COLUMNS);
                let cause = format!("a polyomino has at most {limit} lines and columns");
                return Err(Error::limit(cause)
                    .within(place())
                    .fix("remove the empty space round it"));
            }
            if FILLED.contains(&mark) {
                require_room_for_a_face(cells.len())?;
                cells.push(PolyominoCell { line: line.number, column });
            }
        }
    }
    Ok(cells)
}

fn require_room_for_a_face(faces_so_far: usize) -> Result<()> {
    if faces_so_far < MAX_FACES {
        return Ok(());
    }
    Err(Error::limit(format!("a squaregraph may have at most {} faces", text::grouped(MAX_FACES)))
        .fix("use a smaller one; a rectangle can be given as a board instead"))
}

/// The four names on a line; `None` if it has none. Commas separate names, unless there are four
/// names without that, as in `1,1 2,1 2,2 1,2`.
fn read_face(line: &str) -> Result<Option<[&str; 4]>> {
    let by_spaces = split_names(line, is_separator);
    let by_commas_too = split_names(line, |mark| is_separator(mark) || mark == ',');
    let shown = text::excerpt(line.trim());
    let names: [&str; 4] = match (&by_spaces[..], &by_commas_too[..]) {
        ([], _) => return Ok(None),
        (&[a, b, c, d], _) | (_, &[a, b, c, d]) => [a, b, c, d],
        _ => {
            let count = if by_spaces.len() > 1 { by_spaces.len() } else { by_commas_too.len() };
            let cause = format!("the face `{shown}` needs 4 vertices and has {count}");
            let fix = "list each quadrilateral's vertices in order round it; begin a remark with #";
            return Err(Error::new(cause).fix(fix));
        }
    };

    let is_allowed = |mark: char| mark.is_alphanumeric() || "_-.,'".contains(mark);
    if let Some(name) = names.iter().find(|name| !name.chars().all(is_allowed)) {
        return Err(Error::new(format!("`{}` cannot name a vertex", text::excerpt(name)))
            .fix("use letters, digits and _ - . , '"));
    }
    for (index, name) in names.iter().enumerate() {
        if names[..index].contains(name) {
            let name = text::excerpt(name);
            return Err(Error::new(format!("the face `{shown}` has the vertex `{name}` twice"))
                .fix("give four different vertices"));
        }
    }
    Ok(Some(names))
}

/// Whether a character always separates names.
fn is_separator(mark: char) -> bool {
    mark.is_whitespace() || ";\"()[]".contains(mark)
}

fn split_names(line: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let names = line.split(is_separator).map(|name| name.trim_matches(','));
    names.filter(|name| !name.is_empty()).collect()
}
