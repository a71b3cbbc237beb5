//! The two rounds of an experiment in which a tour may begin anywhere.
//!
//! The first is that of any experiment, and tries each tour's corner. The second searches from the
//! other squares, for just the tours that the corner does not have.

use knightlab_base::Result;
use knightlab_runner::{Batch, Batches, Results, Round, Steering};

use super::Tours;
use super::named::NamedTour;
use crate::kind::{Plan, PlanRound};

pub(super) struct TourRounds<'a> {
    plan: &'a Tours,
    begun: usize,
}

impl<'a> TourRounds<'a> {
    pub fn new(plan: &'a Tours) -> TourRounds<'a> {
        TourRounds { plan, begun: 0 }
    }
}

impl<'a> Steering<'a> for TourRounds<'a> {
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        self.begun += 1;
        if self.begun == 1 {
            return Ok(Some(Box::new(PlanRound(self.plan))));
        }
        let mut tours = Vec::new();
        for tour in &self.plan.named {
            if self.begun == 2 && tour.needs_other_starts(results)? {
                tours.push(tour);
            }
        }
        Ok(if tours.is_empty() { None } else { Some(Box::new(OtherStarts(tours))) })
    }

    fn most_seconds(&self) -> f64 {
        let first = self.plan.units().map(|unit| unit.label.seconds);
        let second = self.plan.named.iter().map(|tour| super::seconds(&tour.job.request.graph));
        first.chain(second).sum()
    }
}

struct OtherStarts<'a>(Vec<&'a NamedTour>);

impl Round for OtherStarts<'_> {
    fn batches(&self) -> Batches<'_> {
        Batch::singles(Box::new(self.0.iter().map(|tour| tour.unit_of_other_starts().into_any())))
    }
}
