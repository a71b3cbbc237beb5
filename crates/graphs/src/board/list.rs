//! The spelling of boards and of ranges of boards: `8`, `8x4:torus`, `5..76`, `2..12x2..12 step 2`.

use knightlab_base::{Error, Result, parse, text};
use rustc_hash::FxHashSet;

use super::{Board, Shape};

/// The most boards that one experiment may hold.
pub const MAX_BOARDS: usize = 1_000_000;

/// Boards in the order in which they were first named.
#[derive(Debug, Default)]
pub struct BoardList {
    boards: Vec<Board>,
    seen: FxHashSet<Board>,
}

impl BoardList {
    /// Adds a board or a range of boards, and gives those that were not here already.
    pub fn add(&mut self, spelling: &str) -> Result<&[Board]> {
        let known = self.boards.len();
        let pattern = BoardPattern::parse(spelling)?;
        let too_many = || {
            Error::new(format!(
                "an experiment may have at most {} boards",
                text::grouped(MAX_BOARDS)
            ))
            .fix("use a shorter range or a step, as in \"100..5000 step 100\"")
        };
        if pattern.count() > MAX_BOARDS as u64 {
            return Err(too_many());
        }
        for board in pattern.boards()? {
            self.insert(board);
        }
        if self.boards.len() > MAX_BOARDS { Err(too_many()) } else { Ok(&self.boards[known..]) }
    }

    /// Adds a board, and says whether it is new.
    pub fn insert(&mut self, board: Board) -> bool {
        let is_new = self.seen.insert(board);
        self.boards.extend(is_new.then_some(board));
        is_new
    }

    pub fn into_boards(self) -> Vec<Board> {
        self.boards
    }
}

pub(super) fn parse_one(spelling: &str) -> Result<Board> {
    let pattern = BoardPattern::parse(spelling)?;
    if pattern.count() > 1 {
        return Err(Error::new(format!(
            "`{}` names several boards, where one is needed",
            text::excerpt(spelling)
        ))
        .fix("write one board, as in 8x8; ranges belong in experiment files"));
    }
    Ok(pattern.boards()?[0])
}

/// The lengths that one side takes.
#[derive(Clone, Copy)]
struct SideRange {
    first: u64,
    last: u64,
    step: u64,
    /// Takes the place of the step.
    factor: Option<f64>,
}

/// With this, any range has fewer than 50,000 powers.
const LEAST_FACTOR: f64 = 1.001;

impl SideRange {
    fn parse(spelling: &str, whole: &str) -> Result<SideRange> {
        let number = |digits: &str| {
            parse::count(digits).map_err(|_| {
                Error::new(format!(
                    "`{}` is not a board or a range of boards",
                    text::excerpt(whole)
                ))
                .fix("write it as in 8, 8x4, 8x8:torus, 4x4x4, \"5..76\" or \"100..400 step 50\"")
            })
        };
        let (range, step, factor) =
            match (spelling.split_once("factor"), spelling.split_once("step")) {
                (Some((range, factor)), _) => {
                    (range, None, Some(factor.trim().parse().unwrap_or(f64::NAN)))
                }
                (None, Some((range, step))) => (range, Some(number(step)?), None),
                (None, None) => (spelling, None, None),
            };
        let ends = ["..=", "..", "-", "–"].iter().find_map(|dots| range.split_once(dots));
        let (first, last) = ends.unwrap_or((range, range));
        let first = number(first)?;
        let last = number(last)?;
        if first > last {
            return Err(Error::new(format!(
                "the range {first}..{last} runs backwards, so it is empty"
            ))
            .fix(format!("write {last}..{first}")));
        }
        if step == Some(0) || (step.is_some() && ends.is_none()) {
            return Err(Error::new(format!(
                "the step in `{}` leads nowhere",
                text::excerpt(whole)
            ))
            .fix("put a step of 1 or more straight after its range, as in \"10..50 step 10x3\""));
        }
        if factor.is_some_and(|factor| {
            !(LEAST_FACTOR..1e9).contains(&factor) || ends.is_none() || first == 0
        }) {
            return Err(Error::new(format!("the factor in `{}` leads nowhere", text::excerpt(whole))).fix(format!(
                "put a factor of {LEAST_FACTOR} or more after a range from 1 up, as in \"10..1000 factor 1.5\""
            )));
        }
        Ok(SideRange { first, last, step: step.unwrap_or(1), factor })
    }

    fn count(self) -> u64 {
        match self.factor {
            Some(_) => self.lengths().len() as u64,
            None => ((self.last - self.first) / self.step).saturating_add(1),
        }
    }

    fn lengths(self) -> Vec<u64> {
        let Some(factor) = self.factor else {
            return (0..self.count()).map(|index| self.first + index * self.step).collect();
        };
        let powers = std::iter::successors(Some(self.first as f64), |length| Some(length * factor));
        let rounded = powers.map(f64::round).take_while(|&length| length <= self.last as f64);
        let mut lengths = Vec::from_iter(rounded.map(|length| length as u64));
        lengths.dedup();
        lengths
    }
}

/// One side for square boards; otherwise every combination of two or three.
struct BoardPattern {
    sides: Vec<SideRange>,
    shape: Shape,
}

impl BoardPattern {
    fn parse(spelling: &str) -> Result<BoardPattern> {
        let plain = spelling.to_lowercase();
        let (sides, shape) = plain.split_once(':').unwrap_or((&plain, "flat"));
        let shape = match shape.trim() {
            "flat" => Shape::Rectangle,
            "cylinder" => Shape::Cylinder,
            "torus" => Shape::Torus,
            other => return Err(Error::unknown("shape", other, &["cylinder", "torus"])),
        };
        let sides: Vec<SideRange> = sides
            .splitn(3, ['x', '×', '*'])
            .map(|side| SideRange::parse(side, spelling))
            .collect::<Result<_>>()?;
        Ok(BoardPattern { sides, shape })
    }

    fn count(&self) -> u64 {
        self.sides.iter().fold(1, |product, side| product.saturating_mul(side.count()))
    }

    fn boards(&self) -> Result<Vec<Board>> {
        let one = SideRange { first: 1, last: 1, step: 1, factor: None };
        let [widths, heights, depths] = match self.sides[..] {
            [width, height] => [width, height, one],
            [width, height, depth] => [width, height, depth],
            _ => {
                return self.sides[0]
                    .lengths()
                    .into_iter()
                    .map(|n| Board::new([n, n, 1], self.shape))
                    .collect();
            }
        };
        let mut boards = Vec::new();
        let [widths, heights, depths] = [widths, heights, depths].map(SideRange::lengths);
        for &width in &widths {
            for &height in &heights {
                for &depth in &depths {
                    boards.push(Board::new([width, height, depth], self.shape)?);
                }
            }
        }
        Ok(boards)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn names(spellings: &[&str]) -> Result<String> {
        let mut list = BoardList::default();
        spellings.iter().try_for_each(|spelling| list.add(spelling).map(drop))?;
        Ok(list.into_boards().iter().map(Board::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn every_spelling_of_a_board_counts_once() {
        assert_eq!(names(&["8", "8x8", "8X8", " 8 x 8 ", "8×8", "8x8x1"]).unwrap(), "8x8");
    }

    #[test]
    fn ranges_are_inclusive() {
        for spelling in ["5..7", "5..=7", "5-7", "5 – 7"] {
            assert_eq!(names(&[spelling]).unwrap(), "5x5 6x6 7x7");
        }
        assert_eq!(names(&["100..220 step 50"]).unwrap(), "100x100 150x150 200x200");
        assert_eq!(
            names(&["3x7..11 step 4", "2..3x4..5:Torus"]).unwrap(),
            "3x7 3x11 2x4:torus 2x5:torus 3x4:torus 3x5:torus"
        );
    }

    #[test]
    fn a_geometric_range_rounds_each_power_and_does_not_pass_its_end() {
        assert_eq!(names(&["10..60 factor 1.5"]).unwrap(), "10x10 15x15 23x23 34x34 51x51");
        assert_eq!(
            names(&["3x1..8 factor 2:torus"]).unwrap(),
            "3x1:torus 3x2:torus 3x4:torus 3x8:torus"
        );
        assert_eq!(names(&["1..3 factor 1.1"]).unwrap(), "1x1 2x2 3x3");
    }

    #[test]
    fn bad_ranges_name_their_fault() {
        for (spelling, fault) in [
            ("76..5", "backwards"),
            ("0..5", "cannot be 0"),
            ("5..9 step 0", "step"),
            ("5..9 factor 1", "factor"),
            ("5..9 factor 1,5", "factor"),
            ("0..9 factor 2", "factor"),
            ("1..999999999999", "at most 1,000,000 boards"),
            ("4000000000", "at most 1,000,000,000 squares"),
            ("8x8:tours", "`torus`"),
            ("2x2x2x2", "not a board"),
            ("", "not a board"),
        ] {
            let message = names(&[spelling]).unwrap_err().to_string();
            assert!(message.contains(fault), "{spelling}: {message}");
        }
    }

    proptest! {
        #[test]
        fn whatever_parses_reads_back(spelling in "([0-9]{1,3}|x|×|e|\\.\\.|-| step | factor |:torus|:){0,6}") {
            if let Ok(board) = spelling.parse::<Board>() {
                prop_assert_eq!(board.to_string().parse(), Ok(board));
            }
        }
    }
}
