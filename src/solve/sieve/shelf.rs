//! Mapped space for lists that are written once and then read by every worker.
#![allow(unsafe_code)]

use std::{
    path::Path,
    ptr,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicPtr, Ordering},
    },
};

use memmap2::{MmapMut, MmapRaw};

use crate::run::{
    Result,
    mapping::{map_memory, map_scratch_file},
};

/// Regions double up to this size, so a small board maps little and a large one maps seldom.
const LARGEST_REGION: usize = 256 << 20;
const SMALLEST_REGION: usize = 1 << 16;

/// Lists by number. They fill memory up to a budget, and then scratch files.
pub(super) struct Shelf<'a> {
    /// Null until the list is put; then its length, which its items follow.
    lists: Vec<AtomicPtr<u32>>,
    space: Mutex<Space>,
    scratch_folder: &'a Path,
}

struct Space {
    regions: Vec<MmapRaw>,
    /// The bytes that are given out of the last region.
    used: usize,
    memory_left: usize,
}

impl<'a> Shelf<'a> {
    pub fn new(lists: usize, memory: usize, scratch_folder: &'a Path) -> Self {
        let space = Mutex::new(Space { regions: Vec::new(), used: 0, memory_left: memory });
        Self { lists: (0..lists).map(|_| AtomicPtr::default()).collect(), space, scratch_folder }
    }

    /// Stores `lists` under the numbers from `first` on.
    pub fn put<'b>(&self, first: usize, lists: impl Iterator<Item = &'b [u16]> + Clone) -> Result<()> {
        let words = |list: &[u16]| 1 + list.len().div_ceil(2);
        let mut left: usize = lists.clone().map(words).sum();
        let mut at = self.reserve(4 * left)?.cast::<u32>();
        for (slot, list) in self.lists[first..].iter().zip(lists) {
            left = left.checked_sub(words(list)).expect("the lists are those that were measured");
            // SAFETY: these words lie in the reserved bytes, which are aligned for u32, stay mapped
            // as long as `self`, and are seen by no other thread before the store below.
            unsafe {
                at.write(u32::try_from(list.len()).expect("a tile has fewer than 2^32 positions"));
                ptr::copy_nonoverlapping(list.as_ptr(), at.add(1).cast(), list.len());
                slot.store(at, Ordering::Release);
                at = at.add(words(list));
            }
        }
        Ok(())
    }

    /// A list that has been put.
    #[inline(always)]
    pub fn get(&self, number: usize) -> &[u16] {
        let at = self.lists[number].load(Ordering::Acquire);
        assert!(!at.is_null(), "a tile was read before it was solved");
        // SAFETY: `put` wrote this length and so many items before it stored the pointer, and
        // nothing changes or unmaps them while `self` lives.
        unsafe { std::slice::from_raw_parts(at.add(1).cast(), at.read() as usize) }
    }

    /// Where a list starts, for a prefetch.
    #[inline(always)]
    pub fn address(&self, number: usize) -> *const u32 {
        self.lists[number].load(Ordering::Relaxed)
    }

    /// `bytes`, a multiple of four, that nobody else is given.
    fn reserve(&self, bytes: usize) -> Result<*mut u8> {
        let space = &mut *self.space.lock().unwrap_or_else(PoisonError::into_inner);
        let size = space.regions.last().map_or(0, MmapRaw::len);
        if space.regions.is_empty() || space.used + bytes > size {
            let wanted = (2 * size).clamp(SMALLEST_REGION, LARGEST_REGION).max(bytes);
            let in_memory = wanted.min(space.memory_left);
            let region: MmapMut = if in_memory >= bytes.max(SMALLEST_REGION) {
                space.memory_left -= in_memory;
                map_memory(in_memory)?
            } else {
                map_scratch_file(self.scratch_folder, wanted)?
            };
            space.regions.push(region.into());
            space.used = 0;
        }
        space.used += bytes;
        Ok(space.regions[space.regions.len() - 1].as_mut_ptr().wrapping_add(space.used - bytes))
    }
}
