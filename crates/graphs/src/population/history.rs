//! The choices that the members of a population have made, as a family tree.
//!
//! Most members die out, and so do their ancestors. Pruning those leaves a tree of a few dozen nodes
//! for each member, where whole tours would take a number for each vertex.

use super::schedule::{Choice, NO_EDGES};

/// The tree is pruned when it has gained this many times the nodes of its last generation.
const GENERATIONS_BETWEEN_PRUNINGS: usize = 8;

/// The nodes of some consecutive steps.
struct Generation {
    /// For each node, its parent in the generation before.
    parents: Vec<u32>,
    /// The choices of all the nodes in the first step, then those in the next, and so on.
    choices: Vec<Choice>,
}

impl Generation {
    fn step_count(&self) -> usize {
        self.choices.len() / self.parents.len()
    }

    /// Keeps only the `kept` nodes, which are in ascending order.
    fn retain(&mut self, kept: &[u32]) {
        let mut choices = Vec::with_capacity(kept.len() * self.step_count());
        for of_step in self.choices.chunks_exact(self.parents.len()) {
            choices.extend(kept.iter().map(|&node| of_step[node as usize]));
        }
        self.choices = choices;
        self.parents = kept.iter().map(|&node| self.parents[node as usize]).collect();
    }
}

#[derive(Default)]
pub(super) struct History {
    generations: Vec<Generation>,
    step_count: usize,
    /// The generations that there were at the last pruning.
    pruned_count: usize,
    nodes_since_pruning: usize,
}

impl History {
    /// Adds a generation of at least one node. See [`Generation`] for the arguments.
    pub fn push(&mut self, parents: Vec<u32>, choices: Vec<Choice>) {
        let node_count = parents.len();
        let generation = Generation { parents, choices };
        self.step_count += generation.step_count();
        self.generations.push(generation);
        self.nodes_since_pruning += node_count;
        if self.nodes_since_pruning >= GENERATIONS_BETWEEN_PRUNINGS * node_count {
            self.prune();
        }
    }

    /// Removes the nodes that have no descendant in the last generation.
    fn prune(&mut self) {
        let unpruned_from = std::mem::replace(&mut self.pruned_count, self.generations.len());
        self.nodes_since_pruning = 0;
        for index in (1..self.generations.len()).rev() {
            let [older, newer] =
                self.generations.get_disjoint_mut([index - 1, index]).expect("they differ");
            let mut new_numbers = vec![0; older.parents.len()];
            for &parent in &newer.parents {
                new_numbers[parent as usize] = 1;
            }
            // This loop has no branch, since which nodes have children cannot be foreseen.
            let mut kept = vec![0; new_numbers.len()];
            let mut kept_count = 0;
            for (node, number) in (0..).zip(&mut new_numbers) {
                kept[kept_count as usize] = node;
                kept_count += std::mem::replace(number, kept_count);
            }
            kept.truncate(kept_count as usize);

            // Among those that were pruned before, one that loses nothing shows that no older one can.
            if kept.len() == new_numbers.len() && index <= unpruned_from {
                break;
            }
            for parent in &mut newer.parents {
                *parent = new_numbers[*parent as usize];
            }
            older.retain(&kept);
        }
    }

    /// The choice in each step that led to a `node` of the last generation.
    pub fn choices(&self, mut node: usize) -> Vec<Choice> {
        let mut choices = vec![NO_EDGES; self.step_count];
        let mut unfilled = choices.iter_mut().rev();
        for generation in self.generations.iter().rev() {
            let steps = generation.choices.chunks_exact(generation.parents.len()).rev();
            for (of_step, choice) in steps.zip(&mut unfilled) {
                *choice = of_step[node];
            }
            node = generation.parents[node] as usize;
        }
        choices
    }
}
