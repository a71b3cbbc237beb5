//! Which colour, dash and marker each series has.

use super::{Colour, Dash, Marker, MarkerShape, Stroke};

/// Okabe and Ito's hues, then three of Paul Tol's. With four dashes and five markers, 180 styles
/// pass before one returns.
const HUES: [Colour; 9] = [
    Colour::BLUE,
    Colour::VERMILION,
    Colour::GREEN,
    Colour::PURPLE,
    Colour::ORANGE,
    Colour::SKY,
    Colour(0x88, 0x22, 0x55),
    Colour(0x99, 0x99, 0x33),
    Colour(0x33, 0x22, 0x88),
];

/// A series' line and marker: the colour of one number, with the dash and shape of another.
pub(super) fn style(hue: usize, pattern: usize) -> (Stroke, Marker) {
    let colour = HUES[hue % HUES.len()];
    let stroke = Stroke::new(colour, 1.0).dash(Dash::SERIES[pattern % Dash::SERIES.len()]);
    (stroke, Marker::new(MarkerShape::ALL[pattern % MarkerShape::ALL.len()], colour, 1.7))
}

/// Gives each name of a series one number in all the charts of a folder.
#[derive(Debug, Default)]
pub(crate) struct Palette {
    /// The column that names the series, the name and the number.
    numbers: Vec<(String, String, usize)>,
}

impl Palette {
    /// Numbers the `series`, each a column and a name. The `fixed` names have the same numbers
    /// everywhere; others take those that are left.
    pub fn new<'a>(fixed: &[&str], series: impl Iterator<Item = (&'a str, &'a str)>) -> Palette {
        let mut names: Vec<(&str, &str)> = series.collect();
        let reserved = |name: &str| fixed.iter().position(|&known| known == name);
        names.sort_by_key(|&(_, name)| reserved(name).is_none());
        let mut palette = Palette::default();
        for (column, name) in names {
            if palette.number(column, name).is_none() {
                let is_free =
                    |n: &usize| !palette.numbers.iter().any(|e| e.0 == column && e.2 == *n);
                let number = reserved(name).or_else(|| (0..).find(is_free)).unwrap_or_default();
                palette.numbers.push((column.into(), name.into(), number));
            }
        }
        palette
    }

    pub(super) fn number(&self, column: &str, name: &str) -> Option<usize> {
        self.numbers.iter().find(|entry| entry.0 == column && entry.1 == name).map(|entry| entry.2)
    }
}
