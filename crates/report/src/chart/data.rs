//! The numbers that a chart shows.

use knightlab_base::Error;
use rustc_hash::{FxHashMap, FxHashSet};

use super::spec::{Form, Y};
use super::{Band, Chart, Combine, Palette};

/// One point, bar or cell. NaN stands for a missing value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Datum {
    /// A number, or the position of a category.
    pub x: f64,
    pub value: f64,
    pub detail: Detail,
    /// How many rows were combined in it.
    pub rows: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Detail {
    None,
    Band(Band),
    Cell { y: f64, marked: bool },
}

impl Datum {
    pub fn new(x: f64, value: f64) -> Datum {
        Datum { x, value, detail: Detail::None, rows: 1 }
    }

    pub fn band(&self) -> Option<Band> {
        if let Detail::Band(band) = self.detail { Some(band) } else { None }
    }

    /// Whether it has a value, and an interval that lacks an end.
    pub fn is_open(&self) -> bool {
        !self.value.is_nan() && self.band().is_some_and(Band::is_open)
    }

    /// Its value and the ends of its band.
    pub fn heights(&self) -> impl Iterator<Item = f64> + use<> {
        self.band().into_iter().flat_map(Band::ends).chain([self.value])
    }

    pub fn absorb(&mut self, other: Datum, combine: Combine) {
        self.rows = self.rows.saturating_add(1);
        self.value = match combine {
            _ if self.value.is_nan() || other.value.is_nan() => f64::NAN,
            Combine::Sum => self.value + other.value,
            Combine::Mean => self.value + (other.value - self.value) / f64::from(self.rows),
            Combine::Min => self.value.min(other.value),
            Combine::Max => self.value.max(other.value),
        };
        self.detail = match (self.detail, other.detail) {
            (Detail::Cell { y, marked }, Detail::Cell { marked: also, .. }) => {
                Detail::Cell { y, marked: marked && also }
            }
            // The interval of a mean or a sum is known only after its last row.
            _ => Detail::None,
        };
    }
}

/// Names, numbered in the order in which they came.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    pub list: Vec<String>,
    numbers: FxHashMap<String, usize>,
}

/// Joins the cells that name one series.
pub(super) const JOINT: &str = "\u{1f}";

impl Names {
    pub fn number(&mut self, name: &str) -> usize {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.numbers.insert(name.into(), self.list.len());
            self.list.push(name.into());
            self.list.len() - 1
        })
    }
}

/// What one panel shows.
#[derive(Clone, Debug, Default)]
pub(super) struct Facet {
    /// For each series in turn, a list for each of the chart's quantities. Later lists may be absent.
    pub lists: Vec<Vec<Datum>>,
    /// The place of each overlay that is a fit, with each name of its curves that the rows have.
    pub fitted: FxHashSet<(usize, Option<String>)>,
    /// The first two different cells of the column that the chart is `styled_by`.
    pub style_names: Vec<String>,
}

/// A chart with its numbers.
#[derive(Debug)]
pub struct Data {
    pub(super) chart: Chart,
    pub(super) series: Names,
    pub(super) categories: Names,
    pub(super) facet_names: Names,
    /// At least one.
    pub(super) facets: Vec<Facet>,
    /// Why it cannot be drawn, although its table is sound.
    pub(super) refusal: Option<Error>,
}

impl Data {
    /// A chart with no rows.
    pub fn empty(mut chart: Chart) -> Data {
        if chart.form == Form::Histogram {
            chart.combine = Some(Combine::Sum);
            if chart.ys.is_empty() {
                chart.ys.push(Y::new("1").label("Count"));
            }
        }
        let (series, categories, facet_names) = Default::default();
        Data {
            chart,
            series,
            categories,
            facet_names,
            facets: vec![Facet::default()],
            refusal: None,
        }
    }

    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    /// Whether there is no value to show.
    pub fn is_empty(&self) -> bool {
        self.refusal.is_none() && self.facets.iter().all(Facet::is_empty)
    }

    /// Each value that is there, and whether its interval has width.
    pub fn values(&self) -> impl Iterator<Item = (f64, bool)> {
        let data = self.facets.iter().flat_map(|facet| &facet.lists).flatten();
        let known = data.filter(|datum| !datum.value.is_nan());
        known.map(|datum| (datum.value, datum.band().is_some_and(Band::has_width)))
    }

    pub fn series_count(&self) -> usize {
        self.series.list.len()
    }

    pub(super) fn keep_highest(&mut self, count: usize) {
        let mut ranked = self.facets[0].lists.first().cloned().unwrap_or_default();
        ranked.retain(|datum| !datum.value.is_nan());
        ranked.sort_by(|a, b| b.value.total_cmp(&a.value));
        ranked.truncate(count);
        for data in self.facets.iter_mut().flat_map(|facet| &mut facet.lists) {
            data.retain_mut(|datum| {
                let place = ranked.iter().position(|kept| kept.x == datum.x);
                place.inspect(|&place| datum.x = place as f64).is_some()
            });
        }
        let names = std::mem::take(&mut self.categories).list;
        ranked.iter().for_each(|kept| _ = self.categories.number(&names[kept.x as usize]));
    }

    /// The column and the cell of each part of a series' name.
    pub(super) fn series_name(&self, series: usize) -> Vec<(&str, &str)> {
        let cells = self.series.list.get(series).into_iter().flat_map(|name| name.split(JOINT));
        self.chart.series.iter().map(String::as_str).zip(cells).collect()
    }

    /// The column and the cell of a facet.
    pub(super) fn facet_name(&self, facet: usize) -> Option<(&str, &str)> {
        self.chart.facet.as_deref().zip(self.facet_names.list.get(facet).map(String::as_str))
    }

    /// The column and the one cell by which a facet without series is styled.
    pub(super) fn sole_name(&self, facet: usize) -> Option<(&str, &str)> {
        let [only] = &self.facets[facet].style_names[..] else { return None };
        self.chart.styled_by.zip(Some(only.as_str()))
    }

    /// Gives a style to each of its names that needs one.
    pub fn add_to(&self, palette: &mut Palette) {
        let facets = (0..self.facets.len()).filter_map(|facet| self.sole_name(facet));
        let series = (0..self.series_count()).flat_map(|series| self.series_name(series));
        let categories = Vec::from_iter(self.styled_categories(palette));
        for (column, name) in series.chain(facets).chain(categories) {
            palette.add(column, name);
        }
    }

    /// The column and the cell of each category, if those have styles and no series needs one.
    pub(super) fn styled_categories(
        &self,
        palette: &Palette,
    ) -> impl Iterator<Item = (&str, &str)> + use<'_> {
        let Chart { x, series, ys, .. } = &self.chart;
        let are_styled = series.is_empty() && ys.len() == 1 && palette.has_fixed_styles(x);
        self.categories
            .list
            .iter()
            .filter(move |_| are_styled)
            .map(move |name| (x.as_str(), name.as_str()))
    }
}

impl Facet {
    pub fn is_empty(&self) -> bool {
        let shows = |datum: &Datum| {
            !datum.value.is_nan() || matches!(datum.detail, Detail::Cell { marked: true, .. })
        };
        !self.lists.iter().flatten().any(shows)
    }
}
