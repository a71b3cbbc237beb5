//! Telling the user of the walks that a program lost by an invalid answer or by taking too long.

use std::path::Path;

use knightlab_base::table::RowType;
use knightlab_base::{Result, text};

use super::rows::RateRow;
use crate::kind::Findings;
use crate::kind::walks::external::Forfeits;

/// The forfeits of each heuristic that has any, on all the boards together.
#[derive(Default)]
pub(super) struct ForfeitTotals(Vec<(String, Forfeits)>);

impl ForfeitTotals {
    pub fn add(&mut self, heuristic: &str, more: Forfeits) {
        if more.invalid + more.timed_out == 0 {
            return;
        }
        let Some((_, total)) = self.0.iter_mut().find(|(name, _)| name == heuristic) else {
            self.0.push((heuristic.into(), more));
            return;
        };
        total.invalid += more.invalid;
        total.timed_out += more.timed_out;
        total.first_fault = total.first_fault.take().or(more.first_fault);
    }

    /// Adds a line for the walks that timed out, and a failure for the invalid ones.
    pub fn report(self, findings: &mut Findings) {
        for (name, total) in self.0 {
            let name = text::excerpt(&name);
            if total.timed_out > 0 {
                let walks = text::counted(total.timed_out, "walk");
                findings.summary_lines.push(format!("{name}: {walks} timed out, and so failed."));
            }
            if let Some(fault) = total.first_fault {
                let answers = text::counted(total.invalid, "invalid answer");
                findings.failures.push(format!("{name} gave {answers}. The first: {fault}"));
            }
        }
    }
}

/// Whether the rates in a result folder count any walk that timed out.
pub(in crate::kind::walks) fn has_timed_out_walks(folder: &Path) -> Result<bool> {
    let (mut table, fields) = RateRow::open(folder)?;
    while fields.timed_out.is_present()
        && let Some(row) = table.next_row()?
    {
        if fields.timed_out.read(row)? > 0 {
            return Ok(true);
        }
    }
    Ok(false)
}
