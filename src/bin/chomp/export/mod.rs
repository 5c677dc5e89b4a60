//! Positions in bulk, as docs/export.md describes them.
//!
//! ```text
//! Selection ──▶ the library's batches ──▶ Format ──▶ text | parquet
//! ```
//!
//! One batch is alive at a time, so memory does not grow with the table.

mod columns;
pub mod estimate;
mod format;
mod parquet;
mod selection;
mod text;

pub use format::Format;
pub use selection::{Region, Request, Selection};
