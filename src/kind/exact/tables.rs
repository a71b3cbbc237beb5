//! The tables, summary and default figures of the `exact` kind.

use std::collections::{BTreeSet, VecDeque};

use crate::board::{Board, Goal, Square};
use crate::error::Result;
use crate::format::table::{TableWriter, Tables};
use crate::kind::keys::Entrant;
use crate::report::board_charts::{by_board, mapped, square_map};
use crate::report::{Figure, Folder, Gallery};
use crate::stats::show_probability;
use crate::text;
use crate::walk::HEURISTIC_NAMES;
use crate::walk::exact::TreeOutcome;

#[rustfmt::skip]
const EXACT: &[&str] = &[
    "board", "heuristic", "x", "y", "z", "p_tour", "p_closed", "paths", "tours", "closed", "viable",
];
#[rustfmt::skip]
const TOTALS: &[&str] = &[
    "board", "width", "height", "depth", "squares", "heuristic", "rule", "starts",
    "p_tour", "p_closed", "paths", "tours", "closed", "viable_starts", "viable_p_tour",
];

pub(super) const GALLERY: Gallery = Gallery {
    tables: &[("exact", EXACT), ("totals", TOTALS)],
    figures,
    series: &HEURISTIC_NAMES,
    ..Gallery::EMPTY
};

/// The terminal shows the last of the totals.
const MOST_SENTENCES: usize = 8;

pub(super) struct Rows<'a> {
    exact: TableWriter<'a>,
    totals: TableWriter<'a>,
    sentences: VecDeque<String>,
}

impl<'a> Rows<'a> {
    pub fn new(tables: &'a Tables, omitted: &[&str]) -> Result<Rows<'a>> {
        Ok(Rows {
            exact: tables.create_without("exact", EXACT, omitted)?,
            totals: tables.create_without("totals", TOTALS, omitted)?,
            sentences: VecDeque::new(),
        })
    }

    #[rustfmt::skip]
    pub fn write(
        &mut self,
        board: Board,
        entrant: &Entrant,
        outcomes: &[(Square, TreeOutcome)],
    ) -> Result<()> {
        let (mut sum, mut viable_starts) = (TreeOutcome::default(), 0usize);
        for (start, outcome) in outcomes {
            let TreeOutcome { p_tour, p_closed, paths, tours, closed } = outcome;
            let is_viable = board.is_viable(*start, Goal::Open);
            self.exact.row(&[
                &board, &entrant.name, &start.x, &start.y, &start.z,
                p_tour, p_closed, paths, tours, closed, &is_viable,
            ])?;
            sum.add(outcome);
            viable_starts += usize::from(is_viable);
        }
        let from = match outcomes {
            [] => return Ok(()),
            [(start, _)] => board.name(*start),
            _ => text::counted(outcomes.len() as u64, "start"),
        };
        let viable_p_tour = (viable_starts > 0).then(|| sum.p_tour / viable_starts as f64);
        let TreeOutcome { p_tour, p_closed, paths, tours, closed } = sum.chosen_from(outcomes.len());
        self.sentences.truncate(MOST_SENTENCES - 1);
        self.sentences.push_front(format!(
            "{} from {from} of {board}: a tour with probability {}; {} of {} paths.",
            text::excerpt(&entrant.name), show_probability(p_tour),
            text::grouped(&tours), text::grouped(&paths),
        ));
        self.totals.row(&[
            &board, &board.width(), &board.height(), &board.depth(), &board.square_count(),
            &entrant.name, &entrant.heuristic.to_string(), &outcomes.len(),
            &p_tour, &p_closed, &paths, &tours, &closed, &viable_starts, &viable_p_tour,
        ])
    }

    /// Gives the sentences for the terminal.
    pub fn finish(self) -> Result<Vec<String>> {
        self.exact.finish()?;
        self.totals.finish()?;
        Ok(self.sentences.into_iter().rev().collect())
    }
}

fn figures(folder: &Folder<'_>) -> Result<Vec<Figure>> {
    const CHANCE: &str = "Probability of a tour";
    let mut pairs = Vec::new();
    let mut boards = BTreeSet::new();
    for [name, heuristic, starts] in folder.distinct("totals", ["board", "heuristic", "starts"])? {
        let board: Board = name.parse()?;
        boards.insert(board);
        if starts.parse().is_ok_and(|starts: usize| 2 * starts >= board.square_count().max(9)) {
            pairs.push([name, heuristic]);
        }
    }
    let boards: Vec<Board> = boards.into_iter().collect();
    let chart = by_board("totals", &boards, CHANCE).y("viable_p_tour").y_range(0.0, 1.0);
    let caption = "The exact probability of a tour, averaged over the viable starts.";
    let mut figures = vec![Figure::chart("probability", caption, chart)];
    for pair @ (board, name) in &mapped(pairs)? {
        let chart = square_map("exact", "p_tour", pair)
            .labels("Start column", "Start row")
            .value_label(CHANCE)
            .mark("not viable", "No tour starts here");
        let caption = format!("The exact success of {name} from each square of {board}.");
        figures.push(Figure::chart(format!("starts-{board}-{name}"), caption, chart));
    }
    Ok(figures)
}
