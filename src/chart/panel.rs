//! A chart or a diagram, laid out so that it can be drawn on any area of its size: from the top
//! down, a title, a legend, the axes with the data, and notes.

use plotters::style::text_anchor::HPos;

use super::axes::Axes;
use super::font::{self, NORMAL, SMALL, TITLE};
use super::legend::{Legend, LegendEntry};
use super::plot::Plot;
use super::svg::{Area, units};
use super::{Colour, Size};
use crate::error::Result;

/// The blank edge of a panel, in points.
pub(super) const MARGIN: f64 = 0.4 * NORMAL;

/// Draws some of the data.
type Layer = Box<dyn Fn(&mut Plot<'_>)>;

/// What a panel shows, besides its title.
pub(super) struct PanelContent {
    pub legend: Vec<LegendEntry>,
    pub axes: Axes,
    pub layers: Vec<Layer>,
    pub notes: Vec<String>,
}

impl PanelContent {
    pub fn new(axes: Axes, notes: Vec<String>, layer: impl Fn(&mut Plot<'_>) + 'static) -> Self {
        PanelContent { legend: Vec::new(), axes, layers: vec![Box::new(layer)], notes }
    }

    /// The `note` goes before its own.
    pub fn lay_out(self, size: Size, title: Option<&str>, note: Option<&str>) -> Result<Panel> {
        let PanelContent { legend, mut axes, layers, notes } = self;
        let (width, height) = size.as_drawn();
        let inner = width - 2.0 * MARGIN;
        let title = font::wrap(title.unwrap_or_default(), TITLE, inner, 3);
        let legend = Legend::new(legend, inner);
        let notes = note.into_iter().chain(notes.iter().map(String::as_str));
        let notes = Vec::from_iter(notes.map(|note| font::wrap(note, SMALL, inner, 3))).join("\n");
        let used =
            2.0 * MARGIN + title_height(&title) + legend.height() + font::height(&notes, SMALL);
        let needed = used + axes.lay_out(inner, height.map(|height| height - used))?;
        Ok(Panel { title, legend, axes, layers, notes, size: [width, height.unwrap_or(needed)] })
    }
}

pub(super) struct Panel {
    title: String,
    legend: Legend,
    axes: Axes,
    layers: Vec<Layer>,
    notes: String,
    /// Its width and height in points.
    pub size: [f64; 2],
}

impl Panel {
    pub fn draw(&self, area: &Area) {
        let margin = units(MARGIN);
        let area = area.margin(margin, margin, margin, margin);
        let (title, rest) = area.split_vertically(units(title_height(&self.title)));
        let (legend, rest) = rest.split_vertically(units(self.legend.height()));
        let notes_top = rest.dim_in_pixel().1 as i32 - units(font::height(&self.notes, SMALL));
        let (axes, notes) = rest.split_vertically(notes_top);
        let (title, _gap) = title.split_vertically(units(font::height(&self.title, TITLE)));
        font::write(&title, &self.title, TITLE, Colour::BLACK, HPos::Center);
        self.legend.draw(&legend);
        let mut plot = self.axes.draw(&axes);
        self.layers.iter().for_each(|layer| layer(&mut plot));
        font::write(&notes, &self.notes, SMALL, Colour::DARK_GREY, HPos::Left);
    }
}

/// With the gap below it.
fn title_height(title: &str) -> f64 {
    if title.is_empty() { 0.0 } else { font::height(title, TITLE) + 0.3 * TITLE }
}
