//! The items of `boards` that stand for families of random boards or graphs.

use std::sync::Arc;

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Graph, Instance, MAX_BOARDS, RandomFamily, RandomModel};

/// The keys of a family of boards with holes, beside those that give the board.
pub(super) const HOLES_KEYS: &[&str] = &["holes", "balanced", "instances"];

const MAX_VERTICES: u64 = 10_000_000;

/// The most [steps](RandomModel::drawing_steps) of one item. Every command draws the instances
/// again, so this keeps them to some seconds and a gigabyte.
const MAX_DRAWING_STEPS: f64 = 5e8;

/// The families of an item with the key `random`, one for each combination of its parameters.
pub(super) fn graph_models(keys: &Keys) -> Result<Vec<RandomModel>> {
    let models = [("regular", "degree"), ("gnp", "p")];
    let parameter = keys.require("random", "\"regular\"")?.choice("random graph", &models)?;
    keys.allow(&["name", "random", "vertices", parameter, "instances"])?;
    let example = if parameter == "p" { "0.05" } else { "3" };
    let values = keys.require(parameter, example)?.some_items("values")?;

    let mut models = Vec::new();
    for vertices in whole_numbers(keys.require("vertices", "[50, 100]")?, "vertices", 1)? {
        for value in values {
            let model = if parameter == "p" {
                // Adding 0 turns -0 into 0.
                RandomModel::Gnp { vertices, p: value.real()? + 0.0 }
            } else {
                RandomModel::Regular {
                    degree: value.count("the degree", 0..=MAX_VERTICES)? as u32,
                    vertices,
                }
            };
            value.locate(model.check())?;
            models.push(model);
        }
    }
    Ok(models)
}

/// The families of an item with the key `holes`, one for each of its `boards` and numbers of holes.
pub(super) fn holes_models(keys: &Keys, boards: &[Graph]) -> Result<Vec<RandomModel>> {
    let node = keys.require("holes", "[2, 10]")?;
    let is_balanced = keys.read("balanced", Node::boolean)?.unwrap_or(false);
    let hole_counts = whole_numbers(node, "holes", 0)?;
    let squares: f64 = boards.iter().map(|board| board.index_count() as f64).sum();
    require_few_steps(squares * hole_counts.len() as f64)?;

    let mut models = Vec::new();
    for board in boards {
        for &holes in &hole_counts {
            let model = RandomModel::Holes { board: board.clone(), holes, is_balanced };
            node.locate(model.check())?;
            models.push(model);
        }
    }
    Ok(models)
}

fn whole_numbers(node: &Node, what: &str, least: u64) -> Result<Vec<u32>> {
    let items = node.some_items(what)?.iter();
    items.map(|item| Ok(item.count(what, least..=MAX_VERTICES)? as u32)).collect()
}

/// The instances that the `keys` ask for of each of the `models`, which all go by one `name`.
pub(super) fn instances(
    keys: &Keys,
    name: &str,
    models: Vec<RandomModel>,
) -> Result<Vec<Instance>> {
    let node = keys.require("instances", "100")?;
    let count = node.count("the instances", 1..=MAX_BOARDS as u64)?;
    if models.len() as u64 * count > MAX_BOARDS as u64 {
        let cause = format!("a list may have at most {} boards", text::grouped(MAX_BOARDS));
        return Err(Error::limit(cause).at(node.place()).fix("use fewer instances"));
    }
    let steps: f64 = models.iter().map(RandomModel::drawing_steps).sum();
    node.locate(require_few_steps(steps * count as f64))?;

    let mut instances = Vec::new();
    for model in models {
        let family = Arc::new(RandomFamily { name: name.into(), model });
        instances
            .extend((1..=count as u32).map(|number| Instance { family: family.clone(), number }));
    }
    Ok(instances)
}

fn require_few_steps(steps: f64) -> Result<()> {
    if steps <= MAX_DRAWING_STEPS {
        return Ok(());
    }
    let excess = steps / MAX_DRAWING_STEPS;
    Err(Error::limit(format!(
        "these random boards are {excess:.1} times too much to draw and to hold"
    ))
    .fix("use fewer instances or smaller boards, or split them among several experiments"))
}
