//! Dense indices for the diagrams of at most so many cells: by their cells, and then in lexicographic order.
//!
//! ```text
//! rank(λ) = p(0) + … + p(n − 1) + Σ fit(λᵢ + λᵢ₊₁ + …, λᵢ − 1)
//! ```
//!
//! Here λ has n cells, p(n) counts the diagrams of n cells, and fit(s, k) those of s cells with no row longer than k. A
//! *layer* is the diagrams of one n. Every move lowers the layer, and a table is a prefix of every larger one.

use std::{f64::consts::PI, ops::Range};

use super::Shape;
use crate::run::{Error, Result};

/// With more cells, ranks pass 64 bits.
const MOST_CELLS: usize = 372;
/// The side of the largest square within those.
pub(crate) const LARGEST_SQUARE: usize = MOST_CELLS.isqrt();

#[derive(Clone, Debug)]
pub(crate) struct CellRanker {
    most: usize,
    /// A row for each number of cells.
    fit: Vec<u64>,
    /// The first rank of each layer, and the end of the last.
    starts: Vec<u64>,
}

/// The rows of a diagram's largest square. The diagrams of a layer that share them have neighbouring ranks.
///
/// What is right of the square is the *arm*, and what is under it is the *leg*.
pub(crate) struct Head {
    pub side: usize,
    arm_rows: [usize; LARGEST_SQUARE],
    pub arm_cells: usize,
    pub leg_cells: usize,
    /// One for each leg, in lexicographic order.
    pub ranks: Range<u64>,
}

impl Head {
    /// A length for each row of the square.
    pub fn arm(&self) -> &[usize] {
        &self.arm_rows[..self.side]
    }
}

impl CellRanker {
    /// A ranker for a `shape` that is [by cells](Shape::most_cells), if its ranks fit 64 bits.
    pub fn new(shape: Shape) -> Result<Self> {
        if shape.rows() > MOST_CELLS as u64 {
            // The leading term of Hardy and Ramanujan's formula, summed over the layers.
            let cells = shape.rows() as f64;
            let digits = PI * (2.0 * cells / 3.0).sqrt() / 10f64.ln() - (2.0 * PI * (2.0 * cells).sqrt()).log10();
            return Err(Error::limit(format!(
                "{shape} cannot be ranked: it has about {:.1}e{} positions, and 64-bit ranks stop at 1.8e19",
                10f64.powf(digits.fract()),
                digits.trunc()
            )));
        }
        let most = shape.rows() as usize;
        let mut ranker = Self { most, fit: vec![1; most + 1], starts: vec![0, 1] };
        for cells in 1..=most {
            let mut count = 0;
            ranker.fit.push(count);
            for widest in 1..=most {
                count += cells.checked_sub(widest).map_or(0, |under| ranker.fit(under, widest));
                ranker.fit.push(count);
            }
            ranker.starts.push(ranker.starts[cells] + count);
        }
        Ok(ranker)
    }

    /// The cells of the last layer.
    pub fn most(&self) -> usize {
        self.most
    }

    /// The number of ranks, with 0 for the empty board.
    pub fn positions(&self) -> u64 {
        self.starts[self.most + 1]
    }

    /// The ranks of the diagrams of so many `cells`.
    #[inline]
    pub fn layer(&self, cells: usize) -> Range<u64> {
        self.starts[cells]..self.starts[cells + 1]
    }

    /// How many diagrams have each number of cells, from 0.
    pub fn layer_sizes(&self) -> Vec<u64> {
        (0..=self.most).map(|cells| self.fit(cells, cells)).collect()
    }

    /// The cells of the diagram of this rank.
    #[inline]
    pub fn cells_of(&self, rank: u64) -> usize {
        self.starts.partition_point(|&start| start <= rank) - 1
    }

    /// How many diagrams of so many `cells` have no row longer than `widest`.
    #[inline]
    pub fn fit(&self, cells: usize, widest: usize) -> u64 {
        self.fit[cells * (self.most + 1) + widest]
    }

    /// The rank of a diagram that has few enough cells. Its `rows` may end with zeros.
    #[inline]
    pub fn rank(&self, rows: impl DoubleEndedIterator<Item = u64>) -> u64 {
        let mut cells = 0;
        let mut rank = 0;
        for length in rows.rev().filter(|&length| length > 0) {
            cells += length as usize;
            rank += self.fit(cells, length as usize - 1);
        }
        self.starts[cells] + rank
    }

    /// The place in its layer of the diagram whose columns have these `heights`.
    #[inline]
    pub fn place_by_columns(&self, heights: &[usize]) -> usize {
        let mut cells = 0;
        let mut place = 0;
        for (index, &height) in heights.iter().enumerate() {
            // The rows of one length add up to a difference.
            let length = index + 1;
            place -= self.fit(cells, length) as i64;
            cells += length * (height - heights.get(length).unwrap_or(&0));
            place += self.fit(cells, length) as i64;
        }
        place as usize
    }

    /// The first row of the diagram at this `place` in the layer of so many `cells`, and the place of the rest in theirs.
    #[inline]
    fn first_row(&self, cells: usize, place: u64) -> (usize, u64) {
        let counts = &self.fit[cells * (self.most + 1)..][..=cells];
        let length = counts.partition_point(|&count| count <= place);
        (length, place - counts[length - 1])
    }

    /// Replaces `rows` by the diagram of this rank, without zeros.
    pub fn unrank(&self, rank: u64, rows: &mut Vec<u64>) {
        let mut cells = self.cells_of(rank);
        let mut place = rank - self.starts[cells];
        rows.clear();
        while place > 0 {
            let (length, rest) = self.first_row(cells, place);
            rows.push(length as u64);
            cells -= length;
            place = rest;
        }
        rows.resize(rows.len() + cells, 1);
    }

    /// That of the diagram of this rank, which is not 0.
    pub fn head(&self, rank: u64) -> Head {
        let cells = self.cells_of(rank);
        let mut under = cells;
        let mut place = rank - self.starts[cells];
        let mut arm_rows = [0; LARGEST_SQUARE];
        let mut side = 0;
        while place >= self.fit(under, side) {
            (arm_rows[side], place) = self.first_row(under, place);
            under -= arm_rows[side];
            side += 1;
        }
        for length in &mut arm_rows[..side] {
            *length -= side;
        }
        let ranks = rank - place..rank - place + self.fit(under, side);
        Head { side, arm_rows, arm_cells: cells - under - side * side, leg_cells: under, ranks }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Position;

    fn ranker(most: u64) -> Result<CellRanker> {
        CellRanker::new(Shape::by_cells(most).unwrap())
    }

    #[test]
    fn ranks_go_by_cells_and_then_in_lexicographic_order() {
        let ranker = ranker(22).unwrap();
        assert_eq!(ranker.layer(22).count(), 1002);
        let mut before = (0, Vec::new());
        for rank in 1..ranker.positions() {
            let mut rows = Vec::new();
            ranker.unrank(rank, &mut rows);
            assert_eq!(ranker.rank(rows.iter().copied().chain([0])), rank);

            let head = ranker.head(rank);
            assert_eq!(head.side as u64, rows.iter().zip(1..).filter(|&(&length, row)| length >= row).count() as u64);
            assert!(head.arm().iter().zip(&rows).all(|(arm, &length)| (arm + head.side) as u64 == length));
            let leg = Position::new(&rows[head.side..]).and_then(|leg| leg.transposed());
            let heights = Vec::from_iter(leg.iter().flat_map(Position::rows).map(|&height| height as usize));
            assert_eq!(heights.iter().sum::<usize>(), head.leg_cells);
            assert_eq!(head.ranks.start + ranker.place_by_columns(&heights) as u64, rank);

            let next = (rows.iter().sum::<u64>(), Position::new(rows).unwrap().rows().to_vec());
            assert!(before < next);
            before = next;
        }
    }

    #[test]
    fn ranks_reach_to_64_bits() {
        let largest = ranker(MOST_CELLS as u64).unwrap();
        let last_layer = largest.layer(MOST_CELLS);
        assert!(largest.positions().checked_add(last_layer.end - last_layer.start).is_none());
        assert_eq!(largest.layer_sizes()[200], 3_972_999_029_388);
        assert_eq!(largest.head(largest.rank([19; 19].into_iter())).side, LARGEST_SQUARE);
        assert!(ranker(MOST_CELLS as u64 + 1).is_err());
    }
}
