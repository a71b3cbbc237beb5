//! Cycles that between them pass through every vertex once.

/// For each vertex, its two neighbours on its cycle.
pub(crate) struct CycleCover(Vec<[u32; 2]>);

impl CycleCover {
    /// Each vertex must be an end of exactly two of the `edges`.
    pub fn new(vertex_count: usize, edges: impl IntoIterator<Item = [u32; 2]>) -> CycleCover {
        let mut beside = vec![[0; 2]; vertex_count];
        for [a, b] in edges {
            beside[a as usize] = [beside[a as usize][1], b];
            beside[b as usize] = [beside[b as usize][1], a];
        }
        CycleCover(beside)
    }

    pub fn beside(&self, vertex: u32) -> [u32; 2] {
        self.0[vertex as usize]
    }

    /// Gives a vertex a `new` neighbour in place of an `old` one.
    pub fn reconnect(&mut self, vertex: u32, old: u32, new: u32) {
        let beside = &mut self.0[vertex as usize];
        beside[usize::from(beside[0] != old)] = new;
    }

    /// The vertices of the cycle through `start`, in order from there.
    pub fn cycle_through(&self, start: u32) -> Vec<u32> {
        let mut cycle = vec![start];
        let mut previous = start;
        let mut current = self.beside(start)[0];
        while current != start {
            cycle.push(current);
            let [one, other] = self.beside(current);
            let next = if one == previous { other } else { one };
            previous = current;
            current = next;
        }
        cycle
    }

    pub fn cycles(&self) -> Vec<Vec<u32>> {
        let mut is_listed = vec![false; self.0.len()];
        let mut cycles = Vec::new();
        for start in 0..self.0.len() {
            if !is_listed[start] {
                let cycle = self.cycle_through(start as u32);
                for &vertex in &cycle {
                    is_listed[vertex as usize] = true;
                }
                cycles.push(cycle);
            }
        }
        cycles
    }
}
