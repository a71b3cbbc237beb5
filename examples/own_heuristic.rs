//! A whole heuristic written in Rust, with state of its own, compared with Warnsdorff's rule.
//!
//! `cargo run --release --example own_heuristic` prints both results. With arguments it is the whole
//! `knightlab` program, whose experiment files can then name `learning` as a heuristic:
//! `cargo run --release --example own_heuristic -- run mine.toml`.

use std::process::ExitCode;

use knightlab::{Attempt, Goal, Graph, MakePath, Result, Square, Stop, Strategy, Sweep};

/// Warnsdorff's rule, tried several times. Each try breaks its ties towards the squares that the
/// earlier ones left out.
struct Learning {
    tries: u32,
}

impl Strategy for Learning {
    fn prepare(&self, graph: &Graph, _: Goal, _: &Stop) -> Result<MakePath<'_>> {
        // State that all the walks on one graph share is made here, once.
        let mut neighbours = vec![Vec::new(); graph.index_count()];
        for square in graph.squares() {
            neighbours[graph.index(square)] = graph.neighbours_of(square).collect();
        }
        Ok(Box::new(move |attempt| self.walk(&neighbours, attempt)))
    }
}

impl Learning {
    fn walk(&self, neighbours: &[Vec<Square>], attempt: &mut Attempt<'_>) -> Result<Vec<Square>> {
        // State that belongs to one walk is made here, so that no walk depends on another.
        let graph = attempt.graph();
        let mut times_visited = vec![0; graph.index_count()];
        let mut path = Vec::new();
        for _ in 0..self.tries {
            attempt.stop().check()?;
            path = greedy_path(neighbours, &times_visited, attempt);
            if path.len() == graph.square_count() {
                break;
            }
            for &square in &path {
                times_visited[graph.index(square)] += 1;
            }
        }
        Ok(path)
    }
}

/// One try. Of the squares with the fewest onward moves, it takes one that was visited least often.
fn greedy_path(
    neighbours: &[Vec<Square>],
    times_visited: &[u32],
    attempt: &mut Attempt<'_>,
) -> Vec<Square> {
    let graph = attempt.graph();
    let mut is_visited = vec![false; graph.index_count()];
    let mut path = Vec::new();
    let mut next = Some(attempt.start());
    while let Some(square) = next {
        path.push(square);
        is_visited[graph.index(square)] = true;
        let free_from = |from: Square| {
            neighbours[graph.index(from)].iter().copied().filter(|&to| !is_visited[graph.index(to)])
        };
        next = free_from(square).min_by_key(|&to| {
            (free_from(to).count(), times_visited[graph.index(to)], attempt.random_bits())
        });
    }
    path
}

fn compare() -> Result<()> {
    let graph = Graph::open("60x60")?;
    for heuristic in ["warnsdorff", "learning"] {
        let sweep = Sweep::on_graph(&graph, heuristic.parse()?).trials(200);
        let tally = &sweep.run(&[Square::new(30, 30)])?[0];
        println!("{heuristic}: {} tours of {graph} in {} walks", tally.tours, tally.walks);
    }
    Ok(())
}

fn main() -> Result<ExitCode> {
    // Raise the version after any change to the heuristic, so that stored walks are not reused.
    let version = 1;
    knightlab::register_heuristic("learning", version, Learning { tries: 3 })?;
    if std::env::args_os().len() > 1 {
        return Ok(knightlab::cli::main());
    }
    compare().map(|()| ExitCode::SUCCESS)
}
