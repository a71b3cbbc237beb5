//! Saying what was read from the files of graphs.

use knightlab_base::text;
use rustc_hash::FxHashSet;

use super::Reading;
use crate::board::{Adjacency, Graph};

/// Further files share one line, since an experiment may have hundreds.
const MOST_DESCRIBED: usize = 5;

#[derive(Default)]
pub(crate) struct Accounts {
    spellings: FxHashSet<String>,
    described: Vec<String>,
    others: Totals,
}

/// The sizes of some graphs.
#[derive(Default)]
struct Totals {
    graphs: u64,
    vertices: Span,
    edges: Span,
    loops: u64,
}

/// The least and the greatest of some numbers.
#[derive(Default)]
struct Span(Option<[usize; 2]>);

impl Accounts {
    /// Takes in what a spelling such as `cubic.g6#2` gave, unless it has been seen.
    pub fn add(&mut self, spelling: &str, reading: &Reading) {
        if !self.spellings.insert(spelling.into()) {
            return;
        } else if self.described.len() == MOST_DESCRIBED {
            return self.others.add(reading);
        }
        let mut totals = Totals::default();
        totals.add(reading);
        let shown = text::replace(spelling, |_| None);
        let mut line = format!("read {shown} as {}: {}", reading.layout, totals.sizes());
        if let [graph] = &reading.graphs[..] {
            line += &first_names(graph);
        }
        self.described.push(line + &totals.dropped_loops());
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = self.described.clone();
        if self.others.graphs > 0 {
            let files = (self.spellings.len() - self.described.len()) as u64;
            let files = text::counted(files, "more file");
            lines.push(format!(
                "read {files}: {}{}",
                self.others.sizes(),
                self.others.dropped_loops()
            ));
        }
        lines
    }
}

fn first_names(graph: &Graph) -> String {
    match graph.vertex_names() {
        [] => "; the vertices are numbered 1, 2 and so on".into(),
        [only] => format!("; the vertex is `{}`", text::excerpt(only)),
        [first, second, ..] => format!(
            "; the first two vertices are `{}` and `{}`",
            text::excerpt(first),
            text::excerpt(second)
        ),
    }
}

impl Totals {
    fn add(&mut self, reading: &Reading) {
        self.loops += reading.loops;
        for graph in &reading.graphs {
            self.graphs += 1;
            self.vertices.add(graph.square_count());
            self.edges.add(graph.listed_edges().map_or(0, Adjacency::edge_count));
        }
    }

    fn sizes(&self) -> String {
        let vertices = self.vertices.of("vertex", "vertices");
        let edges = self.edges.of("edge", "edges");
        match self.graphs {
            1 => format!("{vertices} and {edges}"),
            graphs => format!("{} of {vertices} and {edges}", text::counted(graphs, "graph")),
        }
    }

    fn dropped_loops(&self) -> String {
        match self.loops {
            0 => String::new(),
            loops => format!("; dropped {}, which no tour can use", text::counted(loops, "loop")),
        }
    }
}

impl Span {
    fn add(&mut self, number: usize) {
        let [least, greatest] = self.0.unwrap_or([number; 2]);
        self.0 = Some([least.min(number), greatest.max(number)]);
    }

    /// "1 edge", "10 edges" or "4 to 10 edges".
    fn of(&self, one: &str, several: &str) -> String {
        match self.0.unwrap_or_default() {
            [1, 1] => format!("1 {one}"),
            [least, greatest] if least == greatest => format!("{} {several}", text::grouped(least)),
            [least, greatest] => {
                format!("{} to {} {several}", text::grouped(least), text::grouped(greatest))
            }
        }
    }
}
