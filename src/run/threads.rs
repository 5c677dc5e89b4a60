//! Each job has a pool of its own, never rayon's global one, whose threads a forked child would lack.

use std::{
    panic,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
};

use rayon::ThreadPoolBuilder;

use super::{Result, Run};

impl Run {
    /// Runs `job` on a new pool, and tells it how many threads that has. With 1 there is no pool, and `job` must not
    /// call rayon. If the system cannot start all of this run's threads, the job gets fewer.
    pub(crate) fn in_own_pool<T: Send>(&self, job: impl FnOnce(usize) -> Result<T> + Send) -> Result<T> {
        let mut job = Some(job);
        let mut start = |threads: usize| job.take().expect("only one pool starts")(threads);
        let mut threads = self.threads();
        while threads > 1 {
            match outside_any_pool(|| in_pool(threads, || start(threads))) {
                Ok(result) => return result,
                Err(cause) => {
                    threads /= 2;
                    self.observer()
                        .notice(&format!("going on with {threads} threads, since no more can start: {cause}"));
                }
            }
        }
        start(1)
    }
}

fn in_pool<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> Result<T, String> {
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    builder.build_scoped(|thread| thread.run(), |pool| pool.install(job)).map_err(|error| error.to_string())
}

/// A thread of one pool that waits for another goes on with its own pool's work, which may want a lock that it holds.
fn outside_any_pool<T: Send>(job: impl FnOnce() -> Result<T, String> + Send) -> Result<T, String> {
    if rayon::current_thread_index().is_none() {
        return job();
    }
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, job).map_err(|error| error.to_string())?;
        thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

/// A panic ends the whole job, so what it left half done is never used.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
