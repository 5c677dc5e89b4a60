//! The names of a table's files.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Where the table for `output` is built: beside the file that it names, through any links.
pub fn work_path(output: &Path) -> PathBuf {
    with_ending(&link_target(output), ".work")
}

/// Where a work file in an older format waits, and is read, until the table that takes its place is finished.
pub(super) fn aside_path(work_path: &Path) -> PathBuf {
    with_ending(work_path, ".migrating")
}

pub(super) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The end of the chain of links at `path`, which need not exist.
pub(super) fn link_target(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&target) else { break };
        target.pop();
        target.push(next);
    }
    target
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
