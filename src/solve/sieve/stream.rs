//! Tasks finish in any order. This puts their P ranks back in order, and cuts them into batches.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
    sync::Arc,
};

use super::tiling::TaskId;
use crate::run::Result;

/// The P ranks in every batch but the last: enough for a large write, and few enough for the cache.
pub const BATCH_RANKS: usize = 1 << 15;

/// Takes the P ranks of a board, in batches that do not depend on the plan, threads or CPU path.
pub trait Sink: Sync {
    /// What a batch becomes.
    type Part: Send;

    /// Digests batch `number`. Workers do this side by side, in any order.
    fn prepare(&self, number: usize, ranks: &[u64]) -> Result<Self::Part>;

    /// Takes the parts one at a time, in order.
    fn commit(&self, part: Self::Part) -> Result<()>;
}

/// The P ranks of a task, counted within their tiles as the kernel finds them.
pub(super) struct TaskRanks {
    pub in_tiles: Vec<u32>,
    /// For each tile that has any: its first rank, and where its part of the list ends.
    pub tiles: Vec<(u64, usize)>,
}

impl TaskRanks {
    fn append_to(&self, ranks: &mut Vec<u64>, mut range: Range<usize>) {
        let mut tiles = self.tiles[self.tiles.partition_point(|&(_, end)| end <= range.start)..].iter();
        while let (Some(&(start, end)), false) = (tiles.next(), range.is_empty()) {
            ranks.extend(self.in_tiles[range.start..end.min(range.end)].iter().map(|&rank| start + u64::from(rank)));
            range.start = end;
        }
    }
}

type Piece = (Arc<TaskRanks>, Range<usize>);

/// A batch, as pieces of the tasks' lists, so that it is copied only once the lock is released.
pub(super) struct Batch {
    pub number: usize,
    pieces: Vec<Piece>,
}

impl Batch {
    pub fn copy_to(self, ranks: &mut Vec<u64>) {
        ranks.clear();
        self.pieces.into_iter().for_each(|(list, range)| list.append_to(ranks, range));
    }
}

pub(super) struct Stream<P> {
    /// The first task that is not finished.
    pub frontier: TaskId,
    /// The ranks that are found and not yet committed.
    pub backlog: usize,
    end: TaskId,
    early: BTreeMap<TaskId, (TaskId, TaskRanks)>,
    ordered: VecDeque<Piece>,
    ordered_ranks: usize,
    batches_cut: usize,
    prepared: BTreeMap<usize, P>,
    batches_committed: usize,
}

impl<P> Stream<P> {
    /// A stream of the tasks before `end`.
    pub fn new(end: TaskId) -> Self {
        let (early, ordered, prepared) = Default::default();
        Self {
            frontier: 0,
            backlog: 0,
            end,
            early,
            ordered,
            ordered_ranks: 0,
            batches_cut: 0,
            prepared,
            batches_committed: 0,
        }
    }

    pub fn add(&mut self, task: TaskId, next_task: TaskId, ranks: TaskRanks) {
        self.backlog += ranks.in_tiles.len();
        self.early.insert(task, (next_task, ranks));
        while let Some((next_task, ranks)) = self.early.remove(&self.frontier) {
            let count = ranks.in_tiles.len();
            (self.frontier, self.ordered_ranks) = (next_task, self.ordered_ranks + count);
            self.ordered.extend((count > 0).then(|| (Arc::new(ranks), 0..count)));
        }
    }

    pub fn has_batch(&self) -> bool {
        self.ordered_ranks >= if self.frontier == self.end { 1 } else { BATCH_RANKS }
    }

    pub fn take_batch(&mut self) -> Option<Batch> {
        if !self.has_batch() {
            return None;
        }
        let (mut pieces, mut wanted) = (Vec::new(), BATCH_RANKS);
        while let (Some((list, range)), 1..) = (self.ordered.front_mut(), wanted) {
            let taken = wanted.min(range.len());
            pieces.push((list.clone(), range.start..range.start + taken));
            (range.start, wanted, self.ordered_ranks) =
                (range.start + taken, wanted - taken, self.ordered_ranks - taken);
            if range.start == range.end {
                self.ordered.pop_front();
            }
        }
        self.batches_cut += 1;
        Some(Batch { number: self.batches_cut - 1, pieces })
    }

    pub fn add_part(&mut self, number: usize, part: P) {
        self.prepared.insert(number, part);
    }

    /// The next part to commit. There is no other until [`Self::committed`] is called.
    pub fn take_part(&mut self) -> Option<P> {
        self.prepared.remove(&self.batches_committed)
    }

    pub fn committed(&mut self) {
        self.batches_committed += 1;
        self.backlog = self.backlog.saturating_sub(BATCH_RANKS);
    }

    /// Whether the sink has taken all that it can before another task finishes.
    pub fn only_waits_for_tasks(&self) -> bool {
        !self.has_batch() && self.batches_committed == self.batches_cut
    }

    pub fn is_done(&self) -> bool {
        self.frontier == self.end && self.only_waits_for_tasks()
    }
}
