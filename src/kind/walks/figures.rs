//! The default figures of the `walks` kind.

use knightlab_base::Result;
use knightlab_report::chart::{Chart, Form, Y};
use knightlab_report::{Figure, TableFolder};
use rustc_hash::FxHashSet;

use crate::charts::boards::{
    MAX_OF_A_SORT, PieceBoards, are_alike, by_board, mapped, of_board, square_map,
};
use crate::charts::rules::Merit;
use crate::charts::shares::share_figure;
use crate::charts::sizes::Sizes;
use crate::charts::{BoardLabel, FolderBoards};

/// The histogram of the squares that failed walks leave ends here, so that each number has a bin.
const MOST_LEFT: f64 = 40.0;

pub(super) fn defaults(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let is_closed = folder.distinct("rates", ["goal"])?.iter().any(|[goal]| goal == "closed");
    let share = if is_closed { "Share of closed tours" } else { "Share of tours" };
    let merit = Merit {
        table: "rates",
        y: viable_rate(),
        label: share,
        is_logarithmic: false,
        counts: "viable_walks > 0",
    };
    let mut figures = merit.ranking("rate", folder)?.map_or_else(|| rates(folder, share), Ok)?;
    figures.extend(merit.against_parameters(folder)?);
    figures.extend(start_maps(folder, share)?);
    figures.extend(effort(folder, share)?);
    figures.extend(failures(folder)?);
    figures.extend(measures(folder, is_closed)?);
    Ok(figures)
}

fn viable_rate() -> Y {
    Y::new("viable_rate").band("viable_rate_low", "viable_rate_high")
}

fn rates(folder: &TableFolder<'_>, share: &str) -> Result<Vec<Figure>> {
    let boards = folder.boards("rates")?;
    let heuristics = folder.distinct("rates", ["heuristic"])?;
    let charts = by_board(("rate", "rates"), &boards, heuristics.len(), share);
    let are_flat = are_alike(&boards) && boards.iter().all(BoardLabel::has_map);
    if charts.iter().all(|(_, chart)| chart.form == Form::Scatter)
        && are_flat
        && Sizes::of_boards("rates", &boards).fill_a_plane()
    {
        let map = |of: &PieceBoards, [name]: &[String; 1]| {
            let chart = Chart::heat_map("rates", "width", "height", "viable_rate")
                .matching("heuristic", name)
                .labels("Width", "Height")
                .value_label(share)
                .value_range(0.0, 1.0)
                .mark("viable_walks == 0", "No viable start");
            let caption = format!("The success of {name} from viable starts, on each board.");
            Figure::chart(format!("{}-{name}", of.name("rate")), caption, of.select(chart))
        };
        let pieces = PieceBoards::all(&boards);
        let maps = pieces.iter().flat_map(|of| heuristics.iter().map(move |name| map(of, name)));
        return Ok(maps.take(MAX_OF_A_SORT).collect());
    }
    let caption =
        &format!("Success from viable starts, with {} intervals.", folder.confidence("rates")?);
    charts
        .into_iter()
        .map(|(name, chart)| share_figure(name, caption, chart, viable_rate(), folder))
        .collect()
}

fn start_maps(folder: &TableFolder<'_>, share: &str) -> Result<Vec<Figure>> {
    let with_rows = FxHashSet::from_iter(folder.distinct("starts", ["board"])?);
    let mut pairs = Vec::new();
    for (board, [name, starts]) in
        folder.distinct_boards("rates", "rates", ["heuristic", "starts"])?
    {
        let fills_the_board =
            starts.parse().is_ok_and(|starts: usize| starts > 4 && 2 * starts >= board.squares);
        if fills_the_board && with_rows.contains(std::array::from_ref(&board.name)) {
            pairs.push((board, name));
        }
    }
    let map = |pair @ (board, name): &(BoardLabel, String)| {
        let chart = square_map("starts", "rate", pair)
            .labels("Start column", "Start row")
            .value_label(share)
            .value_range(0.0, 1.0)
            .mark("not viable", "No tour starts here");
        let caption = format!("The success of {name} from each square of {board}.");
        Figure::chart(format!("starts-{}-{name}", board.stem()), caption, chart)
    };
    Ok(mapped(pairs).iter().map(map).collect())
}

fn effort(folder: &TableFolder<'_>, share: &str) -> Result<Vec<Figure>> {
    let mut boards = folder.distinct_boards("effort", "rates", [])?;
    boards.sort_by_key(|(board, [])| std::cmp::Reverse(board.squares));
    let confidence = folder.confidence("rates")?;
    let curve = |(board, []): &(BoardLabel, [String; 0])| {
        let chart = of_board(Chart::line("effort", "budget"), board)
            .y(viable_rate())
            .series("heuristic")
            .filter("budget > 0")
            .labels("Moves allowed after the first dead end", share)
            .log_x()
            .y_range(0.0, 1.0);
        let caption =
            format!("Success against the rescue's budget on {board}, with {confidence} intervals.");
        Figure::chart(format!("effort-{}", board.stem()), caption, chart)
    };
    // The curves of neighbouring sizes look alike.
    Ok(boards.iter().step_by(boards.len().div_ceil(MAX_OF_A_SORT).max(1)).map(curve).collect())
}

fn failures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let pairs = cases(folder, "coverage")?;
    let mut figures = Vec::new();
    for (board, name) in pairs.iter().take(MAX_OF_A_SORT) {
        let chart = of_board(Chart::histogram("coverage", "100 * coverage"), board)
            .y("walks")
            .matching("heuristic", name)
            .labels("Squares visited (%)", "Failed walks");
        let caption = format!("How far the failed walks of {name} got on {board}.");
        figures.push(Figure::chart(format!("coverage-{}-{name}", board.stem()), caption, chart));
        let left = format!("{} - squares_visited", board.squares);
        let mut chart = of_board(Chart::histogram("coverage", &left), board)
            .y("walks")
            .matching("heuristic", name)
            .labels("Squares left", "Failed walks");
        chart.x_axis.high = (board.squares as f64 > MOST_LEFT).then_some(MOST_LEFT);
        let caption = format!("How many squares the failed walks of {name} left on {board}.");
        figures.push(Figure::chart(format!("left-{}-{name}", board.stem()), caption, chart));
    }
    for pair @ (board, name) in &mapped(pairs) {
        for (column, label) in [("died", "ended here"), ("stranded", "left this square")] {
            let chart = square_map("dead_ends", &format!("{column} / failures"), pair)
                .labels("Column", "Row")
                .value_label(format!("Share of failures that {label}"))
                .value_range(0.0, None);
            let caption = format!("The squares where failed walks of {name} {column} on {board}.");
            figures.push(Figure::chart(
                format!("{column}-{}-{name}", board.stem()),
                caption,
                chart,
            ));
        }
    }
    Ok(figures)
}

/// The boards and heuristics that have rows in a table.
fn cases(folder: &TableFolder<'_>, table: &str) -> Result<Vec<(BoardLabel, String)>> {
    let cases = folder.distinct_boards(table, "rates", ["heuristic"])?;
    Ok(cases.into_iter().map(|(board, [name])| (board, name)).collect())
}

/// The turns and crossings of the walks that met the goal, on the largest boards.
fn measures(folder: &TableFolder<'_>, is_closed: bool) -> Result<Vec<Figure>> {
    let meets_goal = if is_closed { "closed" } else { "tour" };
    let tours = if is_closed { "Closed tours" } else { "Tours" };
    let mut boards = folder.distinct_boards("walks", "rates", [])?;
    boards.retain(|(board, [])| board.has_map());
    boards.sort_by_key(|(board, [])| std::cmp::Reverse(board.squares));
    // More than two outlines are a tangle.
    let are_apart = (3..=9).contains(&folder.distinct("rates", ["heuristic"])?.len());
    let mut figures = Vec::new();
    for (board, []) in boards.iter().take(MAX_OF_A_SORT / 2) {
        for (column, label) in [("turns", "Turns"), ("crossings", "Crossings")] {
            let mut chart = of_board(Chart::histogram("walks", column), board)
                .series("heuristic")
                .filter(format!("{meets_goal} and not missing({column})"))
                .labels(label, tours);
            chart.facet = chart.series.pop_if(|_| are_apart);
            let caption = format!("The {column} of the {} of {board}.", tours.to_lowercase());
            figures.push(Figure::chart(format!("{column}-{}", board.stem()), caption, chart));
        }
    }
    Ok(figures)
}
