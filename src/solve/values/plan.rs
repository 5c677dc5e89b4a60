//! Chooses the width of a code, the algebra and the schedule for a board.

use std::ops::Range;

use super::{
    ValueKind,
    algebra::{Algebra, Code},
    block::Kernel,
    boxes::Shape,
    depth::{self, Depth},
    grundy::{self, GRUNDY_256, GRUNDY_512, LongGrundy},
    lanes::{LANES, LaneSolver},
    strips::{self, Strips},
    sweep::Sweep,
    tiles::{BatchSolver, TileSolver, Tiles, Tiling},
};
use crate::{
    position::{Board, Ranker},
    run::{Error, Result, Run},
};

/// Values are below the number of cells, and are stored in 16 bits.
const MAX_CELLS: u64 = u16::MAX as u64;

/// Larger tiles gather less but leave the cache. These were the fastest on 14×14 and 16×16.
const DEPTH_TILE: usize = 1 << 14;
const GRUNDY_TILE: usize = 1 << 16;

/// How far tiles shrink to fit a small budget.
const HALVINGS: usize = 7;

/// A stage's positions for each thread: seconds of work, with enough tiles a layer to fill the lanes.
const DEPTH_STAGE: usize = 1 << 26;
const GRUNDY_STAGE: usize = 1 << 24;

/// Strips pay on boards this many times wider than high: a gather costs in step with the width.
const THIN: usize = 25;

/// How the values of one board are solved.
pub struct Plan {
    kernel: Kernel,
    kind: ValueKind,
    /// `None` means strips.
    tiling: Option<Tiling>,
    stage_ranks: usize,
    threads: usize,
}

impl Plan {
    /// The fastest plan whose [`Plan::working_memory`] is within `budget`, or else the smallest.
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
        let (tile, stage) = match kind {
            ValueKind::Depth => (DEPTH_TILE, DEPTH_STAGE),
            ValueKind::Grundy => (GRUNDY_TILE, GRUNDY_STAGE),
        };
        let (shape, threads) = (Shape { rows: ranker.rows(), width: ranker.cols() as usize }, run.threads());
        let mut plan = Self { kernel: Kernel::new(shape, run.cpu()), kind, tiling: None, stage_ranks: 0, threads };
        let strips = (shape.width >= THIN * shape.rows).then_some((None, stage * threads));
        let tiles = (0..HALVINGS).map(|halvings| (Some(tile >> halvings), (stage * threads) >> halvings));
        let mut smallest = (u64::MAX, (None, 0));
        for choice in strips.into_iter().chain(tiles) {
            plan.cut(choice.0, choice.1);
            if plan.working_memory() <= budget {
                return Ok(plan);
            }
            smallest = smallest.min((plan.working_memory(), choice));
        }
        plan.cut(smallest.1.0, smallest.1.1.max(1));
        Ok(plan)
    }

    /// Cuts the board into tiles of at most `limit` positions, or else into strips.
    pub(super) fn cut(&mut self, limit: Option<usize>, stage_ranks: usize) {
        self.stage_ranks = stage_ranks;
        self.tiling = limit.map(|limit| Tiling::new(&self.kernel.boxes, limit));
    }

    fn cells(&self) -> usize {
        self.kernel.boxes.board.rows * self.kernel.boxes.board.width
    }

    /// The size of one code.
    pub fn code_bytes(&self) -> usize {
        if self.cells() <= u8::MAX.into() { 1 } else { 2 }
    }

    /// The number of ranks.
    pub fn positions(&self) -> usize {
        self.kernel.boxes.size(self.kernel.boxes.board.rows, self.kernel.boxes.board.width)
    }

    /// The size of the array of codes.
    pub fn array_bytes(&self) -> usize {
        self.positions() * self.code_bytes()
    }

    /// What the sweep allocates besides that array.
    pub fn working_memory(&self) -> u64 {
        /// A tile's place in the lists of a stage.
        const TILE_BYTES: usize = 128;
        /// The tables, and the lists of layers and carries, which grow with the cells.
        const CELL_BYTES: usize = 128;
        let boxes = &self.kernel.boxes;
        let summary = match self.kind {
            ValueKind::Depth => self.code_bytes(),
            ValueKind::Grundy => grundy::summary_bytes(self.cells()),
        };
        let bytes = match &self.tiling {
            None => strips::memory(boxes, summary, self.threads),
            Some(tiling) => {
                let (tile, carries) = tiling.largest(boxes);
                let lanes = if self.kind == ValueKind::Depth { LANES * (2 * tile + carries) } else { 0 };
                let tiles = (self.stage_ranks * 3 / 2).min(self.positions()) / tiling.smallest(boxes);
                (self.threads * (tile + carries + lanes) * summary + TILE_BYTES * tiles) as u128
            }
        };
        u64::try_from(bytes + (CELL_BYTES * self.cells()) as u128).unwrap_or(u64::MAX)
    }

    /// Solves all ranks but the first `solved`. The array `codes` is aligned for `u16`, and starts
    /// with a zero. After each stage, `listener` is given as much of it as is finished.
    pub fn solve(
        &self,
        codes: &mut [u8],
        solved: usize,
        run: &Run,
        mut listener: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<()> {
        let sweep = Sweep { codes, solved: solved.max(1), stage_ranks: self.stage_ranks, run, listener: &mut listener };
        self.start(sweep)
    }

    fn start(&self, sweep: Sweep) -> Result<()> {
        let kernel = &self.kernel;
        match (self.kind, self.cells()) {
            (ValueKind::Depth, ..256) => self.follow(sweep, Depth::<u8>::default(), LaneSolver::new(kernel)),
            (ValueKind::Depth, _) => self.follow(sweep, Depth::<u16>::default(), LaneSolver::new(kernel)),
            (ValueKind::Grundy, ..256) => self.follow_singly(sweep, GRUNDY_256),
            (ValueKind::Grundy, ..512) => self.follow_singly(sweep, GRUNDY_512),
            (ValueKind::Grundy, cells) => self.follow_singly(sweep, LongGrundy::for_cells(cells)),
        }
    }

    fn follow<A: Algebra<Value: Code>>(
        &self,
        sweep: Sweep,
        algebra: A,
        solver: impl BatchSolver<Code = A::Value>,
    ) -> Result<()> {
        match &self.tiling {
            Some(tiling) => sweep.follow(&Tiles { boxes: &self.kernel.boxes, tiling, solver }),
            None => sweep.follow(&Strips::new(&self.kernel, algebra)),
        }
    }

    fn follow_singly<A: Algebra<Value: Code>>(&self, sweep: Sweep, algebra: A) -> Result<()> {
        self.follow(sweep, algebra, TileSolver::new(&self.kernel, algebra))
    }

    /// The inverse of [`Plan::values`], for the ranks from `first` on.
    pub fn restore(&self, codes: &mut [u8], first: usize, values: &[u16]) {
        fn encode<C: Code>(kind: ValueKind, codes: &mut [C], first: usize, values: &[u16]) {
            for (code, value) in codes[first..].iter_mut().zip(values.iter().map(|&value| usize::from(value))) {
                *code = if kind == ValueKind::Depth { depth::code(value) } else { C::truncate(value + 1) };
            }
            codes[0] = C::default();
        }
        match self.code_bytes() {
            1 => encode(self.kind, codes, first, values),
            _ => encode::<u16>(self.kind, bytemuck::cast_slice_mut(codes), first, values),
        }
    }

    /// The plies or Grundy values of `ranks`, from solved `codes`. The empty board gets 0.
    pub fn values(&self, codes: &[u8], ranks: Range<usize>) -> Vec<u16> {
        fn decode<C: Code>(kind: ValueKind, codes: &[C]) -> Vec<u16> {
            match kind {
                ValueKind::Depth => codes.iter().map(|&code| depth::plies(code)).collect(),
                ValueKind::Grundy => codes.iter().map(|&code| grundy::value(code)).collect(),
            }
        }
        match self.code_bytes() {
            1 => decode(self.kind, &codes[ranks]),
            _ => decode(self.kind, &bytemuck::cast_slice::<u8, u16>(codes)[ranks]),
        }
    }
}
