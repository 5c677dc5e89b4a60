//! The plan of a sweep for outcomes, of a board or of a box.

use std::path::Path;

use super::sharing;
use crate::{
    generate::Needs,
    run::{Error, Result, Run, cluster::Link},
    solve::{
        boxes::{BoxPlan, BoxSolver},
        sieve::{BoardPlan, OneRow},
    },
    sweep::outcomes::{Footprint, OutcomeSweep, Packing, Shares},
    table::{Layout, Spec, StoredRanks, Tally, compressed::Block},
};

/// A fit to compressed tables: a P-position takes the first of these bits, and the second for each bit of the mean gap.
const BITS_PER_P_POSITION: [f64; 2] = [3.6, 0.64];
/// Tiles are numbered in 32 bits. This leaves room for an estimate of them to be low.
const MOST_TILES: f64 = 0.8 * u32::MAX as f64;

pub(in crate::generate) struct OutcomePlan {
    pub(super) spec: Spec,
    solver: SolverPlan,
    footprint: Footprint,
    /// Those of each process that takes part. If the first is better off alone, there are only its own.
    pub(super) shares: Vec<Shares>,
}

enum SolverPlan {
    OneRow,
    Board(Box<BoardPlan>),
    Box(Box<BoxPlan>),
}

impl OutcomePlan {
    /// It is the same in every process, and is refused if any of them lacks the memory. A box that is one cell thick has
    /// the ranks of its board, and is solved as that.
    pub fn new(spec: Spec, run: &Run) -> Result<Self> {
        let mut members = run.members();
        let (solver, footprint) = match spec.sides.filter(|sides| !sides.is_flat()) {
            Some(sides) => {
                let plan = BoxPlan::new(sides, members.iter().map(|member| member.memory).fold(u64::MAX, u64::min))?;
                let footprint = plan.footprint();
                (SolverPlan::Box(plan.into()), footprint)
            }
            None if spec.board.wide().rows() == 1 => (SolverPlan::OneRow, Footprint::of_one_position()),
            None => {
                let plan = BoardPlan::new(spec.board, &members)?;
                let footprint = plan.footprint();
                (SolverPlan::Board(plan.into()), footprint)
            }
        };
        if !footprint.can_be_shared {
            members.truncate(1);
        }
        let shares = Vec::from_iter((0..members.len()).map(|process| footprint.shares(&members, process)));
        let plan = Self { spec, solver, footprint, shares };
        let overdrawn = members.iter().zip(&plan.shares).find(|(member, shares)| shares.memory_bytes > member.memory);
        if let Some((member, shares)) = overdrawn {
            let each =
                if plan.is_shared() { format!(" in each of {} processes,", members.len()) } else { String::new() };
            let job = format!("{}, of {:.1e} positions,{each}", spec.shape(), plan.positions());
            return Err(Error::memory(job, shares.memory_bytes, member.memory));
        }
        Ok(plan)
    }

    pub fn positions(&self) -> u64 {
        match &self.solver {
            SolverPlan::OneRow => self.spec.board.wide().cols() + 1,
            SolverPlan::Board(plan) => plan.positions(),
            SolverPlan::Box(plan) => plan.ranker.positions(),
        }
    }

    /// Whether it is for several processes.
    pub(super) fn is_shared(&self) -> bool {
        self.shares.len() > 1
    }

    /// A plan that fails this can give an estimate, but cannot be swept.
    pub(super) fn check_limits(&self) -> Result<()> {
        if self.footprint.tiles > MOST_TILES {
            return Err(Error::limit(format!("{} has too many tiles to number in 32 bits", self.spec.shape())));
        }
        Ok(())
    }

    /// Those of the first process.
    pub fn needs(&self) -> Needs {
        let Shares { memory_bytes, scratch_bytes, workers, .. } = self.shares[0];
        let p_positions = self.footprint.p_positions;
        let gap_bits = (self.positions() as f64 / p_positions).log2();
        let table_bytes = match self.spec.layout {
            Layout::Compressed => {
                (p_positions * (BITS_PER_P_POSITION[0] + BITS_PER_P_POSITION[1] * gap_bits) / 8.0) as u64
            }
            Layout::Dense => self.positions() / 8,
        };
        let work = if let SolverPlan::Box(plan) = &self.solver { plan.work() } else { p_positions };
        Needs { memory_bytes, table_bytes, scratch_bytes, workers, work, past_limit: self.check_limits().err() }
    }

    /// Sweeps as the first process, or the only one. Scratch files go to `scratch_folder`.
    pub(super) fn sweep(
        &self,
        stored: &[&StoredRanks<'_>],
        packing: Packing<'_>,
        write: &mut (dyn FnMut(Vec<Block>) -> Result<()> + Send),
        scratch_folder: &Path,
        run: &Run,
    ) -> Result<Tally> {
        let is_sifted = matches!(packing, Packing::Sifted(_));
        let sweep = OutcomeSweep { shares: self.shares[0], stored, packing, write, scratch_folder, run };
        if !self.is_shared() {
            sharing::announce_alone(self.spec.shape(), run);
            return self.take_part(sweep, None);
        }
        sharing::lead(self.spec, is_sifted, run, |link| self.take_part(sweep, Some(link)))
    }

    pub(super) fn take_part(&self, sweep: OutcomeSweep<'_, '_>, link: Option<&mut Link>) -> Result<Tally> {
        let cpu = sweep.run.cpu();
        match &self.solver {
            SolverPlan::OneRow => sweep.solve(&OneRow::new(self.positions()), link),
            SolverPlan::Board(plan) => sweep.solve(&plan.solver(cpu), link),
            SolverPlan::Box(plan) => sweep.solve(&BoxSolver::new(plan, cpu)?, link),
        }
    }
}
