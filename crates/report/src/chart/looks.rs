//! Giving each series of a chart a look of its own.
//!
//! The palette styles names one column at a time, but a series may take its colour from one column
//! and its pattern from another, and a chart may show only dashes or only markers. So two series
//! can come out alike, and then the later one is changed.

use super::data::Data;
use super::legend::Swatch;
use super::palette::{PATTERNS, Style, most_distinct};
use super::series::Canvas;
use super::{Marker, Palette};

impl Data {
    /// A style for each list of a facet. It is the same in all the facets.
    pub(super) fn styles(&self, canvas: Canvas<'_>) -> Vec<Style> {
        let mut styles = self.usual_styles(canvas.palette);
        if styles.len() == 1 {
            return styles;
        }
        let mut taken: Vec<Swatch> = Vec::new();
        for (list, style) in styles.iter_mut().enumerate() {
            let look = self.chart.ys[list % self.chart.ys.len()].look;
            let mut in_facets: Vec<_> =
                self.facets.iter().map(|facet| self.drawn_data(facet, list)).collect();
            in_facets.retain(|data| !data.is_empty());
            let swatches = |style: Style| {
                in_facets
                    .iter()
                    .map(move |data| at_one_size(self.swatch(data, look, style, canvas.width)))
            };
            let is_free = |style: &Style| swatches(*style).all(|swatch| !taken.contains(&swatch));
            *style =
                style.and_substitutes().find(is_free).expect("styles outnumber a chart's series");
            taken.extend(swatches(*style));
        }
        styles
    }

    /// Colour tells the first part of a name. The pattern tells the second part and the quantity.
    fn usual_styles(&self, palette: &Palette) -> Vec<Style> {
        let quantities = self.chart.ys.len();
        let style_of = |&(column, name): &(&str, &str)| palette.style(column, name);
        let mut patterns = Patterns::default();
        let style = |list: usize| {
            let parts = self.series_name(list / quantities);
            let Some(first) = parts.first().and_then(style_of) else {
                return Style::numbered(list);
            };
            let quantity = list % quantities;
            let usual = match parts.get(1).and_then(style_of) {
                _ if quantities > 1 => quantity,
                Some(second) => second.pattern,
                None => return first,
            };
            let variant = Variant { second_name: parts.get(1).map(|part| part.1), quantity };
            Style { pattern: patterns.of(variant, usual), ..first }
        };
        (0..self.series_count().max(1) * quantities).map(style).collect()
    }
}

/// The size of a marker follows the number of points, and does not tell series apart.
fn at_one_size(swatch: Swatch) -> Swatch {
    Swatch { marker: swatch.marker.map(|marker| Marker { radius: 1.0, ..marker }), ..swatch }
}

/// What tells apart the series of one colour.
#[derive(PartialEq)]
struct Variant<'a> {
    second_name: Option<&'a str>,
    quantity: usize,
}

/// The pattern of each variant so far.
#[derive(Default)]
struct Patterns<'a>(Vec<(Variant<'a>, usize)>);

impl<'a> Patterns<'a> {
    /// The `usual` pattern, unless another shares fewer dashes and markers with the earlier variants.
    fn of(&mut self, variant: Variant<'a>, usual: usize) -> usize {
        if let Some((_, pattern)) = self.0.iter().find(|(known, _)| *known == variant) {
            return *pattern;
        }
        let taken: Vec<_> = self.0.iter().map(|(_, pattern)| *pattern).collect();
        let pattern = most_distinct([usual].into_iter().chain(0..PATTERNS), &taken);
        self.0.push((variant, pattern));
        pattern
    }
}
