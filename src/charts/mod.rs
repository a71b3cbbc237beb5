//! What the default figures of several kinds share: charts along boards, sizes and heuristics.

mod board_label;
pub(crate) mod boards;
pub(crate) mod families;
pub(crate) mod rules;
pub(crate) mod shares;
pub(crate) mod sizes;
mod vocabulary;

pub(crate) use board_label::{BoardLabel, BoardLabels, FolderBoards, LabelColumns};
pub(crate) use vocabulary::VOCABULARY;
