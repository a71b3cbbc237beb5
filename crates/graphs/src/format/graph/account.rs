//! Saying what was read from the files of graphs, so that the user can notice a misreading.

use knightlab_base::text;
use rustc_hash::FxHashSet;

use super::GraphsInFile;
use crate::board::{Adjacency, Graph};

/// This many files get a line each. Any more share one line, since an experiment may have hundreds.
const MOST_DESCRIBED: usize = 5;

/// A summary, for the user, of what has been read from files so far.
#[derive(Default)]
pub(crate) struct Accounts {
    spellings: FxHashSet<String>,
    /// A line for each of the first files.
    described: Vec<String>,
    /// The graphs of all the later files.
    others: GraphSizes,
}

/// The sizes of some graphs.
#[derive(Default)]
struct GraphSizes {
    graphs: u64,
    vertices: CountRange,
    edges: CountRange,
    loops: u64,
}

/// The least and the greatest of some counts.
#[derive(Default)]
struct CountRange {
    /// `None` until there is a count.
    least: Option<usize>,
    greatest: usize,
}

impl Accounts {
    /// Records what was read for a spelling such as `cubic.g6#2`. A repeated spelling is ignored.
    pub fn add(&mut self, spelling: &str, contents: &GraphsInFile) {
        let is_new = self.spellings.insert(spelling.into());
        if !is_new {
            return;
        }
        if self.described.len() == MOST_DESCRIBED {
            self.others.add(contents);
            return;
        }

        let mut sizes = GraphSizes::default();
        sizes.add(contents);
        let printable = text::replace(spelling, |_| None);
        let mut line = format!("read {printable} as {}: {}", contents.layout, sizes.describe());
        if let [graph] = &contents.graphs[..] {
            if let count @ 1.. = graph.fixed_edges().len() {
                line += &format!(", {} of them fixed", text::grouped(count));
            }
            line += &first_names(graph);
        }
        line += &sizes.dropped_loops();
        self.described.push(line);
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = self.described.clone();
        if self.others.graphs > 0 {
            let count = self.spellings.len() - self.described.len();
            let files = text::counted(count as u64, "more file");
            let sizes = self.others.describe();
            lines.push(format!("read {files}: {sizes}{}", self.others.dropped_loops()));
        }
        lines
    }
}

/// A clause that shows how the vertices are named. A wrong separator shows in these.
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

impl GraphSizes {
    fn add(&mut self, contents: &GraphsInFile) {
        self.loops += contents.loops;
        for graph in &contents.graphs {
            self.graphs += 1;
            self.vertices.add(graph.square_count());
            self.edges.add(graph.listed_edges().map_or(0, Adjacency::edge_count));
        }
    }

    /// Words such as "6 vertices and 10 edges" or "2 graphs of 5 vertices and 4 to 10 edges".
    fn describe(&self) -> String {
        let vertices = self.vertices.describe("vertex", "vertices");
        let edges = self.edges.describe("edge", "edges");
        match self.graphs {
            1 => format!("{vertices} and {edges}"),
            graphs => format!("{} of {vertices} and {edges}", text::counted(graphs, "graph")),
        }
    }

    /// A clause on the loops, or nothing if there were none.
    fn dropped_loops(&self) -> String {
        match self.loops {
            0 => String::new(),
            loops => format!("; dropped {}, which no tour can use", text::counted(loops, "loop")),
        }
    }
}

impl CountRange {
    fn add(&mut self, count: usize) {
        self.least = Some(self.least.unwrap_or(count).min(count));
        self.greatest = self.greatest.max(count);
    }

    /// Words such as "1 edge", "10 edges" or "4 to 10 edges".
    fn describe(&self, singular: &str, plural: &str) -> String {
        let least = self.least.unwrap_or(0);
        if least != self.greatest {
            format!("{} to {} {plural}", text::grouped(least), text::grouped(self.greatest))
        } else if least == 1 {
            format!("1 {singular}")
        } else {
            format!("{} {plural}", text::grouped(least))
        }
    }
}
