//! A `[[figure]]` block.

use std::path::Path;

use super::chart_keys::{self, Adjustments};
use super::names::Stems;
use super::outputs::{Content, DrawFigure, Figure};
use super::print::{self, Print};
use super::{Catalog, TableFolder};
use crate::chart::Chart;
use crate::error::{Error, Result};
use crate::format::board::BoardFiles;
use crate::format::keys::{Node, Place};
use crate::text;

const KEYS: &[&str] = &["name", "type", "title", "caption"];

pub(super) struct FigureBlock {
    pub name: String,
    pub place: Place,
    pub print: Print,
    pub adjustments: Adjustments,
    title: Option<String>,
    caption: Option<String>,
    subject: BlockContent,
}

enum BlockContent {
    Chart(Box<Chart>),
    /// A type that the kind of experiment adds.
    Drawing(DrawFigure),
    /// The default figure of the same name.
    Default,
}

impl FigureBlock {
    pub fn parse(
        node: &Node,
        catalog: &Catalog,
        (base, files): (&Path, &BoardFiles<'_>),
        stems: &mut Stems,
    ) -> Result<Self> {
        let keys = node.any_table()?;
        let allow = |own: &[&[&str]]| keys.allow(&[KEYS, print::KEYS, &own.concat()].concat());
        let mut types: Vec<_> = chart_keys::TYPES.iter().map(|&(name, _)| (name, None)).collect();
        types.extend(catalog.outputs.types.iter().map(|own| (own.name, Some(own))));
        let own_type = keys.read("type", |node| node.choice("type of figure", &types))?.flatten();
        let mut adjustments = Adjustments::default();
        let subject = if let Some(own) = own_type {
            allow(&[own.keys])?;
            BlockContent::Drawing((own.parse)(keys, files)?)
        } else {
            allow(&[chart_keys::DATA, chart_keys::ADJUSTMENTS])?;
            adjustments = Adjustments::parse(keys, catalog, base)?;
            if chart_keys::DATA.iter().chain(&["type"]).any(|key| keys.get(key).is_some()) {
                let chart = chart_keys::chart(keys, catalog)?;
                node.locate(adjustments.apply(chart.clone(), catalog))?;
                BlockContent::Chart(Box::new(chart))
            } else {
                BlockContent::Default
            }
        };
        Ok(FigureBlock {
            name: stems.given(keys.require("name", "\"rates\"")?)?,
            place: node.place().clone(),
            print: Print::parse(keys)?,
            adjustments,
            title: keys.read("title", Node::text)?,
            caption: keys.read("caption", Node::text)?,
            subject,
        })
    }

    pub fn adjusts_a_default(&self) -> bool {
        matches!(self.subject, BlockContent::Default)
    }

    /// Its figure, which takes the place of the one among the `defaults` that has its name.
    pub fn figure(
        &self,
        defaults: &mut Vec<Figure>,
        catalog: &Catalog,
        folder: &TableFolder<'_>,
    ) -> Result<Figure> {
        let namesake =
            defaults.iter().position(|f| f.name.to_lowercase() == self.name.to_lowercase());
        let mut figure = match (&self.subject, namesake.map(|index| defaults.remove(index))) {
            (BlockContent::Chart(chart), _) => Figure::chart("", "", (**chart).clone()),
            (BlockContent::Drawing(draw), _) => Figure::diagram("", "", draw(folder)?),
            (BlockContent::Default, Some(figure)) => figure,
            (BlockContent::Default, None) => {
                let names: Vec<&str> = defaults.iter().map(|figure| figure.name.as_str()).collect();
                let near = text::nearest(&self.name, &names)
                    .map(|near| format!("did you mean `{near}`? "));
                return Err(Error::new("there is no default figure of this name to adjust")
                    .fix(format!("{}For a new figure, give x and y", near.unwrap_or_default())));
            }
        };
        match &mut figure.content {
            Content::Chart(chart) => {
                **chart = self.adjustments.apply((**chart).clone(), catalog)?;
                chart.title = self.title.clone().or(chart.title.take());
            }
            Content::Diagram(diagram) => {
                self.adjustments.refuse()?;
                self.title.iter().for_each(|title| _ = diagram.title(title));
            }
        }
        figure.name.clone_from(&self.name);
        figure.caption = self.caption.clone().unwrap_or(figure.caption);
        Ok(figure)
    }
}
