//! Ranks that stand for a formula of the degree and the place, wherever the degree outweighs the rest.
//!
//! A formula such as `40*degree - sqrt(from_start)` must be scored at every step. But from most
//! squares it prefers a lower degree whatever the move, and puts moves of equal degree in one order
//! whatever that degree is. Trying every degree once for each square shows where that is so, and
//! there the [keys](crate::walk::kernel::cpu::keys) can choose by themselves.

use knightlab_base::Result;
use knightlab_base::expr::Reals;
use knightlab_base::stop::Stop;
use rustc_hash::FxHashMap;

use super::TilePhase;
use super::layout::CellLayout;
use crate::walk::kernel::cpu::keys::{RankBits, RankPattern, rank};
use crate::walk::kernel::inputs::Place;
use crate::walk::kernel::scorer::ScorerMemory;

/// The entry of a square from which the formula must be scored.
const SCORED: u32 = u32::MAX;

/// The ranks of one phase.
pub(crate) struct DegreeFirst {
    place: Place,
    /// At the index of each place's anchor, the index of its pattern, or else [`SCORED`].
    by_anchor: Vec<u32>,
    patterns: Vec<RankBits>,
}

impl DegreeFirst {
    /// With fewer walks than this, trying every degree would cost more than it saves.
    pub const FEWEST_WALKS: u64 = 64;

    /// The ranks of a phase that ends in such a formula and scores nothing else.
    pub fn new(layout: &CellLayout, phase: &TilePhase, stop: &Stop) -> Result<Option<DegreeFirst>> {
        let has_other_criteria = phase.by_lookahead
            || phase.ranks.exist()
            || phase.ranks_by_offset.is_some()
            || !phase.ranks_by_last_move.is_empty();
        let [formula] = &phase.staged[..] else { return Ok(None) };
        let Some(place) = formula.place_beside_degree().filter(|_| !has_other_criteria) else {
            return Ok(None);
        };
        let places = match place {
            Place::Square => layout,
            Place::Offset => layout.offsets.as_ref().expect("a table of offsets has a layout"),
        };

        let mut memory = ScorerMemory::default();
        let mut by_anchor = vec![SCORED; places.padded.cell_count()];
        let mut numbers: FxHashMap<RankPattern, u32> = FxHashMap::default();
        let mut patterns = Vec::new();
        for (count, square) in (0..).zip(places.graph.squares()) {
            stop.check_now_and_then(count)?;
            let anchor = places.anchor(square);
            let penalties = formula.penalties_by_degree(places.targets(anchor), &mut memory);
            let Some(pattern) = common_pattern(&penalties) else { continue };
            if phase.by_degree || rises_with_degree(&penalties, pattern) {
                by_anchor[anchor] = *numbers.entry(pattern).or_insert_with(|| {
                    patterns.push(RankBits::new(pattern));
                    patterns.len() as u32 - 1
                });
            }
        }
        Ok((!patterns.is_empty()).then_some(DegreeFirst { place, by_anchor, patterns }))
    }

    /// The ranks of the moves from a square, given its anchor and that of its offset. It is `None`
    /// if they must be scored.
    #[inline(always)]
    pub fn ranks(&self, square: usize, offset: usize) -> Option<&RankBits> {
        let anchor = if self.place == Place::Offset { offset } else { square };
        self.patterns.get(self.by_anchor[anchor] as usize)
    }
}

/// The ranks of the eight moves, if those are the same for the `penalties` of every degree.
fn common_pattern(penalties: &[Reals; 8]) -> Option<RankPattern> {
    let pattern = rank(penalties[0]);
    let mut sorted = [0, 1, 2, 3, 4, 5, 6, 7];
    sorted.sort_unstable_by_key(|&by| pattern[by]);
    // Neither relation holds of a value that is in doubt, which is NaN.
    let keeps_order = |pair: &[usize]| {
        let is_tie = pattern[pair[0]] == pattern[pair[1]];
        let holds = |of: &Reals| {
            if is_tie { of[pair[0]] == of[pair[1]] } else { of[pair[0]] < of[pair[1]] }
        };
        penalties.iter().all(holds)
    };
    sorted.windows(2).all(keeps_order).then_some(pattern)
}

/// Whether the worst move of each degree is better than the best of the next.
fn rises_with_degree(penalties: &[Reals; 8], pattern: RankPattern) -> bool {
    let best = (0..8).min_by_key(|&by| pattern[by]).unwrap_or(0);
    let worst = (0..8).max_by_key(|&by| pattern[by]).unwrap_or(0);
    penalties.windows(2).all(|pair| pair[0][worst] < pair[1][best])
}
