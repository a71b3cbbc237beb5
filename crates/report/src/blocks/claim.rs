//! A `[[claim]]` block, and judging it against its table.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use knightlab_base::expr::{Formula, Value};
use knightlab_base::keys::Node;
use knightlab_base::table::{Column, Filter, Inputs, Reader, Row, RowType, table};
use knightlab_base::{Error, Result, text};

use crate::{Catalog, TableFolder};

/// A counterexample is named by its row's first cell, and by any text among this many cells.
const NAMING_COLUMNS: usize = 4;

/// A checked `[[claim]]` block: a sentence, and a condition on a table that must hold for it to be
/// true.
pub(crate) struct Claim {
    says: String,
    source: Option<String>,
    table: &'static str,
    filter: Option<String>,
    condition: String,
}

table! {
    /// A judged claim. The `evidence` is the measured values, or the first counterexample.
    pub(crate) struct ClaimRow in "claims" {
        claim: String,
        source: Option<String>,
        table: &'static str,
        r#where: Option<String>,
        condition: String,
        rows: u64,
        holds: bool,
        evidence: String,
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
        let known_columns = catalog.table_of(keys)?;
        let holds = keys.require("holds", catalog.vocabulary.examples.claim)?;
        let condition = holds.text()?;
        if holds.locate(Formula::parse_condition(&condition, &known_columns.names))?.is_constant() {
            return Err(holds
                .error("the condition reads nothing from the table")
                .fix("name a column"));
        }
        Ok(Claim {
            says: keys.require("says", "\"The formula is exact.\"")?.text()?,
            source: keys.read("source", Node::text)?,
            table: known_columns.table,
            filter: known_columns.filter(keys)?,
            condition,
        })
    }

    /// The row that the claim gets if its table was not written. Judging the claim starts from this
    /// row, and overwrites the verdict.
    fn row_without_table(&self) -> ClaimRow {
        ClaimRow {
            claim: self.says.clone(),
            source: self.source.clone(),
            table: self.table,
            r#where: self.filter.clone(),
            condition: self.condition.clone(),
            rows: 0,
            holds: false,
            evidence: format!("the experiment wrote no {}.csv", self.table),
        }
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
pub(crate) fn judge(claims: &[Claim], folder: &TableFolder<'_>) -> Result<Vec<ClaimRow>> {
    let mut judgements: Vec<ClaimRow> = claims.iter().map(Claim::row_without_table).collect();
    let tables: BTreeSet<_> = claims.iter().map(|claim| claim.table).collect();
    for table in tables {
        if folder.has(table) {
            let of_table = judgements.iter_mut().filter(|judgement| judgement.table == table);
            judge_on_table(of_table.collect(), folder.read(table)?)?;
        }
    }
    Ok(judgements)
}

/// Fills in the `judgements` of the claims about one table. A claim that meets an error does not
/// hold, and the others go on.
fn judge_on_table(judgements: Vec<&mut ClaimRow>, mut table: Reader) -> Result<()> {
    let mut judges: Vec<_> =
        judgements.iter().map(|judgement| ClaimJudge::new(judgement, &table)).collect();
    while let Some(row) = table.next_row()? {
        for state in &mut judges {
            if let Ok(judge) = state
                && let Err(error) = judge.add(row)
            {
                *state = Err(error.within(format!("line {}", row.line())));
            }
        }
    }
    for (judge, judgement) in judges.into_iter().zip(judgements) {
        if let Err(error) = judge.and_then(|judge| judge.conclude(judgement)) {
            judgement.evidence = format!("it cannot be judged: {}", error.cause());
        }
    }
    Ok(())
}

/// Judges one claim as the rows of its table are read.
struct ClaimJudge {
    filter: Filter,
    condition: Formula,
    inputs: Inputs,
    /// The columns that may name a counterexample, with their names.
    naming_columns: Vec<(String, Column)>,
    /// The range of each column that the condition reads.
    ranges: Vec<CellRange>,
    /// The number of rows that the filter has kept.
    rows: u64,
    /// The number of kept rows for which the condition is not true.
    exceptions: u64,
    first_exception: String,
}

/// The least and the greatest cell of a column.
struct CellRange {
    name: String,
    /// The column's index among the condition's variables.
    slot: usize,
    /// The least cell and then the greatest, or `None` until a cell that is not empty is seen.
    ends: Option<[String; 2]>,
}

impl ClaimJudge {
    fn new(claim: &ClaimRow, table: &Reader) -> Result<ClaimJudge> {
        let names = table.names();
        let condition = Formula::parse_condition(&claim.condition, names)?;
        // The evidence lists columns by name, so that it stays the same if a spreadsheet moves
        // them.
        let mut slots = condition.slots();
        slots.sort_by_key(|&slot| &names[slot]);
        let range = |&slot: &usize| CellRange { name: names[slot].clone(), slot, ends: None };
        Ok(ClaimJudge {
            filter: Filter::new(&claim.r#where, table)?,
            inputs: Inputs::new(table, &slots)?,
            naming_columns: names
                .iter()
                .cloned()
                .zip(table.columns())
                .take(NAMING_COLUMNS)
                .collect(),
            ranges: slots.iter().map(range).collect(),
            condition,
            rows: 0,
            exceptions: 0,
            first_exception: String::new(),
        })
    }

    fn add(&mut self, row: Row<'_>) -> Result<()> {
        if !self.filter.keeps(row)? {
            return Ok(());
        }
        self.rows += 1;
        let values = self.inputs.read(row)?;
        let holds = match &mut self.condition {
            Formula::Totals(totals) => return totals.add(&values).map_err(Error::from),
            Formula::EachRow(expr) => expr.holds(&values)?,
        };
        for range in &mut self.ranges {
            range.include(values[range.slot]);
        }
        if !holds {
            self.exceptions += 1;
            if self.exceptions == 1 {
                let equations: Vec<_> = self
                    .ranges
                    .iter()
                    .map(|range| equation(&range.name, &values[range.slot].to_string()))
                    .collect();
                self.first_exception = format!(
                    "line {} ({}): {}",
                    row.line(),
                    self.name_row(row),
                    equations.join(", ")
                );
            }
        }
        Ok(())
    }

    /// The cells by which a reader can find a row.
    fn name_row(&self, row: Row<'_>) -> String {
        let mut cells = Vec::new();
        for (index, (name, column)) in self.naming_columns.iter().enumerate() {
            if index == 0 || matches!(row.value(*column), Ok(Value::Text(_))) {
                cells.push(format!("{name} = {}", row.text(*column)));
            }
        }
        cells.join(", ")
    }

    /// Fills in the verdict and its evidence, after the last row.
    fn conclude(self, judgement: &mut ClaimRow) -> Result<()> {
        if self.rows == 0 {
            judgement.evidence = "no row matches".into();
        } else if let Formula::Totals(totals) = &self.condition {
            let mut values = Vec::new();
            for (name, value) in totals.values() {
                values.push(equation(name, &value?.text()?));
            }
            values.dedup();
            judgement.holds = totals.hold()?;
            judgement.evidence = values.join(", ");
        } else if self.exceptions == 0 {
            let ranges: Vec<_> = self.ranges.iter().map(CellRange::describe).collect();
            judgement.holds = true;
            judgement.evidence = ranges.join(", ");
        } else {
            let count = text::grouped(self.exceptions);
            let rows = text::counted(self.rows, "row");
            judgement.evidence =
                format!("untrue of {count} of {rows}, first at {}", self.first_exception);
        }
        judgement.rows = self.rows;
        Ok(())
    }
}

/// A named cell for the evidence, such as `rate = 0.5`.
fn equation(name: &str, cell: &str) -> String {
    if cell.is_empty() { format!("{name} is missing") } else { format!("{name} = {cell}") }
}

impl CellRange {
    fn include(&mut self, value: Value<'_>) {
        if value == Value::Missing {
            return;
        }
        let [least, greatest] =
            self.ends.get_or_insert_with(|| [value.to_string(), value.to_string()]);
        if value.compare(Value::read(least)) == Ok(Some(Ordering::Less)) {
            *least = value.to_string();
        }
        if value.compare(Value::read(greatest)) == Ok(Some(Ordering::Greater)) {
            *greatest = value.to_string();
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
