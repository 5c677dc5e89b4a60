//! Memory maps: of tables, and of scratch space in memory or on disk.
#![allow(unsafe_code)]

use std::{fs::File, io, path::Path};

use memmap2::{Mmap, MmapMut, MmapOptions};
use rayon::prelude::*;

use super::{Error, Result, Run, format_bytes};

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Maps a whole file for reading.
pub(crate) fn map_file(file: &File) -> io::Result<Mmap> {
    // SAFETY: the bytes must not change while they are borrowed. This crate replaces tables by
    // renaming and only appends to a mapped work file; docs/reliability.md asks the same of users.
    unsafe { Mmap::map(file) }
}

/// Zeroed memory, in huge pages where the system has them. Only touched pages are allocated.
pub(crate) fn map_memory(bytes: usize) -> Result<MmapMut> {
    let map = MmapMut::map_anon(bytes.max(1))
        .map_err(|error| Error::limit(format!("cannot allocate {}: {error}", format_bytes(bytes as u64))))?;
    // Only a hint: without huge pages the memory is slower, and just as good.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// Has the system allocate all of `memory` now, on every thread of `run`. It writes a zero to each
/// page, so `memory` must be fresh from [`map_memory`].
pub(crate) fn touch_pages(memory: &mut [u8], run: &Run) -> Result<()> {
    run.install(|| {
        memory.par_chunks_mut(HUGE_PAGE).try_for_each(|huge_page| {
            huge_page.iter_mut().step_by(PAGE).for_each(|byte| *byte = 0);
            run.check_cancelled()
        })
    })
}

/// Zeroed space in a nameless file in `folder`, which is outside the memory budget.
pub(crate) fn map_scratch_file(folder: &Path, bytes: usize) -> Result<MmapMut> {
    let map = || {
        let file = tempfile::tempfile_in(folder)?;
        // With its blocks reserved, a full disk is an error here and not a SIGBUS later.
        fs4::FileExt::allocate(&file, bytes.max(1) as u64)?;
        // SAFETY: the file has no name, so nothing else can change it.
        unsafe { MmapOptions::new().len(bytes.max(1)).map_mut(&file) }
    };
    map().map_err(|error| Error::io("make scratch space in", folder, &error))
}
