//! Computing an experiment's rounds one after another, alone or as one of several shards.
//!
//! A round needs all of the one before it, so shards that share a folder must keep step. A shard
//! computes any unfinished part of the round whose lock it can get, its own first, and otherwise
//! waits. It therefore never waits for a shard that is still in a queue, or has died.

use std::time::{Duration, Instant};

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};
use knightlab_runner::{Agenda, Journal, Observer, Resources, Results, Shard, Survey};

use super::lock::{LONGEST_DOUBT, Lock};
use super::{Experiment, ResultFolder};

/// A shard looks again after an eighth of the time that it has waited, within these bounds.
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// A part of a round that this process is to compute.
struct ClaimedPart {
    part: Shard,
    _lock: Option<Lock>,
}

pub(super) struct Rounds<'a> {
    pub experiment: &'a Experiment,
    pub folder: &'a ResultFolder,
    pub journal: Journal,
    pub resources: Resources,
    pub stop: &'a Stop,
    pub observer: &'a dyn Observer,
    /// The units that it has finished.
    pub units: u64,
}

impl Rounds<'_> {
    /// Computes all that is left for this process, and keeps the other two up to date.
    pub fn compute(
        &mut self,
        agenda: &mut Agenda<'_>,
        results: &mut Results,
        shard: Option<Shard>,
    ) -> Result<()> {
        if !agenda.is_steered() {
            return self.compute_part(agenda, results, shard);
        }
        let mut has_told = false;
        while agenda.open_round().is_some() {
            let claim = shard.map(|own| self.claim(agenda, results, own)).transpose()?;
            let part = claim.as_ref().map(|claim| claim.part);
            if let Some(part) = part {
                // Whoever held the lock may have finished the part.
                self.read(results)?;
                if !has_told && !self.folder.is_shard_running(part) && Some(part) != shard {
                    self.observer.notice(&format!(
                        "shard {part} is not running in this folder, and each round needs all of \
                         the last, so this shard does the parts of those that are absent"
                    ));
                    has_told = true;
                }
            }
            self.compute_part(agenda, results, part)?;
            drop(claim);
            agenda.advance(results)?;
        }
        Ok(())
    }

    /// Computes the latest round, or a shard's part of it.
    fn compute_part(
        &mut self,
        agenda: &Agenda<'_>,
        results: &mut Results,
        part: Option<Shard>,
    ) -> Result<()> {
        let survey = Survey::new(agenda.latest(part), results);
        if survey.units_left == 0 {
            return Ok(());
        }
        self.observer.begin(survey.seconds_left, agenda.open_round());
        let units = agenda.latest_units(part);
        let executed = knightlab_runner::execute(
            units,
            results,
            &self.journal,
            self.resources,
            self.stop,
            self.observer,
        );
        self.observer.end();
        self.units += executed.units;
        self.read(results)?;
        executed.outcome?;
        // Tables leave out what is missing, so the work must not be called finished on trust.
        if Survey::new(agenda.latest(part), results).units_left > 0 {
            return Err(Error::new("the journal lost records while the run was going")
                .fix("check the disk, and run the same command again"));
        }
        Ok(())
    }

    /// Waits for the lock on a part of the latest round that the `results` lack.
    fn claim(&self, agenda: &Agenda<'_>, results: &Results, own: Shard) -> Result<ClaimedPart> {
        let mut parts = agenda.unfinished_shards(own.count, results);
        parts.sort_by_key(|part| (part.index < own.index, part.index));
        let began = Instant::now();
        loop {
            self.stop.check()?;
            for &part in &parts {
                let path = Journal::path(&self.folder.journal(), Some(part)).with_extension("part");
                let lock = Lock::exclusive_now(&path)?;
                // Doing a part twice only wastes time, whereas its holder may be dead.
                if lock.is_some()
                    || began.elapsed() > LONGEST_DOUBT && Lock::doubtful_holder(&path)?.is_some()
                {
                    return Ok(ClaimedPart { part, _lock: lock });
                }
            }
            std::thread::sleep((began.elapsed() / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
    }

    fn read(&self, results: &mut Results) -> Result<()> {
        // Two indexes of a large journal are never held at once.
        *results = Results::empty(&self.experiment.scope());
        *results = self.folder.results(self.experiment)?;
        Ok(())
    }
}
