//! Ranks, corrected tests and verdicts.
//!
//! A *contrast* is a difference between two rates, with its uncertainty. The *baseline* is the
//! heuristic that another is measured against.

use std::collections::BTreeMap;

use knightlab_base::stats::{
    Confidence, Contrast, FailurePairs, Proportion, ROUNDING, Ratio, Verdict, holm,
};

use super::choice::Pairing;
use super::shared::{DifferenceMethod, SharedStarts};
use super::{BoardRanking, OverallStanding};

/// Where a heuristic stands against one baseline, on one board or overall.
pub(crate) struct Standing {
    pub name: String,
    pub baseline: String,
    /// One more than the number of heuristics with a higher rate.
    pub rank: usize,
    /// The mean of its rates on the boards.
    pub rate: f64,
    /// The sum of its walks on the boards.
    pub walks: Proportion,
    /// This is `None` for the baseline itself.
    pub gap: Option<BaselineGap>,
}

/// How a heuristic differs from the baseline.
#[derive(Clone, Copy)]
pub(crate) struct BaselineGap {
    pub contrast: Contrast,
    pub method: DifferenceMethod,
    /// The p-value after Holm's correction, or `None` if the difference is exact.
    pub p_holm: Option<f64>,
    pub baseline_rate: f64,
    pub baseline_walks: Proportion,
    /// The heuristic's rate of failure over the baseline's.
    pub failure_ratio: Ratio,
    /// One minus this level is the chance of any false "better" or "worse" in a table.
    confidence: Confidence,
}

impl BaselineGap {
    /// The ends of the interval of the difference of rates.
    pub fn interval(&self) -> [f64; 2] {
        self.contrast.interval(self.confidence)
    }
}

impl Standing {
    pub fn verdict(&self) -> Verdict {
        let Some(gap) = self.gap else { return Verdict::Baseline };
        if gap.p_holm.is_some_and(|p| p >= gap.confidence.tail) {
            Verdict::Undetected
        } else if gap.contrast.difference > 0.0 {
            Verdict::Better
        } else if gap.contrast.difference < 0.0 {
            Verdict::Worse
        } else {
            Verdict::Equal
        }
    }
}

/// Ranks the heuristics of these `names` overall and on each board, with a standing for each pairing.
pub(super) fn rank(
    names: &[&str],
    pairings: &[Pairing],
    by_board: &[SharedStarts<'_>],
    confidence: Confidence,
) -> (Vec<OverallStanding>, Vec<BoardRanking>) {
    let mut boards = Vec::new();
    for shared in by_board {
        let one_board = BoardGroup::new(std::slice::from_ref(shared), names, confidence);
        let mut standings = Vec::new();
        for &pairing in pairings {
            let gap = pairing.baseline.map(|baseline| {
                let (contrast, method) = shared.contrast(pairing.heuristic, baseline);
                one_board.gap(pairing.heuristic, baseline, contrast, method)
            });
            standings.push(one_board.standing(pairing, gap));
        }
        boards.push(BoardRanking { board: shared.board.clone(), starts: shared.starts, standings });
    }

    let all_boards = BoardGroup::new(by_board, names, confidence);
    let mut overall = Vec::new();
    for (row, &pairing) in pairings.iter().enumerate() {
        let gap = pairing.baseline.map(|baseline| {
            let (contrast, method) =
                mean_contrast(by_board, &boards, row, [pairing.heuristic, baseline]);
            all_boards.gap(pairing.heuristic, baseline, contrast, method)
        });
        overall.push(all_boards.overall(pairing.heuristic, all_boards.standing(pairing, gap)));
    }

    correct_p_values(overall.iter_mut().map(|overall| &mut overall.standing));
    correct_p_values(boards.iter_mut().flat_map(|board| &mut board.standings));
    overall.sort_by_key(|overall| overall.standing.rank);
    for board in &mut boards {
        board.standings.sort_by_key(|standing| standing.rank);
    }
    (overall, boards)
}

/// The mean over the boards of the contrast between two `sides`, and its method. That contrast is in
/// one `row` of each board's ranking.
///
/// The instances of a random family are a sample, so their part is judged by how they differ. It then
/// holds for the whole family, and not only for those boards.
fn mean_contrast(
    by_board: &[SharedStarts<'_>],
    rankings: &[BoardRanking],
    row: usize,
    sides: [usize; 2],
) -> (Contrast, DifferenceMethod) {
    // Each part has the number of boards that it stands for.
    let mut parts = Vec::new();
    let mut families = BTreeMap::<_, Vec<[Proportion; 2]>>::new();
    for (shared, ranking) in by_board.iter().zip(rankings) {
        if let Some(family) = &shared.board.family {
            families
                .entry((family, &shared.board.piece))
                .or_default()
                .push(sides.map(|side| shared.total(side)));
        } else if let Some(gap) = ranking.standings[row].gap {
            parts.push((gap.contrast, gap.method, 1));
        }
    }
    for instances in families.values() {
        parts.push((Contrast::clustered(instances), DifferenceMethod::Instances, instances.len()));
    }

    let weight_of = |boards: usize| (boards * parts.len()) as f64 / by_board.len() as f64;
    let contrasts: Vec<_> =
        parts.iter().map(|&(contrast, _, boards)| contrast.scaled(weight_of(boards))).collect();
    let (_, first_method, _) = parts[0];
    let is_uniform = parts.iter().all(|&(_, method, _)| method == first_method);
    (Contrast::mean(&contrasts), if is_uniform { first_method } else { DifferenceMethod::Mixed })
}

/// Corrects the tests of one table together, by Holm's method. An exact difference is not a test.
fn correct_p_values<'a>(standings: impl Iterator<Item = &'a mut Standing>) {
    holm(standings.filter_map(|standing| standing.gap.as_mut()?.p_holm.as_mut()));
}

/// One board or several, which weigh the same. Heuristics are given by their indices in `names`.
struct BoardGroup<'a> {
    boards: &'a [SharedStarts<'a>],
    names: &'a [&'a str],
    /// The mean rate of each heuristic.
    rates: Vec<f64>,
    confidence: Confidence,
}

impl<'a> BoardGroup<'a> {
    fn new(boards: &'a [SharedStarts<'a>], names: &'a [&'a str], confidence: Confidence) -> Self {
        let mean_rate = |heuristic| {
            let sum: f64 = boards.iter().map(|shared| shared.total(heuristic).rate()).sum();
            sum / boards.len() as f64
        };
        BoardGroup { boards, names, rates: (0..names.len()).map(mean_rate).collect(), confidence }
    }

    /// A heuristic's walks on all the boards.
    fn walks(&self, heuristic: usize) -> Proportion {
        super::shared::sum(self.boards.iter().map(|shared| shared.total(heuristic)))
    }

    /// Adds the failures and their ratio to a contrast. The p-value is not yet corrected.
    fn gap(
        &self,
        heuristic: usize,
        baseline: usize,
        contrast: Contrast,
        method: DifferenceMethod,
    ) -> BaselineGap {
        let mut failures = FailurePairs::default();
        for shared in self.boards {
            if shared.board.family.is_some() && self.boards.len() > 1 {
                shared.add_failures_as_instance(heuristic, baseline, &mut failures);
            } else {
                shared.add_failures(heuristic, baseline, &mut failures);
            }
        }
        let mut failure_ratio = failures.ratio(self.confidence);
        if method == DifferenceMethod::Exact {
            failure_ratio.low = failure_ratio.value;
            failure_ratio.high = failure_ratio.value;
        }
        BaselineGap {
            contrast,
            method,
            p_holm: contrast.p_value(),
            baseline_rate: self.rates[baseline],
            baseline_walks: self.walks(baseline),
            failure_ratio,
            confidence: self.confidence,
        }
    }

    fn standing(&self, pairing: Pairing, gap: Option<BaselineGap>) -> Standing {
        let Pairing { heuristic, baseline } = pairing;
        let rate = self.rates[heuristic];
        let better_count = self.rates.iter().filter(|&&other| other > rate + ROUNDING).count();
        Standing {
            name: self.names[heuristic].into(),
            baseline: self.names[baseline.unwrap_or(heuristic)].into(),
            rank: 1 + better_count,
            rate,
            walks: self.walks(heuristic),
            gap,
        }
    }

    /// Adds to a heuristic's standing what is said only of all the boards together.
    fn overall(&self, heuristic: usize, standing: Standing) -> OverallStanding {
        let first_board_where = |holds: fn(Proportion) -> bool| {
            let first = self.boards.iter().find(|shared| holds(shared.total(heuristic)));
            first.map(|shared| shared.board.clone())
        };
        let totals = self.boards.iter().map(|shared| shared.total(heuristic));
        let seconds: Option<f64> =
            self.boards.iter().map(|shared| shared.cases[heuristic].seconds_per_walk).sum();
        OverallStanding {
            standing,
            counts: Proportion::sum_if_even(totals),
            first_failure: first_board_where(|total| total.failures() > 0),
            first_below_half: first_board_where(|total| total.successes < total.failures()),
            seconds_per_walk: seconds.map(|seconds| seconds / self.boards.len() as f64),
        }
    }
}
