//! The outcome of every position of a box, by its own sieve; and with no table, their depths and Grundy values.

mod beneath;
mod check;
mod estimate;
mod outline;
mod query;
mod sieve;
mod solve;
mod values;

pub(crate) use self::{beneath::BoxOutcomes, outline::BoxOutline, values::BoxValues};
use self::{
    query::{
        BoxTable,
        openings::{OpeningSearch, by_box},
    },
    solve::BoxPlan,
};
use super::common::{Check, Finished, Job, Kind, Needs, VisitOpenings, outcomes, ranked::tally};
use crate::{
    file::{Container, Spec},
    run::{Estimate, Result, Run, cluster::Link},
    shape::boxes::BoxRanker,
};

pub(crate) struct BoxKind;

impl Kind for BoxKind {
    type Table = BoxTable;

    fn needs(spec: Spec, run: &Run) -> Result<Needs> {
        outcomes::needs::<BoxPlan>(spec, run)
    }

    fn seconds(spec: Spec, needs: &Needs, run: &Run) -> Result<f64> {
        estimate::seconds_for_work(spec.shape, needs.work, run)
    }

    fn share_done(spec: Spec, start: &Container, run: &Run) -> Result<f64> {
        outcomes::share_done(start, BoxRanker::within(spec.shape, || run.memory())?.positions())
    }

    fn generate(job: &Job<'_, BoxTable>) -> Result<Finished> {
        outcomes::generate::<BoxPlan, _>(job)
    }

    fn open(container: Container, run: &Run) -> Result<BoxTable> {
        BoxTable::new(container, run)
    }

    fn check(table: &BoxTable, check: Check, run: &Run) -> Result<u64> {
        tally::check(table.ranked(), run)?;
        check::check(table, check == Check::Full, run)
    }

    fn estimate_check(table: &BoxTable, check: Check, run: &Run) -> Result<Estimate> {
        let sample = |run: &Run| {
            let spec = Spec { shape: estimate::sample_of(table.shape()), ..table.ranked().container().spec() };
            Self::open(Self::generate(&Job::temporary(spec, run))?.container, run)
        };
        check::estimate(table, check == Check::Full, sample, run)
    }

    fn for_each_opening(spec: Spec, run: &Run, visit: &mut VisitOpenings<'_>) -> Result<()> {
        let mut found = Vec::new();
        outcomes::for_each_sifted(spec, run, &mut |plan: &BoxPlan, ranks| {
            let mut search = OpeningSearch::new(&plan.ranker);
            found.extend(ranks.iter().filter_map(|&rank| search.examine(rank).0));
        })?;
        for (shape, moves) in by_box(spec.shape, found) {
            run.check_cancelled()?;
            visit(shape, &moves)?;
        }
        Ok(())
    }

    fn follow(spec: Spec, is_for_openings: bool, link: &mut Link, run: &Run) -> Result<()> {
        outcomes::follow::<BoxPlan>(spec, is_for_openings, link, run)
    }
}
