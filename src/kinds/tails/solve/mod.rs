//! The tails engine: every P-position over each choice of the rows below the second. docs/tails.md explains it.
//!
//! A position is (p, q, T), and T is its *tail*. A *column* is one value of q. It has at most one P-position, whose
//! *offset* is p − q. A *child* is a tail that a move within T leaves, and a *stretch* is 128 neighbouring columns.

mod child;
mod columns;
mod kernel;
mod proof;
mod size;
mod sweep;
#[cfg(test)]
mod tests;
mod used;

pub(crate) use size::Size;
pub(crate) use sweep::TailSweep;
