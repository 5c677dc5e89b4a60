//! Checks of a three-row table.
//!
//! The full check reads the stored blocks, and runs none of the solver's code. The sample asks the table as a probe does,
//! and so tests the solver's replays too.

mod bundles;
mod interval;
mod masks;
mod panel;
mod patches;
mod periods;
mod sample;
mod states;
#[cfg(test)]
mod tests;

use self::interval::Claims;
use super::{codec::digest, query::ThreeRowTable};
use crate::{
    kinds::common::checks::stage,
    run::{
        Estimate, Result, Run,
        pace::{seconds_for, timed},
    },
    sweep::in_one_layer,
};

/// An estimate times an interval that ends by this column. There the vectors take most of the time, as in any long check.
const TIMED_COLUMN: u32 = 1 << 17;
/// What the full check keeps of each row, and what each worker adds.
const BYTES_PER_ROW: u64 = 120;
const WORKER_BYTES_PER_ROW: u64 = 40;

/// As many as the budget has room for.
fn workers(table: &ThreeRowTable, run: &Run) -> usize {
    let affordable = (run.memory() / (table.max_r() + 1)).saturating_sub(BYTES_PER_ROW) / WORKER_BYTES_PER_ROW;
    (affordable as usize).clamp(1, run.threads().min(table.stored().index.checkpoints.len() + 1))
}

pub(super) fn estimate(table: &ThreeRowTable, full: bool, run: &Run) -> Result<Estimate> {
    let stored = table.stored();
    let rows = table.max_r() + 1;
    let workers = workers(table, run);
    let checkpoints = &stored.index.checkpoints;
    let states = seconds_for(checkpoints.len(), |index| check_states(table, index))? / run.at_once(checkpoints.len());
    if !full {
        return Ok(Estimate::new(states + sample::seconds(table)?, stored.replay_bytes(), 0));
    }
    // The column halfway to the last row has about as many open rows as the average one.
    let early = checkpoints.partition_point(|checkpoint| checkpoint.column <= TIMED_COLUMN.min(rows as u32 / 2));
    let first = stored.rows(0..rows.min(TIMED_COLUMN.into()) as u32)?;
    let claims = Claims::new(stored, &first, table.horizon()?)?;
    let (seconds, timed_values) = timed(|| claims.check(early.saturating_sub(1), &run.for_sample()?))?;
    // A row ends about 0.414·r columns after it starts.
    let values = (std::f64::consts::SQRT_2 - 1.0) / 2.0 * (rows as f64).powi(2);
    let seconds = states + seconds * values / timed_values.max(1) as f64 / run.at_once(workers);
    let bytes = rows * (BYTES_PER_ROW + workers as u64 * WORKER_BYTES_PER_ROW);
    Ok(Estimate::new(seconds, bytes, 0).within_memory("the full check", run.memory()))
}

fn check_states(table: &ThreeRowTable, index: usize) -> Result<()> {
    let checkpoint = &table.stored().index.checkpoints[index];
    checkpoint.pieces.iter().try_for_each(|piece| table.stored().states(checkpoint, piece).map(drop))
}

/// Checks the structure of every block, the digest and a sample of positions; with `full`, the
/// whole recurrence and every period. Returns how many positions were checked by the rules.
pub(super) fn check(table: &ThreeRowTable, full: bool, run: &Run) -> Result<u64> {
    let stored = table.stored();
    let rows = table.max_r() + 1;
    let mut sum = 0u64;
    let mut values = 0;
    table.for_each_row(&mut |row| {
        sum = sum.wrapping_add(digest(row));
        values += row.ending.column() + 1 - row.r;
        Ok(())
    })?;
    if sum != stored.container.totals().extra_digest {
        return Err(stored.container.damaged("its rows do not have the digest in its header"));
    }
    let horizon = table.horizon()?;
    let checkpoints = &stored.index.checkpoints;
    stage(run, "checking the stored states", checkpoints.len(), |index| check_states(table, index).map(|()| 0))?;
    if !full {
        return sample::check(table, run);
    }

    run.require_memory("the full check", rows * (BYTES_PER_ROW + WORKER_BYTES_PER_ROW))?;
    let workers = workers(table, run);
    run.observer().begin("checking the recurrence", values);
    let rows = stored.rows(0..rows as u32)?;
    let claims = Claims::new(stored, &rows, horizon)?;
    let checked = in_one_layer(run, workers, checkpoints.len() + 1, || Ok(()), |index, ()| claims.check(index, run))?;
    Ok(checked.iter().sum())
}
