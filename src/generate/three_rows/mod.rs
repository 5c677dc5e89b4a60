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
    run::{Result, Run, format_duration},
    solve::three_rows::{
        Encoder, Report, Reporting, ThreeRowSolver, Tuning, Watch, cells_before, memory_bytes, time_left, workers,
    },
    table::three_rows::{BLOCK_ROWS, states},
};

/// A run that should take longer says so first.
const ANNOUNCED_TIME: Duration = Duration::from_secs(30);
/// No machine needs that long for fewer cells, so they are not worth timing a sample for.
const TIMED_CELLS: u64 = 5_000_000_000;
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
    let last_row = last_row_within_memory(board, run)?;
    let writer = job.writer()?;
    let cells = cells_before(u32::MAX, last_row);
    writer.require_disk(BYTES_PER_STATE * (cells / u64::from(LONGEST_INTERVAL) + 8 * u64::from(last_row)))?;
    let (mut solver, mut recorder, resumed) = start::start(job, last_row, writer)?;
    begin(board, solver.column(), last_row, run)?;
    let encoder = Encoder { block_rows: BLOCK_ROWS, encode: &states::encode };
    finish(&mut solver, last_row, Some(encoder), None, run, |report| recorder.record(report))?;
    Ok(Finished { container: recorder.finish(solver.horizon())?, resumed })
}

/// Sweeps `board` with no table, and returns its horizon.
pub(crate) fn for_each_row(
    board: Board,
    watch: Option<&dyn Watch>,
    run: &Run,
    visit: &mut (dyn FnMut(&Row) -> Result<()> + Send),
) -> Result<u64> {
    let last_row = last_row_within_memory(board, run)?;
    let mut solver = ThreeRowSolver::new(last_row, Tuning::default());
    begin(board, 0, last_row, run)?;
    finish(&mut solver, last_row, None, watch, run, |report| report.proved.iter().try_for_each(&mut *visit))?;
    Ok(solver.horizon().into())
}

/// Sweeps to the end, with a report and a step of progress at each checkpoint.
fn finish(
    solver: &mut ThreeRowSolver,
    last_row: u32,
    encoder: Option<Encoder<'_>>,
    watch: Option<&dyn Watch>,
    run: &Run,
    mut receive: impl FnMut(Report) -> Result<()> + Send,
) -> Result<()> {
    let mut done = cells_before(solver.column(), last_row);
    let receive = &mut |report: Report| {
        let cells = cells_before(report.column, last_row).saturating_sub(done);
        done += cells;
        run.observer().advance(cells);
        receive(report)
    };
    solver.finish(Reporting { next_stop: next_checkpoint, encoder, receive }, watch, run)
}

/// The last row of `board`, if its sweep fits.
fn last_row_within_memory(board: Board, run: &Run) -> Result<u32> {
    let last_row = last_row(board)?;
    run.require_memory(board, memory_bytes(last_row, 1)).map(|()| last_row)
}

fn begin(board: Board, column: u32, last_row: u32, run: &Run) -> Result<()> {
    let cells = cells_before(u32::MAX, last_row).saturating_sub(cells_before(column, last_row));
    let alone = if cells < TIMED_CELLS { Duration::ZERO } else { time_left(column, last_row, run)? };
    let time = alone / workers(last_row, run) as u32;
    if time > ANNOUNCED_TIME {
        let (cells, time) = (cells as f64, format_duration(time));
        run.observer().notice(&format!("{board}: {cells:.1e} values to find, which will take about {time}"));
    }
    run.observer().begin(&format!("solving {board}"), cells);
    Ok(())
}
