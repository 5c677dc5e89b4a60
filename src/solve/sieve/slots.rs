//! Where kept carries lie.
//!
//! Tiles that differ only in one top row share a *slot*: the set of lower rows for which a move in
//! that row wins. A slot is named by the other top rows. The first row's slots last the whole sweep.
//! The others serve one length of the first row, so a few sets of them are used in turn.

use std::{
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use memmap2::MmapMut;

use super::{
    bits::{Sizes, words_for},
    tiling::Tiling,
};
use crate::{
    position::{Ranker, advance_diagram},
    run::{
        Result,
        mapping::{map_memory, map_scratch_file},
    },
};

/// Each on a cache line of its own, since neighbours are in the hands of different workers.
#[repr(align(64))]
pub(super) struct Slot<'a> {
    pub bits: &'a mut [u64],
    /// Every bit below this one is set. On thin boards that is most of them, and they are skipped.
    pub first_open: usize,
}

/// How far the workers may run ahead, and so how many sets of slots they need.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    top_rows: usize,
    /// How much longer the first row may be than that of the first unfinished task; see
    /// [`Tiling::first_task_ahead`]. The last top row has so many sets.
    pub lead: u64,
    /// The sets of each row between. Those are in use until their first row is done, so they need one more.
    middle_sets: u64,
}

impl Window {
    pub fn new(ranker: &Ranker, top_rows: usize, workers: usize) -> Self {
        // With two top rows a first row is one chain of tasks. With more it keeps several workers busy.
        let lead = (if top_rows > 2 { workers - 1 } else { 2 * workers } as u64).clamp(1, ranker.cols() + 1);
        // A lone worker goes in rank order.
        Self { top_rows, lead, middle_sets: if workers == 1 { 1 } else { lead + 1 } }
    }

    fn sets(&self) -> u64 {
        (self.top_rows as u64).checked_sub(2).map_or(0, |middle_rows| middle_rows * self.middle_sets + self.lead)
    }

    /// The set for `row` ≥ 1, under a first row of this length.
    #[inline(always)]
    fn set_for(&self, row: usize, first_row: u64) -> u64 {
        (row as u64 - 1) * self.middle_sets
            + first_row % if row + 1 == self.top_rows { self.lead } else { self.middle_sets }
    }

    /// The bytes of all the slots, and of the list of them.
    pub fn bytes(&self, ranker: &Ranker) -> (u128, u128) {
        let within = |rows: usize| u128::from(ranker.within(rows, ranker.cols()));
        let both = |rows: usize| within(rows) + u128::from(self.sets()) * within(rows.saturating_sub(1));
        let (bits, slots) = (both(ranker.rows() - 1), both(self.top_rows - 1));
        (bits / 8 + slots * 8 * words_for(0) as u128, slots * size_of::<Mutex<Slot<'_>>>() as u128)
    }

    /// Space for the slots: in memory, or in a scratch file in the given folder.
    pub fn space(&self, ranker: &Ranker, scratch_folder: Option<&Path>) -> Result<MmapMut> {
        let bytes = self.bytes(ranker).0 as usize;
        scratch_folder.map_or_else(|| map_memory(bytes), |folder| map_scratch_file(folder, bytes))
    }
}

pub(super) struct Slots<'a> {
    ranker: &'a Ranker,
    /// The order of the tasks keeps two workers from one slot, so the locks are never contended.
    slots: Vec<Mutex<Slot<'a>>>,
    window: Window,
    first_row_slots: u64,
    slots_per_set: u64,
}

impl<'a> Slots<'a> {
    pub fn new(tiling: &Tiling<'a>, sizes: &Sizes, window: Window, space: &'a mut [u8]) -> Self {
        let (ranker, top_rows, whole_words) = (tiling.ranker, tiling.top_rows, space.len() / 8 * 8);
        let (mut free, mut slots): (&mut [u64], _) = (bytemuck::cast_slice_mut(&mut space[..whole_words]), Vec::new());
        let mut add_slots = |name_rows: usize| {
            let mut name = vec![0; name_rows];
            for _ in 0..ranker.within(name_rows, ranker.cols()) {
                let width = name.last().copied().unwrap_or(ranker.cols());
                let words = words_for(sizes.within(tiling.tile_rows(), width as usize));
                let bits = free.split_off_mut(..words).expect("`Window::bytes` counts every slot");
                slots.push(Mutex::new(Slot { bits, first_open: 0 }));
                if name_rows > 0 {
                    advance_diagram(&mut name);
                }
            }
        };
        add_slots(top_rows - 1);
        (0..window.sets()).for_each(|_| add_slots(top_rows - 2));
        let [first_row_slots, slots_per_set] =
            [1, 2].map(|less| ranker.within(top_rows.saturating_sub(less), ranker.cols()));
        Self { ranker, slots, window, first_row_slots, slots_per_set }
    }

    /// The slot of `row`, once the `grown` rows under it are each one longer than in `top`.
    #[inline(always)]
    pub fn lock(&self, top: &[u64], row: usize, grown: usize) -> MutexGuard<'_, Slot<'a>> {
        let mut index = match row {
            0 => 0,
            _ => self.first_row_slots + self.window.set_for(row, top[0]) * self.slots_per_set,
        };
        for other in (1..top.len()).filter(|&other| other != row) {
            let height = top.len() - other - usize::from(other < row);
            index += self.ranker.below(height, top[other] + u64::from(other > row && other <= row + grown));
        }
        self.slots[index as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
