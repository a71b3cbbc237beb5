//! Keeping lanes in step with one another.
//!
//! Whenever a walk ends, the inner loop is left and entered again, which costs as much as several
//! steps. On a small board most walks are tours, so if they begin together they end together, and
//! share that cost. A lane whose walk ends off the beat therefore marks time until the next one,
//! as long as that wastes at most a step for each walk made.

/// The rounds on which walks should begin, and the lanes that wait for the next. By default, every
/// round is on the beat.
#[derive(Default)]
pub(super) struct Beat {
    period: u64,
    /// The earliest beat that is not past.
    next: u64,
    /// The steps that may yet be wasted.
    allowance: u64,
    /// A bit for each lane that is marking time.
    waiting: u32,
}

impl Beat {
    pub fn every(period: u64) -> Beat {
        Beat { period, ..Beat::default() }
    }

    /// The next beat, if some lane is waiting for it.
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

    /// Whether a lane that is free after this round should mark time.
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

    /// Whether a lane was marking time, which it no longer is.
    pub fn release(&mut self, lane: usize) -> bool {
        let was_waiting = self.waiting & 1 << lane != 0;
        self.waiting &= !(1 << lane);
        was_waiting
    }

    /// Notes that a lane has taken the place of one that was released.
    pub fn rename(&mut self, from: usize, to: usize) {
        self.waiting |= u32::from(self.release(from)) << to;
    }
}
