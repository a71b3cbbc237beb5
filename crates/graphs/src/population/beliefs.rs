//! What a partial tour's future is worth, by belief propagation.
//!
//! The model asks for two edges at every vertex, and knows nothing of cycles. The *message* on an arc
//! is the factor by which the rest of the graph, beyond the arc's head, favours using that edge. A
//! vertex that needs one more edge is then *worth* the sum of the messages on its undecided arcs, and
//! one that needs two the sum of their products in pairs.
//!
//! The beliefs only guide a sweep. Poor ones make it less precise, and never biased.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::pairs::{ArcPairs, edge_of};
use super::schedule::Schedule;

/// The odds of an edge are kept between about this and its reciprocal. The model could otherwise become
/// certain of something false, and some tours would then never be met.
const LEAST_ODDS: f64 = 1e-3;

/// Messages are kept between this and its reciprocal. They run away if no choice of edges suits the model.
const LEAST_MESSAGE: f64 = 1e-20;

/// In each pass, an edge's chance goes this share of the way to what the messages say.
const CHANCE_DAMPING: f64 = 0.1;

/// The worth of a vertex that has 0, 1 or 2 edges. It is 0 if too few undecided edges are left.
pub(super) type Worth = [f64; 3];

pub(super) const NOTHING_UNDECIDED: Worth = [0.0, 0.0, 1.0];

/// The weights of the tours that the beliefs are about.
pub(super) struct Weighting<'a> {
    pub pairs: &'a ArcPairs,
    /// What each of those pairs adds to the logarithm of a tour's weight.
    pub reward: f64,
    /// The factor of each edge.
    pub tilts: Vec<f64>,
}

impl<'a> Weighting<'a> {
    /// Every tour has the weight 1.
    pub fn even(schedule: &Schedule, pairs: &'a ArcPairs) -> Weighting<'a> {
        Weighting { pairs, reward: 0.0, tilts: vec![1.0; schedule.arc_count()] }
    }
}

pub(super) struct Beliefs<'a> {
    schedule: &'a Schedule,
    pairs: &'a ArcPairs,
    reward: f64,
    /// The factor of a pair, less 1.
    extra_factor: f64,
    messages: Vec<f64>,
    /// For each edge, its tilt times what its pairs with distant edges are expected to bring.
    edge_factors: Vec<f64>,
    /// For each edge, its chance of being used. It is kept only if there are such pairs.
    chances: Vec<f64>,
}

impl<'a> Beliefs<'a> {
    /// Updates every message this many times.
    pub fn settle(
        schedule: &'a Schedule,
        weighting: Weighting<'a>,
        passes: usize,
        stop: &Stop,
    ) -> Result<Beliefs<'a>> {
        let Weighting { pairs, reward, tilts } = weighting;
        let mut beliefs = Beliefs {
            schedule,
            pairs,
            reward,
            extra_factor: libm::expm1(reward),
            messages: vec![1.0; schedule.arc_count()],
            edge_factors: tilts.clone(),
            chances: vec![0.0; schedule.arc_count()],
        };
        let has_distant_pairs = pairs.apart.iter().any(|others| !others.is_empty());
        for _ in 0..passes {
            stop.check()?;
            for vertex in 0..schedule.step_count() {
                beliefs.send_from(vertex);
            }
            if has_distant_pairs {
                beliefs.update_edge_factors(&tilts);
            }
        }
        Ok(beliefs)
    }

    /// Updates the messages that the neighbours of a vertex have of it.
    fn send_from(&mut self, vertex: usize) {
        let arcs = self.schedule.arcs(vertex);
        let [of_pairs, sum, _] =
            arcs.clone().rfold(NOTHING_UNDECIDED, |worth, arc| self.with_arc(worth, arc));
        for arc in arcs {
            let own = self.messages[arc];
            let paired = self.pairs.at_vertex[arc].map_or(0.0, |other| self.messages[other]);
            // What the other arcs are worth if this edge is used, and if it is not. Rounding can make either
            // negative, and an only arc would make both 0.
            let if_used = (sum - own + self.extra_factor * paired).max(f64::EPSILON * own);
            let if_unused = (of_pairs - own * if_used).max(0.0);
            let ratio =
                (if_used + LEAST_ODDS * if_unused / own) / (if_unused + LEAST_ODDS * own * if_used);

            // Going only half way, in the logarithm, keeps the messages from oscillating.
            let fresh = ratio * self.edge_factors[edge_of(self.schedule, arc)];
            let message = &mut self.messages[self.schedule.reverse(arc)];
            *message = (fresh * *message).sqrt().clamp(LEAST_MESSAGE, LEAST_MESSAGE.recip());
        }
    }

    /// Lets each edge count the distant edges that it is paired with by their chances.
    fn update_edge_factors(&mut self, tilts: &[f64]) {
        let schedule = self.schedule;
        let edges = || (0..schedule.step_count()).flat_map(|vertex| schedule.later_arcs(vertex));
        for edge in edges() {
            // Both of its messages hold its factor.
            let odds = self.messages[edge] * self.messages[schedule.reverse(edge)]
                / self.edge_factors[edge];
            self.chances[edge] += CHANCE_DAMPING * (odds / (1.0 + odds) - self.chances[edge]);
        }
        for edge in edges() {
            let expected: f64 =
                self.pairs.apart[edge].iter().map(|&other| self.chances[other]).sum();
            let factor = tilts[edge] * libm::exp(self.reward * expected);
            self.edge_factors[edge] = factor.clamp(LEAST_MESSAGE, LEAST_MESSAGE.recip());
        }
    }

    /// For each arc, the worth of its tail while that arc is the next to be decided.
    pub fn worths_before(&self) -> Vec<Worth> {
        let mut worths = vec![NOTHING_UNDECIDED; self.messages.len()];
        for vertex in 0..self.schedule.step_count() {
            let mut worth = NOTHING_UNDECIDED;
            for arc in self.schedule.arcs(vertex).rev() {
                worth = self.with_arc(worth, arc);
                worths[arc] = worth;
            }
        }
        worths
    }

    /// The worth of a vertex if `arc` is undecided too, from the `worth` of the arcs after it.
    fn with_arc(&self, worth: Worth, arc: usize) -> Worth {
        let [of_pairs, sum, _] = worth;
        let message = self.messages[arc];
        let later_pair = self.pairs.at_vertex[arc].filter(|&other| other > arc);
        let extra = later_pair.map_or(0.0, |other| self.extra_factor * self.messages[other]);
        [of_pairs + message * (sum + extra), sum + message, 1.0]
    }

    /// The logarithm of what a chosen `edge` is expected to gain by its pairs with the edges that
    /// are undecided after `step`.
    pub fn promise(&self, edge: usize, step: usize) -> f64 {
        let schedule = self.schedule;
        let undecided = self.pairs.apart[edge].iter().filter(|&&other| schedule.tail(other) > step);
        let mut promise = self.reward * undecided.map(|&other| self.chances[other]).sum::<f64>();

        let vertex = schedule.head(edge);
        let is_undecided = |&arc: &usize| vertex > step && schedule.head(arc) > step;
        if let Some(paired) = self.pairs.at_vertex[schedule.reverse(edge)].filter(is_undecided) {
            let sum: f64 =
                schedule.arcs(vertex).filter(is_undecided).map(|arc| self.messages[arc]).sum();
            promise += libm::log1p(self.extra_factor * self.messages[paired] / sum);
        }
        promise
    }
}
