//! Runs within limits of memory and of disk, set by the system and not only asked for.

use std::process::Command;

use chomp_tablebase::{Layout, Settings};

use crate::{
    common::{Desk, Ran},
    jobs::{COMPRESSED, DENSE, DEPTH, GRUNDY, Job, LONG, TABLE, THREE_ROWS, WORK, size},
};

/// Room for the threads' stacks, which `ulimit -d` counts whole though they are hardly touched.
const STACKS_MIB: u64 = 2;
/// Each has about 10 MiB of values.
const LARGE_VALUES: [Job; 2] = [DEPTH.on("13x13"), GRUNDY.on("7x30")];

/// `ulimit -d` counts what the budget does: private memory, and no file pages.
fn within_memory(desk: &Desk, mebibytes: u64, args: &str) -> Ran {
    let mut command = desk.command_in_shell(&format!("ulimit -d {} && exec", mebibytes << 10), args);
    command.env("RUST_MIN_STACK", "524288");
    Ran::of(command, "")
}

#[track_caller]
fn assert_keeps_budget(job: Job, mebibytes: u64) {
    let (desk, args) = (Desk::new(), format!("{} --threads 1 --memory {mebibytes}M", job.command()));
    let ran = within_memory(&desk, mebibytes + STACKS_MIB, &args);
    assert_eq!(ran.code, Some(0), "{job:?}: {ran:?}");
    job.assert_done(&desk);
    assert_eq!(desk.names(), [TABLE]);
}

/// The least budget for a table, in MiB, and whether it makes the engine spill to disk.
fn least_budget(job: Job) -> (u64, bool) {
    let settings = |mebibytes: u64| Settings::new().threads(1).memory(mebibytes << 20);
    let estimate = |mebibytes| job.generator().settings(settings(mebibytes)).estimate(None).unwrap();
    let least = (1..).find(|&mebibytes| estimate(mebibytes).fits()).unwrap();
    (least, estimate(least).disk_bytes > estimate(1 << 10).disk_bytes)
}

#[test]
#[cfg(target_os = "linux")]
fn outcomes_keep_the_least_budget_that_is_accepted_and_change_no_byte() {
    let jobs = [COMPRESSED.on("16x16"), COMPRESSED.on("4x300"), DENSE.on("14x15")];
    jobs.into_iter().for_each(|job| assert_keeps_budget(job, least_budget(job).0));
    assert!(least_budget(jobs[0]).1, "no board is large enough to test spilling");
}

#[test]
#[cfg(target_os = "linux")]
fn values_that_pass_the_budget_go_to_disk_and_change_no_byte() {
    for job in LARGE_VALUES {
        assert_keeps_budget(job, 7);
        let unbounded =
            within_memory(&Desk::new(), 7 + STACKS_MIB, &format!("{} --threads 1 --memory 1G", job.command()));
        assert!(unbounded.code == Some(3) && unbounded.stderr.contains("cannot allocate"), "{job:?}: {unbounded:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn three_rows_keep_the_least_budget_that_is_accepted() {
    assert_keeps_budget(THREE_ROWS.on("3x20000"), least_budget(THREE_ROWS.on("3x20000")).0);
}

#[test]
#[cfg(target_os = "linux")]
fn the_full_check_keeps_its_budget() {
    for job in [COMPRESSED.on("16x16"), COMPRESSED.on("4x300")] {
        let desk = Desk::new();
        desk.write(TABLE, job.bytes());
        let ran = within_memory(&desk, 6 + STACKS_MIB, &format!("verify {TABLE} --full --threads 2 --memory 6M"));
        assert_eq!(ran.code, Some(0), "{job:?}: {ran:?}");
    }
}

#[test]
fn a_budget_that_cannot_be_kept_is_refused_before_any_work() {
    let desk = Desk::new();
    for job in LONG {
        desk.fails(&format!("{} --memory 20K", job.command()), 3, "the budget is 20.0 KiB");
        assert!(desk.names().is_empty(), "{job:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_budget_is_within_the_limit_of_the_process() {
    let ran = within_memory(&Desk::new(), 64, "generate 30x30");
    assert!(ran.code == Some(3) && ran.stderr.contains("the budget is 48.0 MiB"), "{ran:?}");
}

#[test]
fn a_table_larger_than_the_disk_is_refused_before_any_work() {
    let desk = Desk::new();
    desk.fails("generate 2x4000000000 --layout dense --memory 1T --threads 1", 3, "of disk");
    assert!(desk.names().is_empty());
}

#[test]
fn a_write_that_fails_is_an_error_and_the_run_resumes() {
    for &job in LONG {
        let table_bytes = job.bytes().len() as u64;
        // In the middle of the blocks, and at the very end.
        for room in [table_bytes * 2 / 3, table_bytes - 1] {
            let desk = Desk::new();
            let ran = Ran::of(desk.command_in_shell(&format!("ulimit -f {} && exec", room / 512), &job.command()), "");
            assert!(ran.code == Some(3) && ran.stderr.contains("make room"), "{job:?}: {ran:?}");
            // A dense table is reserved whole, so it fails before any work.
            let has_begun = job.layout == Layout::Compressed;
            assert!(desk.names() == [WORK][..usize::from(has_begun)] && size(&desk.path(WORK)) <= room);
            assert_eq!(desk.json(&job.command())[0]["resumed"] == true, has_begun, "{job:?}");
            job.assert_done(&desk);
        }
    }
}

#[test]
fn scratch_space_that_cannot_be_had_is_an_error() {
    for job in LARGE_VALUES {
        let args = format!("{} --threads 1 --memory 7M", job.command());
        let ran = Ran::of(Desk::new().command_in_shell("ulimit -f 16 && exec", &args), "");
        assert!(ran.code == Some(3) && ran.stderr.contains("cannot make scratch space"), "{job:?}: {ran:?}");
    }
}

/// A disk of 1 MiB, in a mount namespace of the test's own. `clusters.rs` simulates a full disk for every system.
#[test]
#[ignore = "needs `unshare`, and a system that lets a user mount a disk"]
fn a_real_disk_without_room_is_refused_and_the_run_ends_once_there_is_some() {
    let desk = Desk::new();
    let on_small_disk = |script: &str| {
        let script = format!("mount -t tmpfs -o size=1m none \"$PWD\" && cd \"$PWD\" && {script}");
        let mut command = Command::new("unshare");
        command.current_dir(desk.path("")).args(["-Urm", "sh", "-c", &script, env!("CARGO_BIN_EXE_chomp")]).output()
    };
    let generate = format!("\"$0\" {} >&2", LONG[0].command());
    let script = format!("head -c 1000000 /dev/zero >other; {generate}; echo $? *; rm other; {generate}; echo $? *");
    let ran = on_small_disk(&script).unwrap();
    assert_eq!(String::from_utf8_lossy(&ran.stdout), format!("3 other\n0 {TABLE}\n"), "{ran:?}");
    assert!(String::from_utf8_lossy(&ran.stderr).contains("is free; make room"), "{ran:?}");
}
