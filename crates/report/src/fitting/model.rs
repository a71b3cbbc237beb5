//! A block's model as a function of its parameters: at the rows of a series, or at one value of its
//! input.

use knightlab_base::expr::{Expr, Value};
use knightlab_base::stats::{Model, Quantity};

use crate::fitting::rate_scale::RateScale;

/// A block's model at some rows, each of which has a value for each input.
pub(crate) struct RowModel<'a> {
    model: &'a Expr,
    rows: Vec<Vec<Value<'a>>>,
    /// One for each row if the model's values are to be turned into rates, and otherwise none.
    scales: &'a [RateScale],
}

impl<'a> RowModel<'a> {
    /// The model at some `rows`, each of which has a cell for each input.
    pub fn of_cells(
        model: &'a Expr,
        rows: &'a [Vec<String>],
        scales: &'a [RateScale],
    ) -> RowModel<'a> {
        // Whole numbers become `f64`s, so that their high powers do not overflow.
        let value = |cell: &'a String| match Value::read(cell) {
            truth @ Value::Truth(_) => truth,
            other => number_in(cell).map_or(other, Value::from),
        };
        RowModel {
            model,
            rows: rows.iter().map(|cells| cells.iter().map(value).collect()).collect(),
            scales,
        }
    }

    /// The values of the model's variables in one row: the parameters, and then the inputs.
    fn variables(&self, parameters: &[f64], row: usize) -> Vec<Value<'a>> {
        parameters
            .iter()
            .map(|&parameter| Value::from(parameter))
            .chain(self.rows[row].iter().cloned())
            .collect()
    }
}

/// The number in a cell, if it holds one.
pub(crate) fn number_in(cell: &str) -> Option<f64> {
    Value::read(cell).real().ok()?
}

impl Model for RowModel<'_> {
    fn value(&self, parameters: &[f64], row: usize) -> Option<f64> {
        let value = self.model.eval(&self.variables(parameters, row)).ok()?.real().ok()??;
        Some(self.scales.get(row).map_or(value, |scale| scale.rate_of(value)))
    }

    fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)> {
        let variables = self.variables(parameters, row);
        let slopes = (0..parameters.len()).map(|slot| {
            let slope = self.model.slope(&variables, slot)?;
            Some(self.scales.get(row).map_or(slope, |scale| scale.rate_slope_of(slope)))
        });
        Some((self.value(parameters, row)?, slopes.collect::<Option<_>>()?))
    }
}

/// A model that has one input, at one value of the input.
pub(crate) struct CurvePoint<'a> {
    one_row: RowModel<'a>,
}

impl<'a> CurvePoint<'a> {
    pub fn new(model: &'a Expr, x: f64) -> CurvePoint<'a> {
        CurvePoint { one_row: RowModel { model, rows: vec![vec![x.into()]], scales: &[] } }
    }

    pub fn value(&self, parameters: &[f64]) -> Option<f64> {
        self.one_row.value(parameters, 0)
    }

    /// The derivative by the input.
    pub fn steepness(&self, parameters: &[f64]) -> Option<f64> {
        self.one_row.model.slope(&self.one_row.variables(parameters, 0), parameters.len())
    }
}

impl Quantity for CurvePoint<'_> {
    fn with_slopes(&self, parameters: &[f64]) -> Option<(f64, Vec<f64>)> {
        self.one_row.with_slopes(parameters, 0)
    }
}
