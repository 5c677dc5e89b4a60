//! Checks random positions against all their moves, as a probe reads them.

use crate::{
    position::{Outcome, Position},
    query::three_rows::ThreeRowTable,
    run::{Result, Run},
};

/// A sample takes several replays, each of a time in step with the last row. This keeps the total
/// to seconds.
const ROWS_IN_ALL_SAMPLES: u64 = 1 << 20;

/// Returns how many positions were checked. Each call draws another sample.
pub(super) fn check(table: &ThreeRowTable, run: &Run) -> Result<u64> {
    let (samples, mut checked) = ((ROWS_IN_ALL_SAMPLES / table.max_r()).clamp(4, 64), 0);
    run.observer().begin("checking a sample", samples);
    for sample in 0..samples {
        let row = table.row(fastrand::u64(..=table.max_r()))?;
        let is_in_tail = sample % 2 == 1 && !row.ending.offsets().is_empty();
        let q = fastrand::u64(if is_in_tail { row.ending.column()..=1 << 40 } else { row.r..=row.ending.column() });
        let mut lengths = vec![fastrand::u64(q.max(1)..=q + row.r + 1)];
        lengths.extend(table.f(q, row.r)?);
        for p in lengths {
            let position = Position::new([p, q, row.r])?;
            let (stored, moves) = (table.evaluate(&position)?.outcome, table.winning_moves(&position)?);
            if stored != Outcome::from_is_p(moves.is_empty()) {
                let fault = format!("it holds {position} as {stored}, but with {} winning moves", moves.len());
                return Err(table.container().damaged(fault));
            }
            checked += 1;
        }
        run.observer().advance(1);
        run.check_cancelled()?;
    }
    Ok(checked)
}
