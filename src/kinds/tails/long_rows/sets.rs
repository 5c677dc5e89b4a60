//! Sets of first rows, with a bit for each length.

use crate::run::vector::{
    Lanes,
    sets::{LINE_BITS, LINE_WORDS, Line, Words},
};

/// A line of a set, aligned as one of the cache is.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct SetLine(pub Words);

impl SetLine {
    pub const FULL: Self = Self([!0; LINE_WORDS]);

    /// The bits below `count`.
    pub fn first_bits(count: usize) -> Self {
        let word = |word: usize| u64::MAX.unbounded_shr((64 * (word + 1)).saturating_sub(count) as u32);
        Self(std::array::from_fn(word))
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L) -> Line<L> {
        Line::load(lanes, &self.0)
    }
}

/// The word of `set` that has this `bit`.
#[inline(always)]
pub(super) fn word_of(set: &mut [SetLine], bit: usize) -> &mut u64 {
    &mut set[bit / LINE_BITS].0[bit % LINE_BITS / 64]
}

/// The first bit that is in none of the `sets`. It is in one of these `lines`, which come two by two.
#[inline(always)]
pub(super) fn first_free(lanes: impl Lanes, sets: [&[SetLine]; 3], lines: &[[usize; 2]]) -> usize {
    let [first, second, third] = sets;
    for two in lines {
        let mut filled = 0;
        for (half, &line) in two.iter().enumerate() {
            let united = first[line].load(lanes).or(&second[line].0).or(&third[line].0);
            filled |= u32::from(united.filled()) << (half * LINE_WORDS);
        }
        let open = filled.trailing_ones() as usize;
        if let Some(&line) = two.get(open / LINE_WORDS) {
            let word = open % LINE_WORDS;
            let united = first[line].0[word] | second[line].0[word] | third[line].0[word];
            return line * LINE_BITS + 64 * word + united.trailing_ones() as usize;
        }
    }
    unreachable!("the last bit of a set is never set");
}

/// Where each length is in a set. The last bit is one past the longest, and is never set: it stands for no position.
#[derive(Clone, Copy)]
pub(super) struct SetLayout {
    /// The bits before that of the length 0.
    spare: usize,
    pub lines: usize,
}

impl SetLayout {
    pub fn new(longest: usize) -> Self {
        let lines = (longest + 2).div_ceil(LINE_BITS);
        Self { spare: lines * LINE_BITS - (longest + 2), lines }
    }

    /// The same without the lines that have only lengths below `shortest`, which must stay the least that it is asked for.
    pub fn from(self, shortest: usize) -> Self {
        let skipped = self.bit(shortest) / LINE_BITS;
        Self { spare: self.spare.wrapping_sub(skipped * LINE_BITS), lines: self.lines - skipped }
    }

    #[inline(always)]
    pub fn bit(self, length: usize) -> usize {
        self.spare.wrapping_add(length)
    }

    #[inline(always)]
    pub fn no_position(self) -> usize {
        self.lines * LINE_BITS - 1
    }
}
