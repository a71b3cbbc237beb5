//! Seeded simulations: how often equal rules are called different, how often an interval holds the
//! true difference, and how often a real difference is found.
//! `cargo test calibration -- --nocapture` prints the shares.

use knightlab_base::random::{Shuffle, SplitMix};
use knightlab_base::stats::{Confidence, Design, Proportion, Strata, Verdict};
use knightlab_graphs::board::{Board, Square};
use knightlab_graphs::walk::Sweep;

use super::measured::{Chance, MeasuredCase};
use super::*;

const RUNS: u64 = 400;

/// 5%, and two standard errors of the simulation.
const ABOUT_5_PERCENT: f64 = 0.072;

/// The starts of a made-up board, from which samples are drawn.
const POPULATION: u64 = 1000;

/// How the experiment is run. The starts are `(count, is_sample)`.
#[derive(Clone, Copy, Debug)]
struct Setting {
    boards: u32,
    starts: (u64, bool),
    trials: u64,
    per_start: bool,
}

const fn setting(boards: u32, starts: (u64, bool), trials: u64) -> Setting {
    Setting { boards, starts, trials, per_start: true }
}

const SETTINGS: [Setting; 10] = [
    setting(1, (1, false), 12),
    setting(1, (1, false), 400),
    setting(1, (2, false), 100),
    setting(1, (30, false), 10),
    setting(1, (200, false), 1),
    setting(40, (1, false), 1),
    setting(1, (4, true), 50),
    setting(1, (40, true), 10),
    setting(1, (100, true), 1),
    setting(10, (2, true), 10),
];

fn settings() -> impl Iterator<Item = Setting> {
    SETTINGS.into_iter().flat_map(|setting| [setting, Setting { per_start: false, ..setting }])
}

/// How two rules use the draw that they share.
#[derive(Clone, Copy, Debug)]
enum Coupling {
    Independent,
    /// They fail together as far as their chances allow.
    Together,
    Opposed,
}

/// Two rules' chances from the start of this number. Each pair of starts, and so each board and
/// the whole population, has the same mean for both.
type Model = fn(u64) -> [f64; 2];

const MODELS: [(&str, Model); 4] = [
    ("even", |_| [0.5; 2]),
    ("rare failures", |_| [0.99; 2]),
    ("easy and hard starts", |start| [if start % 2 == 0 { 0.95 } else { 0.1 }; 2]),
    ("each has its starts", |start| if start % 2 == 0 { [0.9, 0.1] } else { [0.1, 0.9] }),
];

pub(super) fn design((starts, is_sample): (u64, bool), population: u64) -> Design {
    match (is_sample, starts) {
        (true, _) => Design::Clustered { population, is_random: true },
        (false, 1) => Design::Single,
        (false, _) => Design::Stratified,
    }
}

/// The `successes` from each start in so many `trials`, as the `walks` kind would record them.
pub(super) fn case(
    design: Design,
    trials: u64,
    successes: &[u64],
    per_start: bool,
) -> MeasuredCase {
    let strata = Strata::new(trials, successes.iter().copied());
    let row = |(&successes, x)| (Square::new(x, 1), Proportion { successes, trials });
    MeasuredCase {
        chance: if matches!(design, Design::Clustered { .. }) {
            Chance::InStarts
        } else {
            Chance::InWalks
        },
        total: strata.total(),
        starts: successes.len() as u64,
        effective_walks: strata.estimate(design, Confidence::USUAL).unwrap().effective_size,
        by_start: successes.iter().zip(1..).map(row).filter(|_| per_start).collect(),
        seconds_a_walk: None,
    }
}

/// The successes of each heuristic from each start.
fn add_board(measured: &mut Measured, setting: Setting, population: u64, successes: &[Vec<u64>]) {
    let design = design(setting.starts, population);
    let board = Board::rectangle(measured.boards.len() as u32 + 1, 8).unwrap();
    for (index, successes) in successes.iter().enumerate() {
        let case = case(design, setting.trials, successes, setting.per_start);
        let place = measured.place(&index.to_string());
        measured.boards.entry(board.into()).or_default().insert(place, case);
    }
}

fn choose_starts(setting: Setting, population: u64, mix: SplitMix) -> Vec<u64> {
    match setting.starts {
        (count, true) => Shuffle::new(population, mix).take(count as usize).collect(),
        (count, false) => (0..count).collect(),
    }
}

fn simulate(
    setting: Setting,
    model: impl Fn(u64) -> [f64; 2],
    coupling: Coupling,
    run: u64,
) -> Measured {
    let mut measured = Measured::default();
    let mut mix = SplitMix::new(1).absorb(run);
    for _ in 0..setting.boards {
        let mut successes = [Vec::new(), Vec::new()];
        for start in choose_starts(setting, POPULATION, SplitMix::new(mix.draw())) {
            let [first, second] = model(start);
            let mut counts = [0, 0];
            for _ in 0..setting.trials {
                let draw = mix.uniform();
                let other = match coupling {
                    Coupling::Independent => mix.uniform(),
                    Coupling::Together => draw,
                    Coupling::Opposed => 1.0 - draw,
                };
                counts[0] += u64::from(draw < first);
                counts[1] += u64::from(other < second);
            }
            for (all, count) in successes.iter_mut().zip(counts) {
                all.push(count);
            }
        }
        add_board(&mut measured, setting, POPULATION, &successes);
    }
    measured
}

/// The share of the runs for which something `holds`.
fn share(measured: impl Fn(u64) -> Measured, holds: impl Fn(&Comparison) -> bool) -> f64 {
    let compare = |run| Comparison::of(&measured(run), &Choice::default()).unwrap();
    (0..RUNS).filter(|&run| holds(&compare(run))).count() as f64 / RUNS as f64
}

pub(super) fn differs(standing: &Standing) -> bool {
    matches!(standing.verdict(), Verdict::Better | Verdict::Worse)
}

fn any_differs_overall(comparison: &Comparison) -> bool {
    comparison.overall.iter().any(|each| differs(&each.standing))
}

pub(super) fn challenger(comparison: &Comparison) -> &Standing {
    comparison.overall.iter().map(|each| &each.standing).find(|it| it.gap.is_some()).unwrap()
}

#[test]
fn equal_rules_are_seldom_called_different_however_they_are_correlated() {
    for setting in settings() {
        for (name, model) in MODELS {
            // From a single start these two are not equal.
            if setting.starts == (1, false) && model(0)[0] != model(0)[1] {
                continue;
            }
            for coupling in [Coupling::Independent, Coupling::Opposed] {
                let alarms =
                    share(|run| simulate(setting, model, coupling, run), any_differs_overall);
                println!("false alarms {alarms:.4}: {setting:?}, {name}, {coupling:?}");
                assert!(alarms <= ABOUT_5_PERCENT, "{alarms}: {setting:?}, {name}, {coupling:?}");
            }
        }
    }
}

#[test]
fn intervals_hold_the_true_difference() {
    let models: [Model; 3] =
        [|_| [0.4, 0.6], |_| [0.98, 1.0], |start| [0.1, if start % 2 == 0 { 0.95 } else { 0.5 }]];
    for (setting, model) in settings().flat_map(|setting| models.map(|model| (setting, model))) {
        let gain = |start| model(start)[1] - model(start)[0];
        let truth = if setting.starts == (1, false) { gain(0) } else { (gain(0) + gain(1)) / 2.0 };
        let misses = |comparison: &Comparison| {
            let [low, high] = challenger(comparison).gap.unwrap().interval();
            !(low..=high).contains(&truth)
        };
        for coupling in [Coupling::Together, Coupling::Opposed] {
            let missed = share(|run| simulate(setting, model, coupling, run), misses);
            println!("misses {missed:.4}: {setting:?}, {truth:.3}, {coupling:?}");
            assert!(missed <= ABOUT_5_PERCENT, "{missed}: {setting:?}, {truth}, {coupling:?}");
        }
    }
}

#[test]
fn a_gain_of_ten_points_is_found_in_a_thousand_walks() {
    let settings = [
        setting(1, (1, false), 1000),
        setting(1, (1000, false), 1),
        setting(1, (100, true), 10),
        setting(10, (10, true), 10),
        Setting { per_start: false, ..setting(1, (50, false), 20) },
    ];
    for setting in settings {
        let measured = |run| simulate(setting, |_| [0.7, 0.8], Coupling::Independent, run);
        let found = share(measured, |found| challenger(found).verdict() == Verdict::Better);
        println!("found {found:.4}: {setting:?}");
        assert!(found > 0.95, "{found}: {setting:?}");
    }
}

#[test]
fn many_boards_do_not_add_up_to_a_false_alarm() {
    let setting = setting(20, (1, false), 100);
    let measured = |run| simulate(setting, |_| [0.5; 2], Coupling::Opposed, run);
    let alarms = share(measured, |all| all.boards.iter().flat_map(|on| &on.standings).any(differs));
    println!("false alarms {alarms:.4}: on any board of {setting:?}");
    assert!(alarms <= ABOUT_5_PERCENT, "{alarms}");
}

/// A rule and its mirror images are equally good on a square board, but not from each start.
#[test]
fn real_walks_of_mirrored_rules_are_seldom_called_different() {
    let board = Board::rectangle(8, 8).unwrap();
    let rules = ["degree+least(x)", "degree+most(x)", "degree+least(y)"];
    for setting in [setting(1, (64, false), 2), setting(1, (12, true), 10)] {
        let measured = |seed| {
            let chosen = choose_starts(setting, 64, SplitMix::new(seed)).into_iter();
            let starts: Vec<Square> = chosen.map(|index| board.square(index as usize)).collect();
            let successes = rules.map(|rule| {
                let sweep =
                    Sweep::new(board, rule.parse().unwrap()).seed(seed).trials(setting.trials);
                sweep.run(&starts).unwrap().iter().map(|tally| tally.tours).collect()
            });
            let mut measured = Measured::default();
            add_board(&mut measured, setting, 64, &successes);
            measured
        };
        let alarms = share(measured, any_differs_overall);
        println!("false alarms {alarms:.4}: real walks, {setting:?}");
        assert!(alarms <= ABOUT_5_PERCENT, "{alarms}: {setting:?}");
    }
}
