use std::{fmt, ops::Deref};

use serde::Serialize;

use crate::output;

/// A position of a heap game. One heap takes no allocation, since games of one heap are the longest. In JSON it is a
/// number, and several are a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Heaps {
    One(u64),
    Several(Box<[u64]>),
}

impl Heaps {
    pub fn new(heaps: &[u64]) -> Self {
        if let [heap] = *heaps { Self::One(heap) } else { Self::Several(heaps.into()) }
    }

    /// The same, with so many `stones` in the heap at `index`.
    pub fn with(&self, index: usize, stones: u64) -> Self {
        let mut changed = self.clone();
        match &mut changed {
            Self::One(heap) => *heap = stones,
            Self::Several(heaps) => heaps[index] = stones,
        }
        changed
    }
}

impl Deref for Heaps {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        match self {
            Self::One(heap) => std::slice::from_ref(heap),
            Self::Several(heaps) => heaps,
        }
    }
}

impl fmt::Display for Heaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&output::joined(&self[..], ","))
    }
}
