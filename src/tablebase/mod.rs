//! What users call: each of these takes any kind of table, and any shape.

mod asking;
mod bulk;
mod cluster;
mod counts;
mod estimate;
mod generator;
mod periods;
mod probe;
mod sequence;
mod source;
pub(crate) mod strategy;
mod table;
#[cfg(test)]
mod tests;
mod verify;

pub use cluster::Cluster;
pub use counts::Count;
pub use generator::{Generated, Generator};
pub use probe::Prober;
pub use sequence::Sequence;
pub use source::Source;
pub use table::{Table, TableInfo};
pub use verify::{Verified, verify};
