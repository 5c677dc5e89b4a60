//! What clusters impose: a limit on the address space, Slurm's grant, and file systems that lack a call.

use std::sync::{Arc, OnceLock};

use chomp_tablebase::Settings;

use crate::{
    common::{Desk, Ran},
    jobs::{COMPRESSED, DEPTH, LONG, TABLE, WORK, Watcher, size},
};

/// Runs with every use of a system `call` failing with `error`.
fn with_failing(desk: &Desk, call: &str, error: &str, args: &str) -> Ran {
    let strace = format!("exec strace -f -o trace -e trace={call} -e inject={call}:error={error}");
    let ran = Ran::of(desk.command_in_shell(&strace, args), "");
    let trace = std::fs::read_to_string(desk.path("trace")).unwrap_or_default();
    assert!(trace.contains("INJECTED"), "strace is missing, or {call} was never called: {ran:?}");
    ran
}

#[test]
#[ignore = "needs `strace`"]
fn a_run_goes_on_where_files_cannot_be_locked() {
    for error in ["ENOSYS", "ENOLCK", "EOPNOTSUPP"] {
        let desk = Desk::new();
        let ran = with_failing(&desk, "flock", error, &COMPRESSED.command());
        assert_eq!(ran.code, Some(0), "{ran:?}");
        COMPRESSED.assert_done(&desk);
    }
}

#[test]
#[ignore = "needs `strace`"]
fn a_second_run_is_refused_where_files_cannot_be_locked() {
    let desk = Arc::new(Desk::new());
    let second = Arc::new(OnceLock::new());
    let intrude = {
        let desk = desk.clone();
        let second = second.clone();
        let strace = "exec strace -f -o trace -e trace=flock -e inject=flock:error=ENOLCK";
        let args = format!("{} --force", COMPRESSED.command());
        move || {
            if size(&desk.path(WORK)) > 0 {
                second.get_or_init(|| Ran::of(desk.command_in_shell(strace, &args), ""));
            }
            false
        }
    };
    LONG[0].generator().settings(Settings::new().observer(Watcher::new(intrude))).write(desk.path(TABLE)).unwrap();
    let ran = second.get().unwrap();
    assert!(ran.code == Some(1) && ran.stderr.contains("another run is writing"), "{ran:?}");
    LONG[0].assert_done(&desk);
}

#[test]
#[ignore = "needs `strace`"]
fn scratch_space_is_written_where_it_cannot_be_reserved() {
    let (job, desk) = (DEPTH.on("13x13"), Desk::new());
    let args = format!("{} --threads 1 --memory 7M", job.command());
    let full = with_failing(&desk, "fallocate", "ENOSPC", &args);
    assert!(full.code == Some(3) && full.stderr.contains("make room"), "{full:?}");
    let ran = with_failing(&desk, "fallocate", "EOPNOTSUPP", &args);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    job.assert_done(&desk);
}

#[test]
fn a_limit_on_the_address_space_is_kept_or_refused() {
    // The program counts towards the limit too.
    let program = size(env!("CARGO_BIN_EXE_chomp").as_ref()) >> 10;
    let jobs = LONG.iter().copied().chain([DEPTH.on("13x13")]);
    for (job, threads) in jobs.zip([1, 64].into_iter().cycle()) {
        let [generate, verify] = [format!("{} --force", job.command()), format!("verify {TABLE} --full")];
        for args in [generate, verify].iter().take(if job.board == "13x13" { 1 } else { 2 }) {
            let desk = Desk::new();
            desk.write(TABLE, job.bytes());
            let codes = [4_000, 14_000, 34_000, 170_000].map(|room| {
                let shell = format!("ulimit -v {} && exec", program + room);
                Ran::of(desk.command_in_shell(&shell, &format!("{args} --threads {threads}")), "").code
            });
            assert!(codes.iter().all(|code| matches!(code, Some(0 | 3))) && codes[3] == Some(0), "{args}: {codes:?}");
            job.assert_done(&desk);
        }
    }
}

#[test]
fn the_default_threads_are_within_what_slurm_grants() {
    let memory = |variables: &str, threads: &str| {
        let args = format!("generate 16x16 --dry-run --json --memory 1G {threads}");
        let ran = Ran::of(Desk::new().command_in_shell(&format!("exec env {variables}"), &args), "");
        serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["memory_bytes"].as_u64().unwrap()
    };
    // Each thread has memory of its own.
    let one = memory("", "--threads 1");
    assert_eq!(memory("SLURM_CPUS_PER_TASK=1", ""), one);
    assert!(memory("SLURM_CPUS_PER_TASK=1", "--threads 2") > one);
}

#[test]
fn a_box_is_not_ranked_past_the_budget() {
    let cases = [
        ("ulimit -v 300000", "generate 2x2x2x2x2x2x2"),
        ("ulimit -d 100000", "probe 2x2x2000"),
        ("ulimit -d 100000", "probe 2x2x2000 --values depth"),
        ("ulimit -d 100000", "openings 2x2x2000"),
        ("ulimit -d 100000", "explain 2x2x2000"),
        ("ulimit -d 30000", "probe 2x2x2000 --memory 20M"),
    ];
    for (limit, args) in cases {
        let ran = Ran::of(Desk::new().command_in_shell(&format!("{limit} && exec"), args), "");
        assert!(ran.code == Some(3) && ran.stderr.contains("memory for its ranks"), "{args}: {ran:?}");
    }
    let ran =
        Ran::of(Desk::new().command_in_shell("ulimit -d 100000 && exec", "generate 2x2x2000 --dry-run --json"), "");
    assert!(ran.code == Some(0) && ran.stdout.contains(r#""fits":false"#), "{ran:?}");
}

#[test]
#[ignore = "needs a tmpfs at /dev/shm"]
fn files_in_a_tmpfs_count_as_memory() {
    let desk = Desk::new();
    let folder = tempfile::tempdir_in("/dev/shm").unwrap();
    let name = folder.path().display();
    let run = |args: &str| Ran::of(desk.command_in_shell(&format!("exec env TMPDIR={name}"), args), "");
    desk.write(TABLE, DEPTH.on("13x13").bytes());
    let too_large = [
        "openings 18x18 --memory 40M".to_owned(),
        format!("verify {TABLE} --full --memory 7M"),
        format!("generate 17x17 --layout dense --memory 200M -o {name}/{TABLE}"),
    ];
    for args in too_large {
        let ran = run(&args);
        assert!(ran.code == Some(3) && ran.stderr.contains(&format!("{name} is in memory")), "{args}: {ran:?}");
        let estimate = run(&format!("{args} --dry-run --json")).stdout;
        assert!(estimate.contains(r#""disk_bytes":0,"fits":false"#), "{args}: {estimate}");
    }
    assert!(run("layers 13x13 --memory 7M").stderr.contains("is in memory"));
    assert_eq!(run(&format!("generate 12x12 --memory 40M -o {name}/{TABLE}")).code, Some(0));
}

#[test]
fn the_default_budget_is_within_what_slurm_grants() {
    for variables in ["SLURM_MEM_PER_NODE=64", "SLURM_MEM_PER_CPU=16 SLURM_CPUS_ON_NODE=4"] {
        let ran = Ran::of(Desk::new().command_in_shell(&format!("exec env {variables}"), "generate 30x30"), "");
        assert!(ran.code == Some(3) && ran.stderr.contains("the budget is 48.0 MiB"), "{ran:?}");
    }
}
