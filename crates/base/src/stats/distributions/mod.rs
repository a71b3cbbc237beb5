//! Tails and quantiles of probability distributions. They use `libm` and not the system's
//! mathematical library, so that every machine gets the same digits.

pub(super) mod binomial;
pub(super) mod chi_square;
pub(super) mod student;
