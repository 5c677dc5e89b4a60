//! The order of work for a sweep whose results must leave in rank order, in batches of a fixed size.
//!
//! A layer holds ranks from all over the table, so a sweep in plain layers would have little to write until its end. So
//! the ranks are cut into *stages*, and one stage is solved, layer by layer, before the next starts. A batch is packed
//! for writing as soon as all its ranks are solved, beside the tiles of the next layer.

use std::{collections::BTreeMap, iter::Peekable, ops::Range};

/// How many more batches a layer may pack for each worker after the first.
const BATCHES_A_WORKER: usize = 8;

/// A run of ranks that one worker solves. Its moves lead only into itself, earlier stages and lower layers.
pub(crate) struct Tile<Detail> {
    pub ranks: Range<usize>,
    pub stage: usize,
    pub layer: u64,
    /// What else its engine needs to know of it.
    pub detail: Detail,
}

/// Work that can be done side by side, once all earlier layers are done.
pub(crate) struct LayerWork<Detail> {
    /// In rank order.
    pub tiles: Vec<Tile<Detail>>,
    /// The ranks of each batch to pack, in order.
    pub batches: Vec<Range<usize>>,
}

/// Gives the layers of a sweep in turn.
pub(crate) struct Agenda<'a, Detail> {
    later_stages: Peekable<Box<dyn Iterator<Item = Tile<Detail>> + Send + 'a>>,
    /// What is left of the open stage, by layer.
    open_stage: BTreeMap<u64, Vec<Tile<Detail>>>,
    /// The first rank and the layer of the tiles of the open stage, backwards as far as the first that is not solved.
    unsolved: Vec<(usize, u64)>,
    unpacked: Range<usize>,
    batch_size: usize,
    most_batches: usize,
}

/// The most batches in one layer of a sweep by so many `workers`.
pub(crate) fn most_batches(workers: usize) -> usize {
    1 + (workers - 1) * BATCHES_A_WORKER
}

/// The stage of `rank`, if `count` ranks are cut into stages of about `stage_ranks`. A short last stage would have
/// narrow layers, so it joins the one before.
pub(crate) fn stage_of(rank: usize, count: usize, stage_ranks: usize) -> usize {
    rank.min((count - 1).saturating_sub(stage_ranks / 2)) / stage_ranks
}

impl<'a, Detail> Agenda<'a, Detail> {
    /// Solves the `tiles`, which come in rank order, and packs the ranks `to_pack`.
    pub fn new(
        tiles: Box<dyn Iterator<Item = Tile<Detail>> + Send + 'a>,
        to_pack: Range<usize>,
        batch_size: usize,
        workers: usize,
    ) -> Self {
        Self {
            later_stages: tiles.peekable(),
            open_stage: BTreeMap::new(),
            unsolved: Vec::new(),
            unpacked: to_pack,
            batch_size,
            most_batches: most_batches(workers),
        }
    }

    fn open_next_stage(&mut self) {
        let Some(stage) = self.later_stages.peek().map(|tile| tile.stage) else { return };
        while let Some(tile) = self.later_stages.next_if(|tile| tile.stage == stage) {
            self.unsolved.push((tile.ranks.start, tile.layer));
            self.open_stage.entry(tile.layer).or_default().push(tile);
        }
        self.unsolved.reverse();
    }

    /// The next batch to pack, if all its ranks are solved.
    fn solved_batch(&self) -> Option<Range<usize>> {
        let first_unsolved = self.unsolved.last().map_or(usize::MAX, |&(rank, _)| rank);
        let batch = self.unpacked.start..self.unpacked.end.min(self.unpacked.start + self.batch_size);
        (!batch.is_empty() && batch.end <= first_unsolved).then_some(batch)
    }

    fn take_lowest_layer(&mut self) -> Vec<Tile<Detail>> {
        let Some((lowest, tiles)) = self.open_stage.pop_first() else { return Vec::new() };
        while self.unsolved.pop_if(|&mut (_, layer)| layer <= lowest).is_some() {}
        tiles
    }
}

impl<Detail> Iterator for Agenda<'_, Detail> {
    type Item = LayerWork<Detail>;

    fn next(&mut self) -> Option<LayerWork<Detail>> {
        if self.open_stage.is_empty() {
            self.open_next_stage();
        }
        let mut batches = Vec::new();
        while let Some(batch) = self.solved_batch().filter(|_| batches.len() < self.most_batches) {
            self.unpacked.start = batch.end;
            batches.push(batch);
        }
        // Solving waits for packing to catch up, since an interruption loses all that is not written.
        let tiles = if self.solved_batch().is_some() { Vec::new() } else { self.take_lowest_layer() };
        (!tiles.is_empty() || !batches.is_empty()).then_some(LayerWork { tiles, batches })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_come_by_stage_and_layer_and_each_batch_as_soon_as_it_is_solved() {
        let mut random = fastrand::Rng::with_seed(3);
        for workers in [1, 1, 2, 5] {
            let tile = |index: usize| Tile {
                ranks: 3 * index..3 * index + 3,
                stage: index / 30,
                layer: random.u64(..9),
                detail: (),
            };
            let tiles = Vec::from_iter((0..100).map(tile));
            let mut is_solved = [false; 300];
            let mut packed = 2;
            let mut last_place = None;
            for LayerWork { tiles, batches } in Agenda::new(Box::new(tiles.into_iter()), packed..300, 7, workers) {
                assert!(batches.len() <= most_batches(workers));
                for batch in batches {
                    assert_eq!(batch, packed..300.min(packed + 7));
                    packed = batch.end;
                    assert!(!is_solved[batch].contains(&false));
                }
                let Some(place) = tiles.first().map(|tile| (tile.stage, tile.layer)) else { continue };
                assert!(last_place.replace(place) < Some(place));
                assert!(is_solved[packed..300.min(packed + 7)].contains(&false));
                for tile in tiles {
                    assert_eq!((tile.stage, tile.layer), place);
                    is_solved[tile.ranks].fill(true);
                }
            }
            assert_eq!(packed, 300);
        }
    }
}
