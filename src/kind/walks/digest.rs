//! A sentence about each heuristic, for the terminal.

use super::WalkCase;
use crate::board::{Goal, Graph};
use crate::stats::{Estimate, Proportion, is_extreme, show_interval, show_rate};
use crate::text;

const MAX_SENTENCES: usize = 16;

pub(super) struct Digest {
    goal: Goal,
    heuristics: Vec<HeuristicRates>,
}

/// A heuristic's rate over the viable starts of one board.
#[derive(Clone)]
pub(super) struct ViableRate {
    pub graph: Graph,
    pub estimate: Estimate,
    pub counts: Proportion,
}

/// One heuristic's rates, of which there is at least one.
struct HeuristicRates {
    name: String,
    rates: Vec<ViableRate>,
}

impl Digest {
    pub fn new(goal: Goal) -> Digest {
        Digest { goal, heuristics: Vec::new() }
    }

    pub fn add(&mut self, case: &WalkCase<'_>, rate: Option<ViableRate>) {
        let Some(rate) = rate else { return };
        // A mean over several pieces would say nothing of any.
        let (name, piece) = (&case.named.name, case.graph.piece());
        match self
            .heuristics
            .iter_mut()
            .find(|it| it.name == *name && it.rates[0].graph.piece() == piece)
        {
            Some(heuristic) => heuristic.rates.push(rate),
            None => self.heuristics.push(HeuristicRates { name: name.clone(), rates: vec![rate] }),
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        let tours = if self.goal == Goal::Closed { "closed tours" } else { "tours" };
        let shown = || self.heuristics.iter().take(MAX_SENTENCES);
        let mut sentences: Vec<String> =
            shown().map(|heuristic| heuristic.sentence(tours)).collect();
        if shown().any(|heuristic| heuristic.worst().is_worth_one_walk_a_start()) {
            sentences.push(
                "When every walk ends alike, only more starts narrow the interval: \
                 those outside the sample may differ."
                    .into(),
            );
        }
        match self.heuristics.len() {
            0 => sentences
                .push(format!("No start is viable: theorems rule out {tours} from all of them.")),
            1..=MAX_SENTENCES => {}
            _ => sentences.push("`knightlab compare` ranks these and the others.".into()),
        }
        sentences
    }
}

impl HeuristicRates {
    /// The first of the lowest rates.
    fn worst(&self) -> &ViableRate {
        let lowest = self.rates.iter().min_by(|a, b| a.estimate.rate.total_cmp(&b.estimate.rate));
        lowest.expect("there is at least one rate")
    }

    fn sentence(&self, tours: &str) -> String {
        let (mut name, worst) = (text::excerpt(&self.name), self.worst());
        name.extend(worst.graph.piece().filter(|it| !it.is_knight()).map(|it| format!(" ({it})")));
        let rates = || self.rates.iter().map(|each| each.estimate.rate);
        let mean = rates().sum::<f64>() / self.rates.len() as f64;
        let counts = Proportion::sum_if_even(self.rates.iter().map(|each| each.counts));
        let (board, interval, shown) = (
            text::excerpt(&worst.graph.board_name()),
            worst.interval(),
            show_rate(mean, counts, 1),
        );
        let boards = text::counted(self.rates.len() as u64, "board");
        let (scope, details) = match self.rates.len() {
            1 => (format!(" on {board}"), interval),
            _ if worst.estimate.rate == 1.0 => (format!(", on all {boards}"), String::new()),
            _ => (
                format!(", averaged over {boards}"),
                format!(
                    "; more than half on {} of them; fewest on {board}, {}{interval}",
                    text::grouped(rates().filter(|&rate| rate > 0.5).count()),
                    show_rate(worst.estimate.rate, Some(worst.counts), 1),
                ),
            ),
        };
        // Counts and exponents do not read well before "of walks".
        match is_extreme(mean) {
            true => format!("{name}: {tours} from viable starts{scope}, {shown}{details}."),
            false => {
                format!("{name}: {shown} of walks from viable starts are {tours}{scope}{details}.")
            }
        }
    }
}

impl ViableRate {
    fn interval(&self) -> String {
        let shown = |_| format!(" (95% interval {})", show_interval(self.estimate, 1));
        self.estimate.effective_size.map(shown).unwrap_or_default()
    }

    /// Whether all the walks ended alike, from sampled starts whose further trials add nothing.
    fn is_worth_one_walk_a_start(&self) -> bool {
        let walks = self.counts.trials as f64;
        self.counts.is_constant() && self.estimate.effective_size.is_some_and(|size| size < walks)
    }
}
