use std::{fmt::Display, io, path::Path};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with a message that names its cause and, where there is one, the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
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

impl Error {
    /// An error of the given class.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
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

    pub(crate) fn damaged(path: &Path, cause: impl Display) -> Self {
        let remedy = "restore it from a copy, or generate it again with --force";
        Self::new(ErrorKind::Damaged, format!("{} is damaged: {cause}; {remedy}", path.display()))
    }

    /// `action` completes "cannot …", as in `Error::io("read", path, &error)`.
    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, OutOfMemory, QuotaExceeded, StorageFull};
        let message = format!("cannot {action} {}: {error}", path.display());
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => {
                Self::limit(format!("{message}; make room, then run the same command again"))
            }
            OutOfMemory => Self::limit(message),
            _ => Self::new(ErrorKind::File, message),
        }
    }
}
