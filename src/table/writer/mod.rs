//! Writes a table block by block. What is written so far is the checkpoint: a run that stops at
//! any moment leaves a prefix of the final file, and the next run keeps its whole blocks.

mod recovery;

use std::{
    env,
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use tempfile::{SpooledData, SpooledTempFile};
use xxhash_rust::xxh3::xxh3_64;

pub use self::recovery::checkpoint_of;
use self::recovery::recover;
use super::{
    Container, Spec, Totals,
    frame::{self, Entry},
    header::{HEADER_BYTES, Header},
    work_file::{WorkFile, folder_of},
};
use crate::run::{Error, Result, Run, Ulimits, mapping::map_file};

/// A temporary table stays in memory up to this size, so small boards need no writable folder.
const SPOOL_BYTES: usize = 4 << 20;
/// Flushing this often keeps the disk busy beside the solver, and not after it.
const FLUSH_BYTES: u64 = 8 << 20;

enum Target {
    Work(WorkFile),
    Temporary(SpooledTempFile),
}

/// A table under construction.
pub struct TableWriter {
    /// That of the unfinished table.
    header: Header,
    target: Target,
    index: Vec<Entry>,
    end: u64,
    buffer: Vec<u8>,
}

impl TableWriter {
    /// A table with no name, which is gone once it is closed.
    pub fn temporary(spec: Spec) -> Result<Self> {
        let mut writer = Self::new(Header::unfinished(spec), Target::Temporary(SpooledTempFile::new(SPOOL_BYTES)));
        writer.write_at(0, &writer.header.to_bytes())?;
        Ok(writer)
    }

    /// Locks the work file of `output`, and keeps the whole blocks that an earlier run left in it.
    pub fn resume(spec: Spec, output: &Path, force: bool, run: &Run) -> Result<Self> {
        let work = WorkFile::lock(output, force, run)?;
        let (header, index, end) = recover(&work, &spec, force, run)?;
        let mut writer = Self::new(header, Target::Work(work));
        (writer.index, writer.end) = (index, end);
        writer.truncate(writer.blocks())?;
        writer.write_at(0, &writer.header.to_bytes())?;
        Ok(writer)
    }

    fn new(header: Header, target: Target) -> Self {
        Self { header, target, index: Vec::new(), end: HEADER_BYTES as u64, buffer: Vec::new() }
    }

    /// The number of blocks so far, with those of an earlier run.
    pub fn blocks(&self) -> usize {
        self.index.len()
    }

    /// The blocks in the work file so far, if any. Drop them before calling [`Self::truncate`].
    pub fn written(&self) -> Result<Option<Container>> {
        let (Target::Work(work), false) = (&self.target, self.index.is_empty()) else { return Ok(None) };
        let bytes = map_file(&work.file).and_then(|map| Ulimits::now().check_spare_room().map(|()| map));
        let bytes = bytes.map_err(|error| Error::file("read", &work.path, error))?;
        let header = Header { index_offset: self.end, ..self.header };
        Ok(Some(Container::assemble(Box::new(bytes), &work.path, header, self.index.clone())))
    }

    /// Keeps only the first `blocks` blocks.
    pub fn truncate(&mut self, blocks: usize) -> Result<()> {
        self.end = self.index.get(blocks).map_or(self.end, |entry| entry.offset);
        self.index.truncate(blocks);
        match &mut self.target {
            Target::Work(work) => work.file.set_len(self.end),
            Target::Temporary(spool) => spool.set_len(self.end),
        }
        .map_err(|error| self.write_error(error))
    }

    /// The folder that is written to, which is also the place for scratch files.
    pub fn folder(&self) -> PathBuf {
        match &self.target {
            Target::Work(work) => folder_of(&work.path).to_owned(),
            Target::Temporary(_) => env::temp_dir(),
        }
    }

    /// Refuses to go on if the disk has no room for `bytes` in all, of which some may be written.
    pub fn require_disk(&self, bytes: u64) -> Result<()> {
        let (folder, needed) = (self.folder(), bytes.saturating_sub(self.end));
        let in_memory = matches!(self.target, Target::Temporary(_)) && bytes <= SPOOL_BYTES as u64;
        match fs4::available_space(&folder) {
            Ok(free) if free < needed && !in_memory => {
                Err(Error::disk(self.header.spec.shape(), &folder, needed, free))
            }
            _ => Ok(()),
        }
    }

    /// Adds one block. It survives the death of this process at once, and a power cut in seconds.
    pub fn append(&mut self, key: u64, payload: &[u8]) -> Result<()> {
        self.append_all([(key, payload)])
    }

    /// Adds several blocks in one write.
    pub fn append_all<P: AsRef<[u8]>>(&mut self, blocks: impl IntoIterator<Item = (u64, P)>) -> Result<()> {
        let (mut buffer, before) = (std::mem::take(&mut self.buffer), self.blocks());
        buffer.clear();
        for (key, payload) in blocks {
            self.index.push(Entry { key, offset: self.end + buffer.len() as u64 });
            frame::write(&self.header, self.index.len() - 1, key, payload.as_ref(), &mut buffer);
        }
        self.write_at(self.end, &buffer).inspect_err(|_| self.index.truncate(before))?;
        let end = self.end + buffer.len() as u64;
        if let (Target::Work(work), true) = (&self.target, end / FLUSH_BYTES > self.end / FLUSH_BYTES) {
            work.flush_soon();
        }
        (self.end, self.buffer) = (end, buffer);
        Ok(())
    }

    /// Completes the table, gives it its name, and opens it.
    pub fn finish(mut self, totals: Totals) -> Result<Container> {
        let entries = self.index.iter().flat_map(|entry| [entry.key, entry.offset]);
        let index: Vec<u8> = entries.flat_map(u64::to_le_bytes).collect();
        let (blocks, index_offset, index_checksum) = (self.blocks() as u64, self.end, xxh3_64(&index));
        let header = Header { finished: true, totals, blocks, index_offset, index_checksum, ..self.header };
        // A failed append may have left part of a block.
        self.truncate(self.blocks())?;
        self.write_at(self.end, &index)?;
        self.write_at(0, &header.to_bytes())?;
        let name = PathBuf::from(format!("the table of {}", self.header.spec.shape()));
        let open = |file, name: &Path| {
            Container::from_bytes(map_file(file).map_err(|error| Error::file("read", name, error))?, name)
        };
        match std::mem::replace(&mut self.target, Target::Temporary(SpooledTempFile::new(0))) {
            Target::Work(mut work) => work.publish().and_then(|()| open(&work.file, &work.output)),
            Target::Temporary(spool) => match spool.into_inner() {
                SpooledData::InMemory(cursor) => Container::from_bytes(cursor.into_inner(), &name),
                SpooledData::OnDisk(file) => open(&file, &name),
            },
        }
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        let start = SeekFrom::Start(offset);
        match &mut self.target {
            Target::Work(work) => {
                work.check_flushes().and_then(|()| work.file.seek(start)).and_then(|_| work.file.write_all(bytes))
            }
            Target::Temporary(spool) => spool.seek(start).and_then(|_| spool.write_all(bytes)),
        }
        .map_err(|error| self.write_error(error))
    }

    fn write_error(&self, error: io::Error) -> Error {
        match &self.target {
            Target::Work(work) => Error::file("write", &work.path, error),
            Target::Temporary(_) => Error::file("write a temporary table in", &self.folder(), error),
        }
    }
}

impl Drop for TableWriter {
    fn drop(&mut self) {
        // A header with no block is only litter, and a work file that is left empty removes itself.
        // The index cannot tell: an append that failed may have written whole blocks.
        if let Target::Work(work) = &self.target
            && work.file.metadata().is_ok_and(|found| found.len() <= HEADER_BYTES as u64)
        {
            let _ = work.file.set_len(0);
        }
    }
}
