//! Charts of tables with more heuristics than a legend can hold, or with parameters.

use knightlab_base::Result;
use knightlab_report::chart::{Chart, Combine, Y};
use knightlab_report::{Figure, TableFolder};

use super::boards::PieceBoards;
use crate::charts::FolderBoards;

/// More heuristics than this are ranked, instead of being drawn as series.
const MOST_SERIES: usize = 12;

/// How many of the best heuristics a ranking shows.
const MOST_RANKED: usize = 15;

/// A quantity of which more is better, in a table with a row for each board and heuristic.
pub(crate) struct Merit<'a> {
    pub table: &'a str,
    pub y: Y,
    pub label: &'a str,
    pub is_logarithmic: bool,
    /// A condition on the rows that count towards a mean.
    pub row_filter: &'a str,
}

impl Merit<'_> {
    /// The best heuristics, under the name `figure`, or `None` if they are few enough to be drawn
    /// as series.
    pub fn ranking(&self, figure: &str, folder: &TableFolder<'_>) -> Result<Option<Vec<Figure>>> {
        let count = folder.distinct(self.table, ["heuristic"])?.len();
        if count <= MOST_SERIES {
            return Ok(None);
        }
        let chart =
            Chart::intervals(self.table, "heuristic").y(self.y.clone()).labels("", self.label);
        let caption = format!("The best {} of {count} heuristics", MOST_RANKED.min(count));
        self.by_piece(figure, &caption, chart.highest(MOST_RANKED), folder).map(Some)
    }

    /// The quantity against the first one or two parameters that vary, if any does.
    pub fn against_parameters(&self, folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
        let mut varying_parameters = Vec::new();
        for name in folder.parameters() {
            let values = folder.distinct(self.table, [name])?;
            if values.iter().filter(|[value]| !value.is_empty()).count() > 1 {
                varying_parameters.push(name);
            }
        }
        let chart = match varying_parameters[..] {
            [] => return Ok(Vec::new()),
            [only] => Chart::line(self.table, only).y(self.y.clone()).labels(only, self.label),
            [x, y, ..] => Chart::heat_map(self.table, x, y, &self.y.value).value_label(self.label),
        };
        self.by_piece("parameters", "The rules that have each value", chart, folder)
    }

    /// A figure of the `chart` for each piece, whose values are means over that piece's boards.
    fn by_piece(
        &self,
        figure: &str,
        caption: &str,
        chart: Chart,
        folder: &TableFolder<'_>,
    ) -> Result<Vec<Figure>> {
        let mut chart = chart.filter(self.row_filter).combine(Combine::Mean);
        chart.values_axis().log = self.is_logarithmic;
        let mut figures = Vec::new();
        for group in PieceBoards::all(&folder.boards(self.table)?) {
            let scope = match &group.boards[..] {
                [only] => format!("on {only}"),
                boards => format!("averaged over {} boards", boards.len()),
            };
            let caption = format!("{caption}, {scope}.");
            figures.push(Figure::chart(group.name(figure), caption, group.select(chart.clone())));
        }
        Ok(figures)
    }
}
