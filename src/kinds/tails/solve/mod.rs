//! The tails engine: every position of each Grundy value, over each choice of the rows below the second. docs/tails.md
//! explains it.
//!
//! [`periods`](crate::kinds::common::periods) defines tails, columns and offsets. A *child* of a pair has its value and a
//! tail that a move leaves, or its tail and a lower value. A *stretch* is 128 neighbouring columns.

mod child;
mod columns;
mod kernel;
mod proof;
mod size;
mod solution;
mod sweep;
#[cfg(test)]
mod tests;
mod used;

pub(crate) use size::SweepSize;
pub(crate) use solution::{Goal, Solution};
pub(crate) use sweep::TailSweep;
