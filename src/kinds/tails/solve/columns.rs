//! Finds the offsets of one tail, a stretch of columns at a time.
//!
//! The recurrence looks only at the offsets from the least that is not used to the one that it chooses. They stay in
//! a narrow window, which is guessed from the last stretch. A stretch that leaves its window is done again in full.

use std::ops::Range;

use super::{
    child::Child,
    kernel::{OffsetStretch, Plane, STRETCH, choose, unite},
    used::Used,
};

/// A window is at least this much wider than what the last stretch looked at.
const MARGIN: usize = 6;

pub(super) struct OffsetFinder<'a> {
    /// Those that still have offsets.
    children: Vec<Child<'a>>,
    used: Used,
    /// Every offset is below this.
    bound: usize,
    /// The offsets that the last stretch looked at.
    seen: Range<usize>,
    window: Vec<u64>,
    planes: Vec<Plane>,
    reaching: Vec<&'a OffsetStretch>,
}

impl<'a> OffsetFinder<'a> {
    pub fn new(children: Vec<Child<'a>>, used: Used, bound: usize) -> Self {
        let planes = vec![[0; STRETCH]; bound.div_ceil(64)];
        let reaching = vec![&[0; STRETCH]; children.len()];
        Self { children, used, bound, seen: 0..bound, window: Vec::new(), planes, reaching }
    }

    /// The state before the next column.
    pub fn used(&self) -> &Used {
        &self.used
    }

    /// The offsets of the next stretch. Those after a 0 mean nothing.
    #[inline(always)]
    pub fn next(&mut self, offsets: &mut OffsetStretch) {
        let low = self.seen.start.min(self.used.floor());
        let high = self.seen.end.max(self.used.ceiling());
        let words = (high - low + MARGIN).div_ceil(64).min(self.planes.len());
        // Free offsets drift down, so most of the slack goes below.
        let slack = (64 * words).saturating_sub(high - low);
        let base = low.saturating_sub(slack * 3 / 4);
        for (base, words) in [(base, words), (0, self.bound.div_ceil(64))] {
            if self.try_window(base, words, offsets) {
                self.children.retain_mut(Child::advance);
                return;
            }
        }
        unreachable!("no offset is more than one past the cells of its tail");
    }

    /// Changes nothing but `offsets` if the stretch leaves the window.
    #[inline(always)]
    fn try_window(&mut self, base: usize, words: usize, offsets: &mut OffsetStretch) -> bool {
        for (word, plane) in self.planes[..words].iter_mut().enumerate() {
            let mut count = 0;
            for child in &self.children {
                self.reaching[count] = child.stretch();
                count += usize::from(child.reaches(base + 64 * word));
            }
            unite(&self.reaching[..count], base + 64 * word, plane);
        }
        self.window.resize(words, 0);
        self.used.get(base, &mut self.window);
        let always_used = choose(&mut self.window, &self.planes[..words], base, offsets);
        let mut least = u16::MAX;
        let mut most = 0;
        for &offset in &*offsets {
            least = least.min(offset);
            most = most.max(offset);
        }
        let stays = (base == 0 || always_used & 1 == 1) && usize::from(most) < base + 64 * words;
        if stays {
            self.used.set(base, &self.window);
            self.seen = (base + always_used.trailing_ones() as usize).min(least.into())..usize::from(most) + 1;
        }
        stays
    }
}
