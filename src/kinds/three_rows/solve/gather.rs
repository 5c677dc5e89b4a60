//! Takes the values on the diagonal out of the columns' bits, and closes up the rest, the *gaps*. The kernel's lower
//! windows count only those.
//!
//! All 32 columns lose the same bits. So the shifts that close up a word are worked out once, by the
//! method of Warren's *Hacker's Delight*, section 7-4, and applied to whole vectors.

use std::ops::Range;

use super::{
    columns::Columns,
    diagonal::Diagonal,
    layout::{ColumnWords, SLOTS, low_bits},
};
use crate::run::vector::Lanes;

/// Round k moves bits down by 2^k.
const ROUNDS: usize = 6;
/// The words whose moves are worked out side by side.
const BATCH: usize = 8;

/// For each round and each of `masks`, the bits to move so that those under the mask close up.
#[inline(always)]
fn moves<L: Lanes>(lanes: L, masks: &[u64; BATCH]) -> [[u64; BATCH]; ROUNDS] {
    let mut moves = [[0; BATCH]; ROUNDS];
    for first in (0..BATCH).step_by(L::COUNT) {
        let mut mask = lanes.load(&masks[first..]);
        let mut skipped = lanes.shift_up(lanes.xor(mask, lanes.splat(!0)), lanes.splat(1));
        for (round, moves) in moves.iter_mut().enumerate() {
            let mut odd = skipped;
            for step in 0..ROUNDS {
                odd = lanes.xor(odd, lanes.shift_up(odd, lanes.splat(1 << step)));
            }
            lanes.store(lanes.and(odd, mask), &mut moves[first..]);
            mask = move_down(lanes, mask, odd, round);
            skipped = lanes.clear(odd, skipped);
        }
    }
    moves
}

#[inline(always)]
fn move_down<L: Lanes>(lanes: L, bits: L::Vector, moving: L::Vector, round: usize) -> L::Vector {
    lanes.or(lanes.clear(moving, bits), lanes.shift_down(lanes.and(moving, bits), lanes.splat(1 << round)))
}

/// Writes each column's bits of the gaps among `values` to `gathered`, after `lead` < 64 clear bits.
/// Up to 128 further bits are overwritten.
#[inline(always)]
pub(super) fn gather<L: Lanes>(
    lanes: L,
    values: Range<u32>,
    lead: usize,
    columns: &mut Columns,
    diagonal: &Diagonal,
    gathered: &mut [ColumnWords],
) {
    let mut filled = lead;
    let end = columns.index(values.end) + 1;
    gathered[0] = ColumnWords::default();
    for first in (columns.index(values.start)..end).step_by(BATCH) {
        let mut masks = [0; BATCH];
        for (mask, base) in masks.iter_mut().zip((columns.base(first)..).step_by(64)) {
            *mask = !diagonal.bits_from(base) & !low_bits(values.start.saturating_sub(base));
        }
        let moves = moves(lanes, &masks);
        for word in 0..BATCH.min(end - first) {
            let taken = columns.words(first + word);
            let shift = filled as u64 % 64;
            let [low, high] = gathered[filled / 64..].first_chunk_mut().expect("the caller has made room");
            for slot in (0..SLOTS).step_by(L::COUNT) {
                let mut bits = lanes.and(lanes.load(&taken[slot..]), lanes.splat(masks[word]));
                for (round, moves) in moves.iter().enumerate() {
                    bits = move_down(lanes, bits, lanes.splat(moves[word]), round);
                }
                let joined = lanes.or(lanes.load(&low[slot..]), lanes.shift_up(bits, lanes.splat(shift)));
                let carried = lanes.shift_down(lanes.shift_down(bits, lanes.splat(1)), lanes.splat(63 - shift));
                lanes.store(joined, &mut low[slot..]);
                lanes.store(carried, &mut high[slot..]);
            }
            filled += masks[word].count_ones() as usize;
        }
    }
}
