//! Showing how a run is going: a bar on a terminal, and an occasional plain line in a log.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};
use knightlab_base::text;
use knightlab_runner::Observer;

use super::say;

/// A run that is shorter than this writes no line of progress to a log.
const TIME_OF_FIRST_LINE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

const MICROSECONDS_PER_SECOND: f64 = 1e6;

/// Shows one experiment's progress and notices on standard error.
pub(super) struct ProgressLine {
    name: String,
    quiet: bool,
    /// The bar counts estimated microseconds of work, whether or not it is drawn.
    bar: ProgressBar,
    /// Present while plain lines stand in for the bar.
    lines: Mutex<Option<LogLines>>,
}

/// The plain lines of a log, which grow rarer as the run goes on.
struct LogLines {
    began: Instant,
    /// How long after `began` the next line is due.
    due: Duration,
    round: Option<usize>,
}

impl LogLines {
    /// The line for a run that has `done` this share of its work, or of its round, if one is due.
    /// `elapsed` is the time since the run began, and `in_round` that since its round did.
    fn next(&mut self, done: f64, elapsed: Duration, in_round: Duration) -> Option<String> {
        if elapsed < self.due {
            return None;
        }
        self.due = elapsed + elapsed.min(LONGEST_SILENCE);
        let line = format!("{}%{}", (100.0 * done).min(100.0).floor(), time_left(done, in_round));
        Some(match self.round {
            Some(round) => format!("round {round}: {line}; more rounds may follow"),
            None => line,
        })
    }
}

impl ProgressLine {
    pub fn new(name: &str, quiet: bool) -> ProgressLine {
        let bar = ProgressBar::hidden();
        let lines = Mutex::default();
        ProgressLine { name: text::excerpt(name), quiet, bar, lines }
    }

    fn show_bar(&self, terminal: ProgressDrawTarget, round: Option<usize>) {
        let left = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&time_left(state.fraction().into(), state.elapsed()));
        };
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}%{left}");
        self.bar.set_style(style.expect("the template is valid").with_key("left", left));
        let of_round = round.map(|round| format!(", round {round} of ?")).unwrap_or_default();
        self.bar.set_prefix(format!("{}{of_round}", self.name));
        self.bar.set_draw_target(terminal);
        self.bar.enable_steady_tick(Duration::from_millis(500));
    }

    /// Says that the computing has begun. Only the first round says so.
    fn begin_log(&self, round: Option<usize>) {
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lines) = lines.as_mut() {
            lines.round = round;
            return;
        }
        let how = if round.is_some() { ", in rounds whose number is not yet known" } else { "" };
        say!("{}: computing{how}", self.name);
        *lines = Some(LogLines { began: Instant::now(), due: TIME_OF_FIRST_LINE, round });
    }
}

impl Observer for ProgressLine {
    fn begin(&self, work: f64, round: Option<usize>) {
        self.bar.set_length((work * MICROSECONDS_PER_SECOND) as u64);
        self.bar.reset();
        if self.quiet {
            return;
        }
        let terminal = ProgressDrawTarget::stderr_with_hz(5);
        if terminal.is_hidden() {
            self.begin_log(round);
        } else {
            self.show_bar(terminal, round);
        }
    }

    fn advance(&self, work: f64) {
        self.bar.inc((work * MICROSECONDS_PER_SECOND).round() as u64);
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(lines) = lines.as_mut() else { return };
        let done = self.bar.position() as f64 / self.bar.length().unwrap_or(0).max(1) as f64;
        if let Some(line) = lines.next(done, lines.began.elapsed(), self.bar.elapsed()) {
            say!("{}: {line}", self.name);
        }
    }

    fn end(&self) {
        self.bar.finish_and_clear();
    }

    fn notice(&self, message: &str) {
        self.bar.suspend(|| say!("{}: note: {message}", self.name));
    }
}

/// The words on the time that is left. It is estimated from the pace of the whole run so far, which
/// is steadier than that of its last few units.
fn time_left(done: f64, elapsed: Duration) -> String {
    if done <= 0.0 || done >= 1.0 {
        return String::new();
    }
    format!(", about {} left", text::duration(elapsed.as_secs_f64() * (1.0 - done) / done))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gets_lines_at_doubling_intervals_of_at_most_five_minutes() {
        let mut lines = LogLines { began: Instant::now(), due: TIME_OF_FIRST_LINE, round: None };
        let line = |second: u32| {
            let elapsed = Duration::from_secs(second.into());
            let line = lines.next(f64::from(second) / 1000.0, elapsed, elapsed)?;
            Some((second, line))
        };
        let (seconds, lines): (Vec<_>, Vec<_>) = (0..1000).filter_map(line).unzip();
        assert_eq!(seconds, [5, 10, 20, 40, 80, 160, 320, 620, 920]);
        assert_eq!(lines[8], "92%, about 80 s left");
        let mut lines = LogLines { began: Instant::now(), due: TIME_OF_FIRST_LINE, round: Some(7) };
        let line = lines.next(0.5, Duration::from_secs(600), Duration::from_secs(20)).unwrap();
        assert_eq!(line, "round 7: 50%, about 20 s left; more rounds may follow");
    }
}
