//! Intervals by the profile likelihood: how far a quantity can go, while the parameters adjust to
//! it, before the deviance has risen by a set amount.
//!
//! Unlike an estimate plus or minus some standard errors, such an interval holds only values that
//! the model can have, and does not depend on how the model is written.
//!
//! The quantity is moved by one more row, which pretends to have measured it precisely at a chosen
//! value. The best fit with that row is a point of the profile, wherever the quantity comes to
//! rest.
//!
//! How far that row lies from the best value is the *pull*. It is measured in *symmetric
//! distances*: the distance to the end if the deviance were a parabola.

use super::search::{FitPoint, FitSearch};
use super::{Measurement, Model, Quantity};

/// The error of the added row, as a share of the quantity's own.
const ADDED_ROW_ERROR: f64 = 0.1;

/// An end that is not within so many times the symmetric distance is taken not to exist.
const FURTHEST_PULL: f64 = 1000.0;

/// A quantity has stopped following the pull if its last step is at most this share of its way.
const STOPPED_SHARE: f64 = 0.01;

/// A step outwards adds at most this many times the pull so far.
const MOST_GROWTH: f64 = 3.0;

/// The most points that are tried in going outwards, and again in closing in on the end.
const MOST_TRIES: usize = 60;

/// What is needed to find one end of a quantity's interval.
pub(super) struct Profile<'a> {
    pub search: FitSearch<'a>,
    pub best: &'a FitPoint,
    pub quantity: &'a dyn Quantity,
    /// The quantity at the best parameters.
    pub value: f64,
    /// The quantity's standard error by the curvature of the deviance alone.
    pub error: f64,
    /// How the parameters change for each unit of the quantity, near the best.
    pub direction: Vec<f64>,
    /// The distance to the end if the deviance were a parabola. It is negative for the lower end.
    pub symmetric_distance: f64,
    /// The relative error that is accepted in the root of the deviance's rise.
    pub tolerance: f64,
}

/// Where the profile ends.
pub(super) struct ProfileEnd {
    pub parameters: Vec<f64>,
    /// `None` if the data do not bound the quantity on this side.
    pub value: Option<f64>,
}

/// A point of the profile.
#[derive(Clone)]
struct ProfilePoint {
    /// How far the added row lies from the best value, in symmetric distances.
    pull: f64,
    parameters: Vec<f64>,
    /// The quantity at these parameters.
    value: f64,
    /// How far beyond the end the point is: the root of the deviance's rise here, over that at the
    /// end, less 1. It is negative inside the interval.
    excess: f64,
}

/// The model with the quantity as one more row.
struct PulledModel<'a> {
    model: &'a dyn Model,
    quantity: &'a dyn Quantity,
    added_row: usize,
}

impl Model for PulledModel<'_> {
    fn value(&self, parameters: &[f64], row: usize) -> Option<f64> {
        if row == self.added_row {
            return self.quantity.with_slopes(parameters).map(|(value, _)| value);
        }
        self.model.value(parameters, row)
    }

    fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)> {
        if row == self.added_row {
            return self.quantity.with_slopes(parameters);
        }
        self.model.with_slopes(parameters, row)
    }
}

impl Profile<'_> {
    /// Pulls the quantity outwards until it passes the end, and then closes in on that.
    pub fn end(&self) -> ProfileEnd {
        let parameters = self.best.parameters.clone();
        let mut inside = ProfilePoint { pull: 0.0, parameters, value: self.value, excess: -1.0 };
        // The other rows hold the quantity back a little, so this pull moves it one symmetric
        // distance.
        let mut pull = 1.0 + ADDED_ROW_ERROR * ADDED_ROW_ERROR;
        for _ in 0..MOST_TRIES {
            let Some(point) = self.point(pull, &inside) else { break };
            if point.excess.abs() <= self.tolerance {
                return point.into_end();
            }
            if point.excess > 0.0 {
                return self.between(inside, point);
            }
            if pull >= FURTHEST_PULL {
                // Either the quantity follows the pull for ever, or it is as far as the model lets
                // it go.
                let last_step = (point.value - inside.value).abs();
                let has_stopped =
                    last_step <= STOPPED_SHARE * (point.value - self.value).abs().max(self.error);
                return ProfileEnd {
                    value: has_stopped.then_some(point.value),
                    parameters: point.parameters,
                };
            }
            let by_secant = (pull - inside.pull) * point.excess / (inside.excess - point.excess);
            let longest_step = MOST_GROWTH * pull;
            pull += if by_secant > 0.0 { by_secant.min(longest_step) } else { longest_step };
            inside = point;
        }
        ProfileEnd { parameters: inside.parameters, value: None }
    }

    /// The end between two points, by false position with the Illinois rule.
    fn between(&self, mut inside: ProfilePoint, mut outside: ProfilePoint) -> ProfileEnd {
        let mut inside_weight = -inside.excess;
        let mut outside_weight = outside.excess;
        let mut was_inside = None;
        for _ in 0..MOST_TRIES {
            let share = inside_weight / (inside_weight + outside_weight);
            let pull = inside.pull + share * (outside.pull - inside.pull);
            let nearer = if -inside.excess < outside.excess { &inside } else { &outside };
            let Some(point) = self.point(pull, nearer) else { break };
            let is_inside = point.excess < 0.0;
            // The Illinois rule halves the weight of a point that is kept twice running.
            let damping = if was_inside == Some(is_inside) { 0.5 } else { 1.0 };
            was_inside = Some(is_inside);
            if point.excess.abs() <= self.tolerance {
                return point.into_end();
            }
            if is_inside {
                inside_weight = -point.excess;
                outside_weight *= damping;
                inside = point;
            } else {
                outside_weight = point.excess;
                inside_weight *= damping;
                outside = point;
            }
            if outside.pull - inside.pull <= self.tolerance * outside.pull {
                break;
            }
        }
        // The deviance jumps here, and the wider of the two ends is the safe one.
        outside.into_end()
    }

    /// The point for this `pull`, searched for from one that is `near` it.
    fn point(&self, pull: f64, near: &ProfilePoint) -> Option<ProfilePoint> {
        let added_row = self.search.measurements.len();
        let model = &PulledModel { model: self.search.model, quantity: self.quantity, added_row };
        let added = Measurement::Weighted {
            value: self.value + pull * self.symmetric_distance,
            error: ADDED_ROW_ERROR * self.error,
        };
        let measurements = &[self.search.measurements, &[added]].concat();
        let pulled = FitSearch { model, measurements };

        // The search starts from the better of the near point and a straight step from it.
        let shift = (pull - near.pull) * self.symmetric_distance
            / (1.0 + ADDED_ROW_ERROR * ADDED_ROW_ERROR);
        let moved = near.parameters.iter().zip(&self.direction);
        let guess = moved.map(|(parameter, rate)| parameter + shift * rate).collect();
        let start = [guess, near.parameters.clone()]
            .into_iter()
            .filter_map(|parameters| pulled.point_at(parameters))
            .min_by(|a, b| a.deviance.total_cmp(&b.deviance))?;

        let FitPoint { parameters, deviance } =
            self.search.point_at(pulled.lowest_from(start).parameters)?;
        let rise = (deviance - self.best.deviance).max(0.0);
        let excess = rise.sqrt() * self.error / self.symmetric_distance.abs() - 1.0;
        let (value, _) = self.quantity.with_slopes(&parameters)?;
        Some(ProfilePoint { pull, parameters, value, excess })
    }
}

impl ProfilePoint {
    fn into_end(self) -> ProfileEnd {
        ProfileEnd { parameters: self.parameters, value: Some(self.value) }
    }
}
