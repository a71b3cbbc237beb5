//! What the caller knows about the meaning of its tables. The rest of the crate does not know what
//! they are about.

use std::path::Path;

use knightlab_base::expr::Expr;

/// The columns and names that have a special meaning. Begin from [`Vocabulary::PLAIN`].
pub struct Vocabulary {
    /// Groups of tables, each with those of their columns that can be added up over rows.
    pub counts: &'static [(&'static [&'static str], &'static [&'static str])],
    /// The columns whose cells name the things that are compared. A name has one style in all of
    /// them. A chart without series is styled by the first.
    pub styled_columns: &'static [&'static str],
    /// A table that has one of these columns also has a column for each of the catalog's
    /// parameters.
    pub columns_with_parameters: &'static [&'static str],
    /// The columns of p-values, which are rounded in a way of their own.
    pub p_values: &'static [&'static str],
    /// Tables that exist only on request, each with the advice to give if a block names it when it
    /// does not exist.
    pub optional_tables: &'static [(&'static str, &'static str)],
    /// A command that writes files whose names begin with its own. No block's name may begin with
    /// it, except in an experiment that has a table of exactly that name.
    pub reserved_prefix: Option<&'static str>,
    /// How to tell which rows of a fit rest on the same random numbers. Without this, all rows are
    /// independent.
    pub sampling: Option<SamplingColumns>,
    pub examples: MessageExamples,
    /// A result folder names its copy of a user's file after the path as the user wrote it. Given
    /// the file's full path, this gives other spellings after which a stored folder may have named
    /// it.
    pub former_spellings: fn(&Path) -> Vec<String>,
}

/// The pieces of TOML that error messages show as examples.
pub struct MessageExamples {
    /// A value for the key `holds` of a claim.
    pub claim: &'static str,
    /// A condition that marks cells of a heat map.
    pub mark: &'static str,
    /// The keys `successes` and `of` of a fit.
    pub counts: &'static str,
    /// The keys `columns` and `across` of a table.
    pub across: &'static str,
}

/// The columns that say how the random trials behind a measured rate were sampled.
///
/// A case is one method that is tried on one subject. Its trials begin from units, which may
/// themselves be a random sample. Different methods use the same random numbers on one subject.
pub struct SamplingColumns {
    /// The table that has a row for each case. Whichever table is fitted, this one describes its
    /// cases.
    pub table: &'static str,
    /// The columns that name a subject, which is what the methods are tried on. A table that lacks
    /// the first of them is not about subjects.
    pub subject: &'static [&'static str],
    /// The column that names a method.
    pub method: &'static str,
    /// The column that defines a method, whatever it is named.
    pub method_definition: &'static str,
    /// The other columns in which two rows must agree to be the same work.
    pub settings: &'static [&'static str],
    /// The columns that split the trials of one case among several rows.
    pub parts_of_case: &'static [&'static str],
    /// The column that numbers the trials from one unit.
    pub trial: &'static str,
    /// The column that holds `none` if nothing was random, and `clustered` if the units were
    /// sampled.
    pub interval_method: &'static str,
    /// The number of units.
    pub units: &'static str,
    /// The measured rate, and the ends of its interval.
    pub rate: &'static str,
    pub rate_low: &'static str,
    pub rate_high: &'static str,
    /// The number of trials that the rate is a share of.
    pub trials: &'static str,
    /// The number of independent trials that would measure the rate as well.
    pub effective_trials: &'static str,
}

impl Vocabulary {
    /// The vocabulary in which no column has a special meaning.
    pub const PLAIN: Vocabulary = Vocabulary {
        counts: &[],
        styled_columns: &[],
        columns_with_parameters: &[],
        p_values: &[],
        optional_tables: &[],
        reserved_prefix: None,
        sampling: None,
        examples: MessageExamples {
            claim: "\"measured == predicted\"",
            mark: "\"count == 0\"",
            counts: "successes = \"hits\" and of = \"trials\"",
            across: "columns = [\"size\", \"rate\"] with across = \"method\"",
        },
        former_spellings: |_| Vec::new(),
    };

    /// Whether a column, or an expression in the `columns` of a table, has a sum that means
    /// something.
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
