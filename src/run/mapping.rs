//! Memory maps of scratch space, in memory or on disk.
#![allow(unsafe_code)]

use std::{
    fs::File,
    io,
    path::Path,
    sync::{Mutex, PoisonError},
};

use memmap2::{MmapMut, MmapOptions};

use super::{Error, Result, Run, format_bytes};

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory, in huge pages where the system has them. Only touched pages are allocated.
pub(crate) fn map_memory(bytes: usize) -> Result<MmapMut> {
    let map = MmapMut::map_anon(bytes.max(1))
        .and_then(|map| super::Ulimits::now().check_spare_room().map(|()| map))
        .map_err(|error| Error::limit(format!("cannot allocate {}: {error}", format_bytes(bytes as u64))))?;
    // Only a hint: without huge pages the memory is slower, and just as good.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// Has the system allocate all of `memory` now, on every thread of `run`. It writes a zero to each
/// page, so `memory` must be fresh from [`map_memory`].
pub(crate) fn touch_pages(memory: Vec<&mut [u8]>, run: &Run) -> Result<()> {
    let huge_pages: Vec<_> = memory.into_iter().flat_map(|part| part.chunks_mut(HUGE_PAGE)).map(Mutex::new).collect();
    let touch = |(): &mut (), index: usize| {
        let mut huge_page = huge_pages[index].lock().unwrap_or_else(PoisonError::into_inner);
        huge_page.iter_mut().step_by(PAGE).for_each(|byte| *byte = 0);
        Ok(())
    };
    run.for_each(huge_pages.len(), usize::MAX, || Ok(()), touch)
}

/// Zeroed space in a nameless file in `folder`, which is outside the memory budget.
pub(crate) fn map_scratch_file(folder: &Path, bytes: usize) -> Result<MmapMut> {
    let map = || {
        let file = tempfile::tempfile_in(folder)?;
        reserve(&file, bytes.max(1) as u64)?;
        // SAFETY: the file has no name, so nothing else can change it.
        let map = unsafe { MmapOptions::new().len(bytes.max(1)).map_mut(&file) }?;
        super::Ulimits::now().check_spare_room().map(|()| map)
    };
    map().map_err(|error| Error::file("make scratch space in", folder, error))
}

/// With its blocks reserved, a full disk is an error here and not a SIGBUS later.
fn reserve(mut file: &File, bytes: u64) -> io::Result<()> {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match fs4::FileExt::allocate(file, bytes) {
        // NFS 3 and Lustre reserve only what is written, and NFS reports a full disk only on a flush.
        Err(error) if !matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) => {
            let mut writer = io::BufWriter::with_capacity(1 << 18, &mut file);
            io::copy(&mut io::Read::take(io::repeat(0), bytes), &mut writer)?;
            writer.into_inner()?.sync_data()
        }
        reserved => reserved,
    }
}

/// Stops glibc from setting aside 64 MiB of address space for each thread that allocates.
pub(super) fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this only sets a number, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
