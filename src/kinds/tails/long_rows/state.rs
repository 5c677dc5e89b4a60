//! What a sweep of long rows keeps between its tiles: for some columns, and for some values.

use super::sets::{SetLayout, SetLine};
use crate::{kinds::tails::terms::Tails, run::vector::sets::LINE_BITS};

/// The columns and the values of a tile. Its sets stay in the cache while the tails go by.
pub(super) const COLUMNS: usize = 32;
pub(super) const VALUES: usize = 64;

/// The positions that a sweep goes through, and those of them that are asked for.
pub(super) struct Grid<'a> {
    pub tails: &'a Tails,
    pub layout: SetLayout,
    pub last_column: usize,
    /// By rank, each with its first row, and the tails that are one longer and leave it when cut.
    pub kin: Vec<(usize, Vec<usize>)>,
    /// By rank: the q and p of each position that is asked for, with its number, sorted.
    pub wanted: Vec<Vec<[usize; 3]>>,
}

impl<'a> Grid<'a> {
    /// `wanted` has p, q and the rank of the tail.
    pub fn new(tails: &'a Tails, longest: usize, last_column: usize, wanted: &[[usize; 3]]) -> Self {
        let mut kin: Vec<(usize, Vec<usize>)> = Vec::with_capacity(tails.count());
        for rank in 0..tails.count() {
            let rows = tails.rows(rank);
            if let Some(shorter) = rows[0].checked_sub(1) {
                kin[tails.rank(&Vec::from_iter(rows.iter().map(|&row| row.min(shorter))))].1.push(rank);
            }
            kin.push((rows[0] as usize, Vec::new()));
        }
        let mut by_rank = vec![Vec::new(); tails.count()];
        for (number, &[p, q, rank]) in wanted.iter().enumerate() {
            by_rank[rank].push([q, p, number]);
        }
        by_rank.iter_mut().for_each(|own| own.sort_unstable());
        Self { tails, layout: SetLayout::new(longest), last_column, kin, wanted: by_rank }
    }
}

/// How many of `tails` fit under the columns from `first` on that a tile has.
pub(super) fn tails_under(tails: &Tails, first: usize) -> usize {
    let too_long = (first + COLUMNS) as u64;
    if too_long > tails.outline()[0] { tails.count() } else { tails.rank(&[too_long]) }
}

/// The columns of a tile, with the positions in them that have a value so far.
pub(super) struct Columns {
    pub first: usize,
    /// For each tail and then each column, a set of the lengths from `first` on. Empty until it is needed.
    pub valued: Vec<SetLine>,
}

impl Columns {
    pub fn new(first: usize) -> Self {
        Self { first, valued: Vec::new() }
    }

    pub fn start(&mut self, grid: &Grid<'_>) {
        let layout = grid.layout.from(self.first);
        let mut one_tail = Vec::new();
        for q in self.first..self.first + COLUMNS {
            // No first row is shorter than the second, and the empty board is no position.
            let too_short = layout.bit(q.max(1)).min(layout.no_position());
            one_tail
                .extend((0..layout.lines).map(|line| SetLine::first_bits(too_short.saturating_sub(line * LINE_BITS))));
        }
        self.valued = one_tail.repeat(tails_under(grid.tails, self.first));
    }
}

/// The values of a tile, with the state of their pairs.
pub(super) struct ValueGroup {
    pub first: usize,
    /// By rank. `None` before the tail's first column, or if it has no pair that goes on.
    pub pairs: Vec<Option<Pairs>>,
}

/// The pairs of one tail.
#[derive(Clone)]
pub(super) struct Pairs {
    /// Those that have not ended, counted from the group's first value.
    pub going_on: Vec<usize>,
    /// A set for each value.
    pub used: Vec<SetLine>,
}

impl ValueGroup {
    pub fn new(first: usize, grid: &Grid<'_>) -> Self {
        let mut pairs = vec![None; grid.tails.count()];
        pairs[0] =
            Some(Pairs { going_on: (0..VALUES).collect(), used: vec![SetLine::default(); VALUES * grid.layout.lines] });
        Self { first, pairs }
    }
}
