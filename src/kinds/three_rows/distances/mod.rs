//! How far the P-positions lie from the two lines that they are conjectured to follow.

mod lines;
mod spread;
mod tally;

pub use lines::LoserLine;
pub(super) use lines::last_measured_column;
pub use spread::{Distances, Extreme, Spread};
pub(super) use tally::{DistanceTally, decade_end};
