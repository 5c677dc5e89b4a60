//! Tables of tails, as docs/format-tails.md specifies them.
//!
//! A block holds the pairs of one value with consecutive tails: a head for each, and then for each the packed lead and period. So a period is
//! read without its lead, which is nearly all of a table.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    offsets::Offsets,
    terms::{BLOCK_TAILS, MAX_COLUMNS, Pair, Tails},
};
use crate::{
    file::{
        Container, Fault, Values, mix,
        packing::{DOES_NOT_UNPACK, Repeats, pack, unpack},
    },
    run::Result,
};

const HEAD_BYTES: usize = 16;
const IMPOSSIBLE: Fault = "holds an impossible tail";

/// The lead and the period, each as its low bytes and then its high bytes, which seldom change.
fn parts(offsets: &Offsets) -> [Vec<u8>; 2] {
    let [low, high] = offsets.planes();
    [0..offsets.lead(), offsets.lead()..offsets.lead() + offsets.period()].map(|part| {
        let mut bytes = Vec::with_capacity(2 * part.len());
        bytes.extend_from_slice(&low[part.clone()]);
        bytes.extend_from_slice(&high[part.start.min(high.len())..part.end.min(high.len())]);
        bytes.resize(2 * part.len(), 0);
        bytes
    })
}

fn hash(pair: Pair, parts: &[Vec<u8>; 2]) -> u64 {
    let number = ((pair.value as u64) << 32) + pair.rank as u64;
    parts.iter().fold(mix(number + 1), |seed, part| xxh3_64_with_seed(part, seed))
}

/// One pair's term of the table's digest, which is their sum modulo 2^64.
pub fn digest(pair: Pair, offsets: &Offsets) -> u64 {
    hash(pair, &parts(offsets))
}

/// The payload of the block that starts with the pair `first`, and its share of the digest.
pub fn encode(first: Pair, block: &[Arc<Offsets>]) -> Result<(Vec<u8>, u64)> {
    let mut payload = vec![0; HEAD_BYTES * block.len()];
    let mut sum = 0u64;
    for (index, offsets) in block.iter().enumerate() {
        let parts = parts(offsets);
        let mut head = [offsets.lead() as u32, offsets.period() as u32, 0, 0];
        for (part, bytes) in parts.iter().zip(&mut head[2..]).filter(|(part, _)| !part.is_empty()) {
            let frame = pack(part, Repeats::Often)?;
            *bytes = frame.len() as u32;
            payload.extend(frame);
        }
        payload[HEAD_BYTES * index..][..HEAD_BYTES].copy_from_slice(head.map(u32::to_le_bytes).as_flattened());
        sum = sum.wrapping_add(hash(Pair { rank: first.rank + index, ..first }, &parts));
    }
    Ok((payload, sum))
}

/// A lead or a period, as it is stored.
#[derive(Clone, Copy)]
struct PackedOffsets<'a> {
    count: usize,
    frame: &'a [u8],
}

impl PackedOffsets<'_> {
    fn append_to(self, low: &mut Vec<u8>, high: &mut Vec<u8>) -> Result<(), Fault> {
        let mut bytes = Vec::with_capacity(2 * self.count);
        if !self.frame.is_empty() {
            unpack(self.frame, &mut bytes)?;
        }
        if bytes.len() != 2 * self.count {
            return Err(DOES_NOT_UNPACK);
        }
        low.extend_from_slice(&bytes[..self.count]);
        high.extend_from_slice(&bytes[self.count..]);
        Ok(())
    }
}

/// The lead and the period of pair `index` among the `count` in a block.
fn find(payload: &[u8], index: usize, count: usize) -> Result<[PackedOffsets<'_>; 2], Fault> {
    const WRONG_LENGTH: Fault = "has the wrong length";
    let (heads, mut rest) = payload.split_at_checked(HEAD_BYTES * count).ok_or(WRONG_LENGTH)?;
    let mut found = None;
    for (at, head) in heads.as_chunks::<HEAD_BYTES>().0.iter().enumerate() {
        let word = |word: usize| u32::from_le_bytes(head.as_chunks().0[word]) as usize;
        let mut take_part = |part: usize| {
            let count = word(part);
            let frame = rest.split_off(..word(2 + part)).ok_or(WRONG_LENGTH)?;
            if count as u64 <= 2 * MAX_COLUMNS { Ok(PackedOffsets { count, frame }) } else { Err(IMPOSSIBLE) }
        };
        let lead = take_part(0)?;
        let cycle = take_part(1)?;
        if at == index {
            found = Some([lead, cycle]);
        }
    }
    found.filter(|_| rest.is_empty()).ok_or(WRONG_LENGTH)
}

/// The offsets of these `parts` from column `first` on. Each must be from 1 to `greatest`, but with no period the last is 0.
fn unpack_offsets(first: u64, parts: &[PackedOffsets<'_>], period: usize, greatest: u64) -> Result<Offsets, Fault> {
    let count = parts.iter().map(|part| part.count).sum();
    let mut low = Vec::with_capacity(count);
    let mut high = Vec::with_capacity(count);
    for part in parts {
        part.append_to(&mut low, &mut high)?;
    }
    let ends = period == 0 && count > 0;
    let going_on = low[..count - usize::from(ends)].iter().zip(&high);
    let most = going_on.fold(0, |most, (&low, &high)| most.max(u16::from_le_bytes([low, high]).wrapping_sub(1)));
    let offsets = Offsets::from_planes(first, low, high, period);
    if u64::from(most) < greatest && ends == offsets.end().is_some() { Ok(offsets) } else { Err(IMPOSSIBLE) }
}

/// The blocks of a whole table of tails, or of a work file.
pub struct StoredTails {
    pub container: Container,
    pub tails: Tails,
}

impl StoredTails {
    pub fn new(container: Container) -> Result<Self> {
        let spec = container.spec();
        let tails = Tails::of_board(spec.board()).map_err(|_| container.damaged("its board is too large"))?;
        let greatest = match spec.values {
            Values::Grundy => tails.value_limit().min(spec.max_value.map_or(usize::MAX, |value| value as usize)),
            _ => 0,
        };
        let in_place = |&block: &usize| {
            let place = block * BLOCK_TAILS;
            container.key(block) == place as u64 && tails.pair_at(place).value <= greatest
        };
        match (0..container.blocks()).find(|block| !in_place(block)) {
            Some(block) => Err(container.damaged_block(block, "is out of place")),
            None => Ok(Self { container, tails }),
        }
    }

    /// The first pair that it lacks. It has all before that, by value and then by rank.
    pub fn end(&self) -> Pair {
        self.tails.pair_at(self.container.blocks() * BLOCK_TAILS)
    }

    /// How many pairs it holds.
    pub fn count(&self) -> usize {
        self.index(self.end())
    }

    /// The pair that has so many before it.
    pub fn pair(&self, index: usize) -> Pair {
        Pair { value: index / self.tails.count(), rank: index % self.tails.count() }
    }

    /// Undoes [`Self::pair`].
    pub fn index(&self, pair: Pair) -> usize {
        pair.value * self.tails.count() + pair.rank
    }

    /// Keeps the block of `pair` in memory if there is room, since a look-up needs only a little of it.
    pub fn keep(&self, pair: Pair) -> Result<&Self> {
        self.container.keep(self.tails.place_of(pair) / BLOCK_TAILS).map(|_| self)
    }

    /// How many offsets are in the lead of `pair`, and in its period.
    pub fn lengths(&self, pair: Pair) -> Result<[usize; 2]> {
        self.read(pair, |parts, _, _| Ok(parts.map(|part| part.count)))
    }

    /// All of `pair`.
    pub fn offsets(&self, pair: Pair) -> Result<Offsets> {
        self.read(pair, |parts, first, greatest| unpack_offsets(first, &parts, parts[1].count, greatest))
    }

    /// The offsets of `pair` from its ending on: its period, or its last column.
    pub fn ending(&self, pair: Pair) -> Result<Offsets> {
        self.read(pair, |[lead, cycle], first, greatest| match first + lead.count as u64 {
            settled if cycle.count == 0 && lead.count > 0 => Ok(Offsets::from_planes(settled - 1, vec![0], vec![], 0)),
            settled => unpack_offsets(settled, &[cycle], cycle.count, greatest),
        })
    }

    /// `decode` gets the lead and the period, the first column, and the greatest offset that the pair can have.
    fn read<T>(
        &self,
        pair: Pair,
        decode: impl FnOnce([PackedOffsets<'_>; 2], u64, u64) -> Result<T, Fault>,
    ) -> Result<T> {
        let block = self.tails.place_of(pair) / BLOCK_TAILS;
        let count = self.tails.block_from(self.tails.pair_at(block * BLOCK_TAILS)).len();
        let rows = self.tails.rows(pair.rank);
        let greatest = rows.iter().sum::<u64>() + pair.value as u64 + 1;
        let payload = self.container.payload(block)?;
        let decoded = find(&payload, pair.rank % BLOCK_TAILS, count).and_then(|parts| decode(parts, rows[0], greatest));
        decoded.map_err(|fault| self.container.damaged_block(block, fault))
    }
}
