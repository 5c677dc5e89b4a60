//! Chooses the width of a code, the algebra, the method and the tiles for a board.

use super::{
    algebra::{Algebra, Code},
    batches::{BlockCuts, TileSolver, batches},
    block::Kernel,
    depth::Depth,
    grundy::{self, GRUNDY_256, GRUNDY_512, LongGrundy},
    kind::ValueKind,
    lanes::{LANES, LaneSolver},
    shape::Shape,
    strips::{self, StripCuts, StripSolver},
    sweep::{BATCH_VALUES, GROUP_BATCHES, Method, Steps},
};
use crate::{
    position::{Board, Ranker},
    run::{Error, Result, Run},
    solve::{sink::Sink, tiling::Tiling},
};

/// Values are below the number of cells, and are stored in 16 bits.
const MAX_CELLS: u64 = u16::MAX as u64;

/// Larger tiles gather less but leave the cache. These were the fastest on 14×14 and 16×16.
const DEPTH_TILE: usize = 1 << 14;
const GRUNDY_TILE: usize = 1 << 16;
/// How far tiles shrink, or grow, to fit a small budget.
const HALVINGS: usize = 7;
/// A stage has enough tiles of each top area and shape to fill the lanes.
const STAGE_TILES: u64 = 1 << 13;
/// How many tasks further the workers may run ahead for each one more of them.
const LEAD_TASKS: usize = 128;

/// Strips pay on boards this many times wider than high: a gather costs in step with the width.
const THIN: u64 = 25;

/// How the values of one board are solved.
pub(crate) struct ValuePlan {
    kernel: Kernel,
    kind: ValueKind,
    pub(super) has_strips: bool,
    /// The most positions in a tile, unless it is one row or one strip.
    pub(super) tile_size: usize,
    /// The most workers that the memory is planned for.
    pub workers: usize,
}

impl ValuePlan {
    /// The fastest plan whose [`Self::working_memory`] is within `budget`, or else the smallest.
    pub fn new(board: Board, kind: ValueKind, run: &Run, budget: u64) -> Result<Self> {
        let ranker = Ranker::new(board)?;
        let cells = u128::from(board.rows()) * u128::from(board.cols());
        if cells > MAX_CELLS.into() {
            return Err(Error::limit(format!(
                "{board} has {cells} cells; depth and Grundy tables stop at {MAX_CELLS}"
            )));
        }
        if ranker.positions() > (usize::MAX / 4) as u64 {
            return Err(Error::limit(format!("{board} has more positions than this machine can address")));
        }
        let tile = if kind == ValueKind::Depth { DEPTH_TILE } else { GRUNDY_TILE };
        let strips = (ranker.cols() >= THIN * ranker.rows() as u64).then_some((true, GRUNDY_TILE));
        let blocks = (0..HALVINGS).flat_map(|halvings| [tile >> halvings, tile << halvings]).map(|size| (false, size));
        let mut plan =
            Self { kernel: Kernel::new(ranker, run.cpu()), kind, has_strips: false, tile_size: 1, workers: 1 };
        let memory = |choice| {
            (plan.has_strips, plan.tile_size) = choice;
            (plan.working_memory().max(budget), choice)
        };
        let best = strips.into_iter().chain(blocks).map(memory).min_by_key(|&(bytes, _)| bytes);
        (plan.has_strips, plan.tile_size) = best.map_or((false, tile), |(_, choice)| choice);
        plan.workers = run.threads().min(plan.positions().div_ceil(GRUNDY_TILE));
        while plan.workers > 1 && plan.working_memory() > budget {
            plan.workers = plan.workers * 3 / 4;
        }
        Ok(plan)
    }

    fn cells(&self) -> usize {
        self.kernel.ranker.rows() * self.kernel.ranker.cols() as usize
    }

    fn code_bytes(&self) -> usize {
        if self.cells() <= u8::MAX.into() { 1 } else { 2 }
    }

    fn window(&self) -> usize {
        1 + (self.workers - 1) * LEAD_TASKS
    }

    /// The number of ranks.
    pub fn positions(&self) -> usize {
        self.kernel.ranker.positions() as usize
    }

    /// The size of the array of codes.
    pub fn array_bytes(&self) -> usize {
        self.positions() * self.code_bytes()
    }

    /// What the sweep allocates besides that array, with the sink's parts.
    pub fn working_memory(&self) -> u64 {
        /// A tile's place in the tiling and the tasks. Most have over a quarter of the positions that they may.
        const TILE_BYTES: u128 = 4 * 96;
        /// The tables and the lists of carries grow with the cells.
        const CELL_BYTES: usize = 128;
        /// A worker's means of compressing.
        const SINK_BYTES: usize = 512 << 10;
        let (ranker, workers) = (&self.kernel.ranker, self.workers);
        let summary = match self.kind {
            ValueKind::Depth => self.code_bytes(),
            ValueKind::Grundy => grundy::summary_bytes(self.cells()),
        };
        let summaries = if self.has_strips {
            strips::summaries(ranker, workers, self.window().min(ranker.cols() as usize))
        } else {
            let limit = self.tile_size.max(ranker.cols() as usize + 1);
            let shapes = || (0..ranker.rows()).map(|rows| Shape::widest(ranker, rows, limit));
            let tile = shapes().map(|shape| shape.size(ranker)).max().unwrap_or(1);
            let carries: usize =
                shapes().skip(1).map(|shape| Shape { rows: shape.rows - 1, ..shape }.size(ranker)).sum();
            let lanes = if self.kind == ValueKind::Depth { LANES * (2 * tile + carries) } else { 0 };
            (workers * (tile + carries + lanes)) as u128
        };
        let waiting_values = (self.window().div_ceil(2) * GROUP_BATCHES * BATCH_VALUES).min(self.positions());
        let bytes = summaries * summary as u128
            + TILE_BYTES * (self.positions() / self.tile_size) as u128
            + (CELL_BYTES * self.cells() + workers * SINK_BYTES + waiting_values) as u128;
        u64::try_from(bytes).unwrap_or(u64::MAX)
    }

    /// Solves all ranks but the first `solved`, which are whole batches, and gives their values to
    /// `sink`. The array `codes` is aligned for `u16`, and starts with a zero.
    pub fn solve<K: Sink<u16>>(&self, codes: &mut [u8], solved: usize, sink: &K, run: &Run) -> Result<()> {
        let (kernel, ranker, limit) = (&self.kernel, &self.kernel.ranker, self.tile_size);
        let tiling = &match self.has_strips {
            true => Tiling::new(ranker, &StripCuts { ranker, limit }),
            false => Tiling::new(ranker, &BlockCuts { ranker, limit }),
        };
        let tiles = tiling.tile_of(solved.max(1) as u64)..tiling.len();
        let tasks = match (self.has_strips, self.kind) {
            (false, ValueKind::Depth) => batches(tiling, tiles, LANES, STAGE_TILES * limit as u64),
            _ => tiles.map(|tile| vec![tile]).collect(),
        };
        let job = (&Steps::new(tiling, self.kind, tasks, (sink, solved), self.window()), codes, run);
        match (self.kind, self.cells()) {
            (ValueKind::Depth, ..256) => self.follow(job, Depth::<u8>::default(), LaneSolver::new(kernel)),
            (ValueKind::Depth, _) => self.follow(job, Depth::<u16>::default(), LaneSolver::new(kernel)),
            (ValueKind::Grundy, ..256) => self.follow(job, GRUNDY_256, TileSolver::new(kernel, GRUNDY_256)),
            (ValueKind::Grundy, ..512) => self.follow(job, GRUNDY_512, TileSolver::new(kernel, GRUNDY_512)),
            (ValueKind::Grundy, cells) => {
                self.follow(job, LongGrundy::for_cells(cells), TileSolver::new(kernel, LongGrundy::for_cells(cells)))
            }
        }
    }

    fn follow<A: Algebra<Value: Code>, K: Sink<u16>>(
        &self,
        (steps, codes, run): (&Steps<'_, K>, &mut [u8], &Run),
        algebra: A,
        for_blocks: impl Method<Code = A::Value>,
    ) -> Result<()> {
        if !self.has_strips {
            return steps.follow(for_blocks, codes, self.workers, run);
        }
        let carries = strips::no_carries(&self.kernel.ranker);
        steps.follow(StripSolver::new(&self.kernel, algebra, &carries), codes, self.workers, run)
    }

    /// Puts in `codes` the plies or Grundy values of the ranks from `first` on.
    pub fn restore(&self, codes: &mut [u8], first: usize, values: &[u16]) {
        match self.code_bytes() {
            1 => self.kind.encode(values, &mut codes[first..]),
            _ => self.kind.encode::<u16>(values, &mut bytemuck::cast_slice_mut(codes)[first..]),
        }
        codes[..self.code_bytes()].fill(0);
    }
}
