//! Carries that are kept, and handed on from tile to tile.
//!
//! Tiles that differ only in one top row share a *slot*: the set of lower rows for which a move in
//! that row wins. Each tile reads its slots, and adds its own P-positions for the next. A slot is
//! named by the other top rows. When the row grows past the rows just under it, those may grow too,
//! and their new slots start as copies of the one that they clamp to.
//!
//! The first row's slots last the whole sweep. The others serve one length of the first row, so a
//! few sets of them are used in turn.

use std::{
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use memmap2::MmapMut;

use super::{
    Plan,
    bits::{Sizes, first_open, set_all, vectors, vectors_mut, widen, words_for},
    kernel::Kernel,
    simd::{BITS, Simd},
    sweep::CarrySource,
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
struct Slot<'a> {
    bits: &'a mut [u64],
    /// Every bit below this one is set. On thin boards that is most of them, and they are skipped.
    first_open: usize,
}

pub(super) struct Kept<'a, S> {
    simd: S,
    tiling: &'a Tiling<'a>,
    sizes: &'a Sizes,
    /// The order of the tasks keeps two workers from one slot, so the locks are never contended.
    slots: Vec<Mutex<Slot<'a>>>,
    window: u64,
    first_row_slots: u64,
    slots_per_set: u64,
    known_end: u64,
}

/// The bytes of all the slots, and of the list of them.
pub(super) fn slot_bytes(ranker: &Ranker, top_rows: usize, window: u64) -> (u128, u128) {
    let (rows, cols, sets) = (ranker.rows(), ranker.cols(), u128::from(window) * (top_rows as u128 - 1));
    let both = |first_row: usize| {
        u128::from(ranker.within(first_row, cols)) + sets * u128::from(ranker.within(first_row.saturating_sub(1), cols))
    };
    let (bits, slots) = (both(rows - 1), both(top_rows - 1));
    (bits / 8 + slots * 8 * words_for(0) as u128, slots * size_of::<Mutex<Slot<'_>>>() as u128)
}

impl<'a, S: Simd> Kept<'a, S> {
    pub fn space(plan: &Plan, scratch_folder: &Path) -> Result<MmapMut> {
        let bytes = slot_bytes(&plan.ranker, plan.top_rows, plan.first_rows_at_once.unwrap_or(1)).0 as usize;
        if plan.scratch_bytes > 0 { map_scratch_file(scratch_folder, bytes) } else { map_memory(bytes) }
    }

    pub fn new(
        simd: S,
        plan: &Plan,
        tiling: &'a Tiling<'a>,
        sizes: &'a Sizes,
        known_end: u64,
        space: &'a mut [u8],
    ) -> Self {
        let (ranker, top_rows, window) = (tiling.ranker, tiling.top_rows, plan.first_rows_at_once.unwrap_or(1));
        let whole_words = space.len() / 8 * 8;
        let (mut free, mut slots): (&mut [u64], _) = (bytemuck::cast_slice_mut(&mut space[..whole_words]), Vec::new());
        let mut add_slots = |name_rows: usize| {
            let mut name = vec![0; name_rows];
            for _ in 0..ranker.within(name_rows, ranker.cols()) {
                let width = name.last().copied().unwrap_or(ranker.cols());
                let words = words_for(sizes.within(tiling.tile_rows(), width as usize));
                let bits = free.split_off_mut(..words).expect("`slot_bytes` counts every slot");
                slots.push(Mutex::new(Slot { bits, first_open: 0 }));
                if name_rows > 0 {
                    advance_diagram(&mut name);
                }
            }
        };
        add_slots(top_rows - 1);
        (0..window * (top_rows as u64 - 1)).for_each(|_| add_slots(top_rows - 2));
        let [first_row_slots, slots_per_set] =
            [1, 2].map(|less| ranker.within(top_rows.saturating_sub(less), ranker.cols()));
        Self { simd, tiling, sizes, slots, window, first_row_slots, slots_per_set, known_end }
    }

    /// The slot of `row`, once the `grown` rows under it are each one longer than in `top`.
    #[inline(always)]
    fn slot(&self, top: &[u64], row: usize, grown: usize) -> MutexGuard<'_, Slot<'a>> {
        let mut index = match row {
            0 => 0,
            _ => self.first_row_slots + ((row as u64 - 1) * self.window + top[0] % self.window) * self.slots_per_set,
        };
        for other in (1..top.len()).filter(|&other| other != row) {
            let height = top.len() - other - usize::from(other < row);
            index += self.tiling.ranker.below(height, top[other] + u64::from(other > row && other <= row + grown));
        }
        self.slots[index as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    fn hand_on(&self, top: &[u64], row: usize, found: &[u32]) {
        let (simd, rows, last) = (self.simd, self.tiling.tile_rows(), top.len() - 1);
        let width = top[last] as usize;
        let size = self.sizes.within(rows, width);
        let slot = &mut *self.slot(top, row, 0);
        if top[row] == 0 {
            (slot.bits[0], slot.first_open) = (0, 0);
        }
        set_all(slot.bits, found, 0);
        slot.first_open = first_open(simd, slot.bits, slot.first_open, size);
        if row == last {
            widen(simd, self.sizes, slot.bits, rows, width);
        }
        for grown in (1..=last - row).take_while(|grown| top[row + grown] == top[row]) {
            let new = &mut *self.slot(top, row, grown);
            new.bits[..size.div_ceil(64)].copy_from_slice(&slot.bits[..size.div_ceil(64)]);
            new.first_open = slot.first_open;
            if row + grown == last {
                widen(simd, self.sizes, new.bits, rows, width);
            }
        }
    }
}

impl<S: Simd> CarrySource<S> for Kept<'_, S> {
    type Local = ();

    fn local(&self) -> Result<()> {
        Ok(())
    }

    fn gather(&self, (): &mut (), top: &[u64], kernel: &Kernel<'_, S>, won: &mut [u64]) -> usize {
        let (simd, rows) = (self.simd, self.tiling.tile_rows());
        let size = self.sizes.within(rows, top[top.len() - 1] as usize);
        simd.enter(
            #[inline(always)]
            || {
                let slots: Vec<_> =
                    (0..top.len()).filter(|&row| top[row] > 0).map(|row| self.slot(top, row, 0)).collect();
                let skipped = slots.iter().map(|slot| slot.first_open).max().unwrap_or(0);
                if skipped == size {
                    return size;
                }
                let needed = kernel.first_read(rows, skipped) / BITS..size.div_ceil(BITS);
                let won = &mut vectors_mut(won)[needed.clone()];
                match &slots[..] {
                    [] => won.fill(Default::default()),
                    [first, others @ ..] => {
                        let second = others.first().unwrap_or(first);
                        let pairs =
                            vectors(first.bits)[needed.clone()].iter().zip(&vectors(second.bits)[needed.clone()]);
                        for (out, (a, b)) in won.iter_mut().zip(pairs) {
                            *out = simd.store(simd.or(simd.load(a), simd.load(b)));
                        }
                    }
                }
                for slot in slots.iter().skip(2) {
                    for (out, more) in won.iter_mut().zip(&vectors(slot.bits)[needed.clone()]) {
                        *out = simd.store(simd.or(simd.load(out), simd.load(more)));
                    }
                }
                skipped
            },
        )
    }

    /// The first row's slots lie in the order that tiles read them.
    fn upcoming(&self, top: &[u64]) -> Option<*const u64> {
        Some(self.slot(top, 0, 0).bits.as_ptr_range().end)
    }

    fn record(&self, (): &mut (), top: &[u64], found: &[u32]) {
        // Where every position with this first row is known, nothing reads the lower rows' slots.
        let all_known = self.tiling.ranker.rank(&[top[0] + 1]) <= self.known_end;
        self.simd.enter(
            #[inline(always)]
            || {
                for row in 0..if all_known { 1 } else { top.len() } {
                    if top[row] < self.tiling.longest(top, row) {
                        self.hand_on(top, row, found);
                    }
                }
            },
        );
    }
}
