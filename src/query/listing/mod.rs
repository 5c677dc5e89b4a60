//! Positions in bulk. One batch is made at a time, so memory does not grow with the table.

mod batch;
mod filter;
pub(super) mod ranked;
pub(super) mod three_rows;

pub use batch::Batch;
pub(super) use batch::{Fill, batches};
pub use filter::Filter;
