//! Blocks of the compressed layout: the gaps between P ranks, in byte planes under zstd.

use std::ops::Range;

use super::Fault;
use crate::run::{Error, Result};

/// P-positions in every block but the last.
pub const BLOCK_RANKS: usize = 4096;

/// The payload for rising `ranks`. The first is the block's key.
pub fn encode(ranks: &[u64]) -> Result<Vec<u8>> {
    let gaps: Vec<u8> = ranks.windows(2).flat_map(|pair| (pair[1] - pair[0]).to_le_bytes()).collect();
    zstd::bulk::compress(&gaps, 1).map_err(|error| Error::limit(error.to_string()))
}

/// Appends the P ranks of the block that covers `span`.
pub fn decode(payload: &[u8], span: Range<u64>, ranks: &mut Vec<u64>) -> Result<(), Fault> {
    let gaps = zstd::bulk::decompress(payload, BLOCK_RANKS * 8).map_err(|_| "does not unpack")?;
    let mut rank = span.start;
    ranks.push(rank);
    for gap in super::header::words(&gaps) {
        rank += gap;
        ranks.push(rank);
    }
    Ok(())
}
