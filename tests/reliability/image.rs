//! A table file taken apart, and put together again with checksums that hold.
//!
//! It is written from docs/format.md and uses nothing of the crate. The fuzz target shares it.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub const HEADER_BYTES: usize = 96;
pub const FRAME_BYTES: usize = 24;

/// The places of the header's words.
pub mod word {
    pub const MAGIC: usize = 0;
    pub const KIND: usize = 1;
    pub const ROWS: usize = 2;
    pub const COLS: usize = 3;
    pub const POSITIONS: usize = 4;
    pub const P_POSITIONS: usize = 5;
    pub const DIGEST: usize = 6;
    pub const EXTRA_DIGEST: usize = 7;
    pub const BLOCKS: usize = 8;
    pub const INDEX_OFFSET: usize = 9;
    pub const INDEX_CHECKSUM: usize = 10;
    pub const CHECKSUM: usize = 11;
}

#[derive(Clone)]
pub struct Image {
    /// The words before `BLOCKS`. The later ones follow from the blocks.
    pub header: [u64; word::BLOCKS],
    pub blocks: Vec<Block>,
}

#[derive(Clone)]
pub struct Block {
    pub key: u64,
    pub payload: Vec<u8>,
}

/// The word at a byte offset, or 0 past the end.
pub fn word_at(bytes: &[u8], offset: usize) -> u64 {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).map_or(0, |&word| u64::from_le_bytes(word))
}

fn bytes_of(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Changes one word of a file's header, and makes the header's checksum match.
pub fn set_word(file: &mut [u8], place: usize, value: u64) {
    file[8 * place..][..8].copy_from_slice(&value.to_le_bytes());
    let checksum = xxh3_64(&file[..8 * word::CHECKSUM]);
    file[8 * word::CHECKSUM..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
}

impl Image {
    /// Makes what it can of any bytes, and looks at no checksum.
    pub fn parse(file: &[u8]) -> Self {
        let (mut rest, mut blocks) = (file.get(HEADER_BYTES..).unwrap_or_default(), Vec::new());
        while (blocks.len() as u64) < word_at(file, 8 * word::BLOCKS) {
            let Some((frame, after)) = rest.split_at_checked(FRAME_BYTES) else { break };
            let (payload, after) = after.split_at(word_at(frame, 8).min(after.len() as u64) as usize);
            blocks.push(Block { key: word_at(frame, 0), payload: payload.to_vec() });
            rest = after;
        }
        Self { header: std::array::from_fn(|place| word_at(file, 8 * place)), blocks }
    }

    /// Whether its blocks are in the order of their layers, and start with their covers.
    pub fn is_layered(&self) -> bool {
        // Version 3, or version 4 with the engine `cells` and outcomes.
        self.header[word::KIND] as u32 == 3 || self.header[word::KIND] == 4 << 32 | 4
    }

    /// Where each block starts in the file, and then where the index does.
    pub fn offsets(&self) -> Vec<usize> {
        let mut offsets = vec![HEADER_BYTES];
        for block in &self.blocks {
            offsets.push(offsets[offsets.len() - 1] + FRAME_BYTES + block.payload.len());
        }
        offsets
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut file, mut index) = (bytes_of(&self.header), Vec::new());
        file.resize(HEADER_BYTES, 0);
        for (number, Block { key, payload }) in (0..).zip(&self.blocks) {
            index.push([*key, file.len() as u64]);
            let number = if self.is_layered() { 0 } else { number };
            let place = [&self.header[word::KIND..=word::COLS], &[number, *key]].concat();
            let checksum = xxh3_64_with_seed(payload, xxh3_64(&bytes_of(&place)));
            file.extend(bytes_of(&[*key, payload.len() as u64, checksum]));
            file.extend(payload);
        }
        if self.is_layered() {
            index.sort_unstable();
        }
        let index = bytes_of(index.as_flattened());
        let index_offset = file.len() as u64;
        set_word(&mut file, word::BLOCKS, self.blocks.len() as u64);
        set_word(&mut file, word::INDEX_OFFSET, index_offset);
        set_word(&mut file, word::INDEX_CHECKSUM, xxh3_64(&index));
        [file, index].concat()
    }
}
