//! A dense table while it is swept. Workers write their tiles' bits straight into disjoint parts of the mapped file.

use std::{mem, ops::Range};

use bitvec::{order::Lsb0, view::BitView};
use memmap2::MmapMut;

use super::{
    dense::BLOCK_RANKS,
    frame::{self, FRAME_BYTES},
    header::{HEADER_BYTES, Header},
    rising::{indices_within, ranks_within},
};

/// The blocks of a dense table that is being swept, mapped whole. A block is sound once it has its checksum.
pub struct DenseFile {
    map: MmapMut,
    header: Header,
    positions: u64,
    /// For each block, how many of its ranks are not yet written.
    missing: Vec<u32>,
}

/// The bytes of the file that one tile has to itself.
pub struct DensePart<'a> {
    bytes: &'a mut [u8],
    /// Those that the bytes stand for.
    ranks: Range<u64>,
    missing: &'a [u32],
}

/// A block that is whole, but for its frame.
pub struct Unsealed<'a> {
    framed: &'a mut [u8],
    header: &'a Header,
    block: usize,
    ranks: usize,
}

/// Where the frame of `block` is in the file.
pub(super) fn offset_of_block(block: usize) -> usize {
    HEADER_BYTES + block * (FRAME_BYTES + BLOCK_RANKS as usize / 8)
}

/// Where the byte of `rank` is in the file.
pub(super) fn offset_of_rank(rank: u64) -> usize {
    offset_of_block((rank / BLOCK_RANKS) as usize) + FRAME_BYTES + (rank % BLOCK_RANKS / 8) as usize
}

/// The part of `span` that is whole bytes.
fn whole_bytes(span: &Range<u64>) -> Range<u64> {
    let start = span.start.next_multiple_of(8).min(span.end);
    start..start.max(span.end / 8 * 8)
}

/// The blocks that `span` reaches into, each with its part of it.
fn by_block(span: Range<u64>) -> impl Iterator<Item = (usize, Range<u64>)> {
    let blocks = span.start / BLOCK_RANKS..span.end.div_ceil(BLOCK_RANKS);
    let part = move |block: u64| span.start.max(block * BLOCK_RANKS)..span.end.min((block + 1) * BLOCK_RANKS);
    blocks.map(move |block| (block as usize, part(block))).filter(|(_, part)| !part.is_empty())
}

/// Makes the bits of `part`, which is within one block, say which are among `p_ranks`. `bytes` start with its first.
fn assign(bytes: &mut [u8], part: Range<u64>, p_ranks: &[u64]) {
    let bits = &mut bytes.view_bits_mut::<Lsb0>()[(part.start % 8) as usize..][..(part.end - part.start) as usize];
    bits.fill(false);
    for rank in ranks_within(p_ranks, &part) {
        bits.set((rank - part.start) as usize, true);
    }
}

impl DenseFile {
    /// `map` has room for the header and every block. Those with the `sound_keys` are left as they are.
    pub(super) fn new(map: MmapMut, header: Header, positions: u64, sound_keys: impl Iterator<Item = u64>) -> Self {
        let mut missing = Vec::from_iter(by_block(0..positions).map(|(_, part)| (part.end - part.start) as u32));
        for key in sound_keys {
            missing[(key / BLOCK_RANKS) as usize] = 0;
        }
        Self { map, header, positions, missing }
    }

    /// One for each of `spans`, which rise.
    pub fn parts(&mut self, spans: impl Iterator<Item = Range<u64>>) -> Vec<DensePart<'_>> {
        let missing = &self.missing;
        let mut rest = Rest { bytes: &mut self.map, offset: 0 };
        let part = |span: Range<u64>| {
            let ranks = whole_bytes(&span);
            let bytes = if ranks.is_empty() {
                &mut []
            } else {
                rest.take(offset_of_rank(ranks.start)..offset_of_rank(ranks.end - 1) + 1)
            };
            DensePart { bytes, ranks, missing }
        };
        spans.map(part).collect()
    }

    /// Ends a tile whose part is filled, with the P ranks that it left over. Returns the blocks that are now whole.
    pub fn merge(&mut self, span: Range<u64>, shared: &[u64]) -> Vec<usize> {
        let own = whole_bytes(&span);
        for (block, part) in by_block(span.start..own.start).chain(by_block(own.end..span.end)) {
            if self.missing[block] > 0 {
                assign(&mut self.map[offset_of_rank(part.start)..][..1], part, shared);
            }
        }
        let mut whole = Vec::new();
        for (block, part) in by_block(span) {
            if self.missing[block] > 0 {
                self.missing[block] -= (part.end - part.start) as u32;
                if self.missing[block] == 0 {
                    whole.push(block);
                }
            }
        }
        whole
    }

    /// One for each of `blocks`, which rise.
    pub fn unsealed(&mut self, blocks: &[usize]) -> Vec<Unsealed<'_>> {
        let header = &self.header;
        let mut rest = Rest { bytes: &mut self.map, offset: 0 };
        let unsealed = |&block: &usize| {
            let ranks = BLOCK_RANKS.min(self.positions - block as u64 * BLOCK_RANKS) as usize;
            let start = offset_of_block(block);
            Unsealed { framed: rest.take(start..start + FRAME_BYTES + ranks.div_ceil(8)), header, block, ranks }
        };
        blocks.iter().map(unsealed).collect()
    }

    /// The map, once every block is sound.
    pub(super) fn into_map(self) -> MmapMut {
        assert!(self.missing.iter().all(|&ranks| ranks == 0), "the tiles cover every rank");
        self.map
    }
}

/// What is left of the file, after some parts have been given out.
struct Rest<'a> {
    bytes: &'a mut [u8],
    offset: usize,
}

impl<'a> Rest<'a> {
    fn take(&mut self, part: Range<usize>) -> &'a mut [u8] {
        let bytes = mem::take(&mut self.bytes);
        let (taken, rest) = bytes[part.start - self.offset..].split_at_mut(part.len());
        *self = Self { bytes: rest, offset: part.end };
        taken
    }
}

impl DensePart<'_> {
    /// Writes the tile's `p_ranks`, and returns those that are in the bytes which it shares.
    pub fn fill(self, p_ranks: &[u64]) -> Vec<u64> {
        for (_, part) in by_block(self.ranks.clone()).filter(|&(block, _)| self.missing[block] > 0) {
            assign(&mut self.bytes[offset_of_rank(part.start) - offset_of_rank(self.ranks.start)..], part, p_ranks);
        }
        let own = indices_within(p_ranks, &self.ranks);
        [&p_ranks[..own.start], &p_ranks[own.end..]].concat()
    }
}

impl Unsealed<'_> {
    pub fn seal(self) {
        let (frame, payload) = self.framed.split_at_mut(FRAME_BYTES);
        payload.view_bits_mut::<Lsb0>()[self.ranks..].fill(false);
        frame.copy_from_slice(&frame::of(self.header, self.block, self.block as u64 * BLOCK_RANKS, payload));
    }
}
