//! Joins the sweep of tails to a table, or to a visitor.

use std::sync::Arc;

use super::{
    codec::{self, StoredTails},
    infinite::InfiniteRows,
    offsets::Offsets,
    query::TailTable,
    solve::{Goal, SweepSize, TailSweep},
    terms::{BLOCK_TAILS, MAX_CELLS, Pair, Tails},
};
use crate::{
    file::{Container, Spec, Totals, Values},
    kinds::common::{Finished, Job, Needs, periods::Tail},
    run::{Error, Result, Run},
};

/// About what a table has for each pair, and for each offset once compressed.
const TABLE_BYTES_A_PAIR: f64 = 40.0;
const TABLE_BYTES_AN_OFFSET: f64 = 0.5;
/// The offsets of the P-positions over one row lie along two lines that are far apart, and compress less.
const TABLE_BYTES_AN_OFFSET_OF_ONE_ROW: f64 = 1.3;
/// The work of one step of the solver.
const STEP_WORK: f64 = 0.07;

/// The pairs that a table or a listing has.
pub(super) struct Plan {
    spec: Spec,
    tails: Tails,
    goal: Goal,
    size: SweepSize,
}

impl Plan {
    pub fn new(spec: Spec) -> Result<Self> {
        let tails = Tails::of_board(spec.board())?;
        let goal = match (spec.values, spec.max_value) {
            (Values::Grundy, None) => Goal::EveryTail,
            (_, greatest) => Goal::UpTo(greatest.unwrap_or(0) as usize),
        };
        let greatest = goal.likely_value(&tails);
        if greatest > tails.value_limit() {
            let limit = format!("the limit of {MAX_CELLS} for a tail's cells and a value together");
            return Err(Error::limit(format!("the value {greatest} on {} is over {limit}", spec.shape)));
        }
        Ok(Self { spec, size: SweepSize::of(&tails, greatest, u64::MAX), tails, goal })
    }

    /// The same, unless it clearly does not fit.
    fn worth_trying(spec: Spec, run: &Run) -> Result<Self> {
        let plan = Self::new(spec)?;
        plan.size.refuse_if_hopeless(spec.shape, run)?;
        Ok(plan)
    }

    fn sweep(&self) -> TailSweep<'_> {
        TailSweep::new(&self.tails, self.goal)
    }

    fn name(&self) -> String {
        format!("solving {}", self.spec.shape)
    }

    pub fn needs(&self, run: &Run) -> Result<Needs> {
        run.require_alone("tails")?;
        self.size.require_columns(self.spec.shape)?;
        run.require_memory(self.spec.shape, self.size.memory_bytes)?;
        Ok(Needs {
            memory_bytes: self.size.memory_bytes,
            table_bytes: self.table_bytes(),
            workers: self.sweep().workers(run),
            work: STEP_WORK * self.size.work,
            ..Needs::default()
        })
    }

    fn table_bytes(&self) -> u64 {
        let has_two_lines = self.tails.outline().len() == 1 && self.goal == Goal::OUTCOMES;
        let offset_bytes = if has_two_lines { TABLE_BYTES_AN_OFFSET_OF_ONE_ROW } else { TABLE_BYTES_AN_OFFSET };
        (TABLE_BYTES_A_PAIR * self.size.pairs + offset_bytes * self.size.offsets) as u64
    }

    /// How much of the work is in `start`: by its whole values, or with none by the last tail that it has.
    pub fn share_done(&self, start: &Container) -> Result<f64> {
        let own = Tails::of_board(start.spec().board())?;
        let end = own.pair_at(start.blocks() * BLOCK_TAILS);
        let last = if end.value > 0 { own.count() } else { end.rank }.saturating_sub(1);
        let length = own.rows(last)[0].min(self.tails.outline()[0]);
        let part = Tails::within(&vec![length; own.outline().len().min(self.tails.outline().len())])?;
        let greatest = end.value.saturating_sub(1).min(self.goal.likely_value(&self.tails));
        Ok(SweepSize::of(&part, greatest, u64::MAX).work / self.size.work)
    }
}

pub(super) fn generate(job: &Job<'_, TailTable>) -> Result<Finished> {
    job.run.require_alone("tails")?;
    let plan = Plan::worth_trying(job.spec, job.run)?;
    let tails = &plan.tails;
    let mut writer = job.writer()?;
    writer.require_disk(plan.table_bytes())?;
    let kept = writer.written()?.map(StoredTails::new).transpose()?;
    if let Some(kept) = &kept {
        job.announce_resume(kept.count() as u64, kept.count().max(plan.size.pairs as usize) as u64);
    }
    let from = job.from.map(TailTable::stored);
    let earlier = &|pair: Pair| {
        let rows = tails.rows(pair.rank);
        let starts = kept.iter().chain(from).filter(|start| start.tails.contains(&rows));
        let mut pairs = starts.map(|start| (start, Pair { rank: start.tails.rank(&rows), ..pair }));
        pairs.find(|(start, pair)| *pair < start.end()).map(|(start, pair)| start.offsets(pair)).transpose()
    };
    let kept_places = writer.blocks() * BLOCK_TAILS;
    let pack = |first: Pair, block: Vec<Arc<Offsets>>| {
        let place = tails.place_of(first);
        if place < kept_places {
            let digests = tails.block_from(first).zip(&block).map(|(pair, offsets)| codec::digest(pair, offsets));
            return Ok(EncodedBlock { block: None, digest: digests.fold(0, u64::wrapping_add) });
        }
        let (payload, digest) = codec::encode(first, &block)?;
        Ok(EncodedBlock { block: Some((place as u64, payload)), digest })
    };
    let mut extra_digest = 0u64;
    let append = |packed: EncodedBlock| {
        extra_digest = extra_digest.wrapping_add(packed.digest);
        packed.block.map_or(Ok(()), |block| writer.append_all([block]))
    };
    TailSweep { earlier, ..plan.sweep() }.solve(&plan.name(), pack, append, job.run)?;
    let resumed = kept.is_some();
    drop(kept);
    Ok(Finished { container: writer.finish(Totals { extra_digest, ..Totals::default() })?, resumed })
}

/// The pairs of one block, ready to be appended.
struct EncodedBlock {
    /// The key and the payload, unless the work file has them already.
    block: Option<(u64, Vec<u8>)>,
    digest: u64,
}

/// Sweeps with no table, and visits each tail with each of its values.
pub(crate) fn for_each_tail(spec: Spec, run: &Run, visit: &mut (dyn FnMut(&Tail) -> Result<()> + Send)) -> Result<()> {
    let plan = Plan::worth_trying(spec, run)?;
    let tails = &plan.tails;
    if plan.goal == Goal::OUTCOMES {
        // With one value, the sweep's order is the visitor's, so it need not wait.
        let with_pairs = |first: Pair, block| Ok(Vec::from_iter(tails.block_from(first).zip(block)));
        let visit_block = |block: Vec<(Pair, Arc<Offsets>)>| {
            block.iter().try_for_each(|(pair, offsets)| visit(&offsets.as_tail(tails, *pair)))
        };
        return plan.sweep().solve(&plan.name(), with_pairs, visit_block, run).map(drop);
    }
    let solved = plan.sweep().solve_in_memory(&plan.name(), run)?;
    for rank in 0..tails.count() {
        run.check_cancelled()?;
        for pair in (0..solved.values()).map(|value| Pair { value, rank }) {
            visit(&solved.offsets(pair).as_tail(tails, pair))?;
        }
    }
    Ok(())
}

/// Sweeps with no table for the values of two infinite rows.
pub(crate) fn infinite_rows(spec: Spec, run: &Run) -> Result<Vec<InfiniteRows>> {
    let plan = Plan::worth_trying(spec, run)?;
    Ok(plan.sweep().solve_in_memory(&plan.name(), run)?.infinite.listed(&plan.tails))
}
