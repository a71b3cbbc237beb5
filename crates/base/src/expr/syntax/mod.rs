//! From the text of an expression to its [`tree`], through [`lex`] and [`parse`], and back to text
//! through [`spell`] and [`fill`].

pub(super) mod fill;
mod lex;
pub(super) mod parse;
pub(super) mod spell;
pub(super) mod tree;
