//! The starts of a board that all the heuristics share, and the test that fits them.

use knightlab_base::named_enum;
use knightlab_base::stats::{Contrast, FailurePairs, Pool, Proportion, Weight};
use knightlab_graphs::board::Square;

use super::measured::{Chance, Measured, MeasuredCase};
use crate::charts::BoardLabel;

named_enum! {
    /// How a difference's uncertainty was found.
    pub(crate) enum Test {
        Exact = "exact",
        Paired = "paired",
        Clustered = "clustered",
        Pooled = "pooled",
        /// Not the same on every board.
        Mixed = "mixed",
    }
}

/// Heuristics are given by their places among those compared.
pub(super) struct SharedStarts<'a> {
    pub board: &'a BoardLabel,
    pub starts: u64,
    pub cases: Vec<&'a MeasuredCase>,
    /// Each heuristic's walks from each shared start, if the board has rows for its starts.
    by_start: Option<Vec<Vec<Proportion>>>,
}

impl<'a> SharedStarts<'a> {
    /// One for each board where the `compared` share a start, from the fewest squares to the most.
    pub fn all(
        measured: &'a Measured,
        compared: &[usize],
    ) -> impl Iterator<Item = SharedStarts<'a>> {
        let mut boards: Vec<_> = measured.boards.iter().collect();
        boards.sort_by_key(|(board, _)| board.squares);
        boards.into_iter().filter_map(|(board, cases)| {
            SharedStarts::new(
                board,
                compared.iter().map(|index| cases.get(index)).collect::<Option<_>>()?,
            )
        })
    }

    fn new(board: &'a BoardLabel, cases: Vec<&'a MeasuredCase>) -> Option<SharedStarts<'a>> {
        if cases.iter().any(|case| case.by_start.is_empty()) {
            // A heuristic walks from all the chosen starts or from some, so equal numbers of
            // starts are the same starts.
            let starts = cases[0].starts;
            let is_shared = cases.iter().all(|case| case.starts == starts);
            return is_shared.then_some(SharedStarts { board, starts, cases, by_start: None });
        }
        let from = |case: &MeasuredCase, start: Square| {
            let place = case.by_start.binary_search_by_key(&start, |&(start, _)| start).ok()?;
            Some(case.by_start[place].1)
        };
        let mut shared: Vec<Square> = cases[0].by_start.iter().map(|&(start, _)| start).collect();
        shared.retain(|&start| cases.iter().all(|case| from(case, start).is_some()));
        let walks =
            |case: &&MeasuredCase| shared.iter().filter_map(|&start| from(case, start)).collect();
        let starts = shared.len() as u64;
        let by_start = Some(cases.iter().map(walks).collect());
        (starts > 0).then_some(SharedStarts { board, starts, cases, by_start })
    }

    /// A heuristic's walks from the shared starts.
    pub fn total(&self, place: usize) -> Proportion {
        let Some(by_start) = &self.by_start else { return self.cases[place].total };
        let sum = |of: fn(&Proportion) -> u64| by_start[place].iter().map(of).sum();
        Proportion { successes: sum(|part| part.successes), trials: sum(|part| part.trials) }
    }

    /// Whether the starts are a sample. The part of one that some heuristic is defined on is not.
    fn is_sample(&self) -> bool {
        self.cases.iter().all(|case| case.chance == Chance::InStarts)
    }

    /// Adds the failures of two heuristics, weighed so that each board's rate counts the same.
    pub fn add_failures(&self, sides: [usize; 2], pairs: &mut FailurePairs) {
        let weights = sides.map(|side| {
            let walks = self.total(side).trials as f64;
            let worth = self.cases[side]
                .effective_walks
                .filter(|_| self.by_start.is_none() && self.is_sample());
            Weight { each: 1.0 / walks, clump: worth.map_or(1.0, |worth| (walks / worth).max(1.0)) }
        });
        match &self.by_start {
            Some(by_start) => (0..self.starts as usize).for_each(|start| {
                pairs.add_weighted(
                    sides.map(|side| by_start[side][start].failures()),
                    weights,
                    self.is_sample(),
                );
            }),
            None => {
                pairs.add_weighted(sides.map(|side| self.total(side).failures()), weights, false)
            }
        }
    }

    /// One heuristic's rate less another's.
    pub fn contrast(&self, sides @ [place, baseline]: [usize; 2]) -> (Contrast, Test) {
        // A knight that cannot move draws nothing, and its one walk must not blur the overall mean.
        let is_settled = self.board.squares == 1;
        if is_settled || sides.iter().all(|&side| self.cases[side].chance == Chance::None) {
            let difference = self.total(place).rate() - self.total(baseline).rate();
            return (Contrast::exact(difference), Test::Exact);
        }
        let is_sample = self.is_sample();
        let Some(by_start) = &self.by_start else {
            let [a, b] = sides.map(|side| {
                let MeasuredCase { total, starts, effective_walks, .. } = *self.cases[side];
                let pieces = if is_sample { starts } else { total.trials };
                Pool { total, pieces, effective_size: effective_walks }
            });
            return (Contrast::pooled(a, b), Test::Pooled);
        };
        let pairs = by_start[place].iter().zip(&by_start[baseline]).map(|(&a, &b)| [a, b]);
        let pairs: Vec<_> = pairs.collect();
        let are_random = sides.map(|side| self.cases[side].is_random());
        if is_sample {
            (Contrast::clustered(&pairs), Test::Clustered)
        } else {
            (Contrast::stratified(&pairs, are_random), Test::Paired)
        }
    }
}
