//! Positions in bulk, as docs/export.md describes them.
//!
//! ```text
//! Selection ──▶ the library's batches ──▶ Format ──▶ text | parquet ──▶ gzip | zstd
//! ```
//!
//! One batch is alive at a time, so memory does not grow with the table.

mod columns;
mod encoding;
pub mod estimate;
mod format;
mod parquet;
mod selection;
mod text;

pub use encoding::Encoding;
pub use format::Format;
pub use selection::{Region, Request, Selection};
