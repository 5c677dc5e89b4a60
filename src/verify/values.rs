//! Checks of a depth or Grundy table.

use crate::{
    run::{Error, Result, Run},
    table::RankedTable,
};

/// Checks the `values_digest`, and the values of a sample of positions, or with `full` of all,
/// against their moves. Returns how many positions were checked by the rules.
pub(super) fn check(_table: &RankedTable, _full: bool, _run: &Run) -> Result<u64> {
    Err(Error::limit("not built yet"))
}
