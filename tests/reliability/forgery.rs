//! Tables with other answers, whose checksums, counts and digests all match. Written from docs/format.md.

use chomp_tablebase::{Layout, Position, Ranks};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    format::{Reader, mix},
    image::{Block, Image, word},
    jobs::Job,
};

pub fn ranks_of(job: Job) -> Ranks {
    Ranks::new(job.board.parse().unwrap()).unwrap()
}

fn with_tally(mut image: Image, p_ranks: &[u64]) -> Vec<u8> {
    image.header[word::P_POSITIONS] = p_ranks.len() as u64;
    image.header[word::DIGEST] = p_ranks.iter().copied().map(mix).fold(0, u64::wrapping_add);
    image.to_bytes()
}

fn compressed_block(ranks: &[u64]) -> Block {
    let (mut classes, mut low_bits) = (Vec::new(), Vec::new());
    for gap in ranks.windows(2).map(|pair| pair[1] - pair[0]) {
        let shift = gap.ilog2().saturating_sub(2);
        classes.push((4 * shift) as u8 + (gap >> shift) as u8);
        low_bits.extend((0..shift).map(|place| (gap >> place & 1) as u8));
    }
    let frame = zstd::bulk::compress(&classes, 1).unwrap();
    let low_bits = low_bits.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit));
    let cover = [ranks[0], ranks[ranks.len() - 1] + 1].into_iter().flat_map(u64::to_le_bytes);
    let payload = cover.chain((frame.len() as u16).to_le_bytes()).chain(frame).chain(low_bits).collect();
    Block { key: ranks[0], payload }
}

/// The outcome table of `job` with other P-positions.
pub fn with_p_ranks(job: Job, edit: impl FnOnce(&mut Vec<u64>)) -> Vec<u8> {
    let (mut image, mut ranks) = (Image::parse(&job.bytes()), Reader::new(&job.bytes()).p_ranks());
    edit(&mut ranks);
    if job.layout == Layout::Dense {
        image.blocks.iter_mut().for_each(|block| block.payload.fill(0));
        for &rank in &ranks {
            image.blocks[rank as usize >> 19].payload[rank as usize / 8 % (1 << 16)] |= 1 << (rank % 8);
        }
    } else {
        image.blocks = ranks.chunks(4096).map(compressed_block).collect();
    }
    with_tally(image, &ranks)
}

pub fn with_outcome_flipped(job: Job, position: &Position) -> Vec<u8> {
    let rank = ranks_of(job).rank(position).unwrap();
    with_p_ranks(job, |ranks| match ranks.binary_search(&rank) {
        Ok(index) => drop(ranks.remove(index)),
        Err(index) => ranks.insert(index, rank),
    })
}

/// The depth or Grundy table of `job`, which has one block, with other values below 256.
pub fn with_values(job: Job, edit: impl FnOnce(&mut [u16])) -> Vec<u8> {
    let (mut image, mut values) = (Image::parse(&job.bytes()), Reader::new(&job.bytes()).values());
    edit(&mut values);
    let low_bytes: Vec<u8> = values.iter().map(|&value| value.try_into().unwrap()).collect();
    image.blocks[0].payload = zstd::bulk::compress(&low_bytes, 1).unwrap();
    let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    image.header[word::EXTRA_DIGEST] = xxh3_64_with_seed(&bytes, 0);
    let p_ranks = Reader::new(&image.to_bytes()).p_ranks();
    with_tally(image, &p_ranks)
}
