//! Which columns of the result tables count something, and so can be added up over rows.
//!
//! All others describe their row, as a side, a coordinate, a rate or the end of an interval does.
//! A new column gets no sum until it is listed here, so the mistake that is easy to make is harmless.

use knightlab_report::Vocabulary;

pub(crate) const VOCABULARY: Vocabulary = Vocabulary { counts: COUNTS };

/// Tables, and those of their columns that are counts, times, or truths that count rows.
const COUNTS: &[(&[&str], &[&str])] = &[
    (
        &["rates", "starts", "walks", "timings", "orders", "totals", "exact", "tours"],
        &[
            "walks",
            "viable_walks",
            "tours",
            "tour",
            "closed",
            "failures",
            "paths",
            "squares",
            "squares_visited",
            "starts",
            "viable_starts",
            "viable",
        ],
    ),
    (&["rates"], &["rescue_moves", "no_tour", "budget_spent"]),
    (&["walks"], &["turns", "crossings"]),
    (&["timings"], &["seconds"]),
    (&["effort"], &["viable_walks", "successes"]),
    (&["coverage"], &["walks"]),
    (&["dead_ends"], &["failures", "died", "stranded"]),
    (
        &["compare", "compare-boards", "best", "candidates"],
        &["walks", "failures", "baseline_walks", "baseline_failures"],
    ),
    (&["compare", "compare-boards"], &["boards", "squares", "starts"]),
    (&["best"], &["candidates", "rounds", "search_moves"]),
    (&["candidates"], &["undefined"]),
    (&["rare"], &["squares", "repeats", "surviving_repeats", "moves"]),
    (
        &["totals"],
        &[
            "orders",
            "failing_orders",
            "best_failures",
            "best_orders",
            "worst_failures",
            "worst_orders",
        ],
    ),
    (&["tours"], &["warnsdorff_breaks"]),
    (&["existence"], &["starts", "viable_starts", "tour_starts", "closed", "mirror"]),
    (&["existence", "symmetric"], &["quarter_turn", "half_turn"]),
    (&["symmetric"], &["closed_undirected", "left_right", "top_bottom", "diagonal", "classes"]),
    (&["counts"], &["squares", "closed_undirected", "closed_directed", "open_undirected"]),
    (&["counts", "starts"], &["open_directed"]),
    (&["diagonal"], &["agrees", "shortest_routes"]),
    (&["distances"], &["squares", "reachable", "connected"]),
    (
        &["king", "kinggraphs"],
        &["vertices", "edges", "edges_formula", "crossings_straight", "agrees"],
    ),
    (&["kinggraphs"], &["faces", "interior_vertices"]),
    (
        &["king"],
        &[
            "edges_square_formula",
            "constructions_agree",
            "degree_0",
            "degree_1",
            "degree_2",
            "degree_3",
            "degree_5",
            "degree_8",
            "crossings_rerouted",
            "crossings_best",
            "crossing_number",
        ],
    ),
];
