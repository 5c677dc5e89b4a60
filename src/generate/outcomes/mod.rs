//! Joins the sieve to an outcome table, or to a list of openings.

mod known;
mod sinks;
mod survey;

pub(super) use self::survey::for_each_opening;
pub use self::survey::{Survey, survey};
use self::{
    known::KnownBlocks,
    sinks::{CompressedSink, DenseSink, TableSink},
};
use super::{Finished, Job};
use crate::{
    position::Board,
    run::{Result, Run, format_bytes},
    solve::sieve::{Known, Plan, sweep},
    table::{Layout, Totals},
};

/// The compressed tables of the standard boards take from 8 to 9.6 bits a P-position.
const BYTES_PER_P_POSITION: f64 = 1.15;
/// Smaller boards are solved before their plan could be read.
const ANNOUNCED_POSITIONS: u64 = 1_000_000_000;

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    let plan = &Plan::new(job.spec.board, job.run.threads(), job.run.memory())?;
    let (positions, mut writer) = (plan.ranker().positions(), job.writer()?);
    let table_bytes = match job.spec.layout {
        Layout::Compressed => (plan.expected_p_positions() as f64 * BYTES_PER_P_POSITION) as u64,
        Layout::Dense => positions / 8,
    };
    writer.require_disk(table_bytes.saturating_add(plan.scratch_bytes))?;
    announce(job.spec.board, plan, table_bytes, job.run);

    // The last block is made again: it may be a short one, and only its key says where the others end.
    let kept_blocks = writer.blocks().saturating_sub(1);
    let checkpoint_end = writer.written()?.map_or(0, |written| written.key(kept_blocks));
    writer.truncate(kept_blocks)?;
    let written = writer.written()?;
    let checkpoint = written.as_ref().map(|written| KnownBlocks::new(written, checkpoint_end));
    if checkpoint.is_some() {
        job.announce_resume(checkpoint_end, positions);
    }
    let earlier = job.from.map(|table| KnownBlocks::new(table.container(), table.container().totals().positions));
    let known = checkpoint.into_iter().chain(earlier).max_by_key(Known::end);
    let known = known.as_ref().map(|known| known as &dyn Known);

    let folder = writer.folder();
    let (writer, tally) = match job.spec.layout {
        Layout::Compressed => {
            let sink = CompressedSink::new(writer, job.run.cpu());
            sweep(plan, known, &sink, &folder, job.run).and_then(|_| sink.finish())
        }
        Layout::Dense => {
            let sink = DenseSink::new(writer, positions, job.run);
            sweep(plan, known, &sink, &folder, job.run).and_then(|_| sink.finish())
        }
    }?;
    let totals = Totals { positions, p_positions: tally.count, digest: tally.digest, extra_digest: 0 };
    Ok(Finished { container: writer.finish(totals)?, resumed: written.is_some() })
}

fn announce(board: Board, plan: &Plan, table_bytes: u64, run: &Run) {
    let positions = plan.ranker().positions();
    if positions >= ANNOUNCED_POSITIONS {
        let (memory, disk) = (format_bytes(plan.memory_bytes), format_bytes(table_bytes + plan.scratch_bytes));
        let threads = if plan.workers == 1 { "1 thread".to_owned() } else { format!("{} threads", plan.workers) };
        let positions = positions as f64;
        run.observer().notice(&format!(
            "{board}: {positions:.2e} positions on {threads}, in up to {memory} of memory and about {disk} of disk"
        ));
    }
}
