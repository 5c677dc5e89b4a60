//! Chooses the width of a code, the algebra, the method and the tiles for a board.

use super::{
    algebra::{Algebra, Code},
    blocks::{self, TileSolver},
    depth::Depth,
    grundy::{self, GRUNDY_256, GRUNDY_512, LongGrundy},
    kernel::Kernel,
    lanes::{LANES, LaneSolver},
    measure::Measure,
    rectangle::Rectangle,
    strips::{self, StripSolver},
    sweep::{BATCH_VALUES, TileMethod, ValueSweep},
};
use crate::{
    run::{Error, Result, Run},
    shape::{Ranker, Shape},
    sweep::agenda::{Agenda, Tile, most_batches},
};

/// Values are below the number of cells, and are stored in 16 bits.
const MAX_CELLS: u64 = u16::MAX as u64;

/// Larger tiles gather less but leave the cache. These were the fastest on 14×14 and 16×16.
const DEPTH_TILE: usize = 1 << 14;
const GRUNDY_TILE: usize = 1 << 16;
/// Strips gather nothing, so their tiles are only as large as is worth handing to a worker.
const STRIPS_TILE: usize = 1 << 15;
/// How far tiles shrink, or grow, to fit a small budget.
const HALVINGS: usize = 7;

/// Strips pay on boards this many times wider than high: a gather costs in step with the width.
const THIN: u64 = 25;

/// A method, with the most positions in one of its tiles. A single row or strip may have more.
#[derive(Clone, Copy, Debug)]
pub(super) enum TileChoice {
    Blocks(usize),
    Strips(usize),
}

/// How the values of one board are solved.
pub(crate) struct ValuePlan {
    kernel: Kernel,
    measure: Measure,
    pub(super) tiling: TileChoice,
    /// The most workers that the memory is planned for.
    pub workers: usize,
}

impl ValuePlan {
    /// The fastest plan whose [`Self::working_memory`] is within `budget`, or else the smallest.
    pub fn new(board: Shape, measure: Measure, run: &Run, budget: u64) -> Result<Self> {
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
        let tile = if measure == Measure::Depth { DEPTH_TILE } else { GRUNDY_TILE };
        let is_thin = ranker.cols() >= THIN * ranker.rows() as u64;
        let strips = is_thin.then_some(TileChoice::Strips(STRIPS_TILE));
        let blocks = (0..HALVINGS).flat_map(|halvings| [tile >> halvings, tile << halvings]).map(TileChoice::Blocks);
        let mut plan =
            Self { kernel: Kernel::new(ranker, run.cpu()), measure, tiling: TileChoice::Blocks(tile), workers: 1 };
        // All that fit the budget tie, and the first of those is the fastest.
        let best = strips.into_iter().chain(blocks).min_by_key(|&tiling| plan.memory_with(tiling).max(budget));
        plan.tiling = best.unwrap_or(plan.tiling);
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

    /// The number of ranks.
    pub fn positions(&self) -> usize {
        self.kernel.ranker.positions() as usize
    }

    /// The size of the array of codes.
    pub fn array_bytes(&self) -> usize {
        self.positions() * self.code_bytes()
    }

    /// What the sweep allocates besides that array, with the batches that wait to be written.
    pub fn working_memory(&self) -> u64 {
        self.memory_with(self.tiling)
    }

    fn memory_with(&self, tiling: TileChoice) -> u64 {
        /// A tile's place in the agenda, with room for its lists to grow. Most tiles have over a quarter of the
        /// positions that they may.
        const TILE_BYTES: usize = 4 * 96;
        /// The tables and the lists of carries grow with the cells.
        const CELL_BYTES: usize = 128;
        /// A worker's batch of values, and its means of compressing them.
        const PACKING_BYTES: usize = 768 << 10;
        let summary_bytes = match self.measure {
            Measure::Depth => self.code_bytes(),
            Measure::Grundy => grundy::summary_bytes(self.cells()),
        };
        let summaries = match tiling {
            TileChoice::Blocks(limit) => (self.workers * self.summaries_for_blocks(limit)) as u128,
            TileChoice::Strips(_) => strips::summaries(&self.kernel.ranker, self.workers),
        };
        let (TileChoice::Blocks(limit) | TileChoice::Strips(limit)) = tiling;
        let agenda = TILE_BYTES * (self.positions() / limit).min(blocks::stage_tiles(self.workers) * 3 / 2);
        // One layer's batches are written while the next layer's are packed. A packed value takes under a byte.
        let waiting = (2 * most_batches(self.workers) * BATCH_VALUES).min(self.positions());
        let others = agenda + waiting + CELL_BYTES * self.cells() + self.workers * PACKING_BYTES;
        u64::try_from(summaries * summary_bytes as u128 + others as u128).unwrap_or(u64::MAX)
    }

    /// The summaries that one worker holds to solve blocks of `limit` positions.
    fn summaries_for_blocks(&self, limit: usize) -> usize {
        let ranker = &self.kernel.ranker;
        let limit = limit.max(ranker.cols() as usize + 1);
        let widest = || (0..ranker.rows()).map(|rows| Rectangle::widest(ranker, rows, limit));
        let tile = widest().map(|block| block.size(ranker)).max().unwrap_or(1);
        let carry = |block: Rectangle| Rectangle { rows: block.rows - 1, ..block }.size(ranker);
        let carries: usize = widest().skip(1).map(carry).sum();
        let lanes = if self.measure == Measure::Depth { LANES * (2 * tile + carries) } else { 0 };
        tile + carries + lanes
    }

    /// The tiles that have a rank from `solved` on.
    pub(super) fn tiles(&self, solved: usize) -> Box<dyn Iterator<Item = Tile<Rectangle>> + Send + '_> {
        let ranker = &self.kernel.ranker;
        let is_solved = move |tile: &Tile<Rectangle>| tile.ranks.end <= solved;
        match self.tiling {
            TileChoice::Blocks(limit) => Box::new(blocks::tiles(ranker, limit, self.workers).skip_while(is_solved)),
            TileChoice::Strips(limit) => Box::new(strips::tiles(ranker, limit, self.workers).skip_while(is_solved)),
        }
    }

    /// Solves all ranks but the first `solved`. The array `codes` is aligned for `u16`, and starts with a zero.
    ///
    /// The new values go to `pack` a batch at a time, with their first rank, on any thread. What it makes of them goes
    /// to `write` in order.
    pub fn solve<PackedBatch: Send>(
        &self,
        codes: &mut [u8],
        solved: usize,
        pack: impl Fn(usize, &[u16]) -> Result<PackedBatch> + Sync,
        mut write: impl FnMut(PackedBatch) -> Result<()> + Send,
        run: &Run,
    ) -> Result<()> {
        let agenda = Agenda::new(self.tiles(solved), solved..self.positions(), BATCH_VALUES, self.workers);
        let sweep = ValueSweep {
            agenda,
            codes,
            measure: self.measure,
            workers: self.workers,
            pack: &pack,
            write: &mut write,
            run,
        };
        let kernel = &self.kernel;
        match (self.measure, self.cells()) {
            (Measure::Depth, ..256) => self.follow(sweep, Depth::<u8>::default(), LaneSolver::new(kernel)),
            (Measure::Depth, _) => self.follow(sweep, Depth::<u16>::default(), LaneSolver::new(kernel)),
            (Measure::Grundy, ..256) => self.follow(sweep, GRUNDY_256, TileSolver::new(kernel, GRUNDY_256)),
            (Measure::Grundy, ..512) => self.follow(sweep, GRUNDY_512, TileSolver::new(kernel, GRUNDY_512)),
            (Measure::Grundy, cells) => {
                let algebra = LongGrundy::for_cells(cells);
                self.follow(sweep, algebra, TileSolver::new(kernel, algebra))
            }
        }
    }

    fn follow<A: Algebra<Value: Code>>(
        &self,
        sweep: ValueSweep<'_, impl Send>,
        algebra: A,
        for_blocks: impl TileMethod<Code = A::Value>,
    ) -> Result<()> {
        match self.tiling {
            TileChoice::Blocks(_) => sweep.follow(for_blocks),
            TileChoice::Strips(_) => sweep.follow(StripSolver::new(&self.kernel, algebra)),
        }
    }

    /// Puts in `codes` the plies or Grundy values of the ranks from `first` on.
    pub fn restore(&self, codes: &mut [u8], first: usize, values: &[u16]) {
        match self.code_bytes() {
            1 => self.measure.encode(values, &mut codes[first..]),
            _ => self.measure.encode::<u16>(values, &mut bytemuck::cast_slice_mut(codes)[first..]),
        }
        codes[..self.code_bytes()].fill(0);
    }
}
