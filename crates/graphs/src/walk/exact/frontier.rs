//! The top of a tie tree, unfolded a move at a time.
//!
//! The *tie tree* holds every walk that a rule can make from a start. It branches at each tie, and
//! each leaf is a finished walk.

use std::collections::hash_map::Entry;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::keyed::KeyedPath;
use crate::board::Move;
use crate::walk::MoveList;

/// A position that stands for all those of the tree that equal it or mirror it.
#[derive(Clone, Debug)]
pub struct Branch {
    /// The moves of one way to it from the start.
    pub(super) moves: Vec<Move>,
    /// The chance that a walk passes through one of the positions.
    pub(super) chance: f64,
    /// The number of different ways from the start to any of the positions.
    pub(super) ways: BigUint,
}

/// Cuts the tree into branches, so that every walk passes through exactly one. There are `wanted`
/// or more, unless every walk ends before the tree is that wide. They are in depth-first order, so
/// that neighbours have many positions in common further down.
/// `symmetries` holds the image of each square under each symmetry of the tree.
pub(super) fn unfold(
    mut path: KeyedPath<'_>,
    symmetries: &[Vec<u32>],
    wanted: usize,
    stop: &Stop,
) -> Result<Vec<Branch>> {
    let mut layer = vec![Branch { moves: Vec::new(), chance: 1.0, ways: 1u8.into() }];
    let mut ended = Vec::new();
    while !layer.is_empty() && layer.len() + ended.len() < wanted {
        // The index in the next layer of each position, by the least of its images' keys.
        let mut index_by_key = FxHashMap::default();
        for branch in std::mem::take(&mut layer) {
            stop.check()?;
            path.go_to(&branch.moves);
            let ties: MoveList = path.ties()?;
            if ties.is_empty() {
                ended.push(branch);
                continue;
            }
            let chance = branch.chance / ties.len() as f64;
            for &by in &ties {
                let moves = [&branch.moves[..], &[by]].concat();
                path.go_to(&moves);
                let key = symmetries.iter().map(|images| path.key_of_image(images)).min();
                match index_by_key.entry(key) {
                    Entry::Vacant(entry) => {
                        entry.insert(layer.len());
                        layer.push(Branch { moves, chance, ways: branch.ways.clone() });
                    }
                    Entry::Occupied(entry) => {
                        let twin = &mut layer[*entry.get()];
                        twin.chance += chance;
                        twin.ways += &branch.ways;
                    }
                }
            }
        }
    }
    layer.append(&mut ended);
    Ok(layer)
}
