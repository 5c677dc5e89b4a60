//! Positions in bulk.

use std::{iter, sync::Arc};

use super::CellTable;
use crate::{
    kinds::common::{Batch, Evaluation, Fill, Filter, ranked::probes},
    run::Run,
    shape::{Outcome, Shape, advance_diagram},
};

/// The positions of a board are scattered over the table. So many are looked up together.
const TOGETHER: usize = 1 << 17;

fn add(batch: &mut Batch, rows: impl FnOnce() -> Vec<u64>, found: Evaluation, filter: Filter) {
    let is_p = found.outcome == Outcome::P;
    let value = found.grundy.unwrap_or(0);
    if filter.keeps(is_p, value) {
        batch.push(&rows(), is_p, value);
    }
}

/// Those of at `most` so many cells, in the order of the table.
pub(super) fn by_cells(table: Arc<CellTable>, most: usize, filter: Filter, run: Run) -> Fill {
    let end = table.ranked().ranker().layer(most).end;
    let mut rank = 1;
    run.observer().begin("listing positions", end - 1);
    Box::new(move |batch| {
        let mut cursor = table.ranked().cursor();
        let first = rank;
        while batch.has_room() && rank < end {
            let next = if filter == Filter::P { cursor.skip_n(rank)? } else { rank };
            if next == rank {
                let rows = || {
                    let mut rows = Vec::with_capacity(most);
                    table.ranked().ranker().unrank(rank, &mut rows);
                    rows.resize(most, 0);
                    rows
                };
                add(batch, rows, probes::evaluate_rank(&mut cursor, rank)?, filter);
            }
            rank = next.max(rank + 1).min(end);
        }
        run.observer().advance(rank - first);
        Ok(())
    })
}

/// Those within `board`, which has rows ≤ columns, in the order of a table of that board.
pub(super) fn on_board(table: Arc<CellTable>, board: Shape, filter: Filter, run: Run) -> Fill {
    // The last position that was looked up, and the last that was listed.
    let mut ahead = vec![0; board.rows() as usize];
    let mut rows = ahead.clone();
    let mut found = Vec::new().into_iter();
    Box::new(move |batch| {
        while batch.has_room() {
            if found.len() == 0 {
                let next_rank = || {
                    (ahead[ahead.len() - 1] < board.cols()).then(|| {
                        advance_diagram(&mut ahead);
                        Ok(table.ranked().ranker().rank(ahead.iter().copied()))
                    })
                };
                let ranks = iter::from_fn(next_rank).take(TOGETHER);
                found = probes::evaluate_ranks(table.ranked(), ranks, &run).into_iter();
            }
            let Some(evaluation) = found.next() else { break };
            advance_diagram(&mut rows);
            add(batch, || rows.clone(), evaluation?, filter);
        }
        Ok(())
    })
}
