//! Times a sample of a job's own work, so that estimates hold on this machine and under its present load.

use std::{
    fmt::Display,
    num::NonZero,
    time::{Duration, Instant},
};

use super::{Estimate, Result, Run, Settings};

/// A sample of this length outweighs what it costs to start.
pub(crate) const SAMPLE_TIME: Duration = Duration::from_millis(40);
/// A small board may need a little more than the least budget of a larger one.
const LEAST_SAMPLE_BYTES: u64 = 8 << 20;
/// A job that should take longer says so first.
const LONG_SECONDS: f64 = 10.0;

/// The seconds that `work` takes, with what it gives.
pub(crate) fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let started = Instant::now();
    let result = work()?;
    Ok((started.elapsed().as_secs_f64(), result))
}

/// The seconds that one thread would take for all of `0..steps`, from some that are spread evenly among them.
pub(crate) fn seconds_for<T>(steps: usize, mut step: impl FnMut(usize) -> Result<T>) -> Result<f64> {
    /// The multiples of the golden ratio are spread evenly wherever they stop.
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let started = Instant::now();
    let mut done = 0;
    while done < steps && started.elapsed() < SAMPLE_TIME / 2 {
        done += 1;
        step(((done as f64 * GOLDEN).fract() * steps as f64) as usize)?;
    }
    Ok(started.elapsed().as_secs_f64() * steps as f64 / done.max(1) as f64)
}

impl Run {
    /// The same on one thread, with nobody watching.
    pub(crate) fn for_sample(&self) -> Result<Self> {
        Ok(Self::new(&Settings::new().threads(1).cpu(self.cpu().cpu()))?
            .with_memory(self.memory().max(LEAST_SAMPLE_BYTES)))
    }

    /// How many of so many `workers` can run at once.
    pub(crate) fn at_once(&self, workers: usize) -> f64 {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        workers.min(self.threads()).clamp(1, cores) as f64
    }

    /// Tells the user what a `job` will take, as in "solving 20x20".
    pub(crate) fn announce(&self, job: impl Display, estimate: &Estimate) {
        self.observer().notice(&format!("{job}, which will take {estimate}"));
    }

    /// As [`Self::announce`], if the job will start and will be long. A sample that failed is left to the job to report.
    pub(crate) fn announce_if_long(&self, job: impl Display, estimate: Result<Estimate>) {
        if let Some(estimate) = estimate.ok().filter(|estimate| estimate.fits() && estimate.seconds >= LONG_SECONDS) {
            self.announce(job, &estimate);
        }
    }
}
