//! The keys `confirm` and `baseline`: the test of the winner on boards that the search never saw.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Error, Result};
use knightlab_graphs::board::{Graph, Piece, Shape, Starts};
use knightlab_graphs::format::board::BoardFiles;
use rustc_hash::FxHashSet;

use crate::kind::Context;
use crate::kind::keys::{self, HeuristicRequirements, NamedHeuristic, Trials};
use crate::kind::walks::Challenge;

/// The name of the search's best rule in the rates of the confirmation.
pub(super) const WINNER: &str = "winner";

/// The boards and starts of the key `confirm`.
pub(super) struct ConfirmationWalks<'k> {
    /// The value of the key, at which errors are placed.
    node: &'k Node,
    confirm_keys: &'k Keys,
    pub graphs: Vec<Graph>,
    pub starts: Starts,
}

impl<'k> ConfirmationWalks<'k> {
    /// Reads `confirm` from the experiment's `keys`. It may name none of the `searched` boards, and
    /// has the starts of the search unless it gives its own.
    pub fn read(
        keys: &'k Keys,
        pieces: &[Piece],
        searched: &[Graph],
        files: &BoardFiles<'_>,
    ) -> Result<ConfirmationWalks<'k>> {
        let node =
            keys.require("confirm", "{ boards = \"61..80\", starts = { sample = 1000 } }")?;
        let confirm_keys = node.table(&["boards", "starts", "trials"])?;

        let searched: FxHashSet<String> = searched.iter().map(key_ignoring_rotation).collect();
        let graphs = keys::graphs_with(confirm_keys, pieces, files, |graph| {
            require_unseen(graph, &searched)
        })?;
        let keys_with_starts =
            if confirm_keys.get("starts").is_some() { confirm_keys } else { keys };
        let starts = keys::starts(keys_with_starts, &graphs, files)?;
        Ok(ConfirmationWalks { node, confirm_keys, graphs, starts })
    }

    /// The challenge on these boards. `keys` are those of the whole experiment.
    pub fn into_challenge(
        self,
        challenger: NamedHeuristic,
        baseline: NamedHeuristic,
        keys: &Keys,
        context: &Context,
    ) -> Result<Challenge> {
        let ConfirmationWalks { node, confirm_keys, graphs, starts } = self;
        let goal = keys::goal(keys)?;
        if !graphs.iter().any(|graph| starts.has_viable(graph, goal)) {
            return Err(super::no_viable_start().at(node.place()));
        }
        let trials = Trials::fixed(confirm_keys)?;
        node.locate(Challenge::new(graphs, starts, trials, challenger, baseline, keys, context))
    }
}

fn require_unseen(graph: &Graph, searched: &FxHashSet<String>) -> Result<()> {
    if searched.contains(&key_ignoring_rotation(graph)) {
        let cause = format!(
            "the confirmation overlaps the search: both have {graph}, which would flatter the winner"
        );
        return Err(Error::new(cause).fix("confirm on boards that are not in `boards`"));
    }
    Ok(())
}

/// A key that two graphs share if they are the same board, or one is the other rotated.
fn key_ignoring_rotation(graph: &Graph) -> String {
    match graph.whole_board() {
        // A cylinder joins only one pair of its sides, so turning it makes a different board.
        Some(board) if board.shape() != Shape::Cylinder => {
            let mut sides = board.sides();
            sides.sort_unstable();
            let piece = graph.piece().map(ToString::to_string).unwrap_or_default();
            format!("{sides:?} {:?} {piece}", board.shape())
        }
        _ => graph.key(),
    }
}

/// Reads the key `baseline`, which is Warnsdorff's rule by default.
pub(super) fn read_baseline(
    keys: &Keys,
    requirements: HeuristicRequirements<'_>,
) -> Result<NamedHeuristic> {
    if let [only] = &NamedHeuristic::read_all(keys.get("baseline"), requirements)?[..]
        && only.parameters.is_empty()
        && !only.name.eq_ignore_ascii_case(WINNER)
    {
        return Ok(only.clone());
    }
    let cause =
        format!("the baseline is one heuristic, without `params`, and is not named `{WINNER}`");
    // The default baseline passes the check above, so the key must have been given.
    Err(keys
        .require("baseline", "\"roth\"")?
        .error(cause)
        .fix("write it as in baseline = \"roth\""))
}
