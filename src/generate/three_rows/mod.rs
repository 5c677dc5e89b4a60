//! Joins the three-row sweep to a table, or to a visitor of its rows.

mod recorder;
mod start;

use std::time::Duration;

use super::{Finished, Job};
use crate::{
    position::{
        Board,
        three_rows::{Row, last_row},
    },
    run::{Cpu, Result, Run, format_duration},
    solve::three_rows::{Sweep, Tuning, Watch, cells_before, memory_bytes},
};

/// A run that should take longer says so first.
const ANNOUNCED_TIME: Duration = Duration::from_secs(30);
/// Checkpoints are at most this many columns apart, which bounds a replay.
const LONGEST_INTERVAL: u32 = 8192;
/// What a row's state takes in a checkpoint, once compressed.
const BYTES_PER_STATE: u64 = 2;

/// Small tables have close checkpoints, for quick probes. They do not depend on the last row, so
/// a table shares its first ones with every longer table.
fn next_checkpoint(column: u32) -> u32 {
    column + ((1 << column.max(1).ilog2()) / 16).clamp(256, LONGEST_INTERVAL)
}

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    let (board, run) = (job.spec.board, job.run);
    let last_row = plan(board, run)?;
    let writer = job.writer()?;
    let cells = cells_before(u32::MAX, last_row);
    writer.require_disk(BYTES_PER_STATE * (cells / u64::from(LONGEST_INTERVAL) + 8 * u64::from(last_row)))?;
    let (mut sweep, mut recorder, resumed) = start::start(job, last_row, writer)?;
    begin(board, &sweep, last_row, run);
    while !sweep.is_done() {
        advance(&mut sweep, last_row, None, run)?;
        recorder.record(&mut sweep, run)?;
    }
    Ok(Finished { container: recorder.finish(&sweep)?, resumed })
}

/// Sweeps `board` with no table, and returns its horizon.
pub(crate) fn for_each_row(
    board: Board,
    watch: Option<&dyn Watch>,
    run: &Run,
    visit: &mut dyn FnMut(&Row) -> Result<()>,
) -> Result<u64> {
    let last_row = plan(board, run)?;
    let mut sweep = Sweep::new(last_row, Tuning::default());
    begin(board, &sweep, last_row, run);
    while !sweep.is_done() {
        advance(&mut sweep, last_row, watch, run)?;
        sweep.take_proved().iter().try_for_each(&mut *visit)?;
    }
    Ok(sweep.horizon().into())
}

/// Sweeps to the next checkpoint.
fn advance(sweep: &mut Sweep, last_row: u32, watch: Option<&dyn Watch>, run: &Run) -> Result<()> {
    let before = cells_before(sweep.column(), last_row);
    sweep.advance(next_checkpoint(sweep.column()), watch, run)?;
    run.observer().advance(cells_before(sweep.column(), last_row).saturating_sub(before));
    Ok(())
}

/// The last row of `board`, if its sweep fits.
fn plan(board: Board, run: &Run) -> Result<u32> {
    let last_row = last_row(board)?;
    run.require_memory(board, memory_bytes(last_row, 1)).map(|()| last_row)
}

fn begin(board: Board, sweep: &Sweep, last_row: u32, run: &Run) {
    let cells = cells_before(u32::MAX, last_row).saturating_sub(cells_before(sweep.column(), last_row));
    // As measured for docs/performance.md.
    let nanoseconds = if run.cpu().cpu() == Cpu::Portable { 1.5 } else { 0.45 };
    let time = Duration::from_secs_f64(cells as f64 * nanoseconds / 1e9 / run.threads() as f64);
    if time > ANNOUNCED_TIME {
        let (cells, time) = (cells as f64, format_duration(time));
        run.observer().notice(&format!("{board}: {cells:.1e} values to find, which will take about {time}"));
    }
    run.observer().begin(&format!("solving {board}"), cells);
}
