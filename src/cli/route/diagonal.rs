//! The knight's route from 1,1 to n,n: the argument that it is shortest, and the answer for a board
//! that is too large to search.
//!
//! A *leg* is one move, made several times in a row.

use std::io::{self, Write};

use knightlab_base::{Error, Result, parse, text};
use knightlab_graphs::board::Square;
use knightlab_graphs::distance::{Leg, Route, diagonal};

use super::vectors::VectorNotation;
use super::{RouteArgs, RouteFormat};
use crate::cli::{Status, say};

/// The longest side for which the formula answers.
pub(super) const MAX_SIDE: u64 = 1_000_000_000_000;

/// The constructed route along the diagonal of the `n` by `n` board.
pub(super) struct DiagonalRoute {
    n: u64,
    legs: Vec<Leg>,
}

impl DiagonalRoute {
    /// The route, or `None` for the 2x2 board, which has none.
    pub fn new(n: u64) -> Option<DiagonalRoute> {
        Some(DiagonalRoute { n, legs: diagonal::legs(n)? })
    }

    pub fn route(&self) -> Route {
        Route::of_legs(&self.legs)
    }

    /// Writes the order of the moves, and why no route is shorter.
    pub fn write_argument(&self, out: &mut impl Write) -> io::Result<()> {
        if !self.legs.is_empty() {
            let notation = VectorNotation::of_flat_knight();
            let terms: Vec<String> = self.legs.iter().map(|leg| notation.term(leg)).collect();
            writeln!(out, "order    {}", terms.join(", then "))?;
        }

        let n = self.n;
        let k = n / 3;
        let moves = diagonal::formula(n).unwrap_or_default();
        let case = match n % 3 {
            0 if n == 3 => "n = 3 is an exception: the board is too small for 2 moves".into(),
            0 => format!("n = 3k with k = {k}, which takes 2k = {moves}"),
            1 => format!("n = 3k + 1 with k = {k}, which takes 2k = {moves}"),
            _ => format!("n = 3k + 2 with k = {k}, which takes 2k + 2 = {moves}"),
        };
        writeln!(out, "case     {case}")?;

        let growth = 2 * (n - 1);
        let bound = diagonal::gain_bound(n);
        let even_bound = diagonal::lower_bound(n);
        writeln!(
            out,
            "bound    x + y must grow by {growth} and a move adds at most 3: at least {bound} moves"
        )?;
        writeln!(
            out,
            "parity   the corners have one colour, so the number is even: at least {even_bound}"
        )
    }
}

/// Answers for the diagonal of the `n` by `n` board, which is too large to search.
pub(super) fn answer_by_formula(n: u64, args: &RouteArgs) -> Result<Status> {
    const UNCHECKED: &str = "from the formula; BFS did not check this board, which is too large";

    let is_from_corner = args.from.as_ref().is_none_or(|from| is_on_diagonal_at(from, 1));
    let is_to_corner = args.to.as_ref().is_none_or(|to| is_on_diagonal_at(to, n));
    let lists_squares = matches!(args.format, RouteFormat::Squares | RouteFormat::Csv);
    if !is_from_corner || !is_to_corner || lists_squares || args.count || args.figure.is_some() {
        let cause = format!("the {n}x{n} board is too large to search or list");
        let fix = "ask only for the route from 1,1 to n,n, as text or vectors, \
                   or use at most 31622x31622";
        return Err(Error::limit(cause).fix(fix));
    }

    let route = DiagonalRoute::new(n).expect("only the 2x2 board has no route");
    assert!(diagonal::joins_corners(&route.legs, n), "the construction stays on the board");
    let vectors = VectorNotation::of_flat_knight().sum(&route.legs);
    let mut out = io::stdout().lock();
    if args.format == RouteFormat::Vectors {
        say!("note: {UNCHECKED}");
        writeln!(out, "{vectors}")?;
        return Ok(Status::Done);
    }

    let moves = text::counted(route.legs.iter().map(|leg| leg.times).sum(), "move");
    writeln!(out, "{n}x{n}, from 1,1 to {n},{n}: {moves}")?;
    writeln!(out, "vectors  {vectors}")?;
    route.write_argument(&mut out)?;
    writeln!(out, "check    {UNCHECKED}")?;
    Ok(Status::Done)
}

/// Whether `square` names the square whose x and y are both `coordinate`.
fn is_on_diagonal_at(square: &str, coordinate: u64) -> bool {
    match square.parse::<Square>() {
        Ok(Square { x, y, z }) => {
            u64::from(x) == coordinate && u64::from(y) == coordinate && z == 1
        }
        // The coordinates may be too great for a `Square`.
        Err(_) => square.contains(',') && common_length(square, &[',']) == Some(coordinate),
    }
}

/// The side of a square board that is written as `1e12` or `10^12x10^12`, however long it is.
pub(super) fn square_side(board: &str) -> Option<u64> {
    common_length(board, &['x', 'X', '×', '*'])
}

/// The length on both sides of a separator, if they are equal. Without a separator there is only one.
fn common_length(written: &str, separators: &[char]) -> Option<u64> {
    let (first, second) = written.split_once(separators).unwrap_or((written, written));
    let first = parse_length(first)?;
    let second = parse_length(second)?;
    (first == second).then_some(first)
}

/// A length such as `1e12` or `10^12`. One that is too great for 64 bits is given as `u64::MAX`, so
/// that it is refused for its size and not for how it is written.
fn parse_length(written: &str) -> Option<u64> {
    let (base, exponent) = written.split_once('^').unwrap_or((written, "1"));
    let is_too_large_for_u64 =
        || base.trim().parse().is_ok_and(|value: f64| value.is_finite() && value > 1e19);
    let base = match parse::count(base) {
        Ok(base) => base,
        Err(_) if is_too_large_for_u64() => u64::MAX,
        Err(_) => return None,
    };
    let exponent = exponent.trim().parse().ok()?;
    Some(base.saturating_pow(exponent))
}
