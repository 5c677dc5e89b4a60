//! The observer of jobs that run one after another. It can stop one, and tell how long it has still to go.

use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use chomp_tablebase::Observer;

#[derive(Default)]
pub struct Watch {
    /// Jobs are numbered from 1, so that a late request to stop one cannot stop the next.
    started: AtomicU64,
    stopped: AtomicU64,
    /// When the stage began, and its units of work.
    stage: Mutex<Option<(Instant, u64)>>,
    done: AtomicU64,
}

/// Dropping this stops its job.
pub struct Ticket<'a>(&'a Watch, u64);

impl Watch {
    pub fn start_job(&self) -> Ticket<'_> {
        *self.stage() = None;
        Ticket(self, self.started.fetch_add(1, Relaxed) + 1)
    }

    /// The seconds that the stage still needs at its pace so far, once it has run for a `sample`.
    pub fn seconds_left(&self, sample: Duration) -> Option<f64> {
        let stage = self.stage();
        let (began, total) = stage.filter(|(began, _)| began.elapsed() >= sample)?;
        let done = self.done.load(Relaxed).max(1);
        Some(began.elapsed().as_secs_f64() * total.saturating_sub(done) as f64 / done as f64)
    }

    fn stage(&self) -> MutexGuard<'_, Option<(Instant, u64)>> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.0.stopped.fetch_max(self.1, Relaxed);
    }
}

impl Observer for Watch {
    fn begin(&self, _stage: &str, total: u64) {
        let mut stage = self.stage();
        *stage = Some((Instant::now(), total));
        self.done.store(0, Relaxed);
    }

    fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
    }

    fn cancelled(&self) -> bool {
        (1..=self.stopped.load(Relaxed)).contains(&self.started.load(Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_stops_its_own_job_and_no_later_one() {
        let watch = Watch::default();
        assert!(!watch.cancelled());
        let first = watch.start_job();
        let second = watch.start_job();
        drop(first);
        assert!(!watch.cancelled());
        drop(second);
        assert!(watch.cancelled());
    }
}
