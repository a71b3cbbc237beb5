//! Whether the latest moves of a walk have cut its unvisited squares in two.
//!
//! If those were one region before, they still are exactly when the unvisited neighbours of the
//! newly visited squares can reach one another. So a search spreads from each such neighbour, and
//! searches join where they meet. It ends when one is left, or when one has nowhere to go. Either
//! usually happens within a few moves of the path, so its time does not grow with the board.

use petgraph::unionfind::UnionFind;

use crate::walk::path::{DegreeCell, MoveTable};

/// The entry in `finders` of a square that no search has found.
const UNSEEN: u32 = u32::MAX;

/// Memory for the searches, which is used again and again.
pub(crate) struct RegionSearch {
    /// For each square, by index, the number of the search that found it.
    finders: Vec<u32>,
    /// The squares found, in order. It is also the queue of the squares to spread from.
    found_squares: Vec<u32>,
    /// For each search, how many squares it has found and not yet spread from.
    waiting: Vec<u32>,
}

impl RegionSearch {
    /// A bound on its memory, which includes the caller's list of newly visited squares.
    pub const BYTES_PER_SQUARE: u64 = 32;

    pub fn new(index_count: usize) -> RegionSearch {
        RegionSearch {
            finders: vec![UNSEEN; index_count],
            found_squares: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Whether the unvisited squares are in several regions, given that they were in one before the
    /// `newly_visited` squares were visited. If they were not, a cut may be missed. There is one of
    /// the `cells` for each target of the `table`.
    pub fn is_cut(&mut self, table: &MoveTable, cells: &[u8], newly_visited: &[u32]) -> bool {
        // A visited square's cell has no other bit set if it has no unvisited neighbour.
        for &square in newly_visited.iter().filter(|&&square| cells[square as usize] != u8::VISITED)
        {
            for &to in table.targets(square) {
                if cells[to as usize] < u8::VISITED && self.finders[to as usize] == UNSEEN {
                    self.finders[to as usize] = self.found_squares.len() as u32;
                    self.found_squares.push(to);
                }
            }
        }
        let is_cut = self.spread(table, cells);

        // Leave the memory clean for the next call, in time that does not grow with the board.
        for square in self.found_squares.drain(..) {
            self.finders[square as usize] = UNSEEN;
        }
        is_cut
    }

    /// Spreads a search from each square found so far, breadth first. Gives whether one of them
    /// ran out of squares before it had met all the others.
    fn spread(&mut self, table: &MoveTable, cells: &[u8]) -> bool {
        let mut searches = self.found_squares.len();
        let mut next = 0;
        let mut joined = UnionFind::<u32>::new(searches);
        self.waiting.clear();
        self.waiting.resize(searches, 1);
        while searches > 1 {
            let square = self.found_squares[next];
            next += 1;
            let mut search = joined.find_mut(self.finders[square as usize]);
            for &to in table.targets(square).iter().filter(|&&to| cells[to as usize] < u8::VISITED)
            {
                let finder = std::mem::replace(&mut self.finders[to as usize], search);
                if finder == UNSEEN {
                    self.found_squares.push(to);
                    self.waiting[search as usize] += 1;
                } else if finder != search {
                    let other = joined.find_mut(finder);
                    if other != search {
                        // Two searches have met, and go on as one.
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
