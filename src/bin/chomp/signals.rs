//! Ctrl-C, SIGTERM and SIGHUP ask the command to stop, so that it can save its work and clean up.

use std::{
    fs,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use signal_hook::{consts, flag, low_level};

/// The number of the latest of those signals, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// If a handler cannot be set, the signal's default ends the program, which loses no table.
pub fn take_over() {
    let listen = |signal| {
        if !is_ignored(signal) {
            let _ = flag::register_usize(signal, RECEIVED.clone(), signal as usize);
        }
    };
    listen(consts::SIGINT);
    listen(consts::SIGTERM);
    #[cfg(unix)]
    {
        listen(consts::SIGHUP);
        // Once handled, a limit on file size is a failed write, like a full disk.
        let _ = flag::register(consts::SIGXFSZ, Arc::default());
    }
}

/// Whether the program was started to ignore `signal`: `nohup` does that to SIGHUP, and a script's `&` to SIGINT.
/// Linux says so. Elsewhere only `nohup` leaves a sign, which is that standard error is no terminal.
fn is_ignored(signal: i32) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    match status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok()) {
        Some(ignored) => ignored >> (signal - 1) & 1 == 1,
        None => ![consts::SIGINT, consts::SIGTERM].contains(&signal) && !io::stderr().is_terminal(),
    }
}

pub fn received() -> bool {
    RECEIVED.load(Relaxed) != 0
}

/// Ends the program after a signal: with 130 for Ctrl-C, and otherwise by that signal, as its sender expects.
pub fn exit() -> ! {
    drafts().iter().for_each(|draft| drop(fs::remove_file(draft)));
    match RECEIVED.load(Relaxed) as i32 {
        0 | consts::SIGINT => {}
        signal => drop(low_level::emulate_default_handler(signal)),
    }
    std::process::exit(130)
}

/// While this lives, [`exit`] removes its file.
pub struct Removal(PathBuf);

pub fn remove_on_exit(draft: &Path) -> Removal {
    drafts().push(draft.to_owned());
    Removal(draft.to_owned())
}

impl Drop for Removal {
    fn drop(&mut self) {
        drafts().retain(|draft| *draft != self.0);
    }
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}
