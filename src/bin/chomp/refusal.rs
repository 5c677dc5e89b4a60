//! The binary's own errors, in the library's kinds, which decide the exit code.

use std::{io, path::Path};

use chomp_tablebase::{Error, ErrorKind};

pub fn input(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, message)
}

pub fn not_covered(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::NotCovered, message)
}

pub fn limit(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Limit, message)
}

/// `action` completes "cannot …", as in `io("read", path, &error)`.
pub fn io(action: &str, path: &Path, error: &io::Error) -> Error {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let message = format!("cannot {action} {}: {error}", path.display());
    match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => {
            limit(format!("{message}; make room, then run the same command again"))
        }
        _ => Error::new(ErrorKind::File, message),
    }
}
