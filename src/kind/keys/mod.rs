//! Reading the keys that several kinds have.

mod boards;
mod heuristics;
mod starts;

pub(super) use boards::{board_list, boards, some_boards};
pub(super) use heuristics::Entrant;
pub(super) use starts::starts;
