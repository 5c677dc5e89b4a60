//! Boards, positions, moves, their ranks and their notations.

mod board;
pub mod boxes;
mod diagram;
mod moves;
pub mod notation;
mod rank;
mod ranks;
pub mod tails;
pub mod three_rows;

pub use board::Board;
pub use diagram::Position;
pub use moves::{Move, Outcome};
pub use notation::Oriented;
pub use rank::{Ranker, advance_diagram, count_diagrams};
pub use ranks::Ranks;
