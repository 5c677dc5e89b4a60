//! How large the tiles of a sweep are. No result depends on it.
//!
//! A layer lasts as long as its longest tile. So each worker has one strip, and the tiles are about equally long.
//! Work is counted in the rows that the kernel would do in the same time.

use super::layout::BAND;

/// The work at the edge: some in any case, and more for each row that waits there.
const EDGE_WORK: u32 = 1000;
const EDGE_ROW_WORK: u32 = 30;
/// The work at the tip, where the youngest rows take the exact step.
const TIP_WORK: u32 = 3500;
/// The words of a longer segment would not stay in the cache from one band to the next.
const MOST_ROWS: u32 = 65_536;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// As many strips may be open. Each has memory for its columns.
    pub workers: usize,
    /// A multiple of [`BAND`].
    pub strip_columns: u32,
    /// Fewer rows are not worth a tile of their own.
    pub fewest_rows: u32,
}

impl Plan {
    pub fn new(workers: usize) -> Self {
        // Wider strips take more memory and fewer layers, which pays only if workers wait for each other.
        let bands = if workers == 1 { 4 } else { 8 };
        Self { workers, strip_columns: bands * BAND, fewest_rows: 1280 }
    }

    /// The tiles of a strip that has so many `rows` past the edge.
    pub fn tiles(self, rows: u32) -> u32 {
        // A strip that is one layer behind another cannot cut its rows higher than that did, although the rows move
        // up. With a tile more than there are workers, a strip now and then starts a layer later, and cuts afresh.
        let wanted = if self.workers == 1 { 1 } else { self.workers as u32 + 1 };
        wanted.min(rows / self.fewest_rows).max(rows / MOST_ROWS + 1)
    }

    /// How many of the `rows` that a strip has left go to the next of its `tiles`. If that is its first, `at_edge`
    /// counts the rows that wait at the edge.
    pub fn share(self, rows: u32, tiles: u32, at_edge: Option<usize>) -> u32 {
        let Some(at_edge) = at_edge else { return (rows + TIP_WORK) / tiles };
        let edge_work = EDGE_WORK + at_edge as u32 * EDGE_ROW_WORK;
        let tile_work = (edge_work + rows + TIP_WORK) / tiles;
        // The next strips take their edge rows from this segment, and would have to wait if it had none.
        tile_work.saturating_sub(edge_work).max(self.fewest_rows)
    }
}
