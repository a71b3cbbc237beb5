//! Pieces: their spellings, their leaps and the numbering of their moves. None of these depends on
//! a board.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use knightlab_base::{Error, Result, text};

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

/// A set of the moves on a flat board then fits in 128 bits.
const MAX_LEAPS: usize = 12;
const MAX_DISTANCE: u32 = 100;

/// One or more leaps, each made either way round and in every direction. It displays in one
/// spelling, however it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece(Arc<PieceMoves>);

#[derive(Debug, PartialEq, Eq)]
struct PieceMoves {
    /// From the shortest to the longest.
    leaps: Vec<Leap>,
    /// Those of the plane (x,y), and then those that only a box has.
    steps: Vec<Step>,
    flat_steps: usize,
}

impl Piece {
    pub fn knight() -> &'static Piece {
        static KNIGHT: LazyLock<Piece> = LazyLock::new(|| Piece::of_leaps(vec![[1, 2]]));
        &KNIGHT
    }

    fn of_leaps(mut leaps: Vec<Leap>) -> Piece {
        leaps.sort_unstable_by_key(|&[short, long]| (short * short + long * long, short));
        leaps.dedup();
        let mut flat: Vec<[i32; 2]> = leaps.iter().copied().flat_map(directions).collect();
        flat.sort_unstable_by(clockwise);
        flat.dedup();
        let planes: [fn([i32; 2]) -> Step; 3] =
            [|[a, b]| [a, b, 0], |[a, b]| [a, 0, b], |[a, b]| [0, a, b]];
        let mut steps = Vec::new();
        for step in planes.iter().flat_map(|plane| flat.iter().copied().map(plane)) {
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

    pub fn leaps(&self) -> &[Leap] {
        &self.0.leaps
    }

    /// The furthest that a move goes along one axis.
    pub fn reach(&self) -> u32 {
        self.leaps().iter().fold(0, |reach, &[_, long]| reach.max(long))
    }

    /// Its moves in the order of their numbers: clockwise from straight up, the shorter first
    /// within one direction. In a box, the planes (x,z) and (y,z) follow in the same way.
    #[inline]
    pub fn steps(&self, is_box: bool) -> &[Step] {
        if is_box { &self.0.steps } else { &self.0.steps[..self.0.flat_steps] }
    }
}

fn directions(leap: Leap) -> impl Iterator<Item = [i32; 2]> {
    let [a, b] = leap.map(u32::cast_signed);
    [[a, b], [b, a]].into_iter().flat_map(|[x, y]| [[x, y], [x, -y], [-x, y], [-x, -y]])
}

fn clockwise(&[ax, ay]: &[i32; 2], &[bx, by]: &[i32; 2]) -> Ordering {
    let is_past_half = |x: i32, y: i32| x < 0 || x == 0 && y < 0;
    (is_past_half(ax, ay).cmp(&is_past_half(bx, by)))
        .then((ax * by).cmp(&(ay * bx)))
        .then((ax.abs() + ay.abs()).cmp(&(bx.abs() + by.abs())))
}

impl FromStr for Piece {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Piece> {
        let too_many =
            || Error::new(format!("a piece may have at most {MAX_LEAPS} leaps")).fix("join fewer");
        let mut leaps = Vec::new();
        for part in spelling.split('+') {
            for leap in read_leaps(part)? {
                if !leaps.contains(&leap) {
                    leaps.push(leap);
                }
            }
            if leaps.len() > MAX_LEAPS {
                return Err(too_many());
            }
        }
        Ok(Piece::of_leaps(leaps))
    }
}

/// The leaps of a name, or the one that `1,4` or `(1,4)` spells.
fn read_leaps(part: &str) -> Result<Vec<Leap>> {
    if !part.contains(|c: char| c.is_ascii_digit()) {
        let leaps = knightlab_base::parse::choice("piece", part, &PIECES);
        return leaps.map(<[Leap]>::to_vec);
    }
    let shown = text::excerpt(part.trim());
    let distances = part.trim().trim_start_matches('(').trim_end_matches(')').split(',');
    let distances: Option<Vec<u64>> = distances.map(|word| word.trim().parse().ok()).collect();
    let Some(&[a, b]) = distances.as_deref() else {
        return Err(Error::new(format!("`{shown}` is not a piece"))
            .fix("give a name such as zebra, or a leap's two distances in quotes, as in \"1,4\""));
    };
    if !(1..=MAX_DISTANCE.into()).contains(&a.max(b)) {
        return Err(Error::new(format!("a piece cannot leap {shown}"))
            .fix(format!("keep the longer distance from 1 to {MAX_DISTANCE}")));
    }
    Ok(vec![[a.min(b) as u32, a.max(b) as u32]])
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |leaps: &[Leap]| PIECES.iter().find(|named| named.1 == leaps).map(|it| it.0);
        if let Some(name) = name(self.leaps()) {
            return f.write_str(name);
        }
        let part = |&[a, b]: &Leap| name(&[[a, b]]).map_or(format!("{a},{b}"), String::from);
        f.write_str(&self.leaps().iter().map(part).collect::<Vec<_>>().join("+"))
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
        let knights: Vec<Step> = (0..24).map(|at| Move::from_index(at).knight_step()).collect();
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
