//! Fits the workers, the batches and the lists of a sweep to a memory budget.

use super::{lists::LiveLists, tiling::Tiling};
use crate::run::cluster::Member;

/// The program itself and the writer's buffers; and a worker's stack and compressor.
const FIXED_BYTES: f64 = 3e6;
const WORKER_BYTES: f64 = 5e5;
/// A P-position in a block of the table; in a worker's hands, as a rank and as its solver has it; and in the index.
const PACKED_BYTES: f64 = 1.3;
const UNPACKED_BYTES: f64 = 16.0;
const INDEX_BYTES: f64 = 0.012;
/// A batch has at most so many tiles for each worker. More would wait less at its end, but lose more work to a crash.
const BATCH_TILES: usize = 256;
/// The fullest layer has at most about so many times the average.
const FULLEST_LAYER: f64 = 4.0;
/// Under several processes: how far the lists of one may be over an even share; and how many lists it borrows for a
/// tile, with the copies that are on their way.
const UNEVEN: f64 = 1.4;
const BORROWED_LISTS: f64 = 16.0;

/// What a solver needs, in any budget.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprint {
    pub tiles: f64,
    pub pieces: f64,
    pub layers: f64,
    pub p_positions: f64,
    /// Those of the largest tile.
    pub tile_p_positions: f64,
    /// Its own tables, and the most carries that it holds at once.
    pub shared_bytes: f64,
    pub worker_bytes: f64,
    /// All the lists that are read, and the most of them that are alive at once.
    pub list_bytes: f64,
    pub live_list_bytes: f64,
    /// Whether its tiles take nothing from one another but lists, which is all that processes can lend.
    pub can_be_shared: bool,
}

/// How one process of a sweep shares out its threads and its memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shares {
    pub workers: usize,
    /// The most tiles of a batch, among all the processes.
    pub batch_tiles: usize,
    /// The memory that lists may take. The rest of them go to disk.
    pub list_memory: u64,
    /// About the most memory that the sweep allocates. It is over the budget if even the disk does not help.
    pub memory_bytes: u64,
    /// About the disk that it needs for what passes the budget.
    pub scratch_bytes: u64,
}

impl Footprint {
    pub fn of_one_position() -> Self {
        Self { tiles: 1.0, pieces: 1.0, layers: 1.0, p_positions: 1.0, ..Self::default() }
    }

    /// The shares of the process `me`, when all the `members` take part.
    pub fn shares(&self, members: &[Member], me: usize) -> Shares {
        let processes = members.len() as f64;
        let is_shared = members.len() > 1;
        let pieces = if self.list_bytes > 0.0 { self.pieces * LiveLists::PIECE_BYTES as f64 } else { 0.0 };
        let indices = pieces + self.tiles * (Tiling::TILE_BYTES + 32) as f64 + self.p_positions * INDEX_BYTES;
        let fixed = FIXED_BYTES + self.shared_bytes + indices;
        let live = self.live_list_bytes * if is_shared { (UNEVEN / processes).min(1.0) } else { 1.0 };

        // The first process has the blocks of all. Those of one batch are being written while the next is solved.
        let list_copies = if is_shared { 1.0 + BORROWED_LISTS } else { 1.0 };
        let tile_bytes =
            (2.0 * processes * PACKED_BYTES * self.p_positions + list_copies * self.list_bytes) / self.tiles;
        let worker_bytes = WORKER_BYTES + self.worker_bytes + UNPACKED_BYTES * self.tile_p_positions + tile_bytes;

        // More workers, or larger batches, are not worth moving many more lists to disk.
        let spare = |member: Member| {
            let left = (member.memory as f64 - fixed - worker_bytes).max(0.0);
            (left - live).max(left / 2.0)
        };
        let fullest = (FULLEST_LAYER * self.tiles / self.layers).min(self.tiles - self.layers + 1.0).max(1.0);
        let fullest = (fullest / processes).ceil();
        let workers_of = |member: Member| {
            let affordable = 1.0 + 0.75 * spare(member) / worker_bytes;
            member.threads.min(affordable.min((fullest / 2.0).ceil()) as usize)
        };
        let batch_of = |&member: &Member| {
            let workers = workers_of(member);
            let room = (0.25 * spare(member)).min(if is_shared { 0.25 * live } else { f64::INFINITY });
            (workers + (room / tile_bytes) as usize).min(BATCH_TILES * workers)
        };
        let workers = workers_of(members[me]);
        let own_batch = members.iter().map(batch_of).min().unwrap_or(1);

        let working = fixed + workers as f64 * worker_bytes + (fullest.min(own_batch as f64) - 1.0) * tile_bytes;
        let list_memory = (members[me].memory as f64 - working).max(0.0);
        Shares {
            workers,
            batch_tiles: own_batch * members.len(),
            list_memory: list_memory as u64,
            memory_bytes: (working + live.min(list_memory)) as u64,
            scratch_bytes: (1.25 * (live - list_memory).max(0.0)) as u64,
        }
    }
}
