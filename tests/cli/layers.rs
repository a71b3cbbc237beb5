//! The source keeps to the order of imports that `docs/architecture.md` gives.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::lab::source;

/// What only `cli` may mention.
const TERMINAL: [&str; 7] =
    ["clap", "indicatif", "env::var", "println!", "stdout()", "stderr()", "process::exit"];

/// The row of each top-level module in the page's table, counted from the top.
fn documented_rows() -> BTreeMap<String, usize> {
    let page = fs::read_to_string(source("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with("Layers")).unwrap();
    let first_cells = section.lines().filter_map(|line| line.split('|').nth(1)).skip(2);
    let mut rows = BTreeMap::new();
    for (row, cell) in first_cells.enumerate() {
        rows.extend(cell.split('`').skip(1).step_by(2).map(|name| (name.to_owned(), row)));
    }
    rows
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
        for (place, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => names.push(first_word(&path[place + 1..])),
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

#[test]
fn each_module_imports_only_from_lower_rows_and_only_cli_knows_the_terminal() {
    let rows = documented_rows();
    let src = source("src");
    let mut faults = Vec::new();
    for path in rust_files(&src) {
        let inside = path.strip_prefix(&src).unwrap().with_extension("");
        let module = inside.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = rows.get(module).unwrap_or_else(|| panic!("the page has no row for `{module}`"));
        let text = fs::read_to_string(&path).unwrap();
        let code: Vec<&str> = text.lines().filter(|line| !line.trim().starts_with("//")).collect();
        let code = code.join("\n");
        // Tests may print what they measure, and `super` means something else inside them.
        let product = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let product = if code.contains("\n#[test]") { "" } else { product };
        let depth = inside.iter().filter(|&part| part != "mod").count();
        let up_to_root = "super::".repeat(depth);
        for name in [names_after("crate::", &code), names_after(&up_to_root, product)].concat() {
            if name != module && rows.get(name).is_none_or(|row| row <= own) {
                faults.push(format!("{} imports {name}", path.display()));
            }
        }
        for word in TERMINAL.iter().filter(|&word| module != "cli" && product.contains(word)) {
            faults.push(format!("{} mentions {word}", path.display()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
