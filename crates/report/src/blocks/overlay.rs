//! An `overlay` of a `[[figure]]`: a formula, a fit, a list of points, or the user's own CSV.

use std::path::Path;

use knightlab_base::expr::Expr;
use knightlab_base::keys::{Keys, Node, Place};
use knightlab_base::table::{Reader, Term, path_of};
use knightlab_base::{Error, Result, text};

use crate::FileCopy;
use crate::blocks::BlockContext;
use crate::blocks::chart_keys::STYLES;
use crate::blocks::file_copy::{self, CopyNaming};
use crate::blocks::fit::FitBlock;
use crate::catalog::scope::Scope;
use crate::chart::{Chart, Look, Overlay};

const MAX_POINTS: usize = 20_000;

/// Each x with its y. A point without a y leaves a gap in a line.
type GivenPoints = Vec<(f64, Option<f64>)>;

/// A checked overlay.
pub(super) struct OverlayBlock {
    place: Place,
    label: String,
    shape: OverlayShape,
    /// The result folder's copy of the points, if they come from a file.
    pub copy: Option<FileCopy>,
}

enum OverlayShape {
    Formula(String),
    Fit {
        /// The index of the fit among the `[[fit]]` blocks.
        index: usize,
        /// What to draw, as an expression in the fitted value.
        y: Expr,
    },
    Points {
        points: GivenPoints,
        look: Look,
    },
}

impl OverlayBlock {
    pub fn parse(node: &Node, context: BlockContext<'_>) -> Result<OverlayBlock> {
        let keys = node.table(&["formula", "fit", "file", "points", "x", "y", "label", "style"])?;
        let look =
            keys.read("style", |node| node.choice("style", &STYLES))?.unwrap_or(Look::Points);

        let mut copy = None;
        let (shape, default_label) = match ["fit", "formula", "file", "points"]
            .map(|key| keys.get(key))
        {
            [Some(fit), None, None, None] => {
                keys.allow(&["fit", "y", "label"])?;
                let name = fit.text()?;
                let index = fit.locate(find_fit(&name, context.fits))?;
                let y = match keys.get("y") {
                    Some(y) => y.locate(Expr::parse(&y.text()?, &["fit"]))?,
                    None => Expr::parse("fit", &["fit"])?,
                };
                (OverlayShape::Fit { index, y }, name)
            }
            [None, Some(formula), None, None] => {
                keys.allow(&["formula", "label"])?;
                (OverlayShape::Formula(formula.text()?), formula.text()?)
            }
            [None, None, Some(file), None] => {
                let (points, name) = file.locate(points_from_file(file, keys, context))?;
                copy = Some(FileCopy { name, bytes: to_csv(&points).as_bytes().into() });
                let stem = file_copy::file_stem(&file.file(context.base)?.spelling);
                (OverlayShape::Points { points, look }, stem)
            }
            [None, None, None, Some(list)] => {
                keys.allow(&["points", "label", "style"])?;
                let points =
                    list.some_items("points")?.iter().map(parse_point).collect::<Result<_>>()?;
                (OverlayShape::Points { points, look }, String::new())
            }
            _ => {
                let fix = "write it as in { formula = \"2*x/3\" } or { file = \"published.csv\" }";
                return Err(node
                    .error("an overlay has exactly one of formula, fit, file and points")
                    .fix(fix));
            }
        };
        let label = keys.read("label", Node::text)?.unwrap_or(default_label);
        Ok(OverlayBlock { place: node.place().clone(), label, shape, copy })
    }

    /// The chart with this overlay. Without a `scope` to take its curves from, a fit is only
    /// checked.
    pub fn add_to(
        &self,
        chart: Chart,
        fits: &[FitBlock],
        scope: Option<&Scope<'_>>,
    ) -> Result<Chart> {
        let overlay = self.for_chart(&chart, fits, scope).map_err(|error| error.at(&self.place))?;
        Ok(chart.overlay(overlay))
    }

    fn for_chart(
        &self,
        chart: &Chart,
        fits: &[FitBlock],
        scope: Option<&Scope<'_>>,
    ) -> Result<Overlay> {
        let label = self.label.clone();
        match &self.shape {
            OverlayShape::Formula(formula) => {
                chart.formula(formula)?;
                Ok(Overlay::formula(formula, label))
            }
            OverlayShape::Fit { index, y } => {
                let block = &fits[*index];
                block.require_axis(chart)?;
                let mut curves = Vec::new();
                if let Some(scope) = scope {
                    let fitted = scope.fits()[*index].as_ref().map_err(Error::clone)?;
                    curves = fitted.curves(y, &chart.x_axis);
                }
                Ok(Overlay::fit(block.series.clone(), curves, label))
            }
            OverlayShape::Points { .. } if chart.has_categories() => {
                Err(Error::new("points cannot be placed among categories").fix("use a line chart"))
            }
            OverlayShape::Points { points, look } => Ok(Overlay::points(points, *look, label)),
        }
    }
}

/// The index of the fit of this name, whose model must be one that gives a curve.
fn find_fit(name: &str, fits: &[FitBlock]) -> Result<usize> {
    if fits.is_empty() {
        return Err(Error::new("there is no fit to draw").fix("add a [[fit]]"));
    }
    let Some(index) = fits.iter().position(|fit| fit.name == name.trim()) else {
        let names: Vec<_> = fits.iter().map(|fit| &fit.name).collect();
        return Err(Error::unknown("fit", name, &names));
    };
    fits[index].variable()?;
    Ok(index)
}

fn parse_point(node: &Node) -> Result<(f64, Option<f64>)> {
    match node.items() {
        [x, y] => Ok((x.real()?, Some(y.real()?))),
        _ => Err(node.error("a point has two numbers").fix("write points = [[5, 0.5], [6, 0.9]]")),
    }
}

/// The file's points, and the name of their copy. If the file is gone, or its name leads to one of
/// the result folder's own tables, the copy stands in for it.
fn points_from_file(
    node: &Node,
    keys: &Keys,
    context: BlockContext<'_>,
) -> Result<(GivenPoints, String)> {
    let BlockContext { catalog, base, .. } = context;
    let x = keys.read("x", Node::text)?;
    let y = keys.read("y", Node::text)?;
    let file = node.file(base)?;
    let details = [x.as_deref().unwrap_or_default(), y.as_deref().unwrap_or_default()];
    let naming = CopyNaming { purpose: "overlay", details: &details, extension: "csv" };

    let is_path_of_a_result_table =
        catalog.tables.iter().any(|known| file.path == path_of(base, known.table));
    let points = match naming.find(&file.spelling, &file.path, base, catalog.vocabulary) {
        Some(copy) if is_path_of_a_result_table || !file.path.is_file() => {
            read_points(&copy, Some("x"), Some("y"))?
        }
        _ => read_points(&file.path, x.as_deref(), y.as_deref())?,
    };
    Ok((points, naming.name(&file.spelling)))
}

/// Reads the points of a CSV file. `x` and `y` are what the overlay's keys of those names say.
fn read_points(path: &Path, x: Option<&str>, y: Option<&str>) -> Result<GivenPoints> {
    let likely_columns: Vec<&str> = x.into_iter().chain(y).collect();
    let mut table = Reader::open(path, &likely_columns)?;
    let in_file = |error: Error| error.at(path.display());
    require_header(&table).map_err(in_file)?;
    let x = coordinate(&table, "x", x).map_err(in_file)?;
    let y = coordinate(&table, "y", y).map_err(in_file)?;

    let mut points = GivenPoints::new();
    while let Some(row) = table.next_row()? {
        match (x.real(row)?, y.real(row)?) {
            (None, None) => {}
            (None, Some(_)) => {
                return Err(Error::new("the point has no x").fix("fill it in").at(row.place()));
            }
            _ if points.len() == MAX_POINTS => {
                let limit = text::grouped(MAX_POINTS);
                let error = Error::limit(format!("an overlay has at most {limit} points"));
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

/// Refuses a file without a header. Columns are never taken by position, which the user of a
/// spreadsheet may have changed.
fn require_header(table: &Reader) -> Result<()> {
    let is_number = |name: &String| name.replace([',', '_'], ".").parse::<f64>().is_ok();
    if table.names().iter().all(is_number) {
        return Err(
            Error::new("the first line holds numbers").fix("put a header above it, such as x,y")
        );
    }
    Ok(())
}

/// What gives the coordinate `key`: the `given` expression, or else the column of that name.
fn coordinate(table: &Reader, key: &str, given: Option<&str>) -> Result<Term> {
    match given {
        Some(source) => Term::new(source, table),
        None if table.has(key) => Term::new(key, table),
        None => Err(Error::new(format!("the overlay does not say which column is {key}"))
            .fix(format!("set {key} to one of: {}", text::excerpt(&table.names().join(", "))))),
    }
}

fn to_csv(points: &GivenPoints) -> String {
    let mut csv = String::from("x,y\n");
    for (x, y) in points {
        let y = y.map(|y| y.to_string()).unwrap_or_default();
        csv += &format!("{x},{y}\n");
    }
    csv
}
