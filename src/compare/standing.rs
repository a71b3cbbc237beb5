//! Ranks, corrected tests and verdicts.

use super::shared::{SharedStarts, Test};
use super::{OnBoard, Overall};
use crate::stats::{Confidence, Contrast, Proportion, ROUNDING, Verdict, holm};

/// Where a heuristic stands, on one board or overall.
pub(crate) struct Standing {
    pub name: String,
    /// One more than the number of heuristics with a higher rate.
    pub rank: usize,
    pub rate: f64,
    /// None for the baseline.
    pub gap: Option<Difference>,
}

/// How a heuristic differs from the baseline.
#[derive(Clone, Copy)]
pub(crate) struct Difference {
    pub contrast: Contrast,
    pub method: Test,
    /// The p-value after Holm's correction, unless the difference is exact.
    pub p_holm: Option<f64>,
    /// Its tail is the chance of any false "better" or "worse" in a table.
    confidence: Confidence,
}

impl Difference {
    pub fn interval(&self) -> [f64; 2] {
        self.contrast.interval(self.confidence)
    }
}

impl Standing {
    /// It is not yet ranked, nor its p-value corrected.
    fn new(
        name: &str,
        rate: f64,
        against: Option<(Contrast, Test)>,
        confidence: Confidence,
    ) -> Standing {
        let gap = |(contrast, method): (Contrast, _)| Difference {
            contrast,
            method,
            p_holm: contrast.p_value(),
            confidence,
        };
        Standing { name: name.into(), rank: 0, rate, gap: against.map(gap) }
    }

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

/// Ranks the heuristics of these `names`, of which the first is the baseline.
pub(super) fn rank(
    names: &[&str],
    by_board: &[SharedStarts<'_>],
    confidence: Confidence,
) -> (Vec<Overall>, Vec<OnBoard>) {
    let on_board = |shared: &SharedStarts<'_>| {
        let standings = names.iter().enumerate().map(|(place, name)| {
            let against = (place > 0).then(|| shared.contrast(place));
            Standing::new(name, shared.total(place).rate(), against, confidence)
        });
        let counts = (0..names.len()).map(|place| shared.total(place)).collect();
        OnBoard {
            board: shared.board.clone(),
            starts: shared.starts,
            standings: standings.collect(),
            counts,
        }
    };
    let mut boards: Vec<OnBoard> = by_board.iter().map(on_board).collect();
    let sum_up =
        |(place, name): (usize, &&str)| overall(name, place, by_board, &boards, confidence);
    let mut overall: Vec<Overall> = names.iter().enumerate().map(sum_up).collect();

    correct(overall.iter_mut().map(|each| &mut each.standing));
    correct(boards.iter_mut().flat_map(|board| &mut board.standings));
    give_ranks(overall.iter_mut().map(|each| &mut each.standing).collect());
    overall.sort_by_key(|each| each.standing.rank);
    for OnBoard { standings, counts, .. } in &mut boards {
        give_ranks(standings.iter_mut().collect());
        let mut rows: Vec<_> = standings.drain(..).zip(counts.drain(..)).collect();
        rows.sort_by_key(|(standing, _)| standing.rank);
        (*standings, *counts) = rows.into_iter().unzip();
    }
    (overall, boards)
}

/// `place` is the heuristic's among each of the `boards`' standings.
fn overall(
    name: &str,
    place: usize,
    by_board: &[SharedStarts<'_>],
    boards: &[OnBoard],
    confidence: Confidence,
) -> Overall {
    let count = boards.len() as f64;
    let standings = || boards.iter().map(|board| &board.standings[place]);
    let gaps: Vec<Difference> = standings().filter_map(|standing| standing.gap).collect();
    let against = gaps.first().map(|first| {
        let contrasts: Vec<Contrast> = gaps.iter().map(|gap| gap.contrast).collect();
        let is_uniform = gaps.iter().all(|gap| gap.method == first.method);
        (Contrast::mean(&contrasts), if is_uniform { first.method } else { Test::Mixed })
    });
    let first_where = |holds: fn(Proportion) -> bool| {
        by_board.iter().find(|shared| holds(shared.total(place))).map(|shared| shared.board.clone())
    };
    let rate = standings().map(|standing| standing.rate).sum::<f64>() / count;
    let seconds: Option<f64> = by_board.iter().map(|on| on.cases[place].seconds_a_walk).sum();
    Overall {
        standing: Standing::new(name, rate, against, confidence),
        counts: Proportion::sum_if_even(boards.iter().map(|board| board.counts[place])),
        first_failure: first_where(|total| total.successes < total.trials),
        first_below_half: first_where(|total| total.successes < total.trials - total.successes),
        seconds_a_walk: seconds.map(|seconds| seconds / count),
    }
}

/// Corrects the tests of one table together. An exact difference is no test.
fn correct<'a>(standings: impl Iterator<Item = &'a mut Standing>) {
    holm(standings.filter_map(|standing| standing.gap.as_mut()?.p_holm.as_mut()));
}

fn give_ranks(standings: Vec<&mut Standing>) {
    let mut rates: Vec<f64> = standings.iter().map(|standing| standing.rate).collect();
    rates.sort_by(|a, b| b.total_cmp(a));
    for own in standings {
        own.rank = 1 + rates.partition_point(|rate| *rate > own.rate + ROUNDING);
    }
}
