//! Cutting an expression into tokens.

use super::tree::{Ast, Operator, Relation};
use crate::expr::Number;
use crate::expr::bits64::value::read_real;
use crate::expr::exact::numeral::Numeral;
use crate::{Error, Result, parse, text};

/// The smallest piece of an expression.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprToken<'a> {
    Literal(Ast),
    /// A variable, a function or a word such as `and`.
    Word(&'a str),
    /// An operator, a bracket or a comma, in its canonical spelling.
    Symbol(&'static str),
}

/// Other spellings of operators, each with the canonical one.
const ALIASES: [(&str, &str); 10] = [
    ("<>", "!="),
    ("**", "^"),
    ("&&", "and"),
    ("||", "or"),
    ("=", "=="),
    ("≠", "!="),
    ("≤", "<="),
    ("≥", ">="),
    ("−", "-"),
    ("×", "*"),
];

/// The longest symbol with which `rest` begins: as it is written there, and in its canonical
/// spelling.
fn symbol(rest: &str) -> Option<(&'static str, &'static str)> {
    let canonical = Operator::ALL
        .map(Operator::name)
        .into_iter()
        .chain(["(", ")", ","])
        .chain(Relation::ALL.map(Relation::name));
    canonical
        .map(|name| (name, name))
        .chain(ALIASES)
        .filter(|(written, _)| rest.starts_with(written))
        .max_by_key(|(written, _)| written.len())
}

/// The tokens of `source`. Each comes with the rest of the source from its first character on, so
/// that an error can say where it is.
pub(crate) fn tokens(source: &str) -> Result<Vec<(ExprToken<'_>, &str)>> {
    let mut tokens = Vec::new();
    let mut rest = source.trim();
    while let Some(first) = rest.chars().next() {
        let (token, length) = next_token(rest, first)?;
        tokens.push((token, rest));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The token at the front of `rest`, which begins with `first`, and its length in bytes.
fn next_token(rest: &str, first: char) -> Result<(ExprToken<'_>, usize)> {
    if first.is_ascii_digit() || first == '.' {
        let length = numeral_length(rest);
        return Ok((ExprToken::Literal(number(&rest[..length])?), length));
    }
    if is_in_word(first) {
        let length = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
        return Ok((ExprToken::Word(&rest[..length]), length));
    }
    if matches!(first, '"' | '\'') {
        let text = quoted(&rest[1..], first)?;
        return Ok((ExprToken::Literal(Ast::Text(text.into())), text.len() + 2));
    }
    if let Some((written, canonical)) = symbol(rest) {
        return Ok((ExprToken::Symbol(canonical), written.len()));
    }
    let shown = first.escape_debug();
    Err(Error::new(format!("`{shown}` has no meaning in an expression"))
        .fix("use + - * / % ^, comparisons, and, or, not, round brackets and 'straight quotes'"))
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the numeral at the front of `rest`. It takes in letters too, so that `8x8` and
/// `2n` are refused whole.
fn numeral_length(rest: &str) -> usize {
    for (offset, character) in rest.char_indices() {
        let is_exponent_sign =
            matches!(character, '+' | '-') && rest[..offset].ends_with(['e', 'E']);
        if !(is_in_word(character) || character == '.' || is_exponent_sign) {
            return offset;
        }
    }
    rest.len()
}

/// The node for a numeral: an integer or an `f64` if that keeps all its digits, and otherwise the
/// numeral itself.
fn number(numeral: &str) -> Result<Ast> {
    let plain = numeral.replace('_', "");
    if !plain.contains('.')
        && let Ok(count) = parse::count(&plain)
        && let Ok(integer) = i64::try_from(count)
    {
        return Ok(Ast::Number(Number::Integer(integer)));
    }
    if plain.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(Ast::Huge(plain.trim_start_matches('0').into()));
    }
    let real = read_real(&plain).ok_or_else(|| {
        Error::new(format!("`{}` is not a number", text::excerpt(numeral)))
            .fix("write a product as 2*n, and text in quotes, as in '8x8'")
    })?;
    let written = Numeral::parse(&plain)?.value;
    let keeps_digits = real.is_finite() && Numeral::parse(&format!("{real:e}"))?.value == written;
    Ok(if keeps_digits { Ast::Number(Number::Real(real)) } else { Ast::Huge(plain.into()) })
}

/// The text up to the closing `quote`. `rest` begins after the opening one.
fn quoted(rest: &str, quote: char) -> Result<&str> {
    match rest.split_once(quote) {
        None => Err(Error::new("a quotation is not closed").fix(format!("end it with {quote}"))),
        Some(("", _)) => Err(Error::new("an empty cell is not text")
            .fix("test for one with missing(column), or not missing(column)")),
        Some((text, _)) => Ok(text),
    }
}
