//! A sweep that stores no table, and keeps only the P-positions that an opening leaves.

use std::{env, sync::Mutex};

use super::{
    announce,
    sinks::{into_inner, lock},
};
use crate::{
    position::{Board, Ranker},
    query::openings::{self, Opening, Openings, VisitOpenings},
    run::{Result, Run},
    solve::sieve::{Plan, Profile, Sink, sweep},
    table::{Engine, Layout, Spec, TableWriter, Tally, Values},
};

/// What a sweep that stores no table still learns.
pub struct Survey {
    /// The count and digest of the P-positions.
    pub tally: Tally,
    /// The times of the tasks.
    pub profile: Profile,
    /// The openings of every board within the planned one.
    pub openings: Openings,
}

/// Sweeps `board` by `plan`, and keeps only its openings, count and digest.
pub fn survey(board: Board, plan: &Plan, run: &Run) -> Result<Survey> {
    let spec = Spec { board, engine: Engine::Sieve, values: Values::Outcome, layout: Layout::Compressed };
    TableWriter::temporary(spec)?.require_disk(plan.scratch_bytes)?;
    announce(board, plan, 0, run);
    let sink = OpeningsSink { ranker: plan.ranker(), found: Mutex::new((Openings::new(board), Tally::default())) };
    let profile = sweep(plan, None, &sink, &env::temp_dir(), run)?;
    let (openings, tally) = into_inner(sink.found);
    Ok(Survey { tally, profile, openings })
}

pub(crate) fn for_each_opening(board: Board, run: &Run, visit: &mut VisitOpenings<'_>) -> Result<()> {
    survey(board, &Plan::new(board, run.threads(), run.memory())?, run)?.openings.for_each(visit)
}

struct OpeningsSink<'a> {
    ranker: &'a Ranker,
    found: Mutex<(Openings, Tally)>,
}

impl Sink for OpeningsSink<'_> {
    type Part = (Vec<Opening>, Tally);

    fn prepare(&self, _number: usize, ranks: &[u64]) -> Result<Self::Part> {
        Ok((openings::among(self.ranker, ranks), Tally::of(ranks)))
    }

    fn commit(&self, (more, part): Self::Part) -> Result<()> {
        let (openings, tally) = &mut *lock(&self.found);
        *tally = tally.merge(part);
        openings.extend(more);
        Ok(())
    }
}
