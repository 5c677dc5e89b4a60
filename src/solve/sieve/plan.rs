//! Chooses the tiling and the carries for a board, a number of threads and a memory budget.

use super::{BATCH_RANKS, slots::Window};
use crate::{
    position::{Board, Ranker},
    run::{Error, Result},
};

/// The kernel counts within a tile in 32 bits.
const LARGEST_TILE: u64 = u32::MAX as u64;
/// The masks, the sink's buffers, the stacks and the program itself.
const FIXED_BYTES: f64 = 4e6;

/// Nanoseconds, from profiles of the standard boards. Only their ratios matter.
mod cost {
    /// The kernel and the sink, for a P-position.
    pub const P_POSITION: f64 = 45.0;
    pub const TILE: f64 = 200.0;
    /// Reading one kept carry, for a position.
    pub const KEPT_BIT: f64 = 0.014;
    /// Copying and widening a rebuilt carry, for a position.
    pub const REBUILT_BIT: f64 = 0.02;
    /// What a position adds each time that its tile doubles past [`CACHED_TILE`] positions.
    pub const UNCACHED_BIT: f64 = 0.02;
    pub const CACHED_TILE: f64 = 3e8;
    /// What a position adds when the kernel carries the second row too: it cannot skip what that row has won.
    pub const UNSKIPPED_BIT: f64 = 0.035;
    /// Setting one bit of a rebuilt carry, and finding the list that it is in.
    pub const SCATTERED_BIT: f64 = 0.7;
    pub const LIST: f64 = 10.0;
    /// A byte of memory, which must be cleared and then misses the caches; and one of a scratch file.
    pub const MEMORY_BYTE: f64 = 1.5;
    pub const SCRATCH_BYTE: f64 = 3.0;
    /// Each use of a kept carry that is in a scratch file, for a position.
    pub const SPILLED_BIT: f64 = 0.1;
}

/// How a tile comes by its carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carries {
    /// Handed on from the tile before. Best on thin boards, where each position has many moves.
    Keep,
    /// Rebuilt from earlier P-positions. Best on others, where kept carries would be huge.
    Rebuild,
}

/// How to sweep one board. Every plan gives the same P-positions.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) ranker: Ranker,
    /// How many rows a tile fixes.
    pub top_rows: usize,
    /// How carries are come by.
    pub carries: Carries,
    /// The most workers that the memory is planned for.
    pub workers: usize,
    /// About the most memory that the sweep allocates.
    pub memory_bytes: u64,
    /// About the disk that it needs for what passes the budget.
    pub scratch_bytes: u64,
    /// Small tiles are grouped into tasks of at least this many positions.
    pub task_positions: u64,
    /// With kept carries, how far the workers may run ahead.
    pub(super) window: Option<Window>,
    /// With rebuilt carries, the memory for the lists.
    pub(super) list_memory: u64,
    /// Workers stop running ahead once so many P ranks wait for the sink.
    pub(super) backlog_ranks: usize,
    /// An estimate of the time, for comparing plans.
    cost: f64,
}

impl Plan {
    /// The plan that should be fastest on `threads` within `memory` bytes.
    pub fn new(board: Board, threads: usize, memory: u64) -> Result<Self> {
        Self::best(board, threads, memory, None)
    }

    /// The best plan with another number of top rows, to confirm a result by another way.
    pub fn second(board: Board, threads: usize, memory: u64) -> Result<Self> {
        Self::best(board, threads, memory, Some(Self::new(board, threads, memory)?.top_rows))
    }

    fn best(board: Board, threads: usize, memory: u64, except_top_rows: Option<usize>) -> Result<Self> {
        let ranker = Ranker::new(board)?;
        let fewer_workers = std::iter::successors(Some(threads), |&workers| (workers > 1).then_some(workers / 2));
        let mut plans = Vec::new();
        for workers in fewer_workers {
            for top_rows in (1..ranker.rows().max(2)).filter(|&top_rows| Some(top_rows) != except_top_rows) {
                let both = [Carries::Keep, Carries::Rebuild];
                plans.extend(
                    both.into_iter().filter_map(|carries| Self::estimate(&ranker, top_rows, carries, workers, memory)),
                );
            }
        }
        let least = plans.iter().map(|plan| plan.memory_bytes).min();
        let fitting = plans.into_iter().filter(|plan| plan.memory_bytes <= memory);
        fitting.min_by(|a, b| a.cost.total_cmp(&b.cost)).ok_or_else(|| {
            let job = format!("{board} has {:.1e} positions and cannot fit: it", ranker.positions() as f64);
            let too_long = Error::limit(format!("{job} needs rows shorter than 2^32 cells"));
            least.map_or(too_long, |least| Error::memory(job, least, memory))
        })
    }

    /// A plan with the given tiling, to confirm a result by another way. It may pass `memory`.
    pub fn with_tiling(board: Board, top_rows: usize, carries: Carries, threads: usize, memory: u64) -> Result<Self> {
        let ranker = Ranker::new(board)?;
        let possible = (1..ranker.rows().max(2)).contains(&top_rows);
        let plan = possible.then(|| Self::estimate(&ranker, top_rows, carries, threads, memory)).flatten();
        plan.ok_or_else(|| Error::input(format!("{board} cannot be tiled by {top_rows} top rows")))
    }

    /// The ranks of the board.
    pub fn ranker(&self) -> &Ranker {
        &self.ranker
    }

    /// About how many P-positions there are.
    pub fn expected_p_positions(&self) -> u64 {
        expected_p_positions(&self.ranker) as u64
    }

    fn estimate(ranker: &Ranker, top_rows: usize, carries: Carries, workers: usize, memory: u64) -> Option<Self> {
        let (rows, cols, budget) = (ranker.rows(), ranker.cols(), memory as f64);
        let within = |rows: usize| ranker.within(rows, cols) as f64;
        let (positions, p_positions, tile) = (within(rows), expected_p_positions(ranker), within(rows - top_rows));
        if tile > LARGEST_TILE as f64 {
            return None;
        }
        let task_positions = (positions / (workers as f64 * 1024.0)).clamp(65536.0, 3e7);
        // A worker holds a tile, a carry and a child for each lower row, and a task's P ranks.
        let sets = tile * if carries == Carries::Rebuild { 2.0 } else { 1.0 }
            + 2.0 * (0..rows - top_rows).map(within).sum::<f64>();
        let worker_bytes = sets / 8.0 + 16.0 * (tile + task_positions) * p_positions / positions + 1e6;
        let backlog_bytes = (budget / 16.0).min(8.0 * p_positions).min(workers as f64 * 256e6);
        let mut bytes = FIXED_BYTES + workers as f64 * worker_bytes + backlog_bytes;
        let (mut window, mut list_memory, mut scratch_bytes) = (None, 0.0, 0.0);
        let parallelism = (positions / (top_rows as f64 * within(rows - top_rows + 1))).max(1.0);
        let carry_cost = match carries {
            Carries::Keep => {
                let (slots, list) = window.insert(Window::new(ranker, top_rows, workers)).bytes(ranker);
                bytes += list as f64;
                *if bytes + slots as f64 <= budget { &mut bytes } else { &mut scratch_bytes } += slots as f64;
                positions * top_rows as f64 * if scratch_bytes > 0.0 { cost::SPILLED_BIT } else { cost::KEPT_BIT }
            }
            Carries::Rebuild => {
                bytes += 8.0 * within(top_rows);
                let lists = 2.0 * p_positions + 8.0 * within(top_rows) + positions / 32768.0;
                list_memory = (budget - bytes).max(0.0);
                (bytes, scratch_bytes) = (bytes + lists.min(list_memory), (lists - list_memory).max(0.0));
                // Neighbouring rows of a typical position differ by this much.
                let step = cols as f64 / (rows + 1) as f64;
                let moves = step * (top_rows * (top_rows - 1)) as f64 / 2.0 + top_rows as f64;
                positions * cost::REBUILT_BIT
                    + moves * (p_positions * cost::SCATTERED_BIT + within(top_rows) * cost::LIST)
            }
        };
        let space_cost = (bytes - backlog_bytes) * cost::MEMORY_BYTE + scratch_bytes * cost::SCRATCH_BYTE;
        let cache_cost = positions * cost::UNCACHED_BIT * (tile / cost::CACHED_TILE).log2().max(0.0);
        // On three rows a second top row leaves tiles of one row, which this cost was not fitted to.
        let skip_cost = if top_rows == 1 && rows > 3 { positions * cost::UNSKIPPED_BIT } else { 0.0 };
        let kernel_cost = p_positions * cost::P_POSITION + cache_cost + skip_cost;
        let work = kernel_cost + within(top_rows) * cost::TILE + carry_cost + space_cost;
        Some(Self {
            ranker: ranker.clone(),
            top_rows,
            carries,
            workers,
            memory_bytes: bytes as u64,
            scratch_bytes: scratch_bytes as u64,
            task_positions: task_positions as u64,
            window,
            list_memory: list_memory as u64,
            backlog_ranks: (backlog_bytes as usize / 8).max(BATCH_RANKS),
            cost: work * (1.0 / workers as f64).hypot(if workers > 1 { 1.0 / parallelism } else { 0.0 }),
        })
    }
}

/// A fit to boards from 2×8 to 20×20: a position is P about as often as one in its number of moves.
fn expected_p_positions(ranker: &Ranker) -> f64 {
    let (rows, cols) = (ranker.rows() as f64, ranker.cols() as f64);
    (ranker.positions() as f64 / (rows * cols) * (3.4 - 2.0 * rows / cols)).max(1.0)
}
