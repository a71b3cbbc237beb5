//! Computing an experiment's rounds one after another, alone or as one of several shards.
//!
//! A *round* holds units of work that depend only on the results of earlier rounds. A *shard* is
//! one of several processes, and a *part* is one shard's share of a round.
//!
//! As a rule a round needs all of the one before it, so shards that share a folder must keep step. A shard
//! computes any unfinished part of the round whose lock it can get, its own first, and otherwise
//! waits. It therefore never waits for a shard that is still in a queue, or has died.

use std::time::Instant;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};
use knightlab_runner::{Agenda, Journal, Observer, Resources, Results, Shard, Survey};

use crate::experiment::folder::lock::{
    LONGEST_PAUSE, LONGEST_WAIT_FOR_REMOTE, Lock, SHORTEST_PAUSE,
};
use crate::experiment::{Experiment, ResultFolder};

/// A part of a round that this process is to compute.
struct ClaimedPart {
    part: Shard,
    /// The lock on the part. It is `None` if the lock is claimed from another machine, by a process
    /// that may have died.
    _lock: Option<Lock>,
}

/// Computes the units of one run into its journal.
pub(super) struct RoundRunner<'a> {
    pub experiment: &'a Experiment,
    pub folder: &'a ResultFolder,
    pub journal: Journal,
    pub resources: Resources,
    pub stop: &'a Stop,
    pub observer: &'a dyn Observer,
    /// The number of units that it has finished.
    pub units_done: u64,
}

impl RoundRunner<'_> {
    /// Computes all that is left for this process, and keeps the `agenda` and `results` up to date.
    pub fn compute(
        &mut self,
        agenda: &mut Agenda<'_>,
        results: &mut Results,
        shard: Option<Shard>,
    ) -> Result<()> {
        if !agenda.is_steered() {
            return self.compute_part(agenda, results, shard);
        }
        if let Some(shard) = shard.filter(|_| agenda.keeps_shards_in_step()) {
            return self.compute_rounds_as_shard(agenda, results, shard);
        }
        while agenda.open_round().is_some() {
            self.compute_part(agenda, results, shard)?;
            agenda.advance(results)?;
        }
        Ok(())
    }

    fn compute_rounds_as_shard(
        &mut self,
        agenda: &mut Agenda<'_>,
        results: &mut Results,
        this_shard: Shard,
    ) -> Result<()> {
        let mut has_told_of_absence = false;
        while agenda.open_round().is_some() {
            let claim = self.claim(agenda, results, this_shard)?;
            let part = claim.part;
            // Whoever held the lock may have finished the part.
            self.reload(results)?;
            if !has_told_of_absence && part != this_shard && !self.folder.is_shard_running(part) {
                self.observer.notice(&format!(
                    "shard {part} is not running in this folder, and each round needs all of the \
                     last, so this shard does the parts of those that are absent"
                ));
                has_told_of_absence = true;
            }
            self.compute_part(agenda, results, Some(part))?;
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
        self.units_done += executed.units;
        self.reload(results)?;
        executed.outcome?;
        // Tables leave out what is missing, so the work must not be called finished on trust.
        if Survey::new(agenda.latest(part), results).units_left > 0 {
            return Err(Error::new("the journal lost records while the run was going")
                .fix("check the disk, and run the same command again"));
        }
        Ok(())
    }

    /// Waits for the lock on a part of the latest round that the `results` lack.
    fn claim(
        &self,
        agenda: &Agenda<'_>,
        results: &Results,
        this_shard: Shard,
    ) -> Result<ClaimedPart> {
        let mut parts = agenda.unfinished_shards(this_shard.count, results);
        // Its own part comes first and then those after it, so that shards try different parts.
        parts.sort_by_key(|part| (part.index < this_shard.index, part.index));
        let began = Instant::now();
        loop {
            self.stop.check()?;
            for &part in &parts {
                let path = Journal::path(&self.folder.journal(), Some(part)).with_extension("part");
                let lock = Lock::exclusive_now(&path)?;
                // Doing a part twice only wastes time, whereas its holder may be dead.
                let has_waited_too_long = || began.elapsed() > LONGEST_WAIT_FOR_REMOTE;
                if lock.is_some()
                    || (has_waited_too_long() && Lock::remote_holder_error(&path)?.is_some())
                {
                    return Ok(ClaimedPart { part, _lock: lock });
                }
            }
            std::thread::sleep((began.elapsed() / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
    }

    /// Reads the journal again, with what other shards have added.
    fn reload(&self, results: &mut Results) -> Result<()> {
        // The old index is dropped first, so that two of a large journal are never held at once.
        *results = Results::empty(&self.experiment.scope());
        *results = self.folder.results(self.experiment)?;
        Ok(())
    }
}
