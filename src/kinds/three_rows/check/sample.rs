//! Checks random positions against all their moves, as a probe reads them.

use crate::{
    kinds::{common::Answers, three_rows::query::ThreeRowTable},
    run::{Result, Run, pace::seconds_for},
    shape::{Outcome, Position},
};

/// A sample takes several replays, each of a time in step with the last row. This keeps the total
/// to seconds.
const ROWS_IN_ALL_SAMPLES: u64 = 1 << 20;
/// An estimate times samples from no later rows than this.
const TIMED_ROWS: u64 = 1 << 16;

fn samples(table: &ThreeRowTable) -> u64 {
    (ROWS_IN_ALL_SAMPLES / table.max_r()).clamp(4, 64)
}

/// Returns how many positions were checked. Each call draws another sample.
pub(super) fn check(table: &ThreeRowTable, run: &Run) -> Result<u64> {
    run.observer().begin("checking a sample", samples(table));
    let mut checked = 0;
    for sample in 0..samples(table) {
        run.check_cancelled()?;
        checked += check_one(table, sample, fastrand::u64(..=table.max_r()))?;
        run.observer().advance(1);
    }
    Ok(checked)
}

pub(super) fn seconds(table: &ThreeRowTable) -> Result<f64> {
    let rows = table.max_r().min(TIMED_ROWS);
    let pair = |_| Ok(check_one(table, 0, rows / 2)? + check_one(table, 1, rows / 2)?);
    Ok(seconds_for(samples(table) as usize / 2, pair)? * table.max_r() as f64 / rows as f64)
}

fn check_one(table: &ThreeRowTable, sample: u64, r: u64) -> Result<u64> {
    let mut checked = 0;
    let row = table.row(r)?;
    let is_in_period = sample % 2 == 1 && !row.ending.offsets().is_empty();
    let q = fastrand::u64(if is_in_period { row.ending.column()..=1 << 40 } else { row.r..=row.ending.column() });
    let mut lengths = vec![fastrand::u64(q.max(1)..=q + row.r + 1)];
    lengths.extend(table.f(q, row.r)?);
    for p in lengths {
        let position = Position::new([p, q, row.r])?;
        let stored = table.evaluate(&position)?.outcome;
        let moves = table.winning_moves(&position)?;
        if stored != Outcome::from_is_p(moves.is_empty()) {
            let fault = format!("it holds {position} as {stored}, but with {} winning moves", moves.len());
            return Err(table.container().damaged(fault));
        }
        checked += 1;
    }
    Ok(checked)
}
