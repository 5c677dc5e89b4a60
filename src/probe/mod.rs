//! Answers positions from a table or, with none, by the cheapest way to solve each.

mod boxes;
mod method;
mod prober;
mod proofs;
mod solved;
mod tails;

pub use boxes::BoxProber;
pub use prober::Prober;
