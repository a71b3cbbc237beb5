//! Splitting against exact and plainly sampled rates. `--nocapture` prints what was found.

use knightlab_base::stats::{Confidence, MeanOfRepeats, looks};

use super::*;
use crate::board::{Board, Piece};
use crate::walk::{Kernel, Walker};

fn square_board(side: u32) -> Graph {
    Board::rectangle(side, side).unwrap().into()
}

fn estimates(graph: &Graph, rule: &str, goal: Goal, copies: usize, count: u64) -> Vec<f64> {
    let heuristic = rule.parse().unwrap();
    let starts = vec![graph.corner(); copies];
    let splitter = Splitter::new(graph, &heuristic, goal);
    let repeat =
        |number| splitter.repeat(&starts, SplitMix::new(7).absorb(number), &Stop::default());
    (0..count).map(|number| repeat(number).unwrap().estimate).collect()
}

/// The mean, and its standard error.
fn mean(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, (values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / count / count).sqrt())
}

/// The chance that a walk of random moves that begins so becomes a tour.
fn chance_at_random(graph: &Graph, path: &mut Vec<Square>) -> f64 {
    let next = graph.neighbours(path[path.len() - 1]).map(|(_, to)| to);
    let next: Vec<_> = next.filter(|to| !path.contains(to)).collect();
    let mut sum = f64::from(path.len() == graph.square_count());
    for &square in &next {
        path.push(square);
        sum += chance_at_random(graph, path) / next.len() as f64;
        path.pop();
    }
    sum
}

/// From a corner.
fn exact(side: u32, rule: &str, goal: Goal) -> f64 {
    if rule == "random" {
        return chance_at_random(&square_board(side), &mut vec![Square::CORNER]);
    }
    let row = format!("{side}x{side},{rule},1,1,");
    let table = include_str!("../../../../../tests/data/exact.csv");
    let cells = table.lines().find_map(|line| line.strip_prefix(&row)).unwrap();
    cells.split(',').nth(usize::from(goal == Goal::Closed)).unwrap().parse().unwrap()
}

#[test]
fn even_four_copies_give_the_exact_rate_on_average() {
    for (side, rule, goal) in [
        (5, "random", Goal::Open),
        (7, "degree+random", Goal::Open),
        (8, "degree+random", Goal::Closed),
    ] {
        let (found, error) = mean(&estimates(&square_board(side), rule, goal, 4, 10_000));
        let truth = exact(side, rule, goal);
        println!("{side} {rule} {goal}: {found} ± {error}, and exactly {truth}");
        assert!(
            (found - truth).abs() < 3.5 * error && error < 0.1 * truth,
            "{side}: {found} {truth}"
        );
    }
}

#[test]
fn it_agrees_with_plain_walks_of_any_piece_board_and_rule() {
    let piece = |board: &str, piece: &str| {
        Graph::of_piece(board.parse().unwrap(), &piece.parse::<Piece>().unwrap())
    };
    let holed = square_board(9).without(&[Square::new(5, 5), Square::new(5, 4)]).unwrap();
    for (graph, rule, goal) in [
        (piece("4x4", "king"), "random", Goal::Closed),
        (piece("6x6", "wazir"), "least(abs(dx-last_dx)*(step%2))", Goal::Open),
        (piece("3x4x4", "knight+king"), "least(floor(degree/9))", Goal::Open),
        (piece("6x6:torus", "knight"), "keep-home+least(floor(lookahead_sum/6))", Goal::Closed),
        (holed, "degree+least(floor(from_start/30))", Goal::Open),
    ] {
        let heuristic = rule.parse().unwrap();
        let trials = 20_000;
        let walker = Walker::new(&graph, &heuristic, goal, 1, Kernel::Portable);
        let tally = walker.tally(&[graph.corner()], 0..trials, u64::MAX, &Stop::default()).unwrap();
        let plain = tally[0].successes(goal) as f64 / trials as f64;
        let (found, error) = mean(&estimates(&graph, rule, goal, 20, 500));
        let error = error.hypot((plain * (1.0 - plain) / trials as f64).sqrt());
        println!("{graph} {rule}: {found} against {plain} ± {error}");
        assert!(
            (0.002..0.99).contains(&plain) && (found - plain).abs() <= 3.5 * error,
            "{graph} {rule}: {found} {plain}"
        );
    }
}

/// An end that is left out excludes nothing.
fn holds(mean: &MeanOfRepeats, truth: f64) -> bool {
    mean.low.is_none_or(|low| low <= truth) && mean.high.is_none_or(|high| truth <= high)
}

/// The pool holds 3,000 repeats of random moves from a corner of 12x12, with 256 copies each. Their
/// standard deviation is nearly six times their mean, and 18 of them are a budget of 700,000 moves.
#[test]
fn the_intervals_that_are_shown_when_the_budget_runs_out_hold_the_rate() {
    let lines = include_str!("../../../../../tests/data/repeats.txt").lines();
    let pool = Vec::from_iter(lines.map(|line| line.parse::<f64>().unwrap()));
    let truth = mean(&pool).0;
    let mut mix = SplitMix::new(1);
    for repeats in [3, 18, 40, 100, 300] {
        let run = |_| {
            let draws = (0..repeats).map(|_| pool[mix.below(pool.len() as u64) as usize]);
            MeanOfRepeats::of(&Vec::from_iter(draws), 256, Confidence::USUAL)
        };
        let shown: Vec<_> = (0..1000).filter_map(run).filter(|it| it.low.is_some()).collect();
        let covered = shown.iter().filter(|it| holds(it, truth)).count();
        let bounded = shown.iter().filter(|it| it.high.is_some()).count();
        println!("{repeats} repeats: {covered} of {} cover; {bounded} have both ends", shown.len());
        assert!(shown.len() > 500 && 100 * covered >= 95 * shown.len(), "{repeats}: {covered}");
        assert!(repeats > 18 || bounded == 0, "{repeats}: {bounded}");
        assert!(repeats < 300 || bounded > 600, "{repeats}: {bounded}");
    }
}

/// So few copies make the repeats far more skewed than those of an experiment.
#[test]
fn stopping_when_precise_keeps_the_coverage_and_adds_little_bias() {
    for copies in [4, 16] {
        let truth = exact(5, "random", Goal::Open);
        let pool = estimates(&square_board(5), "random", Goal::Open, copies, 20_000);
        let mut mix = SplitMix::new(1);
        let pool_mean = mean(&pool).0;
        let run = |_| {
            let mut repeats = Vec::new();
            let after = |look| {
                repeats.resize_with(look as usize, || pool[mix.below(pool.len() as u64) as usize]);
                MeanOfRepeats::of(&repeats, copies as u64, Confidence::USUAL)
            };
            looks(16, 100_000).filter_map(after).find(|it| it.is_within(0.25)).unwrap()
        };
        let runs: Vec<_> = (0..1000).map(run).collect();
        let covered = runs.iter().filter(|it| holds(it, truth)).count();
        let bias = mean(&runs.iter().map(|it| it.rate).collect::<Vec<_>>()).0 / pool_mean - 1.0;
        println!("{copies} copies: {covered} of 1,000 cover; the bias is {bias:.4}");
        assert!(covered >= 920 && bias.abs() < 0.025, "{copies}: {covered} {bias}");
    }
}

#[test]
fn the_search_finds_just_the_cuts_that_a_flood_of_the_whole_board_does() {
    let graph = square_board(12);
    let stop = Stop::default();
    let table = MoveTable::new(&graph, &stop).unwrap();
    let mut search = RegionSearch::new(144);
    let heuristic = "least(floor(degree/3))".parse().unwrap();
    let mut counts = [0; 2];
    let splitter = Splitter::new(&graph, &heuristic, Goal::Open);
    for trial in 0..300 {
        let path = Path::light_ones(&table, [Square::CORNER].into_iter()).remove(0);
        let mut copy = WalkCopy { path, weight: 1.0, edges_lost: 0 };
        let mut stream = Stream::of_trial(SplitMix::new(1), trial);
        let mut visited = vec![0];
        while !visited.is_empty() {
            let mut unreached: Vec<_> = (0..144).filter(|&it| copy.path.is_free(it)).collect();
            let mut reached = Vec::from_iter(unreached.pop());
            while let Some(square) = reached.pop() {
                reached.extend(unreached.extract_if(.., |it| table.targets(square).contains(it)));
            }
            assert_eq!(search.is_cut(&copy.path, &visited), !unreached.is_empty());
            counts[usize::from(unreached.is_empty())] += 1;
            if !unreached.is_empty() {
                break;
            }
            visited = splitter.walk::<Moves>(&mut copy, 1 + trial % 9, &mut stream, &stop).unwrap();
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}
