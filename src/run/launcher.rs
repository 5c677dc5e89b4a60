//! What a launcher of processes, such as `mpirun` or `srun`, says that it has started.

use super::{Error, Result};

/// The innermost launcher comes first: `mpirun` starts its own helpers with `srun`, whose count is then of those.
/// `SLURM_NTASKS` is not here, since it counts what a job may start.
const TASK_COUNTS: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];

/// Refuses a world of so many `processes` if more or fewer were started. Each world would run the whole job on one
/// output. `variable` reads the environment.
pub(crate) fn require_one_world(processes: usize, variable: impl Fn(&str) -> Option<String>) -> Result<()> {
    let count = |name| Some((name, variable(name)?.trim().parse::<usize>().ok()?));
    match TASK_COUNTS.into_iter().find_map(count) {
        Some((name, tasks)) if tasks != processes => Err(Error::input(format!(
            "the launcher started {tasks} tasks, by {name}, but MPI has joined {processes}; \
             use the mpirun of the MPI that chomp was built with, or srun with --mpi=pmix"
        ))),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_launcher_must_have_started_the_whole_world() {
        let cases = [
            ("", 1, true),
            ("SLURM_NTASKS=4", 1, true),
            ("SLURM_STEP_NUM_TASKS=4", 4, true),
            ("SLURM_STEP_NUM_TASKS=4", 1, false),
            ("PMI_SIZE=2", 1, false),
            ("OMPI_COMM_WORLD_SIZE=2", 1, false),
            ("SLURM_STEP_NUM_TASKS=2 OMPI_COMM_WORLD_SIZE=8", 8, true),
        ];
        for (variables, processes, is_allowed) in cases {
            let variable = |name: &str| {
                variables.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=').map(str::to_owned))
            };
            assert_eq!(require_one_world(processes, variable).is_ok(), is_allowed, "{variables}");
        }
    }
}
