//! The sieve: the outcome of every position of a board, without trying a move from any.
//!
//! A *tile* is all the positions under one choice of the top rows. Its *carries* say which of them
//! a move in those rows already wins, and the [`kernel`] finds the P-positions among the rest.
//!
//! ```text
//! tiling     cuts the board into tiles, groups them into tasks, and knows which wait on which
//! schedule   hands ready tasks to the workers, lowest rank first
//! keep       carries handed on from tile to tile, in `slots`           ┐ the plan
//! rebuild    carries rebuilt from earlier P-positions, on a `shelf`    ┘ picks one
//! stream     puts the P ranks back in order, in batches, for a sink
//! ```
//!
//! docs/sieve.md gives the method and why it is right.

mod bits;
mod keep;
mod kernel;
mod masks;
mod plan;
mod rebuild;
mod schedule;
mod shelf;
mod simd;
mod slots;
mod stream;
mod sweep;
#[cfg(test)]
mod tests;
mod tiling;

pub use plan::{Carries, Plan};
pub use schedule::Profile;
pub use stream::{BATCH_RANKS, Sink};
pub use sweep::{Known, sweep};
