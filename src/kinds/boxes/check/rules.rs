//! The rules of a box, as tables: every move is made on every choice of heights for its later columns.
//!
//! The *first* columns are those that a block shares. The *inner* ones choose a row of the block's sets, and the *last*
//! ones a bit of that row. Each part has ranks of its own.

use super::moves::{Moves, bite};
use crate::{run::Result, shape::boxes::BoxRanker};

/// The most bits of a row, and the most rows of a block, if those are of several columns.
const MOST_BITS: u64 = 1100;
const MOST_ROWS: u64 = 20_000;
pub(super) const LINE_BITS: usize = 512;

/// A cache line of a row.
pub(super) type CacheLine = [u64; LINE_BITS / 64];

pub(super) struct Rules {
    pub moves: Moves,
    pub first: BoxRanker,
    pub inner: BoxRanker,
    pub last: BoxRanker,
    /// The lines of a whole row.
    pub lines: usize,
    pub by_inner: Reaches,
    pub by_last: Reaches,
    /// For each row, from its start on: what each move that changes it leads to, as its reach and that row.
    pub row_moves: Vec<[u16; 2]>,
    pub row_move_starts: Vec<usize>,
    /// For each row: its heights, and the highest bit that fits under them.
    pub row_heights: Vec<u16>,
    pub row_bounds: Vec<u16>,
    /// For each bit, those that fit under it, and those from which a move in the last columns leads to it.
    pub within: BitMatrix,
    pub parents: BitMatrix,
    /// For each reach and bit, the others from which such a move leads to it.
    pub cut_parents: Vec<BitMatrix>,
}

/// The different sets of a part's columns that the moves in earlier columns *reach*.
pub(super) struct Reaches {
    sets: Vec<Vec<bool>>,
    /// For each column before the last ones.
    pub of_column: Vec<usize>,
    /// For each reach and rank of the part, the greatest height there.
    pub tallest: Vec<Vec<u16>>,
}

pub(super) struct BitMatrix {
    lines: usize,
    rows: Vec<CacheLine>,
}

impl BitMatrix {
    fn new(bits: usize) -> Self {
        let lines = bits.div_ceil(LINE_BITS);
        Self { lines, rows: vec![CacheLine::default(); bits * lines] }
    }

    fn set(&mut self, row: u64, bit: usize) {
        self.rows[row as usize * self.lines..].as_flattened_mut()[bit / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    pub fn row(&self, row: u16) -> &[CacheLine] {
        &self.rows[usize::from(row) * self.lines..][..self.lines]
    }
}

impl Reaches {
    /// Those of the columns before `end`.
    fn new(moves: &Moves, end: usize, part: &BoxRanker) -> Self {
        let reach_of = |column: usize| moves.reach(column, part.columns());
        let mut sets = Vec::from_iter((0..end).map(|column| reach_of(column).to_vec()));
        sets.sort_unstable();
        sets.dedup();
        let of_column = (0..end).map(|column| sets.partition_point(|set| set[..] < *reach_of(column))).collect();
        let mut tallest = vec![Vec::new(); sets.len()];
        for_each_choice(part, |_, heights| {
            for (set, tallest) in sets.iter().zip(&mut tallest) {
                let reached = heights.iter().zip(set).filter_map(|(&height, &is_reached)| is_reached.then_some(height));
                tallest.push(reached.max().unwrap_or(0));
            }
        });
        Self { sets, of_column, tallest }
    }

    /// Visits the reach of each move that changes the `heights` of this `rank`, with the rank that it leaves.
    fn for_each_move(&self, part: &BoxRanker, rank: usize, heights: &[u16], mut visit: impl FnMut(usize, u64)) {
        for (reach, set) in self.sets.iter().enumerate() {
            let mut bitten = heights.to_vec();
            for left in (0..self.tallest[reach][rank]).rev() {
                bite(set, left, &mut bitten);
                visit(reach, part.rank(&bitten));
            }
        }
    }
}

fn for_each_choice(part: &BoxRanker, mut visit: impl FnMut(usize, &[u16])) {
    let mut heights = vec![0; part.columns().len()];
    for rank in 0..part.positions() as usize {
        visit(rank, &heights);
        part.advance(&mut heights);
    }
}

impl Rules {
    pub fn new(ranker: &BoxRanker) -> Result<Self> {
        let base = ranker.base();
        let most = ranker.positions().isqrt();
        let last = BoxRanker::longest_part(base, base.columns(), |part| part.positions() <= most.min(MOST_BITS))?;
        let inner =
            BoxRanker::longest_part(base, last.columns().start, |part| part.positions() <= most.min(MOST_ROWS))?;
        Self::of_parts(inner, last)
    }

    pub fn of_parts(inner: BoxRanker, last: BoxRanker) -> Result<Self> {
        let base = last.base();
        let bits = last.positions() as usize;
        let moves = Moves::new(base.shape());
        let by_inner = Reaches::new(&moves, last.columns().start, &inner);
        let by_last = Reaches::new(&moves, last.columns().start, &last);
        let mut within = BitMatrix::new(bits);
        let mut parents = BitMatrix::new(bits);
        let mut cut_parents = Vec::from_iter(by_last.sets.iter().map(|_| BitMatrix::new(bits)));
        let mut lower = Vec::<Vec<u16>>::new();
        for_each_choice(&last, |bit, heights| {
            moves.for_each(&last, heights, |_, _, child| parents.set(child, bit));
            by_last.for_each_move(&last, bit, heights, |reach, child| cut_parents[reach].set(child, bit));
            lower.push(heights.to_vec());
            for (other, low) in lower.iter().enumerate() {
                if low.iter().zip(heights).all(|(low, high)| low <= high) {
                    within.set(bit as u64, other);
                }
            }
        });
        let mut row_moves = Vec::new();
        let mut row_move_starts = vec![0];
        let mut row_heights = Vec::new();
        let mut row_bounds = Vec::new();
        let mut under = vec![0; last.columns().len()];
        for_each_choice(&inner, |row, heights| {
            by_inner.for_each_move(&inner, row, heights, |reach, child| row_moves.push([reach as u16, child as u16]));
            row_move_starts.push(row_moves.len());
            row_heights.extend(heights);
            moves.highest_after(inner.columns(), heights, &mut under);
            row_bounds.push(last.rank(&under) as u16);
        });
        let first = BoxRanker::part(base, 0..inner.columns().start)?;
        let lines = within.lines;
        Ok(Self {
            moves,
            first,
            inner,
            last,
            lines,
            by_inner,
            by_last,
            row_moves,
            row_move_starts,
            row_heights,
            row_bounds,
            within,
            parents,
            cut_parents,
        })
    }

    pub fn bytes(&self) -> u64 {
        let rows = self.row_bounds.len() * (10 + 2 * (self.by_inner.sets.len() + self.inner.columns().len()));
        let masks = (2 + self.cut_parents.len()) * size_of_val(&self.within.rows[..]);
        (size_of_val(&self.row_moves[..]) + rows + masks) as u64 + self.first.bytes()
    }
}
