//! Who owns each tile, and when its turn comes.
//!
//! In plain rank order a process would often wait for a tile that another has only just begun. So a
//! tile's *turn* is its rank, plus a skew for each level. What it needs from another process is then
//! of a lower level, and was due long before.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use xxhash_rust::xxh3::Xxh3;

use super::{Geometry, Standing, Terms};

/// What the first process spends on a table, as a share of solving it.
const WRITING: f64 = 0.06;

pub(super) struct Deal {
    /// For each tile, its key's index in `owners`.
    keys: Vec<u32>,
    owners: Vec<u32>,
    /// Equal only where two processes have cut and dealt alike.
    pub fingerprint: u64,
}

impl Deal {
    /// With the turn of each tile. The first process gets less if it `writes` every P rank.
    pub fn new(geometry: &impl Geometry, terms: Terms, writes: bool) -> (Self, Vec<u64>) {
        let (mut indices, mut totals, mut hash) = (HashMap::new(), Vec::<(u64, u64, u64)>::new(), Xxh3::new());
        let (mut keys, mut turns) = (Vec::with_capacity(geometry.len()), Vec::with_capacity(geometry.len()));
        for Standing { key, level, anchor, work } in (0..geometry.len()).map(|tile| geometry.standing(tile)) {
            let index = *indices.entry(key).or_insert(totals.len());
            totals.extend((index == totals.len()).then_some((level, key, 0)));
            totals[index].2 += work;
            keys.push(index as u32);
            turns.push(anchor.saturating_add(level.saturating_mul(terms.skew)));
        }
        // Each key, by level, goes to whoever has least. So every process has work at every stage of the sweep.
        let writing =
            if writes { (WRITING * totals.iter().map(|total| total.2 as f64).sum::<f64>()) as u64 } else { 0 };
        let start = |process: u32| Reverse((if process == 0 { writing } else { 0 }, process));
        let mut loads: BinaryHeap<_> = (0..terms.processes as u32).map(start).collect();
        let (mut by_level, mut owners) = (Vec::from_iter(0..totals.len()), vec![0; totals.len()]);
        by_level.sort_unstable_by_key(|&index| totals[index]);
        for index in by_level {
            let Reverse((load, process)) = &mut *loads.peek_mut().expect("there is a process");
            (*load, owners[index]) = (*load + totals[index].2, *process);
            hash.update(&(*load ^ u64::from(*process)).to_le_bytes());
        }
        let last = geometry.len() - 1;
        [last as u64, turns[last], terms.sparseness.to_bits(), geometry.lists(last).end as u64]
            .iter()
            .for_each(|it| hash.update(&it.to_le_bytes()));
        (Self { keys, owners, fingerprint: hash.digest() }, turns)
    }

    pub fn owner(&self, tile: usize) -> usize {
        self.owners[self.keys[tile] as usize] as usize
    }

    pub fn have_one_key(&self, tile: usize, other: usize) -> bool {
        self.keys[tile] == self.keys[other]
    }
}
