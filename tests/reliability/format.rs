//! A reader of the tables of the sieve, of tails and of boxes, written from the docs with nothing of the crate.

use std::collections::BTreeSet;

use chomp_tablebase::Engine;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::common::oracle;
use crate::{
    image::{Block, Image, word, word_at},
    jobs::{BOX, COMPRESSED, DENSE, DEPTH, GRUNDY, LONG, TAIL_VALUES, TAILS, TINY},
};

pub struct Reader(Image);

impl Reader {
    pub fn new(file: &[u8]) -> Self {
        let image = Image::parse(file);
        assert_eq!(image.header[word::MAGIC].to_le_bytes(), *b"CHOMPTB\n");
        let version = match image.header[word::KIND].to_le_bytes()[4..] {
            [0 | 3, 0, 0, 0] => 3,
            [2, 2, ..] => 4,
            [0 | 1, ..] => 1,
            [4, ..] => 4,
            _ => 2,
        };
        assert_eq!(image.header[word::KIND] as u32, version);
        assert!(image.to_bytes() == file, "the checksums or the index are not as specified");
        Self(image)
    }

    fn rank(&self, rows: &[u64]) -> u64 {
        let binomial = |n: u64, k: u64| (0..k).fold(1, |product, i| product * n.saturating_sub(i) / (i + 1));
        let m = self.0.header[word::ROWS].min(self.0.header[word::COLS]);
        (1..).zip(rows).map(|(i, length)| binomial(length + m - i, m - i + 1)).sum()
    }

    pub fn p_ranks(&self) -> Vec<u64> {
        let [.., values, layout, _] = self.0.header[word::KIND].to_le_bytes();
        let ranks_where = |is_p: fn(u16) -> bool| {
            (0..).zip(self.values()).skip(1).filter(|&(_, value)| is_p(value)).map(|(rank, _)| rank).collect()
        };
        match (values, layout) {
            (0, 0) => BTreeSet::from_iter(self.0.blocks.iter().flat_map(compressed_ranks)).into_iter().collect(),
            (0, _) => self.0.blocks.iter().flat_map(dense_ranks).collect(),
            (1, _) => ranks_where(|plies| plies % 2 == 0),
            _ => ranks_where(|grundy| grundy == 0),
        }
    }

    /// The depth or Grundy value of each rank, by docs/format-values.md.
    pub fn values(&self) -> Vec<u16> {
        let of_block = |block: &Block| {
            let count = (self.0.header[word::POSITIONS] - block.key).min(16384) as usize;
            let planes = zstd::decode_all(&block.payload[..]).unwrap();
            (0..count).map(move |i| u16::from_le_bytes([planes[i], planes.get(count + i).copied().unwrap_or(0)]))
        };
        self.0.blocks.iter().flat_map(of_block).collect()
    }
}

fn bits(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.iter().flat_map(|&byte| (0..8).map(move |bit| u64::from(byte >> bit & 1)))
}

fn dense_ranks(block: &Block) -> Vec<u64> {
    (block.key..).zip(bits(&block.payload)).filter(|&(_, bit)| bit == 1).map(|(rank, _)| rank).collect()
}

fn compressed_ranks(block: &Block) -> Vec<u64> {
    let (length, rest) = block.payload[16..].split_first_chunk().unwrap();
    let (frame, low_bits) = rest.split_at(u16::from_le_bytes(*length).into());
    let (mut low_bits, mut ranks) = (bits(low_bits), vec![block.key]);
    for class in zstd::decode_all(frame).unwrap().into_iter().map(u64::from) {
        let shift = (class / 4).max(1) - 1;
        let low: u64 = (0..shift).map(|place| low_bits.next().unwrap() << place).sum();
        ranks.push(ranks[ranks.len() - 1] + ((class - 4 * shift) << shift) + low);
    }
    assert!(word_at(&block.payload, 0) <= block.key && ranks[ranks.len() - 1] < word_at(&block.payload, 8));
    ranks
}

pub fn mix(x: u64) -> u64 {
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d049bb133111eb);
    x ^ (x >> 31)
}

#[test]
fn the_specification_is_enough_to_read_every_answer() {
    let solved = oracle("4x7".parse().unwrap()).unwrap();
    for job in [COMPRESSED, COMPRESSED.on("7x4"), DENSE, DEPTH, GRUNDY] {
        let reader = Reader::new(&job.bytes());
        let (p_ranks, values) = (reader.p_ranks(), [DEPTH, GRUNDY].contains(&job).then(|| reader.values()));
        for (position, solution) in &solved {
            let rank = reader.rank(position.rows());
            assert_eq!(p_ranks.contains(&rank), solution.is_p(), "{job:?}: {position}");
            let expected = if job == DEPTH { solution.plies } else { solution.grundy };
            assert!(values.as_ref().is_none_or(|values| u64::from(values[rank as usize]) == expected), "{position}");
        }
    }
}

#[test]
fn the_specification_is_enough_to_check_every_byte() {
    for job in TINY.iter().chain(LONG) {
        let reader = Reader::new(&job.bytes());
        if matches!(job.engine, Engine::Sieve | Engine::Box | Engine::Cells) {
            let (p_ranks, Image { header, .. }) = (reader.p_ranks(), reader.0);
            let digest = p_ranks.iter().copied().map(mix).fold(0, u64::wrapping_add);
            assert_eq!(header[word::P_POSITIONS..=word::DIGEST], [p_ranks.len() as u64, digest], "{job:?}");
        }
    }
}

#[test]
fn the_specification_is_enough_to_read_tails() {
    for job in [TAILS.on("4x9"), TAIL_VALUES.on("4x9")] {
        let Reader(image) = Reader::new(&job.bytes());
        let mut pairs = Vec::new();
        let mut digest = 0u64;
        // The 55 tails of each value take two blocks.
        for block in &image.blocks {
            let (heads, mut frames) = block.payload.split_at(16 * (55 - block.key as usize % 64).min(32));
            for (place, head) in (block.key..).zip(heads.chunks(16)) {
                let word = |at: usize| u32::from_le_bytes(head[4 * at..][..4].try_into().unwrap()) as usize;
                let planes = [2, 3]
                    .map(|at| zstd::bulk::decompress(frames.split_off(..word(at)).unwrap(), 2 * word(at - 2)).unwrap());
                let seed = mix(((place / 64) << 32) + place % 64 + 1);
                digest = digest.wrapping_add(planes.iter().fold(seed, |seed, part| xxh3_64_with_seed(part, seed)));
                let offsets = |at: usize| {
                    Vec::from_iter((0..word(at)).map(|i| u16::from_le_bytes([planes[at][i], planes[at][word(at) + i]])))
                };
                pairs.push([0, 1].map(offsets));
            }
        }
        assert_eq!(digest, image.header[word::EXTRA_DIGEST]);
        for (position, solution) in oracle("4x9".parse().unwrap()).unwrap() {
            let [p, q, r, s] = [0, 1, 2, 3].map(|row| position.rows().get(row).map_or(0, |&length| length as usize));
            for (value, tails) in (0..).zip(pairs.chunks(55)) {
                let [lead, cycle] = &tails[r * (r + 1) / 2 + s];
                let offset = lead.iter().chain(cycle.iter().cycle()).nth(q - r);
                assert_eq!(offset == Some(&((p - q) as u16)), solution.grundy == value, "{position}");
            }
        }
    }
}

#[test]
fn the_specification_is_enough_to_read_a_box() {
    let (reader, mut ranked) = (Reader::new(&BOX.bytes()), vec![Vec::new()]);
    assert_eq!(reader.0.header[word::ROWS..=word::COLS], [3 | 5 << 16 | 2 << 32, 0]);
    // The box is turned to 2x3x5.
    for column in 0..6 {
        let most =
            |heights: &[u8]| (0..column).filter(|other| other % 3 <= column % 3).map(|other| heights[other]).min();
        let longer =
            |heights: Vec<u8>| (0..=most(&heights).unwrap_or(5)).map(move |height| [&heights[..], &[height]].concat());
        ranked = ranked.into_iter().flat_map(longer).collect();
    }
    let mut p_ranks: Vec<u64> = Vec::new();
    for (rank, heights) in (0..).zip(&ranked).skip(1) {
        let after = |bitten: usize, left: u8| {
            let is_cut = |column: usize| column >= bitten && column % 3 >= bitten % 3;
            Vec::from_iter((0..6).map(|column| heights[column].min(if is_cut(column) { left } else { 5 })))
        };
        let mut results = (0..6).flat_map(|column| (0..heights[column]).map(move |left| after(column, left)));
        p_ranks.extend(results.all(|result| p_ranks.iter().all(|&p| ranked[p as usize] != result)).then_some(rank));
    }
    assert_eq!((reader.p_ranks(), reader.0.header[word::POSITIONS]), (p_ranks, ranked.len() as u64));
}
