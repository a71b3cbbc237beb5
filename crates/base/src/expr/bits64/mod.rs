//! Arithmetic in 64 bits, for rules, models and curves. It allocates nothing, and a result that
//! does not fit is a fault.

pub(super) mod number;
pub(super) mod value;
