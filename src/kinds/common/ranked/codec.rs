//! Blocks of depth and Grundy tables, as docs/format-values.md specifies them.
//!
//! A block is one zstd frame. It unpacks to the low byte of each value and then, if any value is
//! above 255, the high byte of each.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    file::{
        Fault,
        packing::{self, Repeats},
    },
    run::Result,
};

/// Ranks in every block but the last. A block unpacks in some tens of microseconds.
pub const BLOCK_RANKS: usize = 1 << 14;

/// The payload of a block.
pub fn encode(values: &[u16]) -> Result<Vec<u8>> {
    let mut planes: Vec<u8> = values.iter().map(|&value| value as u8).collect();
    if values.iter().fold(0, |any, value| any | value) > u8::MAX.into() {
        planes.extend(values.iter().map(|value| (value >> 8) as u8));
    }
    packing::pack(&planes, Repeats::Often)
}

/// Appends one value for each rank of `span`.
pub fn decode(payload: &[u8], span: Range<u64>, values: &mut Vec<u16>) -> Result<(), Fault> {
    let len = span.end - span.start;
    if !span.start.is_multiple_of(BLOCK_RANKS as u64) || len > BLOCK_RANKS as u64 {
        return Err("covers the wrong ranks");
    }
    let len = len as usize;
    let mut planes = Vec::with_capacity(2 * len);
    packing::unpack(payload, &mut planes)?;
    match planes.split_at_checked(len) {
        Some((low, [])) => values.extend(low.iter().map(|&low| u16::from(low))),
        Some((low, high)) if high.len() == len => {
            values.extend(low.iter().zip(high).map(|(&low, &high)| u16::from_le_bytes([low, high])));
        }
        _ => return Err("unpacks to the wrong length"),
    }
    Ok(())
}

/// One block's term of the `values_digest`, which is their sum modulo 2^64.
pub fn digest(first_rank: u64, values: &[u16]) -> u64 {
    let bytes: Vec<[u8; 2]> = values.iter().map(|value| value.to_le_bytes()).collect();
    xxh3_64_with_seed(bytes.as_flattened(), first_rank)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpack(payload: &[u8], span: Range<u64>) -> Result<Vec<u16>, Fault> {
        let mut values = Vec::new();
        decode(payload, span, &mut values).map(|()| values)
    }

    #[test]
    fn values_come_back() {
        let mut random = fastrand::Rng::with_seed(2);
        for (len, largest) in [(1, 0), (2, 255), (300, 256), (BLOCK_RANKS, 40), (BLOCK_RANKS, u16::MAX)] {
            let values: Vec<u16> = (1..len).map(|_| random.u16(..=largest)).chain([largest]).collect();
            assert_eq!(unpack(&encode(&values).unwrap(), 0..len as u64), Ok(values));
        }
    }

    #[test]
    fn a_block_that_does_not_fit_its_ranks_is_a_fault() {
        let payload = encode(&[7; 100]).unwrap();
        for span in [0..99, 0..101, 0..49, 1..101, 0..u64::MAX] {
            assert!(unpack(&payload, span.clone()).is_err(), "{span:?}");
        }
        assert!(unpack(&payload[..payload.len() - 1], 0..100).is_err());
        assert!(unpack(&zstd::bulk::compress(&vec![0; 1 << 24], 1).unwrap(), 0..100).is_err());
    }
}
