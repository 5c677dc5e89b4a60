//! Estimates a job by solving a smaller board with the same engine, and scaling by the work of the two.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    Job, Needs, boxes,
    engines::{generate, needs},
    outcomes::{sharing, stored_ranks},
    tails,
};
use crate::{
    position::{Board, Ranker, boxes::BoxRanker, three_rows::last_row},
    run::{
        Cause, ErrorKind, Estimate, Result, Run, is_in_memory,
        pace::{SAMPLE_TIME, timed},
        temporary_folder,
    },
    solve::three_rows::{cells_before, time_left},
    table::{Container, Engine, Layout, Spec, Values, folder_of, three_rows::Index, work_path},
};

/// An engine goes through what is solved already, which takes this share of solving it.
const REREADING: f64 = 0.1;
/// A job is short, and not worth a sample, if each worker has fewer times the work of the first sample.
const ANNOUNCED_SAMPLES: f64 = 1500.0;

/// Where a job's results go.
#[derive(Clone, Copy)]
pub(crate) enum Destination<'a> {
    File(&'a Path),
    TemporaryTable,
    Visitor,
}

impl Destination<'_> {
    /// Where the job's table and scratch files go.
    fn folder(self) -> PathBuf {
        match self {
            Self::File(path) => folder_of(&work_path(path)).to_owned(),
            Self::TemporaryTable | Self::Visitor => temporary_folder(),
        }
    }

    /// What the job adds to that folder, where an earlier run has `written` some of its table.
    fn file_bytes(self, needs: &Needs, written: u64) -> u64 {
        let table_bytes = match self {
            Self::File(_) => needs.table_bytes.saturating_sub(written),
            Self::TemporaryTable => needs.table_bytes,
            Self::Visitor => 0,
        };
        table_bytes.saturating_add(needs.scratch_bytes)
    }
}

/// Refuses a job whose files would pass the budget, because their folder is in memory. Other refusals are the engine's.
pub(super) fn require_memory_for_files(spec: Spec, to: Destination<'_>, run: &Run) -> Result<()> {
    let folder = to.folder();
    let Some(Ok(needs)) = is_in_memory(&folder).then(|| needs(spec, run)) else { return Ok(()) };
    let written = match to {
        Destination::File(path) => fs::metadata(work_path(path)).map_or(0, |found| found.len()),
        _ => 0,
    };
    run.require_memory_for_files(spec.shape(), &folder, needs.memory_bytes, to.file_bytes(&needs, written))
}

/// The sweep of `board` by `engine` that hands over its outcomes, and keeps no table.
pub(crate) fn without_table(board: Board, engine: Engine, run: &Run) -> Result<Estimate> {
    of(outcomes_of(board, engine), Destination::Visitor, &[], run)
}

/// Says what [`without_table`] gives, if that is long.
pub(super) fn announce_without_table(board: Board, engine: Engine, run: &Run) {
    announce(outcomes_of(board, engine), Destination::Visitor, &[], run);
}

fn outcomes_of(board: Board, engine: Engine) -> Spec {
    Spec { board, sides: None, engine, values: Values::Outcome, layout: Layout::Compressed }
}

/// Says what [`of`] gives, if that is long.
pub(super) fn announce(spec: Spec, destination: Destination<'_>, starts: &[&Container], run: &Run) {
    if needs(spec, run)
        .is_ok_and(|needs| needs.work / needs.workers as f64 >= ANNOUNCED_SAMPLES * first_sample_work(spec))
    {
        run.announce_if_long(format_args!("solving {}", spec.shape()), of(spec, destination, starts, run));
    }
}

/// `starts` are the tables and the work file that the job may go on from.
pub(super) fn of(spec: Spec, destination: Destination<'_>, starts: &[&Container], run: &Run) -> Result<Estimate> {
    let refusal = match needs(spec, run) {
        Ok(needs) => return with_needs(spec, needs, destination, starts, run),
        Err(refusal) if refusal.kind() == ErrorKind::Limit => refusal,
        Err(error) => return Err(error),
    };
    let estimate = match refusal.known_cause() {
        // The figures are those of the least budget that would do.
        Some(&Cause::Memory { needed, budget }) if needed > budget => {
            of(spec, destination, starts, &run.with_memory(needed.saturating_add(needed / 64)))?
        }
        _ => Estimate::new(f64::INFINITY, u64::MAX, u64::MAX),
    };
    Ok(Estimate { refusal: Some(refusal), ..estimate })
}

fn with_needs(spec: Spec, needs: Needs, to: Destination<'_>, starts: &[&Container], run: &Run) -> Result<Estimate> {
    let mut done: f64 = 0.0;
    for start in starts {
        done = done.max(share_done(spec, start)?);
    }
    let alone = match spec.engine {
        Engine::ThreeRows => time_left(0, last_row(spec.board)?, &run.for_sample()?)?.as_secs_f64(),
        _ => needs.work * seconds_for_a_unit(spec, run)?,
    };
    let rereading = if spec.engine == Engine::ThreeRows { 0.0 } else { done * REREADING };
    let spread = run.team().map(|team| sharing::spread(spec, team, run)).transpose()?.flatten();
    let (at_once, mut process_memory_bytes) = spread.unwrap_or((run.at_once(needs.workers), vec![needs.memory_bytes]));
    let memory_bytes = process_memory_bytes.iter().copied().fold(0, u64::max);
    process_memory_bytes.resize(run.processes(), 0);
    let seconds = alone * (1.0 - done + rereading) / at_once;
    let written = starts.iter().filter(|start| !start.is_finished()).map(|start| start.file_bytes()).sum();
    let disk_bytes = to.file_bytes(&needs, written);
    let estimate = Estimate { process_memory_bytes, ..Estimate::new(seconds, memory_bytes, disk_bytes) };
    Ok(estimate.within_folder(spec.shape(), &to.folder(), run).refused_by(needs.past_limit))
}

/// How much of the job's work is in `start`.
fn share_done(spec: Spec, start: &Container) -> Result<f64> {
    if matches!(spec.engine, Engine::Sieve | Engine::Box) {
        let positions = match spec.sides {
            Some(sides) => BoxRanker::new(sides)?.positions(),
            None => Ranker::new(spec.board)?.positions(),
        };
        let ranks = if spec.values == Values::Outcome {
            stored_ranks(start, positions)?.count()
        } else {
            start.key(start.blocks() - 1)
        };
        return Ok((ranks as f64 / positions as f64).min(1.0));
    }
    if spec.engine == Engine::Tails {
        return tails::share_done(spec.board, start);
    }
    let (rows, own_rows) = (last_row(spec.board)?, last_row(start.spec().board)?);
    let column = Index::read(start, own_rows)?.checkpoints.last().map_or(0, |checkpoint| checkpoint.column);
    // Two tables are alike only until one of them lacks a row that the other has.
    let column = if rows == own_rows { column } else { column.min(rows.min(own_rows)) };
    Ok(cells_before(column, rows) as f64 / cells_before(u32::MAX, rows).max(1) as f64)
}

/// Enough to outweigh an engine's start. It sizes the sample, and is no guess at the machine's pace.
fn first_sample_work(spec: Spec) -> f64 {
    match (spec.engine, spec.values) {
        (Engine::ThreeRows | Engine::Tails, _) => 1e7,
        (Engine::Sieve, Values::Outcome) | (Engine::Box, _) => 1e5,
        (Engine::Sieve, _) => 2e5,
    }
}

/// Solves ever larger boards on one thread, until one takes long enough to trust.
fn seconds_for_a_unit(spec: Spec, run: &Run) -> Result<f64> {
    if let Some(sides) = spec.sides {
        return boxes::seconds_for_a_unit(sides, &run.for_sample()?);
    }
    let is_turned = spec.engine != Engine::Tails;
    let (run, whole) = (run.for_sample()?, if is_turned { spec.board.wide() } else { spec.board });
    // The engine of values builds large tables first.
    let long_enough = if spec.values == Values::Outcome { SAMPLE_TIME } else { 4 * SAMPLE_TIME };
    // Rows go last, since the pace depends on them most.
    let cut_to = |cols: u64| Board::new(if is_turned { whole.rows().min(cols) } else { whole.rows() }, cols);
    let work_at = |cols| needs(Spec { board: cut_to(cols)?, ..spec }, &run).map(|needs| needs.work.max(1.0));
    let (mut cols, mut wanted, mut pace) = (whole.cols().min(3), first_sample_work(spec), None);
    loop {
        let mut work = work_at(cols);
        while cols < whole.cols() && work.as_ref().is_ok_and(|&work| work < wanted) {
            cols = (cols + 1 + cols / (4 * whole.rows())).min(whole.cols());
            work = work_at(cols);
        }
        let spec = Spec { board: cut_to(cols)?, ..spec };
        let sample = Job { spec, run: &run, from: None, output: None, force: false, announce: &|_| {} };
        let (seconds, work) = match work.and_then(|work| timed(|| generate(&sample).map(|_| work))) {
            Ok(timed) => timed,
            // A larger sample may need a temporary folder that the job does not.
            Err(error) => return pace.ok_or(error),
        };
        if seconds >= long_enough.as_secs_f64() || cols == whole.cols() {
            return Ok(seconds / work);
        }
        (wanted, pace) = (2.0 * work, Some(seconds / work));
    }
}
