//! Seeded simulations: how often equal rules are called different, how often an interval holds the
//! true difference, and how often a real difference is found.
//! `cargo test calibration -- --nocapture` prints the shares.

use knightlab_base::random::{Shuffle, SplitMix};
use knightlab_base::stats::{Confidence, Design, Proportion, Strata, Verdict};
use knightlab_graphs::board::{Board, Square};
use knightlab_graphs::walk::Sweep;

use super::measurements::{ChanceSource, MeasuredCase};
use super::*;

const RUNS: u64 = 400;

/// This is 5% plus two standard errors of the simulation.
const ABOUT_5_PERCENT: f64 = 0.072;

/// The number of starts of a made-up board, from which samples are drawn.
pub(super) const POPULATION: u64 = 1000;

/// The starts of a simulated board, which are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SimulatedStarts {
    /// This many starts, from the first.
    Listed(u64),
    /// A random sample of this many starts.
    Sampled(u64),
}

use SimulatedStarts::{Listed, Sampled};

impl SimulatedStarts {
    pub fn choose(self, population: u64, random: SplitMix) -> Vec<u64> {
        match self {
            Listed(count) => (0..count).collect(),
            Sampled(count) => Shuffle::new(population, random).take(count as usize).collect(),
        }
    }

    pub fn design(self, population: u64) -> Design {
        match self {
            Listed(1) => Design::Single,
            Listed(_) => Design::Stratified,
            Sampled(_) => Design::Clustered { population, is_random: true },
        }
    }
}

/// The keys of a simulated experiment.
#[derive(Clone, Copy, Debug)]
struct Scenario {
    boards: u32,
    starts: SimulatedStarts,
    trials: u64,
    per_start: bool,
}

const fn scenario(boards: u32, starts: SimulatedStarts, trials: u64) -> Scenario {
    Scenario { boards, starts, trials, per_start: true }
}

/// Each has its number of boards, its starts, and the trials from each start.
const SCENARIOS: [Scenario; 10] = [
    scenario(1, Listed(1), 12),
    scenario(1, Listed(1), 400),
    scenario(1, Listed(2), 100),
    scenario(1, Listed(30), 10),
    scenario(1, Listed(200), 1),
    scenario(40, Listed(1), 1),
    scenario(1, Sampled(4), 50),
    scenario(1, Sampled(40), 10),
    scenario(1, Sampled(100), 1),
    scenario(10, Sampled(2), 10),
];

/// Each scenario, with rows for its starts and without.
fn scenarios() -> impl Iterator<Item = Scenario> {
    SCENARIOS.into_iter().flat_map(|scenario| [scenario, Scenario { per_start: false, ..scenario }])
}

/// How two rules use the draw that they share.
#[derive(Clone, Copy, Debug)]
enum Coupling {
    Independent,
    /// They fail together as far as their chances allow.
    Together,
    Opposed,
}

/// Two rules' chances of success from the start of this number.
type StartChances = fn(u64) -> [f64; 2];

/// In each of these, the two rules have the same mean over each pair of starts, and so over each
/// board and the whole population.
const EQUAL_RULES: [(&str, StartChances); 4] = [
    ("even", |_| [0.5; 2]),
    ("rare failures", |_| [0.99; 2]),
    ("easy and hard starts", |start| [if start % 2 == 0 { 0.95 } else { 0.1 }; 2]),
    ("each has its starts", |start| if start % 2 == 0 { [0.9, 0.1] } else { [0.1, 0.9] }),
];

/// The `successes` from each start in this many `trials`, as the `walks` kind would record them.
pub(super) fn case(
    design: Design,
    trials: u64,
    successes: &[u64],
    per_start: bool,
) -> MeasuredCase {
    let strata = Strata::new(trials, successes.iter().copied());
    let mut by_start = Vec::new();
    if per_start {
        for (x, &successes) in (1..).zip(successes) {
            by_start.push((Square::new(x, 1), Proportion { successes, trials }));
        }
    }
    MeasuredCase {
        chance: match design {
            Design::Clustered { .. } => ChanceSource::Starts,
            _ => ChanceSource::Walks,
        },
        total: strata.total(),
        starts: successes.len() as u64,
        effective_walks: strata.estimate(design, Confidence::USUAL).unwrap().effective_size,
        by_start,
        seconds_per_walk: None,
    }
}

/// Adds a new board, with a case for each heuristic.
pub(super) fn add_board(
    measurements: &mut Measurements,
    cases: impl IntoIterator<Item = MeasuredCase>,
) {
    let board = Board::rectangle(measurements.boards.len() as u32 + 1, 8).unwrap();
    for (index, case) in cases.into_iter().enumerate() {
        let name_index = measurements.heuristic_index(&index.to_string());
        measurements.boards.entry(board.into()).or_default().insert(name_index, case);
    }
}

impl Scenario {
    fn case(self, population: u64, successes: &[u64]) -> MeasuredCase {
        case(self.starts.design(population), self.trials, successes, self.per_start)
    }

    /// One run of the experiment with two made-up rules.
    fn simulate(self, chances: StartChances, coupling: Coupling, run: u64) -> Measurements {
        let mut measurements = Measurements::default();
        let mut random = SplitMix::new(1).absorb(run);
        for _ in 0..self.boards {
            let mut baseline = Vec::new();
            let mut challenger = Vec::new();
            for start in self.starts.choose(POPULATION, SplitMix::new(random.draw())) {
                let [first, second] = self.successes(chances(start), coupling, &mut random);
                baseline.push(first);
                challenger.push(second);
            }
            let cases = [self.case(POPULATION, &baseline), self.case(POPULATION, &challenger)];
            add_board(&mut measurements, cases);
        }
        measurements
    }

    /// The successes of two rules with these `chances` in the trials of one start.
    fn successes(self, chances: [f64; 2], coupling: Coupling, random: &mut SplitMix) -> [u64; 2] {
        let mut successes = [0, 0];
        for _ in 0..self.trials {
            let first_draw = random.uniform();
            let second_draw = match coupling {
                Coupling::Independent => random.uniform(),
                Coupling::Together => first_draw,
                Coupling::Opposed => 1.0 - first_draw,
            };
            successes[0] += u64::from(first_draw < chances[0]);
            successes[1] += u64::from(second_draw < chances[1]);
        }
        successes
    }
}

/// The share of the runs for whose comparison something `holds`.
fn share(measure: impl Fn(u64) -> Measurements, holds: impl Fn(&Comparison) -> bool) -> f64 {
    let compare = |run| Comparison::new(&measure(run), &Choice::default()).unwrap();
    (0..RUNS).filter(|&run| holds(&compare(run))).count() as f64 / RUNS as f64
}

pub(super) fn differs(standing: &Standing) -> bool {
    matches!(standing.verdict(), Verdict::Better | Verdict::Worse)
}

fn any_differs_overall(comparison: &Comparison) -> bool {
    comparison.overall.iter().any(|overall| differs(&overall.standing))
}

/// The overall standing of the heuristic that is not the baseline.
pub(super) fn challenger(comparison: &Comparison) -> &Standing {
    let mut standings = comparison.overall.iter().map(|overall| &overall.standing);
    standings.find(|standing| standing.gap.is_some()).unwrap()
}

#[test]
fn equal_rules_are_seldom_called_different_however_they_are_correlated() {
    for scenario in scenarios() {
        for (name, chances) in EQUAL_RULES {
            // From a single start these two are not equal.
            if scenario.starts == Listed(1) && chances(0)[0] != chances(0)[1] {
                continue;
            }
            for coupling in [Coupling::Independent, Coupling::Opposed] {
                let alarms =
                    share(|run| scenario.simulate(chances, coupling, run), any_differs_overall);
                println!("false alarms {alarms:.4}: {scenario:?}, {name}, {coupling:?}");
                assert!(alarms <= ABOUT_5_PERCENT, "{alarms}: {scenario:?}, {name}, {coupling:?}");
            }
        }
    }
}

#[test]
fn intervals_hold_the_true_difference() {
    let unequal_rules: [StartChances; 3] =
        [|_| [0.4, 0.6], |_| [0.98, 1.0], |start| [0.1, if start % 2 == 0 { 0.95 } else { 0.5 }]];
    for (scenario, chances) in
        scenarios().flat_map(|scenario| unequal_rules.map(|chances| (scenario, chances)))
    {
        let gain = |start| chances(start)[1] - chances(start)[0];
        let truth = if scenario.starts == Listed(1) { gain(0) } else { (gain(0) + gain(1)) / 2.0 };
        let misses = |comparison: &Comparison| {
            let [low, high] = challenger(comparison).gap.unwrap().interval();
            !(low..=high).contains(&truth)
        };
        for coupling in [Coupling::Together, Coupling::Opposed] {
            let missed = share(|run| scenario.simulate(chances, coupling, run), misses);
            println!("misses {missed:.4}: {scenario:?}, {truth:.3}, {coupling:?}");
            assert!(missed <= ABOUT_5_PERCENT, "{missed}: {scenario:?}, {truth}, {coupling:?}");
        }
    }
}

#[test]
fn a_gain_of_ten_points_is_found_in_a_thousand_walks() {
    let scenarios = [
        scenario(1, Listed(1), 1000),
        scenario(1, Listed(1000), 1),
        scenario(1, Sampled(100), 10),
        scenario(10, Sampled(10), 10),
        Scenario { per_start: false, ..scenario(1, Listed(50), 20) },
    ];
    for scenario in scenarios {
        let measure = |run| scenario.simulate(|_| [0.7, 0.8], Coupling::Independent, run);
        let power =
            share(measure, |comparison| challenger(comparison).verdict() == Verdict::Better);
        println!("found {power:.4}: {scenario:?}");
        assert!(power > 0.95, "{power}: {scenario:?}");
    }
}

#[test]
fn many_boards_do_not_add_up_to_a_false_alarm() {
    let scenario = scenario(20, Listed(1), 100);
    let measure = |run| scenario.simulate(|_| [0.5; 2], Coupling::Opposed, run);
    let alarms = share(measure, |comparison| {
        comparison.boards.iter().flat_map(|board| &board.standings).any(differs)
    });
    println!("false alarms {alarms:.4}: on any board of {scenario:?}");
    assert!(alarms <= ABOUT_5_PERCENT, "{alarms}");
}

/// A rule and its mirror images are equally good on a square board, but not from each start.
#[test]
fn real_walks_of_mirrored_rules_are_seldom_called_different() {
    let board = Board::rectangle(8, 8).unwrap();
    let rules = ["degree+least(x)", "degree+most(x)", "degree+least(y)"];
    for scenario in [scenario(1, Listed(64), 2), scenario(1, Sampled(12), 10)] {
        let measure = |seed| {
            let chosen = scenario.starts.choose(64, SplitMix::new(seed)).into_iter();
            let starts: Vec<Square> = chosen.map(|index| board.square(index as usize)).collect();
            let successes = rules.map(|rule| {
                let sweep =
                    Sweep::new(board, rule.parse().unwrap()).seed(seed).trials(scenario.trials);
                sweep.run(&starts).unwrap().iter().map(|tally| tally.tours).collect::<Vec<_>>()
            });
            let mut measurements = Measurements::default();
            add_board(&mut measurements, successes.map(|successes| scenario.case(64, &successes)));
            measurements
        };
        let alarms = share(measure, any_differs_overall);
        println!("false alarms {alarms:.4}: real walks, {scenario:?}");
        assert!(alarms <= ABOUT_5_PERCENT, "{alarms}: {scenario:?}");
    }
}
