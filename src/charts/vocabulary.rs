//! What the report crate, which knows no chess, must be told about knightlab's tables.

use knightlab_report::{MessageExamples, SamplingColumns, Vocabulary};

pub(crate) const VOCABULARY: Vocabulary = Vocabulary {
    counts: SUMMABLE_COLUMNS,
    styled_columns: &["heuristic", "baseline", "solver"],
    columns_with_parameters: &["heuristic", "rule"],
    p_values: &["p_value", "p_holm"],
    optional_tables: &[("compare", ADD_COMPARE), ("compare-boards", ADD_COMPARE)],
    reserved_prefix: Some("compare"),
    sampling: Some(SAMPLING),
    examples: MessageExamples {
        claim: "\"bfs == formula\"",
        mark: "\"not viable\"",
        counts: "successes = \"tours\" and of = \"viable_walks\"",
        across: "columns = [\"board\", \"rate\"] with across = \"heuristic\"",
    },
    ..Vocabulary::PLAIN
};

const ADD_COMPARE: &str = "add [compare] to the walks experiment";

/// How the rates were sampled. A case is a heuristic on a board, its trials are walks, and the
/// units that are sampled are its starts.
const SAMPLING: SamplingColumns = SamplingColumns {
    table: "rates",
    subject: &["board", "piece"],
    method: "heuristic",
    method_definition: "rule",
    settings: &["goal", "rescue", "budget", "baseline", "trial"],
    // These are the start, and the length of a failed walk.
    parts_of_case: &["x", "y", "z", "coverage"],
    trial: "trial",
    interval_method: "interval_method",
    units: "starts",
    rate: "viable_rate",
    rate_low: "viable_rate_low",
    rate_high: "viable_rate_high",
    trials: "viable_walks",
    effective_trials: "effective_walks",
};

/// Tables, and those of their columns that can be added up over rows: counts, times, and truth
/// values, whose sum counts rows.
///
/// All other columns describe their row, as a side, a coordinate, a rate or the end of an interval
/// does. A new column gets no sum until it is listed here, so forgetting to list it is harmless.
const SUMMABLE_COLUMNS: &[(&[&str], &[&str])] = &[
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
    (&["rates"], &["rescue_moves", "no_tour", "budget_spent", "invalid", "timed_out"]),
    (&["families"], &["instances"]),
    (&["families", "existence"], &["undecided"]),
    (&["runs"], &["squares", "seconds", "settled"]),
    (&["standings"], &["runs", "settled", "wrong", "invalid", "crashed"]),
    (&["walks", "samples", "tours"], &["turns", "crossings"]),
    (&["tours"], &["proved"]),
    (&["estimates"], &["squares", "repeats"]),
    (&["timings"], &["seconds"]),
    (&["effort"], &["viable_walks", "successes"]),
    (&["coverage", "dooms"], &["walks"]),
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
    (&["counts"], &["squares", "closed_undirected", "closed_directed", "open_undirected", "paths"]),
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

#[cfg(test)]
mod tests {
    use knightlab_graphs::walk::HEURISTIC_NAMES;
    use knightlab_report::chart::FIXED_COLOURS;

    /// The report crate tests its palette for every number of names up to this one.
    #[test]
    fn every_named_heuristic_has_a_colour_of_its_own() {
        assert!(HEURISTIC_NAMES.len() <= FIXED_COLOURS, "the palette needs another hue");
    }
}
