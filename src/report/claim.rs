//! A `[[claim]]` block, and judging it against its table.

use std::cmp::Ordering;
use std::fmt;

use super::{Outputs, TableFolder};
use crate::error::{Error, Result};
use crate::expr::{Condition, Number, Value};
use crate::format::keys::Node;
use crate::format::table::Schema;
use crate::format::table::{Cell, Column, Inputs, Reader, Row, Term};
use crate::text;

pub(super) const FILE: &str = "claims.csv";

/// A row is named by its first cell, and by the words among this many.
const NAMING_COLUMNS: usize = 4;

pub(super) struct Claim {
    pub says: String,
    pub source: Option<String>,
    pub table: &'static str,
    pub filter: Option<String>,
    pub condition: String,
}

pub(super) struct Judgement<'a> {
    pub claim: &'a Claim,
    pub rows: u64,
    pub holds: bool,
    /// The values that were measured, or the first counterexample.
    pub evidence: String,
}

impl fmt::Display for Judgement<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = format!("\"{}\" ({}): {}", self.claim.says, self.claim.condition, self.evidence);
        f.write_str(&line.replace(char::is_control, " "))
    }
}

impl Claim {
    pub fn parse(node: &Node, outputs: &Outputs) -> Result<Claim> {
        let keys = node.table(&["says", "source", "table", "where", "holds"])?;
        let schema = Schema::of(keys, outputs)?;
        let holds = keys.require("holds", "\"bfs == formula\"")?;
        let condition = holds.text()?;
        if holds.locate(Condition::parse(&condition, schema.columns))?.is_constant() {
            return Err(holds
                .error("the condition reads nothing from the table")
                .fix("name a column"));
        }
        Ok(Claim {
            says: keys.require("says", "\"The formula is exact.\"")?.text()?,
            source: keys.read("source", Node::text)?,
            table: schema.table,
            filter: schema.filter(keys)?,
            condition,
        })
    }
}

/// Judges the claims, with one pass over each table.
pub(super) fn judge<'a>(
    claims: &'a [Claim],
    folder: &TableFolder<'_>,
) -> Result<Vec<Judgement<'a>>> {
    let absent = |claim: &'a Claim| {
        let evidence = format!("the experiment wrote no {}.csv", claim.table);
        Judgement { claim, rows: 0, holds: false, evidence }
    };
    let mut judgements: Vec<Judgement<'_>> = claims.iter().map(absent).collect();
    for table in folder.names().filter(|&table| claims.iter().any(|claim| claim.table == table)) {
        let mut reader = folder.read(table)?;
        let own = judgements.iter_mut().filter(|judgement| judgement.claim.table == table);
        let mut trials: Vec<_> =
            own.map(|judgement| (Trial::new(judgement.claim, &reader), judgement)).collect();
        while let Some(row) = reader.next_row()? {
            for (trial, _) in &mut trials {
                if let Ok(Err(error)) = trial.as_mut().map(|trial| trial.add(row)) {
                    *trial = Err(error);
                }
            }
        }
        for (trial, judgement) in trials {
            if let Err(error) = trial.and_then(|trial| trial.conclude(judgement)) {
                judgement.evidence = format!("it cannot be judged: {}", error.cause());
            }
        }
    }
    Ok(judgements)
}

/// A claim part of the way through its table.
struct Trial {
    filter: Option<Term>,
    condition: Condition,
    inputs: Inputs,
    naming: Vec<(String, Column)>,
    read: Vec<Span>,
    rows: u64,
    exceptions: u64,
    first_exception: String,
}

/// The least and the greatest cell of a column.
struct Span {
    name: String,
    slot: usize,
    ends: Option<[String; 2]>,
}

impl Trial {
    fn new(claim: &Claim, table: &Reader) -> Result<Trial> {
        let condition = Condition::parse(&claim.condition, table.names())?;
        // In the order of their names, which a spreadsheet does not change.
        let mut slots = condition.slots();
        slots.sort_by_key(|&slot| &table.names()[slot]);
        let span = |&slot: &usize| Span { name: table.names()[slot].clone(), slot, ends: None };
        Ok(Trial {
            filter: claim.filter.as_ref().map(|filter| Term::new(filter, table)).transpose()?,
            inputs: Inputs::new(table, &slots)?,
            naming: table
                .names()
                .iter()
                .cloned()
                .zip(table.columns())
                .take(NAMING_COLUMNS)
                .collect(),
            read: slots.iter().map(span).collect(),
            condition,
            rows: 0,
            exceptions: 0,
            first_exception: String::new(),
        })
    }

    fn add(&mut self, row: Row<'_>) -> Result<()> {
        self.weigh(row).map_err(|error| error.within(format!("line {}", row.line())))
    }

    fn weigh(&mut self, row: Row<'_>) -> Result<()> {
        if !self.filter.as_ref().map_or(Ok(true), |filter| filter.holds(row))? {
            return Ok(());
        }
        self.rows += 1;
        let values = self.inputs.read(row)?;
        let holds = match &mut self.condition {
            Condition::Totals(totals) => return totals.add(&values).map_err(Error::from),
            Condition::EachRow(expr) => expr.holds(&values)?,
        };
        self.read.iter_mut().for_each(|span| span.include(values[span.slot]));
        self.exceptions += u64::from(!holds);
        if !holds && self.exceptions == 1 {
            let names = self.naming.iter().enumerate().filter(|&(index, (_, column))| {
                index == 0 || matches!(row.value(*column), Ok(Value::Text(_)))
            });
            let names = names.map(|(_, (name, column))| format!("{name} = {}", row.text(*column)));
            let read = self.read.iter().map(|span| equation(&span.name, values[span.slot]));
            let (names, read) = (names.collect::<Vec<_>>(), read.collect::<Vec<_>>());
            self.first_exception =
                format!("line {} ({}): {}", row.line(), names.join(", "), read.join(", "));
        }
        Ok(())
    }

    fn conclude(self, judgement: &mut Judgement<'_>) -> Result<()> {
        let list = |parts: Vec<String>| parts.join(", ");
        (judgement.holds, judgement.evidence) = match &self.condition {
            _ if self.rows == 0 => (false, "no row matches".into()),
            Condition::Totals(totals) => {
                let mut values: Vec<_> =
                    totals.values().map(|(name, v)| equation(name, v)).collect();
                values.dedup();
                (totals.hold()?, list(values))
            }
            _ if self.exceptions == 0 => {
                (true, list(self.read.iter().map(Span::describe).collect()))
            }
            _ => {
                let (count, rows) =
                    (text::grouped(self.exceptions), text::counted(self.rows, "row"));
                (false, format!("untrue of {count} of {rows}, first at {}", self.first_exception))
            }
        };
        judgement.rows = self.rows;
        Ok(())
    }
}

fn equation(name: &str, value: Value<'_>) -> String {
    let mut spelt = String::new();
    match value {
        Value::Missing => return format!("{name} is missing"),
        Value::Number(Number::Real(real)) => real.spell(&mut spelt),
        _ => spelt = value.to_string(),
    }
    format!("{name} = {spelt}")
}

impl Span {
    fn include(&mut self, value: Value<'_>) {
        if value == Value::Missing {
            return;
        }
        let ends = self.ends.get_or_insert_with(|| [value.to_string(), value.to_string()]);
        for (end, beyond) in ends.iter_mut().zip([Ordering::Less, Ordering::Greater]) {
            if value.compare(Value::read(end)) == Ok(Some(beyond)) {
                *end = value.to_string();
            }
        }
    }

    fn describe(&self) -> String {
        match &self.ends {
            Some([least, most]) if least != most => format!("{} from {least} to {most}", self.name),
            Some([only, _]) => format!("{} = {only}", self.name),
            None => equation(&self.name, Value::Missing),
        }
    }
}

/// The text of [`FILE`].
pub(super) fn tabulate(judgements: &[Judgement<'_>]) -> Vec<u8> {
    let header = ["claim", "source", "table", "where", "condition", "rows", "holds", "evidence"];
    let rows = judgements.iter().map(|Judgement { claim, rows, holds, evidence }| {
        let Claim { says, source, table, filter, condition } = claim;
        let cells: [&dyn Cell; 8] = [says, source, table, filter, condition, rows, holds, evidence];
        cells.map(|cell| {
            let mut text = String::new();
            cell.spell(&mut text);
            text
        })
    });
    let mut csv = csv::Writer::from_writer(Vec::new());
    for record in [header.map(String::from)].into_iter().chain(rows) {
        csv.write_record(record).expect("a Vec takes any bytes");
    }
    csv.into_inner().expect("a Vec takes any bytes")
}
