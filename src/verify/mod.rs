//! Checks of a table by the rules alone.

mod three_rows;
mod values;

/// What [`verify`] checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {}

/// How much [`verify`] checks by the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// A random sample of positions.
    Sample,
    /// Every position.
    Full,
}

/// Checks a table.
pub fn verify(_table: &crate::Table, _check: Check) -> crate::Result<Verified> {
    Err(crate::Error::limit("not built yet"))
}
