//! Makes tables of values.

use super::{Finished, Job};
use crate::run::{Error, Result};

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    Err(Error::limit(format!("{} is not built yet", job.spec)))
}
