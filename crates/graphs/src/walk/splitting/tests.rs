//! Splitting against exact and plainly sampled rates. `--nocapture` prints what was found.

use knightlab_base::stats::{Confidence, MeanOfRepeats, looks};

use super::by_paths::LightPath;
use super::*;
use crate::board::graph;
use crate::walk::path::WalkPath;
use crate::walk::tests::{heuristic, rows};
use crate::walk::{Sweep, Walker};

/// The estimates of `count` repeats from the corner.
fn estimates(graph: &Graph, rule: &str, goal: Goal, copies: usize, count: u64) -> Vec<f64> {
    let heuristic = heuristic(rule);
    let starts = vec![graph.corner(); copies];
    let splitter = Splitter::new(graph, &heuristic, goal, Kernel::best());
    let estimate = |number| {
        let random = SplitMix::new(7).absorb(number);
        splitter.repeat(&starts, random, &Stop::default()).unwrap().estimate
    };
    (0..count).map(estimate).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn standard_error(values: &[f64]) -> f64 {
    let mean = mean(values);
    let sum_of_squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    sum_of_squares.sqrt() / values.len() as f64
}

/// One of the `values`, at random.
fn draw_from(values: &[f64], random: &mut SplitMix) -> f64 {
    values[random.below(values.len() as u64) as usize]
}

/// The chance that a walk of random moves becomes a tour, if it begins with this `path`.
fn chance_at_random(graph: &Graph, path: &mut Vec<Square>) -> f64 {
    let neighbours = graph.neighbours(path[path.len() - 1]).map(|(_, to)| to);
    let free: Vec<Square> = neighbours.filter(|to| !path.contains(to)).collect();
    let mut sum = f64::from(path.len() == graph.square_count());
    for &square in &free {
        path.push(square);
        sum += chance_at_random(graph, path) / free.len() as f64;
        path.pop();
    }
    sum
}

/// The exact chance of success from the corner.
fn exact_chance(board: &str, rule: &str, goal: Goal) -> f64 {
    if rule == "random" {
        return chance_at_random(&graph(board), &mut vec![Square::CORNER]);
    }
    let mut table = rows::<9>(include_str!("../../../../../tests/data/exact.csv"));
    let row = table.find(|row| row.starts_with(&[board, rule, "1", "1"])).unwrap();
    let [_, _, _, _, p_tour, p_closed, ..] = row;
    match goal {
        Goal::Open => p_tour.parse().unwrap(),
        Goal::Closed => p_closed.parse().unwrap(),
    }
}

#[test]
fn even_four_copies_give_the_exact_rate_on_average() {
    for (board, rule, goal) in [
        ("5x5", "random", Goal::Open),
        ("7x7", "degree+random", Goal::Open),
        ("8x8", "degree+random", Goal::Closed),
    ] {
        let estimates = estimates(&graph(board), rule, goal, 4, 10_000);
        let estimate_mean = mean(&estimates);
        let error = standard_error(&estimates);
        let truth = exact_chance(board, rule, goal);
        println!("{board} {rule} {goal}: {estimate_mean} ± {error}, and exactly {truth}");
        assert!(
            (estimate_mean - truth).abs() < 3.5 * error,
            "{board}: {estimate_mean} is not {truth}"
        );
        assert!(error < 0.1 * truth, "{board}: an error of {error} would hide a bias");
    }
}

#[test]
fn it_agrees_with_plain_walks_of_any_piece_board_and_rule() {
    const TRIALS: u64 = 20_000;
    let holed = graph("9").without(&[Square::new(5, 5), Square::new(5, 4)]).unwrap();
    for (graph, rule, goal) in [
        (graph("4x4 king"), "random", Goal::Closed),
        (graph("6x6 wazir"), "least(abs(dx-last_dx)*(step%2))", Goal::Open),
        (graph("3x4x4 knight+king"), "least(floor(degree/9))", Goal::Open),
        (graph("6x6:torus"), "keep-home+least(floor(lookahead_sum/6))", Goal::Closed),
        (holed, "degree+least(floor(from_start/30))", Goal::Open),
    ] {
        let sweep = Sweep::on_graph(&graph, heuristic(rule)).kernel(Kernel::Portable);
        let tallies = sweep.goal(goal).trials(TRIALS).run(&[graph.corner()]).unwrap();
        let plain = tallies[0].successes(goal) as f64 / TRIALS as f64;
        let plain_error = (plain * (1.0 - plain) / TRIALS as f64).sqrt();
        assert!((0.002..0.99).contains(&plain), "{graph} {rule}: a rate of {plain} tests nothing");

        let estimates = estimates(&graph, rule, goal, 20, 500);
        let estimate_mean = mean(&estimates);
        let error = standard_error(&estimates).hypot(plain_error);
        println!("{graph} {rule}: {estimate_mean} against {plain} ± {error}");
        assert!(
            (estimate_mean - plain).abs() <= 3.5 * error,
            "{graph} {rule}: {estimate_mean} is not {plain}"
        );
    }
}

/// Whether an interval holds the `truth`. An end that is left out excludes nothing.
fn covers(interval: &MeanOfRepeats, truth: f64) -> bool {
    interval.low.is_none_or(|low| low <= truth) && interval.high.is_none_or(|high| truth <= high)
}

/// The pool holds 3,000 repeats of random moves from a corner of 12x12, with 256 copies each. Their
/// standard deviation is nearly six times their mean, and 18 of them are a budget of 700,000 moves.
#[test]
fn the_intervals_that_are_shown_when_the_budget_runs_out_hold_the_rate() {
    let lines = include_str!("../../../../../tests/data/repeats.txt").lines();
    let pool: Vec<f64> = lines.map(|line| line.parse().unwrap()).collect();
    let truth = mean(&pool);
    let mut random = SplitMix::new(1);
    for repeats in [3, 18, 40, 100, 300] {
        let mut shown = Vec::new();
        for _ in 0..1000 {
            let draws: Vec<f64> = (0..repeats).map(|_| draw_from(&pool, &mut random)).collect();
            if let Some(interval) = MeanOfRepeats::of(&draws, 256, Confidence::USUAL)
                && interval.low.is_some()
            {
                shown.push(interval);
            }
        }
        let covered = shown.iter().filter(|interval| covers(interval, truth)).count();
        let with_upper_end = shown.iter().filter(|interval| interval.high.is_some()).count();
        println!(
            "{repeats} repeats: {covered} of {} cover; {with_upper_end} have both ends",
            shown.len()
        );
        assert!(shown.len() > 500 && 100 * covered >= 95 * shown.len(), "{repeats}: {covered}");
        if repeats <= 18 {
            assert_eq!(with_upper_end, 0, "{repeats} repeats are too few for an upper end");
        } else if repeats == 300 {
            assert!(with_upper_end > 600, "only {with_upper_end} intervals have an upper end");
        }
    }
}

/// So few copies make the repeats far more skewed than those of an experiment.
#[test]
fn stopping_when_precise_keeps_the_coverage_and_adds_little_bias() {
    for copies in [4, 16] {
        let pool = estimates(&graph("5x5"), "random", Goal::Open, copies, 20_000);
        // The runs draw from the pool, whose own mean is a few per cent from the exact rate.
        let truth = mean(&pool);
        let mut random = SplitMix::new(1);
        let run_until_precise = |_| {
            let mut repeats = Vec::new();
            let interval_after = |count| {
                repeats.resize_with(count as usize, || draw_from(&pool, &mut random));
                MeanOfRepeats::of(&repeats, copies as u64, Confidence::USUAL)
            };
            let mut intervals = looks(16, 100_000).filter_map(interval_after);
            intervals.find(|interval| interval.is_within(0.25)).unwrap()
        };
        let intervals: Vec<MeanOfRepeats> = (0..1000).map(run_until_precise).collect();

        let covered = intervals.iter().filter(|interval| covers(interval, truth)).count();
        let rates: Vec<f64> = intervals.iter().map(|interval| interval.rate).collect();
        let bias = mean(&rates) / truth - 1.0;
        println!("{copies} copies: {covered} of 1,000 cover; the bias is {bias:.4}");
        assert!(covered >= 920 && bias.abs() < 0.025, "{copies}: {covered} {bias}");
    }
}

/// Whether a flood from one unvisited square fails to reach all the others.
fn is_cut_by_flooding(path: &LightPath<'_>) -> bool {
    let table = path.table();
    let indices = 0..table.graph.index_count() as u32;
    let mut unreached: Vec<u32> = indices.filter(|&square| path.is_free(square)).collect();
    let Some(first) = unreached.pop() else { return false };
    let mut to_visit = vec![first];
    while let Some(square) = to_visit.pop() {
        to_visit.extend(unreached.extract_if(.., |other| table.targets(square).contains(other)));
    }
    !unreached.is_empty()
}

#[test]
fn the_search_finds_just_the_cuts_that_a_flood_of_the_whole_board_does() {
    let graph = graph("12");
    let stop = Stop::default();
    let table = MoveTable::new(&graph, &stop).unwrap();
    let mut search = RegionSearch::new(graph.index_count());
    let heuristic = heuristic("least(floor(degree/3))");
    let walker = Walker::new(&graph, &heuristic, Goal::Open, 1, Kernel::best());
    let mut times_cut = 0;
    let mut times_whole = 0;
    for trial in 0..300 {
        let squares = walker.trace(Square::CORNER, trial, &stop).unwrap().squares;
        let mut path: LightPath<'_> = WalkPath::from_each(&table, &[Square::CORNER]).remove(0);
        for stage in squares[1..].chunks(1 + trial as usize % 9) {
            let mut go_to = |&to: &Square| {
                let mut moves = graph.neighbours(graph.square(path.end() as usize));
                path.advance(moves.find(|&(_, target)| target == to).unwrap().0)
            };
            let visited: Vec<u32> = stage.iter().map(&mut go_to).collect();
            let is_cut = is_cut_by_flooding(&path);
            assert_eq!(search.is_cut(&table, path.cells(), &visited), is_cut);
            if is_cut {
                times_cut += 1;
                break;
            }
            times_whole += 1;
        }
    }
    assert!(times_cut > 100 && times_whole > 100, "{times_cut} cut, and {times_whole} whole");
}

/// On such a board the favour for a round region is the stronger one.
#[test]
fn favouring_round_regions_keeps_the_rate_of_plain_walks() {
    let graph = graph("200");
    let sweep = Sweep::on_graph(&graph, heuristic("warnsdorff")).trials(4000);
    let plain = sweep.run(&[graph.corner()]).unwrap()[0].tours as f64 / 4000.0;
    let estimates = estimates(&graph, "warnsdorff", Goal::Open, 48, 30);
    let error = standard_error(&estimates).hypot((plain / 4000.0).sqrt());
    println!("{} against {plain} ± {error}", mean(&estimates));
    assert!((mean(&estimates) - plain).abs() < 3.5 * error && error < 0.2 * plain);
}
