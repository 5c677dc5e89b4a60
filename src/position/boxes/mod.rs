//! Boxes of three and more dimensions: their sides, cells, positions and ranks.
//!
//! A *column* is a line of cells along the last side, and the *base* is the grid of all columns, in row-major order.
//! A position is a height for each column.

mod base;
mod position;
mod rank;
mod ranks;
mod sides;
#[cfg(test)]
mod tests;
mod turn;

pub(crate) use base::{Base, members};
pub use position::BoxPosition;
pub(crate) use rank::{BoxRanker, Unranker};
pub use ranks::BoxRanks;
pub use sides::{Cell, Sides};
pub(crate) use turn::Turn;
