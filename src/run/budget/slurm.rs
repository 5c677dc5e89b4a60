//! What Slurm has granted. Many clusters enforce its memory by killing the job, and set no other limit.

use bytesize::ByteSize;

/// Not every cluster hides the other cores from a task. `variable` reads the environment.
pub(super) fn cpus_per_task(variable: impl Fn(&str) -> Option<String>) -> Option<usize> {
    variable("SLURM_CPUS_PER_TASK")?.trim().parse().ok().filter(|&cpus| cpus > 0)
}

/// The memory for one of so many `processes` on this node. `variable` reads the environment.
pub(super) fn grant(variable: impl Fn(&str) -> Option<String>, processes: u64) -> Option<u64> {
    let number = |name| variable(name)?.trim().parse::<u64>().ok().filter(|&number| number > 0);
    // A bare number is in MiB, units are binary, and 0 grants the whole node.
    let size = |name| {
        let text = variable(name)?;
        let text = text.trim();
        let suffix = match text.chars().last()? {
            '0'..='9' => "MiB",
            'B' | 'b' => "",
            _ => "iB",
        };
        format!("{text}{suffix}").parse().ok().map(|ByteSize(bytes)| bytes).filter(|&bytes| bytes > 0)
    };
    let of_node = number("SLURM_CPUS_ON_NODE").map(|cpus| (cpus / processes).max(1));
    let cpus = number("SLURM_CPUS_PER_TASK").into_iter().chain(of_node).min().unwrap_or(1);
    let by_cpus = size("SLURM_MEM_PER_CPU").map(|each| each.saturating_mul(cpus));
    size("SLURM_MEM_PER_NODE").map(|all| all / processes).into_iter().chain(by_cpus).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grant_is_for_the_node_or_for_each_cpu() {
        let cases = [
            ("", None),
            ("MEM_PER_NODE=4000", Some(4000)),
            ("MEM_PER_NODE=2G", Some(2048)),
            ("MEM_PER_NODE=0", None),
            ("MEM_PER_NODE=lots MEM_PER_CPU=-1", None),
            ("MEM_PER_CPU=500", Some(500)),
            ("MEM_PER_CPU=500 CPUS_ON_NODE=8", Some(4000)),
            ("MEM_PER_CPU=500 CPUS_ON_NODE=8 CPUS_PER_TASK=2", Some(1000)),
            ("MEM_PER_CPU=500 CPUS_ON_NODE=8 MEM_PER_NODE=3000", Some(3000)),
        ];
        for (variables, mebibytes) in cases {
            let variable = |name: &str| {
                let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
                pairs.find(|(short, _)| name == format!("SLURM_{short}")).map(|(_, value)| value.to_owned())
            };
            assert_eq!(grant(variable, 1), mebibytes.map(|mebibytes: u64| mebibytes << 20), "{variables}");
            let is_own = variables.contains("PER_TASK") || variables == "MEM_PER_CPU=500";
            assert_eq!(grant(variable, 2), grant(variable, 1).map(|all| if is_own { all } else { all / 2 }));
        }
    }
}
