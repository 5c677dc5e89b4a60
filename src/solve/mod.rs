//! The solvers. They know no files.

mod agenda;
pub(crate) mod boxes;
mod look_ups;
pub mod naive;
pub(crate) mod ranked;
pub mod sieve;
pub(crate) mod sink;
mod store;
pub mod tails;
pub mod three_rows;
mod tiling;
pub mod values;
