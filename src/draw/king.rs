//! The diagram of a graph that is drawn in the plane, with its crossings marked.

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::king::{Drawing, DrawingPoint};
use knightlab_report::chart::{Colour, Diagram, Marker, MarkerShape, Point, Stroke};
use serde::{Deserialize, Serialize};

/// The most edges in a picture. That is enough for the 100x100 board, whose edges already merge on the page.
const MAX_EDGES: u64 = 40_000;

const STRAIGHT: Stroke = Stroke::new(Colour::GREY, 0.6);
const BENT: Stroke = Stroke::new(Colour::BLUE, 1.0);
const VERTEX: Marker = Marker::new(MarkerShape::Circle, Colour::BLACK, 2.0);
const CROSSING: Marker = Marker::new(MarkerShape::Diamond, Colour::VERMILION, 2.2).hollow();

/// Where a graph's vertices, edges and crossings lie, exactly as when the crossings were counted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct GraphGeometry {
    pub vertices: Vec<Point>,
    /// Each edge runs from one end, through its bends, to the other.
    pub edges: Vec<Vec<Point>>,
    pub crossings: Vec<Point>,
}

impl GraphGeometry {
    /// Refuses a graph with too many `edges` to be shown.
    pub fn check_size(edges: u64) -> Result<()> {
        if edges <= MAX_EDGES {
            return Ok(());
        }
        let edges = text::grouped(edges);
        let limit = text::grouped(MAX_EDGES);
        let cause = format!("a picture shows at most {limit} edges, and this graph has {edges}");
        Err(Error::limit(cause).fix("draw a smaller graph; the largest square board is 100x100"))
    }

    /// Finds the crossings of `drawing`, and converts its coordinates to floating point.
    pub fn of(drawing: &Drawing<'_>, stop: &Stop) -> Result<GraphGeometry> {
        let to_point = |point: &DrawingPoint| (f64::from(point.x), f64::from(point.y));
        let vertices: Vec<Point> = drawing.points().iter().map(to_point).collect();
        let mut edges = Vec::new();
        for ([from, to], bends) in drawing.edges() {
            let mut line = vec![vertices[from as usize]];
            line.extend(bends.iter().map(to_point));
            line.push(vertices[to as usize]);
            edges.push(line);
        }
        Ok(GraphGeometry { vertices, edges, crossings: drawing.crossings(stop)? })
    }

    pub fn diagram(&self) -> Diagram {
        // A diagram sizes its markers for points about one unit apart.
        let unit = self.shortest_straight_edge().unwrap_or(1.0);
        let scaled = |&(x, y): &Point| (x / unit, y / unit);

        let mut diagram = Diagram::default();
        for edge in &self.edges {
            let stroke = if is_bent(edge) { BENT } else { STRAIGHT };
            diagram.line(edge.iter().map(scaled).collect(), stroke);
        }
        for crossing in &self.crossings {
            diagram.dot(scaled(crossing), CROSSING);
        }
        for vertex in &self.vertices {
            diagram.dot(scaled(vertex), VERTEX);
        }

        diagram.legend(CROSSING, text::counted(self.crossings.len() as u64, "crossing"));
        if self.edges.iter().any(|edge| is_bent(edge)) {
            diagram.legend(BENT, "bent edge");
        }
        diagram
    }

    /// The length of the shortest straight edge whose ends are apart.
    fn shortest_straight_edge(&self) -> Option<f64> {
        let lengths = self.edges.iter().filter_map(|edge| match edge[..] {
            [(x1, y1), (x2, y2)] => Some(libm::hypot(x1 - x2, y1 - y2)),
            _ => None,
        });
        lengths.filter(|&length| length > 0.0).reduce(f64::min)
    }
}

/// Whether an edge has points between its two ends.
fn is_bent(edge: &[Point]) -> bool {
    edge.len() > 2
}
