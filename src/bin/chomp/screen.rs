//! The current stage of work on standard error: a bar where one can be drawn, and otherwise a line now and then.

use std::{
    io::{self, IsTerminal, Write},
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// How long the program may be silent before it draws a bar, or prints a line to a dumb terminal, or to a log.
const PATIENCE: [Duration; 3] = [Duration::from_millis(300), Duration::from_secs(2), Duration::from_secs(10)];

pub struct Screen {
    pub stage: Option<Stage>,
    pub outer: Option<Outer>,
    bar: Option<ProgressBar>,
    /// It outlasts a stage, so that work made of many short ones shows too.
    silent_since: Instant,
}

pub struct Stage {
    pub name: String,
    /// 0 if it is not known.
    pub total: u64,
    pub started: Instant,
}

/// Work in batches, each of which may have stages of its own. Between batches it waits for input, and is not shown.
pub struct Outer {
    pub stage: Stage,
    /// The units of the batches that are over.
    pub finished: u64,
    /// The units done of the batch in hand.
    pub current: Option<u64>,
}

pub fn screen() -> MutexGuard<'static, Screen> {
    static SCREEN: LazyLock<Mutex<Screen>> =
        LazyLock::new(|| Mutex::new(Screen { stage: None, outer: None, bar: None, silent_since: Instant::now() }));
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Screen {
    /// Takes the bar away for a moment, so that something else can be printed.
    pub fn make_way(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
        self.silent_since = Instant::now();
    }

    /// Shows that `done` units of the stage are done, if that is due.
    pub fn draw(&mut self, done: u64) {
        let outer = self.outer.as_ref().and_then(|it| Some((&it.stage, it.finished + it.current?)));
        let inner = self.stage.as_ref().filter(|stage| outer.is_none() || stage.started.elapsed() > PATIENCE[1]);
        let mut stages = inner.map(|stage| (stage, done)).into_iter().chain(outer);
        let Some((stage, done)) = stages.find(|(stage, done)| stage.total == 0 || *done < stage.total) else {
            return drop(self.bar.take().inspect(|bar| bar.finish_and_clear()));
        };
        let has_bar = !ProgressDrawTarget::stderr().is_hidden();
        if self.silent_since.elapsed() < PATIENCE[usize::from(!has_bar) + usize::from(!io::stderr().is_terminal())] {
            return;
        }
        if !has_bar {
            let _ = writeln!(io::stderr(), "{}: {}", stage.name, stage.status(done));
            return self.make_way();
        }
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(0));
        let template = if stage.total == 0 { "{prefix}: {msg}" } else { "{prefix} {wide_bar} {msg}" };
        bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.update(|state| {
            state.set_len(stage.total);
            state.set_pos(done);
        });
        bar.set_prefix(stage.name.clone());
        bar.set_message(stage.status(done));
    }
}

impl Stage {
    /// `40%, 1.2M/s, 3 minutes left`.
    fn status(&self, done: u64) -> String {
        let per_second = done as f64 / self.started.elapsed().as_secs_f64().max(1e-3);
        let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
        let (scale, prefix) = units.into_iter().find(|&(scale, _)| per_second >= scale).unwrap_or((1.0, ""));
        let rate = format!("{:.1}{prefix}/s", per_second / scale);
        if self.total == 0 {
            return format!("{} done, {rate}, an unknown time left", HumanCount(done));
        }
        let left = Duration::try_from_secs_f64((self.total - done) as f64 / per_second);
        let left = left.map_or("an unknown time".to_owned(), |left| HumanDuration(left).to_string());
        format!("{}%, {rate}, {left} left", u128::from(done) * 100 / u128::from(self.total))
    }
}
