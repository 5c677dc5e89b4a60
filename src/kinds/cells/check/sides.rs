//! A *side* of a position is the lengths of the rows of its largest square, or the heights of that square's columns.
//!
//! A bite on or above the diagonal changes the row side. If that leaves a smaller square, the column side only loses its
//! last columns. A bite under the diagonal is the same with the two exchanged.

use std::ops::Range;

use crate::shape::{CellRanker, LARGEST_SQUARE};

/// Numbers some sides: by their square, then by their cells outside it, and then as the legs of a head are ranked.
pub(super) struct Sides {
    /// By square and cells, with one more for the end.
    starts: Vec<Vec<usize>>,
}

impl Sides {
    /// For each square, those with at `most` so many cells outside it.
    pub fn new(ranker: &CellRanker, most: impl Fn(usize) -> usize) -> Self {
        let mut starts = vec![Vec::new()];
        let mut count = 0;
        for square in 1..=ranker.most().isqrt() {
            let mut own = vec![count];
            for cells in 0..=most(square) {
                count += ranker.fit(cells, square) as usize;
                own.push(count);
            }
            starts.push(own);
        }
        Self { starts }
    }

    pub fn count(&self) -> usize {
        self.starts.iter().flatten().last().copied().unwrap_or(0)
    }

    /// Those with so many `cells` outside their `square`, if they are among these.
    #[inline]
    pub fn of(&self, square: usize, cells: usize) -> Option<Range<usize>> {
        let starts = &self.starts[square];
        Some(*starts.get(cells)?..*starts.get(cells + 1)?)
    }

    /// Those with at most so many `cells` outside their `square`.
    pub fn up_to(&self, square: usize, cells: usize) -> Range<usize> {
        self.starts[square][0]..self.starts[square][cells + 1]
    }

    /// The number of the side that has these lengths `outside` its square.
    #[inline]
    pub fn number(&self, ranker: &CellRanker, outside: &[usize]) -> usize {
        self.starts[outside.len()][outside.iter().sum::<usize>()] + ranker.place_by_columns(outside)
    }

    /// The lengths of the side of this `number`, with those of its `square`.
    pub fn lengths(&self, ranker: &CellRanker, square: usize, number: usize) -> Vec<usize> {
        let starts = &self.starts[square];
        let cells = starts.partition_point(|&start| start <= number) - 1;
        let mut leg = Vec::new();
        ranker.unrank(ranker.layer(cells).start + (number - starts[cells]) as u64, &mut leg);
        (0..square as u64).map(|column| square + leg.partition_point(|&length| length > column)).collect()
    }

    /// The number of what is left of the side of these `lengths`, when they are cut to `kept` from this `line` on.
    #[inline]
    fn after(&self, ranker: &CellRanker, lengths: &[usize], line: usize, kept: usize) -> usize {
        let square = kept.min(lengths.len());
        let mut outside = [0; LARGEST_SQUARE];
        for (index, &length) in lengths[..square].iter().enumerate() {
            outside[index] = if index < line { length } else { length.min(kept) } - square;
        }
        self.number(ranker, &outside[..square])
    }

    /// The numbers of its first line alone, of its first two, and so on up to itself. All but the last are what the bites on
    /// the diagonal leave.
    pub fn beginnings<'a>(&'a self, ranker: &'a CellRanker, lengths: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
        (1..=lengths.len()).map(|lines| self.after(ranker, &lengths[..lines], lines, lines))
    }

    /// Visits what each bite off the diagonal leaves of a side: its square, and its number.
    #[inline]
    pub fn for_each_bite(&self, ranker: &CellRanker, lengths: &[usize], mut visit: impl FnMut(usize, usize)) {
        for (line, &length) in lengths.iter().enumerate() {
            for kept in line + 1..length {
                visit(kept.min(lengths.len()), self.after(ranker, lengths, line, kept));
            }
        }
    }
}
