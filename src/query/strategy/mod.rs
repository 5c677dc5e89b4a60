//! How a position is won: its layer, the known strategies, and proofs.

mod games;
pub mod infinite_square;
mod known;
mod layer;
mod proof;

pub use games::NamedMoves;
pub use known::{Known, Strategy, known};
pub use layer::Layer;
pub use proof::{Analysis, Node, Proof, Verdict};
