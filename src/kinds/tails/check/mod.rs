//! Checks of a table of tails.

mod rules;
#[cfg(test)]
mod tests;

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    codec::{StoredTails, digest},
    offsets::Offsets,
    terms::Pair,
};
use crate::{
    kinds::common::checks::{stage, uneven_stage},
    run::{
        Estimate, Result, Run,
        pace::{seconds_for, timed},
    },
};

/// The pairs in a sample. Each has all its columns checked.
const SAMPLES: usize = 32;
/// What an unpacked pair takes besides its offsets. A worker's marks take no more for each child.
const BYTES_A_PAIR: u64 = 200;

/// Offsets past one byte are common once a tail's cells and a value come to this.
const HIGH_BYTES_FROM: u64 = 500;
/// Finding a child takes as long as so many columns of it.
const STARTING_COLUMNS: u64 = 100;

/// The pairs to check by the rules, and the memory for it.
struct TailCheck<'a> {
    stored: &'a StoredTails,
    pairs: Vec<Pair>,
    /// For each of those, its columns times its children, which its time follows.
    work: Vec<u64>,
    /// A place for each pair, if the check is full. One that is not kept is unpacked by each parent.
    kept: Vec<OnceLock<Arc<Offsets>>>,
    /// The bytes that may still be kept.
    room: AtomicU64,
    has_room_for_all: bool,
    memory_bytes: u64,
    /// With as many workers as the budget has room for.
    run: Run,
}

impl<'a> TailCheck<'a> {
    /// Each call draws another sample.
    fn new(stored: &'a StoredTails, full: bool, run: &Run) -> Result<Self> {
        let all = 0..stored.count();
        let chosen = if full { all.clone().collect() } else { fastrand::choose_multiple(all.clone(), SAMPLES) };
        let pairs = Vec::from_iter(chosen.into_iter().map(|index| stored.pair(index)));
        let length = |index| Ok(stored.lengths(stored.pair(index))?.iter().sum::<usize>() as u64);
        let lengths = all.map(length).collect::<Result<Vec<_>>>()?;
        let has_high_bytes = stored.tails.cells() + stored.end().value as u64 >= HIGH_BYTES_FROM;
        let bytes = Vec::from_iter(lengths.iter().map(|length| (length << u8::from(has_high_bytes)) + BYTES_A_PAIR));
        let mut work = Vec::with_capacity(pairs.len());
        let mut largest_family = 0;
        for &pair in &pairs {
            let family = Vec::from_iter(rules::children(&stored.tails, pair).into_iter().chain([pair]));
            let family_bytes = family.iter().map(|&member| bytes[stored.index(member)] + BYTES_A_PAIR).sum();
            largest_family = largest_family.max(family_bytes);
            work.push((lengths[stored.index(pair)] + STARTING_COLUMNS) * family.len() as u64);
        }
        let unpacking = 4 * lengths.iter().max().unwrap_or(&0);
        let worker = largest_family + unpacking + BYTES_A_PAIR;
        let run = run.at_most((run.memory() / worker) as usize);
        let workers = worker * run.threads() as u64;
        let whole = bytes.iter().sum::<u64>();
        let room = if full { (run.memory() / 4 * 3).saturating_sub(workers) } else { 0 };
        let kept = vec![OnceLock::new(); if full { stored.count() } else { 0 }];
        let memory_bytes = workers + whole.min(room);
        Ok(Self { stored, pairs, work, kept, room: room.into(), has_room_for_all: whole <= room, memory_bytes, run })
    }

    fn read(&self, pair: Pair) -> Result<Arc<Offsets>> {
        let place = self.kept.get(self.stored.index(pair));
        if let Some(offsets) = place.and_then(OnceLock::get) {
            return Ok(offsets.clone());
        }
        let offsets = Arc::new(self.stored.offsets(pair)?);
        let take_room = |room: u64| room.checked_sub(offsets.bytes() + BYTES_A_PAIR / 2);
        let place = place.filter(|_| self.room.fetch_update(Relaxed, Relaxed, take_room).is_ok());
        Ok(place.map_or(&offsets, |place| place.get_or_init(|| offsets.clone())).clone())
    }

    fn by_the_rules(&self, index: usize) -> Result<u64> {
        rules::check(self.stored, &|pair| self.read(pair), self.pairs[index], &self.run)
    }
}

pub(super) fn estimate(stored: &StoredTails, full: bool, run: &Run) -> Result<Estimate> {
    let check = TailCheck::new(stored, full, run)?;
    let ends = Vec::from_iter(check.work.iter().scan(0, |sum, work| {
        *sum += work;
        Some(*sum)
    }));
    let total = ends[ends.len() - 1];
    let mut sampled = Vec::new();
    // Each sample is of a pair that is drawn by its share of the work, and tells the pace of all.
    seconds_for(SAMPLES, |sample| {
        let index = ends.partition_point(|&end| end <= total / SAMPLES as u64 * sample as u64);
        if check.has_room_for_all {
            // A kept pair is unpacked once for all its parents.
            rules::children(&stored.tails, check.pairs[index])
                .into_iter()
                .try_for_each(|child| check.read(child).map(drop))?;
        }
        let seconds = || timed(|| check.by_the_rules(index)).map(|(seconds, _)| seconds);
        sampled.push(seconds()?.min(seconds()?) / check.work[index] as f64);
        Ok(())
    })?;
    let pace = sampled.iter().sum::<f64>() / sampled.len() as f64;
    let seconds = pace * total as f64 / run.at_once(check.run.threads());
    Ok(Estimate::new(seconds, check.memory_bytes, 0).within_memory("the check", run.memory()))
}

/// Checks the structure of every block and the digest, and then each pair, or a sample of them, by the rules. Returns
/// how many columns that took, each with one position or none.
pub(super) fn check(stored: &StoredTails, full: bool, run: &Run) -> Result<u64> {
    let check = TailCheck::new(stored, full, run)?;
    run.require_memory("the check", check.memory_bytes)?;
    let digest_of = |index| Ok(digest(stored.pair(index), &*check.read(stored.pair(index))?));
    let sum = stage(&check.run, "checking the digest", stored.count(), digest_of)?;
    if sum != stored.container.totals().extra_digest {
        return Err(stored.container.damaged("its tails do not have the digest in its header"));
    }
    let name = if full { "checking the recurrence" } else { "checking a sample" };
    uneven_stage(&check.run, name, check.pairs.len(), &|index| check.work[index], &|index| check.by_the_rules(index))
}
