//! A row as one word: two windows, which follow the two lines that all values lie near.
//!
//! ```text
//!  bit 0        24                  64
//!      | lower  |       upper       |      a bit is set if its value is not free
//! free | gaps   | not free | values | free
//! ```
//!
//! The lower window counts only the *gaps*, the values off the diagonal, since nothing else there is ever free.
//! Counted so, both windows move up by exactly one from row to row. From column to column either the
//! upper one moves up by one or the lower one moves down. They stand still within a square.

use super::{
    diagonal::Gaps,
    layout::{SQUARE, low_bits},
};
use crate::kinds::three_rows::terms::{FreeValues, over_root_two};

pub(super) const LOWER_BITS: usize = 24;
pub(super) const UPPER_BITS: usize = 64 - LOWER_BITS;

/// How far below the two lines the windows start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Margins {
    /// In gaps.
    pub lower: u32,
    /// In values.
    pub upper: u32,
}

impl Margins {
    /// Those of the file format. Values stray far above the lower line and far below the upper one.
    pub const STANDARD: Self = Self { lower: 4, upper: 27 };

    /// The windows of the square that holds row `r` and starts at `column`.
    #[inline]
    pub(super) fn windows(self, r: u32, column: u32) -> Option<Windows> {
        let line = r - r % SQUARE as u32 + over_root_two(column);
        Some(Windows { lower: line.checked_sub(column + self.lower)? as usize, upper: line.checked_sub(self.upper)? })
    }
}

/// Where the windows start.
#[derive(Clone, Copy, Default)]
pub(super) struct Windows {
    /// The index of a gap.
    pub lower: usize,
    /// A value.
    pub upper: u32,
}

impl Windows {
    /// Whether a word can stand for a row: the lower window's gaps are known, from `column` on, and below the upper window.
    pub fn is_sound(self, column: u32, gaps: Gaps<'_>) -> bool {
        let end = self.lower + LOWER_BITS;
        end < gaps.len() && gaps.at(end) < self.upper && gaps.at(self.lower) >= column
    }

    /// The word of `free` in sound windows, if it has one.
    pub fn pack(self, free: &FreeValues, gaps: Gaps<'_>) -> Option<u64> {
        let gap_bit = |value| (0..=LOWER_BITS).find(|bit| gaps.at(self.lower + bit) == value);
        let upper_bit = |value: u32| value.checked_sub(self.upper).map(|above| LOWER_BITS + above as usize);
        let low = gap_bit(free.low)?;
        let high = upper_bit(free.high).filter(|&bit| bit < 64)?;
        free.holes.iter().try_fold((1 << high) - (1 << low), |word, &hole| {
            let bit = upper_bit(hole).or_else(|| gap_bit(hole).filter(|&bit| low < bit && bit < LOWER_BITS))?;
            Some(word & !(1 << bit))
        })
    }

    /// The inverse of [`Self::pack`].
    pub fn unpack(self, word: u64, gaps: Gaps<'_>) -> FreeValues {
        let low = (word.trailing_zeros() as usize).min(LOWER_BITS);
        let high = (64 - word.leading_zeros() as usize).max(LOWER_BITS);
        let upper_value = |bit: usize| self.upper + (bit - LOWER_BITS) as u32;
        let value = |bit| if bit < LOWER_BITS { gaps.at(self.lower + bit) } else { upper_value(bit) };
        let mut clear = !word & low_bits(high as u32) & !low_bits(low as u32);
        let mut holes = Vec::new();
        while clear != 0 {
            holes.push(value(clear.trailing_zeros() as usize));
            clear &= clear - 1;
        }
        FreeValues { low: gaps.at(self.lower + low), high: upper_value(high), holes }
    }
}
