//! The default figures of the `walks` kind.

use crate::board::Board;
use crate::chart::{Chart, Form, Y};
use crate::error::Result;
use crate::report::board_charts::{MAX_OF_A_SORT, by_board, mapped, square_map};
use crate::report::size_charts::Sizes;
use crate::report::{Figure, TableFolder};

pub(super) fn defaults(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let is_closed = folder.distinct("rates", ["goal"])?.iter().any(|[goal]| goal == "closed");
    let share = if is_closed { "Share of closed tours" } else { "Share of tours" };
    let mut figures = rates(folder, share)?;
    figures.extend(start_maps(folder, share)?);
    figures.extend(effort(folder, share)?);
    figures.extend(failures(folder)?);
    Ok(figures)
}

fn viable_rate() -> Y {
    Y::new("viable_rate").band("viable_rate_low", "viable_rate_high")
}

fn boards_of(folder: &TableFolder<'_>, table: &str) -> Result<Vec<Board>> {
    folder.distinct(table, ["board"])?.iter().map(|[board]| board.parse()).collect()
}

fn rates(folder: &TableFolder<'_>, share: &str) -> Result<Vec<Figure>> {
    let boards = boards_of(folder, "rates")?;
    let heuristics = folder.distinct("rates", ["heuristic"])?;
    let chart = by_board("rates", &boards, share);
    let are_alike =
        boards.iter().all(|board| board.depth() == 1 && board.shape() == boards[0].shape());
    let sides = || boards.iter().map(|board| [board.width(), board.height()]).collect();
    if chart.form == Form::Scatter && are_alike && Sizes::new("rates", &sides()).fill_a_plane() {
        let map = |[name]: &[String; 1]| {
            let chart = Chart::heat_map("rates", "width", "height", "viable_rate")
                .matching("heuristic", name)
                .labels("Width", "Height")
                .value_label(share)
                .value_range(0.0, 1.0)
                .mark("viable_walks == 0", "No viable start");
            let caption = format!("The success of {name} from viable starts, on each board.");
            Figure::chart(format!("rate-{name}"), caption, chart)
        };
        return Ok(heuristics.iter().take(MAX_OF_A_SORT).map(map).collect());
    }
    let caption = "Success from viable starts, with 95% intervals.";
    Ok(vec![Figure::chart("rate", caption, chart.y(viable_rate()).y_range(0.0, 1.0))])
}

fn start_maps(folder: &TableFolder<'_>, share: &str) -> Result<Vec<Figure>> {
    let with_rows = folder.distinct("starts", ["board"])?;
    let mut pairs = Vec::new();
    for [board, name, starts] in folder.distinct("rates", ["board", "heuristic", "starts"])? {
        let squares = board.parse::<Board>()?.square_count();
        let fills_the_board =
            starts.parse().is_ok_and(|starts: usize| starts > 4 && 2 * starts >= squares);
        if fills_the_board && with_rows.iter().any(|[listed]| *listed == board) {
            pairs.push([board, name]);
        }
    }
    let map = |pair @ (board, name): &(Board, String)| {
        let chart = square_map("starts", "rate", pair)
            .labels("Start column", "Start row")
            .value_label(share)
            .value_range(0.0, 1.0)
            .mark("not viable", "No tour starts here");
        let caption = format!("The success of {name} from each square of {board}.");
        Figure::chart(format!("starts-{board}-{name}"), caption, chart)
    };
    Ok(mapped(pairs)?.iter().map(map).collect())
}

fn effort(folder: &TableFolder<'_>, share: &str) -> Result<Vec<Figure>> {
    let mut boards = boards_of(folder, "effort")?;
    boards.sort_by_key(|board| std::cmp::Reverse(board.square_count()));
    let curve = |board: &Board| {
        let chart = Chart::line("effort", "budget")
            .y(viable_rate())
            .series("heuristic")
            .matching("board", board.to_string())
            .filter("budget > 0")
            .labels("Moves allowed after the first dead end", share)
            .log_x()
            .y_range(0.0, 1.0);
        let caption =
            format!("Success against the rescue's budget on {board}, with 95% intervals.");
        Figure::chart(format!("effort-{board}"), caption, chart)
    };
    // The curves of neighbouring sizes look alike.
    Ok(boards.iter().step_by(boards.len().div_ceil(MAX_OF_A_SORT).max(1)).map(curve).collect())
}

fn failures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let pairs = folder.distinct("coverage", ["board", "heuristic"])?;
    let mut figures = Vec::new();
    for [board, name] in pairs.iter().take(MAX_OF_A_SORT) {
        let chart = Chart::histogram("coverage", "100 * coverage")
            .y("walks")
            .matching("board", board)
            .matching("heuristic", name)
            .labels("Squares visited (%)", "Failed walks");
        let caption = format!("How far the failed walks of {name} got on {board}.");
        figures.push(Figure::chart(format!("coverage-{board}-{name}"), caption, chart));
    }
    for pair @ (board, name) in &mapped(pairs)? {
        for (column, label) in [("died", "ended here"), ("stranded", "left this square")] {
            let chart = square_map("dead_ends", &format!("{column} / failures"), pair)
                .labels("Column", "Row")
                .value_label(format!("Share of failures that {label}"))
                .value_range(0.0, None);
            let caption = format!("The squares where failed walks of {name} {column} on {board}.");
            figures.push(Figure::chart(format!("{column}-{board}-{name}"), caption, chart));
        }
    }
    Ok(figures)
}
