//! The solvers. They know no files.

mod agenda;
pub(crate) mod boxes;
mod look_ups;
pub mod naive;
pub mod sieve;
pub mod tails;
pub mod three_rows;
pub mod values;
