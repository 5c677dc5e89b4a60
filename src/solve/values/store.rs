//! The array of every position's code, shared by the workers of one layer.
#![allow(unsafe_code)]

use std::{marker::PhantomData, ops::Range};

/// Codes in rank order. Workers write their own tiles while they read tiles of earlier layers,
/// which lie scattered between them; no safe split of a slice expresses that.
pub(super) struct Store<'a, V> {
    first: *mut V,
    len: usize,
    codes: PhantomData<&'a mut [V]>,
}

// SAFETY: the store is a `&mut [V]`, and its methods make their callers rule out data races.
unsafe impl<V: Send + Sync> Sync for Store<'_, V> {}

impl<'a, V> Store<'a, V> {
    pub(super) fn new(codes: &'a mut [V]) -> Self {
        Self { first: codes.as_mut_ptr(), len: codes.len(), codes: PhantomData }
    }

    /// # Safety
    /// Nothing may write `ranks` while the slice lives.
    #[inline(always)]
    pub(super) unsafe fn finished(&self, ranks: Range<usize>) -> &[V] {
        assert!(ranks.start <= ranks.end && ranks.end <= self.len);
        // SAFETY: the range is in bounds, and the caller rules out writers.
        unsafe { std::slice::from_raw_parts(self.first.add(ranks.start), ranks.len()) }
    }

    /// # Safety
    /// Nothing else may read or write `ranks` while the slice lives.
    #[expect(clippy::mut_from_ref, reason = "workers hold disjoint ranges at once")]
    pub(super) unsafe fn claim(&self, ranks: Range<usize>) -> &mut [V] {
        assert!(ranks.start <= ranks.end && ranks.end <= self.len);
        // SAFETY: the range is in bounds, and the caller has it alone.
        unsafe { std::slice::from_raw_parts_mut(self.first.add(ranks.start), ranks.len()) }
    }
}
