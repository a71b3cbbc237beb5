//! The tables, summary and default figures of the `tune` kind.

use knightlab_base::stats::{Confidence, Ratio, Verdict};
use knightlab_base::table::{Parameters, RowType, Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::Goal;
use knightlab_graphs::walk::HEURISTIC_NAMES;
use knightlab_report::chart::{Chart, Y};
use knightlab_report::{Figure, Outputs, TableFolder};
use knightlab_runner::Results;
use rustc_hash::FxHashSet;

use super::round::{Score, SearchRound};
use super::search::Search;
use super::{Tune, WINNER};
use crate::charts::FolderBoards;
use crate::charts::boards::by_board;
use crate::charts::shares::failure_chart;
use crate::kind::Findings;
use crate::kind::walks::rows::RateRow;

table! {
    /// The winner against the baseline. Its counts and ratio are of the confirmation alone.
    struct BestRow in "best" {
        heuristic: String, rule: String, baseline: String, goal: Goal,
        walks: u64, failures: u64, baseline_failures: u64,
        failure_ratio: Option<f64>, failure_ratio_low: Option<f64>, failure_ratio_high: Option<f64>,
        verdict: String, candidates: usize, rounds: u64, search_moves: u64, confidence: Confidence,
    }
}

table! {
    /// One candidate in one round.
    struct CandidateRow in "candidates" {
        heuristic: String, rule: String, round: u64, walks: u64, failures: u64, undefined: bool,
    }
}

pub(super) const OUTPUTS: Outputs = Outputs {
    tables: &[BestRow::SCHEMA, CandidateRow::SCHEMA, RateRow::SCHEMA],
    figures,
    series: &HEURISTIC_NAMES,
    ..Outputs::EMPTY
};

/// Goes through the search again, and writes as much of it as the `results` hold.
pub(super) fn write(plan: &Tune, results: &Results, tables: &mut Tables) -> Result<Findings> {
    let (mut search, first) = Search::new(plan)?;
    let mut rounds = Vec::new();
    let mut next = Some(first);
    while let Some(round) = &next
        && let Some(scores) = round.scores(results)?
    {
        rounds.push((round.clone(), scores.clone()));
        next = search.advance(round, &scores)?;
    }
    let entrants = || rounds.iter().flat_map(|(round, _)| &round.entrants);
    let mut parameters = Parameters::named(plan.candidates.parameters());
    for it in entrants().map(|it| &**it).chain([search.best()]) {
        parameters.add(&it.name, &it.parameters);
    }
    tables.add_parameters(parameters);
    let unused =
        [("heuristic", !plan.candidates.have_names()), ("confidence", plan.confidence.is_none())];
    tables.omit(&unused.into_iter().filter(|it| it.1).map(|it| it.0).collect::<Vec<_>>());
    tables.begin::<BestRow>()?;
    tables.begin::<CandidateRow>()?;
    rounds.iter().try_for_each(|(round, scores)| write_round(round, scores, tables))?;
    if next.is_some() {
        return Ok(Findings::default());
    }
    let confirmation = plan.confirmation_of(search.best());
    confirmation.tabulate(results, tables)?;
    let Some((walks, pairs)) = confirmation.outcome(results)? else {
        return Ok(Findings::default());
    };
    let confidence = plan.confidence.unwrap_or_default();
    let [failures, baseline_failures] = pairs.totals;
    let ratio = pairs.ratio(confidence);
    #[rustfmt::skip]
    let row = BestRow {
        heuristic: search.best().name.clone(), rule: search.best().heuristic.to_string(),
        baseline: confirmation.baseline().name.clone(), goal: plan.goal,
        walks, failures, baseline_failures,
        failure_ratio: ratio.value, failure_ratio_low: ratio.low, failure_ratio_high: ratio.high,
        verdict: ratio.verdict().to_string(),
        candidates: FxHashSet::from_iter(entrants().map(|it| &it.name)).len(),
        rounds: search.rounds, search_moves: search.moves, confidence,
    };
    tables.write(&row)?;
    let mut digest = sentences(&row, ratio);
    if rounds.iter().flat_map(|(_, scores)| scores).any(|score| score.is_undefined) {
        digest.push("Some candidates dropped out because a formula had no value: see the column `undefined`.".into());
    }
    Ok(Findings { digest, ..Findings::default() })
}

#[rustfmt::skip]
fn write_round(round: &SearchRound<'_>, scores: &[Score], tables: &mut Tables) -> Result<()> {
    round.entrants.iter().zip(scores).try_for_each(|(named, score)| {
        tables.write(&CandidateRow {
            heuristic: named.name.clone(), rule: named.heuristic.to_string(), round: round.number,
            walks: round.sample.walks, failures: score.failures, undefined: score.is_undefined,
        })
    })
}

fn sentences(row: &BestRow, ratio: Ratio) -> Vec<String> {
    let rules = text::counted(row.candidates as u64, "rule");
    let rounds = text::counted(row.rounds, "round");
    let name = if row.heuristic == row.rule {
        String::new()
    } else {
        format!("{}: ", text::excerpt(&row.heuristic))
    };
    let baseline = text::excerpt(&row.baseline);
    let verdict = match ratio.verdict() {
        Verdict::Better => format!("It is better than {baseline}"),
        Verdict::Worse => format!("No gain: it is worse than {baseline}"),
        _ => format!("No gain over {baseline} is shown"),
    };
    vec![
        format!("The best of {rules}, after {rounds}, is {name}{}", row.rule),
        format!(
            "On other boards it fails {} of {}, and {baseline} {}.",
            text::grouped(row.failures),
            text::counted(row.walks, "walk"),
            text::grouped(row.baseline_failures)
        ),
        format!("{verdict}: the ratio of their failures is {}.", ratio.show(row.confidence)),
    ]
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    const FAILED: &str = "Failed walks (%)";
    let progress = Chart::scatter("candidates", "round")
        .y("100 * failures / walks")
        .labels("Round", FAILED)
        .log_y();
    let mut figures = vec![Figure::chart(
        "search",
        "The failures of each candidate in each round of the search.",
        progress,
    )];
    if folder.has("rates") {
        let confidence = folder.confidence("rates")?;
        let caption = format!(
            "The {WINNER} and the baseline on boards that the search never saw, with {confidence} intervals."
        );
        let failed = Y::new("100 * (1 - viable_rate)")
            .band("100 * (1 - viable_rate_high)", "100 * (1 - viable_rate_low)");
        let figure = |(name, chart): (String, Chart)| {
            let share = Y::new("viable_rate").band("viable_rate_low", "viable_rate_high");
            Figure::chart(name, &caption, failure_chart(chart.clone(), &share))
                .or_plain(chart.y(failed.clone()).y_range(0.0, None))
        };
        figures.extend(
            by_board(("confirmation", "rates"), &folder.boards("rates")?, 2, FAILED)
                .into_iter()
                .map(figure),
        );
    }
    Ok(figures)
}
