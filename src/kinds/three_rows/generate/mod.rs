//! Joins the three-row sweep to a table, or to a visitor of its rows.

mod recorder;
mod start;

use self::start::FirstState;
use super::{
    codec::{BLOCK_ROWS, states},
    distances::{DistanceTally, Distances, Spread, last_measured_column},
    query::ThreeRowTable,
    solve::{
        Encoder, Report, Reporting, ThreeRowSolver, Tuning, Watch, cells_before, memory_bytes, time_with_distances,
        workers,
    },
    terms::last_row,
};
use crate::{
    kinds::common::{
        Finished, Job, Needs,
        periods::{Ending, Row},
    },
    run::{Error, Result, Run},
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
    let FirstState { mut solver, mut recorder, resumed } = start::start(job, last_row, writer)?;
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

/// As [`for_each_row`], and returns the distances of every P-position.
pub(crate) fn measure_distances(
    board: Shape,
    run: &Run,
    visit: &mut (dyn FnMut(&Row) -> Result<()> + Send),
) -> Result<Distances> {
    let last_row = last_row_within_memory(board, run)?;
    let mut solver = ThreeRowSolver::new(last_row, Tuning::default());
    solver.tally = Some(DistanceTally::default());
    let mut expected = 0;
    begin(board, 0, last_row, run);
    finish(&mut solver, last_row, None, None, run, |report| {
        expected += report.proved.iter().map(measured_positions).sum::<u64>();
        report.proved.iter().try_for_each(&mut *visit)
    })?;
    let distances = solver.tally.unwrap_or_default().distances(last_row);
    // Nothing proves that a periodic row stays in the sweep until its last measured column.
    let measured: u64 = distances.overall.iter().map(Spread::positions).sum();
    if measured != expected {
        return Err(Error::limit(format!(
            "the sweep of {board} measured {measured} P-positions, where its rows have {expected}; please report this"
        )));
    }
    Ok(distances)
}

/// How many P-positions of `row` have a distance.
fn measured_positions(row: &Row) -> u64 {
    let last = u64::from(last_measured_column(row.r as u32));
    match row.ending {
        _ if row.r == 0 => 0,
        Ending::Ends { q } => q.min(last) + 1 - row.r,
        Ending::Periodic { .. } => last + 1 - row.r,
    }
}

/// About how long [`measure_distances`] takes.
pub(crate) fn seconds_for_distances(board: Shape, run: &Run) -> Result<f64> {
    let last_row = last_row(board)?;
    let alone = time_with_distances(last_row, &run.for_sample()?)?;
    Ok(alone.as_secs_f64() / run.at_once(workers(last_row, run)))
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
