//! Ranks, corrected tests and verdicts.

use knightlab_base::stats::{
    Confidence, Contrast, FailurePairs, Proportion, ROUNDING, Ratio, Verdict, holm,
};

use super::shared::{SharedStarts, Test};
use super::{OnBoard, Overall};

/// Where a heuristic stands against one baseline, on one board or overall.
pub(crate) struct Standing {
    pub name: String,
    pub baseline: String,
    /// One more than the number of heuristics with a higher rate.
    pub rank: usize,
    /// The mean over the boards, and the sum of their walks.
    pub rate: f64,
    pub walks: Proportion,
    /// None for the baseline itself.
    pub gap: Option<Difference>,
}

/// How a heuristic differs from the baseline.
#[derive(Clone, Copy)]
pub(crate) struct Difference {
    pub contrast: Contrast,
    pub method: Test,
    /// The p-value after Holm's correction, unless the difference is exact.
    pub p_holm: Option<f64>,
    pub baseline_rate: f64,
    pub baseline_walks: Proportion,
    /// Its rate of failure over the baseline's.
    pub failure_ratio: Ratio,
    /// Its tail is the chance of any false "better" or "worse" in a table.
    confidence: Confidence,
}

impl Difference {
    pub fn interval(&self) -> [f64; 2] {
        self.contrast.interval(self.confidence)
    }
}

impl Standing {
    pub fn verdict(&self) -> Verdict {
        match self.gap {
            None => Verdict::Baseline,
            Some(Difference { p_holm: Some(p), confidence, .. }) if p >= confidence.tail => {
                Verdict::Undetected
            }
            Some(gap) if gap.contrast.difference > 0.0 => Verdict::Better,
            Some(gap) if gap.contrast.difference < 0.0 => Verdict::Worse,
            Some(_) => Verdict::Equal,
        }
    }
}

/// Ranks the heuristics of these `names`, with a standing for each of the `pairs` of their places.
pub(super) fn rank(
    names: &[&str],
    pairs: &[(usize, Option<usize>)],
    by_board: &[SharedStarts<'_>],
    confidence: Confidence,
) -> (Vec<Overall>, Vec<OnBoard>) {
    let on_board = |shared: &SharedStarts<'_>| {
        let boards = Boards::new(std::slice::from_ref(shared), names, confidence);
        let standing = |&(own, other): &(usize, Option<usize>)| {
            boards.standing(own, other.map(|other| (other, shared.contrast([own, other]))))
        };
        OnBoard {
            board: shared.board.clone(),
            starts: shared.starts,
            standings: pairs.iter().map(standing).collect(),
        }
    };
    let mut boards: Vec<OnBoard> = by_board.iter().map(on_board).collect();
    let all = Boards::new(by_board, names, confidence);
    let sum_up = |(place, &(own, other)): (usize, &(usize, Option<usize>))| {
        let gaps: Vec<_> = boards.iter().filter_map(|board| board.standings[place].gap).collect();
        let against = other.map(|other| {
            let is_uniform = gaps.iter().all(|gap| gap.method == gaps[0].method);
            let contrast = Contrast::mean(&gaps.iter().map(|gap| gap.contrast).collect::<Vec<_>>());
            (other, (contrast, if is_uniform { gaps[0].method } else { Test::Mixed }))
        });
        all.overall(own, all.standing(own, against))
    };
    let mut overall: Vec<Overall> = pairs.iter().enumerate().map(sum_up).collect();

    correct(overall.iter_mut().map(|each| &mut each.standing));
    correct(boards.iter_mut().flat_map(|board| &mut board.standings));
    overall.sort_by_key(|each| each.standing.rank);
    for board in &mut boards {
        board.standings.sort_by_key(|standing| standing.rank);
    }
    (overall, boards)
}

/// Some boards, which weigh the same.
struct Boards<'a> {
    shared: &'a [SharedStarts<'a>],
    names: &'a [&'a str],
    /// The mean rate of each heuristic.
    rates: Vec<f64>,
    confidence: Confidence,
}

impl<'a> Boards<'a> {
    fn new(shared: &'a [SharedStarts<'a>], names: &'a [&'a str], confidence: Confidence) -> Self {
        let rate = |place| {
            shared.iter().map(|on| on.total(place).rate()).sum::<f64>() / shared.len() as f64
        };
        Boards { shared, names, rates: (0..names.len()).map(rate).collect(), confidence }
    }

    fn walks(&self, place: usize) -> Proportion {
        let sum =
            |of: fn(Proportion) -> u64| self.shared.iter().map(|on| of(on.total(place))).sum();
        Proportion { successes: sum(|it| it.successes), trials: sum(|it| it.trials) }
    }

    /// Its p-value is not yet corrected.
    fn standing(&self, own: usize, against: Option<(usize, (Contrast, Test))>) -> Standing {
        let gap = |(other, (contrast, method)): (usize, (Contrast, Test))| {
            let mut failures = FailurePairs::default();
            for on in self.shared {
                on.add_failures([own, other], &mut failures);
            }
            let ratio = failures.ratio(self.confidence);
            let exact = Ratio { low: ratio.value, high: ratio.value, ..ratio };
            Difference {
                contrast,
                method,
                p_holm: contrast.p_value(),
                baseline_rate: self.rates[other],
                baseline_walks: self.walks(other),
                failure_ratio: if method == Test::Exact { exact } else { ratio },
                confidence: self.confidence,
            }
        };
        Standing {
            name: self.names[own].into(),
            baseline: self.names[against.map_or(own, |(other, _)| other)].into(),
            rank: 1 + self.rates.iter().filter(|&&rate| rate > self.rates[own] + ROUNDING).count(),
            rate: self.rates[own],
            walks: self.walks(own),
            gap: against.map(gap),
        }
    }

    fn overall(&self, place: usize, standing: Standing) -> Overall {
        let first_where = |holds: fn(Proportion) -> bool| {
            self.shared.iter().find(|on| holds(on.total(place))).map(|on| on.board.clone())
        };
        let seconds: Option<f64> =
            self.shared.iter().map(|on| on.cases[place].seconds_a_walk).sum();
        Overall {
            standing,
            counts: Proportion::sum_if_even(self.shared.iter().map(|on| on.total(place))),
            first_failure: first_where(|total| total.successes < total.trials),
            first_below_half: first_where(|total| total.successes < total.trials - total.successes),
            seconds_a_walk: seconds.map(|seconds| seconds / self.shared.len() as f64),
        }
    }
}

/// Corrects the tests of one table together. An exact difference is no test.
fn correct<'a>(standings: impl Iterator<Item = &'a mut Standing>) {
    holm(standings.filter_map(|standing| standing.gap.as_mut()?.p_holm.as_mut()));
}
