//! Chooses the engine for a kind of table.

use super::{Finished, Job, Needs, outcomes, tails, three_rows, values};
use crate::{
    run::{Result, Run},
    table::{Engine, Spec, Values},
};

/// Allocates and writes nothing, but is refused as the job would be.
pub(super) fn needs(spec: Spec, run: &Run) -> Result<Needs> {
    match (spec.engine, spec.values) {
        (Engine::ThreeRows, _) => three_rows::needs(spec.board, run),
        (Engine::Tails, _) => tails::needs(spec.board, run),
        (Engine::Sieve, Values::Outcome) | (Engine::Box, _) => outcomes::needs(spec, run),
        (Engine::Sieve, _) => values::needs(spec, run),
    }
}

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    match (job.spec.engine, job.spec.values) {
        (Engine::ThreeRows, _) => three_rows::generate(job),
        (Engine::Tails, _) => tails::generate(job),
        (Engine::Sieve, Values::Outcome) | (Engine::Box, _) => outcomes::generate(job),
        (Engine::Sieve, _) => values::generate(job),
    }
}
