//! Reading a list of boards and graphs, whose items may be sizes, ranges, files, patterns of
//! files or tables of keys.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Board, BoardList, Graph, MAX_BOARDS, Piece, Square};
use knightlab_graphs::format::board::BoardFiles;
use rustc_hash::FxHashMap;

use super::families::{self, HOLES_KEYS};

const BOARD_KEYS: &[&str] = &["name", "shape", "board", "remove"];

const MAX_NAME_LENGTH: usize = 200;

/// The reader of one list. It remembers what it has read, so that each board is taken only once.
pub(super) struct GraphList<'a> {
    files: &'a BoardFiles<'a>,
    pieces: &'a [Piece],
    /// Graphs from elsewhere in the experiment, which an item may name by their names alone, under
    /// their own names and under those of their families.
    known: FxHashMap<&'a str, Vec<&'a Graph>>,
    /// The whole boards so far that have no name of their own.
    whole_boards: BoardList,
    /// The shapes and graphs so far, by their names.
    by_name: FxHashMap<String, Graph>,
}

impl<'a> GraphList<'a> {
    pub fn new(
        files: &'a BoardFiles<'_>,
        pieces: &'a [Piece],
        known: &'a [Graph],
    ) -> GraphList<'a> {
        let mut by_name: FxHashMap<&str, Vec<&Graph>> = FxHashMap::default();
        for graph in known {
            let family = graph.instance().map(|instance| instance.family.name.as_str());
            let other_name = family.filter(|&family| Some(family) != graph.own_name());
            for name in graph.own_name().into_iter().chain(other_name) {
                by_name.entry(name).or_default().push(graph);
            }
        }
        GraphList {
            files,
            pieces,
            known: by_name,
            whole_boards: BoardList::default(),
            by_name: FxHashMap::default(),
        }
    }

    /// Each piece on each board of the `items`, in the order in which the boards are first named.
    pub fn read(
        mut self,
        items: &[Node],
        check: impl Fn(&Graph) -> Result<()>,
    ) -> Result<Vec<Graph>> {
        let mut graphs = Vec::new();
        for item in items {
            for board in item.locate(self.add(item))? {
                // A file's graph is the same whatever the piece, so it is taken once.
                let pieces = if board.piece().is_some() { self.pieces } else { &self.pieces[..1] };
                for piece in pieces {
                    let graph = item.locate(board.with_piece(piece))?;
                    item.locate(check(&graph))?;
                    graphs.push(graph);
                }
                if graphs.len() > MAX_BOARDS {
                    let limit = text::grouped(MAX_BOARDS);
                    let error = Error::limit(format!("boards times pieces may be at most {limit}"));
                    return Err(error
                        .at(item.place())
                        .fix("split the experiment into several files"));
                }
            }
        }
        Ok(graphs)
    }

    /// Reads an item, and returns those of its boards that no earlier item had.
    fn add(&mut self, item: &Node) -> Result<Vec<Graph>> {
        let boards = if item.is_table() {
            self.boards_of_table(item.any_table()?)?
        } else {
            self.boards_of_text(&item.text()?)?
        };
        let mut new_boards = Vec::new();
        for board in boards {
            let is_new = match (board.whole_board(), board.own_name()) {
                (Some(whole), None) => self.whole_boards.insert(whole),
                _ => self.record_name(&board)?,
            };
            if is_new {
                new_boards.push(board);
            }
        }
        Ok(new_boards)
    }

    /// Records a board's name and says whether it is new. Two different boards cannot share a name.
    fn record_name(&mut self, board: &Graph) -> Result<bool> {
        match self.by_name.insert(board.board_name(), board.clone()) {
            Some(earlier) if earlier != *board => {
                Err(Error::new(format!("two different boards are named `{board}`"))
                    .fix("give one its own name, as in { name = \"second\", board = ... }"))
            }
            earlier => Ok(earlier.is_none()),
        }
    }

    /// The boards of a name, the name of a family, a file, a pattern or a range.
    fn boards_of_text(&self, spelling: &str) -> Result<Vec<Graph>> {
        if let Some(known) = self.known.get(spelling.trim()) {
            return known.iter().map(|graph| graph.with_piece(Piece::knight())).collect();
        }
        if let Some(graphs) = self.files.graphs(spelling)? {
            return Ok(graphs);
        }
        Ok(BoardList::default().add(spelling)?.iter().copied().map(Graph::from).collect())
    }

    /// The boards of a table of keys, which are the instances of some families if it is random.
    fn boards_of_table(&self, keys: &Keys) -> Result<Vec<Graph>> {
        let models = if keys.get("random").is_some() {
            families::graph_models(keys)?
        } else {
            keys.allow(&[BOARD_KEYS, HOLES_KEYS, &["random"]].concat())?;
            if HOLES_KEYS.iter().all(|key| keys.get(key).is_none()) {
                return self.edited_boards(keys, keys.read("name", read_name)?);
            }
            families::holes_models(keys, &self.edited_boards(keys, None)?)?
        };
        let name = read_name(keys.require("name", "\"sparse\"")?)?;
        let instances = families::instances(keys, &name, models)?;
        instances.into_iter().map(|instance| self.files.draw(instance)).collect()
    }

    /// The boards of a table such as `{ board = 8, remove = ["a1"] }`, under a new `name` if one is given.
    fn edited_boards(&self, keys: &Keys, name: Option<String>) -> Result<Vec<Graph>> {
        let boards = match (keys.get("shape"), keys.get("board")) {
            (Some(shape), None) => {
                let rows: Vec<String> =
                    shape.items().iter().map(Node::text).collect::<Result<_>>()?;
                let name = keys.require("name", "\"cross\"")?.text()?;
                vec![shape.locate(Graph::of_drawing(&name, &rows.join("\n")))?]
            }
            (None, Some(node)) => {
                let mut boards = Vec::new();
                for board in node.some_items("boards")? {
                    boards.extend(board.locate(self.boards_of_text(&board.text()?))?);
                }
                boards
            }
            _ => {
                return Err(Error::new("a board's table has exactly one of `shape` and `board`")
                    .fix("write it as in { name = \"mutilated\", board = 8, remove = [\"a1\"] }"));
            }
        };

        let removed = keys.get("remove").map(Node::items).unwrap_or_default();
        let removed: Vec<Square> = removed.iter().map(super::square).collect::<Result<_>>()?;
        let mut edited_boards = Vec::new();
        for mut board in boards {
            if !removed.is_empty() {
                board = board.without(&removed)?;
            }
            if let Some(name) = &name {
                board = board.named(name);
            }
            edited_boards.push(board);
        }
        Ok(edited_boards)
    }
}

fn read_name(node: &Node) -> Result<String> {
    let name = node.text()?.trim().to_owned();
    // The tables could not tell a board that is named "8x8" from the whole board.
    let is_size = name.parse::<Board>().is_ok();
    let is_short_line =
        (1..=MAX_NAME_LENGTH).contains(&name.len()) && !name.contains(char::is_control);
    if is_size || !is_short_line {
        let cause = format!("`{}` cannot name a board", text::excerpt(&name));
        let fix = "give a short name of one line that is not a size, such as \"cross\"";
        return Err(node.error(cause).fix(fix));
    }
    Ok(name)
}
