//! How a position is won: its layer, the known strategies, and proofs.

mod games;
mod known;
mod layer;
mod proof;

pub use games::NamedMoves;
pub use known::{Known, Strategy, infinite_square_openings, known};
pub use layer::Layer;
pub use proof::{Analysis, Node, Proof, Verdict};
