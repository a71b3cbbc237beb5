//! The `king` kind: the king's graph of each board, counted and held against the formulas.

use super::drawings;
use crate::board::Board;
use crate::chart::{Chart, Y};
use crate::draw::Sketch;
use crate::error::Result;
use crate::format::keys::{Keys, Node};
use crate::format::table::{TableWriter, Tables};
use crate::kind::keys;
use crate::kind::{Context, Findings, Kind, Plan};
use crate::king::{self, Basis, Certificate, EdgeList, KingCensus, KingLayout, formula};
use crate::report::size_charts::Sizes;
use crate::report::{Figure, Folder, Gallery};
use crate::runner::{Results, Tasks, Unit};
use crate::text;

pub(in crate::kind) const KIND: Kind = Kind {
    name: "king",
    summary: "king's graphs: vertices, edges, degrees, and the crossings of their drawings",
    revision: 1,
    keys: &["boards", "certify", "draw"],
    starter: r#"kind = "king"
boards = "1..12x1..12"     # flat rectangles
certify = false            # true proves small boards' crossing numbers by exhaustive search
draw = ["3x5", 4, 6]       # boards whose drawings get their coordinates written, and figures
"#,
    plan,
    gallery: Gallery {
        tables: &[("king", COLUMNS), (drawings::TABLE, drawings::COLUMNS)],
        figures,
        ..Gallery::EMPTY
    },
};

const COLUMNS: &[&str] = &[
    "board",
    "width",
    "height",
    "vertices",
    "edges",
    "edges_formula",
    "edges_square_formula",
    "constructions_agree",
    "degree_0",
    "degree_1",
    "degree_2",
    "degree_3",
    "degree_5",
    "degree_8",
    "crossings_straight",
    "crossings_rerouted",
    "crossings_best",
    "best_drawing",
    "crossing_number",
    "crossing_number_basis",
    "agrees",
];

/// The degrees that have a column. A vertex of any other would be a disagreement.
const DEGREES: [u32; 6] = [0, 1, 2, 3, 5, 8];

struct KingsGraphs {
    boards: Vec<Board>,
    certify: bool,
    drawn: Vec<Board>,
}

fn plan(keys: &Keys, _: &Context) -> Result<Box<dyn Plan>> {
    let check = |board: Board| king::check_size(board.require_rectangle("the king's graph")?);
    let drawable = |board| check(board).and_then(|()| Sketch::check_size(formula::edges(board)));
    let drawn =
        keys.read("draw", |node| keys::some_boards(node, drawings::MAX_GRAPHS, drawable))?;
    Ok(Box::new(KingsGraphs {
        boards: keys::boards(keys, check)?,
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
fn sketches(board: Board) -> Unit<'static, Vec<(String, Sketch)>> {
    Unit::new(format!("drawings {board}"), KingCensus::seconds(board), move |work| {
        let graph = EdgeList::of_king_moves(board, work.stop)?;
        let drawings = KingLayout::ALL.into_iter().filter_map(|layout| {
            let sketch = Sketch::of(&layout.draw(board, &graph)?, work.stop);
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

    /// What was found of a board, unless some of it is still to be computed.
    fn row(&self, board: Board, results: &Results) -> Result<Option<Row>> {
        let certificate = self.certificate(board).map(|unit| results.get(&unit)).transpose()?;
        let census = results.get(&census(board))?.filter(|_| certificate != Some(None));
        Ok(census.map(|census| {
            let (crossing_number, basis) = census.crossing_number(board, certificate.flatten());
            let disagreements = census.disagreements(board, certificate.flatten());
            Row { board, census, crossing_number, basis, disagreements }
        }))
    }
}

struct Row {
    board: Board,
    census: KingCensus,
    crossing_number: Option<u64>,
    basis: Basis,
    disagreements: Vec<String>,
}

impl Row {
    fn write(&self, table: &mut TableWriter<'_>) -> Result<()> {
        let (board, census) = (self.board, &self.census);
        table.cells(&[&board, &board.width(), &board.height(), &census.vertices, &census.edges])?;
        table.cells(&[&formula::edges(board), &formula::square_edges(board)])?;
        table.cells(&[&census.constructions_agree])?;
        for degree in DEGREES {
            table.cells(&[census.degrees.get(&degree).unwrap_or(&0)])?;
        }
        table.cells(&[&census.straight, &census.rerouted, &census.best])?;
        table.cells(&[&census.best.map(|_| KingLayout::best(board).name())])?;
        table.row(&[&self.crossing_number, &self.basis.name(), &self.disagreements.is_empty()])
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

    fn tasks(&self) -> Tasks<'_> {
        let boards = || self.boards.iter().copied();
        let certificates = boards().filter_map(|board| self.certificate(board)).map(Unit::task);
        let censuses = boards().map(|board| census(board).task());
        let drawings = self.drawn.iter().map(|&board| sketches(board).task());
        Box::new(certificates.chain(censuses).chain(drawings))
    }

    fn tabulate(&self, results: &Results, tables: &Tables) -> Result<Findings> {
        let mut table = tables.create("king", COLUMNS)?;
        let (mut failures, mut agreeing, mut bases) = (Vec::new(), 0u64, [0u64; Basis::ALL.len()]);
        for &board in &self.boards {
            let Some(row) = self.row(board, results)? else { continue };
            row.write(&mut table)?;
            agreeing += u64::from(row.disagreements.is_empty());
            bases[row.basis as usize] += 1;
            failures.extend(row.disagreements.iter().map(|fault| format!("{board}: {fault}")));
        }
        table.finish()?;
        if !self.drawn.is_empty() {
            let mut table = tables.create(drawings::TABLE, drawings::COLUMNS)?;
            for &board in &self.drawn {
                for (name, sketch) in results.get(&sketches(board))?.unwrap_or_default() {
                    drawings::write(&sketch, &name, &mut table)?;
                }
            }
            table.finish()?;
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

fn figures(folder: &Folder<'_>) -> Result<Vec<Figure>> {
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
    let mut figures = vec![
        Figure::chart("edges", format!("The edges of the king's graph{scope}."), edges),
        Figure::chart("crossings", format!("The crossings of each drawing{scope}."), crossings),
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
