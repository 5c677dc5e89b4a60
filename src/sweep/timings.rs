//! The hook that feeds `scripts/simulate`.
//!
//! If `CHOMP_LAYER_TIMES` names a file, a sweep is planned for its threads but runs on one, and appends a line to the
//! file for each layer. The line has the nanoseconds of each tile, and with a `w` before them those of the writing that
//! would have run beside the tiles.

use std::{
    env,
    fs::File,
    io::Write,
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

use crate::run::{Error, Result, lock};

pub(super) enum Timed {
    Tile,
    Writing,
}

pub(super) struct Timings(Option<Mutex<Log>>);

struct Log {
    path: PathBuf,
    file: File,
    layer: Vec<(Timed, Duration)>,
}

impl Timings {
    pub fn if_asked() -> Result<Self> {
        let Some(path) = env::var_os("CHOMP_LAYER_TIMES").map(PathBuf::from) else { return Ok(Self(None)) };
        let file = File::options().append(true).create(true).open(&path);
        let file = file.map_err(|error| Error::file("write", &path, error))?;
        Ok(Self(Some(Mutex::new(Log { path, file, layer: Vec::new() }))))
    }

    pub fn are_kept(&self) -> bool {
        self.0.is_some()
    }

    pub fn time<T>(&self, kind: Timed, work: impl FnOnce() -> T) -> T {
        let started = self.0.as_ref().map(|log| (log, Instant::now()));
        let result = work();
        if let Some((log, started)) = started {
            lock(log).layer.push((kind, started.elapsed()));
        }
        result
    }

    pub fn end_layer(&self) -> Result<()> {
        let Some(log) = &self.0 else { return Ok(()) };
        let Log { path, file, layer } = &mut *lock(log);
        let entry = |(kind, time): (Timed, Duration)| match kind {
            Timed::Tile => format!("{} ", time.as_nanos()),
            Timed::Writing => format!("w{} ", time.as_nanos()),
        };
        let line = String::from_iter(layer.drain(..).map(entry)) + "\n";
        file.write_all(line.as_bytes()).map_err(|error| Error::file("write", path, error))
    }
}
