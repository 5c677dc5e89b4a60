//! `--mpi`, for every command that has it.

use std::sync::Arc;

use chomp_tablebase::{Cluster, Result, Settings};

use crate::{options::Machine, progress::Progress};

#[derive(clap::Args)]
pub struct Sharing {
    /// Share the work among the processes that mpirun has started
    #[arg(long, help_heading = "Machine")]
    mpi: bool,
}

/// What a command needs to run. The other processes leave when it is dropped.
pub struct Lead {
    pub settings: Settings,
    pub cluster: Option<Cluster>,
}

impl Sharing {
    /// `None` in a process that has done its share of another's command, and must print nothing.
    /// The `purpose` is every argument that the processes must have alike.
    pub fn lead(&self, purpose: &str, machine: &Machine, progress: &Arc<Progress>) -> Result<Option<Lead>> {
        if !self.mpi {
            return Ok(Some(Lead { settings: machine.settings(progress)?, cluster: None }));
        }
        let cluster = Cluster::join(purpose, &machine.unchecked_settings(progress))?;
        Ok(cluster.map(|cluster| Lead { settings: cluster.settings(), cluster: Some(cluster) }))
    }
}

/// A choice as it is typed.
pub fn spelled(choice: impl clap::ValueEnum) -> String {
    choice.to_possible_value().map_or_else(String::new, |value| value.get_name().to_owned())
}

/// Those of the `flags` that are set, each after a space.
pub fn flags<const N: usize>(flags: [(&str, bool); N]) -> String {
    flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| format!(" --{flag}")).collect()
}
