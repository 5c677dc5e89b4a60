//! Answers about positions: from a table, a replay or a rule.

mod answers;
pub mod boxes;
mod bulk;
mod estimate;
mod fallible;
mod listing;
pub mod openings;
mod ranked;
pub mod strategy;
mod table;
pub mod tails;
pub mod three_rows;

pub use answers::{Evaluation, TableInfo};
pub use listing::{Batch, Filter};
pub(crate) use table::Contents;
pub use table::Table;
