//! The tails engine: every P-position over each choice of the rows below the second. docs/tails.md explains it.
//!
//! [`periods`](crate::kinds::common::periods) defines tails, columns and offsets. A *child* is a tail that a move within
//! another leaves, and a *stretch* is 128 neighbouring columns.

mod child;
mod columns;
mod kernel;
mod proof;
mod size;
mod sweep;
#[cfg(test)]
mod tests;
mod used;

pub(crate) use size::SweepSize;
pub(crate) use sweep::TailSweep;
