//! Fits the workers and the solved layers to a memory budget.

use super::{
    arms::{Arms, MOST_CELLS},
    grid::Grid,
    outcomes::ENTRY_BYTES,
};
use crate::{
    file::{Spec, Values},
    kinds::common::Needs,
    run::{Error, Result, Run},
    shape::CellRanker,
};

/// A value is below the number of cells, and a set of values has 128 bits.
const MOST_GRUNDY_CELLS: usize = 128;
/// The program itself, the table of arms, the slots of the layers and the writer's buffers; and a worker's stack, its
/// compressor and the ranks that it packs.
const FIXED_BYTES: f64 = 6e6;
const WORKER_BYTES: f64 = 1e6;
/// A fit from 40 to 140 cells: one position of n cells in a + b·n is P.
const RARITY: [f64; 2] = [15.0, 0.5];
/// A P-position in a packed grid, with its share of the skips; and in a table. The same for a Grundy value in a table.
const GAP_BYTES: f64 = 1.15;
const P_RANK_BYTES: f64 = 0.95;
const VALUE_BYTES: f64 = 0.8;
/// What a column of a grid takes in a worker, besides its marks: the ranges of the legs that are cut to it.
const COLUMN_BYTES: usize = 64;
/// What a row of a grid adds to [`Needs::work`]; and a position, with outcomes and with Grundy values.
const ROW_WORK: f64 = 250.0;
const POSITION_WORK: [f64; 2] = [2.0, 18.0];
/// A layer has work for a thread in each so many of its grids.
const GRIDS_A_WORKER: usize = 8;

pub(crate) struct CellPlan {
    pub ranker: CellRanker,
    pub arms: Arms,
    pub workers: usize,
    /// The memory that solved layers may take. The rest of them go to disk.
    pub layer_memory: u64,
    working_bytes: u64,
    layer_bytes: u64,
    table_bytes: u64,
    work: f64,
}

/// What one layer comes to.
struct LayerSize {
    rows: f64,
    packed_bytes: f64,
    table_bytes: f64,
}

impl LayerSize {
    fn new(cells: usize, values: Values, arms: &Arms) -> Self {
        let rows = Grid::of_layer(cells).map(|grid| grid.height(arms) as f64).sum();
        let positions: f64 = Grid::of_layer(cells).map(|grid| grid.positions(arms) as f64).sum();
        if values == Values::Grundy {
            return Self { rows, packed_bytes: positions, table_bytes: VALUE_BYTES * positions };
        }
        let p_positions = positions / (RARITY[0] + RARITY[1] * cells as f64);
        let packed_bytes = ENTRY_BYTES as f64 * rows + GAP_BYTES * p_positions;
        Self { rows, packed_bytes, table_bytes: P_RANK_BYTES * p_positions }
    }
}

impl CellPlan {
    pub fn new(spec: Spec, run: &Run) -> Result<Self> {
        run.require_alone(spec.shape)?;
        let ranker = CellRanker::new(spec.shape)?;
        let most = ranker.most();
        let is_grundy = spec.values == Values::Grundy;
        let job = format!("{}, of {:.1e} positions,", spec.shape, ranker.positions());
        let limit = if is_grundy { MOST_GRUNDY_CELLS } else { MOST_CELLS };
        if most > limit {
            return Err(Error::limit(format!("{job} is over the limit of {limit} cells for {} values", spec.values)));
        }
        let arms = Arms::new(most);
        let layers = Vec::from_iter((1..=most).map(|cells| LayerSize::new(cells, spec.values, &arms)));
        let total = |part: fn(&LayerSize) -> f64| layers.iter().map(part).sum::<f64>();
        let last = &layers[most - 1];
        let layer_bytes = total(|layer| layer.packed_bytes);
        let table_bytes = total(|layer| layer.table_bytes);

        let mark_bytes = if is_grundy { size_of::<u128>() } else { size_of::<u8>() };
        let largest = |part: &dyn Fn(Grid) -> usize| Grid::of_layer(most).map(part).max().unwrap_or(0) as f64;
        let marks = largest(&|grid| 2 * mark_bytes * grid.positions(&arms));
        let columns = largest(&|grid| (COLUMN_BYTES + (grid.side + 1) * mark_bytes) * grid.width(&arms));
        // A worker that reads a layer from a table holds all of its grids.
        let worker_bytes = WORKER_BYTES + (marks + columns).max(last.packed_bytes);
        // The last layer is held once more before it is kept, and its blocks beside those of the one before. There are
        // also the order of the legs, and the index of the table.
        let fixed = FIXED_BYTES + last.packed_bytes + 2.0 * last.table_bytes + 8.0 * last.rows + table_bytes / 100.0;
        run.require_memory(&job, (fixed + worker_bytes) as u64)?;

        // More workers are not worth moving many more layers to disk.
        let left = run.memory() as f64 - fixed - worker_bytes;
        let affordable = 1.0 + (left - layer_bytes).max(left / 2.0) / worker_bytes;
        let busy = Grid::of_layer(most).count().div_ceil(GRIDS_A_WORKER);
        let workers = run.threads().min(affordable as usize).min(busy).max(1);
        let working_bytes = (fixed + workers as f64 * worker_bytes) as u64;
        let work =
            ROW_WORK * total(|layer| layer.rows) + POSITION_WORK[usize::from(is_grundy)] * ranker.positions() as f64;
        Ok(Self {
            ranker,
            arms,
            workers,
            layer_memory: run.memory().saturating_sub(working_bytes),
            working_bytes,
            layer_bytes: layer_bytes as u64,
            table_bytes: table_bytes as u64,
            work,
        })
    }

    pub fn needs(&self) -> Needs {
        let in_memory = self.layer_bytes.min(self.layer_memory);
        Needs {
            memory_bytes: self.working_bytes + in_memory,
            table_bytes: self.table_bytes,
            scratch_bytes: self.layer_bytes - in_memory,
            workers: self.workers,
            work: self.work,
            ..Needs::default()
        }
    }
}
