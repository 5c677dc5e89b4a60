//! An output file that appears only when it is whole.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use chomp_tablebase::{Error, ErrorKind, Result, Table};
use tempfile::NamedTempFile;

use crate::signals;

/// A name that may be written to.
pub struct Destination {
    path: PathBuf,
    force: bool,
}

impl Destination {
    /// Checks `path` now, so that no long solve ends in a refusal. Even `force` spares the `source`.
    pub fn new(path: &Path, force: bool, source: Option<&Table>) -> Result<Self> {
        let destination = Self { path: path.to_owned(), force };
        if source.is_some_and(|table| same_file::is_same_file(table.path(), path).unwrap_or(false)) {
            return Err(destination.refusal("is the table being read; choose another output"));
        }
        destination.check()?;
        destination.draft().map(|_| destination)
    }

    /// Lets `fill` write a draft beside the destination, which takes its name only if all went well.
    pub fn write<T>(&self, fill: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
        let mut draft = self.draft()?;
        let _removal = signals::remove_on_exit(draft.path());
        let result = fill(draft.as_file_mut())?;
        draft.as_file().sync_all().map_err(|error| self.failure(error))?;
        let named = if self.force { draft.persist(&self.path) } else { draft.persist_noclobber(&self.path) };
        match named {
            Ok(_) => Ok(result),
            Err(failed) => self.check().and(Err(self.failure(failed.error))),
        }
    }

    pub fn failure(&self, error: io::Error) -> Error {
        Error::file("write", &self.path, error)
    }

    fn check(&self) -> Result<()> {
        let names_folder = self.path.to_string_lossy().ends_with(std::path::is_separator);
        if names_folder || fs::metadata(&self.path).is_ok_and(|found| !found.is_file()) {
            Err(self.refusal("is not a regular file; name a file to write"))
        } else if !self.force && fs::symlink_metadata(&self.path).is_ok() {
            Err(Error::exists(&self.path))
        } else {
            Ok(())
        }
    }

    fn draft(&self) -> Result<NamedTempFile> {
        // Made here and not by `tempfile`, whose files only their owner may read.
        let create = |path: &Path| File::create_new(path);
        let draft = tempfile::Builder::new().prefix(".chomp-").suffix(".part").make_in(folder(&self.path), create);
        draft.map_err(|error| self.failure(error))
    }

    fn refusal(&self, why: &str) -> Error {
        Error::new(ErrorKind::File, format!("{} {why}", self.path.display()))
    }
}

/// Where a file of this `path` lies.
pub fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}
