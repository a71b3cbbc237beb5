//! McKay's sparse6: after the number of vertices, a run of steps that each hold a bit and a vertex.
//!
//! A reader keeps a current vertex, from 0. Each step adds its bit to that. Then the step's vertex
//! becomes the current one if it is higher, and is otherwise joined to it by an edge.

use knightlab_base::{Error, Result};

use crate::format::graph::collector::EdgeCollector;

/// Adds the edges that some groups of six bits spell.
pub(super) fn add_edges(graph: &mut EdgeCollector<'_>, sixes: &[u8]) -> Result<()> {
    let vertices = graph.vertex_count() as u64;
    let vertex_bits = (u64::BITS - vertices.saturating_sub(1).leading_zeros()) as usize;
    let all_bits = 6 * sixes.len();
    // The bits of each character are read from the highest.
    let bit = |position: usize| u64::from((sixes[position / 6] >> (5 - position % 6)) & 1);

    let mut current = 0;
    for position in (0..all_bits.saturating_sub(vertex_bits)).step_by(1 + vertex_bits) {
        current += bit(position);
        let other =
            (1..=vertex_bits).fold(0, |number, offset| number << 1 | bit(position + offset));
        if current >= vertices || other >= vertices {
            // The last character is filled up with ones, which may spell a vertex past the last.
            if all_bits - position < 6 {
                break;
            }
            return Err(Error::new(format!(
                "this line is not the sparse6 of {vertices} vertices, the number it begins with"
            ))
            .fix("it may run into the next; write the file again"));
        }
        if other > current {
            current = other;
        } else {
            graph.join(other as u32, current as u32)?;
        }
    }
    Ok(())
}
