//! Finds what an earlier run left in a work file.

use std::{fs::File, path::Path};

use crate::{
    run::{Cause, Error, ErrorKind, Result, Run, format_bytes, mapping::map_file},
    table::{
        Container, Spec,
        frame::{self, Entry, FRAME_BYTES},
        header::{HEADER_BYTES, Header},
        work_file::{WorkFile, work_path},
    },
};

/// Reading back more than this from a disk takes long enough to say why.
const SLOW_BYTES: usize = 1 << 30;

/// The blocks that a run of `spec` into `output` would go on from, if any. This takes no lock, and writes nothing.
pub fn checkpoint_of(spec: Spec, output: &Path, run: &Run) -> Result<Option<Container>> {
    let path = work_path(output);
    if !path.is_file() {
        return Ok(None);
    }
    let bytes =
        File::open(&path).and_then(|file| map_file(&file)).map_err(|error| Error::file("read", &path, error))?;
    let (header, index, end) = sound_blocks(&bytes, &path, &spec, run)?;
    let header = Header { index_offset: end as u64, ..header };
    Ok((!index.is_empty()).then(|| Container::assemble(Box::new(bytes), &path, header, index)))
}

/// The header to go on with, the whole blocks at the start of a work file, and where they end.
fn sound_blocks(bytes: &[u8], path: &Path, spec: &Spec, run: &Run) -> Result<(Header, Vec<Entry>, usize)> {
    if bytes.len() > SLOW_BYTES {
        run.observer().notice(&format!("checking the {} in {}", format_bytes(bytes.len() as u64), path.display()));
    }
    let (fresh, mut index, mut end) = (Header::unfinished(*spec), Vec::new(), HEADER_BYTES);
    // A run goes on in the version that it began in. The header may be torn, but the first block tells which.
    let mut versions = (1..=fresh.version).rev().map(|version| Header { version, ..fresh });
    let block_at = |header: &Header, number, at| frame::read(header, number, bytes.get(at..)?);
    let header = versions.find(|header| block_at(header, 0, end).is_some()).unwrap_or(fresh);
    while let Some((key, payload)) = block_at(&header, index.len(), end) {
        run.check_cancelled()?;
        index.push(Entry { key, offset: end as u64 });
        end += FRAME_BYTES + payload.len();
    }
    Ok((header, index, end))
}

/// As [`sound_blocks`]. A file that is not from this job is an error, or with `force` has no blocks.
pub(super) fn recover(work: &WorkFile, spec: &Spec, force: bool, run: &Run) -> Result<(Header, Vec<Entry>, u64)> {
    let bytes = map_file(&work.file).map_err(|error| Error::file("read", &work.path, error))?;
    let (kept, index, end) = sound_blocks(&bytes, &work.path, spec, run)?;
    let (name, header) = (work.path.display(), Header::parse(&bytes, &work.path));
    let foreign = match &header {
        // A block's checksum covers the table's identity, so it vouches for a damaged header.
        _ if !index.is_empty() => None,
        Ok(header) if header.spec == *spec => None,
        Ok(header) => Some(format!("holds work on {}, not {spec}; finish that", header.spec)),
        Err(_) if is_torn_header(&bytes, spec) => None,
        Err(_) => Some("is damaged, or is no work file of this release; move it away".to_owned()),
    };
    match foreign {
        Some(why) if !force => {
            let cause = Cause::OtherWorkFile { path: work.path.clone() };
            return Err(Error::new(ErrorKind::Damaged, format!("{name} {why}")).because(cause));
        }
        Some(_) => run.observer().notice(&format!("{name} is not from this job; starting afresh")),
        None if !bytes.is_empty() && (end != bytes.len() || header.is_err()) => {
            run.observer().notice(&format!("{name} is torn or damaged; keeping its {} sound blocks", index.len()));
        }
        None => {}
    }
    Ok((kept, index, end as u64))
}

/// A crash just after the file was made leaves part of a header, or zeros in its place.
fn is_torn_header(bytes: &[u8], spec: &Spec) -> bool {
    Header::unfinished(*spec).to_bytes().iter().zip(bytes).all(|(ours, found)| found == ours || *found == 0)
}
