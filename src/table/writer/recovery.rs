//! Finds what an earlier run left in a work file.

use std::{
    fs::File,
    io::{BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use crate::{
    run::{Cause, Error, ErrorKind, Result, Run, format_bytes},
    table::{
        Container, Spec,
        frame::{self, Entry, FRAME_BYTES},
        header::{HEADER_BYTES, Header},
        storage::Storage,
        work_file::{WorkFile, work_path},
    },
};

/// Reading back more than this from a disk takes long enough to say why.
const SLOW_BYTES: u64 = 1 << 30;
const READ_BYTES: usize = 128 << 10;

/// What a run can go on from.
pub(super) struct Recovered {
    /// The header to go on with.
    pub header: Header,
    /// The whole blocks at the start of the file.
    pub index: Vec<Entry>,
    /// Where they end.
    pub end: u64,
    /// Whether the file is another job's, which `force` lets this one replace.
    pub is_foreign: bool,
}

/// The blocks that a run of `spec` into `output` would go on from, if any. This takes no lock, and writes nothing.
pub fn checkpoint_of(spec: Spec, output: &Path, run: &Run) -> Result<Option<Container>> {
    let path = work_path(output);
    if !path.is_file() {
        return Ok(None);
    }
    let file = File::open(&path).map_err(|error| Error::file("read", &path, error))?;
    let Recovered { header, index, end, .. } = sound_blocks(&file, &path, &spec, run)?;
    let header = Header { index_offset: end, ..header };
    Ok((!index.is_empty()).then(|| Container::assemble(Storage::File(file), &path, header, index)))
}

fn sound_blocks(file: &File, path: &Path, spec: &Spec, run: &Run) -> Result<Recovered> {
    let failed = |error| Error::file("read", path, error);
    let length = file.metadata().map_err(failed)?.len();
    if length > SLOW_BYTES {
        run.observer().notice(&format!("checking the {} in {}", format_bytes(length), path.display()));
    }
    let fresh = Header::unfinished(*spec);
    let mut reader = BufReader::with_capacity(READ_BYTES, file);
    let mut index = Vec::new();
    let mut end = HEADER_BYTES as u64;
    // A run goes on in the version that it began in. The header may be torn, but the first block tells which.
    for version in (1..=fresh.version).rev() {
        let header = Header { version, ..fresh };
        reader.seek(SeekFrom::Start(end)).map_err(failed)?;
        while let Some((key, bytes)) = frame::skim(&header, index.len(), &mut reader).map_err(failed)? {
            run.check_cancelled()?;
            index.push(Entry { key, offset: end });
            end += FRAME_BYTES as u64 + bytes;
        }
        if !index.is_empty() {
            return Ok(Recovered { header, index, end, is_foreign: false });
        }
    }
    Ok(Recovered { header: fresh, index, end, is_foreign: false })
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
    Ok(Recovered { is_foreign: foreign.is_some(), ..found })
}

/// A crash just after the file was made leaves part of a header, or zeros in its place.
fn is_torn_header(bytes: &[u8], spec: &Spec) -> bool {
    Header::unfinished(*spec).to_bytes().iter().zip(bytes).all(|(ours, found)| found == ours || *found == 0)
}
