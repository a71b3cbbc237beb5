//! A [`Scope`] joins one experiment's blocks to its tables. A figure's panels and fits are looked
//! up in it.
//!
//! A *paper* is an experiment that reads the tables of other experiments, which are its *sources*.

use std::cell::OnceCell;

use knightlab_base::table::TableFile;
use knightlab_base::{Error, Result, text};

use crate::blocks::names::BlockNames;
use crate::catalog::SourceReport;
use crate::fitting::Fitted;
use crate::{Figure, Report, TableFolder};

/// A report together with the tables that it reads. The default figures and the fits are made when
/// they are first needed.
pub(crate) struct Scope<'a> {
    pub report: &'a Report,
    pub folder: TableFolder<'a>,
    defaults: OnceCell<Result<Vec<Figure>>>,
    fits: OnceCell<Vec<Result<Fitted<'a>>>>,
}

/// Whether two names are those of one figure. Case is ignored, as some file systems ignore it.
pub(crate) fn is_same_name(first: &str, second: &str) -> bool {
    first.trim().to_lowercase() == second.trim().to_lowercase()
}

impl<'a> Scope<'a> {
    /// A scope that reads only some of the `files`: those of the experiment of this `name`, and
    /// those of its sources.
    pub fn new(report: &'a Report, name: &str, files: &[TableFile]) -> Scope<'a> {
        let catalog = &report.catalog;
        let is_readable =
            |file: &&TableFile| file.experiment == name || catalog.source(&file.experiment).is_ok();
        let folder =
            TableFolder { files: files.iter().filter(is_readable).cloned().collect(), catalog };
        Scope { report, folder, defaults: OnceCell::new(), fits: OnceCell::new() }
    }

    /// The scope of one of a paper's sources.
    pub fn source(&self, name: &str) -> Result<Scope<'a>> {
        let SourceReport { name, report } = self.report.catalog.source(name)?;
        Ok(Scope::new(report, name, &self.folder.files))
    }

    /// The outcome of each `[[fit]]` block.
    pub fn fits(&self) -> &[Result<Fitted<'a>>] {
        self.fits.get_or_init(|| {
            self.report.fits.iter().map(|block| Fitted::new(block, &self.folder)).collect()
        })
    }

    /// The default figures, with names that are safe and unique.
    pub fn defaults(&self) -> Result<&[Figure]> {
        self.defaults.get_or_init(|| self.make_defaults()).as_deref().map_err(Error::clone)
    }

    fn make_defaults(&self) -> Result<Vec<Figure>> {
        let mut figures = Vec::new();
        for outputs in &self.report.catalog.outputs {
            figures.extend((outputs.figures)(&self.folder)?);
        }
        let mut names_in_use = BlockNames::new(&self.report.catalog);
        for figure in &mut figures {
            figure.name = names_in_use.take_similar(&figure.name);
        }
        Ok(figures)
    }

    pub fn default_figure(&self, name: &str) -> Result<Figure> {
        let defaults = self.defaults()?;
        if let Some(figure) = defaults.iter().find(|figure| is_same_name(&figure.name, name)) {
            return Ok(figure.clone());
        }
        let names: Vec<_> = defaults.iter().map(|figure| &figure.name).collect();
        let near = text::nearest(name, &names).map(|near| format!("did you mean `{near}`? "));
        Err(Error::new("there is no default figure of this name to adjust")
            .fix(format!("{}For a new figure, give x and y", near.unwrap_or_default())))
    }

    /// The figure that a panel names: one of this experiment, or `SOURCE/FIGURE`.
    pub fn panel(&self, name: &str) -> Result<Figure> {
        if let Some((source, name)) = name.split_once('/') {
            let mut figure =
                self.source(source)?.figure(name).map_err(|error| error.within(source))?;
            for panel in &mut figure.panels {
                panel.source.get_or_insert(source.trim().into());
            }
            return Ok(figure);
        }
        // Panels cannot be nested, which also keeps a figure from being its own panel.
        if self
            .report
            .figures
            .iter()
            .any(|block| is_same_name(&block.name, name) && block.has_panels())
        {
            let cause = format!("the panel `{}` has panels itself", text::excerpt(name));
            return Err(Error::new(cause).fix("list those in its place"));
        }
        self.figure(name)
    }

    /// The figure of the block of this name, or else the default one.
    fn figure(&self, name: &str) -> Result<Figure> {
        let blocks = &self.report.figures;
        if let Some(block) = blocks.iter().find(|block| is_same_name(&block.name, name)) {
            return block.figure(self);
        }
        let mut names: Vec<_> = blocks.iter().map(|block| block.name.as_str()).collect();
        names.extend(self.defaults()?.iter().map(|figure| figure.name.as_str()));
        if !self.report.catalog.sources.is_empty() {
            names.push("SOURCE/FIGURE");
        }
        self.default_figure(name).map_err(|_| Error::unknown("figure", name, &names))
    }
}
