//! A sentence about each heuristic, for the terminal.

use knightlab_base::stats::{
    Confidence, Estimate, Proportion, is_extreme, show_interval, show_rate,
};
use knightlab_base::text;
use knightlab_graphs::board::{Goal, Graph};
use rustc_hash::FxHashMap;

use super::WalkCase;
use super::stopping::StoppedBy;

/// More heuristics than this are ranked, and only so many of the best are shown.
const MAX_SENTENCES: usize = 16;
const MAX_RANKED: usize = 5;

pub(super) struct Digest {
    goal: Goal,
    confidence: Confidence,
    heuristics: Vec<HeuristicRates>,
    /// By name and piece.
    places: FxHashMap<(String, Option<String>), usize>,
    /// Of the cases with a target: how many met it, and how many did not.
    met: u64,
    unmet: u64,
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
    pub fn new(goal: Goal, confidence: Confidence) -> Digest {
        let (heuristics, places) = Default::default();
        Digest { goal, confidence, heuristics, places, met: 0, unmet: 0 }
    }

    pub fn add(
        &mut self,
        case: &WalkCase<'_>,
        rate: Option<ViableRate>,
        stopped_by: Option<StoppedBy>,
    ) {
        let Some(rate) = rate else { return };
        self.met += u64::from(stopped_by == Some(StoppedBy::Target));
        self.unmet += u64::from(stopped_by == Some(StoppedBy::Max));
        // A mean over several pieces would say nothing of any.
        let name = &case.named.name;
        let piece = case.graph.piece().map(ToString::to_string);
        let place = *self.places.entry((name.clone(), piece)).or_insert(self.heuristics.len());
        match self.heuristics.get_mut(place) {
            Some(heuristic) => heuristic.rates.push(rate),
            None => self.heuristics.push(HeuristicRates { name: name.clone(), rates: vec![rate] }),
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        let tours = if self.goal == Goal::Closed { "closed tours" } else { "tours" };
        let mut sentences = match self.heuristics.len() {
            0 => vec![format!("No start is viable: theorems rule out {tours} from all of them.")],
            1..=MAX_SENTENCES => self.about_each(tours),
            _ => self.ranking(tours),
        };
        if self.met + self.unmet > 0 {
            let met = text::grouped(self.met);
            let rates = text::counted(self.met + self.unmet, "rate");
            let others =
                if self.unmet > 0 { "; the others stopped at their most trials" } else { "" };
            sentences.push(format!("{met} of {rates} met the target{others}."));
        }
        sentences
    }

    fn about_each(&self, tours: &str) -> Vec<String> {
        let mut sentences: Vec<_> =
            self.heuristics.iter().map(|it| it.sentence(tours, self.confidence)).collect();
        if self.heuristics.iter().any(|heuristic| heuristic.worst().is_worth_one_walk_a_start()) {
            sentences.push(
                "When every walk ends alike, only more starts narrow the interval: \
                 those outside the sample may differ."
                    .into(),
            );
        }
        sentences
    }

    fn ranking(&self, tours: &str) -> Vec<String> {
        let mut ranked = Vec::from_iter(&self.heuristics);
        ranked.sort_by(|a, b| b.mean().total_cmp(&a.mean()));
        let count = ranked.len();
        let line = |place: usize| {
            let name = ranked[place].label();
            let mean = ranked[place].mean_shown(2);
            format!("{:>4}. {name}: {mean}", place + 1)
        };
        let heading = format!(
            "The best of {} heuristics, and the worst, by their mean share of {tours} from viable starts:",
            text::grouped(count)
        );
        let advice =
            "The best are flattered by chance. `knightlab compare` ranks and tests them all.";
        let lines = (0..MAX_RANKED).chain([count - 1]).map(line);
        [heading].into_iter().chain(lines).chain([advice.into()]).collect()
    }
}

impl HeuristicRates {
    /// The first of the lowest rates.
    fn worst(&self) -> &ViableRate {
        let lowest = self.rates.iter().min_by(|a, b| a.estimate.rate.total_cmp(&b.estimate.rate));
        lowest.expect("there is at least one rate")
    }

    fn label(&self) -> String {
        let piece = self.rates[0].graph.piece().filter(|it| !it.is_knight());
        text::excerpt(&self.name) + &piece.map(|it| format!(" ({it})")).unwrap_or_default()
    }

    fn mean(&self) -> f64 {
        self.rates.iter().map(|each| each.estimate.rate).sum::<f64>() / self.rates.len() as f64
    }

    fn mean_shown(&self, places: usize) -> String {
        show_rate(
            self.mean(),
            Proportion::sum_if_even(self.rates.iter().map(|each| each.counts)),
            places,
        )
    }

    fn sentence(&self, tours: &str, confidence: Confidence) -> String {
        let name = self.label();
        let worst = self.worst();
        let mean = self.mean();
        let shown = self.mean_shown(1);
        let rates = || self.rates.iter().map(|each| each.estimate.rate);
        let board = text::excerpt(&worst.graph.board_name());
        let interval = worst.interval(confidence);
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
        if is_extreme(mean) {
            format!("{name}: {tours} from viable starts{scope}, {shown}{details}.")
        } else {
            format!("{name}: {shown} of walks from viable starts are {tours}{scope}{details}.")
        }
    }
}

impl ViableRate {
    fn interval(&self, confidence: Confidence) -> String {
        let shown = |_| format!(" ({confidence} interval {})", show_interval(self.estimate, 1));
        self.estimate.effective_size.map(shown).unwrap_or_default()
    }

    /// Whether all the walks ended alike, from sampled starts whose further trials add nothing.
    fn is_worth_one_walk_a_start(&self) -> bool {
        let walks = self.counts.trials as f64;
        self.counts.is_constant() && self.estimate.effective_size.is_some_and(|size| size < walks)
    }
}
