//! The `king` kind: the king's graph of each board, counted and held against the formulas.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::Board;
use knightlab_graphs::king::{self, Basis, Certificate, EdgeList, KingCensus, KingLayout, formula};
use knightlab_report::chart::{Chart, Y};
use knightlab_report::{Figure, Outputs, TableFolder};
use knightlab_runner::{Results, Unit, Units};

use super::drawings::{self, DrawingRow};
use crate::charts::sizes::Sizes;
use crate::draw::GraphGeometry;
use crate::kind::{Context, Findings, Kind, Plan, keys};

pub(in crate::kind) const KIND: Kind = Kind {
    name: "king",
    summary: "king's graphs: vertices, edges, degrees, and the crossings of their drawings",
    revision: 1,
    table_revision: 1,
    keys: &["boards", "certify", "draw"],
    starter: r#"kind = "king"
boards = "1..12x1..12"     # flat rectangles
certify = false            # true proves small boards' crossing numbers by exhaustive search
draw = ["3x5", 4, 6]       # boards whose drawings get their coordinates written, and figures
"#,
    plan,
    outputs: Outputs { tables: &[KingRow::SCHEMA, DrawingRow::SCHEMA], figures, ..Outputs::EMPTY },
};

table! {
    /// One board. A vertex of a degree that has no column would be a disagreement.
    struct KingRow in "king" {
        board: Board, width: u32, height: u32, vertices: u64,
        edges: u64, edges_formula: u64, edges_square_formula: Option<u64>,
        constructions_agree: bool,
        degree_0: u64, degree_1: u64, degree_2: u64, degree_3: u64, degree_5: u64, degree_8: u64,
        crossings_straight: u64, crossings_rerouted: Option<u64>, crossings_best: Option<u64>,
        best_drawing: Option<&'static str>,
        crossing_number: Option<u64>, crossing_number_basis: &'static str, agrees: bool,
    }
}

struct KingsGraphs {
    boards: Vec<Board>,
    certify: bool,
    drawn: Vec<Board>,
}

fn plan(keys: &Keys, _: &Context) -> Result<Box<dyn Plan>> {
    let check = |board: Board| king::check_size(board.require_rectangle("the king's graph")?);
    let drawable =
        |board| check(board).and_then(|()| GraphGeometry::check_size(formula::edges(board)));
    let drawn =
        keys.read("draw", |node| keys::some_boards(node, drawings::MAX_GRAPHS, drawable))?;
    Ok(Box::new(KingsGraphs {
        boards: keys::whole_boards(keys, check)?,
        certify: keys.read("certify", Node::boolean)?.unwrap_or(false),
        drawn: drawn.unwrap_or_default(),
    }))
}

fn census(board: Board) -> Unit<'static, KingCensus> {
    Unit::new(format!("census {board}"), KingCensus::seconds(board), move |work| {
        KingCensus::of(board, work.stop)
    })
    .about(board)
    .memory(KingCensus::memory(board))
}

/// The board's different drawings, with their names.
fn sketches(board: Board) -> Unit<'static, Vec<(String, GraphGeometry)>> {
    Unit::new(format!("drawings {board}"), KingCensus::seconds(board), move |work| {
        let graph = EdgeList::of_king_moves(board, work.stop)?;
        let drawings = KingLayout::ALL.into_iter().filter_map(|layout| {
            let sketch = GraphGeometry::of(&layout.draw(board, &graph)?, work.stop);
            Some(sketch.map(|sketch| (format!("{board} {}", layout.name()), sketch)))
        });
        drawings.collect()
    })
    .about(board)
}

impl KingsGraphs {
    fn certificate(&self, board: Board) -> Option<Unit<'static, Certificate>> {
        let seconds = Certificate::seconds(board).filter(|_| self.certify)?;
        Some(
            Unit::new(format!("certificate {board}"), seconds, move |work| {
                Certificate::of(board, work.stop)
            })
            .about(board),
        )
    }
}

#[rustfmt::skip]
fn row(board: Board, census: &KingCensus, known: (Option<u64>, Basis), agrees: bool) -> KingRow {
    let (crossing_number, basis) = known;
    let degree = |degree| census.degrees.get(&degree).copied().unwrap_or(0);
    KingRow {
        board, width: board.width(), height: board.height(), vertices: census.vertices,
        edges: census.edges, edges_formula: formula::edges(board),
        edges_square_formula: formula::square_edges(board),
        constructions_agree: census.constructions_agree,
        degree_0: degree(0), degree_1: degree(1), degree_2: degree(2),
        degree_3: degree(3), degree_5: degree(5), degree_8: degree(8),
        crossings_straight: census.straight, crossings_rerouted: census.rerouted,
        crossings_best: census.best, best_drawing: census.best.map(|_| KingLayout::best(board).name()),
        crossing_number, crossing_number_basis: basis.name(), agrees,
    }
}

impl Plan for KingsGraphs {
    fn describe(&self) -> String {
        let boards = text::counted(self.boards.len() as u64, "board");
        match self.boards.iter().filter_map(|&board| self.certificate(board)).count() {
            0 => boards,
            certified => format!("{boards}, {certified} to be certified"),
        }
    }

    fn notices(&self) -> Vec<String> {
        let too_hard = |board: &&Board| self.certify && Certificate::check_size(**board).is_err();
        let notice = match self.boards.iter().filter(too_hard).count() {
            0 => return Vec::new(),
            count => format!(
                "certifying leaves out {} whose best drawing has more than {} crossings",
                text::counted(count as u64, "board"),
                Certificate::MAX_CROSSINGS
            ),
        };
        vec![notice]
    }

    fn units(&self) -> Units<'_> {
        let boards = || self.boards.iter().copied();
        let certificates = boards().filter_map(|board| self.certificate(board)).map(Unit::into_any);
        let censuses = boards().map(|board| census(board).into_any());
        let drawings = self.drawn.iter().map(|&board| sketches(board).into_any());
        Box::new(certificates.chain(censuses).chain(drawings))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables.begin::<KingRow>()?;
        let mut failures = Vec::new();
        let mut agreeing = 0u64;
        let mut bases = [0u64; Basis::ALL.len()];
        for &board in &self.boards {
            let certificate = self.certificate(board).map(|unit| results.get(&unit)).transpose()?;
            let census = results.get(&census(board))?.filter(|_| certificate != Some(None));
            let Some(census) = census else { continue };
            let crossing_number = census.crossing_number(board, certificate.flatten());
            let disagreements = census.disagreements(board, certificate.flatten());
            tables.write(&row(board, &census, crossing_number, disagreements.is_empty()))?;
            agreeing += u64::from(disagreements.is_empty());
            bases[crossing_number.1 as usize] += 1;
            failures.extend(disagreements.iter().map(|fault| format!("{board}: {fault}")));
        }
        if !self.drawn.is_empty() {
            tables.begin::<DrawingRow>()?;
        }
        for &board in &self.drawn {
            for (name, sketch) in results.get(&sketches(board))?.unwrap_or_default() {
                drawings::write(&sketch, &name, tables)?;
            }
        }
        let bases = Basis::ALL.iter().zip(bases).filter(|&(_, boards)| boards > 0);
        let bases: Vec<String> = bases
            .map(|(basis, boards)| format!("{} {}", basis.name(), text::grouped(boards)))
            .collect();
        let digest = vec![
            format!(
                "The counted vertices, edges and crossings agree with the formulas on {} of {}.",
                text::grouped(agreeing),
                text::counted(self.boards.len() as u64, "board")
            ),
            format!("Boards by the basis of their crossing number: {}.", bases.join(", ")),
        ];
        Ok(Findings { digest, failures })
    }
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let sizes = Sizes::of(folder, "king")?;
    let scope = sizes.scope();
    let edges = sizes
        .chart("Edges")
        .y(Y::new("edges_formula").label("4mn − 3(m+n) + 2").line())
        .y(Y::new("edges").label("counted").points());
    let crossings = sizes
        .chart("Crossings")
        .y(Y::new("crossings_straight").label("straight").line())
        .y(Y::new("crossings_rerouted").label("rerouted").line())
        .y(Y::new("crossings_best").label("best known").points());
    // The drawings differ by a few crossings in hundreds, which only their difference shows.
    let best = sizes.chart("Crossings of the best known drawing").y("crossings_best");
    let saved = sizes
        .chart("Fewer than the straight drawing")
        .y(Y::new("crossings_straight - crossings_rerouted").label("rerouted").line())
        .y(Y::new("crossings_straight - crossings_best").label("best known").points())
        .y_range(0.0, None);
    let caption = format!("The crossings of the best known drawing, and how many it saves{scope}.");
    let mut figures = vec![
        Figure::chart("edges", format!("The edges of the king's graph{scope}."), edges),
        Figure::charts("crossings", caption, [best, saved]).or_plain(crossings),
    ];
    if sizes.fill_a_plane() {
        let saved =
            Chart::heat_map("king", "width", "height", "crossings_straight - crossings_best")
                .labels("Width", "Height")
                .value_label("Crossings saved");
        let caption = "How many fewer crossings the best known drawing has than the straight one.";
        figures.push(Figure::chart("crossings-saved", caption, saved));
    }
    figures.extend(drawings::figures(folder)?);
    Ok(figures)
}
