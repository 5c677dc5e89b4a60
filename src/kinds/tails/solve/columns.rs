//! Finds the offsets of one pair, a stretch of columns at a time.
//!
//! The recurrence looks only at the offsets from the least that is not used to the one that it chooses. They stay in
//! a narrow window, which is guessed from the last stretch. A stretch that leaves its window is done again in full.

use std::ops::Range;

use super::{
    child::Child,
    kernel::{ByteStretch, OffsetStretch, Plane, STRETCH, choose, unite},
    used::Used,
};
use crate::run::vector::Lanes;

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
    /// Room for the stretches that reach a part of the window, without high bytes and with them.
    narrow: Vec<&'a ByteStretch>,
    wide: Vec<[&'a ByteStretch; 2]>,
}

impl<'a> OffsetFinder<'a> {
    pub fn new(children: Vec<Child<'a>>, used: Used, bound: usize) -> Self {
        let planes = vec![[0; STRETCH]; bound.div_ceil(64)];
        let narrow = vec![&[0; STRETCH]; children.len()];
        let wide = vec![[&[0; STRETCH]; 2]; children.len()];
        Self { children, used, bound, seen: 0..bound, window: Vec::new(), planes, narrow, wide }
    }

    /// The state before the next column.
    pub fn used(&self) -> &Used {
        &self.used
    }

    /// The offsets of the next stretch. Those after a 0 mean nothing.
    #[inline(always)]
    pub fn next(&mut self, lanes: impl Lanes, offsets: &mut OffsetStretch) {
        let low = self.seen.start.min(self.used.floor());
        let high = self.seen.end.max(self.used.ceiling());
        let words = (high - low + MARGIN).div_ceil(64).min(self.planes.len());
        // Free offsets drift down, so most of the slack goes below.
        let slack = (64 * words).saturating_sub(high - low);
        let base = low.saturating_sub(slack * 3 / 4);
        for (base, words) in [(base, words), (0, self.bound.div_ceil(64))] {
            if self.try_window(lanes, base, words, offsets) {
                let mut all_go_on = true;
                for child in &mut self.children {
                    child.advance(lanes);
                    all_go_on &= child.goes_on();
                }
                if !all_go_on {
                    self.children.retain(Child::goes_on);
                }
                return;
            }
        }
        unreachable!("no offset is more than one past the moves of its pair");
    }

    /// Changes nothing but `offsets` if the stretch leaves the window.
    #[inline(always)]
    fn try_window<L: Lanes>(&mut self, lanes: L, base: usize, words: usize, offsets: &mut OffsetStretch) -> bool {
        for word in 0..words {
            self.unite_children(lanes, base + 64 * word, word);
        }
        self.window.resize(words, 0);
        self.used.get(base, &mut self.window);
        let always_used = choose::<L>(&mut self.window, &self.planes[..words], base, offsets);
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

    /// Fills the plane of this `word` of the window, whose first offset is `base`.
    #[inline(always)]
    fn unite_children(&mut self, lanes: impl Lanes, base: usize, word: usize) {
        let no_high_bytes = (base + 64 > 256).then_some(&[0; STRETCH]);
        let mut narrow = 0;
        let mut wide = 0;
        for child in &self.children {
            let reaches = usize::from(child.reaches(base));
            if let Some(high) = child.high().or(no_high_bytes) {
                self.wide[wide] = [child.low(), high];
                wide += reaches;
            } else {
                self.narrow[narrow] = child.low();
                narrow += reaches;
            }
        }
        unite(lanes, &self.narrow[..narrow], &self.wide[..wide], base, &mut self.planes[word]);
    }
}
