//! Drawing all of a folder's figures, with one pass over each table.

use std::collections::BTreeSet;

use knightlab_base::{Error, Result, text};

use super::ReportRequest;
use super::block::FigureBlock;
use super::catalog::HEURISTIC_COLUMNS;
use super::outputs::{Content, Figure};
use super::scope::{Scope, is_namesake};
use super::writer::Writer;
use crate::chart::{Chart, Collector, Data, ImageFormat, Palette, Picture, Sheet, Subject};

const PARTIAL: &str = "Partial results: the run is unfinished.";

/// A figure as the report shows it.
pub(super) struct Shown {
    pub caption: String,
    pub picture: Picture,
    pub files: Vec<String>,
}

/// A figure, and the block that asked for it unless it is a default one.
struct PlannedFigure<'a> {
    name: String,
    caption: String,
    block: Option<&'a FigureBlock>,
    sheet: Sheet,
    /// For each subject, the source whose tables it reads, unless it reads them all.
    sources: Vec<Option<String>>,
    /// A fault in one of its tables.
    unreadable: Option<Error>,
}

pub(super) fn write(
    scope: &Scope<'_>,
    request: &ReportRequest<'_>,
    writer: &mut Writer<'_>,
) -> Result<Vec<Shown>> {
    let mut figures = plan(scope, request.partial, writer);
    let tables = figures.iter().flat_map(|planned| {
        planned
            .charts()
            .map(|(place, data)| (planned.sources[place].clone(), data.chart().table.clone()))
    });
    for (source, table) in BTreeSet::from_iter(tables) {
        collect(&mut figures, scope, source.as_deref(), &table)?;
    }
    let mut palette = scope.report.catalog.palette();
    for (_, data) in figures.iter().flat_map(PlannedFigure::charts) {
        data.add_to(&mut palette);
    }
    let mut shown = Vec::new();
    for planned in figures {
        let name = planned.name.clone();
        let block = planned.block;
        let is_sound = planned.unreadable.is_none();
        if is_sound && planned.charts().any(|(_, data)| data.is_empty()) {
            match block {
                Some(_) if request.partial => {}
                Some(_) => writer
                    .notice(format!("the figure {name} has no data: check its table and `where`")),
                None if planned.charts().all(|(_, data)| data.is_empty()) => continue,
                None => {}
            }
        }
        match planned.render(scope, request, &palette, writer) {
            Ok(figure) => shown.push(figure),
            // Nobody asked for it, so it must not fail a run.
            Err(error) if block.is_none() && is_sound => {
                writer.notice(format!("the figure {name} is left out: {error}"));
            }
            Err(error) => writer.fail(blame(error, &name, block)),
        }
    }
    Ok(shown)
}

fn blame(error: Error, name: &str, block: Option<&FigureBlock>) -> Error {
    let error = error.within(format!("figure {name}"));
    block.into_iter().fold(error, |error, block| error.at(&block.place))
}

/// The user's figures, then the default ones that those leave.
fn plan<'a>(scope: &Scope<'a>, partial: bool, writer: &mut Writer<'_>) -> Vec<PlannedFigure<'a>> {
    let blocks = &scope.report.figures;
    let mut figures = Vec::new();
    let defaults = (!scope.report.settings.omits_defaults).then(|| writer.part(scope.defaults()));
    for block in blocks {
        match block.figure(scope) {
            Ok(figure) => figures.push(PlannedFigure::new(figure, Some(block))),
            // What it shows may be yet to come.
            Err(_) if partial => {}
            Err(error) => writer.fail(blame(error, &block.name, Some(block))),
        }
    }
    let is_left =
        |figure: &&Figure| !blocks.iter().any(|block| is_namesake(&block.name, &figure.name));
    let defaults = defaults.flatten().unwrap_or_default().iter().filter(is_left);
    figures.extend(defaults.map(|figure| PlannedFigure::new(figure.clone(), None)));
    figures
}

/// Fills in the charts of one table. A chart that meets a fault drops out, and the others go on.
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
    let mut collectors = Vec::new();
    for (figure, planned) in figures.iter().enumerate() {
        for (place, data) in planned.charts() {
            if data.chart().table == table && planned.sources[place].as_deref() == source {
                collectors.push((figure, place, Collector::new(data.chart().clone(), &reader)));
            }
        }
    }
    while let Some(row) = reader.next_row()? {
        for (.., collector) in &mut collectors {
            if let Ok(Err(error)) = collector.as_mut().map(|collector| collector.add(row)) {
                *collector = Err(error);
            }
        }
    }
    for (figure, place, collector) in collectors {
        match collector {
            Ok(whole) => {
                figures[figure].sheet.subjects[place] = Subject::Chart(whole.finish().into())
            }
            Err(error) => figures[figure].unreadable = Some(error),
        }
    }
    Ok(())
}

impl<'a> PlannedFigure<'a> {
    fn new(figure: Figure, block: Option<&'a FigureBlock>) -> PlannedFigure<'a> {
        let Figure { name, caption, panels, arrangement, .. } = figure;
        let subject = |content| match content {
            Content::Chart(chart) => Subject::Chart(
                Data::empty(Chart { styled_by: Some(HEURISTIC_COLUMNS[0]), ..*chart }).into(),
            ),
            Content::Diagram(diagram) => Subject::Diagram(diagram),
        };
        let (subjects, sources) =
            panels.into_iter().map(|it| (subject(it.content), it.source)).unzip();
        PlannedFigure {
            name,
            caption,
            block,
            sheet: Sheet { subjects, arrangement },
            sources,
            unreadable: None,
        }
    }

    /// Each with its place among the subjects.
    fn charts(&self) -> impl Iterator<Item = (usize, &Data)> {
        self.sheet.subjects.iter().enumerate().filter_map(|(place, subject)| match subject {
            Subject::Chart(data) => Some((place, &**data)),
            Subject::Diagram(_) => None,
        })
    }

    fn render(
        self,
        scope: &Scope<'_>,
        request: &ReportRequest<'_>,
        palette: &Palette,
        writer: &mut Writer<'_>,
    ) -> Result<Shown> {
        self.unreadable.map_or(Ok(()), Err)?;
        let general = &scope.report.settings.print;
        let typeface = &scope.report.settings.typeface;
        let print = self.block.map_or_else(|| general.clone(), |block| block.print.or(general));
        let size = print.size(self.sheet.natural_size(), typeface);
        let picture =
            self.sheet.draw(size, typeface, palette, request.partial.then_some(PARTIAL))?;
        let asked = print.formats();
        let lacking = picture.lacking();
        let mut files = Vec::new();
        for (extension, format) in ImageFormat::NAMED {
            let file = format!("{}.{extension}", self.name);
            let is_there = request.earlier.contains(&file);
            if !(asked.contains(&format) || request.formats.contains(&format) || is_there) {
                continue;
            }
            // A build for a cluster's nodes must still run a file that asks for PDF.
            if let Err(error) = format.available() {
                writer.notice(error.to_string());
                continue;
            }
            if format != ImageFormat::Svg && !lacking.is_empty() {
                let name = &self.name;
                let lacking = text::excerpt(&lacking);
                writer.notice(format!(
                    "the font lacks `{lacking}`, so the figure {name} shows boxes in PDF and PNG; give [figures] the `family` of a font file that has them"
                ));
            }
            writer.write(&file, &picture.encode(format, print.dpi())?);
            files.push(file);
        }
        Ok(Shown { caption: self.caption, picture, files })
    }
}
