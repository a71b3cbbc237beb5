//! The vertices of a file's graph in visiting order, by their names or by their numbers.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::{Written, list, scan};
use crate::board::Graph;

/// A word, and the line that it is on.
type Word<'a> = (usize, &'a str);

pub(super) fn read(origin: &str, text: &str, graph: &Graph) -> Result<Written> {
    let names: FxHashMap<&str, u32> =
        graph.vertex_names().iter().map(String::as_str).zip(0..).collect();
    let words = words(text, &|word| names.contains_key(word));
    if words.is_empty() {
        return Err(scan::no_tour().fix("list the vertices in visiting order"));
    }
    let by_names = words.iter().map(|&word| names.get(word.1).copied().ok_or(word));
    let by_names = by_names
        .collect::<Result<Vec<u32>, Word<'_>>>()
        .map(|path| written(graph, path, "their names"));
    match (by_names, by_numbers(&words, graph)) {
        (Ok(named), Ok(numbered)) if numbered.is_tour() && !named.is_tour() => {
            Err(Error::new("this is a tour by the vertices' numbers, and none by their names")
                .fix("if numbers are meant, put a line TOUR_SECTION before them"))
        }
        (Ok(path), _) | (_, Ok(path)) => Ok(path),
        (Err(unnamed), Err(unnumbered)) => {
            let (line, word) = if names.is_empty() { unnumbered } else { unnamed };
            Err(Error::new(format!("`{}` is not a vertex of {graph}", text::excerpt(word)))
                .fix("list the vertices in visiting order, and put `# ` before any other line")
                .at(format!("{origin}:{line}")))
        }
    }
}

/// A name may hold spaces or commas, so text is cut at those only if it is no name as it stands.
fn words<'a>(text: &'a str, is_name: &dyn Fn(&str) -> bool) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if is_name(line) {
            words.push((number, line));
            continue;
        } else if ["# ", "% ", "//"].iter().any(|mark| line.starts_with(mark)) {
            continue;
        }
        for word in line.split_whitespace() {
            let bare = word.trim_matches(|c| ",;[](){}\"'".contains(c));
            let parts = match [word, bare].into_iter().find(|&whole| is_name(whole)) {
                Some(name) => vec![name],
                None => bare.split([',', ';']).map(|part| part.trim_matches(['"', '\''])).collect(),
            };
            let is_word = |part: &&str| is_name(part) || !["", "-", "--", "->", "→"].contains(part);
            words.extend(parts.into_iter().filter(is_word).map(|part| (number, part)));
        }
    }
    words
}

/// Numbers from 1, or from 0 if there is one, or the squares `k,1`.
fn by_numbers<'a>(mut words: &[Word<'a>], graph: &Graph) -> Result<Written, Word<'a>> {
    let count = graph.square_count();
    if let [rest @ .., (_, "-1")] = words {
        words = rest;
    }
    let first = u32::from(words.iter().all(|word| word.1 != "0"));
    // Concorde begins with the number of vertices, which is none of those that count from 0.
    if first == 0 && words[0].1.parse() == Ok(count) {
        words = &words[1..];
    }
    let are_squares =
        words.len() > 2 && words.chunks(2).all(|it| it.get(1).is_some_and(|y| y.1 == "1"));
    let index = |&word: &Word<'a>| {
        let index = word.1.parse::<u32>().ok().map(|number| number.wrapping_sub(first));
        index.filter(|&index| (index as usize) < count).ok_or(word)
    };
    let path =
        words.iter().step_by(1 + usize::from(are_squares)).map(index).collect::<Result<_, _>>()?;
    Ok(numbered(graph, path, first))
}

/// The path of some indices, which the file counts from `first`.
pub(super) fn numbered(graph: &Graph, indices: Vec<u32>, first: u32) -> Written {
    written(graph, indices, &format!("their numbers from {first}"))
}

fn written(graph: &Graph, indices: Vec<u32>, how: &str) -> Written {
    let reading = format!("{} vertices in visiting order, by {how}", text::grouped(indices.len()));
    Written::new(list::path(graph, indices), reading)
}
