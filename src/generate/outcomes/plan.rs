//! The plan of a sweep for outcomes, of a board or of a box.

use std::path::Path;

use crate::{
    generate::Needs,
    run::{Result, Run},
    solve::{
        boxes::{self, BoxPlan},
        ranked::SolvedPrefix,
        sieve::{self, Shares, SievePlan},
        sink::Sink,
    },
    table::{Layout, Spec},
};

/// A fit to compressed tables: a P-position takes the first of these bits, and the second for each bit of the mean gap.
const BITS_PER_P_POSITION: [f64; 2] = [3.6, 0.64];

pub(in crate::generate) enum OutcomePlan {
    Board(Box<SievePlan>),
    Box(Box<BoxPlan>),
}

impl OutcomePlan {
    /// A box that is one cell thick has the ranks of its board, and is solved as that.
    pub fn new(spec: Spec, run: &Run) -> Result<Self> {
        Ok(match spec.sides.filter(|sides| !sides.is_flat()) {
            Some(sides) => Self::Box(BoxPlan::new(sides, run.threads(), run.memory())?.into()),
            None => Self::Board(SievePlan::new(spec.board, run.threads(), run.memory())?.into()),
        })
    }

    pub fn positions(&self) -> u64 {
        match self {
            Self::Board(plan) => plan.ranker.positions(),
            Self::Box(plan) => plan.ranker.positions(),
        }
    }

    pub fn needs(&self, spec: Spec) -> Needs {
        let table_bytes = |p_positions: f64| match spec.layout {
            Layout::Compressed => {
                let gap_bits = (self.positions() as f64 / p_positions).log2();
                (p_positions * (BITS_PER_P_POSITION[0] + BITS_PER_P_POSITION[1] * gap_bits) / 8.0) as u64
            }
            Layout::Dense => self.positions() / 8,
        };
        match self {
            Self::Board(plan) => {
                let (Shares { memory_bytes, scratch_bytes, workers, .. }, work) =
                    (plan.shares, plan.expected_p_positions() as f64);
                // With up to three rows, each tile waits on the one before.
                let workers = if plan.ranker.rows() > 3 { workers } else { 1 };
                Needs { memory_bytes, table_bytes: table_bytes(work), scratch_bytes, workers, work }
            }
            Self::Box(plan) => {
                let BoxPlan { memory_bytes, scratch_bytes, flow, .. } = **plan;
                let p_positions = boxes::expected_p_positions(&plan.ranker);
                Needs {
                    memory_bytes,
                    table_bytes: table_bytes(p_positions),
                    scratch_bytes,
                    workers: flow.workers,
                    work: plan.work(),
                }
            }
        }
    }

    /// Gives every P rank to `sink`, with those that are `solved` already. Scratch files go to `folder`.
    pub fn sweep(
        &self,
        solved: Option<&dyn SolvedPrefix>,
        sink: &impl Sink<u64>,
        folder: &Path,
        run: &Run,
    ) -> Result<()> {
        match self {
            Self::Board(plan) => sieve::sweep(plan, solved, sink, folder, run),
            Self::Box(plan) => boxes::sweep(plan, solved, sink, folder, run),
        }
    }
}
