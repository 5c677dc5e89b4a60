//! Checks of a table of tails.

mod rules;
#[cfg(test)]
mod tests;

use super::stage;
use crate::{
    run::{Estimate, Result, Run, pace::seconds_for},
    table::tails::{StoredTails, digest},
};

/// The tails in a sample. Each has all its columns checked.
const SAMPLES: usize = 32;
/// A worker holds each offset of a tail's children once, and unpacks one child at a time.
const BYTES_AN_OFFSET: (u64, u64) = (2, 2);
/// What it holds besides for each child: its marks, and its place.
const BYTES_A_CHILD: u64 = 192;

/// Each call draws another sample.
fn ranks(stored: &StoredTails, full: bool) -> Vec<usize> {
    if full { (0..stored.count()).collect() } else { fastrand::choose_multiple(0..stored.count(), SAMPLES) }
}

/// The most memory that one worker takes for any of these `ranks`.
fn worker_bytes(stored: &StoredTails, ranks: &[usize]) -> Result<u64> {
    let lengths = (0..stored.count()).map(|rank| stored.length(rank)).collect::<Result<Vec<_>>>()?;
    let bytes = |&rank: &usize| {
        let mut bytes = BYTES_AN_OFFSET.0 * lengths[rank];
        let add = |_, _, child: usize| bytes += BYTES_AN_OFFSET.0 * lengths[child] + BYTES_A_CHILD;
        stored.tails.for_each_child(&stored.tails.rows(rank), rank, add);
        bytes
    };
    let longest = lengths.iter().max().map_or(0, |longest| BYTES_AN_OFFSET.1 * longest);
    Ok(ranks.iter().map(bytes).max().unwrap_or(0) + longest + BYTES_A_CHILD)
}

/// The same with as many workers as the budget has room for.
fn affordable(run: &Run, worker_bytes: u64) -> Run {
    run.at_most((run.memory() / worker_bytes) as usize)
}

pub(super) fn estimate(stored: &StoredTails, full: bool, run: &Run) -> Result<Estimate> {
    let ranks = ranks(stored, full);
    let bytes = worker_bytes(stored, &ranks)?;
    let workers = affordable(run, bytes).threads();
    let seconds = seconds_for(ranks.len(), |index| rules::check(stored, ranks[index], run))?;
    Ok(Estimate::new(seconds / run.at_once(workers), bytes * workers as u64, 0)
        .within_memory("the check", run.memory()))
}

/// Checks the structure of every block and the digest, and then each tail, or a sample of them, by the rules. Returns
/// how many columns that took, each with one P-position or none.
pub(super) fn check(stored: &StoredTails, full: bool, run: &Run) -> Result<u64> {
    let ranks = ranks(stored, full);
    let bytes = worker_bytes(stored, &ranks)?;
    run.require_memory("the check", bytes)?;
    let run = &affordable(run, bytes);
    let sum = stage(run, "checking the digest", stored.count(), |rank| Ok(digest(rank, &stored.offsets(rank)?)))?;
    if sum != stored.container.totals().extra_digest {
        return Err(stored.container.damaged("its tails do not have the digest in its header"));
    }
    let name = if full { "checking the recurrence" } else { "checking a sample" };
    stage(run, name, ranks.len(), |index| rules::check(stored, ranks[index], run))
}
