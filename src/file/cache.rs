//! Copies of blocks that have passed their checksums, so that look-ups need not read them again.

use std::{
    ops::Deref,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::frame::FRAME_BYTES;
use crate::run::Run;

/// The blocks that all open tables keep may fill one part in so many of the budget.
const BUDGET_PARTS: u64 = 4;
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

/// No thread waits for another here: in a forked child, a lock may never be given back.
#[derive(Default)]
pub(super) struct Cache {
    /// Whose budget bounds `kept`.
    pub run: Option<Run>,
    /// A place for each block. None is ever emptied, so a look-up takes no lock.
    kept: OnceLock<Box<[OnceLock<Payload>]>>,
    /// The latest blocks and their numbers, for readers that take a block in several parts.
    recent: [Mutex<Option<(usize, Payload)>>; RECENT_BLOCKS],
}

impl Cache {
    #[inline]
    pub fn kept(&self, block: usize) -> Option<&Payload> {
        self.kept.get()?.get(block)?.get()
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
        let bytes = payload.len() as u64;
        let total = KEPT_BYTES.fetch_add(bytes, Relaxed) + bytes;
        let fits = total <= FREE_BYTES || self.run.as_ref().is_some_and(|run| total <= run.memory() / BUDGET_PARTS);
        let places = || self.kept.get_or_init(|| (0..blocks).map(|_| OnceLock::new()).collect());
        if !fits || places()[block].set(payload.clone()).is_err() {
            KEPT_BYTES.fetch_sub(bytes, Relaxed);
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let kept = self.kept.get().into_iter().flatten().filter_map(OnceLock::get);
        KEPT_BYTES.fetch_sub(kept.map(|payload| payload.len() as u64).sum(), Relaxed);
    }
}
