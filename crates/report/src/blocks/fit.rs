//! A `[[fit]]` block.

use knightlab_base::expr::{Expr, is_free_name};
use knightlab_base::keys::{Keys, Node, Place};
use knightlab_base::stats::{Confidence, Widening};
use knightlab_base::{Error, Result, text};

use crate::blocks::names::BlockNames;
use crate::catalog::columns::KnownColumns;
use crate::chart::{Chart, Form};
use crate::{Catalog, Vocabulary};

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
pub(crate) const SOLUTION: &str = "solution";

/// The columns that a model is fitted to.
pub(crate) enum Observed {
    Counts { successes: String, trials: String },
    Values { y: String, band: Option<(String, String)> },
}

/// A parameter of a model.
pub(crate) struct ModelParameter {
    pub name: String,
    /// The value from which the search for the best fit starts.
    pub first_guess: f64,
}
/// A checked `[[fit]]` block.
pub(crate) struct FitBlock {
    pub name: String,
    pub place: Place,
    pub table: &'static str,
    pub filter: Option<String>,
    pub series: Vec<String>,
    pub observed: Observed,
    /// The model's variables are the parameters, and then the `inputs`.
    pub model: Expr,
    pub parameters: Vec<ModelParameter>,
    /// The columns that the model reads.
    pub inputs: Vec<String>,
    /// The value of the model for which the input is to be found.
    pub solve: Option<f64>,
    pub widening: Widening,
    /// The level of the fit's intervals. If it is `None`, the table's own level is used.
    pub confidence: Option<Confidence>,
}

impl FitBlock {
    pub fn parse(node: &Node, catalog: &Catalog, names: &mut BlockNames) -> Result<FitBlock> {
        let keys = node.table(KEYS)?;
        let known_columns = catalog.table_of(keys)?;
        let params_node = keys.require("params", "{ a = 0, b = 0.01 }")?;
        let parameters = parse_parameters(params_node, known_columns)?;
        let model_node = keys.require("model", "\"1 / (1 + exp(a + b*width))\"")?;
        let parse_model = |columns: &[String]| {
            let names: Vec<_> =
                parameters.iter().map(|parameter| &parameter.name).chain(columns).collect();
            model_node.locate(Expr::parse(&model_node.text()?, &names))
        };

        // The model is parsed once to see which columns it reads, and again with only those.
        let slots = parse_model(&known_columns.names)?.slots().to_vec();
        if let Some(unused) = (0..parameters.len()).find(|slot| !slots.contains(slot)) {
            let cause =
                format!("the model does not use `{}`", text::excerpt(&parameters[unused].name));
            return Err(params_node.error(cause).fix("use it, or remove it"));
        }
        let column_slots = slots[parameters.len()..].iter().map(|slot| slot - parameters.len());
        let inputs: Vec<_> = column_slots.map(|slot| known_columns.names[slot].clone()).collect();

        let block = FitBlock {
            name: names.take_macro_name(keys.require("name", "\"decay\"")?)?,
            place: node.place().clone(),
            table: known_columns.table,
            filter: known_columns.filter(keys)?,
            series: known_columns.series(keys)?,
            observed: parse_observed(node, keys, known_columns, catalog.vocabulary)?,
            model: parse_model(&inputs)?,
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
        if let Some(solve) = keys.get("solve") {
            solve.locate(block.variable())?;
        }
        Ok(block)
    }

    /// The one column that the model reads, which a curve or a solution needs.
    pub fn variable(&self) -> Result<&str> {
        match &self.inputs[..] {
            [only] => Ok(only),
            inputs => Err(Error::new(format!(
                "a curve or a solution needs a model of one column, and that of `{}` reads {}",
                self.name,
                inputs.len()
            ))
            .fix("write the model in one column, and separate the rows with `series`")),
        }
    }

    /// Refuses a chart on which the fitted curve cannot be drawn, because it has another x or
    /// another form.
    pub fn require_axis(&self, chart: &Chart) -> Result<()> {
        let variable = self.variable()?;
        if chart.x == variable && matches!(chart.form, Form::Line | Form::Scatter) {
            return Ok(());
        }
        Err(Error::new(format!("the fit `{}` is a curve in `{variable}`", self.name))
            .fix(format!("draw it on a line or scatter chart with x = \"{variable}\"")))
    }
}

/// Reads the key `params`: a first guess for each name.
fn parse_parameters(node: &Node, known_columns: &KnownColumns) -> Result<Vec<ModelParameter>> {
    let mut parameters = Vec::new();
    for (name, guess) in node.any_table()?.iter() {
        if !is_free_name(name) || name == SOLUTION || known_columns.has(name) {
            return Err(guess
                .error(format!("`{}` cannot name a parameter", text::excerpt(name)))
                .fix("use a word that is not a column, a function or `solution`"));
        }
        parameters.push(ModelParameter { name: name.into(), first_guess: guess.real()? });
    }
    if !(1..=MAX_PARAMETERS).contains(&parameters.len()) {
        return Err(node
            .error(format!("a fit has 1 to {MAX_PARAMETERS} parameters"))
            .fix("write them as in { a = 0, b = 0.01 }"));
    }
    Ok(parameters)
}

/// Reads the keys `successes` and `of`, or else `y` and `band`.
fn parse_observed(
    node: &Node,
    keys: &Keys,
    known_columns: &KnownColumns,
    vocabulary: &Vocabulary,
) -> Result<Observed> {
    match ["successes", "of", "y", "band"].map(|key| keys.get(key)) {
        [Some(successes), Some(trials), None, None] => Ok(Observed::Counts {
            successes: known_columns.term(successes)?,
            trials: known_columns.term(trials)?,
        }),
        [None, None, Some(y), _] => {
            let y = known_columns.term(y)?;
            Ok(Observed::Values { band: known_columns.band(keys, &y)?, y })
        }
        _ => {
            let counts = vocabulary.examples.counts;
            let fix = format!("write {counts} for counts, or y = \"log(rate)\" for least squares");
            Err(node
                .error("a fit has either `successes` and `of`, or `y` and perhaps `band`")
                .fix(fix))
        }
    }
}
