//! Memory maps: of scratch space in memory or on disk, and of a dense table while it is swept.
#![allow(unsafe_code)]

use std::{fs::File, io, path::Path};

use memmap2::{MmapMut, MmapOptions};

use super::{Error, Result, format_bytes};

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

/// Zeroed space in a nameless file in `folder`, which is outside the memory budget.
pub(crate) fn map_scratch_file(folder: &Path, bytes: usize) -> Result<MmapMut> {
    let map = tempfile::tempfile_in(folder).and_then(|file| map_own_file(&file, bytes.max(1)));
    map.map_err(|error| Error::file("make scratch space in", folder, error))
}

/// Makes `file` at least so long, and maps that much for writing. It has no name, or is a work file that this run has
/// claimed.
pub(crate) fn map_own_file(file: &File, bytes: usize) -> io::Result<MmapMut> {
    reserve(file, bytes as u64)?;
    // SAFETY: nothing else changes such a file. If a program heeds no claim, the bytes are still only bytes, and a work
    // file is read back before it is published.
    let map = unsafe { MmapOptions::new().len(bytes).map_mut(file) }?;
    super::Ulimits::now().check_spare_room().map(|()| map)
}

/// With its blocks reserved, a full disk is an error here and not a SIGBUS later.
fn reserve(mut file: &File, bytes: u64) -> io::Result<()> {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match fs4::FileExt::allocate(file, bytes) {
        // NFS 3 and Lustre reserve only what is written, and NFS reports a full disk only on a flush.
        Err(error) if !matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) => {
            let missing = bytes.saturating_sub(io::Seek::seek(&mut file, io::SeekFrom::End(0))?);
            let mut writer = io::BufWriter::with_capacity(1 << 18, &mut file);
            io::copy(&mut io::Read::take(io::repeat(0), missing), &mut writer)?;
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
