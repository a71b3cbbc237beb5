//! Making walks again and following them square by square. This gives the maps of the key
//! `failures`, and the rows of the key `per_walk`.

pub(super) mod failures;
pub(super) mod per_walk;
