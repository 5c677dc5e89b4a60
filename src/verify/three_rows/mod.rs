//! Checks of a three-row table.

use crate::{
    query::three_rows::ThreeRowTable,
    run::{Error, Result, Run},
};

/// Checks the structure of every block, the digest and a sample of positions; with `full`, the
/// whole recurrence and every period. Returns how many positions were checked by the rules.
pub(super) fn check(_table: &ThreeRowTable, _full: bool, _run: &Run) -> Result<u64> {
    Err(Error::limit("not built yet"))
}
