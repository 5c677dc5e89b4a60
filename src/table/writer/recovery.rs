//! Finds what an earlier run left in a work file.

use crate::{
    run::{Cause, Error, ErrorKind, Result, Run, format_bytes, mapping::map_file},
    table::{
        Spec,
        frame::{self, Entry, FRAME_BYTES},
        header::{HEADER_BYTES, Header},
        work_file::WorkFile,
    },
};

/// Reading back more than this from a disk takes long enough to say why.
const SLOW_BYTES: usize = 1 << 30;

/// The whole blocks at the start of `work`, and where they end. A file that is not from this job
/// is an error, or with `force` has no blocks.
pub(super) fn recover(work: &WorkFile, spec: &Spec, force: bool, run: &Run) -> Result<(Vec<Entry>, u64)> {
    let bytes = map_file(&work.file).map_err(|error| Error::io("read", &work.path, &error))?;
    let (name, mut index, mut end) = (work.path.display(), Vec::new(), HEADER_BYTES);
    if bytes.len() > SLOW_BYTES {
        run.observer().notice(&format!("checking the {} in {name}", format_bytes(bytes.len() as u64)));
    }
    while let Some((key, payload)) = bytes.get(end..).and_then(|rest| frame::read(spec, index.len(), rest)) {
        run.check_cancelled()?;
        index.push(Entry { key, offset: end as u64 });
        end += FRAME_BYTES + payload.len();
    }
    let header = Header::parse(&bytes, &work.path);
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
    Ok((index, end as u64))
}

/// A crash just after the file was made leaves part of a header, or zeros in its place.
fn is_torn_header(bytes: &[u8], spec: &Spec) -> bool {
    Header::unfinished(*spec).to_bytes().iter().zip(bytes).all(|(ours, found)| found == ours || *found == 0)
}
