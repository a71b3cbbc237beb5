//! Formulas, published points and fitted curves, drawn over a chart.

use knightlab_base::expr::{Expr, Number, Value};
use knightlab_base::table::column_name;
use knightlab_base::{Error, Result};

use super::legend::Swatch;
use super::panel::PanelContent;
use super::plot::Plot;
use super::scale::Scale;
use super::spec::OverlaySource;
use super::{Chart, Colour, Dash, FittedCurve, Marker, MarkerShape, Point, Stroke};

const SAMPLES: u32 = 400;

/// An overlay as points. NaN is a gap.
pub(super) struct Curve {
    label: String,
    swatch: Swatch,
    pub points: Vec<Point>,
    /// It is a formula that varies, and so may run off to any height.
    unbounded: bool,
    /// The ends of a fit's interval at each of the points.
    band: Vec<[f64; 2]>,
}

impl Chart {
    /// Parses a formula in `x`, which may also go by the name of its column.
    pub fn formula(&self, source: &str) -> Result<Expr> {
        let expr = Expr::parse(source, &["x", &column_name(&self.x)])?;
        if self.has_categories() && !expr.slots().is_empty() {
            return Err(Error::new("a formula over categories must be a constant")
                .fix("use a line chart for a curve"));
        }
        Ok(expr)
    }

    /// The points that its overlays were given.
    pub(super) fn overlay_points(&self) -> impl Iterator<Item = Point> {
        let given = self.overlays.iter().flat_map(|overlay| match &overlay.source {
            OverlaySource::Points { points, .. } => &points[..],
            OverlaySource::Formula(_) | OverlaySource::Fit { .. } => &[],
        });
        given.copied().filter(|(_, y)| !y.is_nan())
    }

    /// The overlays across an axis. If `whole`, formulas are taken only at whole numbers.
    pub(super) fn curves(&self, x: &Scale, whole: bool) -> Result<Vec<Curve>> {
        let curves = self.overlays.iter().enumerate().map(|(index, overlay)| {
            let label = overlay.label.clone();
            let colour =
                if label.is_empty() || index % 2 == 1 { Colour::GREY } else { Colour::BLACK };
            let stroke = Stroke::new(colour, 0.8).dash(Dash::SERIES[1 + index % 3]);
            let marker =
                Marker::new(MarkerShape::ALL[index % MarkerShape::ALL.len()], colour, 2.2).hollow();
            Ok(match &overlay.source {
                OverlaySource::Formula(source) => {
                    let expr = self.formula(source)?;
                    let unbounded = !expr.slots().is_empty();
                    let points = sample(&expr, x, whole && unbounded)?;
                    vec![Curve {
                        label,
                        swatch: stroke.into(),
                        points,
                        unbounded,
                        band: Vec::new(),
                    }]
                }
                OverlaySource::Points { points, joined } => {
                    let swatch = if *joined { stroke.into() } else { marker.into() };
                    vec![Curve {
                        label,
                        swatch,
                        points: points.clone(),
                        unbounded: false,
                        band: Vec::new(),
                    }]
                }
                OverlaySource::Fit { curves, .. } => {
                    let dash = Dash::SERIES[index % Dash::SERIES.len()];
                    curves
                        .iter()
                        .map(|curve| Curve::fitted(curve, x, &label, Stroke { dash, ..stroke }))
                        .collect()
                }
            })
        });
        Ok(curves.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

/// A formula leaves a gap where it has no value, and is an error if it has none anywhere.
fn sample(expr: &Expr, axis: &Scale, whole: bool) -> Result<Vec<Point>> {
    let samples = if expr.slots().is_empty() { 1 } else { SAMPLES };
    let xs = (0..=samples).map(|n| axis.value(f64::from(n) / f64::from(samples)));
    let mut xs: Vec<f64> = xs.map(|x| if whole { x.round() } else { x }).collect();
    xs.dedup();
    let at = |x: f64| expr.eval(&[Value::Number(Number::Real(x)); 2]).and_then(Value::real);
    if xs.iter().all(|&x| at(x).is_err()) {
        at(xs[0]).map_err(|fault| Error::from(fault).within(format!("in `{expr}`")))?;
    }
    Ok(xs.into_iter().map(|x| (x, at(x).ok().flatten().unwrap_or(f64::NAN))).collect())
}

impl Curve {
    fn fitted(curve: &FittedCurve, axis: &Scale, label: &str, stroke: Stroke) -> Curve {
        let shown = curve.points.iter().filter(|(x, _)| (0.0..=1.0).contains(&axis.share(*x)));
        let (points, band) = shown.map(|&(x, [y, low, high])| ((x, y), [low, high])).unzip();
        let swatch = Stroke { colour: curve.colour.unwrap_or(stroke.colour), ..stroke }.into();
        Curve { label: label.into(), swatch, points, unbounded: true, band }
    }
    /// The values that the y axis should hold, if the data alone would have the axis `data`.
    pub fn heights(&self, data: &Scale) -> impl Iterator<Item = f64> {
        let is_near = |y: &f64| !self.unbounded || (-1.0..2.0).contains(&data.share(*y));
        self.points.iter().map(|&(_, y)| y).filter(is_near)
    }

    fn draw(&self, plot: &mut Plot<'_>) {
        let x = plot.x;
        let y = plot.y;
        let banded: Vec<_> = self.points.iter().map(|at| at.0).zip(&self.band).collect();
        for run in
            banded.split(|(at, ends)| x.share(*at).is_nan() || ends.iter().any(|end| end.is_nan()))
        {
            let edge = |end: usize| run.iter().map(move |(at, ends)| (*at, y.or_below(ends[end])));
            if let Some(stroke) = self.swatch.stroke.filter(|_| run.len() > 1) {
                plot.band(edge(0).chain(edge(1).rev()), stroke.colour);
            }
        }
        for run in self.points.split(|at| x.share(at.0).is_nan() || y.share(at.1).is_nan()) {
            let lone = self.swatch.stroke.filter(|_| run.len() == 1);
            let lone = lone.map(|stroke| Marker::new(MarkerShape::Circle, stroke.colour, 1.0));
            if let Some(marker) = self.swatch.marker.or(lone) {
                plot.markers(run.iter().copied(), marker);
            } else if let Some(stroke) = self.swatch.stroke {
                plot.line(run.iter().copied(), stroke);
            }
        }
    }
}

impl PanelContent {
    pub fn with_overlays(mut self, curves: Vec<Curve>) -> Self {
        // The curves of one fit share an entry, since their colours are those of their series.
        for fit in
            curves.chunk_by(|a, b| a.label == b.label && !a.band.is_empty() && !b.band.is_empty())
        {
            let stroke = fit[0].swatch.stroke.map(|stroke| {
                if fit[0].band.is_empty() {
                    stroke
                } else {
                    Stroke { colour: Colour::BLACK, ..stroke }
                }
            });
            self.legend.push((Swatch { stroke, ..fit[0].swatch }, fit[0].label.clone()));
        }
        self.layers.push(Box::new(move |plot| curves.iter().for_each(|curve| curve.draw(plot))));
        self
    }
}
