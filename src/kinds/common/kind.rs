use std::sync::Arc;

use super::{
    answers::{Stored, VisitOpenings},
    checks::Check,
    job::{Finished, Job, Needs},
};
use crate::{
    file::{Container, Spec},
    run::{
        Estimate, Result, Run,
        cluster::{Link, wire::garbled},
    },
};

/// One kind of table: how it is made, opened and checked.
pub(crate) trait Kind {
    /// The table when it is open, which answers the queries.
    type Table: Stored;

    /// What making the table takes. It allocates and writes nothing, but is refused as the job would be.
    fn needs(spec: Spec, run: &Run) -> Result<Needs>;

    /// How long one thread of this machine would take for a job with these `needs`.
    fn seconds(spec: Spec, needs: &Needs, run: &Run) -> Result<f64>;

    /// How much of the job's work is in the table or work file `start`, from 0 to 1.
    fn share_done(spec: Spec, start: &Container, run: &Run) -> Result<f64>;

    fn generate(job: &Job<'_, Self::Table>) -> Result<Finished>;

    fn open(container: Container, run: &Run) -> Result<Self::Table>;

    /// Checks the table's digests, and then its answers by the rules. Returns how many positions it checked. It shares
    /// nothing with the solver but ranks.
    fn check(table: &Self::Table, check: Check, run: &Run) -> Result<u64>;

    /// What [`Self::check`] takes, beyond reading the table once.
    fn estimate_check(table: &Self::Table, check: Check, run: &Run) -> Result<Estimate>;

    /// Visits what [`Stored::openings`] would list. A kind may do so with no table.
    fn for_each_opening(spec: Spec, run: &Run, visit: &mut VisitOpenings<'_>) -> Result<()> {
        let finished = Self::generate(&Job::temporary(spec, run))?;
        let table = Arc::new(Self::open(finished.container, run)?);
        for found in table.openings(run)? {
            let (shape, moves) = found?;
            visit(shape, &moves)?;
        }
        Ok(())
    }

    /// The part of a process that is not the first, in a sweep that the first has ordered.
    fn follow(_spec: Spec, _is_for_openings: bool, _link: &mut Link, _run: &Run) -> Result<()> {
        Err(garbled())
    }
}
