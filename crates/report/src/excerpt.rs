//! Finding the rows and columns that a typeset table shows: grouped, sorted, totalled and spread.

use knightlab_base::table::{Filter, Reader, Row, Term};
use knightlab_base::{Error, Result, text};

use super::Catalog;
use super::digits::TextCell;
use super::grid::TextTable;
use super::quantity::{Finding, Gauge, Quantity, Tally};

pub(super) const MAX_ROWS: usize = 5000;
const MAX_COLUMNS: usize = 100;

/// What a column has in the row of totals.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ColumnTotal {
    /// Itself over all the rows, if it is a total; or else the row's total, if that suits it.
    Usual,
    None,
    /// By the name of a total, such as `sum`.
    Of(&'static str),
}

#[derive(Clone)]
pub(super) struct Heading {
    pub quantity: Quantity,
    pub label: String,
    pub total: ColumnTotal,
}

impl Heading {
    pub fn of(quantity: Quantity) -> Heading {
        Heading { label: quantity.value.clone(), quantity, total: ColumnTotal::Usual }
    }
}

pub(super) struct TotalRow {
    pub label: Option<String>,
    pub usual: Option<&'static str>,
}

impl TotalRow {
    /// The user's label, or else a word that is true of all its cells.
    fn label(&self, headings: &[Heading], gauges: &[Gauge]) -> &str {
        let is_mixed = headings.iter().zip(gauges).any(|(heading, gauge)| {
            gauge.is_total()
                || matches!(heading.total, ColumnTotal::Of(own) if Some(own) != self.usual)
        });
        match (&self.label, self.usual) {
            (Some(label), _) => label,
            (None, Some("sum")) if !is_mixed => "Total",
            (None, Some("mean")) if !is_mixed => "Mean",
            _ => "All",
        }
    }
}

/// Which rows and columns of a table are shown. If a column is a total, the rows that agree in the
/// others become one.
#[derive(Default)]
pub(super) struct Excerpt {
    pub table: String,
    /// Every column, if there are none.
    pub columns: Vec<Heading>,
    pub filter: Option<String>,
    pub sort: Option<String>,
    pub descending: bool,
    pub limit: Option<usize>,
    /// The last column becomes one for each value of this.
    pub across: Option<String>,
    pub total: Option<TotalRow>,
}

/// A row that is shown: a cell for each column and then one to sort by, and what it is spread by.
struct Line<Cell> {
    cells: Vec<Cell>,
    group: String,
}

impl Excerpt {
    pub fn grid(&self, mut table: Reader, catalog: &Catalog) -> Result<TextTable> {
        let plain = |name: &String| Quantity::plain(name.clone(), catalog);
        let headings = if self.columns.is_empty() {
            table
                .names()
                .iter()
                .filter(|name| !name.is_empty())
                .map(plain)
                .map(Heading::of)
                .collect()
        } else {
            self.columns.clone()
        };
        let rank = plain(self.sort.as_ref().unwrap_or(&"0".into()));
        let quantities = headings.iter().map(|heading| &heading.quantity).chain([&rank]);
        let gauges = quantities.map(|it| it.open(&table)).collect::<Result<Vec<_>>>()?;
        let mut totals = self.totals(&headings, &gauges, &table, catalog)?;
        let mut lines = self.read(&mut table, &gauges, &mut totals)?;
        let body = lines.len();
        lines.extend(totals.finish()?);
        let has_total = lines.len() > body;
        let columns =
            headings.iter().enumerate().map(|(index, Heading { quantity, label, .. })| {
                let findings: Vec<_> = lines.iter().map(|line| &line.cells[index]).collect();
                // The mean of counts must not give them decimals.
                let are_counts =
                    findings[..body].iter().all(|it| it.band.is_none() && !it.cell.contains('.'));
                let (first, rest) = findings.split_at(if are_counts { body } else { lines.len() });
                (
                    label.clone(),
                    [first, rest].map(|part| quantity.digits.spell_column(part)).concat(),
                )
            });
        let mut grid = TextTable { columns: columns.collect(), has_total };
        if self.across.is_some() {
            grid = spread(grid, &lines, body)?;
        }
        if let Some((total, cell)) =
            self.total.as_ref().filter(|_| has_total).zip(grid.columns[0].1.last_mut())
        {
            *cell = TextCell::Text(total.label(&headings, &gauges).into());
        }
        Ok(grid)
    }

    fn totals(
        &self,
        headings: &[Heading],
        gauges: &[Gauge],
        table: &Reader,
        catalog: &Catalog,
    ) -> Result<Totals> {
        let Some(TotalRow { usual, .. }) = &self.total else { return Ok(Totals::default()) };
        // The first column holds the row's label, and those before a spread one name their rows.
        let first = if self.across.is_some() { headings.len() - 1 } else { 1 };
        let gauge = |(place, Heading { quantity, total, .. }): (usize, &Heading)| {
            let quantity = match (total, usual) {
                (ColumnTotal::None, _) => return Ok(None),
                _ if place < first => return Ok(None),
                _ if gauges[place].is_total() => quantity.clone(),
                (ColumnTotal::Of(total), _) => quantity.totalled(total),
                (_, Some("sum"))
                    if !catalog.vocabulary.has_sum(&quantity.value, &self.table, table.names()) =>
                {
                    return Ok(None);
                }
                (_, Some(total)) if !quantity.digits.as_text => quantity.totalled(total),
                _ => return Ok(None),
            };
            Ok(Some((quantity.open(table)?, *total != ColumnTotal::Usual)))
        };
        let gauges = headings.iter().enumerate().map(gauge).collect::<Result<Vec<_>>>()?;
        if gauges.iter().all(Option::is_none) {
            if *usual == Some("sum") {
                return Ok(Totals::default());
            }
            return Err(Error::new("no column after the first has a total")
                .fix("write total = \"sum\" or total = \"mean\", for the table or for a column"));
        }
        Ok(Totals { gauges, lines: Vec::new() })
    }

    fn read(
        &self,
        table: &mut Reader,
        gauges: &[Gauge],
        totals: &mut Totals,
    ) -> Result<Vec<Line<Finding>>> {
        let filter = Filter::new(&self.filter, table)?;
        let across = self.across.as_ref().map(|source| Term::new(source, table)).transpose()?;
        let is_grouped = gauges.iter().any(Gauge::is_total);
        let finish = |Line { cells, group }: Line<Tally>| {
            let cells = gauges.iter().zip(&cells).map(|(gauge, tally)| gauge.finish(tally));
            Ok(Line { cells: cells.collect::<Result<_>>()?, group })
        };
        let mut lines = Vec::new();
        let mut open = Vec::<Line<Tally>>::new();
        while let Some(row) = table.next_row()? {
            if !filter.keeps(row)? {
                continue;
            }
            let group = across.as_ref().map_or(Ok("".into()), |term| term.text(row))?.into_owned();
            totals.add(&group, row)?;
            let mut line =
                Line { cells: gauges.iter().map(Gauge::begin).collect::<Vec<_>>(), group };
            line.add(gauges, row)?;
            if !is_grouped {
                lines.push(finish(line)?);
            } else if let Some(known) = open.iter_mut().rfind(|known| known.is_like(&line)) {
                if !known.agrees(&line, gauges.len() - 1) {
                    return Err(Error::new(
                        "the rows that are shown as one differ in what they are sorted by",
                    )
                    .fix("sort by a total, as in sort = \"mean(rate)\""));
                }
                known.add(gauges, row)?;
            } else {
                open.push(line);
            }
            match self.limit.filter(|_| !is_grouped) {
                Some(limit) if self.sort.is_none() && lines.len() == limit => break,
                Some(limit) if lines.len() > 2 * limit => self.arrange(&mut lines),
                None if lines.len() + open.len() > MAX_ROWS => {
                    return Err(too_many(MAX_ROWS, "rows"));
                }
                _ => {}
            }
        }
        lines.extend(open.into_iter().map(finish).collect::<Result<Vec<_>>>()?);
        self.arrange(&mut lines);
        Ok(lines)
    }

    /// Sorts the lines, keeping equal ones in the table's order and missing ones last, and cuts them.
    fn arrange(&self, lines: &mut Vec<Line<Finding>>) {
        lines.sort_by(|a, b| {
            let [a, b] = [a, b].map(|line| &line.cells[line.cells.len() - 1]);
            let order = a.sort_order(b);
            let order = if self.descending { order.reverse() } else { order };
            a.sort_class().cmp(&b.sort_class()).then(order)
        });
        lines.truncate(self.limit.unwrap_or(usize::MAX));
    }
}

impl Line<Tally> {
    fn add(&mut self, gauges: &[Gauge], row: Row<'_>) -> Result<()> {
        gauges.iter().zip(&mut self.cells).try_for_each(|(gauge, tally)| gauge.add(tally, row))
    }

    /// Whether they agree in all the columns that are not totals.
    fn is_like(&self, other: &Line<Tally>) -> bool {
        self.group == other.group
            && (0..self.cells.len() - 1).all(|place| self.agrees(other, place))
    }

    fn agrees(&self, other: &Line<Tally>, place: usize) -> bool {
        match (&self.cells[place], &other.cells[place]) {
            (Tally::Cell(Some(a)), Tally::Cell(Some(b))) => a.has_value_of(b),
            _ => true,
        }
    }
}

/// The row of totals, with a line for each value of `across`.
#[derive(Default)]
struct Totals {
    /// For each column that has a total, and whether it asked for that itself.
    gauges: Vec<Option<(Gauge, bool)>>,
    lines: Vec<Line<Option<Tally>>>,
}

impl Totals {
    fn add(&mut self, group: &str, row: Row<'_>) -> Result<()> {
        if !self.gauges.is_empty() && !self.lines.iter().any(|line| line.group == group) {
            let cells = self.gauges.iter().map(|it| Some(it.as_ref()?.0.begin())).collect();
            self.lines.push(Line { cells, group: group.into() });
        }
        let cells = self
            .lines
            .iter_mut()
            .filter(|line| line.group == group)
            .flat_map(|line| &mut line.cells);
        for (cell, gauge) in cells.zip(&self.gauges) {
            let Some((tally, (gauge, is_asked))) = cell.as_mut().zip(gauge.as_ref()) else {
                continue;
            };
            match gauge.add(tally, row) {
                // A column of text has none.
                Err(_) if !is_asked => *cell = None,
                added => added?,
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Vec<Line<Finding>>> {
        let finding = |(cell, gauge): (Option<Tally>, &Option<(Gauge, bool)>)| match cell
            .zip(gauge.as_ref())
        {
            Some((tally, (gauge, _))) => gauge.finish(&tally),
            None => Ok(Finding::default()),
        };
        let line = |Line { cells, group }: Line<Option<Tally>>| {
            Ok(Line {
                cells: cells.into_iter().zip(&self.gauges).map(finding).collect::<Result<_>>()?,
                group,
            })
        };
        self.lines.into_iter().map(line).collect()
    }
}

fn too_many(limit: usize, what: &str) -> Error {
    Error::new(format!("a typeset table has at most {} {what}", text::grouped(limit)))
        .fix("keep fewer with `where` or `limit`")
}

/// Makes a column of the grid's last for each group, and one row of the lines that agree before it.
/// The lines after the `body` are totals.
fn spread(mut grid: TextTable, lines: &[Line<Finding>], body: usize) -> Result<TextTable> {
    let (_, values) = grid.columns.pop().expect("`across` was checked to have two columns");
    let name = |index: usize| {
        (
            index < body,
            lines[index].cells[..grid.columns.len()]
                .iter()
                .map(|it| it.cell.as_str())
                .collect::<Vec<_>>(),
        )
    };
    let names: Vec<_> = (0..lines.len()).map(name).collect();
    let mut firsts: Vec<usize> = Vec::new();
    let mut groups: Vec<(&str, Vec<Option<TextCell>>)> = Vec::new();
    for (index, (line, value)) in lines.iter().zip(values).enumerate() {
        let row = firsts.iter().rposition(|&first| names[first] == names[index]);
        let row = row.unwrap_or_else(|| (firsts.len(), firsts.push(index)).0);
        let column = groups.iter().position(|(group, _)| *group == line.group);
        let column = column.unwrap_or_else(|| {
            (groups.len(), groups.push((&line.group, vec![None; lines.len()]))).0
        });
        if column == MAX_COLUMNS {
            return Err(too_many(MAX_COLUMNS, "columns"));
        }
        if groups[column].1[row].replace(value).is_some() {
            let cell = text::excerpt(&format!("{}, {}", names[index].1.join(", "), line.group));
            return Err(Error::new(format!("several rows give a value for `{cell}`"))
                .fix("keep one with `where`, add a column that tells them apart, or show their mean(...)"));
        }
    }
    for (_, entries) in &mut grid.columns {
        *entries = firsts.iter().map(|&first| entries[first].clone()).collect();
    }
    grid.columns.extend(groups.into_iter().map(|(group, entries)| {
        let entries = entries.into_iter().take(firsts.len()).map(|e| e.unwrap_or(TextCell::Empty));
        (group.into(), entries.collect())
    }));
    Ok(grid)
}
