//! Gathering what a chart shows from its table, a row at a time.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::numeric::Numeric;
use super::spec::{Form, Y};
use super::{Chart, Combine};
use crate::error::{Error, Result};
use crate::format::table::{Column, Reader, Row, Term, column_name};
use crate::text;

const MAX_SERIES: usize = 40;
const MAX_CATEGORIES: usize = 500;
const MAX_POINTS: usize = 4_000_000;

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
    Band(f64, f64),
    Cell { y: f64, marked: bool },
}

impl Datum {
    pub fn new(x: f64, value: f64) -> Datum {
        Datum { x, value, detail: Detail::None, rows: 1 }
    }

    pub fn band(&self) -> Option<(f64, f64)> {
        if let Detail::Band(low, high) = self.detail { Some((low, high)) } else { None }
    }

    /// Its value and the ends of its band.
    pub fn heights(&self) -> impl Iterator<Item = f64> + use<> {
        self.band().into_iter().flat_map(<[f64; 2]>::from).chain([self.value])
    }

    fn absorb(&mut self, other: Datum, combine: Combine) {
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
            // The intervals of several rows do not combine into that of their mean or sum.
            _ => Detail::None,
        };
    }
}

/// Names, numbered in the order in which they came.
#[derive(Debug, Default)]
pub(super) struct Names {
    pub list: Vec<String>,
    numbers: FxHashMap<String, usize>,
}

impl Names {
    fn number(&mut self, name: &str) -> usize {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.numbers.insert(name.into(), self.list.len());
            self.list.push(name.into());
            self.list.len() - 1
        })
    }
}

/// A chart with its numbers.
#[derive(Debug)]
pub(crate) struct Data {
    pub(super) chart: Chart,
    pub(super) series: Names,
    pub(super) categories: Names,
    /// For each series in turn, a list for each of the chart's quantities.
    pub(super) lists: Vec<Vec<Datum>>,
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
        let (series, categories) = Default::default();
        Data { chart, series, categories, lists: Vec::new(), refusal: None }
    }

    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    /// Whether there is no value to show.
    pub fn is_empty(&self) -> bool {
        let shows = |datum: &Datum| {
            !datum.value.is_nan() || matches!(datum.detail, Detail::Cell { marked: true, .. })
        };
        self.refusal.is_none() && !self.lists.iter().flatten().any(shows)
    }

    fn keep_highest(&mut self, count: usize) {
        let mut ranked = self.lists.first().cloned().unwrap_or_default();
        ranked.retain(|datum| !datum.value.is_nan());
        ranked.sort_by(|a, b| b.value.total_cmp(&a.value));
        ranked.truncate(count);
        for data in &mut self.lists {
            data.retain_mut(|datum| {
                let place = ranked.iter().position(|kept| kept.x == datum.x);
                place.inspect(|&place| datum.x = place as f64).is_some()
            });
        }
        let names = std::mem::take(&mut self.categories).list;
        ranked.iter().for_each(|kept| _ = self.categories.number(&names[kept.x as usize]));
    }

    /// The column and the name of each series.
    pub fn series(&self) -> impl Iterator<Item = (&str, &str)> {
        let column = self.chart.series.as_deref().unwrap_or_default();
        self.series.list.iter().map(move |name| (column, name.as_str()))
    }
}

struct Quantity {
    value: Numeric,
    band: Option<[Numeric; 2]>,
}

/// Reads one chart's [`Data`] from the rows that it is given.
pub(crate) struct Collector {
    data: Data,
    matches: Vec<(Column, String)>,
    filters: Vec<Term>,
    x: Numeric,
    /// A heat map's y.
    y: Option<Numeric>,
    mark: Option<Term>,
    series: Option<Term>,
    quantities: Vec<Quantity>,
    /// Where the datum for a list, an x and a y is, when rows are combined.
    places: FxHashMap<(usize, u64, u64), usize>,
    points: usize,
}

impl Collector {
    pub fn new(chart: Chart, table: &Reader) -> Result<Collector> {
        let mut data = Data::empty(chart);
        if let Some(series) = data.chart.series.as_mut().filter(|series| table.has(series)) {
            *series = column_name(series);
        }
        let chart = &data.chart;
        let term = |source: &String| Term::new(source, table);
        let map_y = if let Form::HeatMap { y } = &chart.form { Some(y) } else { None };
        let quantity = |y: &Y| {
            let end = |source| Numeric::new("band", source, table);
            let band = y.band.as_ref().map(|(low, high)| Ok::<_, Error>([end(low)?, end(high)?]));
            let key = if map_y.is_some() { "value" } else { "y" };
            Ok(Quantity { value: Numeric::new(key, &y.value, table)?, band: band.transpose()? })
        };
        let matches =
            chart.matches.iter().map(|(name, text)| Ok((table.column(name)?, text.clone())));
        Ok(Collector {
            matches: matches.collect::<Result<_>>()?,
            filters: chart.filters.iter().map(term).collect::<Result<_>>()?,
            x: Numeric::new("x", &chart.x, table)?,
            y: map_y.map(|y| Numeric::new("y", y, table)).transpose()?,
            mark: chart.mark.as_ref().map(|(condition, _)| term(condition)).transpose()?,
            series: chart.series.as_ref().map(term).transpose()?,
            quantities: chart.ys.iter().map(quantity).collect::<Result<_>>()?,
            places: FxHashMap::default(),
            points: 0,
            data,
        })
    }

    pub fn add(&mut self, row: Row<'_>) -> Result<()> {
        if self.data.refusal.is_some() || !self.selects(row)? {
            return Ok(());
        }
        let x = match self.data.chart.has_categories() {
            true => Some(self.data.categories.number(&self.x.term.text(row)?) as f64),
            false => self.x.real(row)?,
        };
        let Some(x) = x else { return Ok(()) };
        let mut detail = Detail::None;
        if let Some(y) = &mut self.y {
            let Chart { x_axis, y_axis, .. } = &self.data.chart;
            let y = y.real(row)?.filter(|&y| x_axis.admits(x) && y_axis.admits(y));
            let Some(y) = y else { return Ok(()) };
            let marked = self.mark.as_ref().map_or(Ok(false), |mark| mark.holds(row))?;
            detail = Detail::Cell { y, marked };
        }
        let series = match &self.series {
            Some(series) => self.data.series.number(&series.text(row)?),
            None => 0,
        };
        for index in 0..self.quantities.len() {
            let Quantity { value, band } = &mut self.quantities[index];
            // A row without a weight adds nothing to its bin.
            let gap = if self.data.chart.form == Form::Histogram { 0.0 } else { f64::NAN };
            let mut datum = Datum { detail, ..Datum::new(x, value.real(row)?.unwrap_or(gap)) };
            if let Some([low, high]) = band
                && let Some((low, high)) = low.real(row)?.zip(high.real(row)?)
            {
                datum.detail = Detail::Band(low.min(high), low.max(high));
            }
            self.keep(series * self.quantities.len() + index, datum);
        }
        self.data.refusal = self.excess();
        Ok(())
    }

    fn selects(&self, row: Row<'_>) -> Result<bool> {
        if self.matches.iter().any(|(column, text)| row.text(*column) != text.trim()) {
            return Ok(false);
        }
        self.filters.iter().try_fold(true, |holds, filter| Ok(holds && filter.holds(row)?))
    }

    fn keep(&mut self, list: usize, datum: Datum) {
        if list == self.data.lists.len() {
            self.data.lists.push(Vec::new());
        }
        let data = &mut self.data.lists[list];
        if let Some(combine) = self.data.chart.combine {
            let y = if let Detail::Cell { y, .. } = datum.detail { y } else { 0.0 };
            // The low bits of a whole real are all zero, which suits the hash badly.
            let [x, y] = [datum.x, y].map(|real| real.to_bits().swap_bytes());
            match self.places.entry((list, x, y)) {
                Entry::Occupied(place) => return data[*place.get()].absorb(datum, combine),
                Entry::Vacant(place) => place.insert(data.len()),
            };
        }
        data.push(datum);
        self.points += 1;
    }

    fn excess(&self) -> Option<Error> {
        let limits = [
            (self.data.lists.len(), MAX_SERIES, "series"),
            (
                self.data.chart.highest.unwrap_or(self.data.categories.list.len()),
                MAX_CATEGORIES,
                "categories",
            ),
            (self.points, MAX_POINTS, "points"),
        ];
        let (_, limit, what) = limits.into_iter().find(|(count, limit, _)| count > limit)?;
        let error = Error::new(format!("a chart shows at most {} {what}", text::grouped(limit)));
        Some(error.fix("keep fewer rows with a filter"))
    }

    pub fn finish(mut self) -> Data {
        let ys = self.quantities.iter().flat_map(|y| y.band.iter().flatten().chain([&y.value]));
        let mut keys = [&self.x].into_iter().chain(&self.y).chain(ys);
        self.data.refusal = keys.find_map(Numeric::refusal).or(self.data.refusal);
        self.data.chart.highest.into_iter().for_each(|count| self.data.keep_highest(count));
        self.data
    }
}
