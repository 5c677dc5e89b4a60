//! The sieve: the outcome of every position of a board, without trying a move from any.
//!
//! Each row has a *carry*: the set of lower rows for which a move in that row wins. A position that is in no carry is
//! P, and joins them all. The board is [cut](cuts) into pieces, whose top rows are fixed:
//!
//! ```text
//! carries   those of the top rows, handed on from piece to piece on a thin board     ┐
//! rebuild   or else made again from the lists of P-positions of earlier pieces       ├ won
//! kernel    the lower rows: finds the P-positions among those that are not won      ◀┘
//! ```
//!
//! docs/sieve.md gives the method and why it is right.

mod carries;
mod cuts;
mod kernel;
mod leaf;
mod one_row;
mod places;
mod plan;
mod rebuild;
mod sieve;
mod solver;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub(crate) use plan::BoardPlan;
pub(super) use sieve::BoardSieve;
