//! Joins the sieve of boards or of boxes to an outcome table, or to a list of openings.

mod openings;
mod plan;
mod prefix;
pub(super) mod sharing;
mod sinks;

pub(super) use self::{
    openings::for_each_opening,
    plan::{Keeps, OutcomePlan},
};
use self::{
    prefix::StoredPrefix,
    sinks::{CompressedSink, DenseSink, TableSink},
};
use super::{Finished, Job, Needs};
use crate::{
    run::{Result, Run},
    solve::ranked::SolvedPrefix,
    table::{Layout, Spec, Totals},
};

pub(super) fn needs(spec: Spec, run: &Run) -> Result<Needs> {
    OutcomePlan::new(spec, run).map(|plan| plan.needs())
}

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    let plan = OutcomePlan::new(job.spec, job.run)?;
    let (positions, mut writer) = (plan.positions(), job.writer()?);
    writer.require_disk(plan.needs().disk_bytes())?;

    // The last block is made again: it may be a short one, and only its key says where the others end.
    let kept_blocks = writer.blocks().saturating_sub(1);
    let checkpoint_end = writer.written()?.map_or(0, |written| written.key(kept_blocks));
    writer.truncate(kept_blocks)?;
    let written = writer.written()?;
    let checkpoint = written.as_ref().map(|written| StoredPrefix::new(written, checkpoint_end));
    if checkpoint.is_some() {
        job.announce_resume(checkpoint_end, positions);
    }
    let earlier = job.from.map(|table| StoredPrefix::new(table.container(), table.container().totals().positions));
    let solved = checkpoint.into_iter().chain(earlier).max_by_key(SolvedPrefix::end);
    let solved = solved.as_ref().map(|solved| solved as &dyn SolvedPrefix);

    let folder = writer.folder();
    let (writer, tally) = match job.spec.layout {
        Layout::Compressed => {
            let sink = CompressedSink::new(writer, job.run.cpu());
            plan.sweep(solved, &sink, Keeps::All, &folder, job.run).and_then(|()| sink.finish())
        }
        Layout::Dense => {
            let sink = DenseSink::new(writer, positions, job.run);
            plan.sweep(solved, &sink, Keeps::All, &folder, job.run).and_then(|()| sink.finish())
        }
    }?;
    let totals = Totals { positions, p_positions: tally.count, digest: tally.digest, extra_digest: 0 };
    Ok(Finished { container: writer.finish(totals)?, resumed: written.is_some() })
}
