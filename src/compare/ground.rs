//! The starts of a board that all the heuristics share, and the test that fits them.

use std::fmt;

use super::record::{Chance, Heat, Record};
use crate::board::{Board, Square};
use crate::stats::{Contrast, Pool, Proportion};

/// How a difference's uncertainty was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Exact,
    Paired,
    Clustered,
    Pooled,
    /// Not the same on every board.
    Mixed,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Method::Exact => "exact",
            Method::Paired => "paired",
            Method::Clustered => "clustered",
            Method::Pooled => "pooled",
            Method::Mixed => "mixed",
        })
    }
}

/// Heuristics are given by their places in the field; the baseline's is 0.
pub(super) struct Ground<'a> {
    pub board: Board,
    pub starts: u64,
    pub heats: Vec<&'a Heat>,
    /// Each heuristic's walks from each shared start, if the board has rows for its starts.
    by_start: Option<Vec<Vec<Proportion>>>,
}

impl<'a> Ground<'a> {
    /// One for each board where the `field` shares a start, from the fewest squares to the most.
    pub fn all(record: &'a Record, field: &[usize]) -> impl Iterator<Item = Ground<'a>> {
        let mut boards: Vec<_> = record.boards.iter().collect();
        boards.sort_by_key(|(board, _)| board.square_count());
        boards.into_iter().filter_map(|(&board, heats)| {
            Ground::new(board, field.iter().map(|index| heats.get(index)).collect::<Option<_>>()?)
        })
    }

    fn new(board: Board, heats: Vec<&'a Heat>) -> Option<Ground<'a>> {
        if heats.iter().any(|heat| heat.by_start.is_empty()) {
            // A heuristic walks from all the chosen starts or from some, so equal numbers of
            // starts are the same starts.
            let starts = heats[0].starts;
            let is_shared = heats.iter().all(|heat| heat.starts == starts);
            return is_shared.then_some(Ground { board, starts, heats, by_start: None });
        }
        let from = |heat: &Heat, start: Square| {
            let place = heat.by_start.binary_search_by_key(&start, |&(start, _)| start).ok()?;
            Some(heat.by_start[place].1)
        };
        let mut shared: Vec<Square> = heats[0].by_start.iter().map(|&(start, _)| start).collect();
        shared.retain(|&start| heats.iter().all(|heat| from(heat, start).is_some()));
        let walks = |heat: &&Heat| shared.iter().filter_map(|&start| from(heat, start)).collect();
        let (starts, by_start) = (shared.len() as u64, Some(heats.iter().map(walks).collect()));
        (starts > 0).then_some(Ground { board, starts, heats, by_start })
    }

    /// A heuristic's walks from the shared starts.
    pub fn total(&self, place: usize) -> Proportion {
        let Some(by_start) = &self.by_start else { return self.heats[place].total };
        let sum = |of: fn(&Proportion) -> u64| by_start[place].iter().map(of).sum();
        Proportion { successes: sum(|part| part.successes), trials: sum(|part| part.trials) }
    }

    /// A heuristic's rate less the baseline's.
    pub fn contrast(&self, place: usize) -> (Contrast, Method) {
        let sides = [place, 0];
        // A knight that cannot move draws nothing, and its one walk must not blur the overall mean.
        let is_settled = self.board.square_count() == 1;
        if is_settled || sides.iter().all(|&side| self.heats[side].chance == Chance::None) {
            let difference = self.total(place).rate() - self.total(0).rate();
            return (Contrast::exact(difference), Method::Exact);
        }
        // The part of a sample that one heuristic is defined on is a list of starts, not a sample.
        let is_sample = self.heats.iter().all(|heat| heat.chance == Chance::InStarts);
        let Some(by_start) = &self.by_start else {
            let [a, b] = sides.map(|side| {
                let Heat { total, starts, effective_walks, .. } = *self.heats[side];
                let pieces = if is_sample { starts } else { total.trials };
                Pool { total, pieces, effective_size: effective_walks }
            });
            return (Contrast::pooled(a, b), Method::Pooled);
        };
        let pairs = by_start[place].iter().zip(&by_start[0]).map(|(&a, &b)| [a, b]);
        let pairs: Vec<_> = pairs.collect();
        match is_sample {
            true => (Contrast::clustered(&pairs), Method::Clustered),
            false => (Contrast::stratified(&pairs), Method::Paired),
        }
    }
}
