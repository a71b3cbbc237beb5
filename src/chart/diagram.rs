//! A drawing made of shapes, in coordinates of its own.

use std::path::Path;

use super::{Colour, DEFAULT_DPI, Dash, Format, Marker, Stroke};
use crate::error::Result;
use crate::files;

/// `(x, y)`, with y upwards. A cell is one unit wide and is placed by its centre, so the square
/// `x,y` of a board is simply the point `(x, y)`.
pub(crate) type Point = (f64, f64);

/// Shapes, drawn in the order in which they were added, at one scale in both directions. The page
/// fits itself round them.
///
/// ```text
/// let mut diagram = Diagram::default();
/// diagram.checkerboard((1.0, 1.0), 8, 8).axes();
/// diagram.line(route, Stroke::new(Colour::BLUE, 1.2));
/// diagram.marker(start, START).legend(START, "start");
/// diagram.save(path)?;
/// ```
#[derive(Clone, Debug, Default)]
pub(crate) struct Diagram {
    pub(super) items: Vec<Item>,
    pub(super) title: Option<String>,
    pub(super) legend: Vec<(Swatch, String)>,
    pub(super) colour_bar: Option<(String, f64, f64)>,
    pub(super) axes: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Item {
    Checkerboard { first: Point, columns: usize, rows: usize },
    Field(Field),
    Cell(Point, Colour),
    Line(Vec<Point>, Stroke),
    Trace(Vec<Point>, Stroke),
    Dot(Point, Marker),
    Marker(Point, Marker),
    Text { at: Point, text: String, colour: Colour, on_disc: bool },
    Label(Point, String),
}

/// A block of cells coloured by value along [`Colour::ramp`]. It stays small in the file however
/// many cells it has, so it is also the way to show a tour of a huge board.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    /// The centre of the bottom left cell.
    pub first: Point,
    pub columns: usize,
    /// Along each row, rows from the bottom. NaN is a cell without a value, left white.
    pub values: Vec<f32>,
    /// The values at the two ends of the ramp, as in [`Diagram::colour_bar`].
    pub range: (f64, f64),
}

/// The sample beside a name in a legend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Swatch {
    /// A colour and its hatching.
    pub(super) fill: Option<(Colour, Dash)>,
    pub(super) stroke: Option<Stroke>,
    pub(super) marker: Option<Marker>,
}

impl From<Colour> for Swatch {
    fn from(fill: Colour) -> Swatch {
        Swatch { fill: Some((fill, Dash::Solid)), stroke: None, marker: None }
    }
}

impl From<Stroke> for Swatch {
    fn from(stroke: Stroke) -> Swatch {
        Swatch { fill: None, stroke: Some(stroke), marker: None }
    }
}

impl From<Marker> for Swatch {
    fn from(marker: Marker) -> Swatch {
        Swatch { fill: None, stroke: None, marker: Some(marker) }
    }
}

impl Diagram {
    /// The most points, in lines and other shapes together, that can be drawn; a [`Field`] and a
    /// checkerboard count as one. More would make a huge file whose detail no page can show.
    pub const MAX_POINTS: usize = 300_000;

    fn add(&mut self, item: Item) -> &mut Diagram {
        self.items.push(item);
        self
    }

    /// A framed board of pale cells; `first` is the centre of the bottom left one, which is the darker.
    pub fn checkerboard(&mut self, first: Point, columns: usize, rows: usize) -> &mut Diagram {
        self.add(Item::Checkerboard { first, columns, rows })
    }

    pub fn field(&mut self, field: Field) -> &mut Diagram {
        self.add(Item::Field(field))
    }

    /// Fills the cell whose centre is `at`.
    pub fn cell(&mut self, at: Point, colour: Colour) -> &mut Diagram {
        self.add(Item::Cell(at, colour))
    }

    /// A line through `points`. For a colour of your own on each segment, add each as a line.
    pub fn line(&mut self, points: Vec<Point>, stroke: Stroke) -> &mut Diagram {
        self.add(Item::Line(points, stroke))
    }

    /// A line that must be found, such as a route. It keeps its width however small the cells are.
    pub fn trace(&mut self, points: Vec<Point>, stroke: Stroke) -> &mut Diagram {
        self.add(Item::Trace(points, stroke))
    }

    /// One of many markers, such as a vertex. It shrinks where cells are too small for it.
    pub fn dot(&mut self, at: Point, marker: Marker) -> &mut Diagram {
        self.add(Item::Dot(at, marker))
    }

    /// One of a few markers that must be found, such as a start. It keeps its size, with a white rim.
    pub fn marker(&mut self, at: Point, marker: Marker) -> &mut Diagram {
        self.add(Item::Marker(at, marker))
    }

    /// Short text centred in a cell; see [`Colour::ink`]. All such text shrinks alike to fit the
    /// cells, and is left out when it would be too small to read.
    pub fn text(&mut self, at: Point, text: impl Into<String>, colour: Colour) -> &mut Diagram {
        self.add(Item::Text { at, text: text.into(), colour, on_disc: false })
    }

    /// Like [`Diagram::text`], in black on a white disc ringed with `colour`, to be read over lines.
    pub fn badge(&mut self, at: Point, text: impl Into<String>, colour: Colour) -> &mut Diagram {
        self.add(Item::Text { at, text: text.into(), colour, on_disc: true })
    }

    /// Text of the ordinary size, centred just above `at`, such as the name of a layer.
    pub fn label(&mut self, at: Point, text: impl Into<String>) -> &mut Diagram {
        self.add(Item::Label(at, text.into()))
    }

    /// A heading above everything.
    pub fn title(&mut self, title: impl Into<String>) -> &mut Diagram {
        self.title = Some(title.into());
        self
    }

    /// Adds an entry to the legend, for a [`Colour`], a [`Stroke`] or a [`Marker`].
    pub fn legend(&mut self, swatch: impl Into<Swatch>, label: impl Into<String>) -> &mut Diagram {
        self.legend.push((swatch.into(), label.into()));
        self
    }

    /// Shows [`Colour::ramp`] as running from `low` to `high`.
    pub fn colour_bar(&mut self, label: impl Into<String>, low: f64, high: f64) -> &mut Diagram {
        self.colour_bar = Some((label.into(), low, high));
        self
    }

    /// Numbers the columns and rows along the bottom and the left.
    pub fn axes(&mut self) -> &mut Diagram {
        self.axes = true;
        self
    }

    /// Writes the diagram in the format that the path's extension names, at a size that suits it.
    /// [`Format::of`] tells beforehand whether the path will do.
    pub fn save(&self, path: &Path) -> Result<()> {
        let format = Format::of(path)?;
        let bytes = self.draw(self.natural_size(), None)?.encode(format, DEFAULT_DPI)?;
        files::replace(path, &bytes)
    }
}
