//! Tables of tails, as docs/format-tails.md specifies them.
//!
//! A block holds consecutive tails: a head for each, and then for each the packed lead and period. So a period is
//! read without its lead, which is nearly all of a table.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::terms::{MAX_COLUMNS, Offsets, Tails};
use crate::{
    file::{
        Container, Fault, mix,
        packing::{DOES_NOT_UNPACK, Repeats, pack, unpack},
    },
    kinds::common::periods::{Ending, Tail},
    run::Result,
};

/// The tails in each block but the last.
pub const BLOCK_TAILS: usize = 32;
const HEAD_BYTES: usize = 16;
const IMPOSSIBLE: Fault = "holds an impossible tail";

/// The low bytes of `offsets`, and then their high bytes, which seldom change.
fn planes(offsets: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2 * offsets.len());
    bytes.extend(offsets.iter().map(|&offset| offset as u8));
    bytes.extend(offsets.iter().map(|&offset| (offset >> 8) as u8));
    bytes
}

fn hash(rank: usize, parts: &[Vec<u8>; 2]) -> u64 {
    parts.iter().fold(mix(rank as u64 + 1), |seed, part| xxh3_64_with_seed(part, seed))
}

/// One tail's term of the `rows_digest`, which is their sum modulo 2^64.
pub fn digest(rank: usize, offsets: &Offsets) -> u64 {
    hash(rank, &[offsets.lead(), offsets.cycle()].map(planes))
}

/// The payload of block `number`, and its share of the digest.
pub fn encode(number: usize, tails: &[Arc<Offsets>]) -> Result<(Vec<u8>, u64)> {
    let mut payload = vec![0; HEAD_BYTES * tails.len()];
    let mut sum = 0u64;
    for (index, offsets) in tails.iter().enumerate() {
        let parts = [offsets.lead(), offsets.cycle()].map(planes);
        let mut head = [offsets.lead().len() as u32, offsets.cycle().len() as u32, 0, 0];
        for (part, bytes) in parts.iter().zip(&mut head[2..]).filter(|(part, _)| !part.is_empty()) {
            let frame = pack(part, Repeats::Often)?;
            *bytes = frame.len() as u32;
            payload.extend(frame);
        }
        payload[HEAD_BYTES * index..][..HEAD_BYTES].copy_from_slice(head.map(u32::to_le_bytes).as_flattened());
        sum = sum.wrapping_add(hash(number * BLOCK_TAILS + index, &parts));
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
    fn append_to(self, offsets: &mut Vec<u16>) -> Result<(), Fault> {
        let mut bytes = Vec::with_capacity(2 * self.count);
        if !self.frame.is_empty() {
            unpack(self.frame, &mut bytes)?;
        }
        if bytes.len() != 2 * self.count {
            return Err(DOES_NOT_UNPACK);
        }
        let (low, high) = bytes.split_at(self.count);
        offsets.extend(low.iter().zip(high).map(|(&low, &high)| u16::from(low) | u16::from(high) << 8));
        Ok(())
    }
}

/// The lead and the period of tail `index` among the `count` in a block.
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

/// Whether each of these `offsets` of the tail of these `rows` is from 1 to one past its cells. Only its last can be 0.
fn are_possible(offsets: &[u16], rows: &[u64]) -> bool {
    let most = offsets.iter().fold(0, |most, &offset| most.max(offset.wrapping_sub(1)));
    u64::from(most) <= rows.iter().sum()
}

/// The blocks of a whole table of tails, or of a work file.
pub struct StoredTails {
    pub container: Container,
    pub tails: Tails,
}

impl StoredTails {
    pub fn new(container: Container) -> Result<Self> {
        let tails =
            Tails::of_board(container.spec().board()).map_err(|_| container.damaged("its board is too large"))?;
        let in_place = |block: &usize| container.key(*block) == (block * BLOCK_TAILS) as u64;
        match (0..container.blocks()).find(|block| !in_place(block) || block * BLOCK_TAILS >= tails.count()) {
            Some(block) => Err(container.damaged_block(block, "is out of place")),
            None => Ok(Self { container, tails }),
        }
    }

    /// How many tails it holds, from rank 0 on.
    pub fn count(&self) -> usize {
        self.tails.count().min(self.container.blocks() * BLOCK_TAILS)
    }

    /// Keeps the block of this `rank` in memory if there is room, since a look-up needs only a little of it.
    pub fn keep(&self, rank: usize) -> Result<&Self> {
        self.container.keep(rank / BLOCK_TAILS).map(|_| self)
    }

    /// The offsets that the tail of this `rank` has stored.
    pub fn length(&self, rank: usize) -> Result<u64> {
        self.read(rank, |[lead, cycle]| Ok((lead.count + cycle.count) as u64))
    }

    /// All of the tail of this `rank`.
    pub fn offsets(&self, rank: usize) -> Result<Offsets> {
        self.read(rank, |[lead, cycle]| {
            let rows = self.tails.rows(rank);
            let mut values = Vec::with_capacity(lead.count + cycle.count);
            lead.append_to(&mut values)?;
            cycle.append_to(&mut values)?;
            let going_on = match (cycle.count, &values[..]) {
                (0, [before @ .., 0]) => before,
                (0, [_, ..]) => return Err(IMPOSSIBLE),
                (_, all) => all,
            };
            if !are_possible(going_on, &rows) {
                return Err(IMPOSSIBLE);
            }
            Ok(Offsets::new(rows[0], values, cycle.count))
        })
    }

    /// What becomes of the tail of this `rank`.
    pub fn tail(&self, rank: usize) -> Result<Tail> {
        self.read(rank, |[lead, cycle]| {
            let rows = self.tails.rows(rank);
            let mut values = Vec::new();
            cycle.append_to(&mut values)?;
            let ending = Ending::after(rows[0], lead.count, &values);
            if are_possible(&values, &rows) { Ok(Tail { rows, ending }) } else { Err(IMPOSSIBLE) }
        })
    }

    fn read<T>(&self, rank: usize, decode: impl FnOnce([PackedOffsets<'_>; 2]) -> Result<T, Fault>) -> Result<T> {
        let block = rank / BLOCK_TAILS;
        let index = rank % BLOCK_TAILS;
        let count = BLOCK_TAILS.min(self.tails.count() - block * BLOCK_TAILS);
        let payload = self.container.payload(block)?;
        let parts = find(&payload, index, count);
        parts.and_then(decode).map_err(|fault| self.container.damaged_block(block, fault))
    }
}
