//! What is particular to boxes: their openings with no table kept, and the sample that an estimate solves.

use std::sync::Mutex;

use super::{
    Generator, Job, estimate,
    outcomes::{self, Keeps, OutcomePlan},
};
use crate::{
    position::boxes::{BoxRanker, Cell, Sides},
    query::boxes::openings::{BoxOpening, OpeningSearch, by_box},
    run::{Result, Run, pace::timed, temporary_folder},
    solve::{
        boxes::expected_p_positions,
        sink::{Sink, into_inner, lock},
    },
    table::{Container, TableWriter},
};

/// The most P-positions of a sample, which take about a tenth of a second.
const SAMPLE_P_POSITIONS: f64 = 1.2e6;

/// A sweep that keeps only the P-positions that an opening leaves.
pub(super) fn openings(sides: Sides, run: &Run) -> Result<impl Iterator<Item = (Sides, Vec<Cell>)>> {
    let spec = Generator::for_box(sides).spec()?;
    let (plan, ranker) = (OutcomePlan::new(spec, run)?, &BoxRanker::new(sides)?);
    TableWriter::temporary(spec)?.require_disk(plan.needs().scratch_bytes)?;
    estimate::announce(spec, estimate::Destination::Visitor, &[], run);
    let sink = OpeningsSink { ranker, found: Mutex::default() };
    plan.sweep(None, &sink, Keeps::Openings, &temporary_folder(), run)?;
    Ok(by_box(sides, into_inner(sink.found)))
}

struct OpeningsSink<'a> {
    ranker: &'a BoxRanker,
    found: Mutex<Vec<BoxOpening>>,
}

impl Sink<u64> for OpeningsSink<'_> {
    type Part = Vec<BoxOpening>;

    fn prepare(&self, _number: usize, mut ranks: &[u64]) -> Result<Self::Part> {
        let mut search = OpeningSearch::new(self.ranker);
        while let Some(&rank) = ranks.first() {
            let next = search.examine(rank);
            ranks = &ranks[ranks.partition_point(|&rank| rank < next)..];
        }
        Ok(search.found)
    }

    fn commit(&self, parts: Vec<Self::Part>) -> Result<()> {
        lock(&self.found).extend(parts.into_iter().flatten());
        Ok(())
    }
}

/// The pace of this machine, in the unit of [`Needs::work`](super::Needs::work).
pub(super) fn seconds_for_a_unit(sides: Sides, run: &Run) -> Result<f64> {
    let spec = Generator::for_box(sample_of(sides)).spec()?;
    let (run, announce) = (&run.with_memory(u64::MAX), &|_: &[&Container]| {});
    let (seconds, _) =
        timed(|| outcomes::generate(&Job { spec, run, from: None, output: None, force: false, announce }))?;
    Ok(seconds / outcomes::needs(spec, run)?.work)
}

/// A box within `sides` that is quickly solved. Its short sides are the same if they can be.
pub(crate) fn sample_of(sides: Sides) -> Sides {
    let is_quick =
        |sample: &Sides| BoxRanker::new(*sample).is_ok_and(|it| expected_p_positions(&it) <= SAMPLE_P_POSITIONS);
    sides.rising().growing().take_while(is_quick).last().unwrap_or(sides)
}
