//! The first 96 bytes of a table. All numbers are little-endian.
//!
//! ```text
//!  0 magic      8 version, engine, values, layout, 0     16 rows           24 cols
//! 32 positions 40 P-positions   48 digest                56 extra digest
//! 64 blocks    72 index offset  80 index checksum        88 checksum of bytes 0..88
//! ```

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::spec::{FORMAT_VERSION, Spec};
use crate::run::{Cause, Error, ErrorKind, Result};

pub(super) const HEADER_BYTES: usize = 96;
const CHECKSUM_AT: usize = HEADER_BYTES - 8;

const TABLE_MAGIC: &[u8; 8] = b"CHOMPTB\n";
const WORK_MAGIC: &[u8; 8] = b"CHOMPWK\n";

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
    /// The file's own, which its checksums cover.
    pub version: u32,
    pub spec: Spec,
    pub totals: Totals,
    pub blocks: u64,
    pub index_offset: u64,
    pub index_checksum: u64,
}

/// The little-endian words that `bytes` holds whole.
pub fn words(bytes: &[u8]) -> impl Iterator<Item = u64> + '_ {
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
}

impl Header {
    pub fn unfinished(spec: Spec) -> Self {
        let version = spec.version();
        Self {
            finished: false,
            version,
            spec,
            totals: Totals::default(),
            blocks: 0,
            index_offset: 0,
            index_checksum: 0,
        }
    }

    /// Whether its blocks are in no order in the file, and each says which ranks it covers.
    pub fn is_layered(&self) -> bool {
        self.spec.is_layered_in(self.version)
    }

    /// Bytes 8..32, as three words.
    pub fn identity(&self) -> [u64; 3] {
        let [engine, values, layout] = self.spec.codes().map(u64::from);
        let [first, second] = bytemuck::cast::<_, [[u8; 8]; 2]>(self.spec.shape_bytes()).map(u64::from_le_bytes);
        [u64::from(self.version) | engine << 32 | values << 40 | layout << 48, first, second]
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let Totals { positions, p_positions, digest, extra_digest } = self.totals;
        let rest = [positions, p_positions, digest, extra_digest, self.blocks, self.index_offset, self.index_checksum];
        let mut bytes = if self.finished { TABLE_MAGIC } else { WORK_MAGIC }.to_vec();
        bytes.extend(self.identity().into_iter().chain(rest).flat_map(u64::to_le_bytes));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the header at the start of `file`, whose name is `path`.
    pub fn parse(file: &[u8], path: &Path) -> Result<Self> {
        Self::parse_up_to(FORMAT_VERSION, file, path)
    }

    /// As a release would whose `newest` version is this.
    fn parse_up_to(newest: u32, file: &[u8], path: &Path) -> Result<Self> {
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
        if version > newest {
            return Err(refuse(format!(
                "has format version {version}, newer than the {newest} that this release reads; \
                 upgrade chomp, or generate the table again"
            )));
        }
        if xxh3_64(&bytes[..CHECKSUM_AT]) != word[CHECKSUM_AT / 8] {
            return Err(Error::damaged(path, "its header fails its checksum"));
        }
        let header = || {
            let header = Self {
                finished,
                version,
                spec: Spec::decode(version, [bytes[12], bytes[13], bytes[14]], &bytes[16..32])?,
                totals: Totals { positions: word[4], p_positions: word[5], digest: word[6], extra_digest: word[7] },
                blocks: word[8],
                index_offset: word[9],
                index_checksum: word[10],
            };
            (header.identity() == word[1..4]).then_some(header)
        };
        header().ok_or_else(|| Error::damaged(path, "its header names an impossible board or kind of table"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::frame;

    #[test]
    fn a_later_release_reads_a_table_by_the_version_in_it() {
        let file = include_bytes!("../../tests/fixtures/v1-compressed.chomp");
        let name = Path::new("t");
        let header = Header::parse_up_to(FORMAT_VERSION + 1, file, name).unwrap();
        assert!(header.version == 1 && header.to_bytes() == file[..HEADER_BYTES]);
        assert!(frame::read(&header, 0, &file[HEADER_BYTES..]).is_some());

        let later = Header { version: FORMAT_VERSION + 1, ..header };
        let mut block = Vec::new();
        frame::write(&later, 0, 1, b"payload", &mut block);
        let read = Header::parse_up_to(later.version, &later.to_bytes(), name).unwrap();
        assert!(read.version == later.version && frame::read(&read, 0, &block).is_some());
        assert!(frame::read(&header, 0, &block).is_none() && Header::parse(&later.to_bytes(), name).is_err());
        assert!(Header::parse(&Header { version: 0, ..header }.to_bytes(), name).is_err());
    }
}
