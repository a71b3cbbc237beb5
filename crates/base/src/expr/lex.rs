//! Cutting an expression into tokens.

use super::Number;
use super::fraction::Numeral;
use super::tree::{Ast, Operator, Relation};
use super::value::read_real;
use crate::{Error, Result, parse, text};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Literal(Ast),
    /// A variable, a function or a word such as `and`.
    Word(&'a str),
    Symbol(&'static str),
}

/// Other spellings of operators, each with the usual one.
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

/// The longest symbol with which `rest` begins, and its usual spelling.
fn symbol(rest: &str) -> Option<(&'static str, &'static str)> {
    let operators = Operator::ALL.map(Operator::name).into_iter().chain(["(", ")", ","]);
    let usual = operators.chain(Relation::ALL.map(Relation::name)).map(|name| (name, name));
    usual.chain(ALIASES).filter(|(it, _)| rest.starts_with(it)).max_by_key(|(it, _)| it.len())
}

/// The tokens of `source`, each with the text from its first character on.
pub(super) fn tokens(source: &str) -> Result<Vec<(Token<'_>, &str)>> {
    let mut tokens = Vec::new();
    let mut rest = source.trim();
    while let Some(first) = rest.chars().next() {
        let (token, length) = if first.is_ascii_digit() || first == '.' {
            let length = numeral_length(rest);
            (Token::Literal(number(&rest[..length])?), length)
        } else if is_in_word(first) {
            let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
            (Token::Word(&rest[..length]), length)
        } else if matches!(first, '"' | '\'') {
            let text = quoted(&rest[1..], first)?;
            (Token::Literal(Ast::Text(text.into())), text.len() + 2)
        } else if let Some((spelling, usual)) = symbol(rest) {
            (Token::Symbol(usual), spelling.len())
        } else {
            let shown = first.escape_debug();
            return Err(Error::new(format!("`{shown}` has no meaning in an expression")).fix(
                "use + - * / % ^, comparisons, and, or, not, round brackets and 'straight quotes'",
            ));
        };
        tokens.push((token, rest));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Takes in letters too, so that `8x8` and `2n` are refused whole.
fn numeral_length(rest: &str) -> usize {
    let belongs = |&(at, c): &(usize, char)| {
        is_in_word(c) || c == '.' || matches!(c, '+' | '-') && rest[..at].ends_with(['e', 'E'])
    };
    rest.char_indices().find(|place| !belongs(place)).map_or(rest.len(), |(at, _)| at)
}

fn number(numeral: &str) -> Result<Ast> {
    let plain = numeral.replace('_', "");
    let count = parse::count(&plain).ok().filter(|_| !plain.contains('.'));
    if let Some(integer) = count.and_then(|count| i64::try_from(count).ok()) {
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
    let is_kept = real.is_finite() && Numeral::parse(&format!("{real:e}"))?.value == written;
    Ok(if is_kept { Ast::Number(Number::Real(real)) } else { Ast::Huge(plain.into()) })
}

fn quoted(rest: &str, quote: char) -> Result<&str> {
    match rest.split_once(quote) {
        None => Err(Error::new("a quotation is not closed").fix(format!("end it with {quote}"))),
        Some(("", _)) => Err(Error::new("an empty cell is not text")
            .fix("test for one with missing(column), or not missing(column)")),
        Some((text, _)) => Ok(text),
    }
}
