//! The observer of every job. Workers only count and read a flag; one thread of its own does the rest.

use std::{
    sync::{
        Arc, Once,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use chomp_tablebase::{Error, ErrorKind, Observer, Result};

use crate::{
    output,
    screen::{Outer, Stage, screen},
    signals,
};

const TICK: Duration = Duration::from_millis(100);
/// After a signal, how long a command has to stop by itself. Work files survive a stop at any moment.
const GRACE: Duration = Duration::from_millis(1500);

pub struct Progress {
    quiet: bool,
    done: AtomicU64,
    resumable: AtomicBool,
}

impl Progress {
    /// Also takes over the signals that would end the program without a word.
    pub fn start(quiet: bool) -> Arc<Self> {
        let progress = Arc::new(Self { quiet, done: AtomicU64::new(0), resumable: AtomicBool::new(false) });
        let watched = progress.clone();
        if thread::Builder::new().spawn(move || watched.tick()).is_ok() {
            signals::take_over();
        }
        progress
    }

    fn tick(&self) {
        while !signals::received() {
            thread::sleep(TICK);
            screen().draw(self.done.load(Relaxed));
        }
        thread::sleep(GRACE);
        self.exit_interrupted()
    }

    /// Whether the command is keeping a checkpoint, so that Ctrl-C says how to resume.
    pub fn set_resumable(&self, resumable: bool) {
        self.resumable.store(resumable, Relaxed);
    }

    /// Fails once a signal has asked the command to stop.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.cancelled() { Err(Error::new(ErrorKind::Interrupted, "interrupted")) } else { Ok(()) }
    }

    /// Says, once, that a signal stopped the command, and ends the program.
    pub fn exit_interrupted(&self) -> ! {
        static REPORT: Once = Once::new();
        let remedy = if self.resumable.load(Relaxed) { "; run the same command again to resume" } else { "" };
        REPORT.call_once(|| output::warn(format_args!("interrupted{remedy}")));
        signals::exit()
    }

    /// Ends the stage, and takes its bar off the screen.
    pub fn clear(&self) {
        let mut screen = screen();
        screen.stage = None;
        screen.outer = None;
        screen.draw(0);
    }

    /// Begins [`Outer`] work, which shows unless a long stage within it does.
    pub fn begin_outer(&self, name: &str, total: u64) {
        let stage = Stage { name: name.to_owned(), total, started: Instant::now() };
        screen().outer = (!self.quiet).then_some(Outer { stage, finished: 0, current: None });
    }

    /// Ends any stage, and notes that this much of a batch is done.
    pub fn show_outer(&self, units: u64) {
        let mut screen = screen();
        screen.stage = None;
        screen.outer.iter_mut().for_each(|outer| outer.current = Some(units));
    }

    /// Ends a batch of this many units.
    pub fn rest_outer(&self, units: u64) {
        if let Some(outer) = &mut screen().outer {
            outer.finished += units;
            outer.current = None;
        }
    }
}

impl Observer for Progress {
    fn begin(&self, stage: &str, total: u64) {
        let mut screen = screen();
        screen.stage = (!self.quiet).then(|| Stage { name: output::plain(stage), total, started: Instant::now() });
        self.done.store(0, Relaxed);
    }

    fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
    }

    fn notice(&self, message: &str) {
        if !self.quiet {
            output::warn(message);
        }
    }

    fn cancelled(&self) -> bool {
        signals::received()
    }
}
