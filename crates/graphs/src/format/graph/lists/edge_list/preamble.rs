//! What the comments at the top of a file, as from SNAP, KONECT or NumPy, say about its graph.

use knightlab_base::{Error, Result, text};

use crate::format::graph::GraphFile;
use crate::format::graph::lists::fields;

/// What the comments before a file's first edge say.
#[derive(Default)]
pub(super) struct Preamble {
    /// Whether each line is an arc, which can be walked one way only.
    pub is_directed: bool,
    /// Whether a weight and a time may follow the ends, as in KONECT's files.
    pub has_times: bool,
    /// The last comment without its mark. NumPy writes the heading there.
    pub last_comment: String,
    /// The number of vertices, as SNAP's `# Nodes:` gives it.
    vertices: Option<usize>,
}

impl Preamble {
    pub fn of(file: GraphFile<'_>) -> Result<Preamble> {
        let mut preamble = Preamble::default();
        for (number, line) in file.lines().take_while(|(_, line)| fields::is_comment(line)) {
            preamble.last_comment = line.trim_start_matches(['#', '%', ' ']).into();
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["#", "Directed", second, ..] if second.starts_with("graph") => {
                    preamble.is_directed = true;
                }
                ["#", "Nodes:", count, "Edges:", ..] => preamble.vertices = count.parse().ok(),
                ["%", symmetry @ ("sym" | "asym"), ..] => {
                    preamble.is_directed = symmetry == "asym";
                    preamble.has_times = true;
                }
                ["%", "bip", ..] => {
                    return Err(Error::new(
                        "in a bipartite file each column is numbered from 1, so one number \
                         names two vertices",
                    )
                    .fix("give the two columns different names, and remove this line")
                    .at(file.place(number)));
                }
                _ => {}
            }
        }
        Ok(preamble)
    }

    /// Refuses a file whose edges leave out some of the vertices that it promises.
    pub fn require_vertices(&self, named: usize) -> Result<()> {
        let promised = self.vertices.unwrap_or(0);
        if promised <= named {
            return Ok(());
        }
        Err(Error::new(format!(
            "the comment `# Nodes:` promises {} vertices, and the edges name only {}",
            text::grouped(promised),
            text::grouped(named),
        ))
        .fix("correct the number, unless the file is cut short or some vertices have no edge"))
    }
}
