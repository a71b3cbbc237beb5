//! Parts of a graph, and the merging of two into one.
//!
//! A *part* is some of the edges. Its *border* is the vertices that have edges both in it and
//! outside it, and its other vertices are *finished*. A *state* says how some choice of its edges
//! looks on the border, where each vertex has a *slot*. Those edges give every finished vertex its
//! two, and close no cycle.

use rustc_hash::FxHashSet;

use crate::count::{DegreeLimits, Degrees, PathState, SLOTS, Slot};

/// The work of looking at one state, at one pair of states, and of joining a pair.
const STATE_WORK: u64 = 40;
const PAIR_WORK: u64 = 3;
const JOIN_WORK: u64 = 45;

/// The work of a merge before it looks at any state.
const MERGE_WORK: u64 = 1000;

/// How many edges a vertex has, in some part or in the whole graph.
#[derive(Clone, Copy, Default)]
pub(super) struct EdgeCount {
    pub possible: u32,
    /// Those among them that the cycle must have.
    pub forced: u32,
}

#[derive(Clone, Copy)]
pub(super) struct BorderVertex {
    pub vertex: u32,
    pub slot: Slot,
    /// Its edges in the part.
    pub inside: EdgeCount,
}

pub(super) struct Part {
    pub border: Vec<BorderVertex>,
    finished_count: usize,
    pub states: Vec<PathState>,
}

impl Part {
    /// The index of the state in which the part of one edge has that edge.
    pub const TAKEN: u32 = 0;

    pub fn of_edge(ends: [u32; 2], is_forced: bool) -> Part {
        let inside = EdgeCount { possible: 1, forced: u32::from(is_forced) };
        let border =
            ends.into_iter().zip(0..).map(|(vertex, slot)| BorderVertex { vertex, slot, inside });
        let left_out = PathState::default();
        let mut states = vec![left_out.join(0, 1).expect("one edge is no cycle")];
        if !is_forced {
            states.push(left_out);
        }
        Part { border: border.collect(), finished_count: 0, states }
    }
}

/// A state of the second part of a merge, in the slots of the merged part.
struct SecondState {
    /// The degrees of the vertices that the merge finishes.
    finishing: Degrees,
    degrees: Degrees,
    state: PathState,
    /// Its index among the states of its part.
    index: u32,
}

/// Two parts that are being merged, one state of the first at a time.
pub(super) struct Merge {
    first: std::iter::Enumerate<std::vec::IntoIter<PathState>>,
    /// In the order of their `finishing`.
    second: Vec<SecondState>,
    limits: DegreeLimits,
    /// The slots of the vertices that the merge finishes, marked as full.
    finishing: PathState,
    /// The state of a cycle through every vertex, if the two parts reach them all.
    whole_cycle: Option<PathState>,
    seen: FxHashSet<PathState>,
    pub merged: Part,
    /// For each of the merged part's states, the indices of two states that make it.
    pub origins: Vec<[u32; 2]>,
    pub work: u64,
}

impl Merge {
    /// `totals` has the edges of each vertex of the graph. Gives `None` if a state has no room for
    /// both borders.
    pub fn new(first: Part, second: Part, totals: &[EdgeCount]) -> Option<Merge> {
        let mut border = first.border;
        let mut new_slots = [0; SLOTS];
        for added in &second.border {
            new_slots[added.slot as usize] = add_to_border(&mut border, added)?;
        }

        // A vertex must be left able to end with exactly two edges.
        let mut limits = DegreeLimits::default();
        for &BorderVertex { vertex, slot, inside } in &border {
            let total = totals[vertex as usize];
            let least = 2u32.saturating_sub(total.possible - inside.possible);
            let most = 2 - (total.forced - inside.forced);
            limits.set(slot, least as u8..=most as u8);
        }

        let reached_count = first.finished_count + second.finished_count + border.len();
        let all_slots = PathState::full(border.iter().map(|open| open.slot));
        let is_finished =
            |open: &mut BorderVertex| open.inside.possible == totals[open.vertex as usize].possible;
        let finishing = PathState::full(border.extract_if(.., is_finished).map(|open| open.slot));

        let mut second_states = Vec::with_capacity(second.states.len());
        for (index, state) in (0..).zip(second.states) {
            let state = state.moved(|slot| new_slots[slot as usize]);
            let degrees = state.degrees();
            second_states.push(SecondState {
                finishing: degrees.within(finishing),
                degrees,
                state,
                index,
            });
        }
        second_states.sort_unstable_by_key(|second| (second.finishing, second.index));

        Some(Merge {
            work: MERGE_WORK + 3 * STATE_WORK * second_states.len() as u64,
            first: first.states.into_iter().enumerate(),
            second: second_states,
            limits,
            finishing,
            whole_cycle: (reached_count == totals.len()).then_some(all_slots),
            seen: FxHashSet::default(),
            merged: Part {
                finished_count: reached_count - border.len(),
                border,
                states: Vec::new(),
            },
            origins: Vec::new(),
        })
    }

    pub fn is_done(&self) -> bool {
        self.first.len() == 0
    }

    /// Combines the next state of the first part with each of the second's. If that makes a cycle
    /// through every vertex, it gives the indices of the two states.
    pub fn advance(&mut self) -> Option<[u32; 2]> {
        let (first_index, first) = self.first.next()?;
        let degrees = first.degrees();
        let lacking = degrees.lacking_within(self.finishing);
        let begin = self.second.partition_point(|second| second.finishing < lacking);
        self.work += STATE_WORK;

        for second in self.second[begin..].iter().take_while(|second| second.finishing == lacking) {
            self.work += PAIR_WORK;
            if !self.limits.allow(degrees, second.degrees) {
                continue;
            }
            self.work += JOIN_WORK;
            let origin = [first_index as u32, second.index];
            match first.union(second.state) {
                Ok(both) => {
                    let state = both.release_all(self.finishing);
                    if self.seen.insert(state) {
                        self.merged.states.push(state);
                        self.origins.push(origin);
                    }
                }
                Err(with_cycle) if Some(with_cycle) == self.whole_cycle => return Some(origin),
                Err(_) => {}
            }
        }
        None
    }
}

/// Adds a vertex of another part's border, and gives its slot. `None` means that no slot is free.
fn add_to_border(border: &mut Vec<BorderVertex>, added: &BorderVertex) -> Option<Slot> {
    if let Some(shared) = border.iter_mut().find(|open| open.vertex == added.vertex) {
        shared.inside.possible += added.inside.possible;
        shared.inside.forced += added.inside.forced;
        return Some(shared.slot);
    }
    let slot = (0..SLOTS as Slot).find(|&slot| border.iter().all(|open| open.slot != slot))?;
    border.push(BorderVertex { slot, ..*added });
    Some(slot)
}
