//! The sieve for boxes: the outcome of every position, without trying a move from any.
//!
//! The columns are split in three. The *top* is fixed for one *piece* of work. The *middle* numbers the piece's leaves.
//! The *leaf* is solved as one mask, with a bit for each *place*, which is a choice of heights for its columns.
//!
//! ```text
//! moves in the top      the P-lists of earlier pieces                  ┐
//! moves in the middle   carries, handed on from leaf to leaf           ├ won ──▶ the piece's P-list
//! moves in the leaf     a mask of parents for each P-position          ┘
//! ```
//!
//! docs/boxes.md gives the method and why it is right.

mod cuts;
mod kernel;
mod leaves;
mod middles;
mod plan;
mod solver;
#[cfg(test)]
mod tests;
mod tiling;

pub(crate) use plan::{BoxPlan, usual_p_positions};
pub(crate) use solver::BoxSolver;
