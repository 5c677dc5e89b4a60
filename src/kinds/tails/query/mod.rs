//! Answers from a table of the tails engine, or from tails in memory.

mod listing;
mod solved;
mod table;

pub(crate) use solved::SolvedTails;
pub use table::TailTable;
