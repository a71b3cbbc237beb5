//! The keys and the unit by which a `[[tour]]` asks for a uniform or an extreme tour.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Error, Result};
use knightlab_graphs::tour::{
    BestTour, Extreme, Objective, Preference, Quantity, Selection, SquarePath,
};
use knightlab_runner::{Results, Unit};
use serde::{Deserialize, Serialize};

use super::effort::SearchEffort;
use super::rounds::ChainLink;

/// Reads the keys `uniform`, `fewest`, `most` and `effort`, of which no two clash.
pub(super) fn read_preference(keys: &Keys) -> Result<Option<Preference>> {
    let effort =
        keys.read("effort", |node| node.count("the effort", 1..=Preference::MAX_EFFORT))?;
    for (key, extreme) in Extreme::NAMED {
        if let Some(quantity) = keys.read(key, |node| node.choice("quantity", &Quantity::NAMED))? {
            let objective = Objective { extreme, quantity };
            return Ok(Some(Preference::Extreme { objective, effort: effort.unwrap_or(1) }));
        }
    }
    if let Some(node) = keys.get("effort") {
        let error = Error::new("`effort` means nothing without `fewest` or `most`");
        return Err(error.fix("add one, or remove this").at(node.place()));
    }
    Ok(keys.read("uniform", Node::boolean)?.unwrap_or(false).then_some(Preference::Uniform))
}

// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredSelection {
    /// The index of each square of the tour.
    indices: Vec<u32>,
    is_proved: bool,
}

/// The last link of a `[[tour]]`'s chain, which chooses among the tours once one has been found.
#[derive(Clone)]
pub(super) struct SelectionAttempt<'a> {
    pub name: &'a str,
    pub selection: &'a Selection,
    /// The tour that was found.
    pub first: SquarePath,
}

impl SelectionAttempt<'_> {
    /// The chosen tour, if the `results` hold it.
    pub fn best(&self, results: &Results) -> Result<Option<BestTour>> {
        Ok(results.get(&self.unit())?.map(|stored| self.restored(stored)))
    }

    fn restored(&self, stored: StoredSelection) -> BestTour {
        let path = SquarePath::from_indices(self.first.graph(), stored.indices);
        BestTour { path, is_proved: stored.is_proved }
    }
}

impl From<&BestTour> for StoredSelection {
    fn from(best: &BestTour) -> StoredSelection {
        StoredSelection { indices: best.path.indices().to_vec(), is_proved: best.is_proved }
    }
}

impl<'a> ChainLink<'a> for SelectionAttempt<'a> {
    type Outcome = StoredSelection;

    /// Its extent is the effort, so more effort carries on from less.
    fn unit(&self) -> Unit<'a, StoredSelection> {
        let selection = self.selection;
        let attempt = self.clone();
        let step_count = selection.step_count();
        let unit = Unit::new(selection.key(), selection.seconds(), move |mut work| {
            let (steps_made, mut best) = match work.earlier.take() {
                Some((steps, stored)) => (steps, attempt.restored(stored)),
                None => (0, BestTour { path: attempt.first.clone(), is_proved: false }),
            };
            for number in steps_made..step_count {
                selection.step(number, &attempt.first, &mut best, work.stop)?;
                if number + 1 < step_count && !best.is_proved {
                    work.save(number + 1, &StoredSelection::from(&best))?;
                }
            }
            Ok(StoredSelection::from(&best))
        });
        let unit = unit
            .extent(step_count)
            .memory(selection.memory())
            .by(selection.preference.to_string())
            .about(self.name);
        if selection.preference == Preference::Uniform { unit } else { unit.alone() }
    }

    fn next(&self, _: &StoredSelection) -> Option<Self> {
        None
    }

    fn effort(&self) -> Option<SearchEffort> {
        None
    }
}
