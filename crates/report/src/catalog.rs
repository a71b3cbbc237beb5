//! Checking a block's table and expressions before there is a table to read.

use std::rc::Rc;

use knightlab_base::expr::{Expr, Formula, Value};
use knightlab_base::keys::{Keys, Node};
use knightlab_base::table::{EXPERIMENT, Schema, column_name};
use knightlab_base::{Error, Result, text};

use super::{Outputs, Report, Vocabulary};
use crate::chart::Palette;

/// The columns whose cells name heuristics.
pub(super) const HEURISTIC_COLUMNS: &[&str] = &["heuristic", "baseline"];

/// So many heuristics get their styles in the experiment's order, whichever of them a chart shows.
const MOST_ORDERED: usize = 12;

/// What an experiment's blocks can refer to.
#[derive(Clone, Default)]
pub struct Catalog {
    pub(super) vocabulary: &'static Vocabulary,
    /// Its kind's, and any that its keys add.
    pub(super) outputs: Vec<&'static Outputs>,
    pub(super) parameters: Vec<String>,
    /// The main one first.
    pub(super) tables: Vec<Columns>,
    /// Each heuristic's name, and whether its rule is the one that the name stands for elsewhere.
    pub(super) heuristics: Vec<(String, bool)>,
    /// Experiments with the same seed draw the same random numbers on a board.
    pub seed: u64,
    /// The name and the report of each source of a paper.
    pub(super) sources: Vec<(String, Rc<Report>)>,
}

/// Every column that a table may have.
#[derive(Clone)]
pub(super) struct Columns {
    pub table: &'static str,
    pub columns: Vec<String>,
}

impl Catalog {
    /// The `parameters` are columns of each table whose rows belong to a rule.
    pub fn new(
        vocabulary: &'static Vocabulary,
        parameters: Vec<String>,
        heuristics: Vec<(String, bool)>,
    ) -> Catalog {
        Catalog { vocabulary, parameters, heuristics, ..Catalog::default() }
    }

    pub fn add_source(&mut self, name: &str, report: Rc<Report>) {
        for Columns { table, columns } in &report.catalog.tables {
            self.add_columns(
                table,
                [EXPERIMENT].into_iter().chain(columns.iter().map(String::as_str)),
            );
        }
        let new = report.catalog.heuristics.iter().filter(|it| !self.heuristics.contains(it));
        self.heuristics.extend(new.cloned().collect::<Vec<_>>());
        self.sources.push((name.into(), report));
    }

    pub fn add_outputs(&mut self, outputs: &'static Outputs) {
        self.outputs.push(outputs);
        for &schema in outputs.tables {
            self.add_table(schema);
        }
    }

    pub(super) fn add_table(&mut self, Schema { table, columns }: Schema) {
        let is_of_rules = columns.iter().any(|name| matches!(*name, "heuristic" | "rule"));
        let mut more = if is_of_rules { self.parameters.clone() } else { Vec::new() };
        more.extend((!self.sources.is_empty()).then(|| EXPERIMENT.into()));
        self.add_columns(table, columns.iter().copied().chain(more.iter().map(String::as_str)));
    }

    fn add_columns<'a>(&mut self, table: &'static str, names: impl Iterator<Item = &'a str>) {
        if self.table(table).is_none() {
            self.tables.push(Columns { table, columns: Vec::new() });
        }
        let Columns { columns, .. } =
            self.tables.iter_mut().find(|it| it.table == table).expect("it is there");
        for name in names {
            if !columns.iter().any(|known| known == name) {
                columns.push(name.into());
            }
        }
    }

    /// Its own outputs, then those of its sources.
    pub(super) fn all_outputs(&self) -> impl Iterator<Item = &'static Outputs> {
        let theirs = self.sources.iter().flat_map(|(_, report)| &report.catalog.outputs);
        self.outputs.iter().chain(theirs).copied()
    }

    pub(super) fn source(&self, name: &str) -> Result<&(String, Rc<Report>)> {
        self.sources.iter().find(|(known, _)| known == name.trim()).ok_or_else(|| {
            let names: Vec<_> = self.sources.iter().map(|(name, _)| name).collect();
            if names.is_empty() {
                Error::new("only a paper can show another experiment's figure")
                    .fix("name a figure of this one")
            } else {
                Error::unknown("source", name, &names)
            }
        })
    }

    /// The seed of the source of this name, or else its own.
    pub(super) fn seed_of(&self, experiment: &str) -> u64 {
        let source = self.sources.iter().find(|(name, _)| name == experiment);
        source.map_or(self.seed, |(_, report)| report.catalog.seed)
    }

    /// A palette in which the heuristics have their styles.
    pub(super) fn palette(&self) -> Palette {
        let named =
            self.all_outputs().map(|outputs| outputs.series).find(|names| !names.is_empty());
        let is_taken =
            |name: &str| self.heuristics.iter().any(|(known, is_usual)| known == name && !is_usual);
        let fixed =
            named.unwrap_or_default().iter().map(|&name| if is_taken(name) { "" } else { name });
        let mut palette = Palette::new(fixed.collect(), HEURISTIC_COLUMNS);
        if self.heuristics.len() <= MOST_ORDERED {
            for (name, _) in &self.heuristics {
                palette.add(HEURISTIC_COLUMNS[0], name);
            }
        }
        palette
    }

    /// The table that a block's `table` key names, or else the main one.
    pub(super) fn table_of(&self, keys: &Keys) -> Result<&Columns> {
        let Some(node) = keys.get("table") else { return Ok(&self.tables[0]) };
        let name = node.text()?;
        let tables: Vec<_> = self.tables.iter().map(|it| (it.table, it)).collect();
        let name = name.trim().trim_end_matches(".csv");
        node.locate(knightlab_base::parse::choice("table", name, &tables).map_err(|error| {
            match text::fold(name).as_str() {
                "compare" | "compare-boards" => error.fix("add [compare] to the walks experiment"),
                "fits" => error.fix("add a [[fit]]; a fit itself cannot read that table"),
                _ => error,
            }
        }))
    }

    pub(super) fn table(&self, name: &str) -> Option<&Columns> {
        self.tables.iter().find(|columns| columns.table == name)
    }
}

impl Columns {
    /// A column, or an expression in the columns.
    pub fn term(&self, node: &Node) -> Result<String> {
        self.checked(node, |source| Expr::parse(source, &self.columns).map(drop))
    }

    /// Like [`Columns::term`], or an expression in totals of the columns.
    pub fn formula(&self, node: &Node) -> Result<String> {
        self.checked(node, |source| Formula::parse(source, &self.columns).map(drop))
    }

    fn checked(&self, node: &Node, check: impl Fn(&str) -> Result<()>) -> Result<String> {
        let source = node.text()?;
        if self.columns.contains(&column_name(&source)) {
            return Ok(column_name(&source));
        }
        node.locate(check(&source)).map(|()| source)
    }

    /// A condition on one row.
    pub fn condition(&self, node: &Node) -> Result<String> {
        let source = node.text()?;
        node.locate(Expr::parse_filter(&source, &self.columns)).map(|_| source)
    }

    /// The block's `where`.
    pub fn filter(&self, keys: &Keys) -> Result<Option<String>> {
        keys.read("where", |node| self.condition(node))
    }

    /// The block's `series`: one column or two.
    pub fn series(&self, keys: &Keys) -> Result<Vec<String>> {
        let nodes = keys.read("series", |node| node.some_items("columns"))?.unwrap_or_default();
        if let Some(third) = nodes.get(2) {
            return Err(third
                .error("series are told apart by at most two columns")
                .fix("use `facet` or `where` for the rest"));
        }
        nodes.iter().map(|node| self.term(node)).collect()
    }

    /// The two ends of the `band` of a `value`. Those of a total are of each row that it adds.
    /// `true` takes them from the columns that hold the value's interval.
    pub fn band(&self, keys: &Keys, value: &str) -> Result<Option<(String, String)>> {
        let Some(node) = keys.get("band") else { return Ok(None) };
        let of_a_row = || match Formula::parse(value, &self.columns)? {
            Formula::EachRow(expr) => Ok(expr),
            Formula::Totals(totals) => match totals.summand() {
                Some((expr, _)) if totals.is_monotone(self.is_positive(&expr.to_string())) => {
                    Ok(expr.clone())
                }
                Some(_) => Err(turns_back(value).fix("give the band to the total alone")),
                None => Err(Error::new("of totals, only one sum or one mean has an interval")
                    .fix("write it as in mean(rate), or remove the band")),
            },
        };
        match (node.items(), node.boolean()) {
            ([low, high], _) => {
                node.locate(of_a_row()).and(Ok(Some((self.term(low)?, self.term(high)?))))
            }
            (_, Ok(false)) => Ok(None),
            (_, Ok(true)) => {
                node.locate(of_a_row().and_then(|expr| self.own_band(&expr)).map(Some))
            }
            _ => Err(node
                .error("a band has two ends")
                .fix("write it as in [\"rate_low\", \"rate_high\"], or as true")),
        }
    }

    /// Whether this is a column of rates or ratios, whose interval cannot reach below 0.
    fn is_positive(&self, term: &str) -> bool {
        self.columns.iter().any(|column| column == term)
            && (term.ends_with("rate") || term.ends_with("ratio"))
    }

    /// The expression, with each end of the one column in it that has an interval.
    fn own_band(&self, expr: &Expr) -> Result<(String, String)> {
        let ends = |&slot: &usize| {
            let ends = ["low", "high"].map(|end| match self.columns[slot].as_str() {
                "estimate" | "value" => end.into(),
                column => format!("{column}_{end}"),
            });
            ends.iter().all(|end| self.columns.contains(end)).then_some((slot, ends))
        };
        let Ok([(slot, ends)]) =
            <[_; 1]>::try_from(expr.slots().iter().filter_map(ends).collect::<Vec<_>>())
        else {
            let cause = format!(
                "`{}` does not read exactly one column that has an interval",
                text::excerpt(&expr.to_string())
            );
            return Err(Error::new(cause)
                .fix("give the two ends, as in band = [\"rate_low\", \"rate_high\"]"));
        };
        if !expr.is_monotone(slot, self.is_positive(&self.columns[slot])) {
            return Err(turns_back(&expr.to_string())
                .fix("give the two ends yourself, as in band = [\"a\", \"b\"]"));
        }
        let spelt = |end: String| {
            let mut names = self.columns.clone();
            names[slot] = end;
            expr.spelt_with(&names)
        };
        let [low, high] = ends.map(spelt);
        // An interval with one empty end may not show which way round it is, so `1 - rate` is turned here.
        let typical = vec![Value::from(0.5); self.columns.len()];
        let falls = expr.slope(&typical, slot).is_some_and(|slope| slope < 0.0);
        Ok(if falls { (high, low) } else { (low, high) })
    }
}

fn turns_back(expression: &str) -> Error {
    let expression = text::excerpt(expression);
    Error::new(format!(
        "`{expression}` may both rise and fall within the interval, so its ends do not give a band"
    ))
}
