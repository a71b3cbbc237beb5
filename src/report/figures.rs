//! Drawing all of a folder's figures, with one pass over each table.

use super::block::FigureBlock;
use super::names::Stems;
use super::outputs::{Content, Figure};
use super::writer::Writer;
use super::{Report, ReportRequest, TableFolder};
use crate::chart::{Collector, Data, Diagram, ImageFormat, Palette, Picture, Size};
use crate::error::{Error, Result};
use crate::text;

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
    subject: Gathered,
}

enum Gathered {
    Chart(Box<Data>),
    Diagram(Diagram),
    Unreadable(Error),
}

pub(super) fn write(
    report: &Report,
    request: &ReportRequest<'_>,
    folder: &TableFolder<'_>,
    writer: &mut Writer<'_>,
) -> Result<Vec<Shown>> {
    let mut figures = plan(report, folder, request.partial, writer);
    for table in folder.names() {
        collect(&mut figures, folder, table)?;
    }
    let palette = Palette::new(
        report.catalog.outputs.series,
        figures.iter().filter_map(PlannedFigure::data).flat_map(Data::series),
    );
    let mut shown = Vec::new();
    for planned in figures {
        let (name, block) = (planned.name.clone(), planned.block);
        let is_sound = !matches!(planned.subject, Gathered::Unreadable(_));
        if planned.data().is_some_and(Data::is_empty) {
            match block {
                Some(_) if request.partial => {}
                Some(_) => writer
                    .notice(format!("the figure {name} has no data: check its table and `where`")),
                None => continue,
            }
        }
        match planned.render(report, request, &palette, writer) {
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
fn plan<'a>(
    report: &'a Report,
    folder: &TableFolder<'_>,
    partial: bool,
    writer: &mut Writer<'_>,
) -> Vec<PlannedFigure<'a>> {
    let mut defaults = Vec::new();
    if report.defaults || report.figures.iter().any(FigureBlock::adjusts_a_default) {
        defaults = writer.part((report.catalog.outputs.figures)(folder)).unwrap_or_default();
    }
    let mut stems = Stems::default();
    defaults.iter_mut().for_each(|figure| figure.name = stems.like(&figure.name));
    let mut figures = Vec::new();
    for block in &report.figures {
        match block.figure(&mut defaults, &report.catalog, folder) {
            Ok(figure) => figures.push(PlannedFigure::new(figure, Some(block))),
            // What it shows may be yet to come.
            Err(_) if partial => {}
            Err(error) => writer.fail(blame(error, &block.name, Some(block))),
        }
    }
    if report.defaults {
        figures.extend(defaults.into_iter().map(|figure| PlannedFigure::new(figure, None)));
    }
    figures
}

/// Fills in the charts of one table. A chart that meets a fault drops out, and the others go on.
fn collect(figures: &mut [PlannedFigure<'_>], folder: &TableFolder<'_>, table: &str) -> Result<()> {
    let figures = figures.iter_mut().filter_map(|planned| {
        let chart = planned.data().map(Data::chart).filter(|chart| chart.table == table)?.clone();
        Some((planned, chart))
    });
    let figures: Vec<_> = figures.collect();
    if figures.is_empty() {
        return Ok(());
    }
    let mut reader = folder.read(table)?;
    let collectors =
        figures.into_iter().map(|(planned, chart)| (planned, Collector::new(chart, &reader)));
    let mut collectors: Vec<_> = collectors.collect();
    while let Some(row) = reader.next_row()? {
        for (_, collector) in &mut collectors {
            if let Ok(Err(error)) = collector.as_mut().map(|collector| collector.add(row)) {
                *collector = Err(error);
            }
        }
    }
    for (planned, collector) in collectors {
        planned.subject =
            collector.map_or_else(Gathered::Unreadable, |c| Gathered::Chart(c.finish().into()));
    }
    Ok(())
}

impl<'a> PlannedFigure<'a> {
    fn new(figure: Figure, block: Option<&'a FigureBlock>) -> PlannedFigure<'a> {
        let subject = match figure.content {
            Content::Chart(chart) => Gathered::Chart(Data::empty(*chart).into()),
            Content::Diagram(diagram) => Gathered::Diagram(diagram),
        };
        PlannedFigure { name: figure.name, caption: figure.caption, block, subject }
    }

    fn data(&self) -> Option<&Data> {
        if let Gathered::Chart(data) = &self.subject { Some(data) } else { None }
    }

    fn render(
        self,
        report: &Report,
        request: &ReportRequest<'_>,
        palette: &Palette,
        writer: &mut Writer<'_>,
    ) -> Result<Shown> {
        let general = &report.print;
        let print = self.block.map_or_else(|| general.clone(), |block| block.print.or(general));

        let note = request.partial.then_some(PARTIAL);
        let picture = match self.subject {
            Gathered::Chart(data) => data.draw(print.size(Size::SINGLE), palette, note),
            Gathered::Diagram(diagram) => diagram.draw(print.size(diagram.natural_size()), note),
            Gathered::Unreadable(error) => Err(error),
        }?;
        let asked = print.formats();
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
            if format != ImageFormat::Svg && !picture.lacking.is_empty() {
                let (name, lacking) = (&self.name, text::excerpt(&picture.lacking));
                writer.notice(format!(
                    "the built-in font lacks `{lacking}`, so the figure {name} shows boxes in PDF and PNG; use SVG or other words"
                ));
            }
            writer.write(&file, &picture.encode(format, print.dpi())?);
            files.push(file);
        }
        Ok(Shown { caption: self.caption, picture, files })
    }
}
