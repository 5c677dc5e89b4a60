//! Every row of three-row Chomp up to some length, with its proved ending. docs/three-rows.md gives the method.

mod check;
mod codec;
mod counts;
mod distances;
mod generate;
mod query;
mod solve;
mod terms;

use self::{
    codec::Index,
    query::OpeningFinder,
    solve::{cells_before, time_left},
};
pub(crate) use self::{
    counts::count_p_positions,
    generate::{for_each_row, measure_distances, seconds_for_distances},
    query::estimate_replays,
    terms::last_row,
};
pub use self::{
    distances::{Distances, Extreme, LoserLine, Spread},
    query::ThreeRowTable,
};
use super::common::{Check, Finished, Job, Kind, Needs, VisitOpenings};
use crate::{
    file::{Container, Spec},
    run::{Estimate, Result, Run},
    shape::{Move, Shape},
};

pub(crate) struct ThreeRowKind;

impl Kind for ThreeRowKind {
    type Table = ThreeRowTable;

    fn needs(spec: Spec, run: &Run) -> Result<Needs> {
        generate::needs(spec.shape, run)
    }

    fn seconds(spec: Spec, _needs: &Needs, run: &Run) -> Result<f64> {
        Ok(time_left(0, last_row(spec.shape)?, &run.for_sample()?)?.as_secs_f64())
    }

    fn share_done(spec: Spec, start: &Container, _run: &Run) -> Result<f64> {
        let rows = last_row(spec.shape)?;
        let own_rows = last_row(start.spec().shape)?;
        let column = Index::read(start, own_rows)?.checkpoints.last().map_or(0, |checkpoint| checkpoint.column);
        // Two tables are alike only until one of them lacks a row that the other has.
        let column = if rows == own_rows { column } else { column.min(rows.min(own_rows)) };
        Ok(cells_before(column, rows) as f64 / cells_before(u32::MAX, rows).max(1) as f64)
    }

    fn generate(job: &Job<'_, ThreeRowTable>) -> Result<Finished> {
        job.run.announce_alone(job.spec.shape);
        generate::generate(job)
    }

    fn open(container: Container, run: &Run) -> Result<ThreeRowTable> {
        ThreeRowTable::new(container, run.clone())
    }

    fn check(table: &ThreeRowTable, check: Check, run: &Run) -> Result<u64> {
        check::check(table, check == Check::Full, run)
    }

    fn estimate_check(table: &ThreeRowTable, check: Check, run: &Run) -> Result<Estimate> {
        check::estimate(table, check == Check::Full, run)
    }

    fn for_each_opening(spec: Spec, run: &Run, visit: &mut VisitOpenings<'_>) -> Result<()> {
        run.announce_alone(spec.shape);
        let mut finder = OpeningFinder::new(spec.shape);
        let mut visit = |found: Result<(Shape, Vec<Move>)>| found.and_then(|(board, moves)| visit(board, &moves));
        let horizon = for_each_row(spec.shape, None, run, &mut |row| visit(finder.add(row)))?;
        std::iter::from_fn(|| finder.next_before(horizon)).try_for_each(visit)
    }
}
