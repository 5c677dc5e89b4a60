//! Reads what all tables share: a header, checksummed blocks, and an index of the blocks' keys.

use std::{
    fmt::Display,
    fs::{self, File},
    ops::Deref,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Spec, Totals,
    frame::{self, Entry, FRAME_BYTES},
    header::{HEADER_BYTES, Header, words},
    work_path,
};
use crate::run::{Cause, Error, ErrorKind, Result, mapping::map_file};

const ENTRY_BYTES: usize = 16;

type Bytes = Box<dyn Deref<Target = [u8]> + Send + Sync>;

/// An open file of blocks. A block is checked when it is first read, so opening is quick.
pub struct Container {
    path: PathBuf,
    bytes: Bytes,
    header: Header,
    index: Vec<Entry>,
    checked: Vec<AtomicBool>,
}

impl Container {
    /// Maps a finished table.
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
        Self::from_bytes(File::open(path).and_then(|file| map_file(&file)).map_err(failed)?, path)
    }

    /// Reads a finished table from `bytes`. Errors call it `path`.
    pub fn from_bytes(bytes: impl Deref<Target = [u8]> + Send + Sync + 'static, path: &Path) -> Result<Self> {
        let header = Header::parse(&bytes, path)?;
        if !header.finished {
            return Err(unfinished(path, ErrorKind::Damaged));
        }
        let index = read_index(&bytes, &header).map_err(|cause| Error::damaged(path, cause))?;
        Ok(Self::assemble(Box::new(bytes), path, header, index))
    }

    pub(super) fn assemble(bytes: Bytes, path: &Path, header: Header, index: Vec<Entry>) -> Self {
        let checked = index.iter().map(|_| AtomicBool::new(false)).collect();
        Self { path: path.to_owned(), bytes, header, index, checked }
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

    /// The counts and digests in the header.
    pub fn totals(&self) -> Totals {
        self.header.totals
    }

    /// The size of the file.
    pub fn file_bytes(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// The memory that its index takes.
    pub fn index_bytes(&self) -> u64 {
        (self.index.len() * (size_of::<Entry>() + size_of::<AtomicBool>())) as u64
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
    #[inline]
    pub fn payload(&self, block: usize) -> Result<&[u8]> {
        if !self.checked.get(block).is_some_and(|checked| checked.load(Relaxed)) {
            self.check(block)?;
        }
        Ok(&self.framed(block)[FRAME_BYTES..])
    }

    /// Checks a block against its checksum, even if it has passed before.
    pub fn check(&self, block: usize) -> Result<()> {
        let entry = self.index.get(block).ok_or_else(|| self.damaged_block(block, "is missing"))?;
        let framed = self.framed(block);
        let found = frame::read(&self.header, block, framed).map(|(key, payload)| (key, payload.len()));
        let sound = found == Some((entry.key, framed.len() - FRAME_BYTES));
        self.checked[block].store(sound, Relaxed);
        if sound { Ok(()) } else { Err(self.damaged_block(block, "fails its checksum")) }
    }

    #[inline]
    fn framed(&self, block: usize) -> &[u8] {
        let end = self.index.get(block + 1).map_or(self.header.index_offset, |next| next.offset);
        &self.bytes[self.index[block].offset as usize..end as usize]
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

/// Reads the index, and checks that header, blocks and index tile the file with no byte to spare.
fn read_index(file: &[u8], header: &Header) -> Result<Vec<Entry>, String> {
    let expected = u128::from(header.index_offset) + u128::from(header.blocks) * ENTRY_BYTES as u128;
    if expected != file.len() as u128 {
        let how = if expected > file.len() as u128 { "truncated" } else { "too long" };
        return Err(format!("it is {how}, with {} bytes where its header says {expected}", file.len()));
    }
    let stored = &file[header.index_offset as usize..];
    if xxh3_64(stored) != header.index_checksum {
        return Err("its index fails its checksum".into());
    }
    let mut words = words(stored);
    let mut index = Vec::with_capacity(header.blocks as usize);
    index.extend(std::iter::from_fn(|| Some(Entry { key: words.next()?, offset: words.next()? })));
    let starts = || index.iter().map(|entry| entry.offset).chain([header.index_offset]);
    let in_order =
        starts().is_sorted_by(|start, next| start.saturating_add(FRAME_BYTES as u64) <= *next && start < next);
    if !in_order || starts().next() != Some(HEADER_BYTES as u64) {
        return Err("its index is out of order".into());
    }
    Ok(index)
}
