//! The two rounds of an experiment in which a tour may begin anywhere.
//!
//! The first has all the units of the plan, and tries each tour's corner. The second searches from the
//! other squares, for just the tours that the corner does not have.

use knightlab_base::Result;
use knightlab_runner::{Batch, Batches, Results, Round, Steering};

use super::Tours;
use super::named::NamedTour;
use crate::kind::{Plan, PlanRound};

/// Chooses the two rounds.
pub(super) struct TourRounds<'a> {
    plan: &'a Tours,
    /// How often `next_round` has been called.
    rounds_requested: usize,
}

impl<'a> TourRounds<'a> {
    pub fn new(plan: &'a Tours) -> TourRounds<'a> {
        TourRounds { plan, rounds_requested: 0 }
    }

    /// The second round, or `None` if every tour was settled by its first start.
    fn other_starts(&self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        let mut tours = Vec::new();
        for tour in &self.plan.named {
            if tour.needs_other_starts(results)? {
                tours.push(tour);
            }
        }
        if tours.is_empty() { Ok(None) } else { Ok(Some(Box::new(OtherStartsRound { tours }))) }
    }
}

impl<'a> Steering<'a> for TourRounds<'a> {
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        self.rounds_requested += 1;
        match self.rounds_requested {
            1 => Ok(Some(Box::new(PlanRound(self.plan)))),
            2 => self.other_starts(results),
            _ => Ok(None),
        }
    }

    fn most_seconds(&self) -> f64 {
        let first_round = self.plan.units().map(|unit| unit.label.seconds);
        let second_round = self.plan.named.iter().map(|tour| super::seconds_per_tour(tour.graph()));
        first_round.chain(second_round).sum()
    }
}

/// The searches from other squares, for the tours that their corners do not have.
struct OtherStartsRound<'a> {
    tours: Vec<&'a NamedTour>,
}

impl Round for OtherStartsRound<'_> {
    fn batches(&self) -> Batches<'_> {
        let units = self.tours.iter().map(|tour| tour.unit_of_other_starts().into_any());
        Batch::singles(Box::new(units))
    }
}
