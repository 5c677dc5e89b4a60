//! Progress on standard error, and Ctrl-C.

use std::{
    io::{self, IsTerminal},
    sync::{
        Arc, Mutex, MutexGuard, Once, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use chomp_tablebase::Observer;
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{INTERRUPTED, output};

/// Work that is over sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(300);
/// The time between plain lines, where there is no terminal.
const LINE_INTERVAL: Duration = Duration::from_secs(10);
/// After Ctrl-C, how long a command has to stop by itself. Work files survive a stop at any moment.
const GRACE: Duration = Duration::from_millis(1500);

pub struct Progress {
    quiet: bool,
    interrupted: AtomicBool,
    resumable: AtomicBool,
    interruption_reported: Once,
    stage: Mutex<Option<Stage>>,
}

struct Stage {
    bar: ProgressBar,
    next_report: Option<Instant>,
}

impl Progress {
    /// Also takes over the signals that would end the program without a word.
    pub fn start(quiet: bool) -> Arc<Self> {
        let progress = Arc::new(Self {
            quiet,
            interrupted: AtomicBool::new(false),
            resumable: AtomicBool::new(false),
            interruption_reported: Once::new(),
            stage: Mutex::new(None),
        });
        let watched = progress.clone();
        // If a handler cannot be set, the signal's default ends the program, which loses nothing.
        let _ = ctrlc::set_handler(move || {
            watched.interrupted.store(true, Relaxed);
            std::thread::sleep(GRACE);
            watched.report_interruption();
            std::process::exit(INTERRUPTED.into());
        });
        // Once handled, a limit on file size is a failed write, like a full disk.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        progress
    }

    /// Whether the command is keeping a checkpoint, so that Ctrl-C says how to resume.
    pub fn set_resumable(&self, resumable: bool) {
        self.resumable.store(resumable, Relaxed);
    }

    /// Says, once, that Ctrl-C stopped the command.
    pub fn report_interruption(&self) {
        self.interruption_reported.call_once(|| {
            self.clear();
            let remedy = if self.resumable.load(Relaxed) { "; run the same command again to resume" } else { "" };
            output::warn(format_args!("interrupted{remedy}"));
        });
    }

    /// Takes the bar off the screen, as before printing results.
    pub fn clear(&self) {
        if let Some(stage) = self.stage().take() {
            stage.bar.finish_and_clear();
        }
    }

    fn stage(&self) -> MutexGuard<'_, Option<Stage>> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Progress {
    fn begin(&self, stage: &str, total: u64) {
        self.clear();
        if self.quiet {
            return;
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {rate}, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .with_key("rate", |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
                let _ = out.write_str(&rate(state.per_sec()));
            });
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden());
        let delay = if io::stderr().is_terminal() { BAR_DELAY } else { LINE_INTERVAL };
        let next_report = Some(Instant::now() + delay);
        *self.stage() = Some(Stage { bar: bar.with_style(style).with_message(stage.to_owned()), next_report });
    }

    fn advance(&self, units: u64) {
        let mut current = self.stage();
        let Some(Stage { bar, next_report }) = current.as_mut() else { return };
        bar.inc(units);
        if bar.length().is_some_and(|total| bar.position() >= total) {
            bar.finish_and_clear();
            *current = None;
        } else if next_report.take_if(|due| *due <= Instant::now()).is_some() {
            if io::stderr().is_terminal() {
                return bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            let percent = (100.0 * bar.position() as f64 / bar.length().unwrap_or(1) as f64).floor();
            output::warn(format_args!(
                "{}: {percent}%, {}, {} left",
                bar.message(),
                rate(bar.per_sec()),
                HumanDuration(bar.eta())
            ));
            *next_report = Some(Instant::now() + LINE_INTERVAL);
        }
    }

    fn notice(&self, message: &str) {
        match &*self.stage() {
            _ if self.quiet => {}
            Some(stage) => stage.bar.suspend(|| output::warn(message)),
            None => output::warn(message),
        }
    }

    fn cancelled(&self) -> bool {
        self.interrupted.load(Relaxed)
    }
}

fn rate(per_second: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, prefix) = units.into_iter().find(|&(scale, _)| per_second >= scale).unwrap_or((1.0, ""));
    format!("{:.1}{prefix}/s", per_second / scale)
}
