//! The source keeps to the layers that its documentation gives.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::lab::source;

/// What only `cli` may mention.
const TERMINAL: [&str; 7] =
    ["clap", "indicatif", "env::var", "println!", "stdout()", "stderr()", "process::exit"];

/// The row of each module, counted from the top, in the table under a page's heading "Layers".
fn documented_rows(page: &str) -> BTreeMap<String, usize> {
    let text = fs::read_to_string(source(page)).unwrap();
    let (_, after_heading) = text.split_once("# Layers\n").unwrap();
    let section = after_heading.split("# ").next().unwrap();
    // The first two rows are the table's heading and its dashes.
    let first_cells = section.lines().filter_map(|line| line.split('|').nth(1)).skip(2);
    let mut rows = BTreeMap::new();
    for (row, cell) in first_cells.enumerate() {
        rows.extend(cell.split('`').skip(1).step_by(2).map(|name| (name.to_owned(), row)));
    }
    rows
}

/// A file's code, without its comments.
fn code_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().starts_with("//")).collect();
    lines.join("\n")
}

/// The part of a file's code that is not tests.
fn without_tests(code: &str) -> &str {
    let is_all_tests = code.contains("\n#[test]");
    if is_all_tests { "" } else { code.split("#[cfg(test)]\nmod tests {").next().unwrap() }
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The names that follow `root` in some code, whether it goes on `a::b` or `{a::{b, c}, d}`.
fn names_after<'a>(root: &str, code: &'a str) -> Vec<&'a str> {
    let first_word = |path: &'a str| {
        path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    };
    let mut names = Vec::new();
    for path in code.split(root).skip(1) {
        let mut depth = 0;
        names.push(first_word(path));
        for (index, c) in path.char_indices() {
            match c {
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => names.push(first_word(&path[index + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn every_form_of_import_is_seen() {
    let code = "use crate::a::b; use crate::{c::{d, e},\n f,\n}; crate::g(h, i)";
    assert_eq!(names_after("crate::", code), ["a", "c", "f", "g"]);
}

/// The imports in a `folder` of source that go against the table on a `page`.
fn imports_from_above(folder: &str, page: &str) -> Vec<String> {
    let rows = documented_rows(page);
    let root = source(folder);
    let mut faults = Vec::new();
    for path in rust_files(&root) {
        let inside = path.strip_prefix(&root).unwrap().with_extension("");
        let module = inside.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = rows.get(module).unwrap_or_else(|| panic!("{page} has no row for `{module}`"));
        let code = code_of(&path);
        let mut imported = names_after("crate::", &code);
        // Inside a module of tests, `super` is one level deeper.
        let depth = inside.iter().filter(|&part| part != "mod").count();
        imported.extend(names_after(&"super::".repeat(depth), without_tests(&code)));
        for name in imported {
            let is_from_lower_row = rows.get(name).is_some_and(|row| row > own);
            if name != module && !is_from_lower_row {
                faults.push(format!("{} imports {name}", path.display()));
            }
        }
    }
    faults
}

#[test]
fn each_module_imports_only_from_lower_rows() {
    let mut faults = imports_from_above("src", "docs/architecture.md");
    faults.extend(imports_from_above("crates/graphs/src", "crates/graphs/src/lib.rs"));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_library_crates_depend_on_none_of_ours_but_base() {
    for (name, expected) in [
        ("base", &[][..]),
        ("graphs", &["knightlab-base"]),
        ("report", &["knightlab-base"]),
        ("runner", &["knightlab-base"]),
    ] {
        let text = fs::read_to_string(source(&format!("crates/{name}/Cargo.toml"))).unwrap();
        let manifest: toml::Table = text.parse().unwrap();
        let dependencies = manifest["dependencies"].as_table().unwrap().keys();
        let ours: Vec<&String> = dependencies.filter(|key| key.starts_with("knightlab")).collect();
        assert_eq!(ours, expected, "{name}");
    }
}

#[test]
fn only_cli_knows_the_terminal() {
    let mut faults = Vec::new();
    for path in [rust_files(&source("src")), rust_files(&source("crates"))].concat() {
        if path.starts_with(source("src/cli")) {
            continue;
        }
        // Tests may print what they measure.
        let code = code_of(&path);
        for word in TERMINAL.iter().filter(|&word| without_tests(&code).contains(word)) {
            faults.push(format!("{} mentions {word}", path.display()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
