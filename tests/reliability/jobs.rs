//! One table of each kind, in two sizes, and ways to stop a run half done.

use std::{
    fs,
    os::unix::fs::FileExt,
    path::Path,
    sync::{Arc, Mutex},
};

use chomp_tablebase::{Cpu, Engine, ErrorKind, Generator, Layout, Observer, Result, Settings, Source, Table, Values};

use crate::{
    common::Desk,
    image::{FRAME_BYTES, HEADER_BYTES},
};

pub const DENSE_BLOCK_BYTES: usize = FRAME_BYTES + 65_536;

/// The name of every job's table, of its work file, and of the claim on that.
pub const TABLE: &str = "t.chomp";
pub const WORK: &str = "t.chomp.work";
pub const CLAIM: &str = "t.chomp.work.claim";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    pub board: &'static str,
    pub engine: Engine,
    pub values: Values,
    pub layout: Layout,
    pub max_value: Option<u32>,
}

pub const COMPRESSED: Job =
    Job { board: "4x7", engine: Engine::Sieve, values: Values::Outcome, layout: Layout::Compressed, max_value: None };
pub const DENSE: Job = Job { layout: Layout::Dense, ..COMPRESSED };
pub const DEPTH: Job = Job { values: Values::Depth, ..COMPRESSED };
pub const GRUNDY: Job = Job { values: Values::Grundy, ..COMPRESSED };
pub const THREE_ROWS: Job = Job { board: "3x12", engine: Engine::ThreeRows, ..COMPRESSED };
pub const TAILS: Job = Job { board: "4x7", engine: Engine::Tails, ..COMPRESSED };
pub const TAIL_VALUES: Job = Job { board: "3x7", values: Values::Grundy, max_value: Some(2), ..TAILS };
pub const BOX: Job = Job { board: "3x5x2", engine: Engine::Box, ..COMPRESSED };
pub const CELLS: Job = Job { board: "15cells", engine: Engine::Cells, ..COMPRESSED };
pub const CELLS_GRUNDY: Job = Job { values: Values::Grundy, ..CELLS };

/// A few hundred bytes each.
pub const TINY: &[Job] = &[COMPRESSED, DENSE, DEPTH, GRUNDY, THREE_ROWS, TAILS, TAIL_VALUES, BOX, CELLS, CELLS_GRUNDY];
/// Each is written in several steps. The two compressed boards come by their carries differently.
pub const LONG: &[Job] = &[
    COMPRESSED.on("13x14"),
    COMPRESSED.on("4x170"),
    DENSE.on("6x48"),
    DEPTH.on("11x12"),
    GRUNDY.on("11x11"),
    THREE_ROWS.on("3x8000"),
    TAILS.on("4x66"),
    Job { max_value: None, ..TAIL_VALUES.on("3x30") },
    BOX.on("3x15x3"),
    CELLS.on("62cells"),
    CELLS_GRUNDY.on("48cells"),
];

impl Job {
    pub const fn on(self, board: &'static str) -> Self {
        Self { board, ..self }
    }

    pub fn generator(self) -> Generator {
        let source = Source::open(self.board, &Settings::new()).unwrap();
        let generator = source.generator().engine(self.engine).values(self.values).layout(self.layout);
        self.max_value.into_iter().fold(generator, Generator::max_value)
    }

    pub fn command(self) -> String {
        let Self { board, engine, values, layout, max_value } = self;
        let greatest = max_value.map(|value| format!(" --max-value {value}")).unwrap_or_default();
        format!("generate {board} -o {TABLE} --engine {engine} --values {values} --layout {layout}{greatest}")
    }

    /// The file that an undisturbed run writes.
    pub fn bytes(self) -> Vec<u8> {
        static MADE: Mutex<Vec<(Job, Vec<u8>)>> = Mutex::new(Vec::new());
        if let Some((_, bytes)) = MADE.lock().unwrap().iter().find(|(job, _)| *job == self) {
            return bytes.clone();
        }
        let desk = Desk::new();
        self.generator().write(desk.path(TABLE)).unwrap();
        MADE.lock().unwrap().push((self, desk.read(TABLE)));
        desk.read(TABLE)
    }

    /// About the bytes of whole blocks in a `work` file. That of a dense table has its full size from the start.
    pub fn written_bytes(self, work: &Path) -> u64 {
        if self.layout == Layout::Compressed {
            return size(work);
        }
        let Ok(file) = fs::File::open(work) else { return 0 };
        let has_frame = |&start: &u64| {
            let mut length = [0; 8];
            file.read_exact_at(&mut length, start + 8).is_ok() && length != [0; 8]
        };
        (HEADER_BYTES as u64..size(work)).step_by(DENSE_BLOCK_BYTES).filter(has_frame).count() as u64
            * DENSE_BLOCK_BYTES as u64
    }

    /// Cancels a run once its work file holds this share of the table. With one thread, no other
    /// worker can finish meanwhile.
    pub fn stop_at(self, desk: &Desk, percent: u64) {
        let (work, enough) = (desk.path(WORK), self.bytes().len() as u64 * percent / 100);
        // No run that resumes has these settings, and none of them may matter.
        let settings = Settings::new()
            .threads(1)
            .cpu(Cpu::Portable)
            .memory(10 << 20)
            .observer(Watcher::new(move || self.written_bytes(&work) >= enough));
        let error = self.generator().settings(settings).write(desk.path(TABLE)).expect_err(self.board);
        assert_eq!(error.kind(), ErrorKind::Interrupted, "{self:?}: {error}");
        assert!(desk.path(WORK).exists() && !desk.path(TABLE).exists(), "{self:?}");
    }

    /// Checks that the desk holds the table of an undisturbed run, and no work file.
    #[track_caller]
    pub fn assert_done(self, desk: &Desk) {
        assert!(desk.read(TABLE) == self.bytes(), "{self:?} differs from an undisturbed run");
        assert!(!desk.path(WORK).exists() && !desk.path(CLAIM).exists(), "{self:?} left its work file");
    }
}

/// The size of a file, or 0 if there is none.
pub fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |found| found.len())
}

/// Opens a table's bytes under the name `TABLE`.
pub fn open(bytes: Vec<u8>) -> Result<Table> {
    Table::from_bytes(bytes, TABLE, &Settings::new().threads(2).memory(64 << 20))
}

/// An observer that keeps a run's notices, and asks a closure whether to cancel.
pub struct Watcher<Cancel> {
    cancel: Cancel,
    notices: Mutex<Vec<String>>,
}

impl<Cancel: Fn() -> bool + Send + Sync> Watcher<Cancel> {
    pub fn new(cancel: Cancel) -> Arc<Self> {
        Arc::new(Self { cancel, notices: Mutex::default() })
    }

    pub fn notices(&self) -> String {
        self.notices.lock().unwrap().join("\n")
    }
}

impl<Cancel: Fn() -> bool + Send + Sync> Observer for Watcher<Cancel> {
    fn notice(&self, message: &str) {
        self.notices.lock().unwrap().push(message.to_owned());
    }

    fn cancelled(&self) -> bool {
        (self.cancel)()
    }
}
