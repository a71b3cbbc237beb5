//! What can be worked out from the form of an expression: whether it counts something, whether it
//! is monotone, and its derivatives.

mod additive;
mod monotone;
mod slope;
