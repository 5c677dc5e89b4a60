//! A solved pair as later ones read it: a stretch at a time, with no division.

use std::sync::Arc;

use super::kernel::{ByteStretch, STRETCH};
use crate::{kinds::tails::offsets::Offsets, run::vector::Lanes};

/// What the padding holds in a column with no position. It is in no window.
const NO_OFFSET: u16 = u16::MAX;

/// The offsets of a pair, padded so that any stretch of them is one slice.
pub(super) struct PaddedOffsets {
    pub offsets: Arc<Offsets>,
    /// The fewest whole periods that are as long as a stretch, in columns.
    lap: usize,
    /// For each `STRETCH` columns, the least and the greatest offset of any stretch that starts among them.
    extremes: Vec<[u16; 2]>,
}

impl PaddedOffsets {
    /// The `values` from column `first` on, of which the last `period` repeat for ever. It adds the padding to them.
    #[inline(always)]
    pub fn new(first: u64, values: &mut Vec<u16>, period: usize) -> Self {
        let lead = values.len() - period;
        let lap = if period == 0 { 0 } else { STRETCH.next_multiple_of(period) };
        let length = if values.is_empty() { 0 } else { lead + lap + STRETCH };
        while period > 0 && values.len() < length {
            values.extend_from_within(lead..values.len().min(lead + length - values.len()));
        }
        let real = &values[..];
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
        values.resize(length, NO_OFFSET);
        Self { offsets: Arc::new(Offsets::padded(first, values, lead, period, STRETCH)), lap, extremes }
    }

    pub fn bytes(&self) -> u64 {
        /// What the allocator adds to its three parts.
        const OVERHEAD: u64 = 64;
        self.offsets.bytes() + size_of_val(&self.extremes[..]) as u64 + OVERHEAD
    }
}

/// Where one child of a pair has got to.
pub(super) struct Child<'a> {
    low: &'a [u8],
    high: &'a [u8],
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
    pub fn new(kept: &'a PaddedOffsets, q: u64) -> Option<Self> {
        let lead = kept.offsets.lead();
        let mut at = (q - kept.offsets.first()) as usize;
        if at >= lead + kept.lap {
            at = lead + (at - lead).checked_rem(kept.lap)?;
        }
        let [low, high] = kept.offsets.planes();
        Some(Self { low, high, extremes: &kept.extremes, at, end: lead + kept.lap, lap: kept.lap })
    }

    /// The low bytes of the stretch.
    #[inline(always)]
    pub fn low(&self) -> &'a ByteStretch {
        self.low[self.at..].first_chunk().expect("the padding is a stretch long")
    }

    /// Its high bytes, unless they are known to be 0.
    #[inline(always)]
    pub fn high(&self) -> Option<&'a ByteStretch> {
        self.high.get(self.at..)?.first_chunk()
    }

    /// Whether the stretch may have one of the 64 offsets from `base` on.
    #[inline(always)]
    pub fn reaches(&self, base: usize) -> bool {
        let [least, most] = self.extremes[self.at / STRETCH].map(usize::from);
        (least < base + 64) & (most >= base)
    }

    /// Goes on to the next stretch.
    #[inline(always)]
    pub fn advance(&mut self, lanes: impl Lanes) {
        self.at += STRETCH;
        self.at -= if self.at >= self.end { self.lap } else { 0 };
        // There are too many children for the CPU to follow each by itself.
        for line in (0..STRETCH).step_by(64) {
            lanes.prefetch(self.low.as_ptr().wrapping_add(self.at + STRETCH + line));
        }
        lanes.prefetch(self.extremes.as_ptr().wrapping_add(self.at / STRETCH + 2));
    }

    /// Whether it has an offset in the stretch.
    #[inline(always)]
    pub fn goes_on(&self) -> bool {
        self.at < self.end
    }
}
