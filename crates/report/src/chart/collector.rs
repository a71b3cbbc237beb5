//! Gathering what a chart shows from its table, a row at a time.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use knightlab_base::table::{Column, Filter, Reader, Row, SampleColumns, Term, column_name};
use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::data::{Data, Datum, Detail, JOINT};
use super::numeric::Numeric;
use super::spec::{Form, OverlaySource, Y};
use super::{Band, BandTotal, Chart, Combine, MAX_PANELS};

const MAX_SERIES: usize = 40;
const MAX_CATEGORIES: usize = 500;
const MAX_POINTS: usize = 4_000_000;

struct Quantity {
    value: Numeric,
    band: Option<[Numeric; 2]>,
}

/// A facet, and a list in it.
type List = (usize, usize);

/// Reads one chart's [`Data`] from the rows that it is given.
pub(crate) struct Collector {
    data: Data,
    matches: Vec<(Column, String)>,
    filter: Filter,
    x: Numeric,
    /// A heat map's y.
    y: Option<Numeric>,
    mark: Option<Term>,
    series: Vec<Term>,
    facet: Option<Term>,
    styled_by: Option<Column>,
    quantities: Vec<Quantity>,
    /// The place of each overlay that is a fit, with what names its curves if this table has that.
    fits: Vec<(usize, Option<Vec<Term>>)>,
    /// When rows are combined: where the datum for a list, an x and a y is; and by its place in the
    /// list, the interval of a datum whose rows have bands.
    places: FxHashMap<(List, u64, u64), usize>,
    totals: FxHashMap<(List, usize), BandTotal>,
    sample: SampleColumns,
    points: usize,
}

fn joined<'a>(terms: &'a [Term], row: Row<'a>) -> Result<Cow<'a, str>> {
    match terms {
        [only] => only.text(row),
        _ => Ok(terms
            .iter()
            .map(|term| term.text(row))
            .collect::<Result<Vec<_>>>()?
            .join(JOINT)
            .into()),
    }
}

impl Collector {
    pub fn new(chart: Chart, table: &Reader) -> Result<Collector> {
        let mut data = Data::empty(chart);
        for column in
            data.chart.series.iter_mut().chain(&mut data.chart.facet).filter(|it| table.has(it))
        {
            *column = column_name(column);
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
        let fits = chart.overlays.iter().enumerate().filter_map(|(place, overlay)| {
            let OverlaySource::Fit { columns, .. } = &overlay.source else { return None };
            Some((place, columns.iter().map(term).collect::<Result<_>>().ok()))
        });
        Ok(Collector {
            matches: matches.collect::<Result<_>>()?,
            filter: Filter::new(&chart.filters, table)?,
            x: Numeric::new("x", &chart.x, table)?,
            y: map_y.map(|y| Numeric::new("y", y, table)).transpose()?,
            mark: chart.mark.as_ref().map(|(condition, _)| term(condition)).transpose()?,
            series: chart.series.iter().map(term).collect::<Result<_>>()?,
            facet: chart.facet.as_ref().map(term).transpose()?,
            styled_by: chart
                .styled_by
                .filter(|_| chart.series.is_empty() && chart.ys.len() == 1 && map_y.is_none())
                .and_then(|name| table.column(name).ok()),
            quantities: chart.ys.iter().map(quantity).collect::<Result<_>>()?,
            fits: fits.collect(),
            places: FxHashMap::default(),
            totals: FxHashMap::default(),
            sample: SampleColumns::of(table),
            points: 0,
            data,
        })
    }

    /// The data of one chart, from a pass of its own over the table.
    pub fn read(chart: Chart, mut table: Reader) -> Result<Data> {
        let mut collector = Collector::new(chart, &table)?;
        while let Some(row) = table.next_row()? {
            collector.add(row)?;
        }
        Ok(collector.finish())
    }

    pub fn add(&mut self, row: Row<'_>) -> Result<()> {
        if self.data.refusal.is_some() || !self.selects(row)? {
            return Ok(());
        }
        let x = if self.data.chart.has_categories() {
            Some(self.data.categories.number(&self.x.term.text(row)?) as f64)
        } else {
            self.x.real(row)?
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
        let facet = self.facet_of(row)?;
        let series = if self.series.is_empty() {
            0
        } else {
            self.data.series.number(&joined(&self.series, row)?)
        };
        for index in 0..self.quantities.len() {
            let Quantity { value, band } = &mut self.quantities[index];
            // A row without a weight adds nothing to its bin.
            let gap = if self.data.chart.form == Form::Histogram { 0.0 } else { f64::NAN };
            let mut datum = Datum { detail, ..Datum::new(x, value.real(row)?.unwrap_or(gap)) };
            if let Some([low, high]) = band {
                let band = Band::around(datum.value, low.real(row)?, high.real(row)?);
                datum.detail = Detail::Band(band);
            }
            let list = (facet, series * self.quantities.len() + index);
            let place = self.keep(list, datum);
            if let Some(band) = datum.band()
                && matches!(self.data.chart.combine, Some(Combine::Mean | Combine::Sum))
            {
                let total = self.totals.entry((list, place)).or_default();
                total.add(datum.value, band, self.sample.read(row)?)?;
            }
        }
        self.data.refusal = self.excess();
        Ok(())
    }

    fn selects(&self, row: Row<'_>) -> Result<bool> {
        let matches = self.matches.iter().all(|(column, text)| row.text(*column) == text.trim());
        Ok(matches && self.filter.keeps(row)?)
    }

    /// The place of the row's facet, which learns of the row's style and fitted curves.
    fn facet_of(&mut self, row: Row<'_>) -> Result<usize> {
        let Data { facets, facet_names, .. } = &mut self.data;
        let place = match &self.facet {
            Some(facet) => facet_names.number(&facet.text(row)?),
            None => 0,
        };
        facets.resize_with(facets.len().max(place + 1), Default::default);
        let names = &mut facets[place].style_names;
        if let Some(column) = self.styled_by
            && names.len() < 2
            && names.first().is_none_or(|first| first != row.text(column))
        {
            names.push(row.text(column).into());
        }
        for (overlay, terms) in &self.fits {
            let name = terms.as_ref().map(|terms| joined(terms, row)).transpose()?;
            facets[place].fitted.insert((*overlay, name.map(String::from)));
        }
        Ok(place)
    }

    /// Gives the datum's place in the list.
    fn keep(&mut self, list: List, datum: Datum) -> usize {
        let lists = &mut self.data.facets[list.0].lists;
        lists.resize_with(lists.len().max(list.1 + 1), Vec::new);
        let data = &mut lists[list.1];
        if let Some(combine) = self.data.chart.combine {
            let y = if let Detail::Cell { y, .. } = datum.detail { y } else { 0.0 };
            // The low bits of a whole real are all zero, which suits the hash badly.
            let [x, y] = [datum.x, y].map(|real| real.to_bits().swap_bytes());
            match self.places.entry((list, x, y)) {
                Entry::Occupied(place) => {
                    data[*place.get()].absorb(datum, combine);
                    return *place.get();
                }
                Entry::Vacant(place) => place.insert(data.len()),
            };
        }
        data.push(datum);
        self.points += 1;
        data.len() - 1
    }

    fn excess(&self) -> Option<Error> {
        let Data { chart, categories, facets, .. } = &self.data;
        let limits = [
            (self.data.series_count().max(1) * self.quantities.len(), MAX_SERIES, "series"),
            (chart.highest.unwrap_or(categories.list.len()), MAX_CATEGORIES, "categories"),
            (facets.len(), MAX_PANELS, "facets"),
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
        for (((facet, list), place), total) in self.totals {
            let is_mean = self.data.chart.combine == Some(Combine::Mean);
            let factor = if is_mean { 1.0 / total.rows as f64 } else { 1.0 };
            if let Some(band) = total.band().filter(|_| !total.sum.is_nan()) {
                self.data.facets[facet].lists[list][place].detail =
                    Detail::Band(band.scaled(factor));
            }
        }
        for count in self.data.chart.highest {
            self.data.keep_highest(count);
        }
        self.data
    }
}
