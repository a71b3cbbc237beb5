//! The kernel for any graph whose squares have at most eight moves.
//!
//! Cells and keys are those of the kernel for rectangles, but a step finds the eight neighbours in
//! a table, one by one.

use std::ops::Range;

use super::MAX_LANES;
use super::keys::{DECK_BITS, Instructions, MoveKeys, OrderBits, RankBits};
use super::ranks::rank;
use super::tile::{DEGREE_UNIT, Tile, VISITED, degree, is_free};
use crate::board::{Goal, Graph, Move, Square};
use crate::error::Result;
use crate::random::SplitMix;
use crate::stop::Stop;
use crate::walk::rule::{Criterion, Dependence, Penalty, check_formulas, narrow};
use crate::walk::stream::{Stream, Streams, at_start};
use crate::walk::table::{MoveTable, ROW};
use crate::walk::tally::{OnFailure, Reach};
use crate::walk::{Lookahead, MoveSet, Position, Rule, Tally, TieBreak};

/// Few enough for a rule of long formulas to stop promptly.
const ROUNDS_BETWEEN_CHECKS: u64 = 1 << 10;

/// Restoring the cells round one square costs as much as copying about this many.
const CELLS_A_SQUARE: usize = 128;

/// The cells of "nowhere", which a step makes look visited again.
const NOWHERE: [u8; ROW] = [Tile::PADDING.0[0]; ROW];

/// What one rule needs on one graph, beside the table of moves.
pub(in crate::walk) struct RuleTables<'a> {
    rule: &'a Rule,
    /// Whether `degree` is first, which the keys hold already.
    by_degree: bool,
    /// Scored one candidate at a time, when there is a tie.
    staged: &'a [Criterion],
    /// How each square ranks its neighbours by the last criteria, if those depend on position alone.
    ranks: Vec<RankBits>,
    /// The cells before a walk.
    fresh: Vec<u8>,
}

impl<'a> RuleTables<'a> {
    pub fn new(table: &MoveTable, rule: &'a Rule, stop: &Stop) -> Result<RuleTables<'a>> {
        let (staged, ranked) = RuleTables::stages(rule);
        check_formulas(staged, &table.graph, stop)?;
        let squares = 0..table.graph.index_count() as u32;
        let degrees = squares.map(|square| table.degree(square) as u8 * DEGREE_UNIT);
        let (fresh, ranks) = (degrees.chain(NOWHERE).collect(), ranks(table, ranked, stop)?);
        Ok(RuleTables { rule, by_degree: rule.after_degree().is_some(), staged, ranks, fresh })
    }

    /// The criteria that are scored at each tie, and those that are ranked once.
    fn stages(rule: &Rule) -> (&[Criterion], &[Criterion]) {
        let rest = rule.after_degree().unwrap_or(&rule.criteria);
        let is_ranked = |it: &&Criterion| matches!(it.dependence(), Dependence::Square(_));
        rest.split_at(rest.len() - rest.iter().rev().take_while(is_ranked).count())
    }

    /// The memory of the tables, that of moves among them, and of this many lanes.
    pub fn bytes(graph: &Graph, rule: &Rule, lanes: usize) -> u64 {
        let ranking = size_of::<Penalty>() + ROW + size_of::<RankBits>();
        let ranking = if RuleTables::stages(rule).1.is_empty() { 0 } else { ranking };
        MoveTable::bytes(graph) + (graph.index_count() * (2 + ranking + lanes)) as u64
    }

    /// The tables are made however few the `walks`.
    pub fn nanoseconds_per_square(rule: &Rule, walks: u64) -> u64 {
        let (staged, ranked) = RuleTables::stages(rule);
        let once = 60 + 50 * ranked.len() as u64;
        8 + 20 * staged.len() as u64 + once / walks.max(1)
    }
}

fn ranks(table: &MoveTable, criteria: &[Criterion], stop: &Stop) -> Result<Vec<RankBits>> {
    let graph = &table.graph;
    let mut patterns = Vec::new();
    for criterion in criteria {
        let Dependence::Square(criterion) = criterion.dependence() else { continue };
        let mut penalties = vec![Penalty::WORST; graph.index_count() + ROW];
        for (count, square) in (0..).zip(graph.squares()) {
            stop.check_now_and_then(count)?;
            penalties[graph.index(square)] = criterion.penalty(graph, square)?;
        }
        patterns.resize(graph.index_count(), [0; ROW]);
        for (count, (pattern, row)) in (0..).zip(patterns.iter_mut().zip(table.short_rows())) {
            stop.check_now_and_then(count)?;
            *pattern = rank(std::array::from_fn(|by| (pattern[by], penalties[row[by] as usize])));
        }
    }
    Ok(patterns.into_iter().map(RankBits::of).collect())
}

/// Walks to be made on one graph: each of the trials from each start.
pub(in crate::walk) struct TableWalks<'a> {
    pub table: &'a MoveTable,
    pub tables: &'a RuleTables<'a>,
    pub starts: &'a [Square],
    pub trials: Range<u64>,
    pub goal: Goal,
    pub mix: SplitMix,
}

/// One walk under way. Between rounds, its square is unvisited unless it is stuck.
struct TableLane {
    cells: Vec<u8>,
    /// The first squares of the walk. If it has no others, they alone are restored after it.
    log: Box<[u32]>,
    at: u32,
    /// The number of squares visited.
    length: usize,
    last_move: usize,
    /// The place of its start among the starts.
    slot: usize,
    trial: u64,
}

impl TableLane {
    /// Visits its square, whose neighbours are `row`, and gives their cells.
    ///
    /// # Safety
    /// Its square and those of the row must be among its cells, which must end with nowhere's.
    #[inline(always)]
    unsafe fn visit(&mut self, row: &[u32; ROW]) -> [u8; ROW] {
        if let Some(entry) = self.log.get_mut(self.length) {
            *entry = self.at;
        }
        self.length += 1;
        let (at, count, cells) = (self.at as usize, self.cells.len(), self.cells.as_mut_ptr());
        // SAFETY: the caller promises that all these are in bounds.
        unsafe {
            *cells.add(at) |= VISITED;
            cells.add(count - ROW).cast::<[u8; ROW]>().write(NOWHERE);
            std::array::from_fn(|by| {
                let cell = cells.add(row[by] as usize);
                *cell -= DEGREE_UNIT;
                *cell
            })
        }
    }
}

impl TableWalks<'_> {
    /// The totals of each start, making at most this many walks at once.
    pub(super) fn tally(
        &self,
        cpu: impl Instructions,
        lanes: usize,
        on_failure: Option<OnFailure<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let rule = self.tables.rule;
        let is_plain = rule.after_degree() == Some(&[]) && rule.tie_break == TieBreak::Random;
        cpu.enable(
            #[inline(always)]
            || match is_plain {
                true => self.run::<true>(cpu, lanes, on_failure, stop),
                false => self.run::<false>(cpu, lanes, on_failure, stop),
            },
        )
    }

    /// With `PLAIN`, the rule must be Warnsdorff's with random ties.
    #[inline(always)]
    fn run<const PLAIN: bool>(
        &self,
        cpu: impl Instructions,
        lanes: usize,
        mut on_failure: Option<OnFailure<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let mut tallies = vec![Tally::default(); self.starts.len()];
        let mut waiting = (0..self.starts.len())
            .flat_map(|slot| self.trials.clone().map(move |trial| (slot, trial)));
        let (mut streams, most) = (Streams::UNSEEDED, lanes.clamp(1, MAX_LANES));
        let mut lanes = Vec::new();
        for walk in waiting.by_ref().take(most) {
            let mut lane = self.new_lane();
            streams.set(lanes.len(), self.begin(&mut lane, walk));
            lanes.push(lane);
        }
        let order = self.tables.rule.tie_break.fixed_order().map(OrderBits::of);
        let RuleTables { by_degree, staged, ref ranks, ref fresh, .. } = *self.tables;
        let (rows, mut round) = (self.table.short_rows(), 0u64);
        assert!(rows.len() + ROW == fresh.len(), "the tables are of one graph");
        while !lanes.is_empty() {
            let (draws, mut stuck) = (cpu.draw_orders(&mut streams), 0u32);
            for ((index, lane), draw) in lanes.iter_mut().enumerate().zip(draws) {
                let order = order.as_ref().filter(|_| !PLAIN).unwrap_or(&DECK_BITS[draw as usize]);
                let row = &rows[lane.at as usize];
                // SAFETY: a table's targets are squares or nowhere, and a lane's cells are as many as the
                // fresh ones, which were just seen to be one for each of those.
                let mut keys = cpu.keys_of(unsafe { lane.visit(row) });
                if !PLAIN {
                    keys = keys.degrees_if(by_degree);
                    if !staged.is_empty() && keys.ties().is_tie() {
                        keys = keys.keep(self.narrow(lane, keys.ties())?);
                    }
                    keys = ranks.get(lane.at as usize).map_or(keys, |ranks| keys.ranked(ranks));
                }
                match keys.least(order) {
                    Some(by) => {
                        (lane.at, lane.last_move) = (row[by], by);
                        cpu.prefetch(rows.as_ptr().wrapping_add(lane.at as usize).cast());
                    }
                    None => stuck |= 1 << index,
                }
            }
            while let Some(index) = stuck.checked_ilog2().map(|index| index as usize) {
                stuck ^= 1 << index;
                self.end(&lanes[index], &mut tallies, &mut on_failure);
                if let Some(walk) = waiting.next() {
                    streams.set(index, self.begin(&mut lanes[index], walk));
                } else {
                    lanes.swap_remove(index);
                    streams.set(index, streams.get(lanes.len()));
                }
            }
            round += 1;
            if round.is_multiple_of(ROUNDS_BETWEEN_CHECKS) {
                stop.check()?;
            }
        }
        Ok(tallies)
    }

    #[inline(never)]
    fn narrow<M: MoveSet>(&self, lane: &TableLane, ties: M) -> Result<M> {
        let view = TableView { table: self.table, lane, start: self.starts[lane.slot] };
        narrow(self.tables.staged, &view, ties)
    }

    fn new_lane(&self) -> TableLane {
        let cells = self.tables.fresh.clone();
        let log = vec![0; cells.len() / CELLS_A_SQUARE].into();
        TableLane { cells, log, at: 0, length: 0, last_move: 0, slot: 0, trial: 0 }
    }

    /// Gives a lane a walk, and gives that walk's stream.
    fn begin(&self, lane: &mut TableLane, (slot, trial): (usize, u64)) -> Stream {
        let (fresh, start) = (&self.tables.fresh, self.starts[slot]);
        match lane.log.get(..lane.length) {
            Some(walk) => {
                let changed = walk.iter().flat_map(|at| self.table.targets(*at).iter().chain([at]));
                changed.for_each(|&at| lane.cells[at as usize] = fresh[at as usize]);
            }
            None => lane.cells.copy_from_slice(fresh),
        }
        (lane.at, lane.length) = (self.table.graph.index(start) as u32, 0);
        (lane.slot, lane.trial) = (slot, trial);
        Stream::of_trial(at_start(self.mix, start), trial)
    }

    fn end(&self, lane: &TableLane, tallies: &mut [Tally], on_failure: &mut Option<OnFailure<'_>>) {
        let graph = &self.table.graph;
        let start = graph.index(self.starts[lane.slot]) as u32;
        let reach = Reach::new(graph, lane.length, || self.table.targets(lane.at).contains(&start));
        tallies[lane.slot].count(lane.trial, reach, self.goal);
        if let Some(on_failure) = on_failure.as_mut().filter(|_| !reach.meets(self.goal)) {
            let cells = lane.cells[..graph.index_count()].iter();
            on_failure(
                graph.square(lane.at as usize),
                &Vec::from_iter(cells.map(|&it| !is_free(it))),
            );
        }
    }
}

/// A lane with its square already visited, as the criteria that are scored one by one see it.
struct TableView<'a> {
    table: &'a MoveTable,
    lane: &'a TableLane,
    start: Square,
}

impl TableView<'_> {
    fn target_index(&self, by: Move) -> u32 {
        self.table.targets(self.lane.at)[by.index()]
    }
}

impl Position for TableView<'_> {
    fn graph(&self) -> &Graph {
        &self.table.graph
    }

    fn start(&self) -> Square {
        self.start
    }

    fn knight(&self) -> Square {
        self.graph().square(self.lane.at as usize)
    }

    fn step(&self) -> u32 {
        self.lane.length as u32
    }

    fn last_move(&self) -> Option<Move> {
        (self.lane.length > 1).then(|| Move::from_index(self.lane.last_move))
    }

    fn target(&self, by: Move) -> Square {
        self.graph().square(self.target_index(by) as usize)
    }

    fn degree(&self, by: Move) -> u32 {
        degree(self.lane.cells[self.target_index(by) as usize])
    }

    fn lookahead(&self, by: Move) -> Lookahead {
        let onward = self.table.targets(self.target_index(by)).iter();
        let cells = onward.map(|&to| self.lane.cells[to as usize]);
        Lookahead::of(cells.map(|cell| is_free(cell).then_some(degree(cell))))
    }

    fn ways_home(&self) -> u32 {
        degree(self.lane.cells[self.graph().index(self.start)])
    }

    fn is_way_home(&self, by: Move) -> bool {
        self.table.targets(self.graph().index(self.start) as u32).contains(&self.target_index(by))
    }
}
