//! What making a table would take: its kind's needs and pace, with what is done already and where its files go.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    file::{Container, Spec, folder_of, work_path},
    kinds::{
        common::{FIRST_SAMPLE_WORK, Kind, Needs},
        with_kind,
    },
    run::{Cause, Error, ErrorKind, Estimate, Result, Run, is_in_memory, rounded_up, temporary_folder},
};

/// A sweep by ranks goes through what is solved already, which takes this share of solving it.
const REREADING: f64 = 0.1;
/// A sweep on n workers is about n to this power times as fast: layers end unevenly, and writing is serial. It fits both
/// the runs and the simulations of docs/performance.md.
const SPEED_UP_POWER: f64 = 0.75;
/// A job is short, and not worth a sample, if each worker has fewer times the work of the first sample.
const ANNOUNCED_SAMPLES: f64 = 1500.0;

/// Where a job's results go.
#[derive(Clone, Copy)]
pub(crate) enum Delivery<'a> {
    File(&'a Path),
    TemporaryTable,
    Visitor,
}

impl Delivery<'_> {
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

/// Refuses a job that is known not to fit the budget. One that is not by ranks only guesses at its own memory, and is
/// left to try.
pub(super) fn require_memory(spec: Spec, to: Delivery<'_>, run: &Run) -> Result<()> {
    let own = if spec.is_ranked() { needs(spec, run).map(drop) } else { Ok(()) };
    own.and_then(|()| require_memory_for_files(spec, to, run))
        .map_err(|refusal| with_working_figure(refusal, spec, to, run))
}

/// Refuses a job whose files would pass the budget, because their folder is in memory.
fn require_memory_for_files(spec: Spec, to: Delivery<'_>, run: &Run) -> Result<()> {
    let folder = to.folder();
    let Some(Ok(needs)) = is_in_memory(&folder).then(|| needs(spec, run)) else { return Ok(()) };
    let written = match to {
        Delivery::File(path) => fs::metadata(work_path(path)).map_or(0, |found| found.len()),
        _ => 0,
    };
    run.require_memory_for_files(spec.shape, &folder, needs.memory_bytes, to.file_bytes(&needs, written))
}

/// A job that gets past one refusal for memory may meet another: first for its sweep, and then for its files. This
/// gives a `refusal` the figure that gets past them all.
fn with_working_figure(refusal: Error, spec: Spec, to: Delivery<'_>, run: &Run) -> Error {
    let Some(&Cause::Memory { needed, budget }) = refusal.known_cause() else { return refusal };
    let folder = to.folder();
    match least_budget(spec, to, run) {
        Ok(least) if least <= rounded_up(needed) => refusal,
        Ok(least) if is_in_memory(&folder) => Error::memory_with_files(spec.shape, &folder, least, budget),
        Ok(least) => Error::memory(spec.shape, least, budget),
        Err(other) => other,
    }
}

/// About the least budget, from that of `run` up, in which the job would start.
fn least_budget(spec: Spec, to: Delivery<'_>, run: &Run) -> Result<u64> {
    let mut run = run.clone();
    loop {
        let Err(refusal) = needs(spec, &run).and_then(|_| require_memory_for_files(spec, to, &run)) else {
            return Ok(run.memory());
        };
        match refusal.known_cause() {
            Some(&Cause::Memory { needed, budget }) if needed > budget => run = run.with_memory(rounded_up(needed)),
            _ => return Err(refusal),
        }
    }
}

fn needs(spec: Spec, run: &Run) -> Result<Needs> {
    with_kind!(spec, K => K::needs(spec, run))
}

/// Says what [`of`] gives, if that is long.
pub(super) fn announce(spec: Spec, to: Delivery<'_>, starts: &[&Container], run: &Run) {
    if needs(spec, run).is_ok_and(|needs| needs.work / needs.workers as f64 >= ANNOUNCED_SAMPLES * FIRST_SAMPLE_WORK) {
        run.announce_if_long(format_args!("solving {}", spec.shape), of(spec, to, starts, run));
    }
}

/// `starts` are the tables and the work file that the job may go on from.
pub(super) fn of(spec: Spec, to: Delivery<'_>, starts: &[&Container], run: &Run) -> Result<Estimate> {
    let refusal = match needs(spec, run) {
        Ok(needs) => return with_needs(spec, needs, to, starts, run),
        Err(refusal) if refusal.kind() == ErrorKind::Limit => refusal,
        Err(error) => return Err(error),
    };
    let estimate = match least_budget(spec, to, run) {
        // The figures are those of the least budget that would do.
        Ok(least) => {
            let run = &run.with_memory(least);
            with_needs(spec, needs(spec, run)?, to, starts, run)?
        }
        Err(past_limit) => return Ok(Estimate::of_refused(past_limit)),
    };
    Ok(Estimate { refusal: Some(with_working_figure(refusal, spec, to, run)), ..estimate })
}

fn with_needs(spec: Spec, needs: Needs, to: Delivery<'_>, starts: &[&Container], run: &Run) -> Result<Estimate> {
    let mut done: f64 = 0.0;
    for start in starts {
        done = done.max(with_kind!(spec, K => K::share_done(spec, start, run))?);
    }
    let alone = with_kind!(spec, K => K::seconds(spec, &needs, run))?;
    let rereading = if spec.is_ranked() { done * REREADING } else { 0.0 };
    let mut workers = vec![needs.workers];
    let mut process_memory_bytes = vec![needs.memory_bytes];
    for &(their_workers, their_memory) in &needs.others {
        workers.push(their_workers);
        process_memory_bytes.push(their_memory);
    }
    let at_once = match run.team().filter(|_| workers.len() > 1) {
        Some(team) => workers.iter().zip(&team.cores).map(|(&workers, cores)| cores.min(workers as f64)).sum(),
        None => run.at_once(needs.workers),
    };
    let memory_bytes = process_memory_bytes.iter().copied().fold(0, u64::max);
    process_memory_bytes.resize(run.processes(), 0);
    let seconds = alone * (1.0 - done + rereading) / f64::powf(at_once, SPEED_UP_POWER);
    let written = starts.iter().filter(|start| !start.is_finished()).map(|start| start.file_bytes()).sum();
    let disk_bytes = to.file_bytes(&needs, written);
    let estimate = Estimate { process_memory_bytes, ..Estimate::new(seconds, memory_bytes, disk_bytes) };
    let estimate = estimate.within_folder(spec.shape, &to.folder(), run).refused_by(needs.past_limit);
    Ok(Estimate { refusal: estimate.refusal.map(|refusal| with_working_figure(refusal, spec, to, run)), ..estimate })
}
