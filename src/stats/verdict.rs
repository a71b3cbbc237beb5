//! What a comparison with a baseline concludes.

use crate::named::named_enum;

named_enum! {
    pub(crate) enum Verdict {
        Baseline = "baseline",
        Better = "better",
        Worse = "worse",
        /// Only an exact difference can show this.
        Equal = "equal",
        Undetected = "no detectable difference",
    }
}
