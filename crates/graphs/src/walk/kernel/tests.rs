//! The kernels against the plain walker. `.ci/run` repeats these under a memory checker.

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::by_tiles::Seams;
use crate::board::{Board, Goal, Graph, Square, any_graph, any_piece_on_a_board, graph};
use crate::walk::tests::{any_rule, board, corners, heuristic, readable_on, total};
use crate::walk::{
    CaseWalks, Heuristic, Kernel, Rescue, RescueMethod, Splitter, Sweep, Tally, Walker, WantedWalks,
};

/// Asserts that the kernels agree with the plain walker: in their tallies, in the paths that they
/// report, and in whether they meet an error.
fn assert_kernels_agree(graph: &Graph, rule: &Heuristic, goal: Goal, seed: u64, memory: u64) {
    let starts: Vec<_> = graph.squares().step_by(1 + graph.square_count() / 5).collect();
    let outcome = |kernel| {
        let walker = Walker::new(graph, rule, goal, seed, kernel);
        let stop = Stop::default();
        let mut traces = Vec::new();
        let mut note = |walk, trace| {
            traces.push((walk, trace));
            Ok(())
        };
        let wanted = if seed.is_multiple_of(2) { WantedWalks::All } else { WantedWalks::Failed };
        walker.trace_each(&starts, 0..1, wanted, memory, &mut note, &stop).ok()?;
        traces.sort_by_key(|&(walk, _)| walk);
        Some((walker.tally(&starts, 1..3, memory, &stop).ok()?, traces))
    };
    let plain = outcome(Kernel::Plain);
    assert_eq!(outcome(Kernel::Portable), plain);
    assert_eq!(outcome(Kernel::best()), plain);
}

/// A weighted sum of terms of every sort that the kernels treat differently. A few are too large
/// for an `f64` to hold exactly, or have no value somewhere.
fn any_sum() -> impl Strategy<Value = String> {
    const TERMS: &[&str] = &[
        "degree",
        "lookahead_sum",
        "lookahead_min",
        "sqrt((x-(w+1)/2)^2+(y-(h+1)/2)^2)",
        "(x*y%5)",
        "(dx*last_dx+dy*last_dy)",
        "abs(dx-last_dy)",
        "(x*dy-y*dx)",
        "((x-start_x)^2+(y-start_y)^2)",
        "sqrt(from_start)",
        "abs(start_y-y)",
        "(x+start_x)",
        "(step%3*dx)",
        "min(degree, lookahead_min)",
    ];
    const AWKWARD: &[&str] =
        &["(2^55+degree)", "1/(lookahead_sum-19)", "1/(x+y-9)", "sqrt(dx+1)", "1/(from_start-50)"];
    const WEIGHTS: &[&str] = &["+", "-", "+0*", "+0.1*", "-0.3*", "+2.25*", "-3*", "+40*"];
    let term = prop_oneof![15 => select(TERMS), 1 => select(AWKWARD)];
    let terms = prop::collection::vec((select(WEIGHTS), term), 1..4);
    terms.prop_map(|terms| {
        let mut sum = String::from("0");
        for (weight, term) in terms {
            sum += weight;
            sum += term;
        }
        sum
    })
}

/// A rule of one or two formulas, which may change as the walk goes on.
fn any_rule_of_formulas() -> impl Strategy<Value = String> {
    let parts = (0..6, 0..90, any_sum(), any_sum());
    let criterion = parts.prop_map(|(form, limit, sum, other_sum)| match form {
        0 => format!("least(if(remaining<{limit}, {sum}, 0)-x*y)"),
        1 => format!("most(if(step<={limit}, {sum}, {other_sum}))"),
        2 => format!("least((w*h-step<{limit})*({sum})+{other_sum})"),
        3 => format!("most(step>2 and remaining>{limit} and {sum}>0)"),
        _ => format!("least({sum})"),
    });
    let first =
        select(vec!["", "degree+", "degree+", "keep-home+degree+", "degree+lookahead-sum+"]);
    let last = select(vec![
        "",
        "",
        "+far-from-centre",
        "+far-from-start",
        "+lookahead-min",
        "+order:34261578",
    ]);
    (first, prop::collection::vec(criterion, 1..3), last)
        .prop_map(|(first, criteria, last)| format!("{first}{}{last}", criteria.join("+")))
}

fn any_small_board() -> impl Strategy<Value = Board> {
    (1u32..24, 1u32..15).prop_map(|(width, height)| Board::rectangle(width, height).unwrap())
}

/// The knight on a board that is large enough to be wrapped on tiles, perhaps with holes.
fn any_board_with_seams() -> impl Strategy<Value = Graph> {
    let sides = || Seams::SMALLEST_SIDE..Seams::SMALLEST_SIDE + 5;
    let shape = select(&[":torus", ":cylinder"][..]);
    let holes = prop::collection::vec(any::<Index>(), 0..3);
    (sides(), sides(), shape, holes).prop_map(|(width, height, shape, holes)| {
        let full_board = graph(&format!("{width}x{height}{shape}"));
        let hole_at = |hole: &Index| full_board.square(hole.index(full_board.index_count()));
        let holes: Vec<Square> = holes.iter().map(hole_at).collect();
        full_board.without(&holes).unwrap_or(full_board)
    })
}

/// Only a large board's cells are restored patch by patch.
#[test]
fn a_lane_is_as_new_after_a_short_walk_on_a_large_board() {
    let board = board("801x700");
    let heuristic = heuristic("warnsdorff");
    let walker = || Walker::new(board, &heuristic, Goal::Open, 1, Kernel::best());
    let tally = |trials| walker().tally(&[board.centre()], trials, 0, &Stop::default()).unwrap();
    let alone: Vec<Tally> = (0..30).flat_map(|trial| tally(trial..trial + 1)).collect();
    assert!(alone.iter().any(|tally| tally.squares_visited < 100_000));
    assert_eq!(tally(0..30), [total(&alone)]);
}

/// A short walk's patches are found from its moves, which must be followed across the seams.
#[test]
fn short_walks_across_seams_are_the_plain_walkers() {
    for name in ["701x602:torus", "701x602:cylinder"] {
        let sweep = Sweep::new(board(name), heuristic("random")).trials(20);
        let starts = [Square::CORNER, Square::new(701, 300)];
        assert_eq!(sweep.run(&starts), sweep.kernel(Kernel::Plain).run(&starts), "{name}");
    }
}

/// Only short walks on a large graph are undone square by square.
#[test]
fn short_walks_by_a_table_are_the_plain_walkers() {
    let sweep = Sweep::on_graph(&graph("90 wazir"), heuristic("random")).trials(99);
    let starts = [Square::new(9, 9)];
    assert_eq!(sweep.run(&starts).unwrap(), sweep.kernel(Kernel::Plain).run(&starts).unwrap());
}

/// Only after many walks do lanes begin to idle, with walks that must not count.
#[test]
fn long_runs_on_small_boards_are_the_plain_walkers() {
    for name in ["5", "6", "8", "3x10"] {
        for rule in ["warnsdorff", "roth", "pohl", "random", "degree+order:12345678"] {
            let starts: Vec<Square> = (0..6).flat_map(|_| board(name).squares()).collect();
            let run = |kernel| {
                Sweep::new(board(name), heuristic(rule)).trials(5).kernel(kernel).run(&starts)
            };
            assert_eq!(run(Kernel::best()), run(Kernel::Plain), "{rule} on {name}");
        }
    }
}

/// The kernel walks from one corner only, and the plain walker from all.
#[test]
fn the_schedule_gives_every_corner_the_same_tally() {
    for side in (1..=24).chain([74]) {
        let corners = corners(side);
        let sweep = Sweep::new(Board::rectangle(side, side).unwrap(), heuristic("squirrel-cull"));
        assert_eq!(sweep.run(&corners), sweep.kernel(Kernel::Plain).run(&corners), "{side}");
    }
}

/// Formulas of position are computed for many squares at once, and ranked in stretches.
#[test]
fn ranks_along_long_rows_are_the_plain_walkers() {
    let formulas = [
        "if(x < 40, x * y, 1 / (x - 3))",
        "x > 2 and 7 % (x - 2) < 3",
        "10 < x <= 2 * y",
        "min(floor(x / 9), ceil(h / 2)) - max(y, 3)",
        "2^60 + x % 3",
    ];
    for formula in formulas {
        let rule = format!("degree+least({formula})+same-quadrant+far-from-centre");
        let sweep = Sweep::new(board("70x13"), heuristic(&rule)).trials(3);
        let starts = [Square::CORNER, Square::new(33, 7), Square::new(70, 13)];
        let fast = sweep.run(&starts).unwrap();
        assert_eq!(fast, sweep.kernel(Kernel::Plain).run(&starts).unwrap(), "{formula}");
    }
}

/// These are ranked by offset, or ranked wherever the degree outweighs the rest, or both in turn.
#[test]
fn rules_of_the_start_and_of_weighted_degrees_are_the_plain_walkers() {
    for rule in [
        "homing",
        "homing-tuned",
        "keep-home+degree+far-from-centre",
        "degree+least(abs(x-start_x))+most(start_y-y)+order:34261578",
        "degree+least(1/(from_start-50))",
        "least(3*degree-sqrt(from_start))",
        "most(x*y/9-4*degree)",
        "degree+least((degree-3)*x)",
        "least(if(remaining<50, degree*y, 9*degree-from_start/8))",
    ] {
        let holed = graph("13x14").without(&[Square::new(5, 5), Square::new(6, 5)]).unwrap();
        for graph in [graph("18x11"), holed] {
            assert_kernels_agree(&graph, &heuristic(rule), Goal::Closed, 2, u64::MAX);
        }
    }
}

/// On boards of this size most squares are inner, and find their neighbours in a window.
#[test]
fn pieces_far_from_the_edges_make_the_plain_walkers_walks() {
    for name in
        ["15x14 king", "19 knight+wazir", "26 zebra", "18:torus king+knight", "11x11x10 wazir"]
    {
        let whole = graph(name);
        let holed = whole.without(&[Square::new(7, 7)]).unwrap();
        for (graph, rule) in [(whole, "warnsdorff"), (holed, "degree+least(x%3*degree)+first")] {
            assert_kernels_agree(&graph, &heuristic(rule), Goal::Open, 2, u64::MAX);
        }
    }
}

/// Splitting copies only some of a lane's cells, and every kernel must find the same cuts.
#[test]
fn every_kernel_gives_the_plain_estimate_of_splitting() {
    let holed = graph("30").without(&[Square::new(9, 9), Square::new(9, 10)]).unwrap();
    for (graph, rule, goal) in [
        (graph("5"), "random", Goal::Open),
        (graph("6"), "warnsdorff", Goal::Closed),
        (graph("3x40"), "warnsdorff", Goal::Open),
        (graph("90x5"), "warnsdorff", Goal::Open),
        (graph("70x61"), "least(floor(degree/2))", Goal::Open),
        (graph("42"), "least(floor(degree/3))", Goal::Open),
        (graph("22"), "degree+least(if(remaining<99, from_start%3, dx*last_dx))", Goal::Open),
        (holed.clone(), "keep-home+degree", Goal::Closed),
        (
            holed.with_piece(graph("3 king").piece().unwrap()).unwrap(),
            "least(floor(degree/4))",
            Goal::Open,
        ),
        (graph("17x16:torus"), "least(floor(degree/3)+(step>99)*(dx>0))", Goal::Closed),
        (graph("18 knight+wazir"), "least(floor(degree/5))", Goal::Open),
    ] {
        let heuristic = heuristic(rule);
        let starts = [[Square::CORNER; 6], [Square::new(3, 1); 6]].concat();
        let repeats = |kernel| {
            let splitter = Splitter::new(&graph, &heuristic, goal, kernel);
            [1, 2].map(|seed| {
                splitter.repeat(&starts, SplitMix::new(seed), &Stop::default()).unwrap()
            })
        };
        let plain = repeats(Kernel::Plain);
        assert_eq!(repeats(Kernel::Portable), plain, "{graph} {rule}");
        assert_eq!(repeats(Kernel::best()), plain, "{graph} {rule}");
    }
}

/// An emulator that hid AVX2, such as a memory checker, would leave that kernel untested.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn the_best_kernel_is_avx2_if_the_processor_has_it() {
    let has_avx2 = std::fs::read_to_string("/proc/cpuinfo").unwrap().contains(" avx2");
    assert_eq!(Kernel::best() == Kernel::Avx2, has_avx2);
}

#[test]
fn a_formula_without_a_value_names_its_square_on_every_kernel() {
    for rule in ["degree+least(1/(x*y-35))", "least(1/(x*y-35))+degree"] {
        for kernel in [Kernel::best(), Kernel::Plain] {
            let sweep = Sweep::new(board("7x5"), heuristic(rule)).kernel(kernel);
            let message = sweep.run(&[Square::CORNER]).unwrap_err().to_string();
            assert!(message.contains("at 7,5 of 7x5"), "{message}");
        }
    }
    let sweep = Sweep::new(board("8"), heuristic("least(sqrt(dx - 2))"));
    assert!(sweep.run(&[Square::CORNER]).unwrap_err().to_string().contains("at 2,3 of 8x8"));
}

proptest! {
    #[test]
    fn every_kernel_makes_the_plain_walkers_walks(
        width in 1u32..19,
        height in 1u32..23,
        rule in any_rule(),
        picks in prop::collection::vec(any::<Index>(), 1..12),
        seed: u64,
        first in 0..3u64,
        trials in 1..4u64,
        memory in 0..30_000u64,
    ) {
        let board = Board::rectangle(width, height).unwrap();
        let heuristic = heuristic(&rule);
        let starts: Vec<Square> =
            picks.iter().map(|pick| board.square(pick.index(board.square_count()))).collect();
        let tally = |kernel| {
            let walker = Walker::new(board, &heuristic, Goal::Open, seed, kernel);
            // The second call takes over the first one's cells.
            [0..first, first..first + trials]
                .map(|trials| walker.tally(&starts, trials, memory, &Stop::default()).unwrap())
        };
        let plain = tally(Kernel::Plain);
        prop_assert_eq!(&tally(Kernel::Portable), &plain);
        prop_assert_eq!(&tally(Kernel::best()), &plain);
    }

    #[test]
    fn every_kernel_makes_the_plain_walkers_walks_on_any_graph(
        graph in prop_oneof![3 => any_piece_on_a_board(1..12), 1 => any_graph(1..12)],
        rule in any_rule(),
        seed: u64,
        memory in 0..10_000u64,
    ) {
        assert_kernels_agree(&graph, &readable_on(&graph, &rule), Goal::Closed, seed, memory);
    }

    #[test]
    fn boards_that_share_lanes_get_the_plain_walkers_walks(
        boards_and_trials in prop::collection::vec((any_small_board(), 0..4u64), 1..14),
        rule in select(
            &["warnsdorff", "pohl", "random", "keep-home+degree", "degree+order:87654321"][..],
        ),
        seed: u64,
    ) {
        let heuristic = heuristic(rule);
        let stop = Stop::default();
        let walker = |board: Board, kernel| Walker::new(board, &heuristic, Goal::Open, seed, kernel);
        let mut starts = Vec::new();
        let mut expected = Vec::new();
        for &(board, trials) in &boards_and_trials {
            let of_board = [board.centre(), Square::CORNER];
            expected.push(walker(board, Kernel::Plain).tally(&of_board, 0..trials, 0, &stop).unwrap());
            starts.push(of_board);
        }

        for kernel in [Kernel::best(), Kernel::Portable] {
            let walkers: Vec<_> =
                boards_and_trials.iter().map(|&(board, _)| walker(board, kernel)).collect();
            let mut cases: Vec<CaseWalks<'_, '_>> = Vec::new();
            for (index, &(_, trials)) in boards_and_trials.iter().enumerate() {
                cases.push((&walkers[index], &starts[index], 0..trials));
            }
            prop_assert_eq!(&Walker::tally_together(&cases, &stop).unwrap(), &expected);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn formulas_in_phases_and_tables_make_the_plain_walkers_walks(
        graph in prop_oneof![
            4 => (3..13, 3..13).prop_map(|(width, height)| graph(&format!("{width}x{height}"))),
            4 => any_piece_on_a_board(3..9),
            1 => any_board_with_seams(),
        ],
        rule in any_rule_of_formulas(),
        seed: u64,
    ) {
        assert_kernels_agree(&graph, &heuristic(&rule), Goal::Open, seed, u64::MAX);
    }

    #[test]
    fn wrapped_boards_on_tiles_get_the_plain_walkers_walks(
        graph in any_board_with_seams(),
        rule in any_rule(),
        seed: u64,
    ) {
        assert_kernels_agree(&graph, &heuristic(&rule), Goal::Closed, seed, u64::MAX);
    }

    #[test]
    fn rescuing_only_the_failed_walks_changes_nothing(
        graph in prop_oneof![any_piece_on_a_board(1..9), any_graph(1..12)],
        rule in any_rule(),
        seed: u64,
        budget in 0..200u64,
        method in select(&RescueMethod::ALL[..]),
        goal in select(&Goal::ALL[..]),
    ) {
        let rescued = readable_on(&graph, &rule).with_rescue(Rescue { method, budget });
        prop_assume!(rescued.is_ok());
        assert_kernels_agree(&graph, &rescued.unwrap(), goal, seed, u64::MAX);
    }
}
