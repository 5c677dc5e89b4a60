//! Outcomes. A mark is the number of winning moves, and a packed grid lists its P-positions alone.
//!
//! Each P-position is a byte: the gap since the last. [`SKIP`] only lengthens a gap. Before those bytes is an *entry* for
//! the start of each row, and one for the end: where its bytes start, and how much of its first gap is in earlier rows.

use std::ops::Range;

use super::measure::{BLOCK, MarkBlock, Measure, PackedRows};

const SKIP: u8 = u8::MAX;
pub(super) const ENTRY_BYTES: usize = 5;

/// Its histogram counts the positions with no winning move, with one, and with more.
pub(crate) struct Outcomes {
    bytes: Vec<u8>,
    height: usize,
    width: usize,
    entries: usize,
    /// The place that the next gap starts at.
    next: usize,
}

impl Outcomes {
    /// Writes skips until `place` is within a byte, and returns the gap that is left.
    #[inline(always)]
    fn gap_to(&mut self, place: usize) -> u8 {
        while place - self.next >= SKIP.into() {
            self.bytes.push(SKIP);
            self.next += usize::from(SKIP);
        }
        (place - self.next) as u8
    }

    /// Writes the entries of the rows that start at `place` or before it.
    #[inline(always)]
    fn start_rows(&mut self, place: usize) {
        while self.entries * self.width <= place {
            let lead = self.gap_to(self.entries * self.width);
            let [a, b, c, d] = (self.bytes.len() as u32).to_le_bytes();
            self.bytes.as_chunks_mut().0[self.entries] = [a, b, c, d, lead];
            self.entries += 1;
        }
    }
}

#[inline(always)]
fn entry(grid: &[u8], row: usize) -> (usize, usize) {
    let [offset @ .., lead] = grid.as_chunks::<ENTRY_BYTES>().0[row];
    (u32::from_le_bytes(offset) as usize, lead.into())
}

/// A bit for each of the `marks` that is 0.
#[inline(always)]
fn unmarked(marks: &[u8; 64]) -> u64 {
    /// A product with this has the lowest bit of each byte in its highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; 64];
    for (flag, &mark) in flags.iter_mut().zip(marks) {
        *flag = u8::from(mark == 0);
    }
    let words = flags.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    words.rev().fold(0, |bits, word| bits << 8 | word.wrapping_mul(GATHER) >> 56)
}

impl Measure for Outcomes {
    /// A position has fewer moves than that holds.
    type Mark = u8;

    const PACKS_IN_ORDER: bool = true;

    #[inline(always)]
    fn mark(_value: u8) -> u8 {
        1
    }

    #[inline(always)]
    fn join(first: u8, second: u8) -> u8 {
        first.wrapping_add(second)
    }

    /// Exchanges ever smaller squares of bytes between the rows, each of which is a word.
    #[inline(always)]
    fn transposed(block: MarkBlock<u8>) -> MarkBlock<u8> {
        let mut rows: [u64; BLOCK] = bytemuck::cast(block);
        for (side, mask) in [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)] {
            for pair in 0..BLOCK / 2 {
                let row = pair / side * 2 * side + pair % side;
                let difference = (u64::from_le(rows[row]) >> (8 * side) ^ u64::from_le(rows[row + side])) & mask;
                rows[row] ^= (difference << (8 * side)).to_le();
                rows[row + side] ^= difference.to_le();
            }
        }
        bytemuck::cast(rows)
    }

    fn packer(height: usize, width: usize) -> Self {
        Self { bytes: vec![0; (height + 1) * ENTRY_BYTES], height, width, entries: 0, next: 0 }
    }

    #[inline(always)]
    fn push(&mut self, place: usize, _value: u8) {
        self.start_rows(place);
        let gap = self.gap_to(place);
        self.bytes.push(gap);
        self.next = place + 1;
    }

    #[inline(always)]
    fn settle(&mut self, marks: &[u8], histogram: &mut [u64]) {
        let (chunks, rest) = marks.as_chunks::<64>();
        let mut last = [u8::MAX; 64];
        last[..rest.len()].copy_from_slice(rest);
        let mut with_none = 0;
        let mut with_one = 0;
        for (index, chunk) in chunks.iter().chain([&last]).enumerate() {
            with_one += u64::from(chunk.iter().fold(0u8, |count, &mark| count.wrapping_add(u8::from(mark == 1))));
            let mut places = unmarked(chunk);
            while places != 0 {
                self.push(64 * index + places.trailing_zeros() as usize, 0);
                places &= places - 1;
                with_none += 1;
            }
        }
        histogram[0] += with_none;
        histogram[1] += with_one;
        histogram[2] += marks.len() as u64 - with_none - with_one;
    }

    fn finish(mut self) -> Vec<u8> {
        self.start_rows(self.height * self.width);
        self.bytes.shrink_to_fit();
        self.bytes
    }

    #[inline(always)]
    fn rows(grid: &[u8], rows: Range<usize>, _width: usize, first: usize) -> PackedRows<'_> {
        let (start, lead) = entry(grid, rows.start);
        let (end, _) = entry(grid, rows.end);
        PackedRows { bytes: &grid[start..end], origin: first.wrapping_sub(lead) }
    }

    #[inline(always)]
    fn for_each(rows: PackedRows<'_>, mut visit: impl FnMut(usize, u8)) {
        let mut place = rows.origin;
        for &gap in rows.bytes {
            place = place.wrapping_add(gap.into());
            if gap != SKIP {
                visit(place, 0);
                place += 1;
            }
        }
    }
}
