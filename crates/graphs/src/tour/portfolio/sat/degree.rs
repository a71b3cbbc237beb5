//! Clauses that give a vertex exactly two edges.

use batsat::Lit;

use super::formula::Clauses;

/// Up to this many edges, every forbidden combination gets a clause. More are counted in a tree.
pub(super) const FEW_EDGES: usize = 8;

/// Literals that say how many of some edges are taken, where three are never allowed.
#[derive(Clone, Copy)]
struct TakenCount {
    one_or_more: Lit,
    /// `None` for a single edge.
    two: Option<Lit>,
}

impl Clauses {
    pub fn require_exactly_two(&mut self, edges: &[Lit]) {
        if edges.len() > FEW_EDGES {
            let two = self.count(edges).two;
            self.add(two);
            return;
        }
        self.require_two_or_more(edges);
        for (index, &first) in edges.iter().enumerate() {
            for (index, &second) in edges[..index].iter().enumerate() {
                for &third in &edges[..index] {
                    self.add([!first, !second, !third]);
                }
            }
        }
    }

    /// Whichever of the `edges` is set aside, one of the rest is taken. There must be an edge.
    pub fn require_two_or_more(&mut self, edges: &[Lit]) {
        for &set_aside in edges {
            self.add(edges.iter().copied().filter(|&edge| edge != set_aside));
        }
    }

    /// Counts the taken edges of each half, and adds the two counts.
    fn count(&mut self, edges: &[Lit]) -> TakenCount {
        if let [only] = *edges {
            return TakenCount { one_or_more: only, two: None };
        }
        let (left, right) = edges.split_at(edges.len() / 2);
        let left = self.count(left);
        let right = self.count(right);
        let one_or_more = self.new_literal();
        let two = self.new_literal();

        self.add([!one_or_more, left.one_or_more, right.one_or_more]);
        self.add([!left.one_or_more, !right.one_or_more, two]);
        self.add([!two, one_or_more]);
        for [half, other] in [[left, right], [right, left]] {
            self.add([!half.one_or_more, one_or_more]);
            // Two edges in all, with none in this half, are two in the other.
            self.add([!two, half.one_or_more].into_iter().chain(other.two));
            if let Some(two_in_half) = half.two {
                self.add([!two_in_half, two]);
                self.add([!two_in_half, !other.one_or_more]);
            }
        }
        TakenCount { one_or_more, two: Some(two) }
    }
}
