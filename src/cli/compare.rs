//! `knightlab compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use comfy_table::{CellAlignment, Table, presets};
use knightlab_base::stats::{Proportion, Verdict, show_points, show_rate};
use knightlab_base::{Result, text};
use knightlab_graphs::board::Goal;
use knightlab_report::ImageFormat;

use super::interrupt::Interrupt;
use super::progress::ProgressLine;
use super::{Status, say};
use crate::charts::BoardLabel;
use crate::compare::{Choice, Comparison, Standing};
use crate::experiment::{self, ExperimentEdit, ResultFolder};

/// Without `--by-board`, a longer table of boards is left to its file.
const MOST_ROWS: usize = 30;

/// Rank the heuristics of a walks experiment, with uncertainty
#[derive(clap::Args)]
#[command(after_help = "Example:
  knightlab compare results/heuristics --baseline roth --without squirrel-cull")]
pub(super) struct Args {
    #[arg(value_name = "RESULT_DIR")]
    folder: PathBuf,
    /// The heuristic that the others are measured against [default: the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// `all` compares every pair, under one correction
    #[arg(long, value_name = "PAIRS", value_parser = ["all"], conflicts_with = "baseline")]
    pairs: Option<String>,
    /// Leave a heuristic out; may be repeated
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// Print the ranking on each board, however many there are
    #[arg(long)]
    by_board: bool,
    /// Formats of the charts, beside SVG, those of the experiment's [figures] and those drawn before
    #[arg(value_parser = super::values::image_format(), long = "format", value_name = "FORMATS", value_delimiter = ',', ignore_case = true)]
    formats: Vec<ImageFormat>,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    args.formats.iter().try_for_each(|format| format.available().map(drop))?;
    Interrupt::end_at_once()?;
    let folder = ResultFolder::open(&args.folder)?;
    let name = folder.name();
    let path = folder.path();
    if folder.is_unfinished() {
        say!("{name} is unfinished: run or merge it first. To compare the boards that are done,");
        say!("run `knightlab plot` on it, and compare its folder `partial`.");
        return Ok(Status::Unfinished);
    }
    let asked = Choice {
        baseline: args.baseline.clone(),
        without: args.without.clone(),
        all_pairs: args.pairs.is_some(),
    };
    let experiment = folder.previewed().as_ref().unwrap_or(&folder).experiment();
    let own = experiment.as_ref().ok().and_then(|experiment| experiment.compare.as_ref());
    let choice = own.filter(|_| asked == Choice::default()).unwrap_or(&asked);
    let mut comparison = Comparison::read(path, Some(&folder.journal()), choice)?;
    comparison.notices.extend(folder.edited_tables()?);
    comparison.notices.extend(folder.correction()?.map(|it| it.advice.to_string()));
    if let Ok(ExperimentEdit::Work(reason)) = folder.experiment_edit() {
        comparison.notices.push(folder.out_of_date(&reason).to_string());
    }
    // Other blocks may have been made from the files of `[compare]`, so those must stay.
    let progress = ProgressLine::new(&name, true);
    let written = own.is_none().then(|| {
        experiment::add_comparison(&folder, &experiment, &comparison, &args.formats, &progress)
    });
    for notice in &comparison.notices {
        say!("{name}: {notice}");
    }
    // The ranking is shown even if the folder cannot be written.
    let printed = print(&comparison, args.by_board);
    let ending = match written.transpose()? {
        Some(files) => format!("In {}: {}", path.display(), files.join(", ")),
        None => "Nothing is written: `run` and `plot` make the files that the experiment's [compare] asks for.".into(),
    };
    printed?;
    writeln!(io::stdout(), "{ending}")?;
    Ok(Status::Done)
}

fn print(comparison: &Comparison, by_board: bool) -> io::Result<()> {
    let Comparison { goal, confidence, baseline, overall, boards, .. } = comparison;
    let mut out = io::stdout().lock();
    let interval = format!("{confidence} interval");
    let is_paired = baseline.is_none();
    let is_near_all = comparison.is_near_all();
    let mut headings = vec!["rank", "heuristic", "rate", "gain", &interval, "p", "verdict"];
    headings.extend(["failures", "ratio"].into_iter().filter(|_| is_near_all));
    headings.splice(3..3, is_paired.then_some("against"));
    let headings = &headings[..];
    let cells = |standing: &Standing, counts| {
        let mut cells = cells(standing, counts);
        cells.extend(failure_cells(standing).into_iter().filter(|_| is_near_all));
        cells.splice(3..3, is_paired.then(|| text::excerpt(&standing.baseline)));
        cells
    };
    if by_board || (boards.len() > 1 && boards.len() * overall.len() <= MOST_ROWS) {
        let rows = boards.iter().flat_map(|on| {
            on.standings.iter().map(|standing| {
                [vec![on.board.to_string()], cells(standing, Some(standing.walks))].concat()
            })
        });
        writeln!(out, "{}\n", table(&[&["board"], headings].concat(), rows))?;
    }
    let scope = match &boards[..] {
        [only] => only.board.to_string(),
        _ => format!("{}, weighed equally", text::counted(boards.len() as u64, "board")),
    };
    let tours = if *goal == Goal::Closed { "Closed tours" } else { "Tours" };
    let against = baseline.as_ref().map_or("each other".into(), |name| text::excerpt(name));
    writeln!(out, "{tours} from viable starts on {scope}, against {against}:")?;
    let has_costs = overall.iter().any(|each| each.seconds_a_walk.is_some());
    let more = &["first fails", "below 50%", "per walk"][..2 + usize::from(has_costs)];
    let rows = overall.iter().map(|each| {
        let size =
            |board: &Option<BoardLabel>| board.as_ref().map_or("-".into(), BoardLabel::to_string);
        let sizes = [&each.first_failure, &each.first_below_half].map(size);
        cells(&each.standing, each.counts)
            .into_iter()
            .chain(sizes)
            .chain(each.seconds_a_walk.map(cost))
            .collect()
    });
    writeln!(out, "{}", table(&[headings, more].concat(), rows))?;
    writeln!(out, "Gains are in percentage points; p has Holm's correction.")?;
    if is_near_all {
        writeln!(out, "A ratio is the rate of failure over the baseline's, with its {interval}.")?;
    }
    if overall.iter().any(|each| each.standing.verdict() == Verdict::Undetected) {
        writeln!(out, "An undetected difference may still be as large as its interval allows.")?;
    }
    Ok(())
}

fn cells(standing: &Standing, counts: Option<Proportion>) -> Vec<String> {
    let [gain, interval, p] = standing.gap.map_or_else(Default::default, |gap| {
        let [low, high] = gap.interval().map(show_points);
        let [interval, p] = match gap.p_holm {
            None => ["exact".into(), String::new()],
            Some(p) if p < 1e-4 => [format!("{low} to {high}"), "<0.0001".into()],
            Some(p) => [format!("{low} to {high}"), format!("{p:.4}")],
        };
        [show_points(gap.contrast.difference), interval, p]
    });
    let rank = standing.rank.to_string();
    let name = text::excerpt(&standing.name);
    let rate = show_rate(standing.rate, counts, 2);
    vec![rank, name, rate, gain, interval, p, standing.verdict().to_string()]
}

/// Its failures, and the ratio of its rate of failure to the baseline's.
fn failure_cells(Standing { walks, gap, .. }: &Standing) -> [String; 2] {
    let ratio = gap.map(|gap| match gap.failure_ratio.spelt() {
        Some([value, low, high]) if low != high => format!("{value} ({low} to {high})"),
        Some([value, ..]) => value,
        None => "-".into(),
    });
    [
        format!("{} of {}", text::grouped(walks.failures()), text::grouped(walks.trials)),
        ratio.unwrap_or_default(),
    ]
}

fn cost(seconds: f64) -> String {
    let units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)];
    let (unit, length) = units.into_iter().find(|(_, at)| seconds >= *at).unwrap_or(("ns", 1e-9));
    let amount = seconds / length;
    format!("{amount:.*} {unit}", usize::from(amount < 10.0))
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(headings).add_rows(rows);
    for (column, heading) in table.column_iter_mut().zip(headings) {
        if !["board", "heuristic", "against", "verdict"].contains(heading) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
