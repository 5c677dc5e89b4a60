//! Three rows: every value f(q, r), in O(1) time each and O(R) memory, and each row's proved ending.
//!
//! The sweep takes a *band* of 32 columns q at a time, and passes it through all unfinished rows r:
//!
//! ```text
//!  r ≈ q/√2                                                                       r = q
//! | edge: rows end, or prove    | a word a row, through the vector kernel, | tip: rows are born
//! | their periods, and retire   | or the exact step where that fails       | on the diagonal
//! ```
//!
//! docs/three-rows.md gives the method and why it is right.

// Each module uses only those above it.
mod layout;
mod watch;

mod diagonal;
mod retired;
mod windows;

mod columns;
mod edge;
mod kernel;
mod tuning;

mod exact;
mod gather;
mod grid;
mod reports;

mod stretch;

mod band;

mod tasks;

mod estimates;

mod solver;

mod pace;

#[cfg(test)]
mod tests;

pub use estimates::{cells_before, memory_bytes, workers};
pub use layout::BAND;
pub use pace::time_left;
pub use reports::{Block, Encoder, Report, Reporting};
pub use solver::ThreeRowSolver;
pub use tuning::{StateReader, Tuning};
pub use watch::{Cell, Watch};
