use std::{
    fmt::{self, Display},
    io,
    panic::AssertUnwindSafe,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::wording::{format_need, format_room};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its message is one line, with control characters escaped, and names no remedy that
/// belongs to one program: a caller words its own from the [`Cause`].
///
/// ```
/// use chomp_tablebase::{Cause, ErrorKind, Table};
///
/// let error = Table::open("missing.chomp").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::File);
/// assert!(matches!(error.known_cause(), Some(Cause::Io { path, .. }) if path.ends_with("missing.chomp")));
/// assert!(std::error::Error::source(&error).is_some_and(|source| source.is::<std::io::Error>()));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    cause: Option<Cause>,
    /// Never changed, so no panic can leave it half made.
    source: Option<Arc<AssertUnwindSafe<io::Error>>>,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file is missing, unreadable, unwritable, in use or in the way.
    File,
    /// A file is no table, is damaged, has a newer format, or failed a check.
    Damaged,
    /// A board, position or option is malformed.
    Input,
    /// The question is valid, but the table does not hold its answer.
    NotCovered,
    /// The job is valid, but over a limit of size, memory or disk.
    Limit,
    /// The [`Observer`](crate::Observer) asked to stop.
    Interrupted,
}

/// The facts of an [`Error`] that a caller can act on. Boards, values and engines are given as they are written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Cause {
    /// The system could not read or write `path`. The error's source says why.
    #[non_exhaustive]
    Io { path: PathBuf },
    /// `path` is there already, and may not be replaced.
    #[non_exhaustive]
    Exists { path: PathBuf },
    /// `path` does not start as a table does.
    #[non_exhaustive]
    NotATable { path: PathBuf },
    /// The table `path` is still being written, or its run was stopped.
    #[non_exhaustive]
    Unfinished { path: PathBuf },
    /// The table `path` fails a checksum or a check.
    #[non_exhaustive]
    Damaged { path: PathBuf },
    /// The work file `path` is not from this job.
    #[non_exhaustive]
    OtherWorkFile { path: PathBuf },
    /// The job has `needed` bytes of memory or more, and may take `budget`.
    #[non_exhaustive]
    Memory { needed: u64, budget: u64 },
    /// The job has `needed` bytes to write in `folder`, where only `free` fit.
    #[non_exhaustive]
    Disk { folder: PathBuf, needed: u64, free: u64 },
    /// The answer is in a table of `board` with these `values`.
    #[non_exhaustive]
    NeedsTable { board: String, values: String },
    /// The table to go on from was made by another `engine`.
    #[non_exhaustive]
    OtherEngine { engine: String },
    /// The proof is too large, but would fit if it stopped after `depth` plies.
    #[non_exhaustive]
    ProofSize { depth: usize },
    /// A table's answers contradict one another.
    #[non_exhaustive]
    Contradiction,
    /// The crate was built without its `mpi` feature.
    #[non_exhaustive]
    NoMpi,
}

impl Error {
    /// An error of the given class.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), cause: None, source: None }))
    }

    /// The failure to `action` a file, as in "cannot write out.csv". A full disk is a [limit](ErrorKind::Limit).
    ///
    /// ```
    /// # use chomp_tablebase::{Error, ErrorKind};
    /// let error = Error::file("write", "out.csv".as_ref(), std::io::ErrorKind::StorageFull.into());
    /// assert_eq!(error.kind(), ErrorKind::Limit);
    /// ```
    pub fn file(action: &str, path: &Path, source: io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, OutOfMemory, QuotaExceeded, StorageFull};
        let message = format!("cannot {action} {}: {source}", path.display());
        let mut error = match source.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Self::limit(format!("{message}; make room, then try again")),
            OutOfMemory => Self::limit(message),
            _ => Self::new(ErrorKind::File, message),
        };
        error.0.source = Some(Arc::new(AssertUnwindSafe(source)));
        error.because(Cause::Io { path: path.to_owned() })
    }

    /// The refusal to replace `path`.
    ///
    /// ```
    /// assert_eq!(chomp_tablebase::Error::exists("out.csv".as_ref()).to_string(), "out.csv already exists");
    /// ```
    pub fn exists(path: &Path) -> Self {
        Self::new(ErrorKind::File, format!("{} already exists", path.display()))
            .because(Cause::Exists { path: path.to_owned() })
    }

    /// The same error, with where it arose before its message.
    ///
    /// ```
    /// let error = "0x3".parse::<chomp_tablebase::Shape>().unwrap_err().context("line 7");
    /// assert!(error.to_string().starts_with("line 7: the board 0x3 is empty"));
    /// ```
    #[must_use]
    pub fn context(mut self, place: impl Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Its facts, unless the message says all that there is.
    pub fn known_cause(&self) -> Option<&Cause> {
        self.0.cause.as_ref()
    }

    pub(crate) fn because(mut self, cause: Cause) -> Self {
        self.0.cause = Some(cause);
        self
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn not_covered(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotCovered, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn damaged(path: &Path, why: impl Display) -> Self {
        Self::new(ErrorKind::Damaged, format!("{} is damaged: {why}", path.display()))
            .because(Cause::Damaged { path: path.to_owned() })
    }

    /// The refusal of a `job` that a budget of `needed` would let run. The greatest number stands for any that is greater.
    pub(crate) fn memory(job: impl Display, needed: u64, budget: u64) -> Self {
        if needed == u64::MAX {
            return Self::limit(format!("{job} needs more memory than any machine can address"))
                .because(Cause::Memory { needed, budget });
        }
        let needs = format_need(needed);
        let has = format_room(budget);
        Self::limit(format!("{job} needs {needs} of memory, and the budget is {has}"))
            .because(Cause::Memory { needed, budget })
    }

    /// The refusal of a job that has `needed` so much already. What more it needs is not known, so it gives no figure.
    pub(crate) fn outgrown(why: impl Display, needed: u64, budget: u64) -> Self {
        Self::limit(format!("{why}, and the budget is {}", format_room(budget)))
            .because(Cause::Memory { needed, budget })
    }

    pub(crate) fn memory_with_files(job: impl Display, folder: &Path, needed: u64, budget: u64) -> Self {
        let mut error = Self::memory(job, needed, budget);
        let name = folder.display();
        error.0.message += &format!("; its files count, since {name} is in memory: put the output or TMPDIR on a disk");
        error
    }

    pub(crate) fn disk(job: impl Display, folder: &Path, needed: u64, free: u64) -> Self {
        let needs = format_need(needed);
        let has = format_room(free);
        let name = folder.display();
        let message = format!("{job} needs about {needs} of disk in {name}, and {has} is free");
        Self::limit(message + "; make room, or write elsewhere").because(Cause::Disk {
            folder: folder.to_owned(),
            needed,
            free,
        })
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape_controls(&self.0.message))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.0.source.as_ref()?.0)
    }
}

/// `text` with an escape for each character that could command a terminal, or reorder what it shows.
fn escape_controls(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            true => plain.extend(c.escape_default()),
            false => plain.push(c),
        }
    }
    plain
}
