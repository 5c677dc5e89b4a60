//! The layers that are solved. They fill memory up to a budget, and then scratch files.

use std::{
    path::PathBuf,
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use memmap2::MmapMut;

use super::{grid::Grid, plan::CellPlan};
use crate::run::{
    Result,
    mapping::{map_memory, map_scratch_file},
};

pub(crate) struct Solved {
    /// By cells.
    layers: Vec<OnceLock<PackedLayer>>,
    /// The bytes that layers may still take in memory.
    room: AtomicU64,
    scratch_folder: PathBuf,
}

struct PackedLayer {
    bytes: MmapMut,
    /// By the slot of a grid.
    starts: Vec<usize>,
}

impl Solved {
    pub fn new(plan: &CellPlan, scratch_folder: PathBuf) -> Self {
        let layers = (0..=plan.ranker.most()).map(|_| OnceLock::new()).collect();
        Self { layers, room: plan.layer_memory.into(), scratch_folder }
    }

    pub fn has(&self, cells: usize) -> bool {
        self.layers[cells].get().is_some()
    }

    /// Keeps all the packed `grids` of the layer of so many `cells`.
    pub fn keep(&self, cells: usize, grids: Vec<(Grid, Vec<u8>)>) -> Result<()> {
        let length = grids.iter().map(|(_, packed)| packed.len()).sum();
        let mut bytes = match self.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(length as u64)) {
            Ok(_) => map_memory(length)?,
            Err(_) => map_scratch_file(&self.scratch_folder, length)?,
        };
        let mut starts = vec![0; Grid::slots(cells)];
        let mut start = 0;
        for (grid, packed) in grids {
            starts[grid.slot()] = start;
            bytes[start..][..packed.len()].copy_from_slice(&packed);
            start += packed.len();
        }
        self.layers[cells].get_or_init(|| PackedLayer { bytes, starts });
        Ok(())
    }

    /// A packed grid, and whatever follows it.
    #[inline(always)]
    pub fn grid(&self, grid: Grid) -> &[u8] {
        let layer = self.layers[grid.cells()].get().expect("a layer is read only after it is kept");
        &layer.bytes[layer.starts[grid.slot()]..]
    }
}
