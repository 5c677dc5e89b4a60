//! The sieve: the outcome of every position of a board, without trying a move from any.
//!
//! Each row has a *carry*: the set of lower rows for which a move in that row wins. A position that
//! is in no carry is P, and joins them all. The board is cut into [tiles](super::tiling), whose
//! top rows are fixed, and a tile is solved one *piece* at a time, which is one block:
//!
//! ```text
//! rebuild   the upper top rows' carries, made again from earlier P-positions on a `shelf`  ┐
//! keep      the other top rows' carries, handed on from piece to piece                     ├ won
//! kernel    the lower rows: finds the P-positions among those that are not won            ◀┘
//! ```
//!
//! docs/sieve.md gives the method and why it is right.

mod cuts;
mod keep;
mod kernel;
mod keys;
mod leaf;
mod places;
mod plan;
mod rebuild;
mod ring;
mod sweep;
#[cfg(test)]
mod tests;
mod tile;

pub(crate) use plan::{Shares, SievePlan};
pub(crate) use sweep::sweep;

use super::ranked::cell;
