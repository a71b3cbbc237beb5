//! Drawing all of a folder's figures, with one pass over each table.

use super::block::FigureBlock;
use super::gallery::{Content, Figure};
use super::names::Stems;
use super::output::Output;
use super::{Folder, Publication, Request};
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
struct Job<'a> {
    name: String,
    caption: String,

    block: Option<&'a FigureBlock>,
    subject: Subject,
}

enum Subject {
    Chart(Box<Data>),
    Diagram(Diagram),
    Unreadable(Error),
}

pub(super) fn publish(
    publication: &Publication,
    request: &Request<'_>,
    folder: &Folder<'_>,
    output: &mut Output<'_>,
) -> Result<Vec<Shown>> {
    let mut jobs = plan(publication, folder, request.partial, output);
    for table in folder.names() {
        collect(&mut jobs, folder, table)?;
    }
    let palette = Palette::new(
        publication.gallery.series,
        jobs.iter().filter_map(Job::data).flat_map(Data::series),
    );
    let mut shown = Vec::new();
    for job in jobs {
        let (name, block) = (job.name.clone(), job.block);
        let is_sound = !matches!(job.subject, Subject::Unreadable(_));
        if job.data().is_some_and(Data::is_empty) {
            match block {
                Some(_) if request.partial => {}
                Some(_) => output
                    .notice(format!("the figure {name} has no data: check its table and `where`")),
                None => continue,
            }
        }
        match job.render(publication, request, &palette, output) {
            Ok(figure) => shown.push(figure),
            // Nobody asked for it, so it must not fail a run.
            Err(error) if block.is_none() && is_sound => {
                output.notice(format!("the figure {name} is left out: {error}"));
            }
            Err(error) => output.fail(blame(error, &name, block)),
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
    publication: &'a Publication,
    folder: &Folder<'_>,
    partial: bool,
    output: &mut Output<'_>,
) -> Vec<Job<'a>> {
    let mut defaults = Vec::new();
    if publication.defaults || publication.figures.iter().any(FigureBlock::adjusts_a_default) {
        defaults = output.part((publication.gallery.figures)(folder)).unwrap_or_default();
    }
    let mut stems = Stems::default();
    defaults.iter_mut().for_each(|figure| figure.name = stems.like(&figure.name));
    let mut jobs = Vec::new();
    for block in &publication.figures {
        match block.figure(&mut defaults, publication.gallery, folder) {
            Ok(figure) => jobs.push(Job::new(figure, Some(block))),
            // What it shows may be yet to come.
            Err(_) if partial => {}
            Err(error) => output.fail(blame(error, &block.name, Some(block))),
        }
    }
    if publication.defaults {
        jobs.extend(defaults.into_iter().map(|figure| Job::new(figure, None)));
    }
    jobs
}

/// Fills in the charts of one table. A chart that meets a fault drops out, and the others go on.
fn collect(jobs: &mut [Job<'_>], folder: &Folder<'_>, table: &str) -> Result<()> {
    let jobs = jobs.iter_mut().filter_map(|job| {
        let chart = job.data().map(Data::chart).filter(|chart| chart.table == table)?.clone();
        Some((job, chart))
    });
    let jobs: Vec<_> = jobs.collect();
    if jobs.is_empty() {
        return Ok(());
    }
    let mut reader = folder.read(table)?;
    let collectors = jobs.into_iter().map(|(job, chart)| (job, Collector::new(chart, &reader)));
    let mut collectors: Vec<_> = collectors.collect();
    while let Some(row) = reader.next_row()? {
        for (_, collector) in &mut collectors {
            if let Ok(Err(error)) = collector.as_mut().map(|collector| collector.add(row)) {
                *collector = Err(error);
            }
        }
    }
    for (job, collector) in collectors {
        job.subject =
            collector.map_or_else(Subject::Unreadable, |c| Subject::Chart(c.finish().into()));
    }
    Ok(())
}

impl<'a> Job<'a> {
    fn new(figure: Figure, block: Option<&'a FigureBlock>) -> Job<'a> {
        let subject = match figure.content {
            Content::Chart(chart) => Subject::Chart(Data::empty(*chart).into()),
            Content::Diagram(diagram) => Subject::Diagram(diagram),
        };
        Job { name: figure.name, caption: figure.caption, block, subject }
    }

    fn data(&self) -> Option<&Data> {
        if let Subject::Chart(data) = &self.subject { Some(data) } else { None }
    }

    fn render(
        self,
        publication: &Publication,
        request: &Request<'_>,
        palette: &Palette,
        output: &mut Output<'_>,
    ) -> Result<Shown> {
        let general = &publication.print;
        let print = self.block.map_or_else(|| general.clone(), |block| block.print.or(general));

        let note = request.partial.then_some(PARTIAL);
        let picture = match self.subject {
            Subject::Chart(data) => data.draw(print.size(Size::SINGLE), palette, note),
            Subject::Diagram(diagram) => diagram.draw(print.size(diagram.natural_size()), note),
            Subject::Unreadable(error) => Err(error),
        }?;
        let asked = print.formats();
        let mut files = Vec::new();
        for (extension, format) in ImageFormat::ALL {
            let file = format!("{}.{extension}", self.name);
            let is_there = request.earlier.contains(&file);
            if !(asked.contains(&format) || request.formats.contains(&format) || is_there) {
                continue;
            }
            // A build for a cluster's nodes must still run a file that asks for PDF.
            if let Err(error) = format.available() {
                output.notice(error.to_string());
                continue;
            }
            if format != ImageFormat::Svg && !picture.lacking.is_empty() {
                let (name, lacking) = (&self.name, text::excerpt(&picture.lacking));
                output.notice(format!(
                    "the built-in font lacks `{lacking}`, so the figure {name} shows boxes in PDF and PNG; use SVG or other words"
                ));
            }
            output.write(&file, &picture.encode(format, print.dpi())?);
            files.push(file);
        }
        Ok(Shown { caption: self.caption, picture, files })
    }
}
