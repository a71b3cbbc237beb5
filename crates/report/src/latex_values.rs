//! `values.tex`, which defines `\knightlab{NAME}`.

use std::collections::BTreeSet;

use super::digits::TextCell;
use super::escape::{Escaper, latex_interval, latex_number};

const MACROS: &str = include_str!("latex/values.tex");

/// It changes what `=` is in mathematics, so it is written only where some value needs it.
const BOUND_MACROS: &str = include_str!("latex/bounds.tex");

const PARTIAL: &str = "\\PackageWarningNoLine{knightlab}{These values are of an unfinished run}\n";

/// The lines that define one value, and any ends of its interval.
#[derive(Default)]
pub(super) struct Definitions {
    lines: String,
    /// One of them is shown as a bound, such as `<0.001`.
    has_bound: bool,
}

impl Definitions {
    pub fn new(name: &str, cell: &TextCell, has_band: bool, escaper: Escaper) -> Definitions {
        let mut definitions = Definitions::default();
        match cell {
            TextCell::Estimate([value, low, high]) => {
                definitions.add_number(name, value);
                definitions.add_interval(name, low, high);
            }
            TextCell::Number(value) => {
                definitions.add_number(name, value);
                if has_band {
                    // An exact value is its own interval.
                    definitions.add_interval(name, value, value);
                }
            }
            other => definitions.add(name, &escaper.latex_cell(other)),
        }
        definitions
    }

    fn add_interval(&mut self, name: &str, low: &str, high: &str) {
        self.add_number(&format!("{name}.low"), low);
        self.add_number(&format!("{name}.high"), high);
        let latex = format!("\\ensuremath{{{}}}", latex_interval(low, high));
        self.add(&format!("{name}.interval"), &or_plain(&latex, &format!("[{low}, {high}]")));
    }

    fn add_number(&mut self, name: &str, number: &str) {
        let latex = match number.split_at(1) {
            (sign @ ("<" | ">"), rest) => {
                self.has_bound = true;
                format!("\\knightlabBound{{{sign}}}{{{}}}", latex_number(rest))
            }
            _ => format!("\\ensuremath{{{}}}", latex_number(number)),
        };
        self.add(name, &or_plain(&latex, number));
    }

    fn add(&mut self, name: &str, latex: &str) {
        let command = |name: &str| format!("\\csname knightlab@\\detokenize{{{name}}}\\endcsname");
        let own = command(name);
        self.lines += &format!("\\expandafter\\def{own}{{{latex}}}\n");
        // Some classes change the case of a title before its macros are expanded.
        for other in BTreeSet::from([name.to_uppercase(), name.to_lowercase()]) {
            if other != name {
                self.lines += &format!("\\knightlabAlias{{{other}}}{{{name}}}\n");
            }
        }
    }
}

/// Some mathematics, with plain text to stand for it in a PDF's bookmarks.
fn or_plain(latex: &str, plain: &str) -> String {
    format!("\\knightlabEither{{{latex}}}{{{}}}", plain.replace('%', "\\%"))
}

/// The text of the file. The values may be those of a `partial` run.
pub(super) fn file(values: &[Definitions], partial: bool) -> String {
    let mut file = String::from(MACROS);
    if values.iter().any(|value| value.has_bound) {
        file += BOUND_MACROS;
    }
    if partial {
        file += PARTIAL;
    }
    file.extend(values.iter().map(|value| value.lines.as_str()));
    file
}
