//! Dense indices for the diagrams of at most m rows, in lexicographic order.
//!
//! ```text
//! rank(λ) = Σ C(λᵢ + m − i, m − i + 1),  i = 1..m
//! ```
//!
//! Each term counts the diagrams that agree above row i and are shorter in it. Every move lowers
//! the rank, and the rank does not depend on the width, so a table is a prefix of every wider one.

use super::Shape;
use crate::run::{Error, Result};

/// Boards of up to three rows can be too long for a table of counts, so past this length they use
/// formulas. With more rows, only shorter boards can be ranked.
const LONGEST_TABLED: u64 = 4096;

/// How many diagrams fit `rows` × `cols`, the empty one included; `None` past 2^64.
pub fn count_diagrams(rows: u64, cols: u64) -> Option<u64> {
    let short = rows.min(cols);
    let long = rows.max(cols);
    (1..=short).try_fold(1u64, |count, i| {
        let product = u128::from(count).checked_mul(u128::from(long) + u128::from(i))?;
        u64::try_from(product / u128::from(i)).ok()
    })
}

/// Steps `rows`, padded with zeros, to the diagram of the next rank.
pub fn advance_diagram(rows: &mut [u64]) {
    let grows = (1..rows.len()).rev().find(|&i| rows[i] < rows[i - 1]).unwrap_or(0);
    rows[grows] += 1;
    rows[grows + 1..].fill(0);
}

/// Ranks the diagrams within one board, or beneath one position, and finds them again.
#[derive(Clone, Debug)]
pub struct Ranker {
    rows: usize,
    cols: u64,
    /// `below` for each height, and each length up to one past that row's longest. Empty where formulas serve.
    tabled: Vec<Vec<u64>>,
}

impl Ranker {
    /// A ranker for `board` turned so that rows ≤ columns, if its ranks fit 64 bits.
    pub fn new(board: Shape) -> Result<Self> {
        let rows = board.rising().rows();
        let cols = board.rising().cols();
        if count_diagrams(rows, cols).is_none() {
            let about = match rows {
                ..=1000 => {
                    let digits: f64 = (1..=rows).map(|i| ((cols + i) as f64 / i as f64).log10()).sum();
                    format!("about {:.1}e{}", 10f64.powf(digits.fract()), digits.trunc())
                }
                _ => "over 1e600".to_owned(),
            };
            return Err(Error::limit(format!(
                "{board} cannot be ranked: it has {about} positions, and 64-bit ranks stop at 1.8e19"
            )));
        }
        if rows <= 3 && cols > LONGEST_TABLED {
            return Ok(Self { rows: rows as usize, cols, tabled: Vec::new() });
        }
        Ok(Self::beneath(&vec![cols; rows as usize]))
    }

    /// A ranker for the diagrams that fit within `outline`, which is not empty. Counts stop at `u64::MAX`.
    pub fn beneath(outline: &[u64]) -> Self {
        let mut tabled = vec![(0..=outline[outline.len() - 1] + 1).map(|length| length.min(1)).collect::<Vec<u64>>()];
        for &longest in outline.iter().rev() {
            let lower = &tabled[tabled.len() - 1];
            let mut sums = Vec::with_capacity(longest as usize + 2);
            let mut sum = 0u64;
            for length in 0..=longest as usize + 1 {
                sum = sum.saturating_add(lower[length.min(lower.len() - 1)]);
                sums.push(sum);
            }
            tabled.push(sums);
        }
        Self { rows: outline.len(), cols: outline[0], tabled }
    }

    /// The short side of the board.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The long side of the board.
    pub fn cols(&self) -> u64 {
        self.cols
    }

    /// The number of ranks, with 0 for the empty board.
    pub fn positions(&self) -> u64 {
        self.within(self.rows, self.cols)
    }

    /// How many diagrams of at most `height` rows have a first row shorter than `length`.
    #[inline]
    pub fn below(&self, height: usize, length: u64) -> u64 {
        if let Some(table) = self.tabled.get(height) {
            return table[length as usize];
        }
        let wide = u128::from(length);
        match height {
            0 => u64::from(length > 0),
            1 => length,
            2 => (wide * (wide + 1) / 2) as u64,
            // Dividing a u128 is slow, and most products fit a u64.
            _ if length < 1 << 21 => length * (length + 1) * (length + 2) / 6,
            _ => (wide * (wide + 1) * (wide + 2) / 6) as u64,
        }
    }

    /// How many diagrams fit `height` × `width`.
    #[inline]
    pub fn within(&self, height: usize, width: u64) -> u64 {
        self.below(height, width + 1)
    }

    /// The rank of a diagram within the board. Trailing zeros may be left out.
    #[inline]
    pub fn rank(&self, rows: &[u64]) -> u64 {
        self.rank_among(self.rows, rows)
    }

    /// The rank among the diagrams of at most `height` rows.
    #[inline]
    pub fn rank_among(&self, height: usize, rows: &[u64]) -> u64 {
        self.rank_cut_to(height, rows, u64::MAX)
    }

    /// The same, once each of the `rows` is cut to at most this `width`.
    #[inline(always)]
    pub fn rank_cut_to(&self, height: usize, rows: &[u64], width: u64) -> u64 {
        let lengths = rows.iter().map(|&length| length.min(width));
        match self.tabled.get(..=height) {
            Some(tables) => tables.iter().rev().zip(lengths).map(|(table, length)| table[length as usize]).sum(),
            None => lengths.enumerate().map(|(row, length)| self.below(height - row, length)).sum(),
        }
    }

    /// The first row, which is at most `longest`, of the diagram of this rank among those of at most `height` rows.
    #[inline]
    pub fn first_row(&self, height: usize, rank: u64, mut longest: u64) -> u64 {
        let mut length = if height == 1 { rank.min(longest) } else { 0 };
        while height > 1 && length < longest {
            let middle = length + (longest - length).div_ceil(2);
            if self.below(height, middle) <= rank {
                length = middle;
            } else {
                longest = middle - 1;
            }
        }
        length
    }

    /// Fills `rows` with the diagram of this rank among those of at most `rows.len()` rows of a board.
    pub fn unrank(&self, mut rank: u64, rows: &mut [u64]) {
        let mut longest = self.cols;
        let heights = (1..=rows.len()).rev();
        for (row, height) in rows.iter_mut().zip(heights) {
            longest = self.first_row(height, rank, longest);
            rank -= self.below(height, longest);
            *row = longest;
        }
    }

    /// Visits the row of each bite from the diagram of this `rank`, and the rank that it leaves.
    /// The poison may be eaten too. Going up a column, each bite changes one more term.
    #[inline]
    pub fn for_each_child(&self, rows: &[u64], rank: u64, mut visit: impl FnMut(usize, u64)) {
        let mut bitten = rows.len();
        for left in 0..rows.first().copied().unwrap_or(0) {
            while rows[bitten - 1] <= left {
                bitten -= 1;
            }
            let mut child = rank;
            for row in (0..bitten).rev() {
                child -= self.below(self.rows - row, rows[row]) - self.below(self.rows - row, left);
                visit(row, child);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranker(rows: u64, cols: u64) -> Ranker {
        Ranker::new(Shape::board(rows, cols).unwrap()).unwrap()
    }

    #[test]
    fn ranks_count_diagrams_in_lexicographic_order() {
        assert_eq!(ranker(3, 5).rank(&[5, 5, 3]), 53);
        for height in 1..=6 {
            let ranker = ranker(height, 7);
            let mut rows = vec![0; height as usize];
            let mut found = vec![0; height as usize];
            for rank in 0..ranker.positions() {
                assert_eq!(ranker.rank(&rows), rank);
                ranker.unrank(rank, &mut found);
                assert_eq!(found, rows);
                advance_diagram(&mut rows);
                assert!(found < rows);
            }
            assert_eq!(rows[0], 8);
        }
    }

    #[test]
    fn random_ranks_of_the_largest_boards_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for (rows, cols) in [(1, 10u64.pow(18)), (2, 6_000_000_000), (3, 4_800_000), (4, 145_000), (33, 34)] {
            let ranker = ranker(rows, cols);
            assert_eq!(Some(ranker.positions()), count_diagrams(rows, cols));
            let mut diagram = vec![0; rows as usize];
            for _ in 0..200 {
                let rank = random.u64(..ranker.positions());
                ranker.unrank(rank, &mut diagram);
                assert!(diagram.is_sorted_by(|a, b| a >= b) && diagram[0] <= cols);
                assert_eq!(ranker.rank(&diagram), rank);
            }
        }
    }

    #[test]
    fn boards_past_64_bits_are_refused() {
        for side in [34, 40, 10u64.pow(18)] {
            assert!(Ranker::new(Shape::board(side, side).unwrap()).is_err());
        }
    }
}
