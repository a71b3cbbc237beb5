//! A small table that is ready to be set, and its spelling in LaTeX, Markdown and HTML.

use super::digits::TextCell;
use super::escape::Escaper;

/// So many rows fit the page of the usual classes at 12 points. A longer table brings the macros
/// that break it, because `longtable` needs loading and does not work in two columns.
const MOST_UNBROKEN_ROWS: usize = 30;

const LONG_TABLE_MACROS: &str = include_str!("latex/long_table.tex");

/// Columns of equal length, each under its heading.
pub(super) struct TextTable {
    pub columns: Vec<(String, Vec<TextCell>)>,
    /// Whether the last row is one of totals.
    pub has_total: bool,
}

impl TextTable {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, |(_, entries)| entries.len())
    }

    /// The number of rows above any totals.
    fn body_len(&self) -> usize {
        self.len() - usize::from(self.has_total)
    }

    fn rows(&self, spell: impl Fn(&TextCell) -> String) -> impl Iterator<Item = Vec<String>> {
        (0..self.len()).map(move |row| self.columns.iter().map(|(_, e)| spell(&e[row])).collect())
    }

    fn headings(&self, spell: impl Fn(&str) -> String) -> Vec<String> {
        self.columns.iter().map(|(heading, _)| spell(heading)).collect()
    }

    /// For each column, `right` if it holds numbers and `left` if not.
    fn alignments<'a>(&self, left: &'a str, right: &'a str) -> Vec<&'a str> {
        let has_text = |entries: &[TextCell]| {
            entries[..self.body_len()].iter().any(|entry| matches!(entry, TextCell::Text(_)))
        };
        self.columns
            .iter()
            .map(|(_, entries)| if has_text(entries) { left } else { right })
            .collect()
    }

    /// A `tabular` for booktabs; with a caption, inside a `table` that has the `label`.
    pub fn latex(&self, caption: Option<&str>, label: &str, escaper: Escaper) -> String {
        let alignments = self.alignments("l", "r").concat();
        let heading = latex_row(self.headings(|it| escaper.latex(it)));
        let mut rows = Vec::from_iter(self.rows(|cell| escaper.latex_cell(cell)).map(latex_row));
        if self.has_total {
            rows[self.body_len()].insert_str(0, "\\midrule\n");
        }
        let caption = caption.map(|caption| {
            format!(
                "\\caption{{{}}}\n\\label{{tab:{label}}}\n\\smallskip\n",
                escaper.latex(caption)
            )
        });
        if rows.len() > MOST_UNBROKEN_ROWS {
            let rows =
                String::from_iter(rows.iter().map(|row| format!("\\knightlabRow{{{row}}}%\n")));
            let caption = caption.unwrap_or_default();
            let widest = latex_row(self.widest_cells(escaper));
            return format!(
                "{LONG_TABLE_MACROS}\\knightlabTable{{{caption}}}{{{alignments}}}%\n\
                 {{{heading}}}%\n{{{widest}}}{{%\n{rows}}}\n"
            );
        }
        let tabular = format!(
            "\\begin{{tabular}}{{{alignments}}}\n\\toprule\n{heading}\n\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
            String::from_iter(rows.iter().map(|row| format!("{row}\n"))),
        );
        match caption {
            Some(caption) => {
                format!("\\begin{{table}}\n\\centering\n{caption}{tabular}\\end{{table}}\n")
            }
            None => tabular,
        }
    }

    /// Blank space as wide as the longest cell of each column, which lines up a long table's parts.
    fn widest_cells(&self, escaper: Escaper) -> Vec<String> {
        let widest = |(_, cells): &(String, Vec<TextCell>)| {
            let longest = cells.iter().max_by_key(|cell| cell.plain().chars().count());
            format!("\\hphantom{{{}}}", escaper.latex_cell(longest.unwrap_or(&TextCell::Empty)))
        };
        self.columns.iter().map(widest).collect()
    }

    pub fn markdown(&self, caption: Option<&str>, escaper: Escaper) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rows = self.rows(|entry| match entry {
            TextCell::Text(text) => escaper.markdown(text),
            _ => entry.plain(),
        });
        let rule = self.alignments(":--", "--:").into_iter().map(String::from).collect();
        let caption = caption.map(|caption| format!("\nTable: {}\n", escaper.markdown(caption)));
        let lines = [self.headings(|it| escaper.markdown(it)), rule].into_iter().chain(rows);
        lines.map(line).chain(caption).collect()
    }

    pub fn html(&self, escaper: Escaper) -> String {
        let classes = self.alignments("", " class=\"number\"");
        let line = |tag: &str, cells: Vec<String>| {
            let cells = cells
                .iter()
                .zip(&classes)
                .map(|(cell, class)| format!("<{tag}{class}>{cell}</{tag}>"));
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        };
        let rows = self.rows(|entry| escaper.html(&entry.plain()));
        format!(
            "<div class=\"scroll\"><table>\n<thead>{}</thead>\n<tbody>\n{}</tbody>\n</table></div>\n",
            line("th", self.headings(|it| escaper.html(it))),
            rows.map(|cells| line("td", cells)).collect::<String>(),
        )
    }
}

fn latex_row(cells: Vec<String>) -> String {
    format!("{} \\\\", cells.join(" & "))
}
