//! Joins the sieve to an outcome table, or to a list of openings.

mod known;
mod sinks;

use std::{env, sync::Mutex};

use self::{
    known::KnownBlocks,
    sinks::{CompressedSink, DenseSink, OpeningsSink, TableSink, into_inner},
};
use super::{Finished, Job};
use crate::{
    position::Board,
    query::openings::{Openings, VisitOpenings},
    run::{Result, Run, format_bytes},
    solve::sieve::{Known, Plan, sweep},
    table::{Layout, Spec, TableWriter, Totals},
};

/// The compressed tables of the standard boards take from 8 to 9.6 bits a P-position.
const BYTES_PER_P_POSITION: f64 = 1.15;
/// Smaller boards are solved before their plan could be read.
const ANNOUNCED_POSITIONS: u64 = 1_000_000_000;

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    generate_by(job, &Plan::new(job.spec.board, job.run.threads(), job.run.memory())?)
}

fn generate_by(job: &Job<'_>, plan: &Plan) -> Result<Finished> {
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

/// What a sweep that stores no table still learns.
pub struct Survey {
    /// The count and digest of the P-positions.
    pub tally: crate::table::Tally,
    /// The times of the tasks.
    pub profile: crate::solve::sieve::Profile,
    /// The openings of every board within the planned one.
    pub openings: Openings,
}

/// Sweeps `board` by `plan`, and keeps only its openings, count and digest.
pub fn survey(board: Board, plan: &Plan, run: &Run) -> Result<Survey> {
    let spec = Spec { board, engine: crate::Engine::Sieve, values: crate::Values::Outcome, layout: Layout::Compressed };
    TableWriter::temporary(spec)?.require_disk(plan.scratch_bytes)?;
    announce(board, plan, 0, run);
    let sink = OpeningsSink { ranker: plan.ranker(), found: Mutex::default() };
    let profile = sweep(plan, None, &sink, &env::temp_dir(), run)?;
    let (openings, tally) = into_inner(sink.found);
    Ok(Survey { tally, profile, openings: Openings::new(board, openings) })
}

pub(super) fn for_each_opening(board: Board, run: &Run, visit: &mut VisitOpenings<'_>) -> Result<()> {
    survey(board, &Plan::new(board, run.threads(), run.memory())?, run)?.openings.for_each(visit)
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
