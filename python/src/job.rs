//! Runs library calls without the GIL, and stops them on Ctrl-C.
//!
//! Python handles a signal only on its main thread, and only when asked. So the work goes to
//! another thread, while the caller's thread waits and asks.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use bytesize::ByteSize;
use chomp_tablebase::{Cause, Error, ErrorKind, Observer, Result, Settings};
use pyo3::{exceptions::PyKeyboardInterrupt, import_exception, prelude::*};

/// Short enough to feel immediate, and long enough not to contend for the GIL.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(25);

import_exception!(chomp_tablebase._errors, DamagedError);
import_exception!(chomp_tablebase._errors, FileError);
import_exception!(chomp_tablebase._errors, InputError);
import_exception!(chomp_tablebase._errors, LimitError);
import_exception!(chomp_tablebase._errors, NotCoveredError);

/// The library's message, and what to do about it in Python.
pub fn describe(error: &Error) -> String {
    let remedy = match error.known_cause() {
        Some(Cause::Exists { .. }) => "; pass force=True to replace it",
        Some(Cause::NotATable { .. }) => "; generate() makes one",
        Some(Cause::Unfinished { .. }) => "; wait for its generate(), or call that again to finish it",
        Some(Cause::Damaged { .. }) => "; restore it from a copy, or generate it again with force=True",
        Some(Cause::OtherWorkFile { .. }) => ", or pass force=True to start afresh",
        Some(Cause::Memory { .. }) => "; memory= sets the budget",
        Some(Cause::NeedsTable { board, values, .. }) => {
            &format!("; generate({board:?}, values={values:?}) makes a table that answers")
        }
        Some(Cause::OtherEngine { engine, .. }) => &format!("; pass engine={engine:?}"),
        Some(Cause::ProofSize { depth, .. }) => &format!("; depth={depth} fits"),
        Some(Cause::Contradiction { .. }) => "; check the table with verify(full=True)",
        _ => "",
    };
    format!("{error}{remedy}")
}

pub fn raise(error: Error) -> PyErr {
    let message = describe(&error);
    match error.kind() {
        ErrorKind::Damaged => DamagedError::new_err(message),
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::NotCovered => NotCoveredError::new_err(message),
        ErrorKind::Limit => LimitError::new_err(message),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => FileError::new_err(message),
    }
}

/// The threads and the memory that a table may use.
#[derive(FromPyObject)]
pub struct Machine(Option<i64>, Option<String>);

impl Machine {
    pub fn settings(self, stop: &Arc<Stop>) -> Result<Settings> {
        let mut settings = Settings::new().observer(stop.clone());
        if let Some(threads) = self.0 {
            let negative = |_| Error::new(ErrorKind::Input, format!("threads must be at least 1, not {threads}"));
            settings = settings.threads(threads.try_into().map_err(negative)?);
        }
        if let Some(memory) = self.1 {
            settings = settings.memory(parse_size(memory.trim())?);
        }
        Ok(settings)
    }
}

/// As on the command line, a bare `K`, `M`, `G` or `T` is binary.
fn parse_size(text: &str) -> Result<u64> {
    let is_bare = text.to_lowercase().ends_with(['k', 'm', 'g', 't']);
    let size = if is_bare { format!("{text}iB").parse() } else { text.parse::<ByteSize>() };
    let bytes = size.ok().map(|size| size.as_u64()).filter(|&bytes| bytes > 0);
    let refusal = format!("`{text}` is not a size of memory; write it like 512M or 8GiB");
    bytes.ok_or(Error::new(ErrorKind::Input, refusal))
}

/// Tells the work on one table to stop.
#[derive(Default)]
pub struct Stop(AtomicBool);

impl Observer for Stop {
    fn cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Stop {
    /// For a visitor of more than the library counts as work.
    pub fn check(&self) -> Result<()> {
        if self.cancelled() { Err(Error::new(ErrorKind::Interrupted, "interrupted")) } else { Ok(()) }
    }

    /// The result of `job`, or what a signal handler raised, once the job has stopped.
    pub fn run<T: Send>(&self, py: Python<'_>, job: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
        py.detach(|| {
            thread::scope(|scope| {
                let (running, ended) = mpsc::channel::<()>();
                let worker = thread::Builder::new().spawn_scoped(scope, move || {
                    let _running = running;
                    job()
                })?;
                let waited = wait(&ended).inspect_err(|_| self.0.store(true, Relaxed));
                let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                waited.inspect_err(|_| self.0.store(false, Relaxed))?;
                result.map_err(raise)
            })
        })
    }
}

/// The result of a `job` that is too brief to interrupt. Starting a thread for it would take longer than it does.
pub fn run_briefly<T: Send>(py: Python<'_>, job: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(job).map_err(raise)
}

/// The next message, or `None` after the last. Call it without the GIL.
fn wait<T>(messages: &Receiver<T>) -> PyResult<Option<T>> {
    loop {
        match messages.recv_timeout(SIGNAL_INTERVAL) {
            // A daemon thread may be here while the interpreter shuts down, when attaching would hang or abort.
            Err(RecvTimeoutError::Timeout) => Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))?,
            received => return Ok(received.ok()),
        }
    }
}

/// Seconds, memory, disk, and why the job would be refused.
pub type Estimate = (f64, u64, u64, Option<String>);

pub fn figures(estimate: chomp_tablebase::Estimate) -> Estimate {
    (estimate.seconds, estimate.memory_bytes, estimate.disk_bytes, estimate.refusal.as_ref().map(describe))
}
