//! Comparing two rates, by their difference ([`contrast`]) or by the [`ratio`] of their failures.
//! [`holm`] corrects for making many comparisons, and a [`verdict`] is what one concludes.

pub(super) mod contrast;
pub(super) mod holm;
pub(super) mod ratio;
pub(super) mod verdict;
