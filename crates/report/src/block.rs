//! A `[[figure]]` block.

use knightlab_base::keys::{Keys, Node, Place};
use knightlab_base::{Error, Result};

use super::chart_keys::{self, Adjustments};
use super::context::{BlockContext, FileCopy};
use super::names::Stems;
use super::outputs::{Content, DrawFigure, Figure};
use super::print::{self, Print};
use super::scope::Scope;
use crate::chart::{Arrangement, Chart, Diagram, MAX_PANELS, Share};

/// The keys of a panel, and those that only a whole figure has.
const PANEL_KEYS: &[&str] = &["name", "type", "title"];
const FIGURE_KEYS: &[&str] = &["caption", "panels", "columns", "share"];

pub(super) struct FigureBlock {
    pub name: String,
    pub place: Place,
    pub print: Print,
    caption: Option<String>,
    arrangement: Arrangement,
    subject: BlockSubject,
}

/// What a block or one of its panels shows, and what it changes about that.
struct BlockSubject {
    content: BlockContent,
    title: Option<String>,
    adjustments: Adjustments,
}

enum BlockContent {
    Chart(Box<Chart>),
    /// A type that a kind of experiment adds, and its name.
    Drawing(DrawFigure, &'static str),
    /// The default figure of the block's name.
    Default(String),
    /// Any figure of the experiment, or `SOURCE/FIGURE`.
    Named(String),
    Panels(Vec<BlockSubject>),
}

impl FigureBlock {
    pub fn parse(node: &Node, context: BlockContext<'_>, stems: &mut Stems) -> Result<Self> {
        let keys = node.any_table()?;
        let more = [FIGURE_KEYS, print::KEYS].concat();
        let subject = BlockSubject::parse(node, &more, context, |name| {
            Ok(BlockContent::Default(name.text()?))
        })?;
        let columns = keys
            .read("columns", |node| node.count("the number of columns", 1..=MAX_PANELS as u64))?;
        let share = keys.read("share", |node| node.choice("axis to share", &Share::NAMED))?;
        Ok(FigureBlock {
            name: stems.given(keys.require("name", "\"rates\"")?)?,
            place: node.place().clone(),
            print: Print::parse(keys)?,
            caption: keys.read("caption", Node::text)?,
            arrangement: Arrangement {
                title: None,
                columns: columns.map(|count| count as usize),
                share,
            },
            subject,
        })
    }

    pub fn has_panels(&self) -> bool {
        matches!(self.subject.content, BlockContent::Panels(_))
    }

    /// The copies of its overlays' files.
    pub fn copies(&self) -> impl Iterator<Item = &FileCopy> {
        let panels = if let BlockContent::Panels(panels) = &self.subject.content {
            &panels[..]
        } else {
            &[]
        };
        let overlays = panels.iter().chain([&self.subject]).flat_map(|it| &it.adjustments.overlays);
        overlays.filter_map(|overlay| overlay.copy.as_ref())
    }

    pub fn figure(&self, scope: &Scope<'_>) -> Result<Figure> {
        let mut figure = self.subject.figure(scope)?;
        figure.name.clone_from(&self.name);
        figure.caption = self.caption.clone().unwrap_or(figure.caption);
        figure.arrangement.columns = self.arrangement.columns.or(figure.arrangement.columns);
        figure.arrangement.share = self.arrangement.share.or(figure.arrangement.share);
        Ok(figure)
    }
}

impl BlockSubject {
    /// It may have `more` keys than a panel. If it says nothing of its content, that is `by_name`.
    fn parse(
        node: &Node,
        more: &[&str],
        context: BlockContext<'_>,
        by_name: impl Fn(&Node) -> Result<BlockContent>,
    ) -> Result<BlockSubject> {
        let keys = node.any_table()?;
        let catalog = context.catalog;
        let allow = |own: &[&[&str]]| keys.allow(&[PANEL_KEYS, more, &own.concat()].concat());
        let mut types: Vec<_> = chart_keys::TYPES.iter().map(|&(name, _)| (name, None)).collect();
        types
            .extend(catalog.all_outputs().flat_map(|it| it.types).map(|own| (own.name, Some(own))));
        let own_type = keys.read("type", |node| node.choice("type of figure", &types))?.flatten();
        let data_key = chart_keys::DATA.iter().chain(&["type"]).find_map(|key| keys.get(key));
        if let Some((key, _)) = data_key.zip(keys.get("panels")) {
            return Err(key
                .error("a figure of panels has no data of its own")
                .fix("move this key into a panel"));
        }
        let mut adjustments = Adjustments::default();
        let content = if let Some(own) = own_type {
            allow(&[own.keys])?;
            BlockContent::Drawing((context.parse_diagram)(own, keys)?, own.name)
        } else {
            allow(&[chart_keys::DATA, chart_keys::ADJUSTMENTS])?;
            adjustments = Adjustments::parse(keys, context)?;
            if data_key.is_some() {
                let chart = chart_keys::chart(keys, catalog)?;
                node.locate(adjustments.apply(chart.clone(), catalog, context.fits, None))?;
                BlockContent::Chart(Box::new(chart))
            } else if keys.get("panels").is_some() {
                BlockContent::Panels(panels(keys, context)?)
            } else {
                by_name(keys.require("name", "\"rates\"")?)?
            }
        };
        Ok(BlockSubject { content, title: keys.read("title", Node::text)?, adjustments })
    }

    fn figure(&self, scope: &Scope<'_>) -> Result<Figure> {
        let mut figure = match &self.content {
            BlockContent::Chart(chart) => Figure::chart("", "", (**chart).clone()),
            BlockContent::Drawing(draw, sort) => {
                Figure::diagram("", "", drawing(draw, sort, scope)?)
            }
            BlockContent::Default(name) => scope.default_figure(name)?,
            BlockContent::Named(name) => scope.panel(name)?,
            BlockContent::Panels(subjects) => {
                let figures =
                    subjects.iter().map(|it| it.figure(scope)).collect::<Result<Vec<_>>>()?;
                let caption =
                    if let [only] = &figures[..] { only.caption.clone() } else { String::new() };
                let panels = figures.into_iter().flat_map(|figure| figure.panels).collect();
                Figure { panels, ..Figure::charts("", caption, []) }
            }
        };
        if let Some(plain) = figure.plain.take_if(|_| self.adjustments.concern_y()) {
            figure.caption.clear();
            figure.panels.truncate(1);
            figure.panels[0].content = Content::Chart(plain);
        }
        if figure.panels.iter().all(|panel| matches!(panel.content, Content::Diagram(_))) {
            self.adjustments.refuse()?;
        }
        let report = scope.report;
        for panel in &mut figure.panels {
            if let Content::Chart(chart) = &mut panel.content {
                **chart = self.adjustments.apply(
                    (**chart).clone(),
                    &report.catalog,
                    &report.fits,
                    Some(scope),
                )?;
            }
        }
        if let Some(title) = self.title.clone() {
            match &mut figure.panels[..] {
                [only] => match &mut only.content {
                    Content::Chart(chart) => chart.title = Some(title),
                    Content::Diagram(diagram) => _ = diagram.title(title),
                },
                _ => figure.arrangement.title = Some(title),
            }
        }
        Ok(figure)
    }
}

/// Each is a figure's name, or a table like a block.
fn panels(keys: &Keys, context: BlockContext<'_>) -> Result<Vec<BlockSubject>> {
    let nodes = keys.require("panels", "[\"rate\", \"map\"]")?.some_items("panels")?;
    if let Some(node) = nodes.get(MAX_PANELS) {
        return Err(node
            .error(format!("a figure has at most {MAX_PANELS} panels"))
            .fix("split it"));
    }
    let named = |node: &Node| {
        let name = node.text()?;
        name.split_once('/')
            .map(|(source, _)| node.locate(context.catalog.source(source)))
            .transpose()?;
        Ok(BlockContent::Named(name))
    };
    let panel = |node: &Node| {
        if node.is_table() {
            BlockSubject::parse(node, &[], context, named)
        } else {
            Ok(BlockSubject {
                content: named(node)?,
                title: None,
                adjustments: Adjustments::default(),
            })
        }
    };
    nodes.iter().map(panel).collect()
}

/// In a paper, it is drawn from the first source of that `sort` that has what it needs.
fn drawing(draw: &DrawFigure, sort: &str, scope: &Scope<'_>) -> Result<Diagram> {
    let mut fault: Option<Error> = None;
    for (name, report) in &scope.report.catalog.sources {
        if report.catalog.outputs.iter().flat_map(|it| it.types).any(|it| it.name == sort) {
            match draw(&scope.source(name)?.folder) {
                Ok(diagram) => return Ok(diagram),
                Err(error) => _ = fault.get_or_insert(error),
            }
        }
    }
    fault.map_or_else(|| draw(&scope.folder), Err)
}
