//! Whether the latest moves of a walk have cut its unvisited squares in two.
//!
//! If those were one region before, they still are exactly when the unvisited neighbours of the
//! newly visited squares can reach one another. So a search spreads from each such neighbour, and
//! searches join where they meet. It ends when one is left, or when one has nowhere to go. Either
//! usually happens within a few moves of the path, so its time does not grow with the board.

use petgraph::unionfind::UnionFind;

use super::LightPath;

const UNSEEN: u32 = u32::MAX;

/// Memory for the searches, which is used again and again.
pub(super) struct RegionSearch {
    /// By index: the search that found each square.
    finders: Vec<u32>,
    found: Vec<u32>,
    /// For each search: the squares that it has found and not yet spread from.
    waiting: Vec<u32>,
}

impl RegionSearch {
    /// At most, with the list of newly visited squares.
    pub const BYTES_PER_SQUARE: u64 = 32;

    pub fn new(index_count: usize) -> RegionSearch {
        RegionSearch { finders: vec![UNSEEN; index_count], found: Vec::new(), waiting: Vec::new() }
    }

    /// It is true only if the unvisited squares are not one region.
    pub fn is_cut(&mut self, path: &LightPath<'_>, newly_visited: &[u32]) -> bool {
        for &square in newly_visited.iter().filter(|&&square| path.degree_of(square) > 0) {
            for &to in path.table().targets(square) {
                if path.is_free(to) && self.finders[to as usize] == UNSEEN {
                    self.finders[to as usize] = self.found.len() as u32;
                    self.found.push(to);
                }
            }
        }
        let is_cut = self.spread(path);
        for square in self.found.drain(..) {
            self.finders[square as usize] = UNSEEN;
        }
        is_cut
    }

    fn spread(&mut self, path: &LightPath<'_>) -> bool {
        let mut searches = self.found.len();
        let mut next = 0;
        let mut joined = UnionFind::<u32>::new(searches);
        self.waiting.clear();
        self.waiting.resize(searches, 1);
        while searches > 1 {
            let square = self.found[next];
            next += 1;
            let mut search = joined.find_mut(self.finders[square as usize]);
            for &to in path.table().targets(square).iter().filter(|&&to| path.is_free(to)) {
                let finder = std::mem::replace(&mut self.finders[to as usize], search);
                if finder == UNSEEN {
                    self.found.push(to);
                    self.waiting[search as usize] += 1;
                } else if finder != search {
                    let other = joined.find_mut(finder);
                    if other != search {
                        let waiting = self.waiting[search as usize] + self.waiting[other as usize];
                        joined.union(search, other);
                        search = joined.find_mut(search);
                        self.waiting[search as usize] = waiting;
                        searches -= 1;
                    }
                }
            }
            self.waiting[search as usize] -= 1;
            if self.waiting[search as usize] == 0 {
                return searches > 1;
            }
        }
        false
    }
}
