//! Panels laid out in rows, so that their plots line up: a heading above them, and notes below.

use knightlab_base::Result;
use plotters::style::text_anchor::HPos;

use super::axes::{ABOVE, Aspect, Insets};
use super::font::{self, NORMAL, SMALL, TITLE};
use super::legend::LegendEntry;
use super::panel::{Heading, MARGIN, PanelContent};
use super::svg::{Area, units};
use super::{Colour, Size, Typeface};

/// Between panels, in points.
const GAP: f64 = 0.7 * NORMAL;

/// Lengths and ticks depend on each other. In so many rounds the panels choose their heights, and
/// in the rest they settle into those of their rows.
const FREE_ROUNDS: usize = 3;
const ROUNDS: usize = 5;

/// What a page shows.
pub(super) struct PageContent {
    pub title: Option<String>,
    pub legend: Vec<LegendEntry>,
    pub panels: Vec<PanelContent>,
    pub columns: usize,
    pub notes: Vec<String>,
}

/// The heights of a row of panels, from the top down.
#[derive(Clone, Copy, Default)]
struct RowHeights {
    heading: f64,
    plot: f64,
    below: f64,
}

impl RowHeights {
    fn total(self) -> f64 {
        self.heading + ABOVE + self.plot + self.below
    }
}

pub(super) struct Page {
    heading: Heading,
    panels: Vec<PanelContent>,
    /// Each panel's heading, and how far it stands from the panel's left edge.
    headings: Vec<(Heading, f64)>,
    widths: Vec<f64>,
    rows: Vec<RowHeights>,
    notes: String,
    /// Its width and height in points.
    pub size: [f64; 2],
}

fn greatest(lengths: impl Iterator<Item = f64>) -> f64 {
    lengths.fold(0.0, f64::max)
}

impl Page {
    pub fn new(content: PageContent, size: Size, typeface: &Typeface) -> Result<Page> {
        let PageContent { title, legend, mut panels, columns, notes } = content;
        let (width, height) = size.as_drawn();
        let inner = width - 2.0 * MARGIN;
        for panel in &mut panels {
            panel.axes.begin(typeface, width / columns as f64);
        }
        let mut page = Page {
            heading: Heading::new(title.as_deref(), TITLE, &legend, typeface, inner),
            headings: Vec::new(),
            widths: vec![0.0; columns],
            rows: vec![RowHeights::default(); panels.len().div_ceil(columns)],
            panels,
            notes: notes
                .iter()
                .map(|note| typeface.wrap(note, SMALL, inner, 3))
                .collect::<Vec<_>>()
                .join("\n"),
            size: [width, 0.0],
        };
        for round in 0..ROUNDS {
            page.arrange(typeface, height, round < FREE_ROUNDS)?;
        }
        page.size[1] = height.unwrap_or(page.height());
        Ok(page)
    }

    fn height(&self) -> f64 {
        let rows: f64 = self.rows.iter().map(|row| row.total() + GAP).sum();
        2.0 * MARGIN + self.heading.height() + rows - GAP + font::height(&self.notes, SMALL)
    }

    /// Makes the plots equally wide, and those of a row equally high.
    fn arrange(&mut self, typeface: &Typeface, height: Option<f64>, is_free: bool) -> Result<()> {
        let columns = self.widths.len();
        let needs: Vec<_> = self.panels.iter_mut().map(|panel| panel.axes.choose_ticks()).collect();
        let insets: Vec<_> = (0..columns)
            .map(|column| {
                let of = |side: fn(&Insets) -> f64| {
                    greatest(needs.iter().skip(column).step_by(columns).map(side))
                };
                Insets { left: of(|it| it.left), right: of(|it| it.right), below: 0.0 }
            })
            .collect();
        let labels: f64 = insets.iter().map(|it| it.left + it.right + GAP).sum();
        let plot = (self.size[0] - 2.0 * MARGIN + GAP - labels) / columns as f64;
        self.widths = insets.iter().map(|it| it.left + plot + it.right).collect();

        let heading = |(place, panel): (usize, &PanelContent)| {
            let column = place % columns;
            // Long names of categories would leave a heading little room.
            let indent = insets[column].left.min(0.3 * self.widths[column]);
            let width = self.widths[column] - indent;
            (Heading::new(panel.title.as_deref(), NORMAL, &panel.legend, typeface, width), indent)
        };
        self.headings = self.panels.iter().enumerate().map(heading).collect();
        for (place, row) in self.rows.iter_mut().enumerate() {
            let own = place * columns..needs.len().min((place + 1) * columns);
            row.below = greatest(needs[own.clone()].iter().map(|it| it.below));
            row.heading = greatest(
                own.map(|it| self.headings[it].0.height() + self.panels[it].axes.headroom),
            );
        }
        if let Some(height) = height {
            let plots: f64 = self.rows.iter().map(|row| row.plot).sum();
            let each = (height - self.height() + plots) / self.rows.len() as f64;
            for row in &mut self.rows {
                row.plot = each;
            }
        }
        for (row, panels) in self.rows.iter_mut().zip(self.panels.chunks_mut(columns)) {
            let given = (height.is_some() || !is_free).then_some(row.plot);
            // A drawing shrinks to the height of the charts beside it.
            let [mut drawings, mut charts] = [0.0_f64; 2];
            for (column, PanelContent { axes, .. }) in panels.iter_mut().enumerate() {
                let taken = axes.fit(self.widths[column], insets[column], given)?;
                let is_drawing = matches!(axes.aspect, Aspect::Squares { .. });
                let most = if is_drawing { &mut drawings } else { &mut charts };
                *most = most.max(taken);
            }
            row.plot =
                if charts > 0.0 { charts.max(drawings.min(12.0 * NORMAL)) } else { drawings };
        }
        Ok(())
    }

    pub fn draw(&self, area: &Area) {
        let margin = units(MARGIN);
        let area = area.margin(margin, margin, margin, margin);
        self.heading.draw(&area, HPos::Center);
        let part = |(left, top): (f64, f64), (width, height): (f64, f64)| {
            area.clone().shrink((units(left), units(top)), (units(width), units(height)))
        };
        let columns = self.widths.len();
        let mut top = self.heading.height();
        let panels: Vec<_> = self.panels.iter().zip(&self.headings).collect();
        for (row, panels) in self.rows.iter().zip(panels.chunks(columns)) {
            let mut left = 0.0;
            for ((panel, (heading, indent)), width) in panels.iter().zip(&self.widths) {
                heading
                    .draw(&part((left + indent, top), (width - indent, row.heading)), HPos::Left);
                panel.draw(&part((left, top + row.heading), (*width, row.total() - row.heading)));
                left += width + GAP;
            }
            top += row.total() + GAP;
        }
        let notes_top = area.dim_in_pixel().1 as i32 - units(font::height(&self.notes, SMALL));
        font::write(
            &area.split_vertically(notes_top).1,
            &self.notes,
            SMALL,
            Colour::DARK_GREY,
            HPos::Left,
        );
    }
}
