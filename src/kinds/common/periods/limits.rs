//! What any table of periods refuses.

use std::ops::{Range, RangeInclusive};

use crate::{
    file::{Container, Totals},
    run::{Error, Result},
    shape::Position,
};

/// Refuses a table that lacks some of its blocks, or has counts: it covers infinitely many positions.
pub(crate) fn require_whole(container: &Container, has_every_block: bool) -> Result<()> {
    let totals = container.totals();
    let has_no_counts = totals == Totals { extra_digest: totals.extra_digest, ..Totals::default() };
    if has_every_block && has_no_counts {
        return Ok(());
    }
    Err(container.damaged("its blocks and counts do not fit its board"))
}

/// Refuses a second row that no position can have.
pub(crate) fn require_column(q: u64) -> Result<()> {
    if q > Position::MAX_LENGTH {
        return Err(Error::limit(format!("a second row of {q} is over the limit of length, 10^18")));
    }
    Ok(())
}

/// Those of the second rows `q` that a position can have.
pub(crate) fn columns_of(q: &RangeInclusive<u64>) -> Range<u64> {
    *q.start()..Position::MAX_LENGTH.min(*q.end()) + 1
}
