//! What a typeset column or a value shows: a cell of a row or a total over rows, perhaps with its
//! interval.

use super::Catalog;
use super::catalog::Columns;
use super::digits::Digits;
use crate::error::{Error, Result};
use crate::expr::{Formula, Totals};
use crate::format::keys::{Keys, Node};
use crate::format::table::{Inputs, Reader, Row, SampleColumns, Term};
use crate::stats::Total;
use crate::text;

pub(super) const KEYS: &[&str] = &["value", "band", "digits", "percent", "scientific"];

#[derive(Clone)]
pub(super) struct Quantity {
    pub value: String,
    /// The ends of a row's interval.
    pub band: Option<(String, String)>,
    pub digits: Digits,
}

/// A quantity's value, spelt as in a table, and its interval.
#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    pub cell: String,
    pub band: Option<[f64; 2]>,
}

impl Quantity {
    pub fn plain(value: String, catalog: &Catalog) -> Quantity {
        let as_text = catalog.all_outputs().any(|outputs| outputs.names.contains(&value.as_str()));
        let p_values = ["p_value", "p_holm"];
        let places = p_values.contains(&value.as_str()).then_some(3);
        let has_p_values = p_values.iter().any(|name| value.contains(name));
        Quantity {
            value,
            band: None,
            digits: Digits { as_text, places, has_p_values, ..Digits::default() },
        }
    }

    pub fn parse(keys: &Keys, schema: &Columns, catalog: &Catalog) -> Result<Quantity> {
        let mut quantity =
            Quantity::plain(schema.formula(keys.require("value", "\"rate\"")?)?, catalog);
        let places = keys.read("digits", |node| node.count("the number of digits", 0..=12))?;
        quantity.band = schema.band(keys, &quantity.value)?;
        quantity.digits.places = places.map(|places| places as usize).or(quantity.digits.places);
        quantity.digits.percent = keys.read("percent", Node::boolean)?.unwrap_or(false);
        quantity.digits.scientific = keys.read("scientific", Node::boolean)?;
        Ok(quantity)
    }

    /// Its sum, its mean or another `total` over rows.
    pub fn totalled(&self, total: &str) -> Quantity {
        let band = self.band.clone().filter(|_| matches!(total, "sum" | "mean"));
        Quantity { value: format!("{total}({})", self.value), band, ..*self }
    }

    pub fn open(&self, table: &Reader) -> Result<Gauge> {
        let term = |source: &str| Term::new(source, table);
        let band = self.band.as_ref().map(|(low, high)| Ok::<_, Error>([term(low)?, term(high)?]));
        let formula = (!table.has(&self.value)).then(|| Formula::parse(&self.value, table.names()));
        let source = match formula.transpose().map_err(|error| error.at(table.origin()))? {
            Some(Formula::Totals(totals)) => {
                GaugeSource::Rows(Inputs::new(table, &totals.slots())?, totals)
            }
            _ => GaugeSource::Row(term(&self.value)?),
        };
        Ok(Gauge {
            value: self.value.clone(),
            source,
            band: band.transpose()?,
            sample: SampleColumns::of(table),
        })
    }
}

/// A quantity, ready to be read from an open table.
pub(super) struct Gauge {
    value: String,
    source: GaugeSource,
    band: Option<[Term; 2]>,
    sample: SampleColumns,
}

enum GaugeSource {
    Row(Term),
    /// With the totals of no rows.
    Rows(Inputs, Totals),
}

/// What a gauge has read of some rows.
#[derive(Clone)]
pub(super) enum Tally {
    /// Of the first row.
    Cell(Option<Reading>),
    Totals(Box<Totals>, Total),
}

impl Gauge {
    pub fn is_total(&self) -> bool {
        matches!(self.source, GaugeSource::Rows(..))
    }

    pub fn begin(&self) -> Tally {
        match &self.source {
            GaugeSource::Row(_) => Tally::Cell(None),
            GaugeSource::Rows(_, totals) => Tally::Totals(totals.clone().into(), Total::default()),
        }
    }

    pub fn add(&self, tally: &mut Tally, row: Row<'_>) -> Result<()> {
        let blame = |fault| {
            Error::from(fault)
                .within(format!("in `{}`", text::excerpt(&self.value)))
                .at(row.place())
        };
        match (&self.source, tally) {
            (GaugeSource::Row(term), Tally::Cell(reading @ None)) => {
                *reading = Some(Reading { cell: term.text(row)?.into(), band: self.band(row)? });
            }
            (GaugeSource::Rows(inputs, _), Tally::Totals(totals, total)) => {
                let values = inputs.read(row)?;
                totals.add(&values).map_err(blame)?;
                if let Some((summand, filter)) = totals.summand().filter(|_| self.band.is_some())
                    && filter.map_or(Ok(true), |filter| filter.holds(&values)).map_err(blame)?
                    && let Some(value) =
                        summand.eval(&values).and_then(|it| it.real()).map_err(blame)?
                {
                    total.add(value, self.band(row)?, self.sample.read(row)?)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn band(&self, row: Row<'_>) -> Result<Option<[f64; 2]>> {
        let Some([low, high]) = &self.band else { return Ok(None) };
        Ok(low.real(row)?.zip(high.real(row)?).map(in_order))
    }

    pub fn finish(&self, tally: &Tally) -> Result<Reading> {
        let (totals, total) = match tally {
            Tally::Cell(reading) => return Ok(reading.clone().unwrap_or_default()),
            Tally::Totals(totals, total) => (totals, total),
        };
        let value = totals.value().map_err(|fault| {
            Error::from(fault).within(format!("in `{}`", text::excerpt(&self.value)))
        })?;
        let end = |sum: f64| totals.value_at(sum).ok()?.real().ok()?;
        let band = total.interval().and_then(|[low, high]| end(low).zip(end(high)));
        Ok(Reading { cell: value.to_string(), band: band.map(in_order) })
    }
}

/// An expression may turn an interval round.
fn in_order((a, b): (f64, f64)) -> [f64; 2] {
    [a.min(b), a.max(b)]
}
