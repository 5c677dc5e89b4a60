//! What each engine needs for a board, by its own plan.

use crate::run::Error;

pub(super) struct Needs {
    pub memory_bytes: u64,
    pub table_bytes: u64,
    pub scratch_bytes: u64,
    /// As many of the run's threads as it can use.
    pub workers: usize,
    /// In a unit of the engine's own, which takes about as long on any board.
    pub work: f64,
    /// The limit of size that the job would be refused for, though it has a plan.
    pub past_limit: Option<Error>,
}

impl Needs {
    pub fn disk_bytes(&self) -> u64 {
        self.table_bytes.saturating_add(self.scratch_bytes)
    }
}
