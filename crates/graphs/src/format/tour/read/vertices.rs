//! The vertices of a file's graph in visiting order, by their names or by their numbers.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::free_text::list;
use super::{Written, scan};
use crate::board::Graph;

/// What may stand between two vertices, and means nothing.
const CONNECTORS: [&str; 5] = ["", "-", "--", "->", "→"];

/// A word that should name a vertex.
#[derive(Clone, Copy)]
struct VertexWord<'a> {
    line: usize,
    text: &'a str,
}

/// The vertex of each name.
type VertexNames<'a> = FxHashMap<&'a str, u32>;

/// The one path in a text. Words that could be names or numbers are taken for names.
pub(super) fn read(origin: &str, text: &str, graph: &Graph) -> Result<Written> {
    let names: VertexNames<'_> = graph.vertex_names().iter().map(String::as_str).zip(0..).collect();
    let words = words(text, &names);
    if words.is_empty() {
        return Err(scan::no_tour().fix("list the vertices in visiting order"));
    }
    match (by_names(&words, &names, graph), by_numbers(&words, graph)) {
        (Ok(named), Ok(numbered)) if numbered.is_tour() && !named.is_tour() => {
            Err(Error::new("this is a tour by the vertices' numbers, and none by their names")
                .fix("if numbers are meant, put a line TOUR_SECTION before them"))
        }
        (Ok(path), _) | (_, Ok(path)) => Ok(path),
        (Err(no_name), Err(no_number)) => {
            let word = if names.is_empty() { no_number } else { no_name };
            Err(Error::new(format!("`{}` is not a vertex of {graph}", text::excerpt(word.text)))
                .fix("list the vertices in visiting order, and put `# ` before any other line")
                .at(format!("{origin}:{}", word.line)))
        }
    }
}

/// The words of a text. A name may hold spaces or commas, so text is cut at those only if it is no
/// name as it stands.
fn words<'a>(text: &'a str, names: &VertexNames<'_>) -> Vec<VertexWord<'a>> {
    let mut words = Vec::new();
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        if names.contains_key(content) {
            words.push(VertexWord { line, text: content });
        } else if !scan::is_comment(content) {
            let parts = content.split_whitespace().flat_map(|word| parts_of(word, names));
            words.extend(parts.map(|text| VertexWord { line, text }));
        }
    }
    words
}

/// The vertices in some text without spaces, such as `[1,2,` or `"a",`.
fn parts_of<'a>(word: &'a str, names: &VertexNames<'_>) -> Vec<&'a str> {
    if names.contains_key(word) {
        return vec![word];
    }
    let bare = word.trim_matches(|mark| ",;[](){}\"'".contains(mark));
    if names.contains_key(bare) {
        return vec![bare];
    }
    bare.split([',', ';'])
        .map(|part| part.trim_matches(['"', '\'']))
        .filter(|part| names.contains_key(part) || !CONNECTORS.contains(part))
        .collect()
}

/// The path if the words are names, or else the first that is none.
fn by_names<'a>(
    words: &[VertexWord<'a>],
    names: &VertexNames<'_>,
    graph: &Graph,
) -> Result<Written, VertexWord<'a>> {
    let mut indices = Vec::new();
    for &word in words {
        indices.push(*names.get(word.text).ok_or(word)?);
    }
    Ok(written(graph, indices, "their names"))
}

/// The path if the words are the vertices' numbers, or else the first that is none. They count from
/// 1, or from 0 if there is a 0, and may be written as the squares `k,1`.
fn by_numbers<'a>(mut words: &[VertexWord<'a>], graph: &Graph) -> Result<Written, VertexWord<'a>> {
    let count = graph.square_count();
    if let [rest @ .., VertexWord { text: "-1", .. }] = words {
        words = rest;
    }
    let first = if words.iter().any(|word| word.text == "0") { 0 } else { 1 };
    // Concorde begins with the number of vertices, which is none of those that count from 0.
    if first == 0 && words[0].text.parse() == Ok(count) {
        words = &words[1..];
    }
    let is_square = |pair: &[VertexWord<'_>]| matches!(pair, [_, VertexWord { text: "1", .. }]);
    let words_per_vertex = if words.len() > 2 && words.chunks(2).all(is_square) { 2 } else { 1 };

    let mut indices = Vec::new();
    for &word in words.iter().step_by(words_per_vertex) {
        let number: u32 = word.text.parse().map_err(|_| word)?;
        match number.checked_sub(first) {
            Some(index) if (index as usize) < count => indices.push(index),
            _ => return Err(word),
        }
    }
    Ok(numbered(graph, indices, first))
}

/// The path of some indices, which the file counts from `first`.
pub(super) fn numbered(graph: &Graph, indices: Vec<u32>, first: u32) -> Written {
    written(graph, indices, &format!("their numbers from {first}"))
}

/// The path of some indices. `how` says what the file gives the vertices by.
fn written(graph: &Graph, indices: Vec<u32>, how: &str) -> Written {
    let reading = format!("{} vertices in visiting order, by {how}", text::grouped(indices.len()));
    Written::new(list::path(graph, indices), reading)
}
