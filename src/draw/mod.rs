//! Boards, tours and king's graphs as pictures.

mod chessboard;
mod king;
mod path;

pub(crate) use chessboard::Chessboard;
pub(crate) use king::Sketch;
pub(crate) use path::{degree_picture, path_picture, require_drawable};
