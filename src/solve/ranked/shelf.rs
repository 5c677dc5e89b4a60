//! Mapped space for lists that are written once and then read by every worker.
#![allow(unsafe_code)]

use std::{
    path::Path,
    ptr, slice,
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use memmap2::MmapRaw;

use super::Borrowed;
use crate::run::{
    Error, Result, Run,
    mapping::{map_memory, map_scratch_file, touch_pages},
};

/// Space is mapped in regions of so many items. No list is longer.
const REGION_ITEMS: u64 = 1 << LENGTH_BITS;
/// A list's entry is where it starts, above its length.
const LENGTH_BITS: u32 = 24;

/// Lists by number. They fill memory up to a budget, and then scratch files.
pub(crate) struct Shelf<'a> {
    /// Zero until the list is put.
    entries: Vec<AtomicU64>,
    /// Each is mapped by the first worker to reach it.
    regions: Vec<OnceLock<Result<MmapRaw>>>,
    /// The first item that is not given out.
    next: AtomicU64,
    /// The first region lacks the items before this one, so that memory ends where a region does.
    first: u64,
    /// The items before this one are in memory.
    memory_end: u64,
    scratch_folder: &'a Path,
}

impl<'a> Shelf<'a> {
    pub const MOST_ITEMS: u64 = u64::MAX >> LENGTH_BITS;

    pub fn new(lists: usize, most_items: u64, memory_bytes: u64, scratch_folder: &'a Path) -> Self {
        let regions = (0..most_items.min(Self::MOST_ITEMS) / REGION_ITEMS + 2).map(|_| OnceLock::new()).collect();
        let memory_end = (memory_bytes / 2).next_multiple_of(REGION_ITEMS);
        let (entries, first) = ((0..lists).map(|_| AtomicU64::new(0)).collect(), memory_end - memory_bytes / 2);
        Self { entries, regions, next: first.into(), first, memory_end, scratch_folder }
    }

    /// Has the system allocate the memory of the first `items` now, and not while other tasks wait.
    pub fn allocate_ahead(&mut self, items: u64, run: &Run) -> Result<()> {
        let (end, mut fresh) = (self.memory_end.min(self.first + items), Vec::new());
        for index in 0..end.div_ceil(REGION_ITEMS) {
            let (region, start) = (self.region(index)?, self.first.max(index * REGION_ITEMS));
            // SAFETY: the bytes lie in the region, and nothing else has them, since `self` is borrowed.
            fresh.push(unsafe {
                slice::from_raw_parts_mut(region.as_mut_ptr(), region.len().min(2 * (end - start) as usize))
            });
        }
        touch_pages(fresh, run)
    }

    /// Stores a list that is not empty.
    pub fn put(&self, number: usize, list: &[u16]) -> Result<()> {
        let length = list.len() as u64;
        assert!((1..REGION_ITEMS).contains(&length));
        let mut start = self.next.fetch_add(length, Ordering::Relaxed);
        while start % REGION_ITEMS + length > REGION_ITEMS {
            start = self.next.fetch_add(length, Ordering::Relaxed);
        }
        let base = self.region(start / REGION_ITEMS)?.as_mut_ptr().cast::<u16>();
        // SAFETY: these items lie in the region, which is aligned to a page, and nobody else is given them.
        unsafe { ptr::copy_nonoverlapping(list.as_ptr(), base.add(self.offset(start)), list.len()) };
        self.entries[number].store(start << LENGTH_BITS | length, Ordering::Release);
        Ok(())
    }

    /// How many lists there are, put or not.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// A list that has been put, here or by the process that it is `borrowed` from.
    #[inline(always)]
    pub fn get<'b>(&'b self, number: usize, borrowed: &'b Borrowed) -> &'b [u16] {
        self.own(number).unwrap_or_else(|| borrowed.get(number))
    }

    /// A list, if it has been put here.
    #[inline(always)]
    pub(super) fn own(&self, number: usize) -> Option<&[u16]> {
        let entry = self.entries[number].load(Ordering::Acquire);
        let (start, length) = (entry >> LENGTH_BITS, entry % REGION_ITEMS);
        let (Some(Ok(region)), 1..) = (self.regions[(start / REGION_ITEMS) as usize].get(), length) else {
            return None;
        };
        let first = region.as_ptr().cast::<u16>().wrapping_add(self.offset(start));
        // SAFETY: `put` wrote these items before it stored the entry, and nothing changes or unmaps
        // them while `self` lives.
        Some(unsafe { slice::from_raw_parts(first, length as usize) })
    }

    /// Where an item lies in its region.
    #[inline(always)]
    fn offset(&self, item: u64) -> usize {
        (item - self.first.max(item - item % REGION_ITEMS)) as usize
    }

    fn region(&self, index: u64) -> Result<&MmapRaw> {
        let region = self.regions.get(index as usize);
        let region = region.ok_or_else(|| Error::limit("there are more P-positions than can be listed"))?;
        let (bytes, in_memory) =
            (2 * (self.offset((index + 1) * REGION_ITEMS - 1) + 1), index * REGION_ITEMS < self.memory_end);
        let map = || if in_memory { map_memory(bytes) } else { map_scratch_file(self.scratch_folder, bytes) };
        region.get_or_init(|| map().map(MmapRaw::from)).as_ref().map_err(Error::clone)
    }
}
