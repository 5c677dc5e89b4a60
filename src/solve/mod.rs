//! The solvers. They know no files.

mod dispatch;
pub mod naive;
pub mod sieve;
pub mod three_rows;
pub mod values;
mod words;

pub(crate) use dispatch::dispatch;
