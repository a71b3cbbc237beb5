//! Making the lanes begin their walks in the same round.
//!
//! A lane holds one of the walks that take turns, and a round is one step in every lane. Whenever a
//! walk ends, the inner loop is left and entered again, which costs as much as several steps. On a
//! small board most walks are tours, so if they begin together they end together, and share that
//! cost. A lane whose walk ends early therefore idles until the next *sync round*, as long as that
//! wastes at most a step for each walk made.

/// The sync rounds, and the lanes that wait for the next. By default, every round is a sync round.
#[derive(Default)]
pub(super) struct LaneSync {
    /// The rounds from one sync round to the next, or 0 if every round is a sync round.
    period: u64,
    /// The earliest sync round that is not past.
    next: u64,
    /// The steps that may yet be wasted.
    allowance: u64,
    /// A bit for each lane that idles.
    waiting: u32,
}

impl LaneSync {
    pub fn every(period: u64) -> LaneSync {
        LaneSync { period, ..LaneSync::default() }
    }

    /// The next sync round, if some lane is waiting for it.
    pub fn awaited(&self) -> Option<u64> {
        (self.waiting != 0).then_some(self.next)
    }

    /// Notes that this round is over, and gives the set of lanes that were waiting for it.
    pub fn pass(&mut self, round: u64) -> u32 {
        while self.next < round {
            self.next = if self.period == 0 { round } else { self.next + self.period };
        }
        if self.next == round { self.waiting } else { 0 }
    }

    /// Decides whether a lane that is free after this round should idle, and notes it if so.
    pub fn hold(&mut self, lane: usize, round: u64) -> bool {
        let wait = self.next - round;
        let holds = (1..=self.allowance).contains(&wait);
        if holds {
            self.allowance -= wait;
            self.waiting |= 1 << lane;
        } else {
            self.allowance += 1;
        }
        holds
    }

    /// Ends a lane's idling, and gives whether it was idling.
    pub fn release(&mut self, lane: usize) -> bool {
        let was_waiting = self.waiting & (1 << lane) != 0;
        self.waiting &= !(1 << lane);
        was_waiting
    }

    /// Notes that the lane at `from` now has the index `to`, whose lane was released.
    pub fn move_lane(&mut self, from: usize, to: usize) {
        self.waiting |= u32::from(self.release(from)) << to;
    }
}
