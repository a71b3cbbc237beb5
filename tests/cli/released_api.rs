//! Every public item of release 2 still compiles, with its types and traits, and gives its values.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use knightlab::{
    Board, Candidate, CustomCriterion, Error, Goal, Heuristic, Kernel, Rescue, RescueMethod,
    Result, Run, Square, Summary, Sweep, Table, TableRow, Tally, corner_distance, knight_distance,
    register_criterion,
};

const fn is_shared_value<T: Clone + Debug + Send + Sync + 'static>() {}
const fn is_plain_value<T: Copy + Eq + Debug + Send + Sync + UnwindSafe + RefUnwindSafe>() {}
const fn is_key<T: Hash + Ord>() {}
const fn is_spelt<T: Display + FromStr<Err = Error>>() {}
const fn is_error<T: std::error::Error + Eq + From<std::io::Error> + UnwindSafe>() {}
const fn is_stored<T: Default + Eq + serde::Serialize + serde::de::DeserializeOwned>() {}

// The compiler makes these checks.
const _: () = {
    is_plain_value::<(Board, Square, Goal, Kernel, Rescue, RescueMethod)>();
    is_shared_value::<(Error, Heuristic, Run, Sweep, Tally)>();
    is_key::<(Board, Square)>();
    is_spelt::<Board>();
    is_spelt::<Square>();
    is_spelt::<Heuristic>();
    is_spelt::<Kernel>();
    is_error::<Error>();
    is_stored::<Tally>();
    let _: fn() -> ExitCode = knightlab::cli::main;
};

#[test]
fn boards_squares_and_distances() -> Result<()> {
    let board: Board = Board::rectangle(5, 4)?;
    let sides: [u32; 3] = [board.width(), board.height(), board.depth()];
    assert_eq!(sides, [5, 4, 1]);
    assert_eq!([board.square_count(), board.squares().len()], [20; 2]);
    assert_eq!(Square::CORNER, Square { x: 1, y: 1, z: 1 });
    assert_eq!(knight_distance(board, Square::CORNER, Square::new(2, 2))?, Some(4u32));
    assert_eq!(corner_distance("8".parse()?), Some(6u32));
    Ok(())
}

#[test]
fn sweeps_and_rescues() -> Result<()> {
    let board: Board = "8".parse()?;
    let methods = [RescueMethod::Backtrack, RescueMethod::Euler, RescueMethod::Restart];
    assert_eq!(methods.map(|method| method.to_string()), ["backtrack", "euler", "restart"]);
    let heuristic: Heuristic = "warnsdorff".parse()?;
    assert_eq!(heuristic, "degree".parse()?);
    let rescued = heuristic.with_rescue(Rescue::new(RescueMethod::Euler, 10_000))?;
    assert_eq!(rescued.walk(board, Square::CORNER, 1, 0)?.len(), 64);

    for kernel in [Kernel::best(), Kernel::Avx2, Kernel::Portable, Kernel::Plain] {
        let sweep = Sweep::new(board, rescued.clone());
        let sweep = sweep.goal(Goal::Closed).seed(3).trials(4).kernel(kernel);
        let tallies: Vec<Tally> = sweep.run(&[Square::CORNER])?;
        let Tally { walks, tours, closed, squares_visited, .. } = tallies[0];
        assert_eq!([walks, tours, closed, squares_visited], [4u64, 4, 4, 256]);
        assert_eq!(sweep.walk(Square::CORNER, 0)?.len(), 64);
    }
    Ok(())
}

/// Scores a candidate by how far it is from what the first move from the corner of 8x8 should see.
struct FirstMove;

impl CustomCriterion for FirstMove {
    fn score(&self, candidate: &Candidate<'_>) -> f64 {
        let is_as_expected = candidate.square() == Square::new(3, 2)
            && candidate.offset() == [2, 1, 0]
            && candidate.last_offset().is_none()
            && candidate.degree() == 5
            && candidate.lookahead_min() <= candidate.lookahead_sum()
            && candidate.knight() == candidate.start()
            && candidate.step() == 1
            && candidate.board().width() == 8;
        if is_as_expected { 0.0 } else { 1.0 }
    }

    fn needs_geometry(&self) -> bool {
        true
    }
}

#[test]
fn custom_criteria() -> Result<()> {
    register_criterion("first-move", 1, FirstMove)?;
    let heuristic: Heuristic = "first-move+first".parse()?;
    // Without the criterion, the lowest move number would lead to 2,3.
    assert_eq!(heuristic.walk("8".parse()?, Square::CORNER, 1, 0)?[1], Square::new(3, 2));
    Ok(())
}

#[test]
fn runs_and_tables() -> Result<()> {
    let out = tempfile::tempdir()?;
    let run: Run = Run::new("diagonal").set("boards=8").out(out.path()).threads(1);
    let Summary { digest, notices, failures, folder, tables, .. } = run.finish()?;
    let [_, _, failures, tables]: [Vec<String>; 4] = [digest, notices, failures, tables];
    assert_eq!((failures.len(), &tables[..]), (0, &["diagonal.csv".to_owned()][..]));
    assert_eq!(Summary::default().folder, PathBuf::new());

    let mut table = Table::open(folder, "diagonal")?;
    assert_eq!(table.columns()[0], "n");
    let row: TableRow<'_> = table.next_row()?.unwrap();
    assert_eq!((row.text("n")?, row.number("bfs")?), ("8", Some(6.0)));
    Ok(())
}
