//! The pairs of edges that an extreme tour has most or fewest of.

use rustc_hash::FxHashMap;

use super::schedule::Schedule;

/// Some pairs of a graph's edges, such as those that cross. Each edge is given by its ends.
pub(crate) type EdgePair = [[u32; 2]; 2];

/// The pairs by the arcs of a schedule. An edge goes by its arc from its earlier end.
pub(super) struct ArcPairs {
    /// For each arc, the arc of the same vertex that it is paired with. There is at most one.
    pub at_vertex: Vec<Option<usize>>,
    /// For each edge, the edges that it is paired with and shares no vertex with.
    pub apart: Vec<Vec<usize>>,
}

impl ArcPairs {
    pub fn new(schedule: &Schedule, pairs: &[EdgePair]) -> ArcPairs {
        let mut at_vertex = vec![None; schedule.arc_count()];
        let mut apart = vec![Vec::new(); schedule.arc_count()];
        let mut arcs = FxHashMap::default();
        if !pairs.is_empty() {
            let ends =
                |arc| [schedule.tail(arc), schedule.head(arc)].map(|end| schedule.original(end));
            arcs.extend((0..schedule.arc_count()).map(|arc| (ends(arc), arc)));
        }

        for [one, other] in pairs {
            let both_ways = |ends| [arcs[ends], schedule.reverse(arcs[ends])];
            let shared = both_ways(one).into_iter().find_map(|arc| {
                let is_beside = |&other_arc: &usize| schedule.tail(other_arc) == schedule.tail(arc);
                Some([arc, both_ways(other).into_iter().find(is_beside)?])
            });
            if let Some([one, other]) = shared {
                at_vertex[one] = Some(other);
                at_vertex[other] = Some(one);
            } else {
                let [one, other] = [one, other].map(|ends| edge_of(schedule, arcs[ends]));
                apart[one].push(other);
                apart[other].push(one);
            }
        }
        ArcPairs { at_vertex, apart }
    }

    /// All the edges that an `edge` is paired with.
    pub fn partners(&self, schedule: &Schedule, edge: usize) -> impl Iterator<Item = usize> {
        let beside =
            [edge, schedule.reverse(edge)].into_iter().filter_map(|arc| self.at_vertex[arc]);
        beside.map(|arc| edge_of(schedule, arc)).chain(self.apart[edge].iter().copied())
    }
}

/// The arc that an edge goes by, given either of its arcs.
pub(super) fn edge_of(schedule: &Schedule, arc: usize) -> usize {
    arc.min(schedule.reverse(arc))
}
