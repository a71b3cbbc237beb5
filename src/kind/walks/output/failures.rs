//! The tables of the key `failures`. A *case* is one heuristic on one board.

use knightlab_base::table::Tables;
use knightlab_base::{Result, text};
use knightlab_graphs::walk::Doom;

use super::rows::{CoverageRow, DeadEndRow, DoomRow};
use crate::kind::walks::WalkCase;
use crate::kind::walks::detail::failures::FailureMap;

#[derive(Default)]
pub(super) struct FailureTables {
    /// The table of dooms is begun by the first case whose records have them, so that a journal
    /// without any gives just the tables that it was stored with.
    has_begun_dooms: bool,
    cases_without_dooms: u64,
}

impl FailureTables {
    pub fn begin(tables: &mut Tables) -> Result<()> {
        tables.begin::<CoverageRow>()?;
        tables.begin::<DeadEndRow>()
    }

    /// Writes all the rows of one case.
    pub fn write(
        &mut self,
        case: &WalkCase<'_>,
        map: &FailureMap,
        tables: &mut Tables,
    ) -> Result<()> {
        write_coverage(case, map, tables)?;
        write_dead_ends(case, map, tables)?;
        let Some(dooms) = &map.dooms else {
            self.cases_without_dooms += 1;
            return Ok(());
        };
        if !std::mem::replace(&mut self.has_begun_dooms, true) {
            tables.begin::<DoomRow>()?;
        }
        for (&doom, &walks) in dooms {
            tables.write(&doom_row(case, doom, walks))?;
        }
        Ok(())
    }

    /// What the summary should say of rows that are left out.
    pub fn remark(&self) -> Option<String> {
        (self.cases_without_dooms > 0).then(|| {
            format!(
                "The journal has no dooms for {}, which an earlier release stored. \
                 Run with --fresh to find them.",
                text::counted(self.cases_without_dooms, "map")
            )
        })
    }
}

fn write_coverage(case: &WalkCase<'_>, map: &FailureMap, tables: &mut Tables) -> Result<()> {
    let graph = case.graph;
    for (&squares_visited, &walks) in &map.lengths {
        tables.write(&CoverageRow {
            board: graph.clone(),
            piece: graph.piece().cloned(),
            heuristic: case.named.name.clone(),
            squares_visited,
            coverage: squares_visited as f64 / graph.square_count() as f64,
            walks,
        })?;
    }
    Ok(())
}

fn write_dead_ends(case: &WalkCase<'_>, map: &FailureMap, tables: &mut Tables) -> Result<()> {
    let graph = case.graph;
    let failures = map.count();
    for square in graph.squares() {
        let index = graph.index(square);
        tables.write(&DeadEndRow {
            board: graph.clone(),
            piece: graph.piece().cloned(),
            heuristic: case.named.name.clone(),
            x: square.x,
            y: square.y,
            z: square.z,
            vertex: graph.vertex_name(square),
            failures,
            died: map.died[index],
            stranded: map.stranded[index],
        })?;
    }
    Ok(())
}

fn doom_row(case: &WalkCase<'_>, doom: Doom, walks: u64) -> DoomRow {
    let graph = case.graph;
    let square = graph.square(doom.square as usize);
    DoomRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        heuristic: case.named.name.clone(),
        step: doom.step,
        remaining: graph.square_count() - doom.step as usize,
        x: square.x,
        y: square.y,
        z: square.z,
        vertex: graph.vertex_name(square),
        cause: doom.cause.to_string(),
        walks,
    }
}
