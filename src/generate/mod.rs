//! Joins a solver to a table: plans memory and disk, resumes, and extends.

pub(crate) mod boxes;
mod cluster;
mod engines;
pub(crate) mod estimate;
mod generator;
mod job;
mod needs;
pub mod outcomes;
mod sequence;
mod source;
mod tails;
#[cfg(test)]
mod tests;
pub mod three_rows;
pub mod values;

pub use cluster::Cluster;
pub use generator::{Generated, Generator};
pub(crate) use job::{Finished, Job};
use needs::Needs;
pub use sequence::Sequence;
pub use source::Source;
