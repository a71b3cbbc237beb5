//! `knightlab count --estimate`, which estimates the number of tours of one board or graph.

use std::io::{self, Write};

use knightlab_base::stats::WeightedMean;
use knightlab_base::{Error, Result, parse};
use knightlab_graphs::board::{Goal, Graph};
use knightlab_runner::Resources;

use super::Status;
use super::count::run_with_progress;
use crate::kind::estimate::{EstimateSettings, EstimatedCount, SingleEstimate};
use crate::kind::{WorkBudget, checked_precision};

#[derive(clap::Args)]
#[command(next_help_heading = "Estimates")]
pub(super) struct EstimateArgs {
    /// Estimate the number, with an interval, where an exact count is out of reach [default: the
    /// closed tours, or the open ones if none can be closed]
    #[arg(long, conflicts_with_all = ["symmetric", "per_start", "start", "end", "method"])]
    pub estimate: bool,
    /// Go on until the interval's half-width is this share of the count [default: 0.02]
    #[arg(long, value_name = "SHARE", requires = "estimate", value_parser = parse_precision)]
    precision: Option<f64>,
    /// About the most processor time for each count, as in 90s or 8h [default: 1h]
    #[arg(long, value_name = "TIME", requires = "estimate", value_parser = WorkBudget::parse)]
    budget: Option<WorkBudget>,
    /// The seed of the random choices [default: 1]
    #[arg(long, value_name = "N", requires = "estimate", value_parser = parse::count)]
    seed: Option<u64>,
}

fn parse_precision(spelling: &str) -> Result<f64> {
    let share = spelling
        .trim()
        .parse()
        .map_err(|_| Error::new("this is not a number").fix("write a share, as in 0.01 for 1%"))?;
    checked_precision(share)
}

/// Estimates the tours of each of the `goals`, or the usual ones if there are none.
pub(super) fn run(
    args: &EstimateArgs,
    graph: &Graph,
    mut goals: Vec<Goal>,
    resources: Resources,
) -> Result<Status> {
    graph.require_no_fixed_edges()?;
    if goals.is_empty() {
        goals.push(Goal::Closed);
        goals.extend(graph.obstacle(Goal::Closed).map(|_| Goal::Open));
    }
    let default = EstimateSettings::default();
    let settings = EstimateSettings {
        precision: args.precision.unwrap_or(default.precision),
        budget: args.budget.unwrap_or(default.budget),
        seed: args.seed.unwrap_or(default.seed),
        ..default
    };

    let estimate = SingleEstimate::new(graph, &goals, settings, resources)?;
    let advice = "For an estimate that resumes, see `knightlab new estimate`.";
    run_with_progress(estimate.clock_seconds(), advice, |stop, observer| {
        let counts = estimate.run(stop, observer)?;
        let mut out = io::stdout().lock();
        writeln!(out, "{graph}")?;
        for (goal, count) in goals.iter().zip(&counts) {
            writeln!(out, "{goal} tours: {}", count.clause(&settings))?;
            if let EstimatedCount::Measured(count) = count {
                write_mean("turns", count.turns, &mut out)?;
                write_mean("crossings", count.crossings, &mut out)?;
            }
        }
        Ok(if counts.iter().all(EstimatedCount::is_known) {
            Status::Done
        } else {
            Status::Unfinished
        })
    })
}

fn write_mean(name: &str, mean: Option<WeightedMean>, out: &mut impl Write) -> io::Result<()> {
    let Some(WeightedMean { mean, low, high }) = mean else { return Ok(()) };
    writeln!(out, "  mean {name}: {mean:.2} ({low:.2} to {high:.2})")
}
