//! The outcome of every position of a board, by the sieve. Its blocks and its queries are those of any ranked table.

mod check;
mod solve;

#[cfg(test)]
pub(super) use self::solve::BoardPlan;
use self::{check::FullCheck, solve::BoardSieve};
use super::common::{
    Check, Finished, Job, Kind, Needs, VisitOpenings, outcomes,
    ranked::{
        RankedTable,
        openings::{self, Openings},
        sample, tally,
    },
    seconds_by_sample,
};
use crate::{
    file::{Container, Spec},
    run::{Estimate, Result, Run, cluster::Link},
    shape::Ranker,
};

pub(crate) struct BoardKind;

impl Kind for BoardKind {
    type Table = RankedTable;

    fn needs(spec: Spec, run: &Run) -> Result<Needs> {
        outcomes::needs::<BoardSieve>(spec, run)
    }

    fn seconds(spec: Spec, needs: &Needs, run: &Run) -> Result<f64> {
        seconds_by_sample::<Self>(spec, needs.work, spec.shape.growing(), run)
    }

    fn share_done(spec: Spec, start: &Container, _run: &Run) -> Result<f64> {
        outcomes::share_done(start, Ranker::new(spec.board())?.positions())
    }

    fn generate(job: &Job<'_, RankedTable>) -> Result<Finished> {
        outcomes::generate::<BoardSieve, _>(job)
    }

    fn open(container: Container, _run: &Run) -> Result<RankedTable> {
        RankedTable::new(container)
    }

    fn check(table: &RankedTable, check: Check, run: &Run) -> Result<u64> {
        match check {
            Check::Full => FullCheck::new(table, run)?.check(table, run).map(|()| table.positions() - 1),
            Check::Sample => tally::check(table, run).and_then(|()| sample::check(table, run)),
        }
    }

    fn estimate_check(table: &RankedTable, check: Check, run: &Run) -> Result<Estimate> {
        if check == Check::Sample {
            return sample::estimate(table, run);
        }
        match FullCheck::new(table, run) {
            Ok(full) => full.estimate(table, run),
            Err(refusal) => {
                let run = run.with_memory(FullCheck::least_budget(table, run));
                Ok(FullCheck::new(table, &run)?.estimate(table, &run)?.refused_by(Some(refusal)))
            }
        }
    }

    fn for_each_opening(spec: Spec, run: &Run, visit: &mut VisitOpenings<'_>) -> Result<()> {
        let ranker = Ranker::new(spec.board())?;
        let mut found = Openings::new(spec.board());
        outcomes::for_each_sifted::<BoardSieve>(spec, run, &mut |_, ranks| {
            found.extend(openings::among(&ranker, ranks))
        })?;
        found.for_each(visit)
    }

    fn follow(spec: Spec, is_for_openings: bool, link: &mut Link, run: &Run) -> Result<()> {
        outcomes::follow::<BoardSieve>(spec, is_for_openings, link, run)
    }
}
