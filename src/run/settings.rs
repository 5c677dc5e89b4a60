use std::{
    fmt,
    num::NonZero,
    sync::{Arc, OnceLock},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Cpu, CpuPath, Error, ErrorKind, Observer, Result, budget, observer::Silent};

/// More than any one machine has; a larger number is a slip, and would exhaust the system.
const MAX_THREADS: usize = 1024;

/// How a job may use the machine. No setting changes a result.
#[derive(Clone, Default)]
#[must_use]
pub struct Settings {
    threads: Option<usize>,
    memory: Option<u64>,
    cpu: Cpu,
    observer: Option<Arc<dyn Observer>>,
}

impl Settings {
    /// Every core, most of the available memory, the fastest CPU path, and no reports.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of worker threads, from 1 to 1024.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The most bytes to allocate. File pages that the system can drop do not count.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// The CPU path.
    pub fn cpu(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    /// Who hears of progress, and may cancel.
    pub fn observer(self, observer: Arc<dyn Observer>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Checks the settings against this machine, as every job does.
    ///
    /// # Errors
    /// [`Input`](ErrorKind::Input) if the threads are out of range, or this CPU lacks the path.
    ///
    /// ```
    /// assert!(chomp_tablebase::Settings::new().threads(0).check().is_err());
    /// ```
    pub fn check(&self) -> Result<()> {
        Run::new(self).map(drop)
    }

    /// The bytes that a job may allocate: those that were set, or else the default for this machine now.
    ///
    /// # Errors
    /// As [`Self::check`].
    ///
    /// ```
    /// assert_eq!(chomp_tablebase::Settings::new().memory(1 << 20).memory_budget().unwrap(), 1 << 20);
    /// ```
    pub fn memory_budget(&self) -> Result<u64> {
        Ok(Run::new(self)?.memory())
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { threads, memory, cpu, .. } = self;
        f.debug_struct("Settings")
            .field("threads", threads)
            .field("memory", memory)
            .field("cpu", cpu)
            .finish_non_exhaustive()
    }
}

/// Checked [`Settings`]. Cheap to make and to clone: threads start only when a job needs them.
#[derive(Clone)]
pub struct Run {
    threads: usize,
    cpu: CpuPath,
    observer: Arc<dyn Observer>,
    memory: Arc<OnceLock<u64>>,
    pool: Arc<OnceLock<Result<ThreadPool>>>,
}

impl Run {
    /// Checks `settings` against this machine.
    pub fn new(settings: &Settings) -> Result<Self> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
        let threads = settings.threads.unwrap_or_else(cores);
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::input(format!("threads must be from 1 to {MAX_THREADS}, not {threads}")));
        }
        Ok(Self {
            threads,
            cpu: CpuPath::choose(settings.cpu)?,
            observer: settings.observer.clone().unwrap_or_else(|| Arc::new(Silent)),
            memory: Arc::new(settings.memory.map_or_else(OnceLock::new, OnceLock::from)),
            pool: Arc::default(),
        })
    }

    /// The number of workers.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The CPU path.
    pub fn cpu(&self) -> CpuPath {
        self.cpu
    }

    /// The memory budget, in bytes.
    pub fn memory(&self) -> u64 {
        *self.memory.get_or_init(budget::default_budget)
    }

    /// Where progress and notices go.
    pub fn observer(&self) -> &dyn Observer {
        &*self.observer
    }

    /// Fails once the observer has cancelled.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.observer.cancelled() {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        Ok(())
    }

    /// Refuses a `job` that needs more than the memory budget.
    pub fn require_memory(&self, job: impl fmt::Display, bytes: u64) -> Result<()> {
        if bytes > self.memory() {
            return Err(Error::memory(job, bytes, self.memory()));
        }
        Ok(())
    }

    /// Runs `job` where rayon's parallel iterators use this run's workers.
    pub fn install<T: Send>(&self, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = self.pool.get_or_init(|| {
            let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
            pool.map_err(|error| Error::limit(format!("cannot start {} threads: {error}", self.threads)))
        });
        pool.as_ref().map_err(Error::clone)?.install(job)
    }
}
