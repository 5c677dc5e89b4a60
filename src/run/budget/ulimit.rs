//! The limits of `ulimit -v` and `ulimit -d`. Past either, an allocation fails and Rust aborts, so
//! a job must stay within them by its own count.
//!
//! Both count each thread's whole stack. The first also counts the program and every mapped file.

use std::{io, path::Path};

use super::system_files::{number_after, read};

/// A thread's stack, and what the allocator and zstd keep for it.
const THREAD_BYTES: u64 = 3 << 20;

pub(crate) struct Ulimits {
    /// The limit on the address space, and how much of it is still free.
    address_space: Option<(u64, u64)>,
    data: Option<u64>,
}

impl Ulimits {
    pub fn now() -> Self {
        Self::under(Path::new("/"))
    }

    fn under(root: &Path) -> Self {
        let limits = read(&root.join("proc/self/limits"));
        let mapped = || number_after(&read(&root.join("proc/self/status")), "VmSize:").unwrap_or(0) << 10;
        let address_space = number_after(&limits, "Max address space");
        Self {
            address_space: address_space.map(|limit| (limit, limit.saturating_sub(mapped()))),
            data: number_after(&limits, "Max data size"),
        }
    }

    pub fn address_room(&self) -> Option<u64> {
        self.address_space.map(|(_, room)| room)
    }

    /// The bytes left under the tighter limit.
    pub fn room(&self) -> Option<u64> {
        self.address_room().into_iter().chain(self.data).min()
    }

    /// As many threads as fit half of what the budget leaves over.
    pub fn most_threads(&self) -> usize {
        self.room().map_or(usize::MAX, |room| (room / 8 / THREAD_BYTES).max(1) as usize)
    }

    /// Fails if a map has left too little of the address space for the small allocations to come.
    pub fn check_spare_room(&self) -> io::Result<()> {
        match self.address_space {
            Some((limit, room)) if room < limit / 8 => {
                Err(io::Error::new(io::ErrorKind::OutOfMemory, "the limit on this process's address space is too low"))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::system_files::root_with, *};

    fn ulimits(data: &str, address_space: &str) -> Ulimits {
        let limits = format!("Max data size   {data}   unlimited   bytes\nMax address space   {address_space}   1\n");
        let status = "VmPeak:\t   90000 kB\nVmSize:\t   16384 kB\n";
        Ulimits::under(root_with(&[("proc/self/limits", &limits), ("proc/self/status", status)]).path())
    }

    #[test]
    fn what_is_mapped_already_is_spent() {
        let tight = ulimits("unlimited", "67108864");
        assert_eq!((tight.room(), tight.most_threads()), (Some(48 << 20), 2));
        assert!(tight.check_spare_room().is_ok() && ulimits("unlimited", "18000000").check_spare_room().is_err());
        assert_eq!((ulimits("600", "67108864").room(), ulimits("600", "unlimited").address_room()), (Some(600), None));
        let free = ulimits("unlimited", "unlimited");
        assert!(free.room().is_none() && free.most_threads() == usize::MAX && free.check_spare_room().is_ok());
    }
}
