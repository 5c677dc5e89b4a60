//! The proved period of every tail, under two rows of any length. docs/tails.md gives the method.

mod check;
mod codec;
mod generate;
mod infinite;
mod long_rows;
mod offsets;
mod query;
mod solve;
mod terms;
#[cfg(test)]
mod testing;
mod within;

use self::generate::Plan;
pub(crate) use self::{
    generate::{for_each_tail, infinite_rows},
    long_rows::LongRows,
    within::TailsWithin,
};
pub use self::{infinite::InfiniteRows, query::TailTable};
use super::common::{Check, Finished, Job, Kind, Needs, seconds_by_sample};
use crate::{
    file::{Container, Spec},
    run::{Estimate, Result, Run},
    shape::Shape,
};

pub(crate) struct TailKind;

impl Kind for TailKind {
    type Table = TailTable;

    fn needs(spec: Spec, run: &Run) -> Result<Needs> {
        Plan::new(spec)?.needs(run)
    }

    fn seconds(spec: Spec, needs: &Needs, run: &Run) -> Result<f64> {
        /// More values would make even the shortest tails a long sample.
        const SAMPLE_VALUE: u32 = 150;
        let sample = Spec { max_value: spec.max_value.map(|value| value.min(SAMPLE_VALUE)), ..spec };
        seconds_by_sample::<Self>(sample, needs.work, spec.shape.growing_from(Shape::board(spec.shape.rows(), 1)?), run)
    }

    fn share_done(spec: Spec, start: &Container, _run: &Run) -> Result<f64> {
        Plan::new(spec)?.share_done(start)
    }

    fn generate(job: &Job<'_, TailTable>) -> Result<Finished> {
        generate::generate(job)
    }

    fn open(container: Container, run: &Run) -> Result<TailTable> {
        TailTable::new(container, run.clone())
    }

    fn check(table: &TailTable, check: Check, run: &Run) -> Result<u64> {
        check::check(table.stored(), check == Check::Full, run)
    }

    fn estimate_check(table: &TailTable, check: Check, run: &Run) -> Result<Estimate> {
        check::estimate(table.stored(), check == Check::Full, run)
    }
}
