//! Joins a [`Sieve`] to an outcome table, to a list of openings, or to the sweep of another process.

mod plan;

use self::plan::OutcomePlan;
pub(crate) use self::plan::Sieve;
use super::{
    answers::Stored,
    job::{Finished, Job, Needs},
};
use crate::{
    file::{Container, Layout, Spec, StoredRanks, TableWriter, Tally, Totals, compressed::Block},
    run::{
        Error, ErrorKind, Result, Run,
        cluster::{Link, wire::garbled},
        temporary_folder,
    },
    sweep::outcomes::{OutcomeSweep, Packing},
};

pub(crate) fn needs<S: Sieve>(spec: Spec, run: &Run) -> Result<Needs> {
    OutcomePlan::<S>::new(spec, run).map(|plan| plan.needs())
}

/// How much of a job of so many `positions` is in `start`.
pub(crate) fn share_done(start: &Container, positions: u64) -> Result<f64> {
    Ok((stored_ranks(start, positions)?.count() as f64 / positions as f64).min(1.0))
}

/// What a table or a work file holds of a job that has so many `positions`.
fn stored_ranks(container: &Container, positions: u64) -> Result<StoredRanks<'_>> {
    StoredRanks::new(container, if container.is_finished() { container.totals().positions } else { positions })
}

pub(crate) fn generate<S: Sieve, T: Stored>(job: &Job<'_, T>) -> Result<Finished> {
    let plan = OutcomePlan::<S>::new(job.spec, job.run)?;
    let positions = plan.sieve.positions();
    plan.check_limits()?;
    let mut writer = job.writer()?;
    writer.require_disk(plan.needs().disk_bytes())?;

    let own_file = writer.written()?;
    let older_file = writer.older();
    let written = own_file.as_ref().map(|file| stored_ranks(file, positions)).transpose()?;
    let older = older_file.as_deref().map(|file| stored_ranks(file, positions)).transpose()?;
    let from = job.from.map(|table| stored_ranks(table.container(), positions)).transpose()?;
    let done = written.iter().chain(&older).map(StoredRanks::count).max();
    if let Some(done) = done {
        job.announce_resume(done, positions);
    }
    let stored = Vec::from_iter([&written, &older, &from].into_iter().flatten());

    let folder = writer.folder();
    let totals = |tally: Tally| Totals { positions, p_positions: tally.count, digest: tally.digest, extra_digest: 0 };
    let container = match job.spec.layout {
        Layout::Compressed => {
            let packing = Packing::Blocks { written: written.as_ref() };
            let write =
                &mut |blocks: Vec<Block>| writer.append_all(blocks.iter().map(|block| (block.key, &block.payload)));
            let tally = plan.sweep(&stored, packing, write, &folder, job.run)?;
            writer.finish(totals(tally))?
        }
        Layout::Dense => {
            let mut file = writer.map_dense(positions)?;
            let tally =
                plan.sweep(&stored, Packing::Dense(&mut file), &mut |_| writer.check_work_file(), &folder, job.run)?;
            writer.finish_dense(file, totals(tally))?
        }
    };
    Ok(Finished { container, resumed: done.is_some() })
}

/// Sweeps with no table, and visits runs of the rising P ranks that one bite from a full shape leaves.
pub(crate) fn for_each_sifted<S: Sieve>(
    spec: Spec,
    run: &Run,
    visit: &mut (dyn FnMut(&S, &[u64]) + Send),
) -> Result<()> {
    let plan = OutcomePlan::<S>::new(spec, run)?;
    plan.check_limits()?;
    TableWriter::temporary(spec)?.require_disk(plan.needs().scratch_bytes)?;
    let mut write = |blocks: Vec<Block>| {
        for block in blocks {
            let mut ranks = Vec::new();
            block.unpack(&mut ranks).map_err(|fault| Error::new(ErrorKind::Damaged, format!("a block {fault}")))?;
            visit(&plan.sieve, &ranks);
        }
        Ok(())
    };
    plan.sweep(&[], Packing::Sifted(&|ranks| plan.sift_for_openings(ranks)), &mut write, &temporary_folder(), run)
        .map(drop)
}

/// The part of a process that is not the first. What passes its budget goes to its own temporary folder.
pub(crate) fn follow<S: Sieve>(spec: Spec, is_for_openings: bool, link: &mut Link, run: &Run) -> Result<()> {
    let plan = OutcomePlan::<S>::new(spec, run)?;
    let shares = *plan.shares.get(link.me()).ok_or_else(garbled)?;
    let scratch_folder = &temporary_folder();
    run.require_memory_for_files(spec.shape, scratch_folder, shares.memory_bytes, shares.scratch_bytes)?;
    TableWriter::temporary(spec)?.require_disk(shares.scratch_bytes)?;
    let sift = |ranks: &mut Vec<u64>| plan.sift_for_openings(ranks);
    let packing = if is_for_openings { Packing::Sifted(&sift) } else { Packing::Blocks { written: None } };
    let sweep = OutcomeSweep { shares, stored: &[], packing, write: &mut |_| Ok(()), scratch_folder, run };
    plan.sieve.sweep(sweep, Some(plan.peers(link))).map(drop)
}
