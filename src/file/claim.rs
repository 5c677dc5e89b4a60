//! One run's sole right to a work file, which needs no file locks.
//!
//! The claim is a file that is made only if it is absent. It names its holder, who touches it several times a second.
//! Another run watches it. A touch shows that the holder lives. The claim is taken over at once if its holder is a
//! process of this machine that has ended, and otherwise after a long silence. No two clocks are ever compared.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process,
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::{Duration, Instant, SystemTime},
};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use super::paths::with_ending;
use crate::run::{Error, ErrorKind, Result, Run};

const TOUCH_INTERVAL: Duration = Duration::from_millis(200);
const WATCH_INTERVAL: Duration = Duration::from_millis(10);
/// A holder that is silent for this long has lost its claim.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);
/// A claim is signed just after it is made, so an unsigned one is soon known to be dead.
const LONGEST_UNSIGNED: Duration = Duration::from_secs(1);
/// A longer wait is explained to the user.
const QUIET_WAIT: Duration = Duration::from_secs(2);
/// No signature is longer.
const SIGNATURE_BYTES: u64 = 1024;
/// For a thread that only calls the system. `ulimit` counts a whole stack, used or not.
pub(super) const SMALL_STACK: usize = 64 << 10;

pub(super) struct Claim {
    path: PathBuf,
    /// Three lines: the machine, the process, and a random number.
    signature: String,
    toucher: Option<(Sender<()>, JoinHandle<()>)>,
}

/// A claim's file at one moment.
#[derive(PartialEq)]
struct Sighting {
    signature: Vec<u8>,
    touched: SystemTime,
}

enum Holder {
    Alive,
    Dead,
    /// It has given the claim up, or lost it to a third run.
    Replaced,
}

impl Claim {
    /// Takes the claim at `path`, or gives `None` if a living run holds it. `is_locked` is a further sign of life,
    /// on file systems that have locks.
    pub fn take(path: &Path, is_locked: &dyn Fn() -> bool, run: &Run) -> Result<Option<Self>> {
        let failed = |error| Error::file("write", path, error);
        loop {
            match File::create_new(path) {
                Ok(file) => return Self::sign(file, path).map(Some).map_err(failed),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(failed(error)),
            }
            let Some(seen) = look_at(path)? else { continue };
            match watch(path, &seen, is_locked, run)? {
                Holder::Alive => return Ok(None),
                Holder::Replaced => continue,
                Holder::Dead => {}
            }
            // Several runs may have found it dead. The right to replace it is a claim too, so only one does.
            let Some(mut next) = Self::take(&with_ending(path, ".next"), is_locked, run)? else { return Ok(None) };
            if look_at(path)? == Some(seen) {
                fs::rename(&next.path, path).map_err(failed)?;
                next.path = path.to_owned();
                return Ok(Some(next));
            }
        }
    }

    /// False once another run has taken it over, or a user has removed it.
    pub fn is_held(&self) -> Result<bool> {
        Ok(look_at(&self.path)?.is_some_and(|seen| seen.signature == self.signature.as_bytes()))
    }

    fn sign(mut file: File, path: &Path) -> io::Result<Self> {
        let signature = format!("{}\n{}\n{:016x}\n", machine(), process::id(), fastrand::u64(..));
        let (stop, stopped) = mpsc::channel();
        let written = file.write_all(signature.as_bytes());
        let keep_touching = move || {
            // NFS shows other machines only what is flushed. A touch that fails is made up for by the next.
            let _ = file.sync_data();
            while stopped.recv_timeout(TOUCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let _ = file.set_modified(SystemTime::now());
            }
        };
        let started = written.and_then(|()| thread::Builder::new().stack_size(SMALL_STACK).spawn(keep_touching));
        if started.is_err() {
            let _ = fs::remove_file(path);
        }
        let toucher = started?;
        Ok(Self { path: path.to_owned(), signature, toucher: Some((stop, toucher)) })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some((stop, toucher)) = self.toucher.take() {
            drop(stop);
            let _ = toucher.join();
        }
        if self.is_held().unwrap_or(false) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Opens the file anew, since only that makes NFS ask its server.
fn look_at(path: &Path) -> Result<Option<Sighting>> {
    if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return Err(Error::new(ErrorKind::File, format!("{} is in the way; move it", path.display())));
    }
    let look = || {
        let file = File::open(path)?;
        let touched = file.metadata()?.modified()?;
        let mut signature = Vec::new();
        file.take(SIGNATURE_BYTES).read_to_end(&mut signature)?;
        io::Result::Ok(Sighting { signature, touched })
    };
    match look() {
        Ok(seen) => Ok(Some(seen)),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::StaleNetworkFileHandle) => {
            Ok(None)
        }
        Err(error) => Err(Error::file("read", path, error)),
    }
}

/// Waits until it is clear what has become of the holder that was `seen`. One that was just killed takes a while to end.
fn watch(path: &Path, seen: &Sighting, is_locked: &dyn Fn() -> bool, run: &Run) -> Result<Holder> {
    let started = Instant::now();
    let process = process_here(&seen.signature);
    let patience = if seen.signature.ends_with(b"\n") { LONGEST_SILENCE } else { LONGEST_UNSIGNED };
    let mut has_explained = false;
    loop {
        match process.map(status_of) {
            Some(Some(ProcessStatus::Stop)) => return Ok(Holder::Alive),
            Some(None | Some(ProcessStatus::Zombie | ProcessStatus::Dead)) if !is_locked() => return Ok(Holder::Dead),
            _ => {}
        }
        if started.elapsed() > patience {
            return Ok(if is_locked() { Holder::Alive } else { Holder::Dead });
        }
        if started.elapsed() > QUIET_WAIT && !has_explained {
            has_explained = true;
            let notice = format!("waiting up to {patience:?} for a sign of the run that made {}", path.display());
            run.observer().notice(&notice);
        }
        run.check_cancelled()?;
        thread::sleep(WATCH_INTERVAL);
        match look_at(path)? {
            Some(now) if now == *seen => {}
            Some(now) if now.signature == seen.signature => return Ok(Holder::Alive),
            _ => return Ok(Holder::Replaced),
        }
    }
}

/// The same for two processes only if they number processes alike. Containers and restarts of one host do not.
fn machine() -> String {
    let host = System::host_name().unwrap_or_default();
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    let namespace = fs::read_link("/proc/self/ns/pid").unwrap_or_default();
    format!("{host} {} {}", boot.trim(), namespace.display())
}

/// The process that wrote `signature`, if it did so on this machine.
fn process_here(signature: &[u8]) -> Option<Pid> {
    let rest = str::from_utf8(signature).ok()?.strip_prefix(&machine())?.strip_prefix('\n')?;
    rest.split_once('\n')?.0.parse().ok()
}

fn status_of(process: Pid) -> Option<ProcessStatus> {
    let mut system = System::new();
    let nothing_more = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), true, nothing_more);
    system.process(process).map(sysinfo::Process::status)
}
