//! The rules of Chomp and of two other games, for the naive solver.

mod boxes;
mod chomp;
mod heap;
mod oracle;

pub use boxes::{BoxChomp, Stacks};
pub use chomp::Chomp;
pub use heap::{Goal, HeapGame, Step};
pub use oracle::oracle;
