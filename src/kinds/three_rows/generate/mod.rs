//! Joins the three-row sweep to a table, or to a visitor of its rows.

mod recorder;
mod start;

use self::start::Start;
use super::{
    codec::{BLOCK_ROWS, states},
    query::ThreeRowTable,
    solve::{Encoder, Report, Reporting, ThreeRowSolver, Tuning, Watch, cells_before, memory_bytes, workers},
    terms::last_row,
};
use crate::{
    kinds::common::{Finished, Job, Needs, periods::Row},
    run::{Result, Run},
    shape::Shape,
};

/// Checkpoints are at most this many columns apart, which bounds a replay.
const LONGEST_INTERVAL: u32 = 8192;
/// About what a row's state takes in a checkpoint once compressed, and what else a table has for each row.
const BYTES_PER_STATE: f64 = 0.8;
const BYTES_PER_ROW: f64 = 7.5;
/// The work of one value f(q, r).
const VALUE_WORK: f64 = 0.4;

/// Small tables have close checkpoints, for quick probes. They do not depend on the last row, so
/// a table shares its first ones with every longer table.
fn next_checkpoint(column: u32) -> u32 {
    column + ((1 << column.max(1).ilog2()) / 16).clamp(256, LONGEST_INTERVAL)
}

pub(super) fn needs(board: Shape, run: &Run) -> Result<Needs> {
    let last_row = last_row_within_memory(board, run)?;
    let work = cells_before(u32::MAX, last_row) as f64;
    let workers = workers(last_row, run);
    let table_bytes =
        (BYTES_PER_STATE * work / f64::from(LONGEST_INTERVAL) + BYTES_PER_ROW * f64::from(last_row)) as u64;
    Ok(Needs {
        memory_bytes: memory_bytes(last_row, workers),
        table_bytes,
        workers,
        work: VALUE_WORK * work,
        ..Needs::default()
    })
}

pub(super) fn generate(job: &Job<'_, ThreeRowTable>) -> Result<Finished> {
    let board = job.spec.board();
    let run = job.run;
    let last_row = last_row_within_memory(board, run)?;
    let writer = job.writer()?;
    writer.require_disk(needs(board, run)?.table_bytes)?;
    let Start { mut solver, mut recorder, resumed } = start::start(job, last_row, writer)?;
    begin(board, solver.column(), last_row, run);
    let encoder = Encoder { block_rows: BLOCK_ROWS, encode: &states::encode };
    finish(&mut solver, last_row, Some(encoder), None, run, |report| recorder.record(report))?;
    Ok(Finished { container: recorder.finish(solver.horizon())?, resumed })
}

/// Sweeps `board` with no table, and returns its horizon.
pub(crate) fn for_each_row(
    board: Shape,
    watch: Option<&dyn Watch>,
    run: &Run,
    visit: &mut (dyn FnMut(&Row) -> Result<()> + Send),
) -> Result<u64> {
    let last_row = last_row_within_memory(board, run)?;
    let mut solver = ThreeRowSolver::new(last_row, Tuning::default());
    begin(board, 0, last_row, run);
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
fn last_row_within_memory(board: Shape, run: &Run) -> Result<u32> {
    let last_row = last_row(board)?;
    run.require_memory(board, memory_bytes(last_row, 1))?;
    Ok(last_row)
}

fn begin(board: Shape, column: u32, last_row: u32, run: &Run) {
    let cells = cells_before(u32::MAX, last_row).saturating_sub(cells_before(column, last_row));
    run.observer().begin(&format!("solving {board}"), cells);
}
