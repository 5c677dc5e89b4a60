//! How much memory and how many cores a job may take by default.

mod cgroup;
mod folders;
mod slurm;
mod system_files;
mod ulimit;

use std::{env, num::NonZero, path::Path, thread};

use sysinfo::System;

pub(crate) use self::{
    folders::{is_in_memory, temporary_folder},
    ulimit::Ulimits,
};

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

fn budget_within(available: u64, container: Option<u64>) -> u64 {
    /// For systems that do not report their memory.
    const ASSUMED: u64 = 2 << 30;
    let machine = if available == 0 { ASSUMED } else { available };
    machine.min(container.unwrap_or(u64::MAX)) / 4 * 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_container_lowers_the_default_budget() {
        assert_eq!(budget_within(64 << 30, None), 48 << 30);
        assert_eq!(budget_within(64 << 30, Some(4 << 30)), 3 << 30);
        assert_eq!(budget_within(4 << 30, Some(64 << 30)), 3 << 30);
    }
}
