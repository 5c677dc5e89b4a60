//! Answers about positions: from a table, a replay or a rule.

mod answers;
pub mod openings;
mod ranked;
pub mod strategy;
mod table;
pub mod three_rows;

pub use answers::{Evaluation, TableInfo};
pub(crate) use table::Contents;
pub use table::Table;
