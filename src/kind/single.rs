//! Computing a plan outside any experiment, for a command about one graph.

use knightlab_base::scratch::Scratch;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};
use knightlab_runner::{Journal, Observer, Resources, Results, Survey};

use super::Plan;

/// The scope of the results, which no other journal shares.
const SCOPE: &str = "single";

/// Does all the work of a `plan`, and gives what `conclude` makes of the results.
///
/// The units are those of an experiment, so their results go through a journal. It is kept in a folder
/// that is removed on return.
pub(super) fn run_alone<T>(
    plan: &dyn Plan,
    resources: Resources,
    stop: &Stop,
    observer: &dyn Observer,
    conclude: impl FnOnce(&Results) -> Result<T>,
) -> Result<T> {
    let scratch = Scratch::new()?;
    let journal = Journal::open(Journal::path(scratch.path(), None))?;
    let mut results = Results::empty(SCOPE);
    let mut agenda = super::agenda(plan, None, &results)?;
    loop {
        let survey = Survey::new(agenda.latest(None), &results);
        if survey.units_left == 0 {
            return conclude(&results);
        }
        survey.require_memory(resources.memory)?;
        observer.begin(survey.seconds_left, agenda.open_round());
        let units = agenda.latest_units(None);
        let executed =
            knightlab_runner::execute(units, &results, &journal, resources, stop, observer);
        observer.end();
        executed.outcome?;

        results = Results::load(scratch.path(), SCOPE)?;
        if Survey::new(agenda.latest(None), &results).units_left > 0 {
            return Err(Error::new("a temporary file lost records during the work")
                .fix("run the command again"));
        }
        agenda.advance(&results)?;
    }
}
