//! The tables of a contest, and what it says in the terminal.

use std::path::Path;
use std::time::Duration;

use knightlab_base::table::{RowType, Schema, Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Graph, Piece};
use knightlab_graphs::format::tour::PrintedAnswer;
use knightlab_graphs::tour::SquarePath;
use knightlab_runner::Results;
use rustc_hash::FxHashMap;

use super::Contest;
use super::judge::{JudgedRun, RunOutcome};
use super::run::ContestRun;
use super::solver::OWN_NAME;
use crate::kind::Findings;

/// This many of the best solvers get a line in the terminal.
const MOST_LINES: usize = 16;

pub(super) const TABLES: &[Schema] =
    &[RunRow::SCHEMA, SolverRow::SCHEMA, LeadersRow::SCHEMA, FoundRow::SCHEMA];

table! {
    /// One solver on one board with one seed.
    pub(super) struct RunRow in "runs" {
        board: Graph,
        piece: Option<Piece>,
        squares: usize,
        solver: String,
        repeat: u64,
        seconds: f64,
        outcome: &'static str,
        settled: bool,
        // How many of the solver's runs settled their boards in at most this time, if this one did.
        settled_by_then: Option<usize>,
    }
}

table! {
    /// All the runs of one solver.
    pub(super) struct SolverRow in "standings" {
        solver: String,
        runs: usize,
        settled: usize,
        wrong: usize,
        // The mean time, with twice the limit for each run that settled nothing.
        par2: f64,
        invalid: usize,
        crashed: usize,
    }
}

table! {
    /// The times of the two best solvers on one board. A run that settled nothing has the time limit.
    pub(super) struct LeadersRow in "leaders" {
        board: Graph,
        piece: Option<Piece>,
        repeat: u64,
        first: String,
        first_seconds: f64,
        second: String,
        second_seconds: f64,
    }
}

table! {
    /// The first tour that was found of one board.
    pub(super) struct FoundRow in "found" {
        board: Graph,
        piece: Option<Piece>,
        solver: String,
        repeat: u64,
        // The numbers of its vertices from 1, with spaces between them.
        path: String,
    }
}

/// One solver's runs on the boards that are finished, in the order of the boards.
struct SolverRuns<'a> {
    name: &'a str,
    runs: Vec<&'a JudgedRun<'a>>,
    /// The times of the runs that settled their boards, in ascending order.
    settled_seconds: Vec<f64>,
    par2: f64,
}

impl<'a> SolverRuns<'a> {
    fn new(name: &'a str, all_runs: &'a [JudgedRun<'a>], time_limit: f64) -> SolverRuns<'a> {
        let runs: Vec<_> =
            all_runs.iter().filter(|judged| judged.run.solver.name == name).collect();
        let settled = runs.iter().filter(|judged| judged.is_settled);
        let mut settled_seconds: Vec<f64> = settled.map(|judged| judged.seconds).collect();
        settled_seconds.sort_by(f64::total_cmp);
        let penalties = 2.0 * time_limit * (runs.len() - settled_seconds.len()) as f64;
        let par2 = (settled_seconds.iter().sum::<f64>() + penalties) / runs.len() as f64;
        SolverRuns { name, runs, settled_seconds, par2 }
    }

    fn with_outcome(&self, outcome: RunOutcome) -> impl Iterator<Item = &&JudgedRun<'a>> {
        self.runs.iter().filter(move |judged| judged.outcome == outcome)
    }

    fn row(&self) -> SolverRow {
        SolverRow {
            solver: self.name.into(),
            runs: self.runs.len(),
            settled: self.settled_seconds.len(),
            wrong: self.with_outcome(RunOutcome::Wrong).count(),
            par2: self.par2,
            invalid: self.with_outcome(RunOutcome::Invalid).count(),
            crashed: self.with_outcome(RunOutcome::Crashed).count(),
        }
    }

    fn summary_lines(&self) -> Vec<String> {
        let name = text::excerpt(self.name);
        let settled = text::grouped(self.settled_seconds.len());
        let runs = text::counted(self.runs.len() as u64, "run");
        let par2 = Duration::from_secs_f64(self.par2);
        let mut lines =
            vec![format!("{name}: settled {settled} of {runs}, with a PAR-2 of {par2:.2?}.")];
        let unproved =
            self.with_outcome(RunOutcome::NoTour).filter(|judged| !judged.is_settled).count();
        if unproved > 0 {
            let answers = text::counted(unproved as u64, "answer");
            lines.push(format!(
                "{name}: no proof by the solver `{OWN_NAME}` bears out {answers} of `none`."
            ));
        }
        lines.extend(self.account_of(RunOutcome::Crashed));
        lines
    }

    /// How many runs have a faulty `outcome`, with the fault of the first.
    fn account_of(&self, outcome: RunOutcome) -> Option<String> {
        let first = self.with_outcome(outcome).next()?.fault.as_ref()?;
        let runs = text::counted(self.with_outcome(outcome).count() as u64, "run");
        Some(format!("{}: {outcome} in {runs}. The first: {first}", text::excerpt(self.name)))
    }
}

/// Writes the rows of the boards on which every run is over.
pub(super) fn write(contest: &Contest, results: &Results, tables: &mut Tables) -> Result<Findings> {
    tables.omit(&contest.unused_columns);
    tables.begin::<RunRow>()?;
    tables.begin::<SolverRow>()?;
    tables.begin::<FoundRow>()?;

    let mut runs = Vec::new();
    for graph in &contest.graphs {
        let Some(judged) = contest.judge(graph, results)? else { continue };
        if let Some((run, tour)) = &judged.first_tour {
            tables.write(&found_row(*run, tour))?;
        }
        runs.extend(judged.runs);
    }

    let limit = contest.time_limit.as_secs_f64();
    let mut solvers: Vec<_> =
        contest.solvers.iter().map(|solver| SolverRuns::new(&solver.name, &runs, limit)).collect();
    write_runs(&runs, &solvers, tables)?;
    solvers.sort_by(|one, other| {
        other
            .settled_seconds
            .len()
            .cmp(&one.settled_seconds.len())
            .then(one.par2.total_cmp(&other.par2))
    });
    if let [first, second, ..] = &solvers[..] {
        write_leaders(first, second, limit, tables)?;
    }

    let mut findings = Findings::default();
    for (index, solver) in solvers.iter().enumerate() {
        tables.write(&solver.row())?;
        if index < MOST_LINES {
            findings.summary_lines.extend(solver.summary_lines());
        }
        findings.failures.extend(solver.account_of(RunOutcome::Wrong));
        findings.failures.extend(solver.account_of(RunOutcome::Invalid));
    }
    Ok(findings)
}

fn write_runs(
    runs: &[JudgedRun<'_>],
    solvers: &[SolverRuns<'_>],
    tables: &mut Tables,
) -> Result<()> {
    let by_name: FxHashMap<&str, &SolverRuns<'_>> =
        solvers.iter().map(|solver| (solver.name, solver)).collect();
    for &JudgedRun { run, seconds, outcome, is_settled, .. } in runs {
        let times = &by_name[run.solver.name.as_str()].settled_seconds;
        tables.write(&RunRow {
            board: run.graph.clone(),
            piece: run.graph.piece().cloned(),
            squares: run.graph.square_count(),
            solver: run.solver.name.clone(),
            repeat: run.repeat,
            seconds,
            outcome: outcome.name(),
            settled: is_settled,
            settled_by_then: is_settled.then(|| times.partition_point(|&other| other <= seconds)),
        })?;
    }
    Ok(())
}

fn write_leaders(
    first: &SolverRuns<'_>,
    second: &SolverRuns<'_>,
    limit: f64,
    tables: &mut Tables,
) -> Result<()> {
    tables.begin::<LeadersRow>()?;
    let seconds = |judged: &JudgedRun<'_>| if judged.is_settled { judged.seconds } else { limit };
    for (of_first, of_second) in first.runs.iter().zip(&second.runs) {
        let ContestRun { graph, repeat, .. } = of_first.run;
        tables.write(&LeadersRow {
            board: graph.clone(),
            piece: graph.piece().cloned(),
            repeat,
            first: first.name.into(),
            first_seconds: seconds(of_first),
            second: second.name.into(),
            second_seconds: seconds(of_second),
        })?;
    }
    Ok(())
}

fn found_row(run: ContestRun<'_>, tour: &SquarePath) -> FoundRow {
    let graph = run.graph;
    let mut numbers = vec![0; graph.index_count()];
    for (number, square) in (1u32..).zip(graph.squares()) {
        numbers[graph.index(square)] = number;
    }
    let path: Vec<String> =
        tour.indices().iter().map(|&index| numbers[index as usize].to_string()).collect();
    FoundRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        solver: run.solver.name.clone(),
        repeat: run.repeat,
        path: path.join(" "),
    }
}

/// Checks each tour in the table `found` of a result folder.
pub(super) fn check_found_tours(contest: &Contest, folder: &Path) -> Result<Findings> {
    let piece_name = |graph: &Graph| graph.piece().map(Piece::to_string).unwrap_or_default();
    let (mut table, fields) = FoundRow::open(folder)?;
    let has_pieces = fields.piece.is_present();
    let graphs: FxHashMap<_, _> = contest
        .graphs
        .iter()
        .map(|graph| ((graph.board_name(), has_pieces.then(|| piece_name(graph))), graph))
        .collect();

    let mut findings = Findings::default();
    let mut tour_count = 0;
    while let Some(row) = table.next_row()? {
        let name = fields.board.text(row)?.to_owned();
        let graph = graphs.get(&(name, fields.piece.text(row).ok().map(String::from)));
        let path = fields.path.text(row)?;
        match graph.map(|graph| PrintedAnswer::read(path, graph)) {
            Some(PrintedAnswer::Path(path)) if contest.accepts(&path) => tour_count += 1,
            _ => findings.failures.push(format!(
                "{}: this is no {} tour of a board of the contest",
                row.place(),
                contest.goal
            )),
        }
    }
    findings
        .summary_lines
        .push(format!("checked {} in found.csv", text::counted(tour_count, "tour")));
    Ok(findings)
}
