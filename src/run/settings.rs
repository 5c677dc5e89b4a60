use std::{
    fmt,
    path::Path,
    sync::{Arc, OnceLock},
};

use super::{
    Cpu, CpuPath, Error, ErrorKind, Observer, Result, budget,
    cluster::{Member, Team},
    mapping,
    observer::Silent,
};

/// More than any one machine has; a larger number is a slip, and would exhaust the system.
const MAX_THREADS: usize = 1024;

/// How a job may use the machine. No setting changes a result. [`Generator`](crate::Generator) has an example.
#[derive(Clone, Default)]
#[must_use]
pub struct Settings {
    threads: Option<usize>,
    memory: Option<u64>,
    cpu: Cpu,
    observer: Option<Arc<dyn Observer>>,
    team: Option<Arc<Team>>,
}

impl Settings {
    /// Every core that is granted, most of the available memory, the fastest CPU path, and no reports.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most worker threads, from 1 to 1024. A job starts only as many as it can keep busy.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The most bytes to allocate. File pages that the system can drop do not count, and files in a tmpfs do.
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

    /// The same, for jobs that are shared with a `team`.
    pub(crate) fn within(self, team: Arc<Team>) -> Self {
        let Member { threads, memory } = team.members[team.me];
        Self { team: Some(team), ..self.threads(threads).memory(memory) }
    }

    pub(crate) fn observed_by(&self) -> Arc<dyn Observer> {
        self.observer.clone().unwrap_or_else(|| Arc::new(Silent))
    }

    /// What one process may use, if so many run on its cores, and so many on its machine.
    pub(crate) fn divided(&self, on_cores: usize, on_machine: usize) -> Result<Member> {
        let threads = self.threads.unwrap_or(budget::threads(on_cores).min(MAX_THREADS));
        let run = Run::new(&self.clone().threads(threads))?;
        Ok(Member { threads: run.threads, memory: budget::budget(self.memory, on_machine as u64) })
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

/// Checked [`Settings`]. Cheap to make and to clone: it holds no thread, so it outlives a fork.
#[derive(Clone)]
pub struct Run {
    threads: usize,
    cpu: CpuPath,
    observer: Arc<dyn Observer>,
    asked_memory: Option<u64>,
    memory: Arc<OnceLock<u64>>,
    team: Option<Arc<Team>>,
    /// Whether `memory` stands for the budgets of the team.
    overrides_team: bool,
}

impl Run {
    /// Checks `settings` against this machine.
    pub fn new(settings: &Settings) -> Result<Self> {
        let threads = settings.threads.unwrap_or_else(|| budget::threads(1).min(MAX_THREADS));
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::input(format!("threads must be from 1 to {MAX_THREADS}, not {threads}")));
        }
        let ulimits = budget::Ulimits::now();
        if ulimits.address_room().is_some() {
            mapping::share_one_heap();
        }
        Ok(Self {
            threads: threads.min(ulimits.most_threads()),
            cpu: CpuPath::choose(settings.cpu)?,
            observer: settings.observed_by(),
            asked_memory: settings.memory,
            memory: Arc::default(),
            team: settings.team.clone(),
            overrides_team: false,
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
        *self.memory.get_or_init(|| budget::budget(self.asked_memory, 1))
    }

    /// The same with another budget, whatever the machine has. It is that of every process.
    pub(crate) fn with_memory(&self, bytes: u64) -> Self {
        Self { memory: Arc::new(bytes.into()), overrides_team: true, ..self.clone() }
    }

    /// The other processes, if there are any to share a job with.
    pub(crate) fn team(&self) -> Option<&Team> {
        self.team.as_deref().filter(|team| team.has_others())
    }

    /// Refuses a job that the other processes, if there are any, would only wait for. It is of `what`.
    pub(crate) fn require_alone(&self, what: impl fmt::Display) -> Result<()> {
        let refusal =
            || Error::input(format!("several processes share only the outcomes of a board or a box, not {what}"));
        self.team().map_or(Ok(()), |_| Err(refusal()))
    }

    /// Says that the other processes, if there are any, have no part in solving `shape`.
    pub(crate) fn announce_alone(&self, shape: impl fmt::Display) {
        if self.team().is_some() {
            self.observer
                .notice(&format!("the first process solves {shape} alone: it is too thin or too small to share"));
        }
    }

    /// How many have joined a cluster with this one, or 0 outside any.
    pub(crate) fn processes(&self) -> usize {
        self.team.as_ref().map_or(0, |team| team.members.len())
    }

    /// What each process may use, from the first.
    pub(crate) fn members(&self) -> Vec<Member> {
        let alone = Member { threads: self.threads, memory: self.memory() };
        let budgeted =
            |&member: &Member| if self.overrides_team { Member { memory: alone.memory, ..member } } else { member };
        self.team().map_or(vec![alone], |team| team.members.iter().map(budgeted).collect())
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

    /// Refuses a `job` if `folder` is in memory, and its `file_bytes` there pass the budget with its `memory_bytes`.
    pub(crate) fn require_memory_for_files(
        &self,
        job: impl fmt::Display,
        folder: &Path,
        memory_bytes: u64,
        file_bytes: u64,
    ) -> Result<()> {
        let needed = memory_bytes.saturating_add(file_bytes);
        if file_bytes > 0 && budget::is_in_memory(folder) && needed > self.memory() {
            return Err(Error::memory_with_files(job, folder, needed, self.memory()));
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

    /// The same for a job that has come to so many `bytes`, and may well need more.
    pub(crate) fn require_memory_so_far(&self, job: impl fmt::Display, bytes: u64) -> Result<()> {
        if bytes > self.memory() {
            return Err(Error::outgrown(format_args!("{job} needs more memory"), bytes, self.memory()));
        }
        Ok(())
    }

    /// The same, with no more threads than there are `pieces` of work.
    pub fn at_most(&self, pieces: usize) -> Self {
        Self { threads: pieces.clamp(1, self.threads), ..self.clone() }
    }
}
