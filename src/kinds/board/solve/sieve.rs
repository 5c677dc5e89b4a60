use super::{one_row::OneRow, plan::BoardPlan};
use crate::{
    file::Tally,
    kinds::common::{outcomes::Sieve, ranked::openings},
    run::{Result, cluster::Member},
    shape::{Ranker, Shape},
    sweep::outcomes::{Footprint, OutcomeSweep, Peers},
};

/// The work of a P-position.
const P_WORK: f64 = 40.0;

pub(crate) struct BoardSieve {
    ranker: Ranker,
    /// `None` for one row.
    plan: Option<BoardPlan>,
}

impl Sieve for BoardSieve {
    fn plan(shape: Shape, members: &[Member]) -> Result<Self> {
        let board = if shape.is_box() { shape.face() } else { shape };
        let ranker = Ranker::new(board)?;
        Ok(Self { plan: (ranker.rows() > 1).then(|| BoardPlan::new(board, members)).transpose()?, ranker })
    }

    fn positions(&self) -> u64 {
        self.ranker.positions()
    }

    fn footprint(&self) -> Footprint {
        self.plan.as_ref().map_or_else(Footprint::of_one_position, BoardPlan::footprint)
    }

    fn work_of_a_p_position(&self) -> f64 {
        P_WORK
    }

    fn sweep(&self, sweep: OutcomeSweep<'_, '_>, peers: Option<Peers<'_>>) -> Result<Tally> {
        let cpu = sweep.run.cpu();
        match &self.plan {
            Some(plan) => sweep.solve(&plan.solver(cpu), peers),
            None => sweep.solve(&OneRow::new(self.positions()), peers),
        }
    }

    fn opening_examiner(&self) -> impl FnMut(u64) -> (bool, u64) {
        let mut rows = vec![0; self.ranker.rows()];
        move |rank| {
            let (opening, next) = openings::examine(&self.ranker, rank, &mut rows);
            (opening.is_some(), next)
        }
    }
}
