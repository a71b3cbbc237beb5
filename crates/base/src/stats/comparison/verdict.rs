//! What a comparison with a baseline concludes.

use crate::named_enum;

/// Tables give no smaller p-value: far out in the tail an approximate test's digits mean nothing,
/// and would fill a cell with zeros.
pub const LEAST_P_VALUE: f64 = 1e-12;

named_enum! {
    /// How a rate stands against the baseline's.
    pub enum Verdict {
        /// It is the baseline itself.
        Baseline = "baseline",
        Better = "better",
        Worse = "worse",
        /// Only an exact difference can show this.
        Equal = "equal",
        /// Any difference is within what chance explains.
        Undetected = "no detectable difference",
    }
}
