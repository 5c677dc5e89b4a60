use super::{
    query::openings::OpeningSearch,
    solve::{BoxPlan, BoxSolver},
};
use crate::{
    file::Tally,
    kinds::common::outcomes::Sieve,
    run::{Result, cluster::Member},
    shape::Shape,
    sweep::outcomes::{Footprint, OutcomeSweep, Peers},
};

impl Sieve for BoxPlan {
    fn plan(shape: Shape, members: &[Member]) -> Result<Self> {
        Self::new(shape, members.iter().map(|member| member.memory).fold(u64::MAX, u64::min))
    }

    fn positions(&self) -> u64 {
        self.ranker.positions()
    }

    fn footprint(&self) -> Footprint {
        self.footprint()
    }

    fn work_of_a_p_position(&self) -> f64 {
        self.work() / self.footprint().p_positions
    }

    fn sweep(&self, sweep: OutcomeSweep<'_, '_>, peers: Option<Peers<'_>>) -> Result<Tally> {
        let solver = BoxSolver::new(self, sweep.run.cpu())?;
        sweep.solve(&solver, peers)
    }

    fn opening_examiner(&self) -> impl FnMut(u64) -> (bool, u64) {
        let mut search = OpeningSearch::new(&self.ranker);
        move |rank| {
            let (opening, next) = search.examine(rank);
            (opening.is_some(), next)
        }
    }
}
