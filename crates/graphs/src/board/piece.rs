//! Pieces: their spellings, their leaps and the numbering of their moves. None of these depends on
//! a board.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use knightlab_base::{Error, ErrorKind, Result, text};

/// The distances that a move covers along two axes, the lesser first.
pub(crate) type Leap = [u32; 2];

/// How far a move goes along x, y and z.
pub type Step = [i32; 3];

/// The pieces that have names, with their leaps.
pub const PIECES: [(&str, &[Leap]); 9] = [
    ("wazir", &[[0, 1]]),
    ("ferz", &[[1, 1]]),
    ("knight", &[[1, 2]]),
    ("camel", &[[1, 3]]),
    ("giraffe", &[[1, 4]]),
    ("zebra", &[[2, 3]]),
    ("antelope", &[[3, 4]]),
    ("king", &[[0, 1], [1, 1]]),
    ("fiveleaper", &[[0, 5], [3, 4]]),
];

/// The most leaps of one piece. A set of its moves on a flat board then fits in 128 bits.
const MAX_LEAPS: usize = 12;

/// The furthest that a leap may go along one axis.
const MAX_DISTANCE: u32 = 100;

/// A piece that makes one or more leaps, each either way round and in every direction.
///
/// It parses from a name (`wazir`, `ferz`, `knight`, `camel`, `giraffe`, `zebra`, `antelope`,
/// `king` or `fiveleaper`), from a leap's two distances such as `1,4`, or from several of those
/// joined by `+`. It may have 12 leaps, each of at most 100 squares along an axis. It displays in
/// one spelling, however it was written. It is cheap to clone, and threads can share it.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// use knightlab::Piece;
///
/// assert_eq!(&"2,1".parse::<Piece>()?, Piece::knight());
/// assert_eq!("ferz + 0,1".parse::<Piece>()?.to_string(), "king");
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece(Arc<PieceMoves>);

/// What the clones of a piece share.
#[derive(Debug, PartialEq, Eq)]
struct PieceMoves {
    /// From the shortest to the longest.
    leaps: Vec<Leap>,
    /// The steps in the plane (x,y), and then those that only a box has.
    steps: Vec<Step>,
    /// How many of the steps are in the plane (x,y).
    flat_steps: usize,
}

impl Piece {
    /// The knight, whose leap is `1,2`.
    pub fn knight() -> &'static Piece {
        static KNIGHT: LazyLock<Piece> = LazyLock::new(|| Piece::of_leaps(vec![[1, 2]]));
        &KNIGHT
    }
}

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Piece {
    fn of_leaps(mut leaps: Vec<Leap>) -> Piece {
        leaps.sort_unstable_by_key(|&[short, long]| (short * short + long * long, short));
        leaps.dedup();

        let mut flat: Vec<[i32; 2]> = leaps.iter().copied().flat_map(directions).collect();
        flat.sort_unstable_by(clockwise);
        flat.dedup();

        let in_xy = flat.iter().map(|&[x, y]| [x, y, 0]);
        let in_xz = flat.iter().map(|&[x, z]| [x, 0, z]);
        let in_yz = flat.iter().map(|&[y, z]| [0, y, z]);
        let mut steps = Vec::new();
        for step in in_xy.chain(in_xz).chain(in_yz) {
            // A move along one axis lies in two planes.
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
        Piece(Arc::new(PieceMoves { leaps, steps, flat_steps: flat.len() }))
    }

    pub fn is_knight(&self) -> bool {
        self.leaps() == [[1, 2]]
    }

    pub(crate) fn leaps(&self) -> &[Leap] {
        &self.0.leaps
    }

    /// The furthest that a move goes along one axis.
    pub(crate) fn reach(&self) -> u32 {
        self.leaps().iter().fold(0, |reach, &[_, long]| reach.max(long))
    }

    /// The piece's moves in the order of their numbers: clockwise from straight up, the shorter
    /// first within one direction. In a box, the planes (x,z) and (y,z) follow in the same way.
    #[inline]
    pub fn steps(&self, is_box: bool) -> &[Step] {
        if is_box { &self.0.steps } else { &self.0.steps[..self.0.flat_steps] }
    }
}

/// The eight steps of a leap in a plane. Some are the same if it is straight or diagonal.
fn directions(leap: Leap) -> impl Iterator<Item = [i32; 2]> {
    let [a, b] = leap.map(u32::cast_signed);
    [[a, b], [b, a]].into_iter().flat_map(|[x, y]| [[x, y], [x, -y], [-x, y], [-x, -y]])
}

/// Orders steps clockwise from straight up, and the shorter first within one direction.
fn clockwise(one: &[i32; 2], other: &[i32; 2]) -> Ordering {
    let [ax, ay] = *one;
    let [bx, by] = *other;
    let is_past_half_turn = |x: i32, y: i32| x < 0 || (x == 0 && y < 0);
    let by_half = is_past_half_turn(ax, ay).cmp(&is_past_half_turn(bx, by));
    // Within half a turn, the sign of the cross product says which comes first.
    let by_angle = (ax * by).cmp(&(ay * bx));
    let by_length = (ax.abs() + ay.abs()).cmp(&(bx.abs() + by.abs()));
    by_half.then(by_angle).then(by_length)
}

impl FromStr for Piece {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Piece> {
        let mut leaps = Vec::new();
        for part in spelling.split('+') {
            for leap in read_leaps(part)? {
                if !leaps.contains(&leap) {
                    leaps.push(leap);
                }
            }
            if leaps.len() > MAX_LEAPS {
                let cause = format!("a piece may have at most {MAX_LEAPS} leaps");
                return Err(Error::limit(cause).fix("join fewer"));
            }
        }
        Ok(Piece::of_leaps(leaps))
    }
}

/// The leaps of a name, or the one that `1,4` or `(1,4)` spells.
fn read_leaps(part: &str) -> Result<Vec<Leap>> {
    if !part.contains(|mark: char| mark.is_ascii_digit()) {
        return Ok(knightlab_base::parse::choice("piece", part, &PIECES)?.to_vec());
    }
    let shown = text::excerpt(part.trim());
    let words = part.trim().trim_start_matches('(').trim_end_matches(')').split(',');
    let distances: Option<Vec<u64>> = words.map(|word| word.trim().parse().ok()).collect();
    let Some(&[first, second]) = distances.as_deref() else {
        return Err(Error::new(format!("`{shown}` is not a piece"))
            .fix("give a name such as zebra, or a leap's two distances in quotes, as in \"1,4\""));
    };

    let short = first.min(second);
    let long = first.max(second);
    if !(1..=MAX_DISTANCE.into()).contains(&long) {
        let kind = if long == 0 { ErrorKind::Input } else { ErrorKind::Limit };
        return Err(Error::of_kind(kind, format!("a piece cannot leap {shown}"))
            .fix(format!("keep the longer distance from 1 to {MAX_DISTANCE}")));
    }
    Ok(vec![[short as u32, long as u32]])
}

/// The name of the piece that has just these leaps, if there is one.
fn name_of(leaps: &[Leap]) -> Option<&'static str> {
    PIECES.iter().find(|&&(_, named_leaps)| named_leaps == leaps).map(|&(name, _)| name)
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = name_of(self.leaps()) {
            return f.write_str(name);
        }
        let spell = |&[short, long]: &Leap| match name_of(&[[short, long]]) {
            Some(name) => name.to_owned(),
            None => format!("{short},{long}"),
        };
        let parts: Vec<String> = self.leaps().iter().map(spell).collect();
        f.write_str(&parts.join("+"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::Move;

    fn piece(spelling: &str) -> Piece {
        spelling.parse().unwrap()
    }

    #[test]
    fn moves_are_numbered_clockwise_and_the_shorter_first() {
        let knights: Vec<Step> =
            (0..24).map(|index| Move::from_index(index).knight_step()).collect();
        assert_eq!(piece("2,1").steps(true), knights);
        let flat = [[0, 1], [0, 2], [1, 0], [2, 0], [0, -1], [0, -2], [-1, 0], [-2, 0]];
        assert_eq!(piece("0,2+wazir").steps(false), flat.map(|[x, y]| [x, y, 0]));
        assert_eq!(piece("king").steps(false)[..3], [[0, 1, 0], [1, 1, 0], [1, 0, 0]]);
        assert_eq!([piece("wazir").steps(true).len(), piece("king").steps(true).len()], [6, 18]);
    }

    #[test]
    fn a_piece_has_one_spelling() {
        for (written, shown) in [
            ("3,2", "zebra"),
            ("Ferz + (1, 0)", "king"),
            ("4,3+5,0", "fiveleaper"),
            ("camel+knight+1,2", "knight+camel"),
            ("0,2+0,1", "wazir+0,2"),
        ] {
            assert_eq!(piece(written).to_string(), shown);
        }
    }

    #[test]
    fn what_is_no_piece_is_refused() {
        let many = (1..=13).map(|long| format!("0,{long}")).collect::<Vec<_>>().join("+");
        for (written, cause) in [
            ("0,0", "cannot leap"),
            ("1,101", "cannot leap"),
            ("1,2,3", "not a piece"),
            ("-1,2", "not a piece"),
            ("zebar", "did you mean `zebra`"),
            ("knight+", "unknown piece"),
            (&many, "at most 12 leaps"),
        ] {
            let message = written.parse::<Piece>().unwrap_err().to_string();
            assert!(message.contains(cause), "{written}: {message}");
        }
    }

    proptest! {
        #[test]
        fn whatever_is_read_is_read_again_from_its_spelling(
            spelling in "(([0-9]{1,3},[0-9]{1,3}|king|camel|\\PC{0,3})\\+?){1,4}",
        ) {
            if let Ok(read) = spelling.parse::<Piece>() {
                prop_assert_eq!(piece(&read.to_string()), read);
            }
        }
    }
}
