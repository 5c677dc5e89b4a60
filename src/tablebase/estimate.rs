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
    run::{Cause, ErrorKind, Estimate, Result, Run, is_in_memory, temporary_folder},
};

/// A sweep by ranks goes through what is solved already, which takes this share of solving it.
const REREADING: f64 = 0.1;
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

/// Refuses a job whose files would pass the budget, because their folder is in memory. Other refusals are the engine's.
pub(super) fn require_memory_for_files(spec: Spec, to: Delivery<'_>, run: &Run) -> Result<()> {
    let folder = to.folder();
    let Some(Ok(needs)) = is_in_memory(&folder).then(|| needs(spec, run)) else { return Ok(()) };
    let written = match to {
        Delivery::File(path) => fs::metadata(work_path(path)).map_or(0, |found| found.len()),
        _ => 0,
    };
    run.require_memory_for_files(spec.shape, &folder, needs.memory_bytes, to.file_bytes(&needs, written))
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
    let estimate = match refusal.known_cause() {
        // The figures are those of the least budget that would do.
        Some(&Cause::Memory { needed, budget }) if needed > budget => {
            of(spec, to, starts, &run.with_memory(needed.saturating_add(needed / 64)))?
        }
        _ => Estimate::new(f64::INFINITY, u64::MAX, u64::MAX),
    };
    Ok(Estimate { refusal: Some(refusal), ..estimate })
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
    let seconds = alone * (1.0 - done + rereading) / at_once;
    let written = starts.iter().filter(|start| !start.is_finished()).map(|start| start.file_bytes()).sum();
    let disk_bytes = to.file_bytes(&needs, written);
    let estimate = Estimate { process_memory_bytes, ..Estimate::new(seconds, memory_bytes, disk_bytes) };
    Ok(estimate.within_folder(spec.shape, &to.folder(), run).refused_by(needs.past_limit))
}
