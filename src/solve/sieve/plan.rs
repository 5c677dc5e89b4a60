//! Chooses which carries to rebuild, and fits the workers to a memory budget.

use std::ops::Range;

use super::{
    cuts::{CarryBytes, SieveCuts, tile_work},
    keep::space_words,
    keys::Keys,
    places::Places,
};
use crate::{
    position::{Board, Ranker},
    run::{Error, Result, cluster::Member},
    solve::{
        ranked::{Shelf, shared::each_process},
        tiling::Tiling,
    },
};

/// The sink's buffers and the program itself; what each row's leaf adds; and what each worker does.
const FIXED_BYTES: f64 = 2.5e6;
const ROW_BYTES: f64 = 1e5;
const WORKER_BYTES: f64 = 5e5;
/// How many tiles further the workers may run ahead for each one more of them.
const LEAD_TILES: f64 = 256.0;
/// The most that running ahead may add to the carries, for each P-position of a board. Clearing more
/// memory would cost a short job over a tenth of its time; a long one needs its workers more.
const LEAD_BYTES: [f64; 2] = [5.0, 20.0];
const LONG_JOB_P_POSITIONS: f64 = 2e8;
/// The window that holds the most carries has about so many times the average.
const FULLEST_WINDOW: f64 = 1.8;
/// The P-positions go to the sink in about so many groups, if that leaves each within [`GROUP_RANKS`].
const GROUPS: f64 = 256.0;
/// Writing is serial, and costs half as much a byte in large groups as in small.
const GROUP_RANKS: Range<f64> = 32e3..512e3;

/// One process is faster than several if neighbouring rows differ by more than this for each of them.
const THIN_STEP: u64 = 8;

/// What the carries cost, in the time of setting one bit. Only plans are compared by these.
mod cost {
    /// Finding a P-position, whatever the plan.
    pub const KERNEL: f64 = 60.0;
    /// Finding and starting a list of P-positions; shelving one P-position; and sending one to another process.
    pub const LIST: f64 = 30.0;
    pub const SHELVED: f64 = 3.0;
    pub const SENT: f64 = 2.0;
    /// Using a kept carry, for a position: one that fits [`CACHE_BYTES`], one that does not, and one on disk.
    pub const KEPT: [f64; 3] = [0.008, 0.025, 0.2];
    pub const CACHE_BYTES: f64 = 16e6;
    /// A fresh byte of memory, and one of a scratch file.
    pub const BYTE: [f64; 2] = [1.0, 4.0];
    /// The share of all the carries that many workers hold at once.
    pub const HELD: f64 = 0.04;
}

/// How to sweep one board. Every plan gives the same P-positions.
pub(crate) struct SievePlan {
    pub ranker: Ranker,
    pub(super) places: Places,
    pub(super) tile_work: u64,
    /// Those that share the board. It is one if the first is better off alone.
    pub processes: usize,
    pub shares: Shares,
}

/// How one process of a sweep shares out its workers and its memory.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shares {
    pub(super) rebuilt_rows: usize,
    pub(super) keys: Keys,
    pub(super) group_tiles: usize,
    /// The most workers that the memory is planned for.
    pub workers: usize,
    /// How many tasks may be under way.
    pub(super) window: usize,
    pub(super) carry_bytes: u64,
    pub(super) keeps_on_disk: bool,
    /// The memory that the lists of P-positions may take. The rest of them go to disk.
    pub(super) list_memory: u64,
    /// About the most memory that the sweep allocates.
    pub memory_bytes: u64,
    /// About the disk that it needs for what passes the budget.
    pub scratch_bytes: u64,
    has_too_many_tiles: bool,
    overfills_shelf: bool,
    /// For comparing plans.
    cost: f64,
}

impl SievePlan {
    /// The plan that should be fastest within what the `members` may use, with the shares of the process `me`.
    pub fn new(board: Board, members: &[Member], me: usize) -> Result<Self> {
        let ranker = Ranker::new(board)?;
        if ranker.rows() > 1 && ranker.cols() >= u32::MAX.into() {
            return Err(Error::limit(format!("{board} cannot be solved: its rows must be shorter than 2^32 cells")));
        }
        let (places, tile_work) = (Places::new(&ranker), tile_work(&ranker));
        let processes = members.len();
        // Sharing needs a rebuilt row, and on a thin board each P-position is then read by very many tiles.
        let is_thin = ranker.cols() / (ranker.rows() as u64 + 1) > THIN_STEP * processes as u64;
        if processes > 1 && (ranker.rows() <= 2 || is_thin) {
            let alone = Self::new(board, &members[..1], 0);
            if ranker.rows() <= 2 || alone.as_ref().is_ok_and(|alone| alone.shares.scratch_bytes == 0) {
                return alone;
            }
        }
        let mut plan = Self { ranker, places, tile_work, processes, shares: Shares::default() };
        // One worker of the smallest process chooses, so that the tiles are the same for any number, and in each.
        let memory = members.iter().map(|member| member.memory).min().unwrap_or(0);
        let rebuilt_rows = usize::from(processes > 1)..plan.ranker.rows().max(2) - 1;
        let choices = Vec::from_iter(rebuilt_rows.map(|rebuilt_rows| plan.share(rebuilt_rows, 1, memory)));
        let fitting = choices.iter().filter(|shares| shares.memory_bytes <= memory);
        let is_better = |one: &&Shares, other: &&Shares| {
            one.has_too_many_tiles.cmp(&other.has_too_many_tiles).then(one.cost.total_cmp(&other.cost))
        };
        let Some(chosen) = fitting.min_by(is_better) else {
            let least = choices.iter().map(|shares| shares.memory_bytes).min().unwrap_or(u64::MAX);
            let job = format!("{board}, of {:.1e} positions,", plan.ranker.positions());
            return Err(Error::memory(each_process(job, processes), least, memory));
        };
        let Member { threads, memory } = members[me];
        let alone = plan.share(chosen.rebuilt_rows, 1, memory);
        let fed = threads.min(plan.cuts().full_tiles().ceil() as usize);
        let workers =
            std::iter::successors(Some(fed), |workers| Some(workers * 3 / 4)).take_while(|&workers| workers > 1);
        // More workers are not worth moving the carries to disk.
        let fits = |shares: &Shares| shares.memory_bytes <= memory && shares.keeps_on_disk == alone.keeps_on_disk;
        plan.shares =
            workers.map(|workers| plan.share(alone.rebuilt_rows, workers, memory)).find(fits).unwrap_or(alone);
        Ok(plan)
    }

    /// A plan that fails this can give an estimate, but cannot be swept.
    pub fn check_limits(&self) -> Result<()> {
        if self.shares.has_too_many_tiles {
            Err(Error::limit("the board cannot be solved: its tiles are too many to number in 32 bits"))
        } else if self.shares.overfills_shelf {
            Err(Error::limit("the board needs more processes: each can list only 2^40 P-positions"))
        } else {
            Ok(())
        }
    }

    pub(super) fn cuts(&self) -> SieveCuts<'_> {
        let Self { ref ranker, ref places, tile_work, shares, .. } = *self;
        SieveCuts { ranker, places, rebuilt_rows: shares.rebuilt_rows, tile_work }
    }

    /// A fit to boards from 2×8 to 20×20: a position is P about as often as one in its number of moves.
    pub fn expected_p_positions(&self) -> u64 {
        let (rows, cols) = (self.ranker.rows() as f64, self.ranker.cols() as f64);
        (self.ranker.positions() as f64 / (rows * cols) * (3.4 - 2.0 * rows / cols)).max(1.0) as u64
    }

    /// The shares for these choices. They pass `memory` if even the disk does not help.
    pub(super) fn share(&self, rebuilt_rows: usize, workers: usize, memory: u64) -> Shares {
        let (cuts, ranker, budget) = (SieveCuts { rebuilt_rows, ..self.cuts() }, &self.ranker, memory as f64);
        if ranker.rows() == 1 {
            return Shares { workers, memory_bytes: FIXED_BYTES as u64, ..Shares::default() };
        }
        let (positions, p_positions) = (ranker.positions() as f64, self.expected_p_positions() as f64);
        let (tiles, carries) = (cuts.tiles(), cuts.carry_bytes());
        let all_carries: f64 = carries.iter().map(|carry| carry.total - carry.largest).sum();
        // The share of the board that the workers may be ahead by.
        let lead_bytes = p_positions * LEAD_BYTES[usize::from(p_positions >= LONG_JOB_P_POSITIONS)];
        let affordable = lead_bytes / (FULLEST_WINDOW * all_carries);
        let ahead = ((workers - 1) as f64 * LEAD_TILES / tiles).min(affordable).min(1.0);
        // Even a short window may hold two neighbours, and going round the ring may skip as much again.
        let ring = |&CarryBytes { largest, total }: &CarryBytes| {
            64.0 + if workers == 1 { largest } else { total.min(3.0 * largest + FULLEST_WINDOW * ahead * total) }
        };
        let carry_bytes = 8.0 * space_words((carries.iter().map(ring).sum::<f64>() / 8.0) as usize) as f64;

        let (tile_ranks, group_ranks) =
            (p_positions / tiles, (p_positions / GROUPS).clamp(GROUP_RANKS.start, GROUP_RANKS.end));
        let worker_bytes = WORKER_BYTES + 8.0 * cuts.worker_words().iter().sum::<usize>() as f64 + 32.0 * tile_ranks;
        let waiting_bytes = 4.0 * (ahead * p_positions + 2.0 * group_ranks).min(p_positions);
        let pieces =
            if rebuilt_rows == 0 { 0.0 } else { ranker.within(rebuilt_rows + 1, ranker.cols()) as f64 + 4.0 * tiles };
        let shelved = if rebuilt_rows == 0 { 0.0 } else { p_positions + pieces + positions / 5e4 };
        let indices = tiles * Tiling::TILE_BYTES + 8.0 * (tiles + pieces);
        let fixed = FIXED_BYTES + ranker.rows() as f64 * ROW_BYTES;
        let mut keys = (self.processes > 1).then(|| Keys::new(ranker, rebuilt_rows, self.processes, p_positions));
        let (own, slowdown) = keys.map_or((1.0, 1.0), |keys| (keys.terms.own_share(), keys.slowdown));
        let sharing = keys.map_or(0.0, |keys| keys.terms.added_bytes(tiles, p_positions, workers));
        let (least, shelved) =
            (fixed + workers as f64 * worker_bytes + waiting_bytes + indices + sharing, own * shelved);
        let keeps_on_disk = least + carry_bytes > budget;
        let room = (budget - least - if keeps_on_disk { 0.0 } else { carry_bytes }).max(0.0);
        let (borrowed, asked_again) =
            keys.as_mut().map_or((0.0, 0.0), |keys| keys.terms.borrow_within(room - 2.0 * shelved));
        let list_memory = room - borrowed;
        let scratch_bytes = (2.0 * shelved - list_memory).max(0.0) + if keeps_on_disk { carry_bytes } else { 0.0 };
        let memory_bytes = least + borrowed + (carry_bytes + 2.0 * shelved - scratch_bytes).max(0.0);

        // Neighbouring rows of a typical position differ by so much.
        let (step, rebuilt) = (ranker.cols() as f64 / (ranker.rows() + 1) as f64, rebuilt_rows as f64);
        let place = |bytes: f64| if keeps_on_disk { 2 } else { usize::from(bytes > cost::CACHE_BYTES) };
        let solving = (step * rebuilt * (rebuilt + 1.0) / 2.0 + rebuilt) * (p_positions + pieces * cost::LIST)
            + carries.iter().map(|carry| p_positions + positions * cost::KEPT[place(carry.largest)]).sum::<f64>();
        let cost = own * (solving * slowdown + p_positions * cost::KERNEL * (slowdown - 1.0))
            + shelved * (cost::SHELVED + asked_again * cost::SENT)
            + (memory_bytes + own * all_carries * cost::HELD) * cost::BYTE[0]
            + scratch_bytes * cost::BYTE[1];
        Shares {
            rebuilt_rows,
            keys: keys.unwrap_or_default(),
            group_tiles: (group_ranks / tile_ranks).clamp(1.0, 1024.0) as usize,
            workers,
            window: workers.max((ahead * tiles) as usize),
            carry_bytes: carry_bytes as u64,
            keeps_on_disk,
            list_memory: list_memory as u64,
            memory_bytes: memory_bytes as u64,
            scratch_bytes: scratch_bytes as u64,
            has_too_many_tiles: tiles > Tiling::MOST_TILES,
            overfills_shelf: shelved > Shelf::MOST_ITEMS as f64,
            cost,
        }
    }
}
