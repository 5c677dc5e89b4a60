//! Checks every position of an outcome table by the rules.
//!
//! A table is right exactly when the parents of its P-positions are its N-positions. A bite leaves
//! a *notch*: a run of equal rows under a longer one, or under the board's edge. The parents are
//! the ways to fill one notch, and they all keep the rows above and below it.
//!
//! ```text
//! # # # # # a a      5,2,2,0 on a 4x7 board has three notches
//! # # b b b
//! # # b b b
//! c c
//! ```
//!
//! A *block* is all the diagrams under some upper rows. The check goes down the rows of a block,
//! and each row keeps, as a set, the lower rows of the P-positions that have a notch in it. Once
//! the row is longer than their notch, that set marks parents by a plain offset of ranks. A notch
//! that takes in the next row too is *open*, and is handed down to it. A *leaf* is a block so small
//! that a table lists the parents of each of its diagrams.
//!
//! Nothing here depends on an earlier verdict, so *sections* of the ranks are checked in any order.
//! Each reads from the table the P-positions that a move in its top rows reaches.

mod bits;
mod estimate;
mod leaves;
mod lists;
mod piece;
mod sections;
#[cfg(test)]
mod tests;
mod two_rows;
mod walk;

use std::{
    iter::successors,
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use self::{
    leaves::LeafParents,
    sections::{Limits, Section},
    walk::{Shared, Workspace},
};
use crate::{
    file::Tally,
    kinds::common::{
        checks::breaks_the_rules,
        ranked::{RankedTable, sample::position_at, tally},
    },
    run::{Error, Result, Run},
    shape::{Outcome, Ranker},
    sweep::in_one_layer,
};

/// A piece's sets then fit the second-level cache.
const PIECE_RANKS: u64 = 1 << 19;
/// Each section reads much of what is before it, so there are only enough to even out the workers.
const SECTIONS_PER_WORKER: u64 = 3;
/// Workers that cannot run at once would only add to the reading.
const WORKERS_PER_CORE: usize = 4;
/// The system clears each page before its first use.
const CHECKS_PER_FRESH_BYTE: u64 = 3;
const MOST_SECTIONS: usize = 1 << 16;
const SECTION_BYTES: u64 = 192;
/// What the check may take whatever the budget, as the program itself is larger.
const LEAST_BUDGET: u64 = 4 << 20;
/// A worker's stack and its unpacking.
const WORKER_BYTES: u64 = 256 << 10;

/// A full check, fitted to the threads and the memory budget.
pub(super) struct FullCheck {
    limits: Limits,
    /// None for one or two rows.
    sections: Vec<Section>,
    workers: usize,
}

impl FullCheck {
    /// Refuses a table that the budget is too small for.
    pub fn new(table: &RankedTable, run: &Run) -> Result<Self> {
        let job = format!("a full check of {}", table.container().spec().board());
        Self::of_table(table, run, run.memory())
            .ok_or_else(|| Error::memory(job, Self::least_budget(table, run), run.memory()))
    }

    /// To within a factor of two, where that of `run` is too small.
    pub fn least_budget(table: &RankedTable, run: &Run) -> u64 {
        let mut budgets = successors(Some(run.memory().max(LEAST_BUDGET)), |budget| budget.checked_mul(2));
        budgets.find(|&budget| Self::of_table(table, run, budget).is_some()).unwrap_or(u64::MAX)
    }

    fn of_table(table: &RankedTable, run: &Run, budget: u64) -> Option<Self> {
        let budget = budget.saturating_sub(table.container().index_bytes()).max(LEAST_BUDGET);
        let threads = run.threads().min(WORKERS_PER_CORE * run.at_once(run.threads()) as usize);
        Self::within(table.ranker(), threads, budget)
    }

    /// Workers with less memory read more of the table, but wait less for memory. This takes the
    /// number of workers and the part of the budget that should end first.
    fn within(ranker: &Ranker, threads: usize, budget: u64) -> Option<Self> {
        let crews = successors(Some(threads), |&workers| (workers > 1).then(|| workers * 2 / 3));
        let best_for = |workers| {
            let mut best = Self::for_workers(ranker, workers, budget)?;
            while let Some(leaner) = Self::for_workers(ranker, workers, best.bytes(ranker).min(budget) / 2)
                && leaner.span(ranker) < best.span(ranker)
            {
                best = leaner;
            }
            Some(best)
        };
        crews.filter_map(best_for).min_by_key(|check| (check.span(ranker), check.workers))
    }

    fn for_workers(ranker: &Ranker, workers: usize, budget: u64) -> Option<Self> {
        let sections = MOST_SECTIONS.min((budget / 4 / SECTION_BYTES) as usize);
        let shares = if workers == 1 { 1 } else { workers as u64 * SECTIONS_PER_WORKER };
        let section_ranks = (ranker.positions() / shares).max(PIECE_RANKS);
        let piece_ranks = PIECE_RANKS.min(budget / workers as u64 / 16);
        let limits = Limits { piece_ranks, section_ranks, section_bytes: 0, sections, keeps_blocks: true };
        if ranker.rows() <= 2 {
            return Some(Self { limits, sections: Vec::new(), workers: 1 });
        }
        let share = budget.checked_sub(shared_bytes(ranker, sections))? / workers as u64;
        let room = share.checked_sub(piece_bytes(ranker, &limits))?;
        // A worker keeps its largest sets beside the lists of other sections, so all the room may be too much.
        let mut tries =
            [true, false].into_iter().flat_map(|keeps| [room, room - room / 8, room / 2].map(|bytes| (bytes, keeps)));
        tries.find_map(|(section_bytes, keeps_blocks)| {
            let limits = Limits { section_bytes, keeps_blocks, ..limits };
            let sections = limits.cut(ranker)?;
            let check = Self { limits, workers: workers.min(sections.len()), sections };
            (check.bytes(ranker) <= budget).then_some(check)
        })
    }

    /// The most memory that a section takes for its sets, and the most for its lists.
    fn section_bytes(&self, ranker: &Ranker) -> [u64; 2] {
        let bytes = self.sections.iter().map(|section| section.bytes(ranker, &self.limits));
        bytes.fold([0, 0], |most, bytes| [most[0].max(bytes[0]), most[1].max(bytes[1])])
    }

    /// The most that it allocates.
    fn bytes(&self, ranker: &Ranker) -> u64 {
        if self.sections.is_empty() {
            return WORKER_BYTES;
        }
        let each = self.section_bytes(ranker).iter().sum::<u64>() + piece_bytes(ranker, &self.limits);
        shared_bytes(ranker, self.sections.len()) + self.workers as u64 * each
    }

    /// The work of the busiest worker, with that of getting its memory.
    fn span(&self, ranker: &Ranker) -> u64 {
        let works = self.sections.iter().map(|section| section.work(ranker, &self.limits));
        let all = works.clone().fold(CHECKS_PER_FRESH_BYTE * self.bytes(ranker), u64::saturating_add);
        (all / self.workers as u64).max(works.max().unwrap_or(0))
    }

    /// Checks the count and the digest too. A failure names the wrong position of least rank.
    pub fn check(&self, table: &RankedTable, run: &Run) -> Result<()> {
        self.first_wrong(table, run)?.map_or(Ok(()), |rank| Err(wrong_position(table, rank)))
    }

    fn first_wrong(&self, table: &RankedTable, run: &Run) -> Result<Option<u64>> {
        let ranker = table.ranker();
        let stage = "checking every position";
        if self.sections.is_empty() {
            tally::check(table, run)?;
            run.observer().begin(stage, table.container().blocks() as u64);
            return two_rows::first_wrong(table, run);
        }
        let leaves = LeafParents::of_every_height(ranker, self.limits.piece_ranks);
        let shared = Shared { table, leaves: &leaves, limits: &self.limits, run };
        let [set_bytes, _] = self.section_bytes(ranker);
        let tallies: Vec<OnceLock<Tally>> = self.sections.iter().map(|_| OnceLock::new()).collect();
        let wrong = AtomicU64::new(u64::MAX);
        let check_section = |task: usize, workspace: &mut Workspace| {
            // The last sections take longest, so they go first.
            let index = self.sections.len() - 1 - task;
            let section = &self.sections[index];
            let ranks = section.places(ranker).end - section.places(ranker).start;
            let work = section.work(ranker, &self.limits);
            let mut checked = 0;
            let mut told = 0;
            let mut progress = |more: u64| {
                checked += u128::from(more);
                let done = (checked * u128::from(work) / u128::from(ranks)) as u64;
                if done - told >= PIECE_RANKS << 4 || done == work {
                    run.observer().advance(done - told);
                    told = done;
                }
            };
            match walk::check(shared, section, workspace, &mut progress)? {
                Ok(tally) => drop(tallies[index].set(tally)),
                Err(rank) => drop(wrong.fetch_min(rank, Relaxed)),
            }
            Ok(())
        };
        let works = self.sections.iter().map(|section| section.work(ranker, &self.limits));
        run.observer().begin(stage, works.fold(0, u64::saturating_add));
        in_one_layer(
            run,
            self.workers,
            self.sections.len(),
            || Workspace::new(shared, set_bytes as usize),
            check_section,
        )?;
        match wrong.into_inner() {
            u64::MAX => {
                let tally = tallies.iter().filter_map(OnceLock::get).copied().fold(Tally::default(), Tally::merge);
                tally::compare(table, tally).map(|()| None)
            }
            rank => Ok(Some(rank)),
        }
    }
}

fn wrong_position(table: &RankedTable, rank: u64) -> Error {
    let error = || {
        let stored = Outcome::from_is_p(table.cursor().is_p(rank)?);
        Ok(breaks_the_rules(table.container(), &position_at(table, rank)?, stored))
    };
    error().unwrap_or_else(|unreadable| unreadable)
}

/// What is allocated once for all workers.
fn shared_bytes(ranker: &Ranker, sections: usize) -> u64 {
    ((ranker.rows() + 1) * LeafParents::BYTES) as u64 + sections as u64 * SECTION_BYTES
}

/// What a worker needs for a piece, whose P-positions are under one in thirty-two.
fn piece_bytes(ranker: &Ranker, limits: &Limits) -> u64 {
    8 * limits.piece_words(ranker) as u64 + limits.piece_ranks / 4 + WORKER_BYTES
}
