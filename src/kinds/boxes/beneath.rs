//! The outcomes beneath one position of a box, by the sieve. They stay in memory, packed as in a table.

use super::{
    estimate::{is_worth_announcing, seconds_for_plan},
    outline::BoxOutline,
    solve::{BoxPlan, BoxSolver},
};
use crate::{
    file::compressed::Block,
    kinds::common::{Answers, Evaluation},
    run::{Error, ErrorKind, Estimate, Result, Run, cluster::Member, temporary_folder},
    shape::{Move, Outcome, Position},
    sweep::outcomes::{OutcomeSweep, Packing, Shares},
};

/// About the most that a P-position takes in a block.
const PACKED_BYTES: f64 = 1.5;

pub(crate) struct BoxOutcomes {
    outline: BoxOutline,
    /// In the order of their ranks.
    blocks: Vec<Block>,
}

/// How the sweep divides what the blocks leave of the budget. Its `memory_bytes` count the blocks too.
fn shares(plan: &BoxPlan, run: &Run) -> Shares {
    let mut footprint = plan.footprint();
    footprint.shared_bytes += PACKED_BYTES * footprint.p_positions;
    footprint.shares(&[Member { threads: run.threads(), memory: run.memory() }], 0)
}

impl BoxOutcomes {
    pub fn new(outline: BoxOutline, run: &Run) -> Result<Self> {
        let plan = BoxPlan::of_ranker(outline.ranker.clone())?;
        let shares = shares(&plan, run);
        Self::room(&outline, shares, run).refusal.map_or(Ok(()), Err)?;
        if is_worth_announcing(&plan) {
            run.announce_if_long(
                format_args!("solving {:.1e} positions", outline.positions()),
                Self::estimate(&outline, run),
            );
        }
        let mut blocks = Vec::new();
        let write = &mut |mut more: Vec<Block>| {
            blocks.append(&mut more);
            Ok(())
        };
        let packing = Packing::Blocks { written: None };
        let sweep = OutcomeSweep { shares, stored: &[], packing, write, scratch_folder: &temporary_folder(), run };
        sweep.solve(&BoxSolver::new(&plan, run.cpu())?, None)?;
        blocks.sort_unstable_by_key(|block| block.key);
        Ok(Self { outline, blocks })
    }

    /// What [`Self::new`] would take.
    pub fn estimate(outline: &BoxOutline, run: &Run) -> Result<Estimate> {
        let plan = BoxPlan::of_ranker(outline.ranker.clone())?;
        let shares = shares(&plan, run);
        let seconds = seconds_for_plan(&plan, run)?;
        Ok(Estimate { seconds: seconds / run.at_once(shares.workers), ..Self::room(outline, shares, run) })
    }

    /// The memory and the disk alone.
    fn room(outline: &BoxOutline, shares: Shares, run: &Run) -> Estimate {
        let estimate = Estimate::new(0.0, shares.memory_bytes, shares.scratch_bytes);
        estimate.within_memory(outline, run.memory()).within_folder(outline, &temporary_folder(), run)
    }

    /// Tells whether a rank is P. It keeps the last block that it has unpacked.
    fn p_test(&self) -> impl FnMut(u64) -> Result<bool> {
        let mut unpacked = Vec::new();
        move |rank| {
            let Some(block) = self.blocks[..self.blocks.partition_point(|block| block.key <= rank)].last() else {
                return Ok(false);
            };
            if unpacked.first() != Some(&block.key) {
                unpacked.clear();
                block
                    .unpack(&mut unpacked)
                    .map_err(|fault| Error::new(ErrorKind::Damaged, format!("a block {fault}")))?;
            }
            Ok(unpacked.binary_search(&rank).is_ok())
        }
    }
}

impl Answers for BoxOutcomes {
    fn has_boxes(&self) -> bool {
        true
    }

    fn covers(&self, position: &Position) -> bool {
        self.outline.covers(position)
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        let is_p = self.p_test()(self.outline.rank(position)?)?;
        Ok(Outcome::from_is_p(is_p).into())
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        self.outline.moves_to(position, self.p_test())
    }

    fn bytes(&self) -> u64 {
        self.outline.ranker.bytes() + self.blocks.iter().map(|block| block.payload.len() as u64).sum::<u64>()
    }
}
