//! The outcome or the Grundy value of every position of at most so many cells. docs/cells.md has the method.

mod check;
mod counts;
mod earlier;
mod generate;
mod query;
mod solve;
mod translation;

pub(crate) use self::{
    counts::{histograms_of_table, solve_histograms},
    query::CellTable,
};
use super::common::{Check, Finished, Job, Kind, Needs, ranked::tally, seconds_by_sample};
use crate::{
    file::{Container, Spec, Values},
    run::{Estimate, Result, Run},
    shape::Shape,
};

/// The cells that a sample starts at. Smaller ones take their time in other ways.
const LEAST_SAMPLE: u64 = 40;

pub(crate) struct CellKind;

impl Kind for CellKind {
    type Table = CellTable;

    fn needs(spec: Spec, run: &Run) -> Result<Needs> {
        solve::CellPlan::new(spec, run).map(|plan| plan.needs())
    }

    fn seconds(spec: Spec, needs: &Needs, run: &Run) -> Result<f64> {
        let most = spec.shape.rows();
        let smaller = (LEAST_SAMPLE.min(most)..=most).filter_map(|cells| Shape::by_cells(cells).ok());
        seconds_by_sample::<Self>(spec, needs.work, smaller, run)
    }

    fn share_done(spec: Spec, start: &Container, _run: &Run) -> Result<f64> {
        generate::share_done(spec, start)
    }

    fn generate(job: &Job<'_, CellTable>) -> Result<Finished> {
        generate::generate(job)
    }

    fn open(container: Container, _run: &Run) -> Result<CellTable> {
        CellTable::new(container)
    }

    fn check(table: &CellTable, check: Check, run: &Run) -> Result<u64> {
        tally::check(table.ranked(), run)?;
        if table.ranked().container().spec().values == Values::Grundy {
            tally::check_values(table.ranked(), run)?;
        }
        check::check(table, check, run)
    }

    fn estimate_check(table: &CellTable, check: Check, run: &Run) -> Result<Estimate> {
        let sample = |shape, run: &Run| {
            let spec = Spec { shape, ..table.ranked().container().spec() };
            Self::open(Self::generate(&Job::temporary(spec, run))?.container, run)
        };
        check::estimate(table, check, sample, run)
    }
}
