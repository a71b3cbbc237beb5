//! A chart or a diagram, laid out so that it can be drawn on any area of its size: from the top
//! down, a title, a legend, the axes with the data, and notes.

use plotters::style::text_anchor::HPos;

use super::axes::{Axes, Placement};
use super::font::{self, NORMAL, SMALL, TITLE};
use super::legend::{Legend, LegendEntry};
use super::plot::Plot;
use super::svg::{Area, units};
use super::{Colour, Size};
use crate::error::Result;

/// The blank edge of a panel, in points.
pub(super) const MARGIN: f64 = 0.4 * NORMAL;

type DrawData<'a> = Box<dyn Fn(&mut Plot<'_>) + 'a>;

/// What a panel shows, besides its title.
pub(super) struct PanelContent<'a> {
    pub legend: Vec<LegendEntry>,
    pub axes: Axes,
    pub draw_data: DrawData<'a>,
    pub notes: Vec<String>,
}

pub(super) struct Panel<'a> {
    title: String,
    legend: Legend,
    axes: Axes,
    placement: Placement,
    draw_data: DrawData<'a>,
    notes: String,
    /// In points, as is the height.
    pub width: f64,
    pub height: f64,
}

impl<'a> Panel<'a> {
    /// The `note` goes before those of the content.
    pub fn new(
        content: PanelContent<'a>,
        title: Option<&str>,
        note: Option<&str>,
        size: Size,
    ) -> Result<Panel<'a>> {
        let PanelContent { legend, mut axes, draw_data, notes } = content;
        let (width, height) = size.as_drawn();
        let inner = width - 2.0 * MARGIN;
        let title = font::wrap(title.unwrap_or_default(), TITLE, inner, 3);
        let legend = Legend::new(legend, inner);
        let notes = note.into_iter().chain(notes.iter().map(String::as_str));
        let notes: Vec<_> = notes.map(|note| font::wrap(note, SMALL, inner, 3)).collect();
        let notes = notes.join("\n");
        let used =
            2.0 * MARGIN + title_height(&title) + legend.height() + font::height(&notes, SMALL);
        let placement = axes.lay_out(inner, height.map(|height| height - used))?;
        let height = height.unwrap_or(used + placement.total_height);
        Ok(Panel { title, legend, axes, placement, draw_data, notes, width, height })
    }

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
        (self.draw_data)(&mut self.axes.draw(&axes, self.placement));
        font::write(&notes, &self.notes, SMALL, Colour::DARK_GREY, HPos::Left);
    }
}

/// With the gap below it.
fn title_height(title: &str) -> f64 {
    if title.is_empty() { 0.0 } else { font::height(title, TITLE) + 0.3 * TITLE }
}
