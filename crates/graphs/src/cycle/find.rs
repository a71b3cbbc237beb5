//! Finding one cycle. A search that goes on too long starts again with other guesses, so one bad
//! early guess costs little, and any search that comes to its end is a proof that there is none.
//!
//! A *guess* takes one undecided edge into the cycle, and is reversed if it leads to a
//! contradiction.

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use super::conflicts::ConflictCounts;
use super::partial::PartialCycle;
use super::queue::VertexQueue;
use super::{
    CycleMethod, CycleProblem, EdgeId, HAS_UNDECIDED_EDGE, PossibleEdges, Progress, STEP_WORK,
};

/// How many guesses are made between looks at the request to stop.
const GUESSES_BETWEEN_STOPS: u64 = 64;

/// The shortest turn of the search for a cycle has one guess for each vertex, and this many more.
const SPARE_GUESSES: u64 = 200;

/// On a small graph, the search for a proof makes this many guesses for each of the other search's.
const PROOF_SHARE: u64 = 4;

/// A guess of the search for a proof looks at every vertex. Each time this many vertices are added,
/// it is taken to cost as much again as on a small graph.
const VERTICES_PER_GUESS: u64 = 256;

/// The work of making or undoing one decision, of readying one vertex for a fresh search, and of
/// looking at one vertex to choose a guess.
const UPDATE_WORK: u64 = 25;
const FRESH_VERTEX_WORK: u64 = 50;
const SCANNED_VERTEX_WORK: u64 = 3;

/// How a run of guesses ended.
enum SearchEnd {
    Found,
    /// Every possibility was tried, so there is no cycle.
    Exhausted,
    OverLimit,
}

impl SearchEnd {
    /// What it shows, if the search has ended in this `state`.
    fn progress(self, state: &PartialCycle<'_>) -> Progress {
        match self {
            SearchEnd::Found => Progress::Found(state.cycle()),
            SearchEnd::Exhausted => Progress::NoCycle,
            SearchEnd::OverLimit => Progress::Undecided,
        }
    }
}

/// Makes at most `limit` guesses, each of the edge that `choose` gives.
fn search(
    state: &mut PartialCycle<'_>,
    limit: u64,
    stop: &Stop,
    mut choose: impl FnMut(&PartialCycle<'_>) -> Option<EdgeId>,
) -> Result<SearchEnd> {
    for guesses in 0..limit {
        if guesses % GUESSES_BETWEEN_STOPS == 0 {
            stop.check()?;
        }
        if state.is_complete() {
            return Ok(SearchEnd::Found);
        }
        let edge = choose(state).expect(HAS_UNDECIDED_EDGE);
        if !state.guess(edge) {
            return Ok(SearchEnd::Exhausted);
        }
    }
    Ok(if state.is_complete() { SearchEnd::Found } else { SearchEnd::OverLimit })
}

/// The edge from a vertex to its neighbour with the fewest choices left.
fn likeliest_edge(state: &PartialCycle<'_>, vertex: u32, ties: &mut SplitMix) -> Option<EdgeId> {
    let (_, edge) = state
        .undecided(vertex)
        .min_by_key(|&(neighbour, _)| (state.choices(neighbour), ties.draw()))?;
    Some(edge)
}

impl CycleProblem {
    /// The vertices of a cycle in order from vertex 0, or `None` if there is no cycle.
    ///
    /// This is for the small blocks of a knight's tour. A seed must go on giving the same tour, so
    /// the order of the random draws here must not change.
    pub fn small_cycle(&self, ties: &mut SplitMix, stop: &Stop) -> Result<Option<Vec<u32>>> {
        let Some(root) = PartialCycle::new(self) else { return Ok(None) };
        let mut choose = |state: &PartialCycle<'_>| {
            let vertex = state
                .unfinished_vertices()
                .min_by_key(|&vertex| (state.choices(vertex), ties.draw()))?;
            likeliest_edge(state, vertex, ties)
        };
        let mut limit = 2 * self.vertex_count() as u64;
        loop {
            let mut state = root.clone();
            match search(&mut state, limit, stop, &mut choose)? {
                SearchEnd::Found => return Ok(Some(state.cycle())),
                SearchEnd::Exhausted => return Ok(None),
                SearchEnd::OverLimit => {
                    // The edge is not used, but the tours of a seed depend on these draws.
                    choose(&state);
                }
            }
            // The limit grows, so some search comes to its end.
            limit += limit / 8 + 1;
        }
    }

    /// The edges that a cycle may have, or `None` if the degrees show that there is no cycle.
    pub fn possible_edges(&self) -> Option<PossibleEdges> {
        Some(PartialCycle::new(self)?.possible_edges())
    }
}

/// The search for a cycle of a graph of any size.
///
/// Two searches take turns. One looks for a cycle, with quick guesses and frequent fresh starts. The
/// other looks for a proof, and guesses where contradictions have been met before. A seed must go on
/// giving the same knight's tour between two squares, so the order of the random draws here must not
/// change.
pub(crate) struct CycleSearch<'a> {
    root: PartialCycle<'a>,
    ties: SplitMix,
    stop: &'a Stop,
    /// How far the search for a proof has come.
    proof: PartialCycle<'a>,
    conflicts: ConflictCounts,
    /// The number of turns that have begun, in each of which both searches go on.
    turn: u64,
    /// The guesses that the search for a proof may still make in this turn.
    proof_guesses_left: u64,
    work: u64,
}

impl<'a> CycleSearch<'a> {
    /// Gives `None` if the degrees show that there is no cycle.
    pub fn new(
        problem: &'a CycleProblem,
        ties: SplitMix,
        stop: &'a Stop,
    ) -> Option<CycleSearch<'a>> {
        let root = PartialCycle::new(problem)?;
        Some(CycleSearch {
            proof: root.clone(),
            conflicts: ConflictCounts::new(&root),
            root,
            ties,
            stop,
            turn: 0,
            proof_guesses_left: 0,
            work: 0,
        })
    }

    /// Begins a turn, with a fresh search for a cycle.
    fn look_for_cycle(&mut self) -> Result<Progress> {
        self.turn += 1;
        let turn = self.turn;
        let vertices = self.root.vertex_count() as u64;

        // Most turns are short, with a long one now and then: 1, 2, 1, 4, 1, 2, 1, 8.
        let limit = vertices + SPARE_GUESSES * (1 << turn.trailing_zeros());
        let mut attempt = self.root.clone();
        let ties = &mut self.ties;
        let mut queue = VertexQueue::new(&self.root, ties);
        let choose_quickly =
            |state: &PartialCycle<'_>| likeliest_edge(state, queue.most_urgent(state)?, ties);
        let end = search(&mut attempt, limit, self.stop, choose_quickly)?;
        let updates = attempt.update_count - self.root.update_count;
        self.work += FRESH_VERTEX_WORK * vertices + UPDATE_WORK * updates;

        // The counts of contradictions are worth most at the top of the tree, so the proof is
        // begun again with them on turns 1, 4, 16 and so on.
        let is_power_of_four = turn.is_power_of_two() && turn.trailing_zeros().is_multiple_of(2);
        if is_power_of_four {
            self.proof = self.root.clone();
        }
        self.proof_guesses_left = PROOF_SHARE * limit / (1 + vertices / VERTICES_PER_GUESS);
        Ok(end.progress(&attempt))
    }

    fn look_for_proof(&mut self) -> Result<Progress> {
        let guess_work = SCANNED_VERTEX_WORK * self.root.vertex_count() as u64;
        let limit = self.proof_guesses_left.min(1 + STEP_WORK / guess_work);
        self.proof_guesses_left -= limit;

        let updates_before = self.proof.update_count;
        let choose_by_conflicts = |state: &PartialCycle<'_>| {
            self.conflicts.learn(state);
            self.conflicts.choose(state)
        };
        let end = search(&mut self.proof, limit, self.stop, choose_by_conflicts)?;
        self.work += guess_work * limit + UPDATE_WORK * (self.proof.update_count - updates_before);
        Ok(end.progress(&self.proof))
    }
}

impl CycleMethod for CycleSearch<'_> {
    fn step(&mut self) -> Result<Progress> {
        if self.proof_guesses_left > 0 { self.look_for_proof() } else { self.look_for_cycle() }
    }

    fn work(&self) -> u64 {
        self.work
    }
}
