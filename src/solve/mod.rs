//! The solvers. They know no files.

pub mod naive;
pub mod sieve;
pub mod three_rows;
pub mod values;
