//! Three rows: every value f(q, r), in O(1) time each and O(R) memory, and each row's proved ending.
//!
//! The sweep takes a *band* of 32 columns at a time, and passes it through all unfinished rows:
//!
//! ```text
//!  r ≈ q/√2                                                                       r = q
//! | edge: rows end, or prove    | segments: a word a row, through the vector | tip: rows are born
//! | their periods, and retire   | kernel, or the exact step where that fails | on the diagonal
//! ```
//!
//! Workers take the bands in turn, and each hands these parts on to the next as it is done with them.
//! docs/three-rows.md gives the method and why it is right.

mod band;
mod columns;
mod diagonal;
mod edge;
mod estimates;
mod exact;
mod kernel;
mod pipeline;
mod retired;
mod stretch;
mod sweep;
#[cfg(test)]
mod tests;
mod tuning;
mod windows;

pub use band::{Cell, Watch};
pub use estimates::{cells_before, memory_bytes};
pub use sweep::Sweep;
pub use tuning::{StateReader, Tuning};
pub use windows::Margins;

/// The columns in a band. It is the same on every CPU path, so that checkpoints are too.
pub const BAND: u32 = 32;
