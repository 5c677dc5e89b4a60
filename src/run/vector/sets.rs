//! Operations on sets of positions, which are runs of words. A *line* is eight of them, as a line of the cache is.

use std::array::from_fn;

use bytemuck::cast_slice_mut;

use super::Lanes;

pub(crate) const LINE_WORDS: usize = 8;
pub(crate) const LINE_BITS: usize = 64 * LINE_WORDS;

pub(crate) type Words = [u64; LINE_WORDS];

/// A line in registers. It uses only as many of its vectors as it takes to hold one.
#[derive(Clone, Copy)]
pub(crate) struct Line<L: Lanes>(L, [L::Vector; LINE_WORDS]);

impl<L: Lanes> Line<L> {
    const VECTORS: usize = LINE_WORDS / L::COUNT;

    /// The first words of `words`.
    #[inline(always)]
    pub fn load(lanes: L, words: &[u64]) -> Self {
        let words = &words[..LINE_WORDS];
        let mut line = Self::empty(lanes);
        for index in 0..Self::VECTORS {
            line.1[index] = lanes.load(&words[index * L::COUNT..]);
        }
        line
    }

    #[inline(always)]
    pub fn empty(lanes: L) -> Self {
        Self(lanes, [lanes.splat(0); LINE_WORDS])
    }

    #[inline(always)]
    pub fn words(self) -> Words {
        let mut words = [0; LINE_WORDS];
        for index in 0..Self::VECTORS {
            self.0.store(self.1[index], &mut words[index * L::COUNT..]);
        }
        words
    }

    #[inline(always)]
    pub fn or(mut self, words: &[u64]) -> Self {
        let other = Self::load(self.0, words);
        for index in 0..Self::VECTORS {
            self.1[index] = self.0.or(self.1[index], other.1[index]);
        }
        self
    }

    #[inline(always)]
    pub fn and(mut self, words: &Words) -> Self {
        let other = Self::load(self.0, words);
        for index in 0..Self::VECTORS {
            self.1[index] = self.0.and(self.1[index], other.1[index]);
        }
        self
    }

    /// Those of `words` that are not in this line.
    #[inline(always)]
    pub fn missing_from(mut self, words: &Words) -> Self {
        let other = Self::load(self.0, words);
        for index in 0..Self::VECTORS {
            self.1[index] = self.0.clear(self.1[index], other.1[index]);
        }
        self
    }

    /// Bit i is set if word i has no zero.
    #[inline(always)]
    pub fn filled(self) -> u8 {
        let mut filled = 0;
        for index in 0..Self::VECTORS {
            filled |= self.0.filled(self.1[index]) << (index * L::COUNT);
        }
        filled as u8
    }
}

/// Sets the bit of each of `places`, less `base`, in each of `sets`, which are equally long. By half
/// words, so that neighbours wait less on each other.
#[inline(always)]
pub(crate) fn set_all<P: Copy + Into<u32>, const N: usize>(sets: [&mut [u64]; N], places: &[P], base: u32) {
    let words = sets[0].len();
    let mut sets = sets.map(|set| &mut cast_slice_mut::<_, u32>(set)[..2 * words]);
    for four in places.as_chunks::<4>().0 {
        for &place in four {
            set(&mut sets, place.into().wrapping_sub(base));
        }
    }
    // Setting a few twice is quicker than a loop whose length cannot be foreseen.
    if let Some(last) = places.len().checked_sub(1) {
        for back in 0..3 {
            set(&mut sets, places[last.saturating_sub(back)].into().wrapping_sub(base));
        }
    }

    #[inline(always)]
    fn set<const N: usize>(sets: &mut [&mut [u32]; N], place: u32) {
        for halves in sets {
            halves[(place as usize / 32) ^ usize::from(cfg!(target_endian = "big"))] |= 1 << (place % 32);
        }
    }
}

/// The first word of `set` from `from` on that has a zero, or its length.
#[inline(always)]
pub(crate) fn first_unfilled<L: Lanes>(lanes: L, set: &[u64], from: usize) -> usize {
    let (lines, rest) = set[from..].as_chunks::<LINE_WORDS>();
    for (index, line) in lines.iter().enumerate() {
        let filled = Line::load(lanes, line).filled();
        if filled != u8::MAX {
            return from + index * LINE_WORDS + filled.trailing_ones() as usize;
        }
    }
    set.len() - rest.len() + rest.iter().take_while(|&&word| word == !0).count()
}

/// Puts the union of `sets` in `union`, or `ADDS` it, in one pass, so that their cache misses overlap.
#[inline(always)]
pub(crate) fn unite<L: Lanes, const N: usize, const ADDS: bool>(lanes: L, union: &mut [u64], sets: [&[u64]; N]) {
    let length = union.len();
    let (lines, rest) = union.as_chunks_mut::<LINE_WORDS>();
    let whole: [&[Words]; N] = from_fn(|set| &sets[set].as_chunks().0[..lines.len()]);
    for (index, line) in lines.iter_mut().enumerate() {
        let mut united = if ADDS { Line::load(lanes, line) } else { Line::empty(lanes) };
        for set in whole {
            united = united.or(&set[index]);
        }
        *line = united.words();
    }
    for (index, word) in (length - rest.len()..).zip(rest) {
        *word = sets.iter().fold(if ADDS { *word } else { 0 }, |united, set| united | set[index]);
    }
}

/// The line of one bit. Each is a view into one of 64 short rows, which stay in the nearest cache.
#[inline(always)]
pub(crate) fn single(bit: usize) -> &'static Words {
    static ROWS: [u64; 65 * LINE_WORDS] = {
        let mut rows = [0; 65 * LINE_WORDS];
        let mut bit = 0;
        while bit < 64 {
            rows[(bit + 1) * LINE_WORDS] = 1 << bit;
            bit += 1;
        }
        rows
    };
    static VIEWS: [&Words; LINE_BITS] = {
        let mut views = [&[0; LINE_WORDS]; LINE_BITS];
        let mut bit = 0;
        while bit < LINE_BITS {
            views[bit] = ROWS.split_at((bit % 64 + 1) * LINE_WORDS - bit / 64).1.first_chunk().expect("a row follows");
            bit += 1;
        }
        views
    };
    VIEWS[bit % LINE_BITS]
}
