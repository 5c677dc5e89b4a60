//! What the claims of a table stand for: its first values, and the states in its checkpoints.

use crate::{
    kinds::{common::periods::Row, three_rows::terms::FreeValues},
    run::vector::funnel,
};

/// The claimed first values. Each is checked in its own column, which needs only earlier ones.
pub(super) struct Firsts {
    /// For each value, the row that has it first.
    rows: Vec<u32>,
    /// A bit for each value: whether any row has it first.
    bits: Vec<u64>,
    /// For each row, the least first value of it and the later ones.
    least_from: Vec<u32>,
}

impl Firsts {
    pub fn new(rows: &[Row]) -> Self {
        let mut owners = vec![u32::MAX; 2 * rows.len() + 64];
        let mut bits = vec![0; owners.len().div_ceil(64)];
        let mut least_from = vec![0; rows.len()];
        let mut least = u32::MAX;
        for row in rows.iter().rev() {
            owners[row.first as usize] = row.r as u32;
            bits[row.first as usize / 64] |= 1 << (row.first % 64);
            least = least.min(row.first as u32);
            least_from[row.r as usize] = least;
        }
        Self { rows: owners, bits, least_from }
    }

    /// The positive values that no row before `column` has first.
    pub fn gaps(&self, column: u32) -> Vec<u32> {
        (0..self.rows.len() as u32).filter(|&value| !self.bars(value, column)).collect()
    }

    /// Whether `value` is 0, or a row before `r` has it first.
    pub fn bars(&self, value: u32, r: u32) -> bool {
        value == 0 || self.rows.get(value as usize).is_some_and(|&row| row < r)
    }

    /// Whether every first value below `end` is that of a row before `r`.
    pub fn are_barred_below(&self, end: u32, r: u32) -> bool {
        end <= self.least_from[r as usize]
    }

    /// Which of the 64 values from `start` on are first values.
    #[inline(always)]
    pub fn window(&self, start: u32) -> u64 {
        let word = |index: u32| self.bits.get(index as usize).copied().unwrap_or(0);
        funnel(word(start / 64), word(start / 64 + 1), start as usize % 64)
    }
}

/// What the word of row `r` stands for before `column`, by docs/format-three-rows.md.
pub(super) fn expand(word: u64, r: u32, column: u32, gaps: &[u32]) -> Option<FreeValues> {
    let line = r / 4 * 4 + (u64::from(column) * u64::from(column) / 2).isqrt() as u32;
    let lower = line.checked_sub(column + 4)? as usize;
    let upper = line.checked_sub(27)?;
    let gaps = gaps.get(lower..lower + 25).filter(|gaps| gaps[24] < upper)?;
    let value = |bit: u32| if bit < 24 { gaps[bit as usize] } else { upper + bit - 24 };
    let first = word.trailing_zeros().min(24);
    let end = (64 - word.leading_zeros()).max(24);
    let holes = (first..end).filter(|bit| word >> bit & 1 == 0).map(value).collect();
    Some(FreeValues { low: gaps[first as usize], high: upper + end - 24, holes })
}

/// Whether row `r` may take the same values from `column` on in both states.
pub(super) fn same_values(a: &FreeValues, b: &FreeValues, r: u32, column: u32, firsts: &Firsts) -> bool {
    let is_free = |free: &FreeValues, value: u32| match value < free.low {
        true => !firsts.bars(value, r),
        false => value >= free.high || free.holes.contains(&value),
    };
    let lows = a.low.min(b.low)..a.low.max(b.low);
    let highs = a.high.min(b.high)..a.high.max(b.high);
    let doubtful = lows.chain(highs).chain(a.holes.iter().chain(&b.holes).copied());
    doubtful.filter(|&value| value >= column).all(|value| is_free(a, value) == is_free(b, value))
}
