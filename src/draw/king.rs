//! The diagram of a graph that is drawn in the plane, with its crossings marked.

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::king::{self, Drawing};
use knightlab_report::chart::{Colour, Diagram, Marker, MarkerShape, Point, Stroke};
use serde::{Deserialize, Serialize};

/// Enough for the 100x100 board, whose edges already merge on the page.
const MAX_EDGES: u64 = 40_000;

const STRAIGHT: Stroke = Stroke::new(Colour::GREY, 0.6);
const BENT: Stroke = Stroke::new(Colour::BLUE, 1.0);
const VERTEX: Marker = Marker::new(MarkerShape::Circle, Colour::BLACK, 2.0);
const CROSSING: Marker = Marker::new(MarkerShape::Diamond, Colour::VERMILION, 2.2).hollow();

/// Where a graph's vertices, edges and crossings lie, exactly as when the crossings were counted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct GraphGeometry {
    pub vertices: Vec<Point>,
    /// Each from one end, through its bends, to the other.
    pub edges: Vec<Vec<Point>>,
    pub crossings: Vec<Point>,
}

impl GraphGeometry {
    /// Refuses a graph with too many `edges` to be shown.
    pub fn check_size(edges: u64) -> Result<()> {
        if edges <= MAX_EDGES {
            return Ok(());
        }
        let [edges, limit] = [edges, MAX_EDGES].map(text::grouped);
        let cause = format!("a picture shows at most {limit} edges, and this graph has {edges}");
        Err(Error::new(cause).fix("draw a smaller graph; the largest square board is 100x100"))
    }

    pub fn of(drawing: &Drawing<'_>, stop: &Stop) -> Result<GraphGeometry> {
        let real = |point: &king::Point| (f64::from(point.x), f64::from(point.y));
        let vertices: Vec<Point> = drawing.points().iter().map(real).collect();
        let edges = drawing.edges().map(|(ends, bends)| {
            let [from, to] = ends.map(|end| vertices[end as usize]);
            std::iter::once(from).chain(bends.iter().map(real)).chain([to]).collect()
        });
        Ok(GraphGeometry { edges: edges.collect(), crossings: drawing.crossings(stop)?, vertices })
    }

    pub fn diagram(&self) -> Diagram {
        // A diagram sizes its markers for points about one unit apart.
        let steps = self.edges.iter().filter(|edge| edge.len() == 2);
        let lengths = steps.map(|edge| libm::hypot(edge[0].0 - edge[1].0, edge[0].1 - edge[1].1));
        let unit = lengths.filter(|&length| length > 0.0).reduce(f64::min).unwrap_or(1.0);
        let place = |&(x, y): &Point| (x / unit, y / unit);
        let mut diagram = Diagram::default();
        for edge in &self.edges {
            let stroke = if edge.len() > 2 { BENT } else { STRAIGHT };
            diagram.line(edge.iter().map(place).collect(), stroke);
        }
        for (points, marker) in [(&self.crossings, CROSSING), (&self.vertices, VERTEX)] {
            for point in points {
                diagram.dot(place(point), marker);
            }
        }
        diagram.legend(CROSSING, text::counted(self.crossings.len() as u64, "crossing"));
        if self.edges.iter().any(|edge| edge.len() > 2) {
            diagram.legend(BENT, "bent edge");
        }
        diagram
    }
}
