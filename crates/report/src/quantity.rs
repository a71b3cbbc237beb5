//! What a typeset column or a value shows: a cell of a row or a total over rows, perhaps with its
//! interval.

use std::cmp::Ordering;

use knightlab_base::expr::{Amount, Computed, Fault, Formula, Totals, Value};
use knightlab_base::keys::{Keys, Node};
use knightlab_base::table::{Inputs, Reader, Row, SampleColumns, Term};
use knightlab_base::{Error, Result, text};

use super::Catalog;
use super::catalog::Columns;
use super::digits::Digits;
use crate::chart::{Band, BandTotal};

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
pub(super) struct Finding {
    pub cell: String,
    /// The number, if it is one. It may have more digits than the cell.
    pub amount: Option<Amount>,
    pub band: Option<Band>,
}

impl Finding {
    pub fn new(cell: String, value: Computed<'_>, band: Option<Band>) -> Finding {
        let amount = if let Computed::Number(amount) = value { Some(amount) } else { None };
        Finding { cell, amount, band }
    }

    pub fn has_value_of(&self, other: &Finding) -> bool {
        self.cell == other.cell && self.sort_order(other).is_eq()
    }

    /// Numbers and truths come first, then text, then empty cells.
    pub fn sort_class(&self) -> u8 {
        match Value::read(&self.cell) {
            Value::Missing => 2,
            Value::Text(_) => 1,
            _ => 0,
        }
    }

    /// The order of two findings of one [class](Finding::sort_class).
    pub fn sort_order(&self, other: &Finding) -> Ordering {
        if let (Some(own), Some(others)) = (&self.amount, &other.amount) {
            return own.sort_order(others);
        }
        let order = Value::read(&self.cell).compare(Value::read(&other.cell));
        order.ok().flatten().unwrap_or(Ordering::Equal)
    }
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
    Cell(Option<Finding>),
    Totals(Box<Totals>, BandTotal),
}

impl Gauge {
    pub fn is_total(&self) -> bool {
        matches!(self.source, GaugeSource::Rows(..))
    }

    pub fn begin(&self) -> Tally {
        match &self.source {
            GaugeSource::Row(_) => Tally::Cell(None),
            GaugeSource::Rows(_, totals) => {
                Tally::Totals(totals.clone().into(), BandTotal::default())
            }
        }
    }

    pub fn add(&self, tally: &mut Tally, row: Row<'_>) -> Result<()> {
        let blame = |fault| self.blame(fault).at(row.place());
        match (&self.source, tally) {
            (GaugeSource::Row(term), Tally::Cell(finding @ None)) => {
                // A name is shown as it stands, even if it is not a sound number.
                let cell = term.text(row)?.into_owned();
                let value = term.value(row).unwrap_or(Computed::Missing);
                let band = match value.clone().real() {
                    Ok(Some(real)) => self.band(real, row)?,
                    _ => None,
                };
                *finding = Some(Finding::new(cell, value, band));
            }
            (GaugeSource::Rows(inputs, _), Tally::Totals(totals, total)) => {
                let values = inputs.read(row)?;
                totals.add(&values).map_err(blame)?;
                if let Some((summand, filter)) = totals.summand().filter(|_| self.band.is_some())
                    && filter.map_or(Ok(true), |filter| filter.holds(&values)).map_err(blame)?
                    && let Some(value) =
                        summand.compute(&values).and_then(Computed::real).map_err(blame)?
                    && let Some(band) = self.band(value, row)?
                {
                    total.add(value, band, self.sample.read(row)?)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn blame(&self, fault: Fault) -> Error {
        Error::from(fault).within(format!("in `{}`", text::excerpt(&self.value)))
    }

    fn band(&self, value: f64, row: Row<'_>) -> Result<Option<Band>> {
        let Some([low, high]) = &self.band else { return Ok(None) };
        Ok(Some(Band::around(value, low.real(row)?, high.real(row)?)))
    }

    pub fn finish(&self, tally: &Tally) -> Result<Finding> {
        let (totals, total) = match tally {
            Tally::Cell(finding) => return Ok(finding.clone().unwrap_or_default()),
            Tally::Totals(totals, total) => (totals, total),
        };
        let value = totals.value().map_err(|fault| self.blame(fault))?;
        let cell = value.text().map_err(|fault| self.blame(fault))?;
        let band = band_of_totals(totals, total).filter(|_| !cell.is_empty());
        Ok(Finding::new(cell, value, band))
    }
}

/// The interval of an expression in one sum. An end at which the expression has no value is open.
fn band_of_totals(totals: &Totals, total: &BandTotal) -> Option<Band> {
    let at = |sum: f64| totals.value_at(sum).ok()?.real().ok()?;
    let of_sum = total.band()?;
    let value = at(total.sum)?;
    let low = of_sum.low.and_then(at);
    let high = of_sum.high.and_then(at);
    // An end that equals the value does not show which side it is on.
    let falls = at(total.sum + 1.0).is_some_and(|further| further < value);
    Some(if falls { Band::around(value, high, low) } else { Band::around(value, low, high) })
}
