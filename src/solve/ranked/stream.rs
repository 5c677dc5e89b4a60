//! Tiles finish in any order. This puts their P ranks back in order, and cuts them into batches.

use std::{ops::Range, sync::Arc};

use crate::{
    run::Result,
    solve::sink::{Handover, Sink, lock},
};

/// The P ranks in every batch but the last.
pub(crate) const BATCH_RANKS: usize = 1 << 12;

/// The P ranks of a tile, each counted within its piece.
#[derive(Default)]
pub(crate) struct TileRanks {
    pub in_pieces: Vec<u32>,
    /// For each piece that has any: its first rank, and where its part of the list ends.
    pub pieces: Vec<(u64, usize)>,
}

impl TileRanks {
    #[inline(always)]
    pub(super) fn append_to(&self, ranks: &mut Vec<u64>, mut range: Range<usize>) {
        let mut pieces = self.pieces[self.pieces.partition_point(|&(_, end)| end <= range.start)..].iter();
        while let (Some(&(start, end)), false) = (pieces.next(), range.is_empty()) {
            ranks.extend(self.in_pieces[range.start..end.min(range.end)].iter().map(|&rank| start + u64::from(rank)));
            range.start = end;
        }
    }
}

/// Ranks in order, as parts of the tiles' lists.
#[derive(Default)]
struct Ordered {
    first_batch: usize,
    parts: Vec<(Arc<TileRanks>, Range<usize>)>,
}

/// A *group* of neighbouring tiles goes to the sink in three steps: `order`, `prepare` and `commit`.
/// The first and the last take the groups one after another.
pub(super) struct Stream<'a, K: Sink<u64>> {
    sink: &'a K,
    solved: Handover<TileRanks>,
    /// What the groups so far have left after their last whole batch.
    left_over: std::sync::Mutex<Ordered>,
    ordered: Handover<Ordered>,
    prepared: Handover<Vec<K::Part>>,
}

impl<'a, K: Sink<u64>> Stream<'a, K> {
    /// For up to so many `tiles` and `groups` under way at once.
    pub fn new(sink: &'a K, tiles: usize, groups: usize) -> Self {
        let (solved, ordered, prepared) = (Handover::new(tiles), Handover::new(groups), Handover::new(groups));
        Self { sink, solved, left_over: Default::default(), ordered, prepared }
    }

    pub fn add(&self, tile: usize, ranks: TileRanks) {
        self.solved.put(tile, ranks);
    }

    /// Gives `group` the batches that end in its `tiles`.
    pub fn order(&self, group: usize, tiles: Range<usize>, is_last: bool) {
        let left_over = &mut *lock(&self.left_over);
        let mut ordered = std::mem::take(left_over);
        let lists = tiles.map(|tile| self.solved.take(tile)).filter(|list| !list.in_pieces.is_empty());
        ordered
            .parts
            .extend(lists.map(|list| (0..list.in_pieces.len(), list)).map(|(all, list)| (Arc::new(list), all)));
        let count: usize = ordered.parts.iter().map(|(_, range)| range.len()).sum();
        let mut extra = if is_last { 0 } else { count % BATCH_RANKS };
        while let Some((list, range)) = ordered.parts.pop_if(|_| extra > 0) {
            let cut = range.end - extra.min(range.len());
            extra -= range.end - cut;
            ordered.parts.extend((cut > range.start).then(|| (list.clone(), range.start..cut)));
            left_over.parts.push((list, cut..range.end));
        }
        left_over.parts.reverse();
        left_over.first_batch = ordered.first_batch + count / BATCH_RANKS;
        self.ordered.put(group, ordered);
    }

    /// `batch` is scratch space.
    #[inline(always)]
    pub fn prepare(&self, group: usize, batch: &mut Vec<u64>) -> Result<()> {
        let (Ordered { first_batch, parts: lists }, mut parts) = (self.ordered.take(group), Vec::new());
        batch.clear();
        for (list, mut range) in lists {
            while !range.is_empty() {
                let end = range.end.min(range.start + BATCH_RANKS - batch.len());
                list.append_to(batch, std::mem::replace(&mut range.start, end)..end);
                if batch.len() == BATCH_RANKS {
                    parts.push(self.sink.prepare(first_batch + parts.len(), batch)?);
                    batch.clear();
                }
            }
        }
        if !batch.is_empty() {
            parts.push(self.sink.prepare(first_batch + parts.len(), batch)?);
        }
        self.prepared.put(group, parts);
        Ok(())
    }

    pub fn commit(&self, group: usize) -> Result<()> {
        self.sink.commit(self.prepared.take(group))
    }
}
