//! Reads what all tables share: a header, checksummed blocks, and an index of the blocks' keys.
//!
//! The file may change while it is open. So a block is copied out, and the copy is checked and used.

use std::{
    fmt::Display,
    fs::{self, File},
    io, iter,
    path::{Path, PathBuf},
    sync::Arc,
};

use xxhash_rust::xxh3::Xxh3;

use super::{
    Layout, Spec, Totals,
    cache::{Cache, PIECE_BYTES, Payload},
    frame::{self, FRAME_BYTES, IndexEntry},
    header::{HEADER_BYTES, Header, words},
    storage::Storage,
    work_path,
};
use crate::run::{Cause, Error, ErrorKind, Result, Run};

/// A temporary table stays in memory up to this size, so small boards need no writable folder.
pub(super) const SPOOL_BYTES: usize = 4 << 20;
pub(super) const ENTRY_BYTES: usize = 16;
/// No block of outcomes has a longer payload.
const MOST_OUTCOME_BYTES: u64 = 1 << 16;
/// The index is read in pieces of this size.
const INDEX_PIECE_BYTES: usize = 4096 * ENTRY_BYTES;

/// An open file of blocks. A block is checked when it is read, so opening is quick.
pub struct Container {
    path: PathBuf,
    storage: Storage,
    header: Header,
    index: Vec<IndexEntry>,
    cache: Cache,
}

impl Container {
    /// Opens a finished table.
    pub fn open(path: &Path) -> Result<Self> {
        let failed = |error| Error::file("read", path, error);
        if !path.exists() && work_path(path).is_file() {
            return Err(unfinished(path, ErrorKind::File));
        }
        // Asked before opening, since opening a pipe would wait for its writer.
        if !fs::metadata(path).map_err(failed)?.is_file() {
            return Err(Error::new(
                ErrorKind::File,
                format!("{} is not a Chomp table: it is not a regular file", path.display()),
            ));
        }
        Self::read(Storage::File(File::open(path).map_err(failed)?), path)
    }

    /// Reads a finished table from `bytes`. Errors call it `path`.
    pub fn from_bytes(bytes: Vec<u8>, path: &Path) -> Result<Self> {
        Self::read(Storage::Memory(Box::new(bytes)), path)
    }

    pub(super) fn read(storage: Storage, path: &Path) -> Result<Self> {
        let length = storage.length().map_err(|error| read_error(path, error))?;
        let start = &mut [0; HEADER_BYTES][..length.min(HEADER_BYTES as u64) as usize];
        storage.read_at(0, start).map_err(|error| read_error(path, error))?;
        let header = Header::parse(start, path)?;
        if !header.finished {
            return Err(unfinished(path, ErrorKind::Damaged));
        }
        let index = read_index(&storage, length, &header, path)?;
        Ok(Self::assemble(storage, path, header, index))
    }

    pub(super) fn assemble(storage: Storage, path: &Path, header: Header, index: Vec<IndexEntry>) -> Self {
        Self { path: path.to_owned(), storage, header, index, cache: Cache::default() }
    }

    /// The same, free to [keep](Self::keep) blocks within the budget of `run`.
    pub fn within(mut self, run: &Run) -> Self {
        self.cache.run = Some(run.clone());
        self
    }

    pub(super) fn named(self, path: &Path) -> Self {
        Self { path: path.to_owned(), ..self }
    }

    pub(super) fn has_header(&self, header: Header) -> bool {
        self.header.to_bytes() == header.to_bytes()
    }

    /// The file's name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the table is of.
    pub fn spec(&self) -> Spec {
        self.header.spec
    }

    /// The version of the format that the file is in.
    pub fn version(&self) -> u32 {
        self.header.version
    }

    /// False for the blocks of a work file.
    pub fn is_finished(&self) -> bool {
        self.header.finished
    }

    /// Whether each block says which ranks it covers.
    pub(super) fn has_covers(&self) -> bool {
        self.header.is_layered()
    }

    /// The counts and digests in the header.
    pub fn totals(&self) -> Totals {
        self.header.totals
    }

    /// The size of the file, or of the sound part of a work file.
    pub fn file_bytes(&self) -> u64 {
        self.header.index_offset + self.header.blocks * ENTRY_BYTES as u64
    }

    /// About the memory that it keeps, if it is a temporary table.
    pub fn held_bytes(&self) -> u64 {
        self.file_bytes().min(SPOOL_BYTES as u64)
    }

    /// The memory that its index takes.
    pub fn index_bytes(&self) -> u64 {
        (self.index.len() * size_of::<IndexEntry>()) as u64
    }

    /// The number of blocks.
    pub fn blocks(&self) -> usize {
        self.index.len()
    }

    /// The key of a block. Each kind of table gives keys their meaning.
    pub fn key(&self, block: usize) -> u64 {
        self.index[block].key
    }

    /// How many blocks have a key of at most `key`, where keys rise.
    pub fn blocks_through(&self, key: u64) -> usize {
        self.index.partition_point(|entry| entry.key <= key)
    }

    /// The payload of a block, if it passes its checksum.
    pub fn payload(&self, block: usize) -> Result<Payload> {
        if let Some(payload) = self.cache.get(block) {
            return Ok(payload);
        }
        let payload = self.read_block(block)?;
        self.cache.note_recent(block, &payload);
        Ok(payload)
    }

    /// As [`Self::payload`], for a block that look-ups will come back to. It stays in memory if there is room.
    pub fn keep(&self, block: usize) -> Result<Payload> {
        if let Some(payload) = self.cache.kept(block) {
            return Ok(payload.clone());
        }
        let payload = self.payload(block)?;
        self.cache.keep(block, self.blocks(), &payload);
        Ok(payload)
    }

    /// The payload of a block that [`Self::keep`] has found room for.
    #[inline]
    pub fn kept(&self, block: usize) -> Option<&[u8]> {
        self.cache.kept(block).map(|payload| &**payload)
    }

    /// Replaces `bytes` by one piece of the payload of a block that look-ups will come back to. The first call reads and
    /// checks the whole block. Later ones read just their piece, if there is no room to [keep](Self::keep) it all.
    pub fn read_piece(&self, block: usize, piece: usize, bytes: &mut Vec<u8>) -> Result<()> {
        if let Some(checksums) = self.cache.piece_checksums(block) {
            bytes.resize(checksums.length(piece), 0);
            let offset = self.index[block].offset + (FRAME_BYTES + piece * PIECE_BYTES) as u64;
            // If either fails, reading the whole block tells why.
            if self.storage.read_at(offset, bytes).is_ok() && checksums.passes(piece, bytes) {
                return Ok(());
            }
        }
        let payload = self.keep(block)?;
        if self.kept(block).is_none() {
            self.cache.keep_piece_checksums(block, self.blocks(), &payload);
        }
        bytes.clear();
        bytes.extend_from_slice(payload.chunks(PIECE_BYTES).nth(piece).unwrap_or_default());
        Ok(())
    }

    /// Checks a block in the file against its checksum, even if it has passed before.
    pub fn check(&self, block: usize) -> Result<()> {
        self.read_block(block).map(drop)
    }

    fn read_block(&self, block: usize) -> Result<Payload> {
        let entry = self.index.get(block).ok_or_else(|| self.damaged_block(block, "is missing"))?;
        let end = self.end_of(block)?;
        let mut framed: Arc<[u8]> = iter::repeat_n(0, (end - entry.offset) as usize).collect();
        let buffer = Arc::make_mut(&mut framed);
        self.storage.read_at(entry.offset, buffer).map_err(|error| read_error(&self.path, error))?;
        self.check_header()?;
        match frame::read(&self.header, block, &framed) {
            Some((key, payload)) if key == entry.key && payload.len() == framed.len() - FRAME_BYTES => {
                Ok(Payload::of(framed))
            }
            _ => Err(self.damaged_block(block, "fails its checksum")),
        }
    }

    /// Where a block ends: at the next one of the index, or where its frame says if the two need not be neighbours.
    fn end_of(&self, block: usize) -> Result<u64> {
        let is_sparse = self.spec().layout == Layout::Dense && !self.is_finished();
        if !is_sparse && !self.header.is_layered() {
            return Ok(self.index.get(block + 1).map_or(self.header.index_offset, |next| next.offset));
        }
        let start = self.index[block].offset;
        let mut length = [0; 8];
        self.storage.read_at(start + 8, &mut length).map_err(|error| read_error(&self.path, error))?;
        let end = start + FRAME_BYTES as u64 + u64::from_le_bytes(length).min(MOST_OUTCOME_BYTES);
        Ok(end.min(self.header.index_offset))
    }

    /// A block of another table of the same board would pass its checksum, but the digests in the header tell the two
    /// apart. A file is copied from its start, so this comes after the block is read.
    fn check_header(&self) -> Result<()> {
        if !self.header.finished {
            return Ok(());
        }
        let mut now = [0; HEADER_BYTES];
        self.storage.read_at(0, &mut now).map_err(|error| read_error(&self.path, error))?;
        if now[..] == self.header.to_bytes() { Ok(()) } else { Err(changed(&self.path)) }
    }

    /// The error for a fault in this file.
    pub fn damaged(&self, cause: impl Display) -> Error {
        Error::damaged(&self.path, cause)
    }

    /// The error for a block that has `fault`, as in "is too short".
    #[cold]
    pub fn damaged_block(&self, block: usize, fault: impl Display) -> Error {
        self.damaged(format_args!("block {block} {fault}"))
    }
}

fn unfinished(path: &Path, kind: ErrorKind) -> Error {
    Error::new(kind, format!("{} is an unfinished table", path.display()))
        .because(Cause::Unfinished { path: path.to_owned() })
}

fn changed(path: &Path) -> Error {
    Error::new(ErrorKind::File, format!("{} has changed since it was opened; open it again", path.display()))
}

/// Every read is within the length that the file had when it was opened.
fn read_error(path: &Path, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof | io::ErrorKind::StaleNetworkFileHandle => changed(path),
        _ => Error::file("read", path, error),
    }
}

/// Reads the index, and checks that it ends at the file's `length`, and that the blocks lie between the header and it.
fn read_index(storage: &Storage, length: u64, header: &Header, path: &Path) -> Result<Vec<IndexEntry>> {
    let expected = u128::from(header.index_offset) + u128::from(header.blocks) * ENTRY_BYTES as u128;
    if expected != length.into() {
        let how = if expected > length.into() { "truncated" } else { "too long" };
        return Err(Error::damaged(path, format!("it is {how}, with {length} bytes where its header says {expected}")));
    }
    let mut index = Vec::with_capacity(header.blocks as usize);
    let mut checksum = Xxh3::new();
    let mut piece = Vec::new();
    for offset in (header.index_offset..length).step_by(INDEX_PIECE_BYTES) {
        piece.resize((length - offset).min(INDEX_PIECE_BYTES as u64) as usize, 0);
        storage.read_at(offset, &mut piece).map_err(|error| read_error(path, error))?;
        checksum.update(&piece);
        let words = Vec::from_iter(words(&piece));
        index.extend(words.as_chunks().0.iter().map(|&[key, offset]| IndexEntry { key, offset }));
    }
    if checksum.digest() != header.index_checksum {
        return Err(Error::damaged(path, "its index fails its checksum"));
    }
    let starts = || index.iter().map(|entry| entry.offset).chain([header.index_offset]);
    let fits_before =
        |start: u64, end: u64| start.checked_add(FRAME_BYTES as u64).is_some_and(|frame_end| frame_end <= end);
    let is_placed = match header.is_layered() {
        true => index.iter().all(|entry| fits_before(entry.offset, header.index_offset)),
        false => starts().is_sorted_by(|&start, &next| fits_before(start, next)),
    };
    if !is_placed || starts().min() != Some(HEADER_BYTES as u64) {
        return Err(Error::damaged(path, "its index is out of order"));
    }
    Ok(index)
}
