//! Answers positions from a table or, with none, by the cheapest way to solve each.

mod best_moves;
mod estimate;
mod infinite;
mod infinite_answers;
mod method;
mod prober;
mod proofs;

pub use prober::Prober;
