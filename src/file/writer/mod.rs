//! Writes a table block by block. What is written so far is the checkpoint: a run that stops at
//! any moment leaves blocks of the final file in their places, and the next run keeps those that are whole.
//!
//! Nothing is changed before the first block is added, so a job that is refused until then costs no earlier work.

mod recovery;

use std::{
    io::{self, Seek, SeekFrom, Write},
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use tempfile::{SpooledData, SpooledTempFile};
use xxhash_rust::xxh3::xxh3_64;

pub use self::recovery::checkpoints_of;
use self::recovery::{Recovered, checkpoint_in, recover, unfinished};
use super::{
    Container, DenseFile, Spec, Totals,
    container::{ENTRY_BYTES, SPOOL_BYTES},
    dense, dense_file,
    frame::{self, IndexEntry},
    header::{HEADER_BYTES, Header},
    paths::{aside_path, folder_of},
    storage::Storage,
    work_file::{ReadBack, WorkFile},
};
use crate::run::{
    Error, ErrorKind, Result, Run,
    mapping::{map_memory, map_own_file, map_scratch_file},
    temporary_folder,
};

/// Blocks are gathered into writes of about this size, which stay in the cache.
const WRITE_BYTES: usize = 256 << 10;
/// Flushing this often keeps the disk busy beside the solver, and not after it.
const FLUSH_BYTES: u64 = 8 << 20;

/// Where the blocks go.
enum Store {
    Work(Box<WorkFile>),
    Temporary(SpooledTempFile),
}

/// What the file needs before a block is added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Preparation {
    None,
    /// It lacks its header, or has bytes after the last block.
    Trim,
    /// It is another job's.
    Replace,
    /// It is this job's, in an older version of the format.
    SetAside,
}

/// A table under construction.
pub struct TableWriter {
    /// That of the unfinished table.
    header: Header,
    store: Store,
    index: Vec<IndexEntry>,
    end: u64,
    buffer: Vec<u8>,
    preparation: Preparation,
    /// What an older release has left of this job.
    older: Option<Arc<Container>>,
}

impl TableWriter {
    /// A table with no name, which is gone once it is closed.
    pub fn temporary(spec: Spec) -> Result<Self> {
        Ok(Self::new(Header::unfinished(spec), Store::Temporary(SpooledTempFile::new(SPOOL_BYTES))))
    }

    /// Claims the work file of `output`, and keeps the whole blocks that an earlier run left in it.
    pub fn resume(spec: Spec, output: &Path, force: bool, read_back: ReadBack, run: &Run) -> Result<Self> {
        let work = WorkFile::claim(output, force, read_back, run)?;
        let Recovered { header, index, end, is_foreign } = recover(&work, &spec, force, run)?;
        let fresh = Header::unfinished(spec);
        if header.version < fresh.version {
            let older = Some(unfinished(work.storage()?, &work.path, header, index, end).into());
            return Ok(Self {
                older,
                preparation: Preparation::SetAside,
                ..Self::new(fresh, Store::Work(Box::new(work)))
            });
        }
        let older = checkpoint_in(&aside_path(&work.path), spec, run)?.map(Arc::new);
        let preparation = if is_foreign { Preparation::Replace } else { Preparation::Trim };
        Ok(Self { index, end, preparation, older, ..Self::new(header, Store::Work(Box::new(work))) })
    }

    fn new(header: Header, store: Store) -> Self {
        let end = HEADER_BYTES as u64;
        Self { header, store, index: Vec::new(), end, buffer: Vec::new(), preparation: Preparation::Trim, older: None }
    }

    /// The blocks of this job that a release with an older format has written. None of them is in the work file.
    pub fn older(&self) -> Option<Arc<Container>> {
        self.older.clone()
    }

    /// The number of blocks so far, with those of an earlier run.
    pub fn blocks(&self) -> usize {
        self.index.len()
    }

    /// The blocks in the work file so far, if any. Drop them before calling [`Self::truncate`].
    pub fn written(&self) -> Result<Option<Container>> {
        let Store::Work(work) = &self.store else { return Ok(None) };
        if self.index.is_empty() {
            return Ok(None);
        }
        Ok(Some(unfinished(work.storage()?, &work.path, self.header, self.index.clone(), self.end)))
    }

    /// Keeps only the first `blocks` blocks.
    pub fn truncate(&mut self, blocks: usize) -> Result<()> {
        self.end = self.index.get(blocks).map_or(self.end, |entry| entry.offset);
        self.index.truncate(blocks);
        self.preparation = self.preparation.max(Preparation::Trim);
        Ok(())
    }

    /// Makes the file what this writer takes it for: its header and its blocks.
    fn prepare(&mut self) -> Result<()> {
        match (self.preparation, &mut self.store) {
            (Preparation::None, _) => return Ok(()),
            (Preparation::Replace, Store::Work(work)) => work.start_afresh()?,
            (Preparation::SetAside, Store::Work(work)) => work.set_aside()?,
            (Preparation::Trim, Store::Work(work)) => work.set_len(self.end)?,
            (_, Store::Temporary(spool)) => spool.set_len(self.end).map_err(spool_error)?,
        }
        self.write_at(0, &self.header.to_bytes())?;
        self.preparation = Preparation::None;
        Ok(())
    }

    /// The folder that is written to, which is also the place for scratch files.
    pub fn folder(&self) -> PathBuf {
        match &self.store {
            Store::Work(work) => folder_of(&work.path).to_owned(),
            Store::Temporary(_) => temporary_folder(),
        }
    }

    /// Refuses to go on if the disk has no room for `bytes` in all, of which some may be written.
    pub fn require_disk(&self, bytes: u64) -> Result<()> {
        let folder = self.folder();
        let taken = match &self.store {
            Store::Work(_) if self.preparation == Preparation::SetAside => 0,
            Store::Work(work) => work.file.metadata().map_or(0, |found| found.len()),
            Store::Temporary(_) => self.end,
        };
        let needed = bytes.saturating_sub(taken);
        let in_memory = matches!(self.store, Store::Temporary(_)) && bytes <= SPOOL_BYTES as u64;
        match fs4::available_space(&folder) {
            Ok(free) if free < needed && !in_memory => Err(Error::disk(self.header.spec.shape, &folder, needed, free)),
            _ => Ok(()),
        }
    }

    /// Adds one block. It survives the death of this process at once, and a power cut in seconds.
    pub fn append(&mut self, key: u64, payload: &[u8]) -> Result<()> {
        self.append_all([(key, payload)])
    }

    /// Adds several blocks, in few writes.
    pub fn append_all<P: AsRef<[u8]>>(&mut self, blocks: impl IntoIterator<Item = (u64, P)>) -> Result<()> {
        let mut blocks = blocks.into_iter().peekable();
        while blocks.peek().is_some() {
            self.prepare()?;
            let before = self.blocks();
            let mut buffer = mem::take(&mut self.buffer);
            buffer.clear();
            while let Some((key, payload)) = blocks.next_if(|_| buffer.len() < WRITE_BYTES) {
                self.index.push(IndexEntry { key, offset: self.end + buffer.len() as u64 });
                frame::write(&self.header, self.index.len() - 1, key, payload.as_ref(), &mut buffer);
            }
            if let Err(error) = self.write_at(self.end, &buffer) {
                self.index.truncate(before);
                return Err(error);
            }
            let end = self.end + buffer.len() as u64;
            if let Store::Work(work) = &self.store
                && end / FLUSH_BYTES > self.end / FLUSH_BYTES
            {
                work.flush_soon();
            }
            self.end = end;
            self.buffer = buffer;
        }
        Ok(())
    }

    /// Reserves and maps the whole of a dense table of so many `positions`. The blocks of an earlier run stay.
    pub fn map_dense(&mut self, positions: u64) -> Result<DenseFile> {
        let blocks = positions.div_ceil(dense::BLOCK_RANKS) as usize;
        let end = dense_file::offset_of_rank(positions - 1) + 1;
        let bytes = end + blocks * ENTRY_BYTES;
        self.end = self.end.min(bytes as u64);
        self.prepare()?;
        let map = match &self.store {
            Store::Work(work) => {
                map_own_file(&work.file, bytes).map_err(|error| Error::file("write", &work.path, error))?
            }
            Store::Temporary(_) if bytes <= SPOOL_BYTES => map_memory(bytes)?,
            Store::Temporary(_) => map_scratch_file(&self.folder(), bytes)?,
        };
        let file = DenseFile::new(map, self.header, positions, self.index.iter().map(|entry| entry.key));
        let entry = |block| IndexEntry {
            key: block as u64 * dense::BLOCK_RANKS,
            offset: dense_file::offset_of_block(block) as u64,
        };
        self.index = (0..blocks).map(entry).collect();
        self.end = end as u64;
        Ok(file)
    }

    /// Fails if the work file is no longer this run's, or could not be flushed. Every write asks the same.
    pub fn check_work_file(&mut self) -> Result<()> {
        let Store::Work(work) = &mut self.store else { return Ok(()) };
        work.before_change()
    }

    /// Completes the table, gives it its name, and opens it.
    pub fn finish(mut self, totals: Totals) -> Result<Container> {
        // A failed append may have left part of a block.
        self.truncate(self.blocks())?;
        self.prepare()?;
        let (header, index) = self.ending(totals);
        self.write_at(self.end, &index)?;
        self.write_at(0, &header.to_bytes())?;
        match self.store {
            Store::Work(work) => publish(*work, header),
            Store::Temporary(spool) => match spool.into_inner() {
                SpooledData::InMemory(cursor) => open_temporary(Storage::Memory(Box::new(cursor.into_inner())), header),
                SpooledData::OnDisk(file) => open_temporary(Storage::File(file), header),
            },
        }
    }

    /// As [`Self::finish`], for the `file` of [`Self::map_dense`].
    pub fn finish_dense(mut self, file: DenseFile, totals: Totals) -> Result<Container> {
        let mut map = file.into_map();
        if let Store::Work(work) = &self.store {
            map.flush().map_err(|error| Error::file("write", &work.path, error))?;
            drop(map);
            return self.finish(totals);
        }
        let (header, index) = self.ending(totals);
        map[self.end as usize..].copy_from_slice(&index);
        map[..HEADER_BYTES].copy_from_slice(&header.to_bytes());
        open_temporary(Storage::Memory(Box::new(map)), header)
    }

    /// The header and the index of the finished table.
    fn ending(&mut self, totals: Totals) -> (Header, Vec<u8>) {
        if self.header.is_layered() {
            self.index.sort_unstable_by_key(|entry| entry.key);
        }
        let index = Vec::from_iter(self.index.iter().map(|entry| [entry.key, entry.offset].map(u64::to_le_bytes)));
        let index = index.into_flattened().into_flattened();
        let blocks = self.blocks() as u64;
        let index_checksum = xxh3_64(&index);
        let header = Header { finished: true, totals, blocks, index_offset: self.end, index_checksum, ..self.header };
        (header, index)
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        match &mut self.store {
            Store::Work(work) => work.write_at(offset, bytes),
            Store::Temporary(spool) => {
                spool.seek(SeekFrom::Start(offset)).map_err(spool_error)?;
                spool.write_all(bytes).map_err(spool_error)
            }
        }
    }
}

fn publish(mut work: WorkFile, header: Header) -> Result<Container> {
    work.flush_soon();
    let table = read_back(&work, header)?;
    work.publish()?;
    Ok(table.named(&work.output))
}

fn open_temporary(storage: Storage, header: Header) -> Result<Container> {
    Container::read(storage, format!("the table of {}", header.spec.shape).as_ref())
}

fn spool_error(error: io::Error) -> Error {
    Error::file("write a temporary table in", &temporary_folder(), error)
}

/// Opens a finished work file, if every byte is as it was written. A program that heeds no claim may have changed it.
fn read_back(work: &WorkFile, header: Header) -> Result<Container> {
    let check = || {
        let table = Container::read(work.storage()?, &work.path)?;
        if !table.has_header(header) {
            return Err(table.damaged("its header was replaced"));
        }
        (work.read_back)(&table, &work.run)?;
        Ok(table)
    };
    check().map_err(|error: Error| match error.kind() {
        ErrorKind::Damaged => {
            let name = work.path.display();
            Error::new(ErrorKind::File, format!("{name} does not hold what was written; run the job again to mend it"))
        }
        _ => error,
    })
}
