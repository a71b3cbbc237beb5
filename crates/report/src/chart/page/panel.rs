//! A chart or a diagram in its place on a page: from the top down, a heading, a legend and the axes
//! with the data.

use plotters::style::text_anchor::HPos;

use crate::chart::image::svg::{Area, units};
use crate::chart::lettering::font::{self, NORMAL};
use crate::chart::page::axes::Axes;
use crate::chart::page::legend::{Legend, LegendEntry};
use crate::chart::page::plot::Plot;
use crate::chart::{Colour, Typeface};

/// The blank edge of a page, in points.
pub(crate) const MARGIN: f64 = 0.4 * NORMAL;

/// Draws some of the data.
type Layer = Box<dyn Fn(&mut Plot<'_>)>;

/// What a panel shows.
pub(crate) struct PanelContent {
    pub title: Option<String>,
    pub legend: Vec<LegendEntry>,
    pub axes: Axes,
    /// What is drawn in the plot, from the bottom layer up.
    pub layers: Vec<Layer>,
    /// Sentences for the foot of the page.
    pub notes: Vec<String>,
}

impl PanelContent {
    pub fn new(axes: Axes, notes: Vec<String>, layer: impl Fn(&mut Plot<'_>) + 'static) -> Self {
        PanelContent { title: None, legend: Vec::new(), axes, layers: vec![Box::new(layer)], notes }
    }

    /// Draws the axes and the data.
    pub fn draw(&self, area: &Area) {
        let mut plot = self.axes.draw(area);
        for layer in &self.layers {
            layer(&mut plot);
        }
    }
}

/// A title with a legend under it, of a panel or of a whole page.
pub(crate) struct TitleAndLegend {
    title: String,
    size: f64,
    legend: Legend,
}

impl TitleAndLegend {
    /// Wraps a title in type of this `size`, and a legend, to fit a `width`.
    pub fn new(
        title: Option<&str>,
        size: f64,
        legend: &[LegendEntry],
        typeface: &Typeface,
        width: f64,
    ) -> TitleAndLegend {
        let title = typeface.wrap(title.unwrap_or_default(), size, width, 3);
        TitleAndLegend { title, size, legend: Legend::new(legend, typeface, width) }
    }

    /// The height of the title, with the gap below it.
    fn title_height(&self) -> f64 {
        if self.title.is_empty() {
            0.0
        } else {
            font::height(&self.title, self.size) + 0.2 * self.size
        }
    }

    pub fn height(&self) -> f64 {
        self.title_height() + self.legend.height()
    }

    pub fn draw(&self, area: &Area, align: HPos) {
        let (title, legend) = area.split_vertically(units(self.title_height()));
        let (title, _gap) = title.split_vertically(units(font::height(&self.title, self.size)));
        font::write(&title, &self.title, self.size, Colour::BLACK, align);
        self.legend.draw(&legend);
    }
}
