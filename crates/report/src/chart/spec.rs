//! What a chart shows, said in terms of a table's columns.

use super::Colour;
use super::scale::Extent;

/// A chart of one table. Wherever it takes a column it also takes an expression in the columns,
/// such as `tours / walks`. An empty cell leaves a gap.
///
/// ```text
/// Chart::line("rates", "width")
///     .y(Y::new("viable_rate").band("viable_rate_low", "viable_rate_high"))
///     .series("heuristic")
///     .filter("width == height")
///     .labels("Board side", "Share of walks that are tours")
///     .y_range(0.0, 1.0)
/// ```
#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub form: Form,
    pub table: String,
    pub x: String,
    pub ys: Vec<Y>,
    /// At most two columns: the first chooses the colour, and the second the dash and marker.
    pub series: Vec<String>,
    /// The column whose values get a panel each.
    pub facet: Option<String>,
    /// Words before each of those values, in its panel's title.
    pub facet_label: Option<String>,
    /// If it has no series, a panel whose rows agree in this column takes the style of their cell.
    pub styled_by: Option<&'static str>,
    pub filters: Vec<String>,
    pub matches: Vec<(String, String)>,
    pub combine: Option<Combine>,
    pub title: Option<String>,
    pub x_axis: Axis,
    pub y_axis: Axis,
    /// A heat map's colour bar.
    pub value_axis: Axis,
    /// A heat map's condition for marked cells, and its label.
    pub mark: Option<(String, String)>,
    /// About the most bins that a histogram has.
    pub bins: Option<usize>,
    pub overlays: Vec<Overlay>,
    /// See [`Chart::highest`].
    pub highest: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Line,
    Scatter,
    Bars,
    Intervals,
    Histogram,
    /// `y` places the cell; the chart's one [`Y`] colours it.
    HeatMap {
        y: String,
    },
}

/// What was asked of an axis; the data decide the rest.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    /// Without one, the column's name is the label.
    pub label: Option<String>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub log: bool,
    /// The values of the panels that share it.
    pub(super) shared: Option<Extent>,
}

/// A quantity to be drawn.
#[derive(Clone, Debug)]
#[must_use]
pub struct Y {
    pub value: String,
    pub label: Option<String>,
    pub band: Option<(String, String)>,
    pub look: Look,
}

/// Whether the points of a line chart are joined, marked or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Joined, and marked where there is room.
    Usual,
    Line,
    Points,
}

/// How rows that fall on the same place become one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Mean,
    Sum,
    Min,
    Max,
}

/// Something drawn over the data, in black or grey.
#[derive(Clone, Debug)]
pub struct Overlay {
    pub label: String,
    pub source: OverlaySource,
}

#[derive(Clone, Debug)]
pub enum OverlaySource {
    Formula(String),
    Points {
        points: Vec<(f64, f64)>,
        joined: bool,
    },
    /// A curve for each value that the `columns` take together.
    Fit {
        columns: Vec<String>,
        curves: Vec<FittedCurve>,
    },
}

#[derive(Clone, Debug)]
pub struct FittedCurve {
    names: Vec<String>,
    /// Each x, with the value there and the ends of its interval. NaN leaves a gap.
    pub(super) points: Vec<(f64, [f64; 3])>,
    /// That of its series, if the chart has that.
    pub(super) colour: Option<Colour>,
}

impl FittedCurve {
    pub fn new(names: Vec<String>, points: Vec<(f64, [f64; 3])>) -> FittedCurve {
        FittedCurve { names, points, colour: None }
    }

    pub(super) fn names(&self) -> &[String] {
        &self.names
    }
}

impl Y {
    pub fn new(value: impl Into<String>) -> Y {
        Y { value: value.into(), label: None, band: None, look: Look::Usual }
    }

    pub(super) fn name(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.value)
    }

    /// Its name in the legend, when a chart has several.
    pub fn label(self, label: impl Into<String>) -> Y {
        Y { label: Some(label.into()), ..self }
    }

    /// The ends of its interval: a band round a line, and error bars elsewhere.
    pub fn band(self, low: impl Into<String>, high: impl Into<String>) -> Y {
        Y { band: Some((low.into(), high.into())), ..self }
    }

    /// Hollow markers without a line, so that a line through the same points stays visible.
    pub fn points(self) -> Y {
        Y { look: Look::Points, ..self }
    }

    /// A line without markers.
    pub fn line(self) -> Y {
        Y { look: Look::Line, ..self }
    }
}

impl From<&str> for Y {
    fn from(value: &str) -> Y {
        Y::new(value)
    }
}

impl Overlay {
    /// A curve. The formula's variable is `x` or the name of the chart's x column; a constant gives
    /// a reference line, such as 0 in a comparison. An empty label stays out of the legend.
    pub fn formula(formula: impl Into<String>, label: impl Into<String>) -> Overlay {
        Overlay { label: label.into(), source: OverlaySource::Formula(formula.into()) }
    }

    /// The curves of a fit whose rows were parted by these `columns`. A panel draws those whose
    /// names its own rows have.
    pub fn fit(columns: Vec<String>, curves: Vec<FittedCurve>, label: String) -> Overlay {
        Overlay { label, source: OverlaySource::Fit { columns, curves } }
    }

    /// Given points, as markers or `joined` by a line. One without a y leaves a gap.
    pub fn points(points: Vec<(f64, Option<f64>)>, joined: bool, label: String) -> Overlay {
        let mut points: Vec<_> = points.iter().map(|&(x, y)| (x, y.unwrap_or(f64::NAN))).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Overlay { label, source: OverlaySource::Points { points, joined } }
    }
}

impl Chart {
    fn new(form: Form, table: &str, x: &str) -> Chart {
        Chart { form, table: table.into(), x: x.into(), ..Chart::default() }
    }

    /// Lines against the number `x`, from `<table>.csv`. A series with two rows at one x is drawn
    /// as loose points, unless [`Chart::combine`] makes them one.
    pub fn line(table: &str, x: &str) -> Chart {
        Chart::new(Form::Line, table, x)
    }

    /// Loose points against the number `x`.
    pub fn scatter(table: &str, x: &str) -> Chart {
        Chart::new(Form::Scatter, table, x)
    }

    /// Upright bars, a group for each value of `category` in the table's order.
    pub fn bars(table: &str, category: &str) -> Chart {
        Chart::new(Form::Bars, table, category)
    }

    /// Points with error bars, a row for each value of `category` from the top down. Although it lies
    /// on its side, "x" still means the categories and "y" the values.
    pub fn intervals(table: &str, category: &str) -> Chart {
        Chart::new(Form::Intervals, table, category)
    }

    /// How often each value of `x` occurs. A row counts once, or [`Chart::y`] times if that is given.
    pub fn histogram(table: &str, x: &str) -> Chart {
        Chart::new(Form::Histogram, table, x)
    }

    /// A cell for each row, at the numbers `x` and `y`, coloured by `value`.
    pub fn heat_map(table: &str, x: &str, y: &str, value: &str) -> Chart {
        Chart::new(Form::HeatMap { y: y.into() }, table, x).y(value)
    }

    /// Adds a quantity: a column's name, or a [`Y`].
    #[must_use]
    pub fn y(mut self, y: impl Into<Y>) -> Chart {
        self.ys.push(y.into());
        self
    }

    /// Draws a series for each value of a column. A name keeps its style in all of a folder's figures.
    #[must_use]
    pub fn series(self, column: &str) -> Chart {
        Chart { series: vec![column.into()], ..self }
    }

    /// Keeps the rows for which a condition holds. Several filters must all hold.
    #[must_use]
    pub fn filter(mut self, condition: impl Into<String>) -> Chart {
        self.filters.push(condition.into());
        self
    }

    /// Keeps the rows whose `column` is exactly `text`. Quicker than a filter, and needs no quoting.
    #[must_use]
    pub fn matching(mut self, column: &str, text: impl Into<String>) -> Chart {
        self.matches.push((column.into(), text.into()));
        self
    }

    /// Makes one value of rows that fall on one point, bar or cell; a bar or cell refuses them otherwise.
    #[must_use]
    pub fn combine(self, combine: Combine) -> Chart {
        Chart { combine: Some(combine), ..self }
    }

    /// The labels of the two axes; an empty one takes no room.
    #[must_use]
    pub fn labels(mut self, x: impl Into<String>, y: impl Into<String>) -> Chart {
        (self.x_axis.label, self.y_axis.label) = (Some(x.into()), Some(y.into()));
        self
    }

    /// The ends of the y axis; `None` leaves one to the data.
    #[must_use]
    pub fn y_range(mut self, low: impl Into<Option<f64>>, high: impl Into<Option<f64>>) -> Chart {
        (self.y_axis.low, self.y_axis.high) = (low.into(), high.into());
        self
    }

    /// A logarithmic x axis. Values of 0 or less are left out, and the figure says so.
    #[must_use]
    pub fn log_x(mut self) -> Chart {
        self.x_axis.log = true;
        self
    }

    /// Likewise for y, where a value of 0 is drawn as an upper limit.
    #[must_use]
    pub fn log_y(mut self) -> Chart {
        self.y_axis.log = true;
        self
    }

    /// Keeps so many categories, by falling values of the first series.
    #[must_use]
    pub fn highest(self, count: usize) -> Chart {
        Chart { highest: Some(count), ..self }
    }

    /// The axis of its quantities: the colour bar of a heat map, and otherwise y.
    pub fn values_axis(&mut self) -> &mut Axis {
        if let Form::HeatMap { .. } = self.form { &mut self.value_axis } else { &mut self.y_axis }
    }

    /// The label of a heat map's colour bar.
    #[must_use]
    pub fn value_label(mut self, label: impl Into<String>) -> Chart {
        self.value_axis.label = Some(label.into());
        self
    }

    /// The ends of a heat map's colour bar; `None` leaves one to the data.
    #[must_use]
    pub fn value_range(
        mut self,
        low: impl Into<Option<f64>>,
        high: impl Into<Option<f64>>,
    ) -> Chart {
        (self.value_axis.low, self.value_axis.high) = (low.into(), high.into());
        self
    }

    /// Greys and crosses out the cells of a heat map for which a condition holds, such as
    /// `not viable`, and explains them in the legend by `label`.
    #[must_use]
    pub fn mark(self, condition: impl Into<String>, label: impl Into<String>) -> Chart {
        Chart { mark: Some((condition.into(), label.into())), ..self }
    }

    #[must_use]
    pub fn overlay(mut self, overlay: Overlay) -> Chart {
        self.overlays.push(overlay);
        self
    }

    /// Whether its x is a name rather than a number.
    pub fn has_categories(&self) -> bool {
        matches!(self.form, Form::Bars | Form::Intervals)
    }
}
