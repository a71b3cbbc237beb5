//! Batches tell the truth about their units, and a run relies on them instead of listing units.
//!
//! A [`Batch`] is a run of like units of work, whose number is known without making them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use knightlab_base::Result;
use knightlab_base::keys::Keys;
use knightlab_base::stop::Stop;
use knightlab_base::table::Tables;
use knightlab_runner::{Batch, Batches, FEW_UNITS, Results, Shard, Unit, Units};
use signal_hook::consts::SIGINT;

use crate::experiment::{Experiment, ResultFolder, RunEnd, RunOptions, Source};
use crate::kind::{Findings, Machine, Plan};

fn experiment(keys: &str) -> Experiment {
    let keys = Keys::parse("test", keys).unwrap();
    Experiment::for_reading(Source::new("test".into(), None, keys)).unwrap()
}

#[test]
fn a_batch_knows_its_units_and_steps_and_they_are_alike() {
    for keys in [
        "kind = 'walks'\nboards = [3, 5, 40]\ntrials = 2001\nper_walk = true\nfailures = [40]",
        "kind = 'walks'\nboards = [4, 900]\ntrials = 7\nstarts = { sample = 333 }\nper_walk = true",
        "kind = 'orders'\nboards = [8, 90]\norders = { sample = 5001 }",
        "kind = 'exact'\nboards = 6\nheuristics = ['warnsdorff', 'random']",
    ] {
        let experiment = experiment(keys);
        let mut largest = 0;
        for Batch { count, steps, units } in experiment.plan.batches() {
            let labels: Vec<_> = units.map(|unit| unit.label).collect();
            assert_eq!(count, labels.len() as u64, "{keys}");
            assert_eq!(steps, labels.iter().map(|label| label.steps).sum::<u64>(), "{keys}");
            for label in &labels {
                assert!(label.method == labels[0].method, "{keys}");
                assert!(label.memory == labels[0].memory, "{keys}");
                assert!(label.subject == labels[0].subject, "{keys}");
            }
            largest = largest.max(count);
        }
        assert!(largest > 1, "{keys}");
    }
}

/// The number of units of an [`EndlessPlan`].
const ENDLESS: u64 = 1 << 40;

/// A plan of more units than could ever be listed.
struct EndlessPlan {
    /// Each unit puts the number of SIGINT here when it is computed, which stops the run.
    signal: Arc<AtomicUsize>,
}

impl Plan for EndlessPlan {
    fn describe(&self) -> String {
        String::new()
    }

    fn units(&self) -> Units<'_> {
        Batch::flatten(self.batches())
    }

    fn batches(&self) -> Batches<'_> {
        let unit = move |index: u64| {
            assert!(index < 2 * FEW_UNITS, "too many units are made");
            let unit = Unit::new(index.to_string(), 1.0, move |_| {
                self.signal.store(SIGINT as usize, Ordering::Relaxed);
                Ok(())
            });
            unit.into_any()
        };
        Box::new(std::iter::once(Batch::new(ENDLESS, ENDLESS, (0..ENDLESS).map(unit))))
    }

    fn tabulate(&self, _: &Results, _: &mut Tables) -> Result<Findings> {
        unreachable!("the work never ends")
    }
}

#[test]
fn an_endless_plan_is_begun_stopped_and_resumed_whole_or_in_shards() {
    for shard in [None, Some(Shard { index: 2, count: 3 })] {
        let out = tempfile::tempdir().unwrap();
        let signal = Arc::new(AtomicUsize::new(0));
        let plan = Box::new(EndlessPlan { signal: signal.clone() });
        let experiment = Experiment { plan, ..experiment("kind = 'walks'\nboards = 5") };
        let folder = ResultFolder::plan(out.path(), "test").unwrap();
        let machine = Machine::FOR_READING;
        let options = RunOptions { machine, shard, fresh: false, figures: false };
        for runs in 1..=2 {
            signal.store(0, Ordering::Relaxed);
            let stop = Stop::new(signal.clone(), None);
            let end = super::run(&experiment, &folder, &options, &stop, &()).unwrap();
            let RunEnd::Unfinished(survey) = end else { panic!("it cannot have finished") };
            assert_eq!(survey.units - survey.units_left, runs);
        }
    }
}
