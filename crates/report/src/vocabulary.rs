//! What the caller says that the columns of its tables mean.

use knightlab_base::expr::Expr;

/// The columns that have a meaning of their own.
#[derive(Default)]
pub struct Vocabulary {
    /// Tables, and those of their columns that can be added up over rows.
    pub counts: &'static [(&'static [&'static str], &'static [&'static str])],
}

impl Default for &Vocabulary {
    fn default() -> Self {
        &Vocabulary { counts: &[] }
    }
}

impl Vocabulary {
    /// Whether a column, or an expression in the `columns` of a table, has a sum that means something.
    pub(crate) fn has_sum(&self, term: &str, table: &str, columns: &[String]) -> bool {
        let is_count = |column: &str| {
            self.counts
                .iter()
                .any(|(tables, counts)| tables.contains(&table) && counts.contains(&column))
        };
        match Expr::parse(term, columns) {
            Ok(expr) => expr.is_additive(|slot| is_count(&columns[slot])),
            // A column that was added by hand may have a name that is no expression.
            Err(_) => false,
        }
    }
}
