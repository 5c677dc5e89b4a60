//! How a board is cut into pieces, and how those are joined into tiles and layers. It depends on the board alone.
//!
//! A *block* is all the positions under some fixed top rows. The length of the next row splits it into *children*,
//! which are blocks of one row less, and grow with that length. A *piece* is what the kernel solves in one go:
//!
//! ```text
//! next row   0 1 2 3 4 5 │ 6   7   8 │ 9   10 │      11      │       12       │
//! pieces     the first   │ a child each       │ cut likewise │  cut likewise  │
//! tiles      one         │ one       │ one    │              │                │
//! ```

use std::ops::{Range, RangeInclusive};

use super::{leaf::leaf_width, places::Places};
use crate::{run::first_where, shape::Ranker, sweep::outcomes::Tiling};

/// A row of diagrams has at most one P-position, and most of a long one is skipped. So it counts as no more work than
/// this many positions.
const ROW_WORK: u64 = 200;
/// A smaller piece has more top rows to gather, and a larger one leaves the second-level cache.
const BEST_PIECE: u64 = 1 << 23;
/// A small board has smaller ones, to feed more threads; and a huge one has larger ones, since each takes memory.
const LEAST_PIECES: u64 = 1 << 10;
const SMALLEST_PIECE: u64 = 1 << 20;
const MOST_PIECES: u64 = 1 << 23;
const LARGEST_PIECE: u64 = 1 << 27;
/// The last two rows of a taller board are cut late, since a single row is too little for a piece.
const TWO_ROW_PIECE: u64 = 1 << 22;

/// The most work in a piece and in a tile of several pieces, counted in positions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grain {
    pub piece: u64,
    pub two_row_piece: u64,
    pub tile: u64,
}

impl Grain {
    pub fn of(ranker: &Ranker) -> Self {
        let work = work_below(ranker, ranker.rows(), ranker.cols() + 1);
        let piece = (work / LEAST_PIECES).clamp(SMALLEST_PIECE, BEST_PIECE).max(work / MOST_PIECES).min(LARGEST_PIECE);
        let two_row_piece = if ranker.rows() == 2 { 0 } else { TWO_ROW_PIECE };
        Self { piece, two_row_piece, tile: piece / 2 }
    }
}

/// All the diagrams within `rows` × `width`, under the rows `top`.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub top: &'a [usize],
    pub rows: usize,
    pub width: usize,
}

/// Where a piece stands among all.
#[derive(Clone, Copy, Default)]
pub(super) struct Location {
    pub tile: usize,
    pub piece: usize,
}

pub(super) struct Cuts {
    pub ranker: Ranker,
    pub places: Places,
    /// By the rows of a block, from none.
    levels: Vec<BlockCuts>,
}

/// How the blocks of some number of rows are cut. A narrower block has the first few tiles of a wider one.
#[derive(Default)]
struct BlockCuts {
    /// The most that the first piece may be wide.
    widest: usize,
    /// The first child of each tile of whole children, and then the first child that is cut.
    starts: Vec<usize>,
    /// For each child that is cut, and one more: what the block has before it.
    before_cut: Vec<Location>,
}

impl BlockCuts {
    /// What a block has before this child, which is past its first piece.
    #[inline(always)]
    fn before(&self, length: usize) -> Location {
        match length.checked_sub(self.first_cut()) {
            Some(cut) => self.before_cut[cut],
            None => {
                Location { tile: self.starts.partition_point(|&start| start <= length), piece: length - self.widest }
            }
        }
    }

    fn first_cut(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    /// The tiles and pieces of a whole block.
    fn count(&self, width: usize) -> Location {
        if width <= self.widest {
            return Location { tile: 1, piece: 1 };
        }
        if width >= self.first_cut() {
            return self.before(width + 1);
        }
        let last = self.before(width);
        Location { tile: last.tile + 1, piece: last.piece + 1 }
    }

    /// How many tiles and cut children a block has before the one that has this child.
    fn steps_before(&self, length: usize) -> usize {
        self.starts.partition_point(|&start| start <= length) + length.saturating_sub(self.first_cut())
    }

    /// The children of the tile that starts with this one, in a block of `width`.
    fn joined(&self, first: usize, width: usize) -> RangeInclusive<usize> {
        first..=width.min(self.starts[self.starts.partition_point(|&start| start <= first)] - 1)
    }
}

impl Cuts {
    /// For a board of two rows or more.
    pub fn new(ranker: Ranker, grain: Grain) -> Self {
        let cols = ranker.cols() as usize;
        let one_row = BlockCuts { widest: cols, starts: vec![cols + 1], before_cut: Vec::new() };
        let mut levels = vec![BlockCuts::default(), one_row];
        for rows in 2..=ranker.rows() {
            let lower = &levels[rows - 1];
            let work = |length: u64| work_below(&ranker, rows, length);
            let first_cut = lower.widest as u64 + 1;
            let most = if rows == 2 { grain.two_row_piece } else { grain.piece };
            let fitting = first_where(1..first_cut, |width| work(width + 1) > most) as usize - 1;
            let widest = fitting.max(leaf_width(rows) as usize).min(lower.widest);

            let mut starts = vec![widest + 1];
            while let Some(&start) = starts.last().filter(|&&start| start <= lower.widest) {
                let start = start as u64;
                let next = first_where(start + 1..first_cut, |child| work(child + 1) - work(start) > grain.tile);
                starts.push(next as usize);
            }
            let mut before = Location { tile: starts.len(), piece: lower.widest + 1 - widest };
            let mut before_cut = vec![before];
            for child in (lower.widest + 1..=cols).map(|length| lower.count(length)) {
                before.tile += child.tile;
                before.piece += child.piece;
                before_cut.push(before);
            }
            levels.push(BlockCuts { widest, starts, before_cut });
        }
        // A carry is widened once more before it is split among pieces.
        let places = Places::new(&ranker, |rows| cols.min(levels[rows].widest + 1));
        Self { ranker, places, levels }
    }

    /// About the memory of its tables, with those that a solver adds for each number of rows.
    pub fn bytes(&self) -> usize {
        const LEAF_BYTES: usize = 100_000;
        let level_bytes =
            |level: &BlockCuts| size_of_val(&level.starts[..]) + size_of_val(&level.before_cut[..]) + LEAF_BYTES;
        self.levels[2..].iter().map(|level| level_bytes(level) + 8 * level.widest).sum()
    }

    /// The most that a piece of so many rows may be wide.
    #[inline(always)]
    pub fn widest(&self, rows: usize) -> usize {
        self.levels[rows].widest
    }

    /// The tiles and pieces of the whole board.
    pub fn count(&self) -> Location {
        self.levels[self.ranker.rows()].count(self.ranker.cols() as usize)
    }

    /// The most that the row under `top` may be long.
    #[inline(always)]
    pub fn limit_under(&self, top: &[usize]) -> usize {
        top.last().copied().unwrap_or(self.ranker.cols() as usize)
    }

    /// The first piece of the block under `top`.
    #[inline(always)]
    pub fn piece<'a>(&self, top: &'a [usize]) -> Piece<'a> {
        let rows = self.ranker.rows() - top.len();
        Piece { top, rows, width: self.limit_under(top).min(self.widest(rows)) }
    }

    #[inline(always)]
    pub fn ranks(&self, piece: Piece<'_>) -> Range<u64> {
        let heights = (1..=self.ranker.rows()).rev();
        let first = heights.zip(piece.top).map(|(rows, &length)| self.ranker.below(rows, length as u64)).sum();
        first..first + self.ranker.within(piece.rows, piece.width as u64)
    }

    #[inline(always)]
    pub fn locate(&self, top: &[usize]) -> Location {
        let before = self.levels.iter().rev().zip(top).map(|(level, &length)| level.before(length));
        before.fold(Location::default(), |sum, more| Location {
            tile: sum.tile + more.tile,
            piece: sum.piece + more.piece,
        })
    }

    /// A move shortens some top rows and lengthens none. So one that leaves a tile leads to a lower layer.
    pub fn layer(&self, top: &[usize]) -> usize {
        self.levels.iter().rev().zip(top).map(|(level, &length)| level.steps_before(length)).sum()
    }

    /// Puts in `top` that of the piece which has this rank.
    pub fn find_top(&self, mut rank: u64, top: &mut Vec<usize>) {
        top.clear();
        for rows in (2..=self.ranker.rows()).rev() {
            let length = self.ranker.first_row(rows, rank, self.limit_under(top) as u64);
            if length as usize <= self.widest(rows) {
                break;
            }
            rank -= self.ranker.below(rows, length);
            top.push(length as usize);
        }
    }

    pub fn tiling(&self) -> Tiling {
        let mut tiling = Tiling::with_capacity(self.count().tile);
        self.add_tiles(&mut Vec::new(), &mut tiling);
        tiling
    }

    /// Adds those of the block under `top`.
    fn add_tiles(&self, top: &mut Vec<usize>, tiling: &mut Tiling) {
        let first = self.piece(top);
        let level = &self.levels[first.rows];
        let width = self.limit_under(top);
        tiling.push(self.ranks(first).end, 1, self.layer(top));
        let mut length = first.width + 1;
        while length <= width {
            if length < level.first_cut() {
                let children = level.joined(length, width);
                top.push(*children.end());
                length = children.end() + 1;
                tiling.push(self.ranks(self.piece(top)).end, length - children.start(), self.layer(top));
            } else {
                top.push(length);
                length += 1;
                self.add_tiles(top, tiling);
            }
            top.pop();
        }
    }

    /// Where the move leads that cuts `row` of the top, and all below it, to `left` cells.
    #[inline(always)]
    pub fn target(&self, from: Piece<'_>, row: usize, left: usize) -> MoveTarget {
        let mut target = MoveTarget { left, piece: 0, rows: from.rows, places: 0..0 };
        let mut start = 0;
        for (index, &length) in from.top.iter().enumerate() {
            let rows = self.ranker.rows() - index;
            let length = if index < row { length } else { length.min(left) };
            if target.rows > from.rows || length <= self.widest(rows) {
                target.rows = target.rows.max(rows);
                start += self.places.start(rows, length);
            } else {
                target.piece += self.levels[rows].before(length).piece;
            }
        }
        target.places = start..start + self.places.end(from.rows, left.min(from.width));
        target
    }
}

/// The positions that one move leads to, from all those of a piece.
pub(super) struct MoveTarget {
    /// The cells that the move leaves in its row.
    pub left: usize,
    /// The piece that has them, how many rows that has under its top, and their places there.
    pub piece: usize,
    pub rows: usize,
    pub places: Range<usize>,
}

/// The work of the diagrams of `rows` whose first row is shorter than `length`.
fn work_below(ranker: &Ranker, rows: usize, length: u64) -> u64 {
    ranker.below(rows, length).min(ranker.below(rows - 1, length).saturating_mul(ROW_WORK))
}
