//! Joins the sieve to an outcome table, or to a list of openings.

mod openings;
mod prefix;
mod sinks;

pub(super) use self::openings::for_each_opening;
use self::{
    prefix::StoredPrefix,
    sinks::{CompressedSink, DenseSink, TableSink},
};
use super::{Finished, Job, Needs};
use crate::{
    run::{Result, Run},
    solve::{
        ranked::SolvedPrefix,
        sieve::{Shares, SievePlan, sweep},
    },
    table::{Layout, Spec, Totals},
};

/// A fit to compressed tables: a P-position takes the first of these bits, and the second for each bit of the mean gap.
const BITS_PER_P_POSITION: [f64; 2] = [3.6, 0.64];

pub(super) fn needs(spec: Spec, run: &Run) -> Result<Needs> {
    let plan = SievePlan::new(spec.board, run.threads(), run.memory())?;
    let (Shares { memory_bytes, scratch_bytes, workers, .. }, work) = (plan.shares, plan.expected_p_positions() as f64);
    let table_bytes = match spec.layout {
        Layout::Compressed => {
            let gap_bits = (plan.ranker.positions() as f64 / work).log2();
            (work * (BITS_PER_P_POSITION[0] + BITS_PER_P_POSITION[1] * gap_bits) / 8.0) as u64
        }
        Layout::Dense => plan.ranker.positions() / 8,
    };
    // With up to three rows, each tile waits on the one before.
    let workers = if plan.ranker.rows() > 3 { workers } else { 1 };
    Ok(Needs { memory_bytes, table_bytes, scratch_bytes, workers, work })
}

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    let plan = &SievePlan::new(job.spec.board, job.run.threads(), job.run.memory())?;
    let (positions, mut writer) = (plan.ranker.positions(), job.writer()?);
    writer.require_disk(needs(job.spec, job.run)?.disk_bytes())?;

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
            sweep(plan, solved, &sink, &folder, job.run).and_then(|()| sink.finish())
        }
        Layout::Dense => {
            let sink = DenseSink::new(writer, positions, job.run);
            sweep(plan, solved, &sink, &folder, job.run).and_then(|()| sink.finish())
        }
    }?;
    let totals = Totals { positions, p_positions: tally.count, digest: tally.digest, extra_digest: 0 };
    Ok(Finished { container: writer.finish(totals)?, resumed: written.is_some() })
}
