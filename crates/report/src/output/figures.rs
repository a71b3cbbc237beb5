//! Drawing all of a folder's figures, with one pass over each table.

use std::collections::BTreeSet;

use knightlab_base::{Error, Result, text};

use crate::blocks::figure::FigureBlock;
use crate::blocks::print::FigureSettings;
use crate::catalog::outputs::FigureContent;
use crate::catalog::scope::{self, Scope};
use crate::chart::{Chart, Collector, Data, ImageFormat, Palette, Picture, Sheet, Subject};
use crate::output::writer::ReportWriter;
use crate::{Figure, Report, ReportRequest, Vocabulary};

const PARTIAL: &str = "Partial results: the run is unfinished.";

/// A figure as the report shows it.
pub(crate) struct DrawnFigure {
    pub caption: String,
    pub picture: Picture,
    pub files: Vec<String>,
}

/// A figure on its way to being drawn.
struct PlannedFigure<'a> {
    name: String,
    caption: String,
    /// The block that asked for it, unless it is a default figure.
    block: Option<&'a FigureBlock>,
    sheet: Sheet,
    /// For each subject of the sheet, the source whose tables it reads, unless it reads them all.
    sources: Vec<Option<String>>,
    /// An error that one of its charts met in its table.
    read_error: Option<Error>,
}

/// Gathers the data of one chart of one figure.
struct ChartCollector {
    figure: usize,
    subject: usize,
    collector: Result<Collector>,
}

/// Draws every figure and writes its files. It fails only if a table cannot be read at all; other
/// errors go to the `writer`.
pub(crate) fn write(
    scope: &Scope<'_>,
    request: &ReportRequest<'_>,
    writer: &mut ReportWriter<'_>,
) -> Result<Vec<DrawnFigure>> {
    let mut figures = plan(scope, request, writer);
    let mut tables = BTreeSet::new();
    for planned in &figures {
        for (subject, data) in planned.charts() {
            tables.insert((planned.sources[subject].clone(), data.chart().table.clone()));
        }
    }
    for (source, table) in tables {
        collect(&mut figures, scope, source.as_deref(), &table)?;
    }

    let mut palette = scope.report.catalog.palette();
    for (_, data) in figures.iter().flat_map(PlannedFigure::charts) {
        data.add_to(&mut palette);
    }

    let mut drawn = Vec::new();
    for planned in &figures {
        let PlannedFigure { name, block, .. } = planned;
        if let Some(error) = &planned.read_error {
            writer.fail(blame(error.clone(), name, *block));
            continue;
        }
        let chart_count = planned.charts().count();
        let empty_count = planned.charts().filter(|(_, data)| data.is_empty()).count();
        if empty_count > 0 && block.is_some() && !request.partial {
            writer.notice(format!("the figure {name} has no data: check its table and `where`"));
        }
        if empty_count > 0 && block.is_none() && empty_count == chart_count {
            continue;
        }
        match planned.render(scope, request, &palette, writer) {
            Ok(figure) => drawn.push(figure),
            // Nobody asked for a default figure, so it must not fail a run.
            Err(error) if block.is_none() => {
                writer.notice(format!("the figure {name} is left out: {error}"))
            }
            Err(error) => writer.fail(blame(error, name, *block)),
        }
    }
    Ok(drawn)
}

/// Adds the name of a figure to an error, and the place of its block if it has one.
fn blame(error: Error, name: &str, block: Option<&FigureBlock>) -> Error {
    let error = error.within(format!("figure {name}"));
    match block {
        Some(block) => error.at(&block.place),
        None => error,
    }
}

/// The user's figures, then the default ones whose names no block has taken.
fn plan<'a>(
    scope: &Scope<'a>,
    request: &ReportRequest<'_>,
    writer: &mut ReportWriter<'_>,
) -> Vec<PlannedFigure<'a>> {
    let Report { figures: blocks, settings, catalog, .. } = scope.report;
    let mut defaults: &[Figure] = &[];
    if !settings.omits_defaults {
        defaults = writer.keep_error(scope.defaults()).unwrap_or_default();
    }

    let mut figures = Vec::new();
    for block in blocks {
        match block.figure(scope) {
            Ok(figure) => figures.push(PlannedFigure::new(figure, Some(block), catalog.vocabulary)),
            // What it shows may be yet to come.
            Err(_) if request.partial => {}
            Err(error) => writer.fail(blame(error, &block.name, Some(block))),
        }
    }
    for figure in defaults {
        if !blocks.iter().any(|block| scope::is_same_name(&block.name, &figure.name)) {
            figures.push(PlannedFigure::new(figure.clone(), None, catalog.vocabulary));
        }
    }
    figures
}

/// Fills in the charts of one table. A chart that meets an error drops out, and the others go on.
fn collect(
    figures: &mut [PlannedFigure<'_>],
    scope: &Scope<'_>,
    source: Option<&str>,
    table: &str,
) -> Result<()> {
    let source_scope = source.map(|source| scope.source(source)).transpose()?;
    let folder = &source_scope.as_ref().unwrap_or(scope).folder;
    if !folder.has(table) {
        return Ok(());
    }
    let mut reader = folder.read(table)?;
    let mut charts = Vec::new();
    for (figure, planned) in figures.iter().enumerate() {
        for (subject, data) in planned.charts() {
            if data.chart().table == table && planned.sources[subject].as_deref() == source {
                let collector = Collector::new(data.chart().clone(), &reader);
                charts.push(ChartCollector { figure, subject, collector });
            }
        }
    }

    while let Some(row) = reader.next_row()? {
        for chart in &mut charts {
            if let Ok(collector) = &mut chart.collector
                && let Err(error) = collector.add(row)
            {
                chart.collector = Err(error);
            }
        }
    }

    for chart in charts {
        let planned = &mut figures[chart.figure];
        match chart.collector {
            Ok(collector) => {
                planned.sheet.subjects[chart.subject] = Subject::Chart(collector.finish().into())
            }
            Err(error) => planned.read_error = Some(error),
        }
    }
    Ok(())
}

impl<'a> PlannedFigure<'a> {
    /// Its charts have no data yet.
    fn new(
        figure: Figure,
        block: Option<&'a FigureBlock>,
        vocabulary: &Vocabulary,
    ) -> PlannedFigure<'a> {
        let Figure { name, caption, panels, arrangement, .. } = figure;
        let styled_by = vocabulary.styled_columns.first().copied();
        let mut sheet = Sheet { subjects: Vec::new(), arrangement };
        let mut sources = Vec::new();
        for panel in panels {
            sheet.subjects.push(match panel.content {
                FigureContent::Chart(chart) => {
                    Subject::Chart(Data::empty(Chart { styled_by, ..*chart }).into())
                }
                FigureContent::Diagram(diagram) => Subject::Diagram(diagram),
            });
            sources.push(panel.source);
        }
        PlannedFigure { name, caption, block, sheet, sources, read_error: None }
    }

    /// The data of each chart, with its index among the sheet's subjects.
    fn charts(&self) -> impl Iterator<Item = (usize, &Data)> {
        self.sheet.subjects.iter().enumerate().filter_map(|(index, subject)| match subject {
            Subject::Chart(data) => Some((index, &**data)),
            Subject::Diagram(_) => None,
        })
    }

    /// Draws it, and writes a file in each format that is wanted.
    fn render(
        &self,
        scope: &Scope<'_>,
        request: &ReportRequest<'_>,
        palette: &Palette,
        writer: &mut ReportWriter<'_>,
    ) -> Result<DrawnFigure> {
        let FigureSettings { print: general, typeface, .. } = &scope.report.settings;
        let print = match self.block {
            Some(block) => block.print.or(general),
            None => general.clone(),
        };
        let size = print.size(self.sheet.natural_size(), typeface);
        let picture =
            self.sheet.draw(size, typeface, palette, request.partial.then_some(PARTIAL))?;

        let name = &self.name;
        let lacking = picture.lacking();
        let mut files = Vec::new();
        for (extension, format) in ImageFormat::NAMED {
            let file = format!("{name}.{extension}");
            let is_wanted = print.formats().contains(&format)
                || request.formats.contains(&format)
                || request.earlier.contains(&file);
            if !is_wanted {
                continue;
            }
            // A build for a cluster's nodes must still run a file that asks for PDF.
            if let Err(error) = format.available() {
                writer.notice(error.to_string());
                continue;
            }
            if format != ImageFormat::Svg && !lacking.is_empty() {
                let lacking = text::excerpt(&lacking);
                writer.notice(format!(
                    "the font lacks `{lacking}`, so the figure {name} shows boxes in PDF and PNG; \
                     give [figures] the `family` of a font file that has them"
                ));
            }
            writer.write(&file, &picture.encode(format, print.dpi())?);
            files.push(file);
        }
        Ok(DrawnFigure { caption: self.caption.clone(), picture, files })
    }
}
