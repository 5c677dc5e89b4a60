//! Sizes of memory: how much there is, and how people write them.

mod cgroup;
mod folders;
mod slurm;
mod ulimit;

use std::{env, fs, num::NonZero, path::Path, thread};

use bytesize::ByteSize;
use sysinfo::System;

pub(crate) use self::{
    folders::{is_in_memory, temporary_folder},
    ulimit::Ulimits,
};
use super::{Error, Result};

/// What was `asked`, or else three quarters of what is available, which leaves the rest for file
/// pages and other programs. No budget may pass the address space. So many `processes` of the job divide this machine.
pub(super) fn budget(asked: Option<u64>, processes: u64) -> u64 {
    let ulimits = Ulimits::now();
    if let Some(asked) = asked {
        return ulimits.address_room().map_or(asked, |room| asked.min(room / 4 * 3));
    }
    let mut system = System::new();
    system.refresh_memory();
    let container = cgroup::room(Path::new("/"));
    let grant = slurm::grant(|name| env::var(name).ok(), processes);
    let limits = [container.map(|room| room / processes), ulimits.room(), grant];
    // On macOS, what sysinfo calls available includes the active pages of other programs. What it calls used does too.
    let available = system.available_memory().min(system.total_memory().saturating_sub(system.used_memory()));
    budget_within(available / processes, limits.into_iter().flatten().min())
}

/// The default threads of one of so many `processes` that share their cores.
pub(super) fn threads(processes: usize) -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let granted = slurm::cpus_per_task(|name| env::var(name).ok()).unwrap_or(usize::MAX);
    (cores / processes).clamp(1, granted)
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// The number on the line that starts with `name`. `max` and `unlimited` are none.
fn number_after(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

fn budget_within(available: u64, container: Option<u64>) -> u64 {
    /// For systems that do not report their memory.
    const ASSUMED: u64 = 2 << 30;
    let machine = if available == 0 { ASSUMED } else { available };
    machine.min(container.unwrap_or(u64::MAX)) / 4 * 3
}

/// A size for people to read, such as `1.5 GiB`.
pub fn format_bytes(bytes: u64) -> String {
    ByteSize(bytes).display().iec().to_string()
}

/// Reads `512M`, `8GiB` or `2GB`. A bare `K`, `M`, `G` or `T` is binary, as in `ulimit` and Docker.
///
/// # Errors
/// [`Input`](crate::ErrorKind::Input) if `text` is no size, or is zero.
pub fn parse_bytes(text: &str) -> Result<u64> {
    let text = text.trim();
    let bare_prefix = text.ends_with(['k', 'K', 'm', 'M', 'g', 'G', 't', 'T']);
    let spelled = if bare_prefix { format!("{text}iB") } else { text.to_owned() };
    match spelled.parse::<ByteSize>() {
        Ok(size) if size.0 > 0 => Ok(size.0),
        _ => Err(Error::input(format!("`{text}` is not a size of memory; write it like 512M or 8GiB"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder that stands for `/`.
    pub fn root_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        root
    }

    #[test]
    fn a_container_lowers_the_default_budget() {
        assert_eq!(budget_within(64 << 30, None), 48 << 30);
        assert_eq!(budget_within(64 << 30, Some(4 << 30)), 3 << 30);
        assert_eq!(budget_within(4 << 30, Some(64 << 30)), 3 << 30);
    }

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for (text, bytes) in [("512M", 512 << 20), ("8GiB", 8 << 30), ("1.5g", 3 << 29), ("2 GB", 2_000_000_000)] {
            assert_eq!(parse_bytes(text).unwrap(), bytes, "{text}");
        }
        for text in ["", "0", "lots", "-1G", "G"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }
}
