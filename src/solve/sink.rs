//! How results leave a sweep: from task to task, and then in order to a sink.

use std::sync::{Mutex, PoisonError};

use crate::run::Result;
pub(crate) use crate::run::lock;

/// Takes the P ranks or the values of a board, in batches that do not depend on the plan, threads or CPU path.
pub(crate) trait Sink<T>: Sync {
    /// What a batch becomes.
    type Part: Send;

    /// Digests batch `number`. Workers do this side by side, in any order.
    fn prepare(&self, number: usize, batch: &[T]) -> Result<Self::Part>;

    /// Takes the next few parts, in order.
    fn commit(&self, parts: Vec<Self::Part>) -> Result<()>;
}

#[cfg(test)]
#[derive(Default)]
pub(super) struct Collected<T>(pub Mutex<Vec<T>>);

#[cfg(test)]
impl<T: Copy + Send> Sink<T> for Collected<T> {
    type Part = Vec<T>;

    fn prepare(&self, _number: usize, batch: &[T]) -> Result<Vec<T>> {
        Ok(batch.to_vec())
    }

    fn commit(&self, parts: Vec<Vec<T>>) -> Result<()> {
        lock(&self.0).extend(parts.concat());
        Ok(())
    }
}

/// Passes values from one task to another that waits on it, in a ring of slots. Each has its own lock, which the order of the tasks keeps free.
pub(super) struct Handover<T>(Vec<Mutex<Option<T>>>);

impl<T> Handover<T> {
    /// For values whose numbers differ by less than `span`, among those put and not yet taken.
    pub fn new(span: usize) -> Self {
        Self((0..span).map(|_| Mutex::new(None)).collect())
    }

    pub fn put(&self, number: usize, value: T) {
        assert!(lock(&self.0[number % self.0.len()]).replace(value).is_none(), "the ring is too short");
    }

    pub fn take(&self, number: usize) -> T {
        lock(&self.0[number % self.0.len()]).take().expect("the taker waits on the task that puts")
    }
}

pub(crate) fn into_inner<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}
