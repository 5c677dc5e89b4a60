//! The free values of a bundle of rows, as two words a row.
//!
//! Values have been seen only near two lines, p = (1 + √2)·r − q/√2 and p = r + q/√2. So a row has a *lower* and an *upper*
//! window of 64 values, one on each line. It may take the values of their clear bits, all below the lower window and all
//! above the upper one, but none that the diagonal bars. A row in any other state has no masks.

use std::array::from_fn;

use super::states::Firsts;
use crate::kinds::three_rows::terms::FreeValues;

/// The rows of a full bundle. Their upper windows start at the same value.
pub(super) const HEIGHT: usize = 24;
/// So many rows have the same lower window: they are a *tier*.
pub(super) const TIER: usize = 4;
/// How far above that of the first tier each one's lower window starts: (1 + √2)·r, roughly.
pub(super) const LIFTS: [u32; HEIGHT / TIER] = [0, 9, 19, 28, 38, 48];
/// The lower windows of the next bundle start this far above, or one less.
pub(super) const BUNDLE_LIFT: u32 = 58;
/// How far below the lines the windows start. With these they hold the values from 6 below the lower line to 41 above it,
/// and from 27 below the upper line to 6 above it.
const LOWER_MARGIN: u32 = 12;
const UPPER_MARGIN: u32 = 27;

/// How far the lines have moved by column `q`: ⌊q/√2⌋.
pub(super) fn drift(q: u32) -> u32 {
    (u64::from(q).pow(2) / 2).isqrt() as u32
}

/// Where the windows of a bundle start.
#[derive(Clone, Copy)]
pub(super) struct Starts {
    /// That of its first tier.
    pub lower: u32,
    pub upper: u32,
}

impl Starts {
    /// Those of the bundle from row `r` on, before any drift. `None` for the first rows, which have no room below.
    pub fn of(r: u32) -> Option<Self> {
        let line = r + (2 * u64::from(r).pow(2)).isqrt() as u32;
        Some(Self { lower: line.checked_sub(LOWER_MARGIN)?, upper: r.checked_sub(UPPER_MARGIN)? })
    }

    #[inline(always)]
    pub fn after(self, drift: u32) -> Self {
        Self { lower: self.lower - drift, upper: self.upper + drift }
    }
}

#[derive(Clone)]
pub(super) struct Masks {
    /// Before any drift.
    pub starts: Starts,
    pub lower: [u64; HEIGHT],
    pub upper: [u64; HEIGHT],
}

impl Masks {
    /// Of the rows from `first_row` on, if their `states` fit the windows at `drift`.
    pub fn new(first_row: u32, states: &[FreeValues; HEIGHT], drift: u32, firsts: &Firsts) -> Option<Self> {
        let starts = Starts::of(first_row).filter(|starts| starts.lower >= drift)?;
        let Starts { lower, upper } = starts.after(drift);
        // The lower windows only fall from here, and the upper ones only rise. So what holds now stays true.
        let lower_end = |row: usize| lower + LIFTS[row / TIER] + 64;
        let is_past_diagonal = |row: usize| firsts.are_barred_below(lower_end(row), first_row + row as u32);
        if lower_end(HEIGHT - 1) > upper || !(0..HEIGHT).all(is_past_diagonal) {
            return None;
        }
        let mut masks = Self { starts, lower: [0; _], upper: [0; _] };
        for (row, free) in states.iter().enumerate() {
            let lower = lower + LIFTS[row / TIER];
            let bit = |value: u32, start: u32| value.checked_sub(start).filter(|&bit| bit < 64);
            masks.lower[row] = u64::MAX << bit(free.low, lower)?;
            masks.upper[row] = !(u64::MAX << bit(free.high, upper)?);
            for &hole in &free.holes {
                match bit(hole, lower) {
                    Some(bit) => masks.lower[row] &= !(1 << bit),
                    None => masks.upper[row] &= !(1 << bit(hole, upper)?),
                }
            }
        }
        Some(masks)
    }

    /// The states of the rows from `first_row` on, which these are the masks of at `drift`.
    pub fn states(&self, first_row: u32, drift: u32, firsts: &Firsts) -> [FreeValues; HEIGHT] {
        let Starts { lower, upper } = self.starts.after(drift);
        from_fn(|row| {
            let lower = lower + LIFTS[row / TIER];
            let unlisted = self.lower[row].trailing_zeros();
            let listed = u64::BITS - self.upper[row].leading_zeros();
            let lower_holes = values(!self.lower[row] & u64::MAX.unbounded_shl(unlisted), lower);
            let upper_holes = values(!self.upper[row] & !u64::MAX.unbounded_shl(listed), upper);
            let holes = lower_holes.filter(|&hole| !firsts.bars(hole, first_row + row as u32)).chain(upper_holes);
            FreeValues { low: lower + unlisted, high: upper + listed, holes: holes.collect() }
        })
    }
}

/// The values of the set `bits` of a window from `start` on.
fn values(mut bits: u64, start: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(start + bit)
    })
}
