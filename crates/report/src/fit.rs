//! A `[[fit]]` block.

use knightlab_base::expr::{Expr, is_free_name};
use knightlab_base::keys::{Keys, Node, Place};
use knightlab_base::stats::{Confidence, Widening};
use knightlab_base::{Error, Result, text};

use super::Catalog;
use super::catalog::Columns;
use super::names::Stems;
use crate::chart::{Chart, Form};

const KEYS: &[&str] = &[
    "name",
    "table",
    "where",
    "series",
    "model",
    "params",
    "successes",
    "of",
    "y",
    "band",
    "solve",
    "widen",
    "confidence",
];

const MAX_PARAMETERS: usize = 12;

/// The name that the row of `solve` has among the parameters.
pub(super) const SOLUTION: &str = "solution";

/// The columns that a model is fitted to.
pub(super) enum Observed {
    Counts { successes: String, trials: String },
    Values { y: String, band: Option<(String, String)> },
}

pub(super) struct FitBlock {
    pub name: String,
    pub place: Place,
    pub table: &'static str,
    pub filter: Option<String>,
    pub series: Vec<String>,
    pub observed: Observed,
    /// Its variables are the parameters, and then the `inputs`.
    pub model: Expr,
    /// Each with the value from which the search starts.
    pub parameters: Vec<(String, f64)>,
    /// The columns that the model reads.
    pub inputs: Vec<String>,
    pub solve: Option<f64>,
    pub widening: Widening,
    /// That of the table, unless given.
    pub confidence: Option<Confidence>,
}

impl FitBlock {
    pub fn parse(node: &Node, catalog: &Catalog, names: &mut Stems) -> Result<FitBlock> {
        let keys = node.table(KEYS)?;
        let schema = catalog.table_of(keys)?;
        let params = keys.require("params", "{ a = 0, b = 0.01 }")?;
        let parameters = parameters(params, schema)?;
        let model = keys.require("model", "\"1 / (1 + exp(a + b*width))\"")?;
        let parse = |columns: &[String]| {
            let names: Vec<_> = parameters.iter().map(|(name, _)| name).chain(columns).collect();
            model.locate(Expr::parse(&model.text()?, &names))
        };
        let slots = parse(&schema.columns)?.slots().to_vec();
        if let Some(unused) = (0..parameters.len()).find(|slot| !slots.contains(slot)) {
            let cause =
                format!("the model does not use `{}`", text::excerpt(&parameters[unused].0));
            return Err(params.error(cause).fix("use it, or remove it"));
        }
        let inputs = slots[parameters.len()..]
            .iter()
            .map(|slot| schema.columns[slot - parameters.len()].clone());
        let inputs = Vec::from_iter(inputs);
        let block = FitBlock {
            name: names.label(keys.require("name", "\"decay\"")?)?,
            place: node.place().clone(),
            table: schema.table,
            filter: schema.filter(keys)?,
            series: schema.series(keys)?,
            observed: observed(node, keys, schema)?,
            model: parse(&inputs)?,
            inputs,
            parameters,
            solve: keys.read("solve", Node::real)?,
            widening: match keys.read("widen", Node::boolean)? {
                None => Widening::OnMisfit,
                Some(true) => Widening::Always,
                Some(false) => Widening::Never,
            },
            confidence: keys
                .read("confidence", |node| node.locate(Confidence::new(node.real()?)))?,
        };
        keys.read("solve", |node| node.locate(block.variable()))?;
        Ok(block)
    }

    /// The one column that its model reads, which a curve or a solution needs.
    pub fn variable(&self) -> Result<&str> {
        match &self.inputs[..] {
            [only] => Ok(only),
            inputs => Err(Error::new(format!(
                "a curve or a solution needs a model of one column, and that of `{}` reads {}",
                self.name,
                inputs.len()
            ))
            .fix("write the model in one column, and part the rows with `series`")),
        }
    }

    /// Refuses a chart along whose x its curve cannot run.
    pub fn require_axis(&self, chart: &Chart) -> Result<()> {
        let variable = self.variable()?;
        if chart.x == variable && matches!(chart.form, Form::Line | Form::Scatter) {
            return Ok(());
        }
        Err(Error::new(format!("the fit `{}` is a curve in `{variable}`", self.name))
            .fix(format!("draw it on a line or scatter chart with x = \"{variable}\"")))
    }
}

fn parameters(node: &Node, schema: &Columns) -> Result<Vec<(String, f64)>> {
    let parameter = |(name, first): (&str, &Node)| {
        if !is_free_name(name)
            || name == SOLUTION
            || schema.columns.iter().any(|column| column == name)
        {
            return Err(first
                .error(format!("`{}` cannot name a parameter", text::excerpt(name)))
                .fix("use a word that is not a column, a function or `solution`"));
        }
        Ok((name.to_owned(), first.real()?))
    };
    let parameters = node.any_table()?.iter().map(parameter).collect::<Result<Vec<_>>>()?;
    if (1..=MAX_PARAMETERS).contains(&parameters.len()) {
        return Ok(parameters);
    }
    Err(node
        .error(format!("a fit has 1 to {MAX_PARAMETERS} parameters"))
        .fix("write them as in { a = 0, b = 0.01 }"))
}

fn observed(node: &Node, keys: &Keys, schema: &Columns) -> Result<Observed> {
    match ["successes", "of", "y", "band"].map(|key| keys.get(key)) {
        [Some(successes), Some(trials), None, None] => {
            Ok(Observed::Counts { successes: schema.term(successes)?, trials: schema.term(trials)? })
        }
        [None, None, Some(y), _] => {
            let y = schema.term(y)?;
            Ok(Observed::Values { band: schema.band(keys, &y)?, y })
        }
        _ => Err(node
            .error("a fit has either `successes` and `of`, or `y` and perhaps `band`")
            .fix("write successes = \"tours\" and of = \"viable_walks\" for counts, or y = \"log(rate)\" for least squares")),
    }
}
