//! The edges of random graphs.

use knightlab_base::random::SplitMix;
use rustc_hash::FxHashSet;

/// Up to this degree a regular graph is drawn exactly uniformly. One pairing in about
/// exp((d² - 1) / 4) is a simple graph, which is too few beyond it.
const HIGHEST_PAIRED_DEGREE: u32 = 4;

/// Other regular graphs are shuffled by trying this many switches for each edge.
const SWITCHES_PER_EDGE: u64 = 50;

/// Each edge with the probability `p`. It skips from one edge to the next, so a sparse graph is quick.
pub(super) fn gnp(vertices: u32, p: f64, random: &mut SplitMix) -> Vec<[u32; 2]> {
    let mut edges = Vec::new();
    if p == 0.0 {
        return edges;
    }
    let mut gap = || (libm::log(1.0 - random.uniform()) / libm::log1p(-p)) as u64;
    let mut next = gap();
    for higher in 1..vertices {
        while next < u64::from(higher) {
            edges.push([next as u32, higher]);
            next = (next + 1).saturating_add(gap());
        }
        next -= u64::from(higher);
    }
    edges
}

/// About how many steps [`regular`] takes.
pub(super) fn regular_steps(vertices: u32, degree: u32) -> f64 {
    let sparser = degree.min(vertices.saturating_sub(degree + 1));
    let passes = if sparser <= HIGHEST_PAIRED_DEGREE {
        libm::exp((f64::from(sparser * sparser) - 1.0) / 4.0) / 2.0
    } else {
        2.0 * SWITCHES_PER_EDGE as f64
    };
    f64::from(vertices) * (2.0 + passes * f64::from(sparser) + 4.0 * f64::from(degree))
}

/// A graph with this `degree` at each vertex, which must be possible. It need not be connected.
pub(super) fn regular(vertices: u32, degree: u32, random: &mut SplitMix) -> Vec<[u32; 2]> {
    let missing = vertices - 1 - degree;
    if missing < degree {
        let absent: FxHashSet<[u32; 2]> =
            regular(vertices, missing, random).into_iter().map(sorted).collect();
        let pairs = (0..vertices).flat_map(|higher| (0..higher).map(move |lower| [lower, higher]));
        return pairs.filter(|pair| !absent.contains(pair)).collect();
    }
    if degree > HIGHEST_PAIRED_DEGREE {
        return by_switches(vertices, degree, random);
    }
    loop {
        if let Some(edges) = by_pairing(vertices, degree, random) {
            return edges;
        }
    }
}

fn sorted(mut ends: [u32; 2]) -> [u32; 2] {
    ends.sort_unstable();
    ends
}

/// Pairs off the ends of the edges at random, and gives `None` at a loop or a repeated edge. Every
/// simple graph comes from equally many pairings.
fn by_pairing(vertices: u32, degree: u32, random: &mut SplitMix) -> Option<Vec<[u32; 2]>> {
    let mut ends: Vec<u32> =
        (0..vertices).flat_map(|vertex| (0..degree).map(move |_| vertex)).collect();
    let mut edges = Vec::new();
    let mut seen = FxHashSet::default();
    while let Some(from) = ends.pop() {
        let to = ends.swap_remove(random.below(ends.len() as u64) as usize);
        if from == to || !seen.insert(sorted([from, to])) {
            return None;
        }
        edges.push([from, to]);
    }
    Some(edges)
}

/// Begins with a ring, and again and again exchanges the ends of two edges unless that would make a
/// loop or a repeated edge. In the long run, every regular graph is equally likely.
pub(super) fn by_switches(vertices: u32, degree: u32, random: &mut SplitMix) -> Vec<[u32; 2]> {
    let mut edges = Vec::new();
    for from in 0..vertices {
        edges.extend((1..=degree / 2).map(|gap| sorted([from, (from + gap) % vertices])));
        if degree % 2 == 1 && from < vertices / 2 {
            edges.push([from, from + vertices / 2]);
        }
    }
    let mut present: FxHashSet<[u32; 2]> = edges.iter().copied().collect();

    let count = edges.len() as u64;
    for _ in 0..SWITCHES_PER_EDGE * count {
        let indices = [random.below(count) as usize, random.below(count) as usize];
        let [[a, b], mut second] = indices.map(|index| edges[index]);
        if random.below(2) == 1 {
            second.reverse();
        }
        let [c, d] = second;
        let switched = [sorted([a, c]), sorted([b, d])];
        if a == c || b == d || switched.iter().any(|edge| present.contains(edge)) {
            continue;
        }
        for (index, edge) in indices.into_iter().zip(switched) {
            present.remove(&edges[index]);
            present.insert(edge);
            edges[index] = edge;
        }
    }
    edges
}
