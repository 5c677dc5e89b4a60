//! Checks single positions by the rules.

use crate::{
    kinds::{
        cells::query::CellTable,
        common::{Answers, checks::breaks_the_rules, ranked::probes},
    },
    run::{Error, Result},
    shape::{Outcome, Position},
};

/// Checks one position against all its moves, as a probe reads them.
pub(super) fn check_rank(table: &CellTable, rank: u64) -> Result<()> {
    let mut rows = Vec::new();
    table.ranked().ranker().unrank(rank, &mut rows);
    let position = Position::new(rows)?;
    let mut children = Vec::from_iter(table.children(&position));
    children.sort_unstable();
    let mut cursor = table.ranked().cursor();
    let results = children.into_iter().map(|child| probes::evaluate_rank(&mut cursor, child));
    let results = results.collect::<Result<Vec<_>>>()?;
    let stored = table.evaluate(&position)?;
    let container = table.ranked().container();
    if let Some(value) = stored.grundy {
        let least_missing = (0..).find(|&value| results.iter().all(|result| result.grundy != Some(value)));
        if let Some(expected) = least_missing.filter(|&expected| expected != value) {
            return Err(
                container.damaged(format_args!("it gives {position} the value {value}, but its moves give {expected}"))
            );
        }
    }
    if stored.outcome != Outcome::from_is_p(results.iter().all(|result| result.outcome == Outcome::N)) {
        return Err(breaks_the_rules(container, &position, stored.outcome));
    }
    Ok(())
}

/// The error for a position that the full check has found to be wrong.
pub(super) fn fault_at(table: &CellTable, rank: u64) -> Error {
    let unexplained = || table.ranked().container().damaged(format_args!("its rank {rank} breaks the rules"));
    check_rank(table, rank).err().unwrap_or_else(unexplained)
}
