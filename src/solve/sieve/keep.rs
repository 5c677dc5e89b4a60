//! Carries that are kept, and handed on from tile to tile.
//!
//! Each tile reads a [slot](super::slots) for each top row, and adds its own P-positions for the
//! next. When the row grows past the rows just under it, those may grow too, and their new slots
//! start as copies of the one that they clamp to.

use super::{
    bits::{Sizes, first_open, set_all, unite, vectors, vectors_mut, widen},
    kernel::Kernel,
    simd::{BITS, Simd},
    slots::Slots,
    sweep::CarrySource,
    tiling::Tiling,
};
use crate::run::Result;

pub(super) struct Kept<'a, S> {
    pub simd: S,
    pub tiling: &'a Tiling<'a>,
    pub sizes: &'a Sizes,
    pub slots: Slots<'a>,
    /// The first rank whose outcome no earlier run has found.
    pub known_end: u64,
}

impl<S: Simd> Kept<'_, S> {
    #[inline(always)]
    fn hand_on(&self, top: &[u64], row: usize, found: &[u32]) {
        let (simd, rows, last) = (self.simd, self.tiling.tile_rows(), top.len() - 1);
        let width = top[last] as usize;
        let size = self.sizes.within(rows, width);
        let slot = &mut *self.slots.lock(top, row, 0);
        if top[row] == 0 {
            (slot.bits[0], slot.first_open) = (0, 0);
        }
        set_all(slot.bits, found, 0);
        slot.first_open = first_open(simd, slot.bits, slot.first_open, size);
        if row == last {
            widen(simd, self.sizes, slot.bits, rows, width);
        }
        for grown in (1..=last - row).take_while(|grown| top[row + grown] == top[row]) {
            let new = &mut *self.slots.lock(top, row, grown);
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
                    (0..top.len()).filter(|&row| top[row] > 0).map(|row| self.slots.lock(top, row, 0)).collect();
                let skipped = slots.iter().map(|slot| slot.first_open).max().unwrap_or(0);
                if skipped == size {
                    return size;
                }
                let needed = kernel.first_read(rows, skipped) / BITS..size.div_ceil(BITS);
                let won = &mut vectors_mut(won)[needed.clone()];
                let part = |index: usize| &vectors(slots[index].bits)[needed.clone()];
                match slots.len() {
                    0 => won.fill(Default::default()),
                    1 | 2 => unite(simd, won, [part(0), part(slots.len() - 1)]),
                    _ => unite(simd, won, [part(0), part(1), part(2)]),
                }
                for more in (3..slots.len()).map(part) {
                    for (out, more) in won.iter_mut().zip(more) {
                        *out = simd.store(simd.or(simd.load(out), simd.load(more)));
                    }
                }
                skipped
            },
        )
    }

    /// The first row's slots lie in the order that tiles read them.
    fn upcoming(&self, top: &[u64]) -> Option<*const u64> {
        Some(self.slots.lock(top, 0, 0).bits.as_ptr_range().end)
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
