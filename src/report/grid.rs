//! A small table that is ready to be set, and its spelling in LaTeX, Markdown and HTML.

use super::digits::TextCell;
use super::escape;

/// Columns of equal length, each under its heading.
pub(super) struct TextTable {
    pub columns: Vec<(String, Vec<TextCell>)>,
}

impl TextTable {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, |(_, entries)| entries.len())
    }

    fn rows(&self, spell: impl Fn(&TextCell) -> String) -> impl Iterator<Item = Vec<String>> {
        (0..self.len()).map(move |row| self.columns.iter().map(|(_, e)| spell(&e[row])).collect())
    }

    fn headings(&self, spell: fn(&str) -> String) -> Vec<String> {
        self.columns.iter().map(|(heading, _)| spell(heading)).collect()
    }

    /// For each column, `right` if it holds numbers and `left` if not.
    fn alignments<'a>(&self, left: &'a str, right: &'a str) -> Vec<&'a str> {
        let has_text =
            |entries: &[TextCell]| entries.iter().any(|entry| matches!(entry, TextCell::Text(_)));
        self.columns
            .iter()
            .map(|(_, entries)| if has_text(entries) { left } else { right })
            .collect()
    }

    /// A `tabular` for booktabs; with a caption, inside a `table` that has the `label`.
    pub fn latex(&self, caption: Option<&str>, label: &str) -> String {
        let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
        let rows = self.rows(|entry| match entry {
            TextCell::Empty => "--".into(),
            TextCell::Text(text) => escape::latex(text),
            TextCell::Number(number) => {
                let number = number.replace(',', "{,}").replace('%', "\\%");
                format!("${}$", number.replace('<', "{<}").replace('>', "{>}").replace('-', "{-}"))
            }
        });
        let tabular = format!(
            "\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
            self.alignments("l", "r").concat(),
            line(self.headings(escape::latex)),
            rows.map(line).collect::<String>(),
        );
        match caption.map(escape::latex) {
            Some(caption) => format!(
                "\\begin{{table}}\n\\centering\n\\caption{{{caption}}}\n\\label{{tab:{label}}}\n\\smallskip\n{tabular}\\end{{table}}\n"
            ),
            None => tabular,
        }
    }

    pub fn markdown(&self, caption: Option<&str>) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rows = self.rows(|entry| match entry {
            TextCell::Empty => "–".into(),
            TextCell::Text(text) => escape::markdown(text),
            TextCell::Number(number) => number.replace('-', "−"),
        });
        let rule = self.alignments(":--", "--:").into_iter().map(String::from).collect();
        let caption = caption.map(|caption| format!("\nTable: {}\n", escape::markdown(caption)));
        let lines = [self.headings(escape::markdown), rule].into_iter().chain(rows);
        lines.map(line).chain(caption).collect()
    }

    pub fn html(&self) -> String {
        let classes = self.alignments("", " class=\"number\"");
        let line = |tag: &str, cells: Vec<String>| {
            let cells = cells
                .iter()
                .zip(&classes)
                .map(|(cell, class)| format!("<{tag}{class}>{cell}</{tag}>"));
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        };
        let rows = self.rows(|entry| match entry {
            TextCell::Empty => "–".into(),
            TextCell::Text(text) => escape::html(text),
            TextCell::Number(number) => escape::html(&number.replace('-', "−")),
        });
        format!(
            "<div class=\"scroll\"><table>\n<thead>{}</thead>\n<tbody>\n{}</tbody>\n</table></div>\n",
            line("th", self.headings(escape::html)),
            rows.map(|cells| line("td", cells)).collect::<String>(),
        )
    }
}
