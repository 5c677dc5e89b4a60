//! What a job would take, told before it starts.

use std::{fmt, path::Path, time::Duration};

use super::{Error, Run, format_bytes, format_duration, is_in_memory};

/// What a job would take on this machine, with its settings. The time comes from timing a small
/// sample of the same work, so it varies with the machine's load.
///
/// ```
/// use chomp_tablebase::Estimate;
///
/// let job = Estimate::new(2.0, 5000, 100).then(Estimate::new(0.5, 3000, 40));
/// assert_eq!((job.seconds, job.memory_bytes, job.disk_bytes), (2.5, 5000, 140));
/// assert!(job.fits() && !job.within_memory("the job", 4096).fits());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Estimate {
    /// The time by the clock. A run that resumes counts only what is left, here and on disk. A job past a limit of
    /// size has no figures: this is infinite, and the bytes are `u64::MAX`.
    pub seconds: f64,
    /// The most memory that it allocates at once, with its files if their folder is in memory.
    pub memory_bytes: u64,
    /// In a [`Cluster`](crate::Cluster), that of each process, of which [`Self::memory_bytes`] is the most. Else empty.
    pub process_memory_bytes: Vec<u64>,
    /// The most room that it takes on disk at once, with its scratch files.
    pub disk_bytes: u64,
    /// The error that it would be refused with, if it does not fit.
    pub refusal: Option<Error>,
}

impl Estimate {
    /// A job that no limit has refused yet.
    pub fn new(seconds: f64, memory_bytes: u64, disk_bytes: u64) -> Self {
        Self { seconds, memory_bytes, process_memory_bytes: Vec::new(), disk_bytes, refusal: None }
    }

    /// A job that is past a limit of size, and so has no figures.
    pub(crate) fn of_refused(refusal: Error) -> Self {
        Self::new(f64::INFINITY, u64::MAX, u64::MAX).refused_by(Some(refusal))
    }

    /// Whether the job is within the limits of size, memory and disk.
    pub fn fits(&self) -> bool {
        self.refusal.is_none()
    }

    /// This job and then `next`, which reuses its memory but not its disk.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self {
            seconds: self.seconds + next.seconds,
            memory_bytes: self.memory_bytes.max(next.memory_bytes),
            process_memory_bytes: self.process_memory_bytes,
            disk_bytes: self.disk_bytes.saturating_add(next.disk_bytes),
            refusal: self.refusal.or(next.refusal),
        }
    }

    /// The same, refused if its memory is over `budget`. The refusal calls it `job`.
    #[must_use]
    pub fn within_memory(self, job: impl fmt::Display, budget: u64) -> Self {
        let refusal = (self.memory_bytes > budget).then(|| Error::memory(job, self.memory_bytes, budget));
        self.refused_by(refusal)
    }

    /// The same, refused if `folder` is known to lack room for its files. The refusal calls it `job`.
    #[must_use]
    pub fn within_disk(self, job: impl fmt::Display, folder: &Path) -> Self {
        let free = fs4::available_space(folder).ok().filter(|&free| free < self.disk_bytes);
        let refusal = free.map(|free| Error::disk(job, folder, self.disk_bytes, free));
        self.refused_by(refusal)
    }

    /// As [`Self::within_disk`]. If `folder` is in memory, its files count as that, against the budget of `run`.
    pub(crate) fn within_folder(self, job: impl fmt::Display, folder: &Path, run: &Run) -> Self {
        let refusal = run.require_memory_for_files(&job, folder, self.memory_bytes, self.disk_bytes).err();
        let mut estimate = self.refused_by(refusal).within_disk(job, folder);
        if is_in_memory(folder) {
            let files = std::mem::take(&mut estimate.disk_bytes);
            for bytes in estimate.process_memory_bytes.iter_mut().take(1).chain([&mut estimate.memory_bytes]) {
                *bytes = bytes.saturating_add(files);
            }
        }
        estimate
    }

    /// The first refusal stands.
    pub(crate) fn refused_by(self, refusal: Option<Error>) -> Self {
        Self { refusal: self.refusal.or(refusal), ..self }
    }
}

/// As in `about 3 minutes, 1.5 GiB of memory and 20.0 MiB of disk`.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = format_duration(Duration::try_from_secs_f64(self.seconds).unwrap_or(Duration::MAX));
        let disk = if self.disk_bytes == 0 { "no".to_owned() } else { format_bytes(self.disk_bytes) + " of" };
        let each = if self.process_memory_bytes.len() > 1 { " a process" } else { "" };
        write!(f, "about {time}, {} of memory{each} and {disk} disk", format_bytes(self.memory_bytes))
    }
}
