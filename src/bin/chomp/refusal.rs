//! The binary's own errors, in the library's kinds, which decide the exit code.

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
