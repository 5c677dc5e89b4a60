//! Joins the sieve of boards or of boxes to an outcome table, or to a list of openings.

mod openings;
mod plan;
pub(super) mod sharing;

pub(super) use self::{
    openings::{board_openings, box_openings},
    plan::OutcomePlan,
};
use super::{Finished, Job, Needs};
use crate::{
    run::{Result, Run},
    sweep::outcomes::Packing,
    table::{Container, Layout, Spec, StoredRanks, Tally, Totals, compressed::Block},
};

pub(super) fn needs(spec: Spec, run: &Run) -> Result<Needs> {
    OutcomePlan::new(spec, run).map(|plan| plan.needs())
}

/// What a table or a work file holds of a job that has so many `positions`.
pub(super) fn stored_ranks(container: &Container, positions: u64) -> Result<StoredRanks<'_>> {
    StoredRanks::new(container, if container.is_finished() { container.totals().positions } else { positions })
}

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    let plan = OutcomePlan::new(job.spec, job.run)?;
    let positions = plan.positions();
    plan.check_limits()?;
    let mut writer = job.writer()?;
    writer.require_disk(plan.needs().disk_bytes())?;

    let own_file = writer.written()?;
    let older_file = writer.older();
    let [written, older, from] = [own_file.as_ref(), older_file.as_deref(), job.from.map(|table| table.container())]
        .map(|container| container.map(|container| stored_ranks(container, positions)).transpose());
    let [written, older, from] = [written?, older?, from?];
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
