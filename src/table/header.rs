//! The first 96 bytes of a table. All numbers are little-endian.
//!
//! ```text
//!  0 magic      8 version, engine, values, layout, 0     16 rows           24 cols
//! 32 positions 40 P-positions   48 digest                56 extra digest
//! 64 blocks    72 index offset  80 index checksum        88 checksum of bytes 0..88
//! ```

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::{Engine, Layout, Spec, Values};
use crate::{
    position::Board,
    run::{Cause, Error, ErrorKind, Result},
};

/// The version of the format that this release writes.
pub const FORMAT_VERSION: u32 = 1;
pub(super) const HEADER_BYTES: usize = 96;
const CHECKSUM_AT: usize = HEADER_BYTES - 8;

const TABLE_MAGIC: &[u8; 8] = b"CHOMPTB\n";
const WORK_MAGIC: &[u8; 8] = b"CHOMPWK\n";

/// Each code is an index into its list.
const ENGINES: [Engine; 2] = [Engine::Sieve, Engine::ThreeRows];
const VALUES: [Values; 3] = [Values::Outcome, Values::Depth, Values::Grundy];
const LAYOUTS: [Layout; 2] = [Layout::Compressed, Layout::Dense];

/// What a finished table holds. A field that does not apply to its kind is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// The number of ranks.
    pub positions: u64,
    /// The number of P-positions.
    pub p_positions: u64,
    /// The digest of the P-positions.
    pub digest: u64,
    /// The `values_digest` or the `rows_digest`.
    pub extra_digest: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    /// False in a work file.
    pub finished: bool,
    pub spec: Spec,
    pub totals: Totals,
    pub blocks: u64,
    pub index_offset: u64,
    pub index_checksum: u64,
}

/// Bytes 8..32 of the header, as three words.
pub(super) fn identity(spec: &Spec) -> [u64; 3] {
    fn code<T: PartialEq>(list: &[T], item: T) -> u64 {
        list.iter().take_while(|&other| *other != item).count() as u64
    }
    let kind = code(&ENGINES, spec.engine) | code(&VALUES, spec.values) << 8 | code(&LAYOUTS, spec.layout) << 16;
    [u64::from(FORMAT_VERSION) | kind << 32, spec.board.rows(), spec.board.cols()]
}

/// The little-endian words that `bytes` holds whole.
pub(super) fn words(bytes: &[u8]) -> impl Iterator<Item = u64> + '_ {
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
}

impl Header {
    pub fn unfinished(spec: Spec) -> Self {
        Self { finished: false, spec, totals: Totals::default(), blocks: 0, index_offset: 0, index_checksum: 0 }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let Totals { positions, p_positions, digest, extra_digest } = self.totals;
        let rest = [positions, p_positions, digest, extra_digest, self.blocks, self.index_offset, self.index_checksum];
        let mut bytes = if self.finished { TABLE_MAGIC } else { WORK_MAGIC }.to_vec();
        bytes.extend(identity(&self.spec).into_iter().chain(rest).flat_map(u64::to_le_bytes));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the header at the start of `file`, whose name is `path`.
    pub fn parse(file: &[u8], path: &Path) -> Result<Self> {
        let refuse = |why: String| Error::new(ErrorKind::Damaged, format!("{} {why}", path.display()));
        let finished = file.starts_with(TABLE_MAGIC);
        if !finished && !file.starts_with(WORK_MAGIC) {
            let why = if file.is_empty() { "it is empty" } else { "it does not start as one does" };
            return Err(
                refuse(format!("is not a Chomp table: {why}")).because(Cause::NotATable { path: path.to_owned() })
            );
        }
        let Some(bytes) = file.first_chunk::<HEADER_BYTES>() else {
            return Err(Error::damaged(path, format_args!("it is truncated to {} bytes", file.len())));
        };
        let word: Vec<u64> = words(bytes).collect();
        let version = word[1] as u32;
        if version > FORMAT_VERSION {
            return Err(refuse(format!(
                "has format version {version}, newer than the {FORMAT_VERSION} that this release reads; \
                 upgrade chomp, or generate the table again"
            )));
        }
        if xxh3_64(&bytes[..CHECKSUM_AT]) != word[CHECKSUM_AT / 8] {
            return Err(Error::damaged(path, "its header fails its checksum"));
        }
        let spec = || {
            let spec = Spec {
                board: Board::new(word[2], word[3]).ok()?,
                engine: *ENGINES.get(usize::from(bytes[12]))?,
                values: *VALUES.get(usize::from(bytes[13]))?,
                layout: *LAYOUTS.get(usize::from(bytes[14]))?,
            };
            (spec.conflict().is_none() && identity(&spec) == word[1..4]).then_some(spec)
        };
        Ok(Self {
            finished,
            spec: spec()
                .ok_or_else(|| Error::damaged(path, "its header names an impossible board or kind of table"))?,
            totals: Totals { positions: word[4], p_positions: word[5], digest: word[6], extra_digest: word[7] },
            blocks: word[8],
            index_offset: word[9],
            index_checksum: word[10],
        })
    }
}
