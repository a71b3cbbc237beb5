//! Choosing among all the tours that meet a request: one at random, or an extreme one.
//!
//! This begins only once some tour has been found, so that it never has to prove that there is none.

use std::fmt;

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};

use super::extreme::{BestTour, ExtremeSearch, Objective};
use super::typical::{DrawSettings, SweepCost, TourSampler};
use super::{Measurer, Measures, SquarePath, TourSpec};
use crate::board::{Goal, Graph, Square};
use crate::count::GraphTours;
use crate::cycle::TourEnds;

/// A draw on more squares would take hours.
const MAX_SQUARES_TO_DRAW: usize = 22_500;

/// About the members for each square that a draw needs.
const MEMBERS_PER_SQUARE: u64 = 4;

/// Which of the tours is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preference {
    Uniform,
    /// The best that this much effort finds.
    Extreme {
        objective: Objective,
        effort: u64,
    },
}

impl Preference {
    pub const MAX_EFFORT: u64 = 100_000;
}

impl fmt::Display for Preference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Preference::Uniform => f.write_str("uniform"),
            Preference::Extreme { objective, .. } => objective.fmt(f),
        }
    }
}

/// A choice that is within the limits. It is made in *steps*, after each of which it can be saved.
#[derive(Clone)]
pub struct Selection {
    tours: GraphTours,
    pub preference: Preference,
    /// Where a closed tour is to begin.
    start: Square,
    seed: u64,
}

impl Selection {
    /// The choice among the tours that would do for a `spec`.
    pub fn new(spec: &TourSpec, preference: Preference) -> Result<Selection> {
        let request = &spec.request;
        let graph = &request.graph;
        graph.require_no_fixed_edges()?;
        match preference {
            Preference::Uniform if graph.square_count() > MAX_SQUARES_TO_DRAW => {
                let limit = text::grouped(MAX_SQUARES_TO_DRAW);
                return Err(Error::limit(format!("a uniform tour has at most {limit} squares"))
                    .fix(format!("use a smaller board than {graph}")));
            }
            Preference::Uniform => {}
            Preference::Extreme { .. } if request.goal == Goal::Closed && request.end.is_some() => {
                return Err(Error::new("the end of an extreme closed tour cannot be chosen")
                    .fix("leave it out"));
            }
            Preference::Extreme { .. } => ExtremeSearch::check_graph(graph)?,
        }
        let ends = if spec.may_start_anywhere { TourEnds::Anywhere } else { request.ends() };
        let tours = GraphTours { graph: graph.clone(), ends };
        Ok(Selection { tours, preference, start: request.start, seed: request.seed })
    }

    fn graph(&self) -> &Graph {
        &self.tours.graph
    }

    /// All that determines the tour after a given number of steps, beside the tour that they begin with.
    pub fn key(&self) -> String {
        format!(
            "{} of {} start {} seed {}",
            self.preference,
            self.tours.key(),
            self.start,
            self.seed
        )
    }

    pub fn step_count(&self) -> u64 {
        match self.preference {
            Preference::Uniform => 1,
            Preference::Extreme { effort, .. } => effort,
        }
    }

    fn usual_population(&self) -> u64 {
        MEMBERS_PER_SQUARE * self.graph().square_count() as u64
    }

    /// About the seconds of one thread that all the steps take.
    pub fn seconds(&self) -> f64 {
        match self.preference {
            Preference::Uniform => {
                DrawSettings::seconds_to_find(SweepCost::of(self.graph()), self.usual_population())
            }
            Preference::Extreme { effort, .. } => {
                effort as f64 * ExtremeSearch::seconds_per_effort(self.graph())
            }
        }
    }

    /// About the bytes that it takes.
    pub fn memory(&self) -> u64 {
        match self.preference {
            Preference::Uniform => SweepCost::of(self.graph()).bytes(self.usual_population()),
            Preference::Extreme { effort, .. } => ExtremeSearch::bytes(self.graph(), effort),
        }
    }

    /// Makes the step of this `number`, counted from 0. `first` is the tour that `best` began as. If the
    /// step is stopped, `best` is still a tour, and at least as good as it was.
    pub fn step(
        &self,
        number: u64,
        first: &SquarePath,
        best: &mut BestTour,
        stop: &Stop,
    ) -> Result<()> {
        // A single square is its own only tour.
        best.is_proved |= first.len() == 1;
        if best.is_proved {
            return Ok(());
        }
        let random = self.graph().random(self.seed);
        let ending = match self.preference {
            Preference::Uniform => self.draw(random, stop).map(|path| best.path = path),
            Preference::Extreme { objective, .. } => {
                ExtremeSearch::new(&self.tours, objective, first, random)
                    .improve(best, number, stop)
            }
        };
        if self.tours.ends == TourEnds::Joined {
            best.path = best.path.clone().begun_at(self.start);
        }
        ending
    }

    fn draw(&self, mut random: SplitMix, stop: &Stop) -> Result<SquarePath> {
        let graph = self.graph();
        let sampler = TourSampler::new(&self.tours, stop)?;
        let most_members = SweepCost::of(graph).most_members();
        let Some(settings) = sampler.draw_settings(most_members, random.absorb(0), stop)? else {
            let members = text::grouped(most_members);
            return Err(Error::limit(format!("the tours of {graph} cannot be drawn uniformly: even a population of {members} collapses"))
                .fix("use a smaller graph, or ask for any tour"));
        };
        random = random.absorb(1);
        let mut indices = sampler.draw(settings, &mut random, stop)?.path.into_indices();
        let has_either_direction = matches!(self.tours.ends, TourEnds::Joined | TourEnds::Anywhere);
        if has_either_direction && random.below(2) == 1 {
            indices.reverse();
        }
        Ok(SquarePath::from_indices(graph, indices))
    }

    /// The turns and crossings of a tour, if the board is flat. The closing move counts only if the tours
    /// are the closed ones.
    fn measure(&self, tour: &SquarePath) -> Option<Measures> {
        Some(
            Measurer::new(self.graph())?
                .measure(tour.squares(), self.tours.ends == TourEnds::Joined),
        )
    }

    /// How a tour was chosen, and from which tours, as a clause.
    pub fn account(&self, best: &BestTour) -> String {
        let among = match self.tours.ends {
            TourEnds::Joined => "",
            TourEnds::Anywhere => " among all open tours",
            TourEnds::From(_) => " among those with that start",
            TourEnds::Between(_) => " among those with these ends",
        };
        let Preference::Extreme { objective, .. } = self.preference else {
            return format!("drawn uniformly{among}");
        };
        let value = self.measure(&best.path).map_or(0, |measures| objective.value(measures));
        let amount = text::counted(value, objective.quantity.name().trim_end_matches('s'));
        let is_cut_open =
            self.tours.ends != TourEnds::Joined && super::closure(&best.path) == Goal::Closed;
        let without = if is_cut_open { " without its closing move" } else { "" };
        let certainty = if best.is_proved { "possible" } else { "found" };
        format!("with {amount}{without}, the {} {certainty}{among}", objective.extreme)
    }
}
