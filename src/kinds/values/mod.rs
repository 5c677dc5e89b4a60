//! The depth or the Grundy value of every position of a board. Its queries are those of any ranked table.

mod beneath;
mod check;
mod generate;
mod solve;

pub(crate) use self::beneath::Outline;
use super::common::{
    Check, Finished, Job, Kind, Needs,
    ranked::{RankedTable, codec, tally},
    seconds_by_sample,
};
use crate::{
    file::{Container, Spec},
    run::{Estimate, Result, Run},
    shape::Ranker,
};

/// The engine builds large tables before it solves anything, so a sample needs at least so many positions.
const LEAST_SAMPLE: u64 = 10_000_000;

pub(crate) struct ValueKind;

impl Kind for ValueKind {
    type Table = RankedTable;

    fn needs(spec: Spec, run: &Run) -> Result<Needs> {
        generate::plan(spec, run).map(|(_, needs)| needs)
    }

    fn seconds(spec: Spec, needs: &Needs, run: &Run) -> Result<f64> {
        let is_large = |&board: &_| {
            board == spec.shape.rising() || Ranker::new(board).is_ok_and(|it| it.positions() >= LEAST_SAMPLE)
        };
        seconds_by_sample::<Self>(spec, needs.work, spec.shape.growing().filter(is_large), run)
    }

    fn share_done(spec: Spec, start: &Container, _run: &Run) -> Result<f64> {
        Ok(start.key(start.blocks() - 1) as f64 / Ranker::new(spec.shape)?.positions() as f64)
    }

    fn generate(job: &Job<'_, RankedTable>) -> Result<Finished> {
        generate::generate(job)
    }

    fn open(container: Container, _run: &Run) -> Result<RankedTable> {
        Ok(RankedTable::new(container)?.with_values(codec::decode))
    }

    fn check(table: &RankedTable, check: Check, run: &Run) -> Result<u64> {
        tally::check(table, run)?;
        tally::check_values(table, run)?;
        check::check(table, check == Check::Full, run)
    }

    fn estimate_check(table: &RankedTable, check: Check, run: &Run) -> Result<Estimate> {
        // It reads the table a second time, for the digest of the values.
        let reading = Estimate::new(table.seconds_to_unpack()? / run.at_once(table.container().blocks()), 0, 0);
        Ok(reading.then(check::estimate(table, check == Check::Full, run)?))
    }
}
