//! Checks of a three-row table.

mod interval;
mod plain;
mod sample;
mod tails;

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use self::{interval::Claims, tails::Tails};
use crate::{
    query::three_rows::ThreeRowTable,
    run::{Result, Run, format_duration},
    table::three_rows::digest,
    verify::stage,
};

/// What the plain checker takes for a value, as measured for docs/performance.md.
const NANOSECONDS_PER_VALUE: f64 = 30.0;
/// What it keeps of each row, and what each worker adds.
const BYTES_PER_ROW: u64 = 160;
const WORKER_BYTES_PER_ROW: u64 = 64;

/// Checks the structure of every block, the digest and a sample of positions; with `full`, the
/// whole recurrence and every period. Returns how many positions were checked by the rules.
pub(super) fn check(table: &ThreeRowTable, full: bool, run: &Run) -> Result<u64> {
    let (stored, rows) = (table.stored(), table.max_r() + 1);
    let (mut sum, mut values) = (0u64, 0);
    table.for_each_row(&mut |row| {
        (sum, values) = (sum.wrapping_add(digest(row)), values + row.ending.column() - row.r);
        Ok(())
    })?;
    if sum != stored.container.totals().extra_digest {
        return Err(stored.container.damaged("its rows do not have the digest in its header"));
    }
    let horizon = table.horizon()?;
    let checkpoints = &stored.index.checkpoints;
    stage(run, "checking the stored states", checkpoints.len(), |index| {
        let checkpoint = &checkpoints[index];
        checkpoint.pieces.iter().map(|piece| stored.states(checkpoint, piece).map(|_| 0)).sum()
    })?;
    if !full {
        return sample::check(table, run);
    }

    run.require_memory("the full check", rows * (BYTES_PER_ROW + WORKER_BYTES_PER_ROW))?;
    let workers = run.threads().min(((run.memory() / rows - BYTES_PER_ROW) / WORKER_BYTES_PER_ROW) as usize);
    let time = format_duration(Duration::from_secs_f64(values as f64 * NANOSECONDS_PER_VALUE / 1e9 / workers as f64));
    run.observer().notice(&format!("checking {:.1e} values, which will take about {time}", values as f64));
    run.observer().begin("checking the recurrence", values);
    let rows = stored.rows(0..rows as u32)?;
    let claims = Claims::new(stored, &rows, Tails::new(&rows), horizon)?;
    let checked = AtomicU64::new(0);
    let check_interval = |(): &mut (), index| {
        checked.fetch_add(claims.check(index, run)?, Relaxed);
        Ok(())
    };
    run.for_each(checkpoints.len() + 1, workers, || Ok(()), check_interval)?;
    Ok(checked.into_inner())
}
