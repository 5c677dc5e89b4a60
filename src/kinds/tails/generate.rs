//! Joins the sweep of tails to a table, or to a visitor.

use std::sync::Arc;

use super::{
    codec::{self, BLOCK_TAILS, StoredTails},
    query::TailTable,
    solve::{SweepSize, TailSweep},
    terms::{Offsets, Tails},
};
use crate::{
    file::{Container, Totals},
    kinds::common::{Finished, Job, Needs, periods::Tail},
    run::{Result, Run},
    shape::Shape,
};

/// About what a table has for each tail, and for each offset once compressed.
const TABLE_BYTES_A_TAIL: f64 = 40.0;
const TABLE_BYTES_AN_OFFSET: f64 = 0.5;
/// The offsets of a tail of one row lie along two lines that are far apart, and compress less.
const TABLE_BYTES_AN_OFFSET_OF_ONE_ROW: f64 = 1.3;
/// The work of one step of the solver.
const STEP_WORK: f64 = 0.4;

pub(super) fn needs(board: Shape, run: &Run) -> Result<Needs> {
    run.require_alone("tails")?;
    let tails = Tails::of_board(board)?;
    SweepSize::of(&tails, u64::MAX).require_columns(board)?;
    let needs = guess(&tails, run);
    run.require_memory(board, needs.memory_bytes)?;
    Ok(needs)
}

fn guess(tails: &Tails, run: &Run) -> Needs {
    let SweepSize { offsets, memory_bytes, work, .. } = SweepSize::of(tails, u64::MAX);
    let offset_bytes =
        if tails.outline().len() == 1 { TABLE_BYTES_AN_OFFSET_OF_ONE_ROW } else { TABLE_BYTES_AN_OFFSET };
    let table_bytes = (TABLE_BYTES_A_TAIL * tails.count() as f64 + offset_bytes * offsets) as u64;
    Needs {
        memory_bytes,
        table_bytes,
        scratch_bytes: 0,
        workers: TailSweep::workers(tails, run),
        work: STEP_WORK * work,
        ..Needs::default()
    }
}

/// How much of the work of `board` is in `start`, by the last tail that it has.
pub(super) fn share_done(board: Shape, start: &Container) -> Result<f64> {
    let whole = Tails::of_board(board)?;
    let own = Tails::of_board(start.spec().board())?;
    let length = own.rows(own.count().min(start.blocks() * BLOCK_TAILS) - 1)[0].min(board.cols());
    let part = Tails::within(&vec![length; own.outline().len().min(whole.outline().len())])?;
    Ok(SweepSize::of(&part, u64::MAX).work / SweepSize::of(&whole, u64::MAX).work)
}

/// The tails of `board`, unless they clearly do not fit.
fn worth_trying(board: Shape, run: &Run) -> Result<Tails> {
    let tails = Tails::of_board(board)?;
    SweepSize::of(&tails, u64::MAX).refuse_if_hopeless(board, run)?;
    Ok(tails)
}

pub(super) fn generate(job: &Job<'_, TailTable>) -> Result<Finished> {
    job.run.require_alone("tails")?;
    let board = job.spec.board();
    let run = job.run;
    let tails = worth_trying(board, run)?;
    let mut writer = job.writer()?;
    writer.require_disk(guess(&tails, run).table_bytes)?;
    let kept = writer.written()?.map(StoredTails::new).transpose()?;
    if let Some(kept) = &kept {
        job.announce_resume(kept.count() as u64, tails.count() as u64);
    }
    let from = job.from.map(TailTable::stored);
    let earlier = &|rank| {
        let rows = tails.rows(rank);
        let mut starts = kept.iter().chain(from).filter(|start| start.tails.contains(&rows));
        let found = starts.find(|start| start.tails.rank(&rows) < start.count());
        found.map(|start| start.offsets(start.tails.rank(&rows))).transpose()
    };
    let kept_blocks = writer.blocks();
    let mut extra_digest = 0u64;
    let append = |packed: EncodedBlock| {
        extra_digest = extra_digest.wrapping_add(packed.digest);
        packed.block.map_or(Ok(()), |block| writer.append_all([block]))
    };
    let sweep = TailSweep { earlier, ..TailSweep::new(&tails, BLOCK_TAILS) };
    sweep.solve(&format!("solving {board}"), |first, batch| pack(first, batch, kept_blocks), append, run)?;
    let resumed = kept.is_some();
    drop(kept);
    Ok(Finished { container: writer.finish(Totals { extra_digest, ..Totals::default() })?, resumed })
}

/// The tails of one block, ready to be appended.
struct EncodedBlock {
    /// The key and the payload, unless the work file has them already.
    block: Option<(u64, Vec<u8>)>,
    digest: u64,
}

fn pack(first_rank: usize, batch: Vec<Arc<Offsets>>, kept_blocks: usize) -> Result<EncodedBlock> {
    let number = first_rank / BLOCK_TAILS;
    if number < kept_blocks {
        let digests = (first_rank..).zip(&batch).map(|(rank, offsets)| codec::digest(rank, offsets));
        return Ok(EncodedBlock { block: None, digest: digests.fold(0, u64::wrapping_add) });
    }
    let (payload, digest) = codec::encode(number, &batch)?;
    Ok(EncodedBlock { block: Some((first_rank as u64, payload)), digest })
}

/// Sweeps `board` with no table.
pub(crate) fn for_each_tail(
    board: Shape,
    run: &Run,
    visit: &mut (dyn FnMut(&Tail) -> Result<()> + Send),
) -> Result<()> {
    let tails = worth_trying(board, run)?;
    let with_ranks = |first_rank: usize, batch| Ok(Vec::from_iter((first_rank..).zip(batch)));
    let visit_batch = |batch: Vec<(usize, Arc<Offsets>)>| {
        batch.iter().try_for_each(|(rank, offsets)| visit(&Tail { rows: tails.rows(*rank), ending: offsets.ending() }))
    };
    TailSweep::new(&tails, BLOCK_TAILS).solve(&format!("solving {board}"), with_ranks, visit_batch, run).map(drop)
}
