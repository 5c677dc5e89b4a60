//! Tables that are no file, for the fuzzers and for tests that damage many copies.

use std::path::Path;

use super::Table;
use crate::{
    run::{Result, Run},
    table::Container,
};

/// Opens the bytes of a table file, on the workers of `run`. Errors call it `name`.
pub fn open_bytes(bytes: Vec<u8>, name: &str, run: &Run) -> Result<Table> {
    Table::new(Container::from_bytes(bytes, Path::new(name))?, run.clone())
}
