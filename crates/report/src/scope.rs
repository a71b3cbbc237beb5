//! One experiment's blocks with its tables: where a figure's panels and fits are looked up.

use std::cell::OnceCell;

use knightlab_base::table::TableFile;
use knightlab_base::{Error, Result, text};

use super::fitting::Fitted;
use super::names::Stems;
use super::outputs::Figure;
use super::{Report, TableFolder};

pub(super) struct Scope<'a> {
    pub report: &'a Report,
    pub folder: TableFolder<'a>,
    defaults: OnceCell<Result<Vec<Figure>>>,
    fits: OnceCell<Vec<Result<Fitted<'a>>>>,
}

/// Some file systems ignore letter case, so figures' names do.
pub(super) fn is_namesake(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

impl<'a> Scope<'a> {
    /// Of the `files`, it reads those of the experiment of this `name`, and those of its sources.
    pub fn new(report: &'a Report, name: &str, files: &[TableFile]) -> Scope<'a> {
        let catalog = &report.catalog;
        let own = files
            .iter()
            .filter(|it| it.experiment == name || catalog.source(&it.experiment).is_ok());
        let folder = TableFolder { files: own.cloned().collect(), catalog };
        Scope { report, folder, defaults: OnceCell::new(), fits: OnceCell::new() }
    }

    /// That of one of a paper's sources.
    pub fn source(&self, name: &str) -> Result<Scope<'a>> {
        let (name, report) = self.report.catalog.source(name)?;
        Ok(Scope::new(report, name, &self.folder.files))
    }

    /// One for each block.
    pub fn fits(&self) -> &[Result<Fitted<'a>>] {
        self.fits.get_or_init(|| {
            self.report.fits.iter().map(|block| Fitted::new(block, &self.folder)).collect()
        })
    }

    pub fn defaults(&self) -> Result<&[Figure]> {
        let make = || {
            let mut figures = Vec::new();
            let mut stems = Stems::new(&self.report.catalog);
            for outputs in &self.report.catalog.outputs {
                figures.extend((outputs.figures)(&self.folder)?);
            }
            for figure in &mut figures {
                figure.name = stems.like(&figure.name);
            }
            Ok(figures)
        };
        self.defaults.get_or_init(make).as_deref().map_err(Error::clone)
    }

    pub fn default_figure(&self, name: &str) -> Result<Figure> {
        let defaults = self.defaults()?;
        defaults.iter().find(|figure| is_namesake(&figure.name, name)).cloned().ok_or_else(|| {
            let names: Vec<_> = defaults.iter().map(|figure| &figure.name).collect();
            let near = text::nearest(name, &names).map(|near| format!("did you mean `{near}`? "));
            Error::new("there is no default figure of this name to adjust")
                .fix(format!("{}For a new figure, give x and y", near.unwrap_or_default()))
        })
    }

    /// The figure that a panel names.
    pub fn panel(&self, name: &str) -> Result<Figure> {
        let Some((source, name)) = name.split_once('/') else {
            // This also keeps a figure from holding itself.
            if self.report.figures.iter().any(|it| is_namesake(&it.name, name) && it.has_panels()) {
                return Err(Error::new(format!(
                    "the panel `{}` has panels itself",
                    text::excerpt(name)
                ))
                .fix("list those in its place"));
            }
            return self.figure(name);
        };
        let mut figure = self.source(source)?.figure(name).map_err(|error| error.within(source))?;
        figure
            .panels
            .iter_mut()
            .for_each(|panel| _ = panel.source.get_or_insert(source.trim().into()));
        Ok(figure)
    }

    /// A block's figure, or else a default one.
    fn figure(&self, name: &str) -> Result<Figure> {
        let blocks = &self.report.figures;
        if let Some(block) = blocks.iter().find(|block| is_namesake(&block.name, name)) {
            return block.figure(self);
        }
        let mut names: Vec<_> = blocks.iter().map(|block| block.name.clone()).collect();
        names.extend(self.defaults()?.iter().map(|figure| figure.name.clone()));
        names.extend(self.report.catalog.sources.first().map(|_| "SOURCE/FIGURE".into()));
        self.default_figure(name).map_err(|_| Error::unknown("figure", name, &names))
    }
}
