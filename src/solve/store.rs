//! An array that the workers of one job share.
#![allow(unsafe_code)]

use std::{marker::PhantomData, ops::Range};

/// Each task writes its own ranges, while it reads those of finished tasks, which lie scattered
/// between them. The scheduler keeps them apart; no safe split of a slice expresses that.
pub(super) struct Store<'a, T> {
    first: *mut T,
    len: usize,
    items: PhantomData<&'a mut [T]>,
}

// SAFETY: the store is a `&mut [T]`, and its methods make their callers rule out data races.
unsafe impl<T: Send + Sync> Sync for Store<'_, T> {}

impl<'a, T> Store<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { first: items.as_mut_ptr(), len: items.len(), items: PhantomData }
    }

    /// For a prefetch.
    pub fn address(&self, index: usize) -> *const T {
        self.first.wrapping_add(index)
    }

    /// # Safety
    /// Nothing may write `range` while the slice lives.
    #[inline(always)]
    pub unsafe fn finished(&self, range: Range<usize>) -> &[T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range is in bounds, and the caller rules out writers.
        unsafe { std::slice::from_raw_parts(self.first.add(range.start), range.len()) }
    }

    /// # Safety
    /// Nothing else may read or write `range` while the slice lives.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "workers hold disjoint ranges at once")]
    pub unsafe fn claim(&self, range: Range<usize>) -> &mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range is in bounds, and the caller has it alone.
        unsafe { std::slice::from_raw_parts_mut(self.first.add(range.start), range.len()) }
    }
}
