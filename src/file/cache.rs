//! Copies of blocks that have passed their checksums, so that look-ups need not read them again.
//!
//! Where the budget has no room for a copy of a large block, it may have some for a checksum of each of its *pieces*. Those
//! are taken from the checked copy, so a piece that is read again and matches is what the block's own checksum covered.

use std::{
    ops::Deref,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use xxhash_rust::xxh3::xxh3_64;

use super::frame::FRAME_BYTES;
use crate::run::Run;

/// The blocks that all open tables keep may fill one part in so many of the budget.
const BUDGET_PARTS: u64 = 4;
/// Copies leave one part in so many of that room to checksums, which then cover tables of 16 times the budget.
const ROOM_PARTS: u64 = 8;
/// Reading and checking a piece takes little more than the call to the system does.
pub const PIECE_BYTES: usize = 4096;
/// This much is kept without asking for the budget, which takes longer to find out than a probe takes.
const FREE_BYTES: u64 = 256 << 10;
const RECENT_BLOCKS: usize = 8;

/// What all the tables of this process keep, so that opening more of them takes no more memory.
static KEPT_BYTES: AtomicU64 = AtomicU64::new(0);

/// A checked block, which reads as its payload.
#[derive(Clone)]
pub struct Payload(Arc<[u8]>);

impl Payload {
    pub(super) fn of(framed: Arc<[u8]>) -> Self {
        Self(framed)
    }
}

impl Deref for Payload {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0[FRAME_BYTES..]
    }
}

/// What vouches for the pieces of one block.
pub(super) struct PieceChecksums {
    payload_bytes: usize,
    checksums: Box<[u64]>,
}

impl PieceChecksums {
    /// The length of a piece, or 0 past the end.
    pub fn length(&self, piece: usize) -> usize {
        self.payload_bytes.saturating_sub(piece * PIECE_BYTES).min(PIECE_BYTES)
    }

    pub fn passes(&self, piece: usize, bytes: &[u8]) -> bool {
        self.checksums.get(piece) == Some(&xxh3_64(bytes))
    }
}

/// A place for each block. None is ever emptied, so a look-up takes no lock.
struct BlockSlots<T>(OnceLock<Box<[OnceLock<T>]>>);

impl<T> Default for BlockSlots<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> BlockSlots<T> {
    #[inline]
    fn get(&self, block: usize) -> Option<&T> {
        self.0.get()?.get(block)?.get()
    }

    /// False if another thread has filled the place of `block`, among so many `blocks`.
    fn fill(&self, block: usize, blocks: usize, item: T) -> bool {
        let places = self.0.get_or_init(|| (0..blocks).map(|_| OnceLock::new()).collect());
        places[block].set(item).is_ok()
    }
}

/// No thread waits for another here: in a forked child, a lock may never be given back.
#[derive(Default)]
pub(super) struct Cache {
    /// Whose budget bounds what is kept.
    pub run: Option<Run>,
    kept: BlockSlots<Payload>,
    piece_checksums: BlockSlots<PieceChecksums>,
    /// This table's part of [`KEPT_BYTES`].
    kept_bytes: AtomicU64,
    /// The latest blocks and their numbers, for readers that take a block in several parts.
    recent: [Mutex<Option<(usize, Payload)>>; RECENT_BLOCKS],
}

impl Cache {
    #[inline]
    pub fn kept(&self, block: usize) -> Option<&Payload> {
        self.kept.get(block)
    }

    pub fn piece_checksums(&self, block: usize) -> Option<&PieceChecksums> {
        self.piece_checksums.get(block)
    }

    pub fn get(&self, block: usize) -> Option<Payload> {
        let recent = || self.recent[block % RECENT_BLOCKS].try_lock().ok()?.clone().filter(|it| it.0 == block);
        self.kept(block).cloned().or_else(|| Some(recent()?.1))
    }

    pub fn note_recent(&self, block: usize, payload: &Payload) {
        if let Ok(mut place) = self.recent[block % RECENT_BLOCKS].try_lock() {
            *place = Some((block, payload.clone()));
        }
    }

    /// Keeps `block`, of so many `blocks`, for as long as the table is open, if the budget has room.
    pub fn keep(&self, block: usize, blocks: usize, payload: &Payload) {
        self.if_room(payload.len(), ROOM_PARTS - 1, || self.kept.fill(block, blocks, payload.clone()));
    }

    /// The same for the checksums of its pieces.
    pub fn keep_piece_checksums(&self, block: usize, blocks: usize, payload: &Payload) {
        let bytes = size_of::<u64>() * payload.len().div_ceil(PIECE_BYTES);
        self.if_room(bytes, ROOM_PARTS, || {
            let checksums = payload.chunks(PIECE_BYTES).map(xxh3_64).collect();
            self.piece_checksums.fill(block, blocks, PieceChecksums { payload_bytes: payload.len(), checksums })
        });
    }

    /// Calls `keep` if `bytes` more leave the total within so many `parts` of the room. It says whether it kept them.
    fn if_room(&self, bytes: usize, parts: u64, keep: impl FnOnce() -> bool) {
        let bytes = bytes as u64;
        let total = KEPT_BYTES.fetch_add(bytes, Relaxed) + bytes;
        let room = || self.run.as_ref().map_or(0, |run| run.memory() / BUDGET_PARTS / ROOM_PARTS * parts);
        let fits = total <= FREE_BYTES || total <= room();
        if fits && keep() {
            self.kept_bytes.fetch_add(bytes, Relaxed);
        } else {
            KEPT_BYTES.fetch_sub(bytes, Relaxed);
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        KEPT_BYTES.fetch_sub(*self.kept_bytes.get_mut(), Relaxed);
    }
}
