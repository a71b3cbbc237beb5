//! What a kind of experiment puts out: its tables, its default figures, its figure types.

use knightlab_base::Result;
use knightlab_base::keys::Keys;
use knightlab_base::table::Schema;

use crate::TableFolder;
use crate::chart::{Arrangement, Chart, Diagram};

/// A kind's tables, its default figures, and the figure types that it adds.
pub struct Outputs {
    /// Every table that it may write, the main one first.
    /// Blocks are checked against these before anything is computed.
    pub tables: &'static [Schema],
    /// The default figures. A chart whose table is absent, or that has no rows to show, is left
    /// out. All the charts of one table are drawn in a single pass over it.
    pub figures: fn(&TableFolder<'_>) -> Result<Vec<Figure>>,
    /// The values of `type` that this kind adds to `[[figure]]`.
    pub types: &'static [FigureType],
    /// The names of series that have the same style in every experiment. Up to
    /// [`FIXED_COLOURS`](crate::chart::FIXED_COLOURS) of them differ in colour.
    pub series: &'static [&'static str],
    /// Columns whose cells are names although they are digits, and so are typeset as they stand.
    pub names: &'static [&'static str],
}

impl Outputs {
    /// Outputs with nothing in them, to complete others with `..Outputs::EMPTY`.
    pub const EMPTY: Outputs =
        Outputs { tables: &[], figures: |_| Ok(Vec::new()), types: &[], series: &[], names: &[] };
}

/// A type of `[[figure]]` that one kind of experiment adds.
pub struct FigureType {
    /// The value of the key `type`.
    pub name: &'static str,
    /// The keys that it has beside those of every figure, such as `name`, `title` and `size`.
    pub keys: &'static [&'static str],
}

/// Checks the keys that a [`FigureType`] adds to a block, before anything is computed.
pub type ParseDiagram<'a> = dyn Fn(&FigureType, &Keys) -> Result<DrawFigure> + 'a;

/// Draws a checked block from the folder's tables.
pub type DrawFigure = Box<dyn Fn(&TableFolder<'_>) -> Result<Diagram> + Send + Sync>;

/// A figure with its name.
#[derive(Clone)]
pub struct Figure {
    pub(crate) name: String,
    pub(crate) caption: String,
    pub(crate) panels: Vec<Panel>,
    pub(crate) arrangement: Arrangement,
    /// The chart to show instead if a block adjusts the y axis. See [`Figure::or_plain`].
    pub(crate) plain: Option<Box<Chart>>,
}

/// One chart or diagram of a figure.
#[derive(Clone)]
pub(crate) struct Panel {
    pub content: FigureContent,
    /// In a paper, the one source whose tables the panel reads. `None` means every source.
    pub source: Option<String>,
}

#[derive(Clone)]
pub(crate) enum FigureContent {
    Chart(Box<Chart>),
    Diagram(Diagram),
}

impl Figure {
    fn new(
        name: String,
        caption: String,
        contents: impl IntoIterator<Item = FigureContent>,
    ) -> Figure {
        let panels = contents.into_iter().map(|content| Panel { content, source: None }).collect();
        Figure { name, caption, panels, arrangement: Arrangement::default(), plain: None }
    }

    /// A figure of one chart. `name` is the stem of its files. It is made safe and unique, so it
    /// may hold any text of the user's. The report shows the `caption` under the figure.
    pub fn chart(name: impl Into<String>, caption: impl Into<String>, chart: Chart) -> Figure {
        Figure::charts(name, caption, [chart])
    }

    /// A figure with a panel for each chart. [`Figure::chart`] describes `name` and `caption`.
    pub fn charts(
        name: impl Into<String>,
        caption: impl Into<String>,
        charts: impl IntoIterator<Item = Chart>,
    ) -> Figure {
        Figure::new(
            name.into(),
            caption.into(),
            charts.into_iter().map(|chart| FigureContent::Chart(chart.into())),
        )
    }

    /// A figure of one diagram. [`Figure::chart`] describes `name` and `caption`.
    pub fn diagram(
        name: impl Into<String>,
        caption: impl Into<String>,
        diagram: Diagram,
    ) -> Figure {
        Figure::new(name.into(), caption.into(), [FigureContent::Diagram(diagram)])
    }

    /// A default figure may choose its y axis to suit the data. A block that gives that axis a
    /// range, a label or an overlay must know what it measures, and gets this `chart` instead.
    #[must_use]
    pub fn or_plain(self, chart: Chart) -> Figure {
        Figure { plain: Some(chart.into()), ..self }
    }
}
