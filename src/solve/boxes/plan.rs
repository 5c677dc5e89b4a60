//! Splits the columns of a box, and fits the workers to a memory budget.

use std::ops::Range;

use super::{
    kernel::space_cells,
    keys::Keys,
    leaves::Leaves,
    middles::{MOST_MIDDLES, Middles},
    tiling::BoxTiling,
};
use crate::{
    position::boxes::{Base, BoxRanker, Sides},
    run::{Error, Result, cluster::Member},
    solve::ranked::{Flow, shared::each_process},
};

/// The sink's buffers and the program itself, and what each worker adds besides its sets.
const FIXED_BYTES: f64 = 4e6;
const WORKER_BYTES: f64 = 5e5;
/// A box has about so many tiles, if that leaves each within [`TILE_SIZE`].
const TILES: u64 = 8192;
const TILE_SIZE: Range<u64> = 40_000..4_000_000;
/// Sharing a box may make so many times as many tiles.
const PREFIXES: u64 = 4;
/// How many tiles further the workers may run ahead for each one more of them.
const LEAD_TILES: usize = 256;
/// The P-positions go to the sink in about so many groups, if that leaves each within [`GROUP_RANKS`].
const GROUPS: f64 = 256.0;
const GROUP_RANKS: Range<f64> = 32e3..512e3;
/// The most places of a leaf with several columns.
const MOST_PLACES: u64 = 1100;
/// The sets of one worker may take the first of these bytes, or the second for each P-position, or what one column needs.
const MOST_SET_BYTES: [f64; 2] = [16e6, 0.05];
/// Those of all the workers may take the first of these bytes, or the second for each P-position. Clearing more memory
/// would cost over a tenth of the job's time.
const ALL_SET_BYTES: [f64; 2] = [64e6, 16.0];

/// How to sweep one box. Every plan gives the same P-positions.
pub(crate) struct BoxPlan {
    pub ranker: BoxRanker,
    pub(super) split: Split,
    pub(super) tile_size: u64,
    /// How several processes share it, if they do.
    pub keys: Option<Keys>,
    pub flow: Flow,
    /// The memory that the lists of P-positions may take. The rest of them go to disk.
    pub(super) list_memory: u64,
    /// About the most memory that the sweep allocates.
    pub memory_bytes: u64,
    /// About the disk that it needs for what passes the budget.
    pub scratch_bytes: u64,
}

/// The ranks of each part of the columns, on its own. Only the leaf is never empty.
pub(super) struct Split {
    pub top: BoxRanker,
    pub middle: BoxRanker,
    pub leaf: BoxRanker,
}

impl Split {
    pub fn at(base: &Base, middle: Range<usize>) -> Result<Self> {
        let [top, middle, leaf] =
            [0..middle.start, middle.clone(), middle.end..base.columns()].map(|columns| BoxRanker::part(base, columns));
        Ok(Self { top: top?, middle: middle?, leaf: leaf? })
    }

    /// A long middle leaves few moves to the top, whose lists cost most. Its sets should stay in the cache, and a small
    /// box should not spend its time on tables.
    fn choose(ranker: &BoxRanker) -> Result<Self> {
        let (base, positions) = (ranker.base(), ranker.positions());
        let most_bytes = MOST_SET_BYTES[0].max(MOST_SET_BYTES[1] * expected_p_positions(ranker));
        let is_small = |part: &BoxRanker, most: u64| part.positions() <= most.min(positions.isqrt());
        let leaf = BoxRanker::longest_part(base, base.columns(), |leaf| is_small(leaf, MOST_PLACES))?;
        let middle = BoxRanker::longest_part(base, leaf.columns().start, |middle| {
            is_small(middle, MOST_MIDDLES) && set_bytes(middle, &leaf) as f64 <= most_bytes
        })?;
        Self::at(base, middle.columns())
    }
}

fn set_bytes(middle: &BoxRanker, leaf: &BoxRanker) -> usize {
    64 * space_cells(middle.positions() as usize, Middles::carries(middle), leaf.positions() as usize)
}

/// A fit to boxes of 10^6 to 10^11 positions: a position is P about as often as one in its number of moves, and less often
/// in a long box.
pub(crate) fn expected_p_positions(ranker: &BoxRanker) -> f64 {
    let (sides, face) = (ranker.base().sides(), ranker.base().sides().face());
    let share = (2.0 + 3.3 * (face.rows() as f64 / face.cols() as f64).sqrt()) / sides.cells() as f64;
    (ranker.positions() as f64 * share.min(0.5)).max(1.0)
}

impl BoxPlan {
    /// The plan that should be fastest for the process `me` of the `members`.
    pub fn new(sides: Sides, members: &[Member], me: usize) -> Result<Self> {
        let ranker = BoxRanker::within(sides, || members[me].memory)?;
        if u64::from(ranker.base().height()) >= MOST_MIDDLES {
            return Err(Error::limit(format!("{sides} cannot be solved: its sides must be below {MOST_MIDDLES}")));
        }
        let (split, tile_size) =
            (Split::choose(&ranker)?, (ranker.positions() / TILES).clamp(TILE_SIZE.start, TILE_SIZE.end));
        let most_prefixes = (ranker.positions() / tile_size).saturating_mul(PREFIXES);
        let keys = Keys::new(&ranker, &split.top, most_prefixes, members.len(), 4.0 * expected_p_positions(&ranker))?;
        let processes = if keys.is_some() { members.len() } else { 1 };
        let plan = Self::with(ranker, split, tile_size, keys, members[me]);
        if plan.memory_bytes > members[me].memory {
            let job = format!("{sides}, of {:.1e} positions,", plan.ranker.positions());
            return Err(Error::memory(each_process(job, processes), plan.memory_bytes, members[me].memory));
        }
        Ok(plan)
    }

    /// In a unit that takes about as long on any box. A P-position costs more where it has more moves.
    pub fn work(&self) -> f64 {
        expected_p_positions(&self.ranker) * (1.0 + self.ranker.base().sides().cells() as f64 / 60.0)
    }

    /// It passes the member's memory if even one worker does, with every list on disk.
    pub(super) fn with(
        ranker: BoxRanker,
        split: Split,
        tile_size: u64,
        mut keys: Option<Keys>,
        member: Member,
    ) -> Self {
        let (Member { threads, memory }, own) = (member, keys.map_or(1.0, |keys| keys.terms.own_share()));
        let (Split { top, middle, leaf }, p_positions) = (&split, expected_p_positions(&ranker));
        let pieces = top.positions() as f64;
        let prefixes = keys.map_or(0.0, |keys| keys.prefixes as f64);
        let tiles = (1.5 * ranker.positions() as f64 / tile_size as f64 + prefixes).clamp(1.0, pieces);
        let (tile_ranks, list_bytes) = (p_positions / tiles, own * (4.0 * p_positions + pieces));
        let tables = (ranker.bytes() + top.bytes()) as f64 + Leaves::bytes(leaf) + Middles::bytes(middle);
        let fixed = FIXED_BYTES + tables + 8.0 * pieces + tiles * BoxTiling::TILE_BYTES;
        let sets = set_bytes(middle, leaf);
        let group_ranks = (p_positions / GROUPS).clamp(GROUP_RANKS.start, GROUP_RANKS.end);
        let window = |workers: usize| 1 + (workers - 1) * LEAD_TILES;
        let least = |workers: usize| {
            let waiting = (window(workers) as f64 * tile_ranks + 2.0 * group_ranks).min(p_positions);
            let sharing = keys.map_or(0.0, |keys| keys.terms.added_bytes(tiles, p_positions, workers));
            fixed + sharing + workers as f64 * (WORKER_BYTES + sets as f64 + 32.0 * tile_ranks) + 4.0 * waiting
        };
        // More workers are not worth moving many more lists to disk.
        let room = least(1) + (memory as f64 - least(1) - list_bytes).max((memory as f64 - least(1)) / 2.0);
        let fed = tiles.min(ALL_SET_BYTES[0].max(ALL_SET_BYTES[1] * p_positions) / sets as f64);
        let workers = (2..=threads.min(fed as usize)).take_while(|&workers| least(workers) <= room).last().unwrap_or(1);
        let working = least(workers);
        let for_lists = (memory as f64 - working).max(0.0);
        let borrowed = keys.as_mut().map_or(0.0, |keys| keys.terms.borrow_within(for_lists - list_bytes).0);
        let list_memory = for_lists - borrowed;
        let group_tiles = (group_ranks / tile_ranks).clamp(1.0, 128.0) as usize;
        Self {
            flow: Flow { workers, window: window(workers), group_tiles },
            list_memory: list_memory as u64,
            memory_bytes: (working + borrowed + list_bytes.min(list_memory)) as u64,
            scratch_bytes: (list_bytes - list_memory).max(0.0) as u64,
            ranker,
            split,
            tile_size,
            keys,
        }
    }
}
