//! A solved tail as later ones read it: a stretch at a time, with no division.

use std::sync::Arc;

use super::kernel::{OffsetStretch, STRETCH};
use crate::kinds::tails::terms::Offsets;

/// A solved tail, padded so that any stretch of it is one slice.
pub(super) struct PaddedTail {
    pub offsets: Arc<Offsets>,
    /// The fewest whole periods that are as long as a stretch, in columns.
    lap: usize,
    /// For each `STRETCH` columns, the least and the greatest offset of any stretch that starts among them.
    extremes: Vec<[u16; 2]>,
}

impl PaddedTail {
    #[inline(always)]
    pub fn new(mut offsets: Offsets) -> Self {
        let lead = offsets.lead().len();
        let period = offsets.cycle().len();
        let lap = if period == 0 { 0 } else { STRETCH.next_multiple_of(period) };
        offsets.pad(if lead + period == 0 { 0 } else { lap + STRETCH });
        let real = &offsets.padded()[..if period == 0 { lead } else { offsets.padded().len() }];
        let join = |[least, most]: [u16; 2], [low, high]: [u16; 2]| [least.min(low), most.max(high)];
        let mut extremes = Vec::with_capacity(real.len().div_ceil(STRETCH));
        for part in real.chunks(STRETCH) {
            let mut least = u16::MAX;
            let mut most = 0;
            for &offset in part {
                least = least.min(offset);
                most = most.max(offset);
            }
            if let Some(before) = extremes.last_mut() {
                *before = join(*before, [least, most]);
            }
            extremes.push([least, most]);
        }
        Self { offsets: Arc::new(offsets), lap, extremes }
    }

    pub fn bytes(&self) -> u64 {
        /// What the allocator adds to its three parts.
        const OVERHEAD: u64 = 64;
        self.offsets.bytes() + size_of_val(&self.extremes[..]) as u64 + OVERHEAD
    }
}

/// Where one child of a tail has got to.
pub(super) struct Child<'a> {
    offsets: &'a [u16],
    extremes: &'a [[u16; 2]],
    /// The index of the stretch's first offset.
    at: usize,
    /// When `at` gets here it goes back one lap. With no period, the offsets end here.
    end: usize,
    lap: usize,
}

impl<'a> Child<'a> {
    /// At column `q`, unless it has no offset from there on.
    #[inline]
    pub fn new(kept: &'a PaddedTail, q: u64) -> Option<Self> {
        let lead = kept.offsets.lead().len();
        let mut at = (q - kept.offsets.first()) as usize;
        if at >= lead + kept.lap {
            at = lead + (at - lead).checked_rem(kept.lap)?;
        }
        Some(Self { offsets: kept.offsets.padded(), extremes: &kept.extremes, at, end: lead + kept.lap, lap: kept.lap })
    }

    #[inline(always)]
    pub fn stretch(&self) -> &'a OffsetStretch {
        self.offsets[self.at..].first_chunk().expect("the padding is a stretch long")
    }

    /// Whether the stretch may have one of the 64 offsets from `base` on.
    #[inline(always)]
    pub fn reaches(&self, base: usize) -> bool {
        let [least, most] = self.extremes[self.at / STRETCH].map(usize::from);
        (least < base + 64) & (most >= base)
    }

    /// Goes on to the next stretch, and says whether there is one.
    #[inline(always)]
    pub fn advance(&mut self) -> bool {
        self.at += STRETCH;
        self.at -= if self.at >= self.end { self.lap } else { 0 };
        self.at < self.end
    }
}
