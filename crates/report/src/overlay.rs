//! An `overlay` of a `[[figure]]`: a formula, a fit, a list of points, or the user's own CSV.

use std::fmt::Write;
use std::path::Path;

use knightlab_base::expr::Expr;
use knightlab_base::keys::{Keys, Node, Place};
use knightlab_base::table::{Reader, Term, path_of};
use knightlab_base::{Error, Result, text};

use super::context::{BlockContext, CopyNaming, FileCopy, stem};
use super::fit::FitBlock;
use super::scope::Scope;
use crate::chart::{Chart, Overlay};

const MAX_POINTS: usize = 20_000;

/// Each `style`, and whether it joins the points.
pub(super) const STYLES: [(&str, bool); 2] = [("points", false), ("line", true)];

type Points = Vec<(f64, Option<f64>)>;

pub(super) struct OverlayBlock {
    place: Place,
    label: String,
    shape: OverlayShape,
    /// The points of a CSV.
    pub copy: Option<FileCopy>,
}

enum OverlayShape {
    Formula(String),
    /// The place of a fit among the blocks, and what to draw of its value.
    Fit(usize, Expr),
    Points {
        points: Points,
        joined: bool,
    },
}

impl OverlayBlock {
    pub fn parse(node: &Node, context: BlockContext<'_>) -> Result<OverlayBlock> {
        let keys = node.table(&["formula", "fit", "file", "points", "x", "y", "label", "style"])?;

        let joined = keys.read("style", |node| node.choice("style", &STYLES))?.unwrap_or(false);
        let mut copy = None;
        let (shape, name) = match ["fit", "formula", "file", "points"].map(|key| keys.get(key)) {
            [Some(fit), None, None, None] => {
                keys.allow(&["fit", "y", "label"])?;
                let name = fit.text()?;
                let names: Vec<_> = context.fits.iter().map(|it| &it.name).collect();
                let place =
                    fit.locate(match names.iter().position(|known| **known == name.trim()) {
                        Some(place) => context.fits[place].variable().map(|_| place),
                        None if names.is_empty() => {
                            Err(Error::new("there is no fit to draw").fix("add a [[fit]]"))
                        }
                        None => Err(Error::unknown("fit", &name, &names)),
                    })?;
                let y = keys.read("y", |node| node.locate(Expr::parse(&node.text()?, &["fit"])))?;
                (
                    OverlayShape::Fit(place, y.map_or_else(|| Expr::parse("fit", &["fit"]), Ok)?),
                    name,
                )
            }
            [None, Some(formula), None, None] => {
                keys.allow(&["formula", "label"])?;
                (OverlayShape::Formula(formula.text()?), formula.text()?)
            }
            [None, None, Some(file), None] => {
                let (points, name) = file.locate(from_file(file, keys, context))?;
                copy = Some(FileCopy { name, bytes: spell(&points).as_bytes().into() });
                (OverlayShape::Points { points, joined }, stem(&file.file(context.base)?.spelling))
            }
            [None, None, None, Some(list)] => {
                keys.allow(&["points", "label", "style"])?;
                let points = list.some_items("points")?.iter().map(point).collect::<Result<_>>()?;
                (OverlayShape::Points { points, joined }, String::new())
            }
            _ => {
                return Err(node
                    .error("an overlay has exactly one of formula, fit, file and points")
                    .fix(
                        "write it as in { formula = \"2*x/3\" } or { file = \"published.csv\" }",
                    ));
            }
        };
        let label = keys.read("label", Node::text)?.unwrap_or(name);
        Ok(OverlayBlock { place: node.place().clone(), label, shape, copy })
    }

    /// Without a `scope` to take a fit from, that is only checked.
    pub fn add_to(
        &self,
        chart: Chart,
        fits: &[FitBlock],
        scope: Option<&Scope<'_>>,
    ) -> Result<Chart> {
        let overlay = match &self.shape {
            OverlayShape::Formula(formula) => {
                chart.formula(formula).map(|_| Overlay::formula(formula, &self.label))
            }
            OverlayShape::Fit(place, y) => fits[*place].require_axis(&chart).and_then(|()| {
                let fitted = scope.map(|scope| scope.fits()[*place].as_ref().map_err(Error::clone));
                let curves = fitted.transpose()?.map(|fitted| fitted.curves(y, chart.x_axis.log));
                Ok(Overlay::fit(
                    fits[*place].series.clone(),
                    curves.unwrap_or_default(),
                    self.label.clone(),
                ))
            }),
            OverlayShape::Points { .. } if chart.has_categories() => {
                Err(Error::new("points cannot be placed among categories").fix("use a line chart"))
            }
            OverlayShape::Points { points, joined } => {
                Ok(Overlay::points(points.clone(), *joined, self.label.clone()))
            }
        };
        Ok(chart.overlay(overlay.map_err(|error| error.at(&self.place))?))
    }
}

fn point(node: &Node) -> Result<(f64, Option<f64>)> {
    match node.items() {
        [x, y] => Ok((x.real()?, Some(y.real()?))),
        _ => Err(node.error("a point has two numbers").fix("write points = [[5, 0.5], [6, 0.9]]")),
    }
}

/// The file's points, and the name of their copy. If the file is gone, or its name leads to one of
/// the result folder's own tables, the copy stands in for it.
fn from_file(node: &Node, keys: &Keys, context: BlockContext<'_>) -> Result<(Points, String)> {
    let BlockContext { catalog, base, .. } = context;
    let columns = [keys.read("x", Node::text)?, keys.read("y", Node::text)?];
    let [x, y] = columns.each_ref().map(|column| column.as_deref().unwrap_or_default());
    let file = node.file(base)?;
    let naming = CopyNaming { sort: "overlay", details: &[x, y], extension: "csv" };
    let copy = naming.find(&file.spelling, &file.path, base);
    let is_like_a_table =
        catalog.tables.iter().any(|schema| file.path == path_of(base, schema.table));
    let points = match copy.filter(|_| is_like_a_table || !file.path.is_file()) {
        Some(copy) => read(&copy, &[Some("x".into()), Some("y".into())]),
        None => read(&file.path, &columns),
    };
    Ok((points?, naming.name(&file.spelling)))
}

fn read(path: &Path, columns: &[Option<String>; 2]) -> Result<Points> {
    let likely: Vec<&str> = columns.iter().flatten().map(String::as_str).collect();
    let mut table = Reader::open(path, &likely)?;
    let [x, y] = terms(&table, columns).map_err(|error| error.at(path.display()))?;
    let mut points = Points::new();
    while let Some(row) = table.next_row()? {
        match (x.real(row)?, y.real(row)?) {
            (None, None) => {}
            (None, Some(_)) => {
                return Err(Error::new("the point has no x").fix("fill it in").at(row.place()));
            }
            _ if points.len() == MAX_POINTS => {
                let limit = text::grouped(MAX_POINTS);
                let error = Error::new(format!("an overlay has at most {limit} points"));
                return Err(error.fix("keep fewer").at(row.place()));
            }
            (Some(x), y) => points.push((x, y)),
        }
    }
    if points.iter().all(|(_, y)| y.is_none()) {
        let error = Error::new("the overlay has no points").fix("add rows under the header");
        return Err(error.at(path.display()));
    }
    Ok(points)
}

/// Columns are never taken by position, which a spreadsheet's user may have changed.
fn terms(table: &Reader, columns: &[Option<String>; 2]) -> Result<[Term; 2]> {
    let names = table.names();
    if names.iter().all(|name| name.replace([',', '_'], ".").parse::<f64>().is_ok()) {
        return Err(
            Error::new("the first line holds numbers").fix("put a header above it, such as x,y")
        );
    }
    let term = |key: &str, column: &Option<String>| match column {
        Some(source) => Term::new(source, table),
        None if table.has(key) => Term::new(key, table),
        None => Err(Error::new(format!("the overlay does not say which column is {key}"))
            .fix(format!("set {key} to one of: {}", text::excerpt(&names.join(", "))))),
    };
    Ok([term("x", &columns[0])?, term("y", &columns[1])?])
}

fn spell(points: &Points) -> String {
    points.iter().fold("x,y\n".into(), |mut csv: String, (x, y)| {
        let y = y.map(|y| y.to_string()).unwrap_or_default();
        writeln!(csv, "{x},{y}").expect("a String takes any text");
        csv
    })
}
