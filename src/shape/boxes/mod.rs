//! The ranks of the positions of a box. Its *base* is the grid of all its columns, and a column's length is its *height*.

mod base;
mod graph;
mod rank;
#[cfg(test)]
mod tests;
mod turned;

pub(crate) use base::{Base, members};
pub(crate) use rank::{BoxRanker, Prefix, Unranker};
