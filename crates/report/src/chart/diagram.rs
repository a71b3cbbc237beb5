//! A drawing made of shapes, in coordinates of its own.

use std::path::Path;

use knightlab_base::{Result, files};

use super::legend::{LegendEntry, Swatch};
use super::{Colour, DEFAULT_DPI, ImageFormat, Marker, Palette, Sheet, Stroke, Subject, Typeface};

/// `(x, y)`, with y upwards. A cell is one unit wide and is placed by its centre, so the square
/// `x,y` of a board is simply the point `(x, y)`.
pub type Point = (f64, f64);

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
pub struct Diagram {
    pub(super) elements: Vec<Element>,
    pub(super) title: Option<String>,
    pub(super) legend: Vec<LegendEntry>,
    pub(super) colour_bar: Option<(String, f64, f64)>,
    pub(super) axes: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Element {
    /// Of a block of cells, the centres of the bottom left and the top right one.
    pub points: Vec<Point>,
    pub kind: ElementKind,
}

/// The method of [`Diagram`] that adds each says how it looks.
#[derive(Clone, Debug)]
pub(super) enum ElementKind {
    Checkerboard,
    Cells { columns: usize, colours: Vec<Colour> },
    Cell(Colour),
    Line { stroke: Stroke, shrinks: bool },
    Marker { marker: Marker, shrinks: bool },
    Text { text: String, colour: Colour, on_disc: bool },
    Label(String),
}

fn block(first: Point, columns: usize, rows: usize) -> [Point; 2] {
    [first, (first.0 + columns as f64 - 1.0, first.1 + rows as f64 - 1.0)]
}

impl Diagram {
    fn add(&mut self, points: impl Into<Vec<Point>>, kind: ElementKind) -> &mut Diagram {
        self.elements.push(Element { points: points.into(), kind });
        self
    }

    /// A framed board of pale cells; `first` is the centre of the bottom left one, which is the darker.
    pub fn checkerboard(&mut self, first: Point, columns: usize, rows: usize) -> &mut Diagram {
        self.add(block(first, columns, rows), ElementKind::Checkerboard)
    }

    /// A framed block of cells, row by row from the bottom left one, whose centre is `first`. It stays
    /// small in the file however many cells it has.
    pub fn cells(&mut self, first: Point, columns: usize, colours: Vec<Colour>) -> &mut Diagram {
        let rows = colours.len() / columns;
        self.add(block(first, columns, rows), ElementKind::Cells { columns, colours })
    }

    /// Fills the cell whose centre is `at`.
    pub fn cell(&mut self, at: Point, colour: Colour) -> &mut Diagram {
        self.add([at], ElementKind::Cell(colour))
    }

    /// A line through `points`. It is thinner where cells are too small for it.
    pub fn line(&mut self, points: Vec<Point>, stroke: Stroke) -> &mut Diagram {
        self.add(points, ElementKind::Line { stroke, shrinks: true })
    }

    /// A line that must be found, such as a route. It keeps its width however small the cells are.
    pub fn fixed_width_line(&mut self, points: Vec<Point>, stroke: Stroke) -> &mut Diagram {
        self.add(points, ElementKind::Line { stroke, shrinks: false })
    }

    /// One of many markers, such as a vertex. It shrinks where cells are too small for it.
    pub fn dot(&mut self, at: Point, marker: Marker) -> &mut Diagram {
        self.add([at], ElementKind::Marker { marker, shrinks: true })
    }

    /// One of a few markers that must be found, such as a start. It keeps its size, with a white rim.
    pub fn marker(&mut self, at: Point, marker: Marker) -> &mut Diagram {
        self.add([at], ElementKind::Marker { marker, shrinks: false })
    }

    /// Short text centred in a cell; see [`Colour::text_colour`]. All such text shrinks alike to fit the
    /// cells, and is left out when it would be too small to read.
    pub fn text(&mut self, at: Point, text: impl Into<String>, colour: Colour) -> &mut Diagram {
        self.add([at], ElementKind::Text { text: text.into(), colour, on_disc: false })
    }

    /// Like [`Diagram::text`], in black on a white disc ringed with `colour`, to be read over lines.
    pub fn badge(&mut self, at: Point, text: impl Into<String>, colour: Colour) -> &mut Diagram {
        self.add([at], ElementKind::Text { text: text.into(), colour, on_disc: true })
    }

    /// Text of the ordinary size, centred just above `at`, such as the name of a layer.
    pub fn label(&mut self, at: Point, text: impl Into<String>) -> &mut Diagram {
        self.add([at], ElementKind::Label(text.into()))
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
    /// [`ImageFormat::of`] tells beforehand whether the path will do.
    pub fn save(&self, path: &Path) -> Result<()> {
        let format = ImageFormat::of(path)?;
        let sheet = Sheet::of(Subject::Diagram(self.clone()));
        let picture =
            sheet.draw(sheet.natural_size(), &Typeface::default(), &Palette::default(), None)?;
        files::replace(path, &picture.encode(format, DEFAULT_DPI)?)
    }
}
