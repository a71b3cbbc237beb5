use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::*;
use crate::board::{Square, graph};
use crate::cycle::TourEnds;

fn prepared(board: &str, ends: TourEnds) -> (TourSampler, DrawSettings) {
    let stop = Stop::default();
    let sampler = TourSampler::new(&GraphTours { graph: graph(board), ends }, &stop).unwrap();
    let settings = sampler.draw_settings(1 << 20, SplitMix::new(1), &stop).unwrap().unwrap();
    (sampler, settings)
}

fn draws(board: &str, ends: TourEnds, count: u64) -> Vec<DrawnTour> {
    let (sampler, settings) = prepared(board, ends);
    let draw = |number| {
        sampler.draw(settings, &mut SplitMix::new(2).absorb(number), &Stop::default()).unwrap()
    };
    (0..count).into_par_iter().map(draw).collect()
}

/// Requires Pearson's statistic to be within three standard deviations of its mean.
fn assert_uniform(board: &str, ends: TourEnds, tour_count: usize, draw_count: u64) {
    let mut times_drawn: FxHashMap<Vec<u32>, f64> = FxHashMap::default();
    for drawn in draws(board, ends, draw_count) {
        *times_drawn.entry(drawn.path.into_indices()).or_default() += 1.0;
    }
    let expected = draw_count as f64 / tour_count as f64;
    let of_unseen = (tour_count - times_drawn.len()) as f64 * expected;
    let of_seen: f64 =
        times_drawn.values().map(|times| (times - expected).powi(2) / expected).sum();
    let freedom = (tour_count - 1) as f64;
    let statistic = of_seen + of_unseen;
    println!("{board}: chi-square {statistic:.0} on {freedom} degrees of freedom");
    assert!((statistic - freedom).abs() < 3.0 * (2.0 * freedom).sqrt());
}

#[test]
fn each_tour_of_a_small_board_is_drawn_equally_often() {
    assert_uniform("3x10", TourEnds::Joined, 16, 500);
    assert_uniform("3x7", TourEnds::Anywhere, 52, 1000);
    assert_uniform("5", TourEnds::Between([Square::CORNER, Square::new(5, 5)]), 56, 1000);
}

#[test]
#[ignore = "takes a few minutes"]
fn the_closed_tours_of_6x6_are_drawn_equally_often() {
    assert_uniform("6", TourEnds::Joined, 9862, 60_000);
}

/// Knuth counted 196,464,725,912 such tours.
#[test]
#[ignore = "takes a few minutes"]
fn the_share_of_tours_of_8x8_that_always_turn_is_the_published_one() {
    let drawn = draws("8", TourEnds::Joined, 50_000);
    let always_turning =
        drawn.iter().filter(|tour| tour.measures.unwrap().turns == 64).count() as f64;
    let expected = 0.014_808 * drawn.len() as f64;
    println!("{always_turning} of {} always turn", drawn.len());
    assert!((always_turning - expected).abs() < 3.0 * expected.sqrt());
}

/// The share bounds how far the draws are from uniform, in total variation.
#[test]
#[ignore = "takes a few minutes"]
fn the_estimates_have_little_above_the_ceiling() {
    for board in ["6", "8", "12", "3x30", "20"] {
        let (sampler, settings) = prepared(board, TourEnds::Joined);
        let multiple = |number| {
            let repeat =
                sampler.repeat(settings.population, SplitMix::new(number), &Stop::default());
            repeat.unwrap().map_or(0.0, |repeat| (repeat.log_count - settings.log_ceiling).exp())
        };
        let multiples: Vec<f64> = (0..3000).into_par_iter().map(multiple).collect();
        let excess: f64 = multiples.iter().map(|multiple| (multiple - 1.0).max(0.0)).sum();
        let share = excess / multiples.iter().sum::<f64>();
        println!(
            "{board}: {share:.6} above the ceiling, with a population of {}",
            settings.population
        );
        assert!(share < 1e-3);
    }
}

#[test]
fn repeats_that_agree_have_still_collapsed_if_their_survivors_are_close_kin() {
    let pooled = |log_counts: &[f64], kinship| {
        let repeat =
            |&log_count: &f64| Some(CountRepeat { log_count, kinship, mean_measures: None });
        PooledRepeats::of(&log_counts.iter().map(repeat).collect::<Vec<_>>()).unwrap()
    };
    let sound = pooled(&[9000.0, 9000.0 + 1.5f64.ln()], 0.01);
    assert!(!sound.has_collapsed() && (sound.log_mean - 9000.0 - 1.25f64.ln()).abs() < 1e-9);
    assert!(pooled(&[9000.0, 9000.0], 0.9).has_collapsed());
    assert!(pooled(&[9000.0, 9003.0], 0.01).has_collapsed());
    assert!(PooledRepeats::of(&[None, None]).is_none());
}
