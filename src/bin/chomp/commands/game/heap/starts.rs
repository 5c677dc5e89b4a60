//! A heap game from each of a range of starts.

use std::{collections::BTreeMap, ops::RangeInclusive};

use chomp_tablebase::{Layer, Result, Settings, games::Retrograde};

use super::{
    heaps::Heaps,
    rules::{HeapGame, shrunk},
};
use crate::refusal;

/// The starts that have the `fixed` heaps, and then one of each size in `last`.
#[derive(Clone, Debug)]
pub struct Starts {
    fixed: Vec<u64>,
    last: RangeInclusive<u64>,
}

impl Starts {
    /// Refuses an empty range.
    pub fn new(fixed: &[u64], last: RangeInclusive<u64>) -> Result<Self> {
        if last.is_empty() {
            let (low, high) = last.into_inner();
            return Err(refusal::input(format!("the range {low}..{high} is empty; write {high}..{low}")));
        }
        Ok(Self { fixed: fixed.to_vec(), last })
    }

    /// Each start, in order.
    pub fn iter(&self) -> impl Iterator<Item = Heaps> {
        self.last.clone().map(|last| self.with(last))
    }

    fn with(&self, last: u64) -> Heaps {
        Heaps::new(&[&self.fixed[..], &[last]].concat())
    }

    /// The last start and the first.
    pub fn ends(&self) -> [Heaps; 2] {
        [self.with(*self.last.end()), self.with(*self.last.start())]
    }

    pub fn count(&self) -> f64 {
        (self.last.end() - self.last.start()) as f64 + 1.0
    }

    /// The same, with every heap so many times smaller.
    pub fn shrunk(&self, times: f64) -> Self {
        let fixed = self.fixed.iter().map(|&heap| shrunk(heap, times)).collect();
        Self { fixed, last: shrunk(*self.last.start(), times)..=shrunk(*self.last.end(), times) }
    }

    /// A solver for these starts, unless play from one can cycle or is sure to be over a limit.
    pub fn solver(&self, game: HeapGame, settings: &Settings) -> Result<Retrograde<HeapGame>> {
        let solver = Retrograde::new(game.clone(), settings)?;
        for heaps in self.ends() {
            game.check_start(&heaps)?;
            solver.require_room(&heaps, game.fewest_positions(&heaps).max(self.count()))?;
        }
        Ok(solver)
    }

    /// For each layer that has a start, the sizes of the last heap that are in it, as runs.
    pub fn layers(&self, solver: &mut Retrograde<HeapGame>) -> Result<BTreeMap<Layer, Vec<RangeInclusive<u64>>>> {
        let mut layers = BTreeMap::<_, Vec<RangeInclusive<u64>>>::new();
        for last in self.last.clone() {
            let runs = layers.entry(Layer(solver.solve(&self.with(last))?.plies)).or_default();
            match runs.last_mut() {
                Some(run) if run.end() + 1 == last => *run = *run.start()..=last,
                _ => runs.push(last..=last),
            }
        }
        Ok(layers)
    }
}
