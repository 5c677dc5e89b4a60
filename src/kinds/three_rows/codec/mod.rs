//! Three-row tables, as docs/format-three-rows.md specifies them.
//!
//! For each checkpoint there come the new first values, the new endings, and the states of the
//! unfinished rows. The last first values and endings follow, and then the horizon.

mod index;
mod numbers;
pub mod rows;
pub mod states;

pub use index::{BlockKind, Checkpoint, Index, Key, RowPiece};

use crate::{file::mix, kinds::common::periods::Row};

/// The most rows in a block. Each block of states, but a checkpoint's first, starts at a multiple.
pub const BLOCK_ROWS: u32 = 4096;

/// One row's term of the `rows_digest`, which is their sum modulo 2^64.
pub fn digest(row: &Row) -> u64 {
    let offsets = row.ending.offsets();
    let head = [row.r, row.first, offsets.len() as u64, row.ending.column()];
    head.iter().chain(offsets).fold(0, |hash, &number| mix(hash.wrapping_add(number).wrapping_add(1)))
}
