//! Three rows: every value f(q, r), in O(1) time each and O(R) memory, and each row's proved ending.
//!
//! The sweep takes a *band* of 32 columns q at a time, and passes it through all unfinished rows r:
//!
//! ```text
//!  r ≈ q/√2                                                                       r = q
//! | edge: rows end, or prove    | a word a row, through the vector kernel, | tip: rows start   
//! | their periods, and retire   | or the exact step where that fails       | on the diagonal
//! ```
//!
//! A position is (p, q, r), and f(q, r) is the one p that makes it a P-position. The *diagonal* is the values f(r, r).
//! [`pipeline`] shares the bands among threads. docs/three-rows.md gives the method and why it is right.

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
mod plan;
mod reports;
mod segment;

mod stretch;

mod census;

mod band;

mod strip;

mod pipeline;

mod estimates;

mod solver;

mod pace;

#[cfg(test)]
mod tests;

pub use estimates::{cells_before, memory_bytes, workers};
pub use layout::BAND;
pub use pace::{time_left, time_with_distances};
pub use reports::{EncodedStates, Encoder, Report, Reporting, blocks_of};
pub use solver::ThreeRowSolver;
pub use tuning::{StateReader, Tuning};
pub use watch::{PPosition, Watch};
