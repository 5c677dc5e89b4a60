//! How the sieve cuts a board into tiles, and what that comes to. None of it depends on the threads.

use std::ops::Range;

use super::{
    kernel::padded,
    leaf::leaf_width,
    places::{PAGE_WORDS, Places},
};
use crate::{position::Ranker, solve::tiling::Cuts};

/// A row of diagrams has at most one P-position, and most of a long one is skipped. So it counts as
/// no more work than this many positions.
const ROW_WORK: u64 = 200;
/// The work of a board is cut into so many parts, if that leaves each within [`TILE_WORK`].
const PARTS: u64 = 1 << 16;
/// A smaller tile is not worth waking a thread for, and a larger one leaves the second-level cache.
const TILE_WORK: Range<u64> = 1 << 18..1 << 22;

#[derive(Clone, Copy)]
pub(super) struct SieveCuts<'a> {
    pub ranker: &'a Ranker,
    pub places: &'a Places,
    /// How many rows, from the top, have their carries rebuilt and not kept. Those are always fixed.
    pub rebuilt_rows: usize,
    /// The most work in a tile, counted in positions.
    pub tile_work: u64,
}

/// The bytes of the carries of one kept row.
pub(super) struct CarryBytes {
    pub largest: f64,
    /// Over all the blocks of the board.
    pub total: f64,
}

pub(super) fn tile_work(ranker: &Ranker) -> u64 {
    (work_below(ranker, ranker.rows(), ranker.cols() + 1) / PARTS).clamp(TILE_WORK.start, TILE_WORK.end)
}

impl SieveCuts<'_> {
    /// How many tiles the board's work would fill.
    pub fn full_tiles(&self) -> f64 {
        work_below(self.ranker, self.ranker.rows(), self.ranker.cols() + 1) as f64 / self.tile_work as f64
    }

    /// About how many tiles there are. Most are over half full, but each block of the first kept row has one.
    pub fn tiles(&self) -> f64 {
        1.4 * self.full_tiles() + self.ranker.within(self.rebuilt_rows, self.ranker.cols()) as f64
    }

    /// For each kept row, from the first.
    pub fn carry_bytes(&self) -> Vec<CarryBytes> {
        let (rows, cols) = (self.ranker.rows(), self.ranker.cols());
        let of_row = |row: usize| {
            let bytes = |width: u64| 8.0 * self.places.words(rows - row - 1, width as usize) as f64;
            let narrowest = if row == self.rebuilt_rows { 0 } else { self.widest_piece(rows - row) as u64 + 1 };
            // The rows above a block's last top row lie between its width and the board's.
            let all_so_wide = |width: u64| self.ranker.within(row - 1, cols - width) as f64 * bytes(width);
            let total = if row == 0 { bytes(cols) } else { (narrowest..=cols).map(all_so_wide).sum() };
            (total > 0.0).then(|| CarryBytes { largest: bytes(cols), total })
        };
        (self.rebuilt_rows..rows - 1).map_while(of_row).collect()
    }

    /// The width of the widest piece, or part of one, that has so many `rows`.
    pub fn widest_piece(&self, rows: usize) -> usize {
        let (mut widest, mut too_wide) = (0, self.ranker.cols() + 1);
        while widest + 1 < too_wide {
            let middle = widest.midpoint(too_wide);
            *if self.is_too_large(rows, middle) { &mut too_wide } else { &mut widest } = middle;
        }
        widest as usize
    }

    /// The words of a worker's `won`, and of the kernel's scratch space.
    pub fn worker_words(&self) -> [usize; 2] {
        let piece_rows = 1..self.ranker.rows() - self.rebuilt_rows;
        let words = |rows: usize, piece_rows: usize| padded(self.places.words(rows, self.widest_piece(piece_rows)));
        let won = piece_rows.clone().map(|rows| words(rows, rows)).max().unwrap_or(0);
        [won + PAGE_WORDS, piece_rows.skip(1).map(|rows| 2 * words(rows - 1, rows)).sum::<usize>() + 1]
    }

    /// A leaf is never cut. Two rows are cut late, since a single row is too little for a piece.
    fn is_too_large(&self, rows: usize, width: u64) -> bool {
        let most = if rows == 2 { (16 * self.tile_work).min(TILE_WORK.end) } else { self.tile_work };
        rows > 1 && work_below(self.ranker, rows, width + 1) > most && width > leaf_width(rows)
    }
}

impl Cuts for SieveCuts<'_> {
    fn splits(&self, rows: usize, width: u64) -> bool {
        rows + self.rebuilt_rows >= self.ranker.rows() || self.is_too_large(rows, width)
    }

    fn joins(&self, rows: usize, widths: Range<u64>) -> bool {
        let work = |length| work_below(self.ranker, rows, length);
        work(widths.end + 1) - work(widths.start) <= self.tile_work || widths.end <= leaf_width(rows)
    }
}

/// The work of the diagrams of `rows` whose first row is shorter than `length`.
fn work_below(ranker: &Ranker, rows: usize, length: u64) -> u64 {
    ranker.below(rows, length).min(ranker.below(rows - 1, length).saturating_mul(ROW_WORK))
}
