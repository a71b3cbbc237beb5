//! The spelling of boards and of ranges of boards: `8`, `8x4:torus`, `5..76`, `2..12x2..12 step 2`.

use knightlab_base::{Error, Result, parse, text};
use rustc_hash::FxHashSet;

use super::{Board, Shape};

/// The most boards that one experiment may hold.
pub const MAX_BOARDS: usize = 1_000_000;

/// The factors that a range may have. With the least, any range has fewer than 50,000 powers, and
/// the greatest takes any length past that of the longest board.
const FACTORS: std::ops::Range<f64> = 1.001..1e9;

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
        require_few_boards(pattern.count())?;
        for board in pattern.boards()? {
            self.insert(board);
        }
        require_few_boards(self.boards.len() as u64)?;
        Ok(&self.boards[known..])
    }

    /// Adds a board, and says whether it is new.
    pub fn insert(&mut self, board: Board) -> bool {
        let is_new = self.seen.insert(board);
        if is_new {
            self.boards.push(board);
        }
        is_new
    }

    pub fn into_boards(self) -> Vec<Board> {
        self.boards
    }
}

fn require_few_boards(count: u64) -> Result<()> {
    if count <= MAX_BOARDS as u64 {
        return Ok(());
    }
    let limit = text::grouped(MAX_BOARDS);
    Err(Error::limit(format!("an experiment may have at most {limit} boards"))
        .fix("use a shorter range or a step, as in \"100..5000 step 100\""))
}

/// The board of a spelling that must name just one.
pub(super) fn parse_one(spelling: &str) -> Result<Board> {
    let pattern = BoardPattern::parse(spelling)?;
    if pattern.count() > 1 {
        let shown = text::excerpt(spelling);
        return Err(Error::new(format!("`{shown}` names several boards, where one is needed"))
            .fix("write one board, as in 8x8; ranges belong in experiment files"));
    }
    Ok(pattern.boards()?[0])
}

/// The lengths that one side takes, from `first` up to at most `last`.
#[derive(Clone, Copy)]
struct SideRange {
    first: u64,
    last: u64,
    growth: SideGrowth,
}

/// How a range goes from one length to the next.
#[derive(Clone, Copy)]
enum SideGrowth {
    Add(u64),
    Multiply(f64),
}

impl SideRange {
    /// Reads one `side` of a board's `spelling`, which errors quote whole.
    fn parse(side: &str, spelling: &str) -> Result<SideRange> {
        let (range, growth) = if let Some((range, factor)) = side.split_once("factor") {
            // A factor that is no number is refused below, with those that are out of range.
            (range, Some(SideGrowth::Multiply(factor.trim().parse().unwrap_or(f64::NAN))))
        } else if let Some((range, step)) = side.split_once("step") {
            (range, Some(SideGrowth::Add(read_length(step, spelling)?)))
        } else {
            (side, None)
        };

        let ends = ["..=", "..", "-", "–"].iter().find_map(|dots| range.split_once(dots));
        let (first, last) = ends.unwrap_or((range, range));
        let first = read_length(first, spelling)?;
        let last = read_length(last, spelling)?;
        if first > last {
            let cause = format!("the range {first}..{last} runs backwards, so it is empty");
            return Err(Error::new(cause).fix(format!("write {last}..{first}")));
        }

        match growth {
            Some(SideGrowth::Add(step)) if step == 0 || ends.is_none() => Err(bad_step(spelling)),
            Some(SideGrowth::Multiply(factor))
                if !FACTORS.contains(&factor) || ends.is_none() || first == 0 =>
            {
                Err(bad_factor(spelling))
            }
            _ => Ok(SideRange { first, last, growth: growth.unwrap_or(SideGrowth::Add(1)) }),
        }
    }

    fn count(self) -> u64 {
        match self.growth {
            SideGrowth::Add(step) => ((self.last - self.first) / step).saturating_add(1),
            SideGrowth::Multiply(_) => self.lengths().len() as u64,
        }
    }

    fn lengths(self) -> Vec<u64> {
        match self.growth {
            SideGrowth::Add(step) => {
                (0..self.count()).map(|steps| self.first + steps * step).collect()
            }
            SideGrowth::Multiply(factor) => {
                let mut lengths = Vec::new();
                let mut unrounded = self.first as f64;
                while unrounded.round() <= self.last as f64 {
                    lengths.push(unrounded.round() as u64);
                    unrounded *= factor;
                }
                lengths.dedup();
                lengths
            }
        }
    }
}

/// Reads one number of a board's `spelling`.
fn read_length(digits: &str, spelling: &str) -> Result<u64> {
    parse::count(digits).map_err(|_| {
        Error::new(format!("`{}` is not a board or a range of boards", text::excerpt(spelling)))
            .fix(
                "write it as in 8, 8x4, 8x8:torus, 4x4x4, \"5..76\" or \"100..400 step 50\"; \
                 a folder of graphs ends in a slash",
            )
    })
}

fn bad_step(spelling: &str) -> Error {
    Error::new(format!("the step in `{}` leads nowhere", text::excerpt(spelling)))
        .fix("put a step of 1 or more straight after its range, as in \"10..50 step 10x3\"")
}

fn bad_factor(spelling: &str) -> Error {
    let least = FACTORS.start;
    Error::new(format!("the factor in `{}` leads nowhere", text::excerpt(spelling))).fix(format!(
        "put a factor of {least} or more after a range from 1 up, as in \"10..1000 factor 1.5\""
    ))
}

/// The boards that one spelling names.
struct BoardPattern {
    /// One range gives square boards. Two or three give every combination of their lengths.
    sides: Vec<SideRange>,
    shape: Shape,
}

impl BoardPattern {
    fn parse(spelling: &str) -> Result<BoardPattern> {
        let lower_case = spelling.to_lowercase();
        let (sides, shape) = lower_case.split_once(':').unwrap_or((&lower_case, "flat"));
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

    /// The number of boards, without making them.
    fn count(&self) -> u64 {
        self.sides.iter().fold(1, |product, side| product.saturating_mul(side.count()))
    }

    fn boards(&self) -> Result<Vec<Board>> {
        let widths = self.sides[0].lengths();
        if self.sides.len() == 1 {
            return widths
                .into_iter()
                .map(|side| Board::new([side, side, 1], self.shape))
                .collect();
        }
        let heights = self.sides[1].lengths();
        let depths = self.sides.get(2).map_or(vec![1], |side| side.lengths());

        let mut boards = Vec::new();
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
        for spelling in spellings {
            list.add(spelling)?;
        }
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
