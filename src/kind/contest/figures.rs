//! The default figures of a contest.

use knightlab_base::table::RowType;
use knightlab_base::{Result, text};
use knightlab_report::chart::{Chart, Combine, Overlay, Y};
use knightlab_report::{Figure, TableFolder};

use super::tables::{LeadersRow, RunRow};

pub(super) fn default_figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let cactus = Chart::line(RunRow::SCHEMA.table, "seconds")
        .y("settled_by_then")
        .series("solver")
        .filter("settled")
        // Two runs that took the same time are one point.
        .combine(Combine::Max)
        .labels("Time (s)", "Runs settled")
        .y_range(0.0, None)
        .log_x();
    let mut figures = vec![Figure::chart(
        "cactus",
        "How many runs each solver settled within each time.",
        cactus,
    )];

    let table = LeadersRow::SCHEMA.table;
    if let [names] = &folder.distinct(table, ["first", "second"])?[..] {
        let [first, second] = names.each_ref().map(|name| text::excerpt(name));
        let scatter = Chart::scatter(table, "first_seconds")
            .y(Y::new("second_seconds").label("one board"))
            .labels(format!("{first}: time (s)"), format!("{second}: time (s)"))
            .overlay(Overlay::formula("first_seconds", "equal times"))
            .log_x()
            .log_y();
        let caption = format!(
            "The times of the two best solvers. Above the line, {first} was quicker. A run that \
             settled nothing is drawn at the time limit."
        );
        figures.push(Figure::chart("leaders", caption, scatter));
    }
    Ok(figures)
}
