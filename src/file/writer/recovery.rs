//! Finds what an earlier run left in a work file.

use std::{
    fs::File,
    io::{BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use crate::{
    file::{
        Container, Layout, Spec, dense,
        dense_file::offset_of_block,
        frame::{self, FRAME_BYTES, IndexEntry},
        header::{HEADER_BYTES, Header},
        paths::{aside_path, work_path},
        storage::Storage,
        work_file::WorkFile,
    },
    run::{Cause, Error, ErrorKind, Result, Run, format_bytes},
};

/// Reading back more than this from a disk takes long enough to say why.
const SLOW_BYTES: u64 = 1 << 30;
const READ_BYTES: usize = 128 << 10;

/// What a run can go on from.
pub(super) struct Recovered {
    /// The header to go on with.
    pub header: Header,
    /// The blocks that are whole.
    pub index: Vec<IndexEntry>,
    /// Where they end.
    pub end: u64,
    /// Whether the file is another job's, which `force` lets this one replace.
    pub is_foreign: bool,
}

/// The blocks that a run of `spec` into `output` would go on from. This takes no claim, and writes nothing.
pub fn checkpoints_of(spec: Spec, output: &Path, run: &Run) -> Result<Vec<Container>> {
    let path = work_path(output);
    [aside_path(&path), path].iter().filter_map(|path| checkpoint_in(path, spec, run).transpose()).collect()
}

pub(super) fn checkpoint_in(path: &Path, spec: Spec, run: &Run) -> Result<Option<Container>> {
    if !path.is_file() {
        return Ok(None);
    }
    let file = File::open(path).map_err(|error| Error::file("read", path, error))?;
    let Recovered { header, index, end, .. } = sound_blocks(&file, path, &spec, run)?;
    Ok((!index.is_empty()).then(|| unfinished(Storage::File(file), path, header, index, end)))
}

/// A work file whose sound blocks are those of `index`, and lie before `end`.
pub(super) fn unfinished(storage: Storage, path: &Path, header: Header, index: Vec<IndexEntry>, end: u64) -> Container {
    Container::assemble(storage, path, Header { index_offset: end, ..header }, index)
}

fn sound_blocks(file: &File, path: &Path, spec: &Spec, run: &Run) -> Result<Recovered> {
    let failed = |error| Error::file("read", path, error);
    let length = file.metadata().map_err(failed)?.len();
    if length > SLOW_BYTES {
        run.observer().notice(&format!("checking the {} in {}", format_bytes(length), path.display()));
    }
    let fresh = Header::unfinished(*spec);
    let mut reader = BufReader::with_capacity(READ_BYTES, file);
    if spec.layout == Layout::Dense {
        let index = sound_dense_blocks(&mut reader, length, &fresh, path, run)?;
        return Ok(Recovered { header: fresh, index, end: length.max(HEADER_BYTES as u64), is_foreign: false });
    }
    let mut index = Vec::new();
    let mut end = HEADER_BYTES as u64;
    // The header may be torn, but the first block tells the version.
    for version in (1..=fresh.version).rev() {
        let header = Header { version, ..fresh };
        reader.seek(SeekFrom::Start(end)).map_err(failed)?;
        while let Some((key, bytes)) = frame::skim(&header, index.len(), &mut reader).map_err(failed)? {
            run.check_cancelled()?;
            index.push(IndexEntry { key, offset: end });
            end += FRAME_BYTES as u64 + bytes;
        }
        if !index.is_empty() {
            return Ok(Recovered { header, index, end, is_foreign: false });
        }
    }
    Ok(Recovered { header: fresh, index, end, is_foreign: false })
}

/// Each block of a dense table has its own place, and they are written in no order. So every place is tried.
fn sound_dense_blocks(
    reader: &mut BufReader<&File>,
    length: u64,
    header: &Header,
    path: &Path,
    run: &Run,
) -> Result<Vec<IndexEntry>> {
    let failed = |error| Error::file("read", path, error);
    let offset_of = |block| offset_of_block(block) as u64;
    let mut index = Vec::new();
    for block in (0..).take_while(|&block| offset_of(block) < length) {
        run.check_cancelled()?;
        let offset = offset_of(block);
        reader.seek(SeekFrom::Start(offset)).map_err(failed)?;
        let mut place = reader.by_ref().take(offset_of(block + 1) - offset);
        let found = frame::skim(header, block, &mut place).map_err(failed)?;
        let key = block as u64 * dense::BLOCK_RANKS;
        if found.is_some_and(|(found_key, _)| found_key == key) {
            index.push(IndexEntry { key, offset });
        }
    }
    Ok(index)
}

/// Reads the work file, and changes nothing. One that is not from this job is an error, or with `force` has no blocks.
pub(super) fn recover(work: &WorkFile, spec: &Spec, force: bool, run: &Run) -> Result<Recovered> {
    let failed = |error| Error::file("read", &work.path, error);
    let length = work.file.metadata().map_err(failed)?.len();
    let mut start = Vec::new();
    (&work.file).take(HEADER_BYTES as u64).read_to_end(&mut start).map_err(failed)?;
    let header = Header::parse(&start, &work.path);
    let found = sound_blocks(&work.file, &work.path, spec, run)?;
    let foreign = match &header {
        // A block's checksum covers the table's identity, so it vouches for a damaged header.
        _ if !found.index.is_empty() => None,
        Ok(header) if header.spec == *spec => None,
        Ok(header) => Some(format!("holds work on {}, not {spec}; finish that", header.spec)),
        Err(_) if is_torn_header(&start, spec) => None,
        Err(_) => Some("is damaged, or is no work file of this release; move it away".to_owned()),
    };
    let name = work.path.display();
    match &foreign {
        Some(why) if !force => {
            let cause = Cause::OtherWorkFile { path: work.path.clone() };
            return Err(Error::new(ErrorKind::Damaged, format!("{name} {why}")).because(cause));
        }
        None if length > 0 && (found.end != length || header.is_err()) => {
            let blocks = found.index.len();
            run.observer().notice(&format!("{name} is torn or damaged; keeping its {blocks} sound blocks"));
        }
        _ => {}
    }
    let end = if foreign.is_some() { HEADER_BYTES as u64 } else { found.end };
    Ok(Recovered { is_foreign: foreign.is_some(), end, ..found })
}

/// A crash just after the file was made leaves part of a header, or zeros in its place.
fn is_torn_header(bytes: &[u8], spec: &Spec) -> bool {
    Header::unfinished(*spec).to_bytes().iter().zip(bytes).all(|(ours, found)| found == ours || *found == 0)
}
