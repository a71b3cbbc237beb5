//! A budget of processor time that is the same on every machine.

use std::fmt;

use knightlab_base::keys::Node;
use knightlab_base::{Error, Result, parse, text};

/// The user's unit, the step, is about a microsecond.
const WORK_PER_STEP: u64 = 1000;
const MAX_STEPS: u64 = 1_000_000_000_000_000;

/// An amount of *work*, which is counted in units of about a nanosecond, and never timed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorkBudget {
    pub work: u64,
}

impl WorkBudget {
    const WORK_PER_SECOND: f64 = 1e9;

    pub const fn minutes(minutes: u64) -> WorkBudget {
        WorkBudget { work: minutes * 60 * WorkBudget::WORK_PER_SECOND as u64 }
    }

    /// Reads a number of steps, or the time that they take.
    pub fn parse(spelling: &str) -> Result<WorkBudget> {
        let steps = if spelling.trim().ends_with(char::is_alphabetic) {
            let work = parse::duration(spelling)? * WorkBudget::WORK_PER_SECOND;
            (work / WORK_PER_STEP as f64).round() as u64
        } else {
            parse::count(spelling)?
        };
        if steps == 0 {
            return Err(Error::new("the budget cannot be 0").fix("allow some time, as in \"10s\""));
        }
        if steps > MAX_STEPS {
            return Err(Error::limit("the budget cannot be more than 10^15 steps")
                .fix("allow less, as in \"10h\""));
        }
        Ok(WorkBudget { work: steps * WORK_PER_STEP })
    }

    pub fn read(node: &Node) -> Result<WorkBudget> {
        node.locate(WorkBudget::parse(&node.text()?))
    }

    pub fn seconds(self) -> f64 {
        self.work as f64 / WorkBudget::WORK_PER_SECOND
    }
}

impl fmt::Display for WorkBudget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = text::counted(self.work.div_ceil(WORK_PER_STEP), "step");
        write!(f, "{steps}, or about {}", text::duration(self.seconds()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_time_and_its_steps_are_one_budget(seconds in 1..1_000_000u64) {
            let work = |spelling: String| WorkBudget::parse(&spelling).unwrap().work;
            prop_assert_eq!(work(format!("{seconds}s")), work(format!("{seconds}e6")));
        }

        #[test]
        fn any_text_is_refused_or_is_some_work(spelling in "[0-9.e_ smhy-]{0,12}") {
            prop_assert!(WorkBudget::parse(&spelling).map_or(true, |budget| budget.work >= WORK_PER_STEP));
        }
    }
}
