//! The plan of a sweep for outcomes, of a board or of a box.

use std::path::Path;

use super::sharing;
use crate::{
    generate::Needs,
    run::{Result, Run},
    solve::{
        boxes::{self, BoxPlan},
        ranked::{SolvedPrefix, shared::Role},
        sieve::{self, Shares, SievePlan},
        sink::Sink,
    },
    table::{Layout, Spec},
};

/// A fit to compressed tables: a P-position takes the first of these bits, and the second for each bit of the mean gap.
const BITS_PER_P_POSITION: [f64; 2] = [3.6, 0.64];

/// Which P ranks a sink has a use for. It may be given others too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::generate) enum Keeps {
    All,
    Openings,
}

pub(in crate::generate) struct OutcomePlan {
    pub(super) spec: Spec,
    solver: SolverPlan,
}

enum SolverPlan {
    Board(Box<SievePlan>),
    Box(Box<BoxPlan>),
}

impl OutcomePlan {
    /// It is refused if the process with least memory would be.
    pub fn new(spec: Spec, run: &Run) -> Result<Self> {
        let (plan, members) = (Self::of_process(spec, run.team().map_or(0, |team| team.me), run)?, run.members());
        let least = (0..members.len()).min_by_key(|&process| members[process].memory).filter(|_| plan.is_shared());
        least.map(|process| Self::of_process(spec, process, run)).transpose().map(|_| plan)
    }

    /// A box that is one cell thick has the ranks of its board, and is solved as that.
    pub(super) fn of_process(spec: Spec, process: usize, run: &Run) -> Result<Self> {
        let solver = match spec.sides.filter(|sides| !sides.is_flat()) {
            Some(sides) => SolverPlan::Box(BoxPlan::new(sides, &run.members(), process)?.into()),
            None => SolverPlan::Board(SievePlan::new(spec.board, &run.members(), process)?.into()),
        };
        Ok(Self { spec, solver })
    }

    pub fn positions(&self) -> u64 {
        match &self.solver {
            SolverPlan::Board(plan) => plan.ranker.positions(),
            SolverPlan::Box(plan) => plan.ranker.positions(),
        }
    }

    /// Whether it is for several processes.
    pub(super) fn is_shared(&self) -> bool {
        match &self.solver {
            SolverPlan::Board(plan) => plan.processes > 1,
            SolverPlan::Box(plan) => plan.keys.is_some(),
        }
    }

    /// Those of this process.
    pub fn needs(&self) -> Needs {
        let table_bytes = |p_positions: f64| match self.spec.layout {
            Layout::Compressed => {
                let gap_bits = (self.positions() as f64 / p_positions).log2();
                (p_positions * (BITS_PER_P_POSITION[0] + BITS_PER_P_POSITION[1] * gap_bits) / 8.0) as u64
            }
            Layout::Dense => self.positions() / 8,
        };
        match &self.solver {
            SolverPlan::Board(plan) => {
                let (Shares { memory_bytes, scratch_bytes, workers, .. }, work) =
                    (plan.shares, plan.expected_p_positions() as f64);
                // With up to three rows, each tile waits on the one before.
                let workers = if plan.ranker.rows() > 3 { workers } else { 1 };
                let past_limit = plan.check_limits().err();
                Needs { memory_bytes, table_bytes: table_bytes(work), scratch_bytes, workers, work, past_limit }
            }
            SolverPlan::Box(plan) => {
                let BoxPlan { memory_bytes, scratch_bytes, flow, .. } = **plan;
                let p_positions = boxes::expected_p_positions(&plan.ranker);
                Needs {
                    memory_bytes,
                    table_bytes: table_bytes(p_positions),
                    scratch_bytes,
                    workers: flow.workers,
                    work: plan.work(),
                    past_limit: None,
                }
            }
        }
    }

    /// Gives `sink` the P ranks that it `keeps`, with those that are `solved` already. Scratch files go to `folder`.
    pub fn sweep(
        &self,
        solved: Option<&dyn SolvedPrefix>,
        sink: &impl Sink<u64>,
        keeps: Keeps,
        folder: &Path,
        run: &Run,
    ) -> Result<()> {
        if self.is_shared() {
            let team = run.team().ok_or_else(crate::run::cluster::dismissed)?;
            return sharing::lead((team, self), solved, (sink, keeps), folder, run);
        }
        sharing::announce_alone(self.spec.shape(), run);
        self.sweep_as(Role::Alone(solved), sink, folder, run)
    }

    pub(super) fn sweep_as(&self, role: Role<'_>, sink: &impl Sink<u64>, folder: &Path, run: &Run) -> Result<()> {
        match &self.solver {
            SolverPlan::Board(plan) => sieve::sweep(plan, role, sink, folder, run),
            SolverPlan::Box(plan) => boxes::sweep(plan, role, sink, folder, run),
        }
    }
}
