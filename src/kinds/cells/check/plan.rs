//! Sizes the full check.

use super::sides::Sides;
use crate::{file::Values, kinds::cells::query::CellTable, run::Run, shape::Shape};

/// What a move of a side takes, in nanoseconds; and a position, with outcomes and with Grundy values.
const MOVE_WORK: f64 = 15.0;
const POSITION_WORK: [f64; 2] = [1.2, 50.0];

/// The sides of a full check, and what it takes besides the lists.
pub(super) struct CheckPlan {
    pub shape: Shape,
    pub is_grundy: bool,
    /// Every side; and those of at most half of what a position has outside its square.
    pub rows: Sides,
    pub columns: Sides,
    pub workers: usize,
    pub working_bytes: u64,
    pub work: f64,
}

impl CheckPlan {
    pub fn new(table: &CellTable, run: &Run) -> Self {
        /// The program and the blocks in its hands; and those of a worker.
        const FIXED_BYTES: u64 = 4 << 20;
        const WORKER_BYTES: u64 = 2 << 20;
        let spec = table.ranked().container().spec();
        let ranker = table.ranked().ranker();
        let most = ranker.most();
        let is_grundy = spec.values == Values::Grundy;
        let rows = Sides::new(ranker, |square| most - square * square);
        let columns = Sides::new(ranker, |square| (most - square * square) / 2);
        // A row has its place in the lists, twice while they are filled. A column has its moves, and two words a worker.
        let shared_bytes = FIXED_BYTES + 16 * rows.count() as u64 + (2 * most + 32) as u64 * columns.count() as u64;
        let worker_bytes = WORKER_BYTES + 32 * columns.count() as u64;
        let affordable = run.memory().saturating_sub(shared_bytes) / 2 / worker_bytes;
        let workers = (affordable as usize).clamp(1, run.threads());
        let moves = (rows.count() * most) as f64;
        let work = MOVE_WORK * moves + POSITION_WORK[usize::from(is_grundy)] * ranker.positions() as f64;
        let working_bytes = shared_bytes + workers as u64 * worker_bytes;
        Self { shape: spec.shape, is_grundy, rows, columns, workers, working_bytes, work }
    }

    pub fn job(&self) -> String {
        format!("checking {} in full", self.shape)
    }

    pub fn has_room_for(&self, list_bytes: u64, run: &Run) -> bool {
        self.working_bytes.saturating_add(list_bytes) <= run.memory()
    }
}
