//! A list of boards and graphs, as an experiment spells them.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Board, BoardList, Graph, MAX_BOARDS, Piece, Square};
use knightlab_graphs::format::board::BoardFiles;
use rustc_hash::FxHashMap;

const MAX_NAME_LENGTH: usize = 200;

/// Boards and graphs in the order in which they were first named.
pub(super) struct GraphList<'a> {
    files: &'a BoardFiles<'a>,
    pieces: &'a [Piece],
    /// Those that may be named by their names alone.
    known: &'a [Graph],
    whole: BoardList,
    /// The shapes and graphs so far, by their names.
    named: FxHashMap<String, Graph>,
}

impl<'a> GraphList<'a> {
    pub fn new(
        files: &'a BoardFiles<'_>,
        pieces: &'a [Piece],
        known: &'a [Graph],
    ) -> GraphList<'a> {
        GraphList { files, pieces, known, whole: BoardList::default(), named: FxHashMap::default() }
    }

    /// Each of its pieces on each board of the `items`.
    pub fn read(
        mut self,
        items: &[Node],
        check: impl Fn(&Graph) -> Result<()>,
    ) -> Result<Vec<Graph>> {
        let mut graphs = Vec::new();
        for item in items {
            for board in item.locate(self.add(item))? {
                let count = if board.piece().is_some() { self.pieces.len() } else { 1 };
                for piece in &self.pieces[..count] {
                    let graph = item.locate(board.with_piece(piece))?;
                    item.locate(check(&graph))?;
                    graphs.push(graph);
                }
                if graphs.len() > MAX_BOARDS {
                    let limit = text::grouped(MAX_BOARDS);
                    let error = item.error(format!("boards times pieces may be at most {limit}"));
                    return Err(error.fix("split the experiment into several files"));
                }
            }
        }
        Ok(graphs)
    }

    /// The boards of an item that were not here already.
    fn add(&mut self, item: &Node) -> Result<Vec<Graph>> {
        let boards = if item.is_table() {
            self.defined(item.table(&["name", "shape", "board", "remove"])?)?
        } else {
            self.spelt(&item.text()?)?
        };
        let mut new = Vec::new();
        for board in boards {
            let is_new = match (board.whole_board(), board.own_name()) {
                (Some(whole), None) => self.whole.insert(whole),
                _ => self.is_new_name(&board)?,
            };
            new.extend(is_new.then_some(board));
        }
        Ok(new)
    }

    fn is_new_name(&mut self, board: &Graph) -> Result<bool> {
        match self.named.insert(board.board_name(), board.clone()) {
            Some(earlier) if earlier != *board => {
                Err(Error::new(format!("two different boards are named `{board}`"))
                    .fix("give one its own name, as in { name = \"second\", board = ... }"))
            }
            earlier => Ok(earlier.is_none()),
        }
    }

    /// The boards of a name, a file or a range.
    fn spelt(&self, spelling: &str) -> Result<Vec<Graph>> {
        if let Some(known) = self.known.iter().find(|it| it.own_name() == Some(spelling.trim())) {
            return Ok(vec![known.with_piece(Piece::knight())?]);
        } else if let Some(graphs) = self.files.graphs(spelling)? {
            return Ok(graphs);
        }
        Ok(BoardList::default().add(spelling)?.iter().copied().map(Graph::from).collect())
    }

    /// The boards of a table such as `{ board = 8, remove = ["a1"] }`.
    fn defined(&self, keys: &Keys) -> Result<Vec<Graph>> {
        let name = keys.read("name", read_name)?;
        let boards = match (keys.get("shape"), keys.get("board")) {
            (Some(shape), None) => {
                let rows: Vec<String> =
                    shape.items().iter().map(Node::text).collect::<Result<_>>()?;
                let name = keys.require("name", "\"cross\"")?.text()?;
                vec![shape.locate(Graph::of_drawing(&name, &rows.join("\n")))?]
            }
            (None, Some(board)) => board.locate(self.spelt(&board.text()?))?,
            _ => {
                return Err(Error::new("a board's table has exactly one of `shape` and `board`")
                    .fix("write it as in { name = \"mutilated\", board = 8, remove = [\"a1\"] }"));
            }
        };
        let removed = keys.get("remove").map_or(&[][..], Node::items).iter().map(super::square);
        let removed: Vec<Square> = removed.collect::<Result<_>>()?;
        let finish = |board: Graph| {
            let board = if removed.is_empty() { board } else { board.without(&removed)? };
            Ok(name.as_ref().map_or(board.clone(), |name| board.named(name)))
        };
        boards.into_iter().map(finish).collect()
    }
}

fn read_name(node: &Node) -> Result<String> {
    let name = node.text()?.trim().to_owned();
    // The tables could not tell such a name from the whole board.
    let is_taken = name.parse::<Board>().is_ok();
    if is_taken
        || name.is_empty()
        || name.len() > MAX_NAME_LENGTH
        || name.contains(char::is_control)
    {
        let error = node.error(format!("`{}` cannot name a board", text::excerpt(&name)));
        return Err(
            error.fix("give a short name of one line that is not a size, such as \"cross\"")
        );
    }
    Ok(name)
}
