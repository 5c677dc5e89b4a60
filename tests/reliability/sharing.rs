//! Several runs on one output, several threads on one table, and files that cannot be written.

use std::{
    sync::{Arc, Barrier, OnceLock},
    thread,
};

use chomp_tablebase::{ErrorKind, Outcome, Settings, Table};

use crate::common::oracle;
use crate::{
    common::Desk,
    image::HEADER_BYTES,
    jobs::{BOX, CELLS, CELLS_GRUNDY, COMPRESSED, LONG, TABLE, TINY, WORK, Watcher, size},
};

#[test]
fn a_second_run_is_refused_and_does_not_disturb_the_first() {
    for &job in LONG {
        let (desk, second) = (Arc::new(Desk::new()), Arc::new(OnceLock::new()));
        let intrude = {
            let (desk, second) = (desk.clone(), second.clone());
            move || {
                if size(&desk.path(WORK)) > HEADER_BYTES as u64 {
                    second.get_or_init(|| [job, COMPRESSED].map(|job| desk.run(&format!("{} --force", job.command()))));
                }
                false
            }
        };
        job.generator().settings(Settings::new().observer(Watcher::new(intrude))).write(desk.path(TABLE)).unwrap();
        for ran in second.get().unwrap() {
            assert!(ran.code == Some(1) && ran.stderr.contains("another run is writing"), "{job:?}: {ran:?}");
        }
        job.assert_done(&desk);
    }
}

#[test]
fn of_runs_that_start_together_exactly_one_writes() {
    for &job in TINY.iter().cycle().take(20) {
        let (desk, start) = (Desk::new(), Barrier::new(4));
        let run = || {
            start.wait();
            job.generator().settings(Settings::new().threads(1)).write(desk.path(TABLE)).err()
        };
        let runs = thread::scope(|scope| [(); 4].map(|()| scope.spawn(run)).map(|thread| thread.join().unwrap()));
        let refusals: Vec<_> = runs.into_iter().flatten().collect();
        assert!(refusals.len() == 3 && refusals.iter().all(|error| error.kind() == ErrorKind::File), "{refusals:?}");
        job.assert_done(&desk);
    }
}

#[test]
fn a_file_that_appears_during_a_run_is_not_replaced_and_no_work_is_lost() {
    let (job, desk) = (LONG[0], Arc::new(Desk::new()));
    let watched = desk.clone();
    let intruder = Watcher::new(move || {
        watched.write(TABLE, "notes");
        false
    });
    let error = job.generator().settings(Settings::new().observer(intruder)).write(desk.path(TABLE)).unwrap_err();
    assert!(error.to_string().contains("already exists") && desk.read(TABLE) == b"notes", "{error}");
    assert_eq!(desk.json(&format!("{} --force", job.command()))[0]["resumed"], true);
    job.assert_done(&desk);
}

#[test]
fn one_open_table_serves_many_threads() {
    let solved = oracle("3x7".parse().unwrap()).unwrap();
    for &job in TINY.iter().chain(LONG) {
        let (desk, start) = (Desk::new(), Barrier::new(8));
        desk.write(TABLE, job.bytes());
        let [table, alone] = [(); 2].map(|()| Table::open(desk.path(TABLE)).unwrap());
        let info = alone.info().unwrap();
        let probe = || {
            start.wait();
            assert_eq!(table.info().unwrap(), info);
            let is_smaller = [BOX, CELLS, CELLS_GRUNDY].contains(&job);
            for (position, solution) in solved.iter().filter(|it| !is_smaller || it.0.width() <= 5) {
                assert_eq!(table.outcome(position).unwrap() == Outcome::P, solution.is_p(), "{job:?}: {position}");
            }
        };
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(probe))));
    }
}

#[test]
#[cfg(unix)]
fn an_open_table_outlives_its_replacement() {
    let desk = Desk::new();
    desk.write(TABLE, LONG[0].bytes());
    let table = Table::open(desk.path(TABLE)).unwrap();
    desk.text(&format!("{} --force", COMPRESSED.command()));
    assert_eq!(table.info().unwrap(), crate::jobs::open(LONG[0].bytes()).unwrap().info().unwrap());
}

#[test]
#[cfg(unix)]
fn read_only_tables_in_a_read_only_folder_can_be_used() {
    use std::{
        fs::{self, Permissions},
        os::unix::{
            fs::{MetadataExt, PermissionsExt},
            process::CommandExt,
        },
        process::Command,
    };
    const NOBODY: u32 = 65534;

    let desk = Desk::new();
    let set_mode = |name: &str, mode| fs::set_permissions(desk.path(name), Permissions::from_mode(mode)).unwrap();
    let is_root = fs::metadata(desk.path("")).unwrap().uid() == 0;
    // Root may write anywhere, so it becomes a user, who may be unable to reach the build folder.
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_chomp")).arg(desk.path("chomp")).status().unwrap().success());
    set_mode("chomp", 0o555);
    for (number, job) in TINY.iter().enumerate() {
        desk.write(&format!("{number}.chomp"), job.bytes());
        set_mode(&format!("{number}.chomp"), 0o444);
    }
    let run = |args: &str| {
        let mut command = Command::new(desk.path("chomp"));
        command.current_dir(desk.path("")).env("TMPDIR", desk.path("")).args(args.split(' '));
        if is_root { command.uid(NOBODY).gid(NOBODY) } else { &mut command }.output().unwrap()
    };
    set_mode("", 0o555);
    let reads = ["probe 5,5,3 -t", "info", "openings", "verify --full"];
    let on_tables = (0..TINY.len()).flat_map(|number| reads.map(|read| format!("{read} {number}.chomp")));
    let ran: Vec<_> = on_tables.chain(["probe 9,8,7,6".into(), "openings 5x6".into()]).map(|args| run(&args)).collect();
    let refused = run("generate 4x7");
    set_mode("", 0o755);
    ran.iter().for_each(|ran| assert!(ran.status.success(), "{ran:?}"));
    assert!(refused.status.code() == Some(1) && refused.stderr.starts_with(b"error: cannot write"), "{refused:?}");
}
