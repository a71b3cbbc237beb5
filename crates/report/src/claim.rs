//! A `[[claim]]` block, and judging it against its table.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use knightlab_base::expr::{Formula, Value};
use knightlab_base::keys::Node;
use knightlab_base::table::{Column, Filter, Inputs, Reader, Row, RowType, table};
use knightlab_base::{Error, Result, text};

use super::{Catalog, TableFolder};

/// A row is named by its first cell, and by the words among this many.
const NAMING_COLUMNS: usize = 4;

#[derive(Clone)]
pub(super) struct Claim {
    says: String,
    source: Option<String>,
    table: &'static str,
    filter: Option<String>,
    condition: String,
}

table! {
    /// A judged claim. Its `evidence` is the measured values, or the first counterexample.
    pub(super) struct ClaimRow in "claims" {
        claim: String, source: Option<String>, table: &'static str, r#where: Option<String>,
        condition: String, rows: u64, holds: bool, evidence: String,
    }
}

impl fmt::Display for ClaimRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = format!("\"{}\" ({}): {}", self.claim, self.condition, self.evidence);
        f.write_str(&line.replace(char::is_control, " "))
    }
}

impl Claim {
    pub fn parse(node: &Node, catalog: &Catalog) -> Result<Claim> {
        let keys = node.table(&["says", "source", "table", "where", "holds"])?;
        let schema = catalog.table_of(keys)?;
        let holds = keys.require("holds", "\"bfs == formula\"")?;
        let condition = holds.text()?;
        if holds.locate(Formula::parse_condition(&condition, &schema.columns))?.is_constant() {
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

/// The sentences of the claims that were judged false in a result folder.
pub fn false_claims(folder: &Path) -> Result<Vec<String>> {
    let mut claims = Vec::new();
    if ClaimRow::path(folder).exists() {
        let (mut table, fields) = ClaimRow::open(folder)?;
        while let Some(row) = table.next_row()? {
            if !fields.holds.read(row)? {
                claims.push(text::excerpt(fields.claim.text(row)?));
            }
        }
    }
    Ok(claims)
}

/// Judges the claims, with one pass over each table.
pub(super) fn judge(claims: &[Claim], folder: &TableFolder<'_>) -> Result<Vec<ClaimRow>> {
    let absent = |Claim { says: claim, source, table, filter: r#where, condition }| {
        let evidence = format!("the experiment wrote no {table}.csv");
        ClaimRow { claim, source, table, r#where, condition, rows: 0, holds: false, evidence }
    };
    let mut judgements: Vec<ClaimRow> = claims.iter().cloned().map(absent).collect();
    for table in
        BTreeSet::from_iter(claims.iter().map(|claim| claim.table).filter(|it| folder.has(it)))
    {
        let mut reader = folder.read(table)?;
        let own = judgements.iter_mut().filter(|judgement| judgement.table == table);
        let mut judgings: Vec<_> =
            own.map(|judgement| (Judging::new(judgement, &reader), judgement)).collect();
        while let Some(row) = reader.next_row()? {
            for (judging, _) in &mut judgings {
                if let Ok(Err(error)) = judging.as_mut().map(|judging| judging.add(row)) {
                    *judging = Err(error);
                }
            }
        }
        for (judging, judgement) in judgings {
            if let Err(error) = judging.and_then(|judging| judging.conclude(judgement)) {
                judgement.evidence = format!("it cannot be judged: {}", error.cause());
            }
        }
    }
    Ok(judgements)
}

/// A claim part of the way through its table.
struct Judging {
    filter: Filter,
    condition: Formula,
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

impl Judging {
    fn new(claim: &ClaimRow, table: &Reader) -> Result<Judging> {
        let condition = Formula::parse_condition(&claim.condition, table.names())?;
        // In the order of their names, which a spreadsheet does not change.
        let mut slots = condition.slots();
        slots.sort_by_key(|&slot| &table.names()[slot]);
        let span = |&slot: &usize| Span { name: table.names()[slot].clone(), slot, ends: None };
        Ok(Judging {
            filter: Filter::new(&claim.r#where, table)?,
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
        self.check(row).map_err(|error| error.within(format!("line {}", row.line())))
    }

    fn check(&mut self, row: Row<'_>) -> Result<()> {
        if !self.filter.keeps(row)? {
            return Ok(());
        }
        self.rows += 1;
        let values = self.inputs.read(row)?;
        let holds = match &mut self.condition {
            Formula::Totals(totals) => return totals.add(&values).map_err(Error::from),
            Formula::EachRow(expr) => expr.holds(&values)?,
        };
        for span in &mut self.read {
            span.include(values[span.slot]);
        }
        self.exceptions += u64::from(!holds);
        if !holds && self.exceptions == 1 {
            let names = self.naming.iter().enumerate().filter(|&(index, (_, column))| {
                index == 0 || matches!(row.value(*column), Ok(Value::Text(_)))
            });
            let names = names.map(|(_, (name, column))| format!("{name} = {}", row.text(*column)));
            let read =
                self.read.iter().map(|span| equation(&span.name, &values[span.slot].to_string()));
            let names = names.collect::<Vec<_>>();
            let read = read.collect::<Vec<_>>();
            self.first_exception =
                format!("line {} ({}): {}", row.line(), names.join(", "), read.join(", "));
        }
        Ok(())
    }

    fn conclude(self, judgement: &mut ClaimRow) -> Result<()> {
        let list = |parts: Vec<String>| parts.join(", ");
        (judgement.holds, judgement.evidence) = match &self.condition {
            _ if self.rows == 0 => (false, "no row matches".into()),
            Formula::Totals(totals) => {
                let mut values = Vec::new();
                for (name, value) in totals.values() {
                    values.push(equation(name, &value?.text()?));
                }
                values.dedup();
                (totals.hold()?, list(values))
            }
            _ if self.exceptions == 0 => {
                (true, list(self.read.iter().map(Span::describe).collect()))
            }
            _ => {
                let count = text::grouped(self.exceptions);
                let rows = text::counted(self.rows, "row");
                (false, format!("untrue of {count} of {rows}, first at {}", self.first_exception))
            }
        };
        judgement.rows = self.rows;
        Ok(())
    }
}

fn equation(name: &str, cell: &str) -> String {
    if cell.is_empty() { format!("{name} is missing") } else { format!("{name} = {cell}") }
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
            None => equation(&self.name, ""),
        }
    }
}
