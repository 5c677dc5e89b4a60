//! Answers about positions: from a table, a replay or a rule.

mod answers;
mod in_memory;
pub mod openings;
mod ranked;
pub mod strategy;
mod table;
pub mod three_rows;

pub use answers::{Evaluation, TableInfo};
pub use in_memory::open_bytes;
pub(crate) use table::Contents;
pub use table::Table;
