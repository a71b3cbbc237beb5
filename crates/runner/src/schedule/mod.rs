//! Dividing units among machines ([`shard`]) and then among threads ([`execute`]).

pub(crate) mod execute;
mod memory_budget;
pub(crate) mod shard;
