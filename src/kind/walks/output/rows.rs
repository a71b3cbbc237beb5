//! The rows of the tables of the `walks` kind. `docs/experiments.md` says what each column means.
//!
//! A start is *viable* if no theorem rules out a tour from it.

use knightlab_base::stats::Confidence;
use knightlab_base::table::{RowType, Schema, table};
use knightlab_graphs::board::{Goal, Graph, Piece};

use crate::kind::families::FamilyRow;

/// The tables that are results. The timings are kept apart, since they vary from run to run.
pub(in crate::kind::walks) const TABLES: &[Schema] = &[
    RateRow::SCHEMA,
    StartRow::SCHEMA,
    EffortRow::SCHEMA,
    CoverageRow::SCHEMA,
    DeadEndRow::SCHEMA,
    DoomRow::SCHEMA,
    WalkRow::SCHEMA,
    FamilyRow::SCHEMA,
];

table! {
    /// One heuristic on one board.
    pub(crate) struct RateRow in "rates" {
        board: Graph,
        piece: Option<Piece>,
        width: u32,
        height: u32,
        depth: u32,
        heuristic: String,
        rule: String,
        goal: Goal,
        walks: u64,
        tours: u64,
        closed: u64,
        squares_visited: u64,
        rate: Option<f64>,
        rate_low: Option<f64>,
        rate_high: Option<f64>,
        viable_walks: u64,
        viable_rate: Option<f64>,
        viable_rate_low: Option<f64>,
        viable_rate_high: Option<f64>,
        interval_method: String,
        // The number of independent walks that would be as precise.
        effective_walks: Option<f64>,
        squares: usize,
        starts: u64,
        // The start and the trial of the first walk that failed from a viable start.
        failure_x: Option<u32>,
        failure_y: Option<u32>,
        failure_z: Option<u32>,
        failure_vertex: Option<String>,
        failure_trial: Option<u64>,
        rescue: Option<String>,
        budget: Option<u64>,
        rescue_moves: Option<u64>,
        no_tour: Option<u64>,
        budget_spent: Option<u64>,
        trials: u64,
        stopped_by: Option<String>,
        confidence: Confidence,
        // The walks for which a program gave no legal path, and those for which it took too long.
        invalid: u64,
        timed_out: u64,
    }
}

table! {
    /// One heuristic from one start.
    pub(crate) struct StartRow in "starts" {
        board: Graph,
        piece: Option<Piece>,
        heuristic: String,
        x: u32,
        y: u32,
        z: u32,
        vertex: Option<String>,
        viable: bool,
        walks: u64,
        tours: u64,
        closed: u64,
        squares_visited: u64,
        rate: f64,
        failure_trial: Option<u64>,
    }
}

table! {
    /// The success of a rescue within one budget.
    pub(super) struct EffortRow in "effort" {
        board: Graph,
        piece: Option<Piece>,
        heuristic: String,
        budget: u64,
        viable_walks: u64,
        successes: u64,
        viable_rate: Option<f64>,
        viable_rate_low: Option<f64>,
        viable_rate_high: Option<f64>,
    }
}

table! {
    /// The failed walks of one length.
    pub(super) struct CoverageRow in "coverage" {
        board: Graph,
        piece: Option<Piece>,
        heuristic: String,
        squares_visited: u64,
        // The share of the squares that they visited.
        coverage: f64,
        walks: u64,
    }
}

table! {
    /// How many failed walks ended on one square, and how many left it out.
    pub(super) struct DeadEndRow in "dead_ends" {
        board: Graph,
        piece: Option<Piece>,
        heuristic: String,
        x: u32,
        y: u32,
        z: u32,
        vertex: Option<String>,
        failures: u64,
        died: u64,
        stranded: u64,
    }
}

table! {
    /// The failed walks that were first doomed by one move.
    pub(super) struct DoomRow in "dooms" {
        board: Graph,
        piece: Option<Piece>,
        heuristic: String,
        step: u32,
        remaining: usize,
        x: u32,
        y: u32,
        z: u32,
        vertex: Option<String>,
        cause: String,
        walks: u64,
    }
}

table! {
    /// One walk.
    pub(in crate::kind::walks) struct WalkRow in "walks" {
        board: Graph,
        piece: Option<Piece>,
        heuristic: String,
        x: u32,
        y: u32,
        z: u32,
        vertex: Option<String>,
        trial: u64,
        squares_visited: u32,
        tour: bool,
        closed: bool,
        end_x: u32,
        end_y: u32,
        end_z: u32,
        end_vertex: Option<String>,
        turns: Option<u64>,
        crossings: Option<u64>,
    }
}

table! {
    /// The time that one heuristic took on one board.
    pub(crate) struct TimingRow in "timings" {
        board: Graph,
        piece: Option<Piece>,
        heuristic: String,
        walks: u64,
        squares_visited: u64,
        seconds: Option<f64>,
    }
}
