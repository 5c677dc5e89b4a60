//! How a position is won: its layer, the known strategies, and proofs.

mod infinite_square;
mod layer;
mod proof;
mod rule;

pub use layer::Layer;
pub(crate) use proof::Analysis;
pub use proof::{Node, Proof};
pub(crate) use rule::Ruling;
pub use rule::Strategy;
