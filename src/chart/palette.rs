//! Which colour, dash and marker each series has.

use super::{Colour, Dash, Marker, MarkerShape, Stroke};

/// Okabe and Ito's hues, four of Paul Tol's and a brown: one for each named heuristic.
const HUES: [Colour; 11] = [
    Colour::BLUE,
    Colour::VERMILION,
    Colour::GREEN,
    Colour::PURPLE,
    Colour::ORANGE,
    Colour::SKY,
    Colour(0x88, 0x22, 0x55),
    Colour(0x99, 0x99, 0x33),
    Colour(0x33, 0x22, 0x88),
    Colour(0x7A, 0x45, 0x0A),
    Colour(0xAA, 0x44, 0x99),
];

/// For the other names of a column that can hold the fixed ones. Seven share no factor with the
/// four dashes and five markers, so 140 styles pass before one returns.
const OTHER_HUES: [Colour; 7] = [
    Colour(0xEE, 0x33, 0x77),
    Colour(0x6F, 0x4C, 0xE0),
    Colour(0x00, 0x4D, 0x40),
    Colour(0x70, 0xB8, 0x1E),
    Colour(0xB3, 0x00, 0x00),
    Colour(0x5B, 0x7C, 0x99),
    Colour(0x00, 0xB8, 0xC4),
];

/// A colour, and the number of a dash and a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Style {
    pub colour: Colour,
    pub pattern: usize,
}

impl Style {
    pub fn numbered(number: usize) -> Style {
        Style { colour: HUES[number % HUES.len()], pattern: number }
    }

    pub fn stroke(self) -> Stroke {
        Stroke::new(self.colour, 1.0).dash(Dash::SERIES[self.pattern % Dash::SERIES.len()])
    }

    pub fn marker(self) -> Marker {
        Marker::new(MarkerShape::ALL[self.pattern % MarkerShape::ALL.len()], self.colour, 1.7)
    }
}

/// Gives each name of a series one style in all the charts of a folder.
#[derive(Debug, Default)]
pub(crate) struct Palette {
    /// The names whose styles are the same in every folder. An empty one keeps a place.
    fixed: Vec<&'static str>,
    /// The columns that can hold those. Their names are numbered together.
    columns: &'static [&'static str],
    /// The other names of each column, in the order in which they came.
    others: Vec<(String, Vec<String>)>,
}

impl Palette {
    pub fn new(fixed: Vec<&'static str>, columns: &'static [&'static str]) -> Palette {
        Palette { fixed, columns, others: Vec::new() }
    }

    /// Gives a name the next free style of its column, unless it has one.
    pub fn add(&mut self, column: &str, name: &str) {
        if self.style(column, name).is_some() {
            return;
        }
        let column = self.list_of(column);
        match self.others.iter_mut().find(|(known, _)| known == column) {
            Some((_, names)) => names.push(name.into()),
            None => self.others.push((column.into(), vec![name.into()])),
        }
    }

    /// Whether the column can hold the fixed names.
    pub fn has_fixed_styles(&self, column: &str) -> bool {
        self.columns.contains(&column)
    }

    fn list_of<'a>(&self, column: &'a str) -> &'a str {
        if self.has_fixed_styles(column) { self.columns[0] } else { column }
    }

    pub(super) fn style(&self, column: &str, name: &str) -> Option<Style> {
        let is_styled = self.has_fixed_styles(column);
        if let Some(place) =
            self.fixed.iter().position(|&it| is_styled && it == name && !it.is_empty())
        {
            return Some(Style::numbered(place));
        }
        let (_, names) = self.others.iter().find(|(known, _)| known == self.list_of(column))?;
        let number = names.iter().position(|known| known == name)?;
        Some(match is_styled {
            true => Style { colour: OTHER_HUES[number % OTHER_HUES.len()], pattern: number },
            false => Style::numbered(number),
        })
    }
}
