//! Where `-o` may lead: links, pipes and open files.
#![cfg(unix)]

use std::{
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    process::Stdio,
    thread,
    time::Duration,
};

use crate::common::{Desk, Ran};

#[test]
fn a_link_is_written_through_and_the_mode_is_kept() {
    let desk = Desk::new();
    fs::create_dir(desk.path("disk")).unwrap();
    for (args, name) in [("export 3x4", "out.csv"), ("plot position 2x2", "out.svg")] {
        let real = format!("disk/{name}");
        symlink(&real, desk.path(name)).unwrap();
        desk.text(&format!("{args} -o {name}"));
        let whole = desk.read(&real);
        desk.write(&real, "old");
        fs::set_permissions(desk.path(&real), Permissions::from_mode(0o600)).unwrap();
        desk.fails(&format!("{args} -o {name}"), 1, "--force");
        desk.text(&format!("{args} -o {name} --force"));
        assert!(desk.path(name).is_symlink() && desk.read(&real) == whole);
        assert_eq!(desk.path(&real).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn pipes_and_open_files_are_written_as_they_stand() {
    let desk = Desk::new();
    let csv = desk.text("export 3x4");
    symlink("/dev/fd/1", desk.path("out")).unwrap();
    assert_eq!(desk.text("export 3x4 --format csv -o out"), csv);
    for (before, output) in [
        ("", "out --force >>seen"),
        ("", "/dev/fd/3 3>>seen"),
        ("mkfifo pipe; cat pipe >>seen &", "pipe || kill $!; wait"),
    ] {
        desk.write("seen", "before\n");
        let ran = Ran::of(desk.command_in_shell(before, &format!("export 3x4 --format csv -o {output}")), "");
        assert_eq!(desk.read("seen"), format!("before\n{csv}").as_bytes(), "{output}: {ran:?}");
    }
    assert!(desk.path("out").is_symlink());
}

#[test]
fn a_file_behind_standard_output_must_have_room() {
    let desk = Desk::new();
    let ran = Ran::of(desk.command_in_shell("exec", "export 3x9 --r 2 --q 0..100000000000000000 >huge.csv"), "");
    assert!(ran.code == Some(3) && ran.stderr.contains("of disk") && desk.read("huge.csv").is_empty(), "{ran:?}");
}

#[test]
fn the_next_run_clears_the_draft_of_a_killed_one_and_spares_a_live_one() {
    let desk = Desk::new();
    let mut command = desk.command("export 3x9 --r 2 --q 0..50000000 -o all.parquet");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    while !desk.names().iter().any(|name| desk.path(name).metadata().is_ok_and(|file| file.len() > 0)) {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(10));
    }
    let ran = desk.run("export 2x2 -o all.parquet");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((ran.code, desk.names().len()), (Some(0), 2));
    desk.text("export 2x2 -o all.parquet --force");
    assert_eq!(desk.names(), ["all.parquet"]);
}
