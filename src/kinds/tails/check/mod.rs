//! Checks of a table of tails.

mod rules;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use super::{
    codec::{StoredTails, digest},
    terms::Offsets,
};
use crate::{
    kinds::common::checks::{stage, uneven_stage},
    run::{Estimate, Result, Run, pace::seconds_for},
};

/// The tails in a sample. Each has all its columns checked.
const SAMPLES: usize = 32;
/// What an unpacked tail takes for each offset.
const BYTES_AN_OFFSET: u64 = 2;
/// What it takes besides. A worker's marks take no more for each child.
const BYTES_A_TAIL: u64 = 160;

/// The tails to check by the rules, and the memory for it.
struct TailCheck<'a> {
    stored: &'a StoredTails,
    ranks: Vec<usize>,
    /// For each of those, its bytes and its children's, which its time follows too.
    families: Vec<u64>,
    /// A place for each tail, if the check is full and half the budget holds them. Otherwise each parent unpacks it.
    kept: Vec<OnceLock<Arc<Offsets>>>,
    memory_bytes: u64,
    /// With as many workers as the budget has room for.
    run: Run,
}

impl<'a> TailCheck<'a> {
    /// Each call draws another sample.
    fn new(stored: &'a StoredTails, full: bool, run: &Run) -> Result<Self> {
        let all = 0..stored.count();
        let ranks = if full { all.clone().collect() } else { fastrand::choose_multiple(all.clone(), SAMPLES) };
        let bytes =
            all.map(|rank| Ok(BYTES_AN_OFFSET * stored.length(rank)? + BYTES_A_TAIL)).collect::<Result<Vec<_>>>()?;
        let family = |&rank: &usize| {
            let mut sum = bytes[rank];
            stored
                .tails
                .for_each_child(&stored.tails.rows(rank), rank, |_, _, child| sum += bytes[child] + BYTES_A_TAIL);
            sum
        };
        let unpacking = bytes.iter().copied().max().unwrap_or(0);
        let families = Vec::from_iter(ranks.iter().map(family));
        let worker = families.iter().max().unwrap_or(&0) + unpacking;
        let run = run.at_most((run.memory() / worker) as usize);
        let workers = worker * run.threads() as u64;
        let whole = bytes.iter().sum::<u64>();
        let keeps = full && whole + workers <= run.memory() / 2;
        let kept = vec![OnceLock::new(); if keeps { stored.count() } else { 0 }];
        Ok(Self { stored, ranks, families, kept, memory_bytes: workers + if keeps { whole } else { 0 }, run })
    }

    fn read(&self, rank: usize) -> Result<Arc<Offsets>> {
        let place = self.kept.get(rank);
        if let Some(offsets) = place.and_then(OnceLock::get) {
            return Ok(offsets.clone());
        }
        let offsets = Arc::new(self.stored.offsets(rank)?);
        Ok(place.map_or(&offsets, |place| place.get_or_init(|| offsets.clone())).clone())
    }

    fn by_the_rules(&self, index: usize) -> Result<u64> {
        rules::check(self.stored, &|rank| self.read(rank), self.ranks[index], &self.run)
    }
}

pub(super) fn estimate(stored: &StoredTails, full: bool, run: &Run) -> Result<Estimate> {
    let check = TailCheck::new(stored, full, run)?;
    // Where tails are kept, the first pass unpacks what the second reads.
    let timed = || seconds_for(check.ranks.len(), |index| check.by_the_rules(index));
    let seconds = timed()?.min(timed()?) / run.at_once(check.run.threads());
    Ok(Estimate::new(seconds, check.memory_bytes, 0).within_memory("the check", run.memory()))
}

/// Checks the structure of every block and the digest, and then each tail, or a sample of them, by the rules. Returns
/// how many columns that took, each with one P-position or none.
pub(super) fn check(stored: &StoredTails, full: bool, run: &Run) -> Result<u64> {
    let check = TailCheck::new(stored, full, run)?;
    run.require_memory("the check", check.memory_bytes)?;
    let sum = stage(&check.run, "checking the digest", stored.count(), |rank| Ok(digest(rank, &*check.read(rank)?)))?;
    if sum != stored.container.totals().extra_digest {
        return Err(stored.container.damaged("its tails do not have the digest in its header"));
    }
    let name = if full { "checking the recurrence" } else { "checking a sample" };
    uneven_stage(&check.run, name, check.ranks.len(), &|index| check.families[index], &|index| {
        check.by_the_rules(index)
    })
}
