//! Makes tables of three_rows.

use super::{Finished, Job};
use crate::run::{Error, Result};

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    Err(Error::limit(format!("{} is not built yet", job.spec)))
}

pub(super) fn for_each_opening(
    board: crate::Board,
    _run: &crate::run::Run,
    _visit: &mut crate::query::openings::VisitOpenings<'_>,
) -> Result<()> {
    Err(Error::limit(format!("{board} is not built yet")))
}
