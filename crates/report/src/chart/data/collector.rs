//! Gathering what a chart shows from its table, a row at a time.
//!
//! A *datum* is one point, bar or cell. A *facet* is the part of the data that one panel shows, and
//! it has a *list* of data for each quantity of each series.

use std::borrow::Cow;

use knightlab_base::table::{Column, Filter, Reader, Row, SampleColumns, Term, column_name};
use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use crate::chart::data::numeric::Numeric;
use crate::chart::data::{CurveKey, Datum, Detail, Facet, NAME_SEPARATOR};
use crate::chart::spec::OverlaySource;
use crate::chart::{Band, BandTotal, Chart, Combine, Data, Form, MAX_PANELS, Y};

const MAX_SERIES: usize = 40;
const MAX_CATEGORIES: usize = 500;
const MAX_POINTS: usize = 4_000_000;

/// Reads one of a chart's quantities.
struct QuantityReader {
    value: Numeric,
    band: Option<[Numeric; 2]>,
}

impl QuantityReader {
    /// `key` is the key of the block that gave the quantity, for messages.
    fn new(key: &'static str, y: &Y, table: &Reader) -> Result<QuantityReader> {
        let value = Numeric::new(key, &y.value, table)?;
        let band = match &y.band {
            Some((low, high)) => {
                Some([Numeric::new("band", low, table)?, Numeric::new("band", high, table)?])
            }
            None => None,
        };
        Ok(QuantityReader { value, band })
    }
}

/// Finds out which curves of an overlaid fit belong to a row.
struct CurveNameReader {
    /// The fit's index among the chart's overlays.
    overlay: usize,
    /// The columns that name its curves, if the chart's table has them.
    terms: Option<Vec<Term>>,
}

/// One list of data in one facet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ListId {
    facet: usize,
    list: usize,
}

/// Where a datum lies. Rows with the same key are combined.
#[derive(PartialEq, Eq, Hash)]
struct DatumKey {
    list: ListId,
    x: u64,
    y: u64,
}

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
    quantities: Vec<QuantityReader>,
    fits: Vec<CurveNameReader>,
    /// The index of each datum in its list. It is kept only when rows are combined.
    indices: FxHashMap<DatumKey, usize>,
    /// The interval of each datum that combines rows with bands, by its list and its index there.
    totals: FxHashMap<(ListId, usize), BandTotal>,
    sample: SampleColumns,
    /// The number of data in all lists.
    points: usize,
}

/// The bits of an `f64`, for a hash key. The low bits of a whole number are all zero, which suits
/// the hash badly, so the bytes are reversed.
pub(crate) fn hash_bits(number: f64) -> u64 {
    number.to_bits().swap_bytes()
}

/// The name that some columns together give to a row.
fn joined_name<'a>(terms: &'a [Term], row: Row<'a>) -> Result<Cow<'a, str>> {
    if let [only] = terms {
        return only.text(row);
    }
    let cells = terms.iter().map(|term| term.text(row)).collect::<Result<Vec<_>>>()?;
    Ok(cells.join(NAME_SEPARATOR).into())
}

impl Collector {
    pub fn new(chart: Chart, table: &Reader) -> Result<Collector> {
        let mut data = Data::empty(chart);
        for column in data.chart.series.iter_mut().chain(&mut data.chart.facet) {
            if table.has(column) {
                *column = column_name(column);
            }
        }

        let chart = &data.chart;
        let term = |source: &String| Term::new(source, table);
        let map_y = if let Form::HeatMap { y } = &chart.form { Some(y) } else { None };
        let value_key = if map_y.is_some() { "value" } else { "y" };
        let mut matches = Vec::new();
        for (name, text) in &chart.matches {
            matches.push((table.column(name)?, text.clone()));
        }
        let mut fits = Vec::new();
        for (index, overlay) in chart.overlays.iter().enumerate() {
            if let OverlaySource::Fit { columns, .. } = &overlay.source {
                let terms = columns.iter().map(term).collect::<Result<_>>().ok();
                fits.push(CurveNameReader { overlay: index, terms });
            }
        }
        let has_one_list = chart.series.is_empty() && chart.ys.len() == 1 && map_y.is_none();
        let styled_by = match chart.styled_by {
            Some(name) if has_one_list => table.optional(name),
            _ => None,
        };

        Ok(Collector {
            matches,
            filter: Filter::new(&chart.filters, table)?,
            x: Numeric::new("x", &chart.x, table)?,
            y: map_y.map(|y| Numeric::new("y", y, table)).transpose()?,
            mark: chart.mark.as_ref().map(|mark| term(&mark.condition)).transpose()?,
            series: chart.series.iter().map(term).collect::<Result<_>>()?,
            facet: chart.facet.as_ref().map(term).transpose()?,
            styled_by,
            quantities: chart
                .ys
                .iter()
                .map(|y| QuantityReader::new(value_key, y, table))
                .collect::<Result<_>>()?,
            fits,
            indices: FxHashMap::default(),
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

    /// Takes a datum for each quantity from the row, if the chart selects the row.
    pub fn add(&mut self, row: Row<'_>) -> Result<()> {
        if self.data.refusal.is_some() || !self.selects(row)? {
            return Ok(());
        }
        let Some(x) = self.read_x(row)? else { return Ok(()) };
        let Some(detail) = self.read_detail(row, x)? else { return Ok(()) };
        let facet = self.enter_facet(row)?;
        let series = if self.series.is_empty() {
            0
        } else {
            self.data.series.number(&joined_name(&self.series, row)?)
        };

        for quantity in 0..self.quantities.len() {
            let QuantityReader { value, band } = &mut self.quantities[quantity];
            // A row without a weight adds nothing to its bin.
            let value_if_empty =
                if self.data.chart.form == Form::Histogram { 0.0 } else { f64::NAN };
            let mut datum =
                Datum { detail, ..Datum::new(x, value.real(row)?.unwrap_or(value_if_empty)) };
            if let Some([low, high]) = band {
                let band = Band::around(datum.value, low.real(row)?, high.real(row)?);
                datum.detail = Detail::Band(band);
            }

            let list = ListId { facet, list: series * self.quantities.len() + quantity };
            let index = self.add_datum(list, datum);
            if let Some(band) = datum.band()
                && matches!(self.data.chart.combine, Some(Combine::Mean | Combine::Sum))
            {
                let total = self.totals.entry((list, index)).or_default();
                total.add(datum.value, band, self.sample.read(row)?)?;
            }
        }
        self.data.refusal = self.exceeded_limit();
        Ok(())
    }

    fn selects(&self, row: Row<'_>) -> Result<bool> {
        let matches = self.matches.iter().all(|(column, text)| row.text(*column) == text.trim());
        Ok(matches && self.filter.keeps(row)?)
    }

    /// The row's x, or the number of its category.
    fn read_x(&mut self, row: Row<'_>) -> Result<Option<f64>> {
        if self.data.chart.has_categories() {
            Ok(Some(self.data.categories.number(&self.x.term.text(row)?) as f64))
        } else {
            self.x.real(row)
        }
    }

    /// The y and the mark of a heat map's cell. `None` means that the cell is not on the map.
    fn read_detail(&mut self, row: Row<'_>, x: f64) -> Result<Option<Detail>> {
        let Some(y) = &mut self.y else { return Ok(Some(Detail::None)) };
        let Some(y) = y.real(row)? else { return Ok(None) };
        if !self.data.chart.x_axis.admits(x) || !self.data.chart.y_axis.admits(y) {
            return Ok(None);
        }
        let is_marked = match &self.mark {
            Some(mark) => mark.holds(row)?,
            None => false,
        };
        Ok(Some(Detail::Cell { y, is_marked }))
    }

    /// Records the row's style and fitted curves in its facet, and gives the facet's index.
    fn enter_facet(&mut self, row: Row<'_>) -> Result<usize> {
        let Data { facets, facet_names, .. } = &mut self.data;
        let index = match &self.facet {
            Some(facet) => facet_names.number(&facet.text(row)?),
            None => 0,
        };
        facets.resize_with(facets.len().max(index + 1), Facet::default);

        let names = &mut facets[index].style_names;
        // Two different names are enough to show that no one name styles the facet.
        if let Some(column) = self.styled_by
            && names.len() < 2
            && names.first().is_none_or(|first| first != row.text(column))
        {
            names.push(row.text(column).into());
        }
        for fit in &self.fits {
            let name = match &fit.terms {
                Some(terms) => Some(joined_name(terms, row)?.into_owned()),
                None => None,
            };
            facets[index].fitted.insert(CurveKey { overlay: fit.overlay, name });
        }
        Ok(index)
    }

    /// Adds a datum to a list, or combines it with the one at the same position. Gives its index in
    /// the list.
    fn add_datum(&mut self, id: ListId, datum: Datum) -> usize {
        let lists = &mut self.data.facets[id.facet].lists;
        lists.resize_with(lists.len().max(id.list + 1), Vec::new);
        let data = &mut lists[id.list];
        if let Some(combine) = self.data.chart.combine {
            let y = if let Detail::Cell { y, .. } = datum.detail { y } else { 0.0 };
            let key = DatumKey { list: id, x: hash_bits(datum.x), y: hash_bits(y) };
            let index = *self.indices.entry(key).or_insert(data.len());
            if let Some(earlier) = data.get_mut(index) {
                earlier.absorb(datum, combine);
                return index;
            }
        }
        data.push(datum);
        self.points += 1;
        data.len() - 1
    }

    /// The error for the first limit of size that the chart has passed, if there is one.
    fn exceeded_limit(&self) -> Option<Error> {
        let Data { chart, categories, facets, .. } = &self.data;
        let (limit, what) = if self.data.list_count() > MAX_SERIES {
            (MAX_SERIES, "series")
        } else if chart.highest.unwrap_or(categories.list.len()) > MAX_CATEGORIES {
            (MAX_CATEGORIES, "categories")
        } else if facets.len() > MAX_PANELS {
            (MAX_PANELS, "facets")
        } else if self.points > MAX_POINTS {
            (MAX_POINTS, "points")
        } else {
            return None;
        };
        let error = Error::limit(format!("a chart shows at most {} {what}", text::grouped(limit)));
        Some(error.fix("keep fewer rows with a filter"))
    }

    /// The error for the first key that needs numbers and met only text, if there is one.
    fn text_refusal(&self) -> Option<Error> {
        let mut keys = vec![&self.x];
        keys.extend(&self.y);
        for quantity in &self.quantities {
            keys.extend(quantity.band.iter().flatten());
            keys.push(&quantity.value);
        }
        keys.into_iter().find_map(Numeric::refusal)
    }

    /// Completes the data after the last row.
    pub fn finish(mut self) -> Data {
        if let Some(error) = self.text_refusal() {
            self.data.refusal = Some(error);
        }
        let is_mean = self.data.chart.combine == Some(Combine::Mean);
        for ((id, index), total) in self.totals {
            if let Some(band) = total.band()
                && !total.sum.is_nan()
            {
                let factor = if is_mean { 1.0 / total.rows as f64 } else { 1.0 };
                let datum = &mut self.data.facets[id.facet].lists[id.list][index];
                datum.detail = Detail::Band(band.scaled(factor));
            }
        }
        if let Some(count) = self.data.chart.highest {
            self.data.keep_highest(count);
        }
        self.data
    }
}
