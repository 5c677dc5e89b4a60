//! A sweep that stores no table, and keeps only the P-positions that an opening leaves.

use std::sync::Mutex;

use super::{Keeps, OutcomePlan};
use crate::{
    position::{Board, Ranker},
    query::openings::{self, Opening, Openings, VisitOpenings},
    run::{Result, Run, temporary_folder},
    solve::sink::{Sink, into_inner, lock},
    table::{Engine, Layout, Spec, TableWriter, Values},
};

pub(crate) fn for_each_opening(board: Board, run: &Run, visit: &mut VisitOpenings<'_>) -> Result<()> {
    let spec = Spec { board, sides: None, engine: Engine::Sieve, values: Values::Outcome, layout: Layout::Compressed };
    let (plan, ranker) = (OutcomePlan::new(spec, run)?, &Ranker::new(board)?);
    TableWriter::temporary(spec)?.require_disk(plan.needs().scratch_bytes)?;
    let sink = OpeningsSink { ranker, found: Mutex::new(Openings::new(board)) };
    plan.sweep(None, &sink, Keeps::Openings, &temporary_folder(), run)?;
    into_inner(sink.found).for_each(visit)
}

struct OpeningsSink<'a> {
    ranker: &'a Ranker,
    found: Mutex<Openings>,
}

impl Sink<u64> for OpeningsSink<'_> {
    type Part = Vec<Opening>;

    fn prepare(&self, _number: usize, ranks: &[u64]) -> Result<Self::Part> {
        Ok(openings::among(self.ranker, ranks))
    }

    fn commit(&self, parts: Vec<Self::Part>) -> Result<()> {
        parts.into_iter().for_each(|part| lock(&self.found).extend(part));
        Ok(())
    }
}
