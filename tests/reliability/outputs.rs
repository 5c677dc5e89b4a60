//! What a run does to the files that it finds: claims, other jobs' work, and links.

use std::{
    fs::{self, Permissions},
    os::unix::fs::{FileExt, PermissionsExt, symlink},
    sync::{Arc, Once},
};

use chomp_tablebase::{Error, Settings};

use crate::{
    common::Desk,
    image::HEADER_BYTES,
    jobs::{CLAIM, COMPRESSED, LONG, TABLE, WORK, Watcher, size},
};

/// The error of a run that `intrude` disturbs once it has written a block.
fn disturbed(desk: &Arc<Desk>, intrude: fn(&Desk)) -> Error {
    let watched = desk.clone();
    let once = Once::new();
    let watcher = Watcher::new(move || {
        if size(&watched.path(WORK)) > 2 * HEADER_BYTES as u64 {
            once.call_once(|| intrude(&watched));
        }
        false
    });
    let error = LONG[0].generator().settings(Settings::new().observer(watcher)).write(desk.path(TABLE)).unwrap_err();
    assert!(!desk.path(TABLE).exists());
    error
}

#[test]
fn bytes_that_another_program_wrote_are_not_published() {
    let desk = Arc::new(Desk::new());
    let error = disturbed(&desk, |desk| {
        let work = fs::File::options().write(true).open(desk.path(WORK)).unwrap();
        work.write_all_at(b"stray", HEADER_BYTES as u64 + 40).unwrap();
    });
    assert!(error.to_string().contains("does not hold what was written"), "{error}");
    desk.text(&LONG[0].command());
    LONG[0].assert_done(&desk);
}

#[test]
fn a_run_that_has_lost_its_claim_or_its_file_leaves_the_new_ones_alone() {
    let desk = Arc::new(Desk::new());
    let error = disturbed(&desk, |desk| desk.write(CLAIM, "another\n"));
    assert!(error.to_string().contains("taken over") && desk.read(CLAIM) == b"another\n", "{error}");

    let desk = Arc::new(Desk::new());
    let error = disturbed(&desk, |desk| {
        fs::remove_file(desk.path(WORK)).unwrap();
        desk.write(WORK, "another");
    });
    assert!(error.to_string().contains("taken over") && desk.read(WORK) == b"another", "{error}");
}

#[test]
#[ignore = "waits for 20 seconds"]
fn a_silent_claim_from_another_machine_is_waited_for_and_taken_over() {
    let desk = Desk::new();
    LONG[0].stop_at(&desk, 40);
    desk.write(CLAIM, "elsewhere\n4000000\n0\n");
    let ran = desk.run(&LONG[0].command());
    assert!(ran.stderr.contains("waiting up to") && ran.stderr.contains("resuming"), "{ran:?}");
    LONG[0].assert_done(&desk);
}

#[test]
fn a_run_that_died_while_it_took_a_claim_is_no_obstacle() {
    let desk = Desk::new();
    desk.write(CLAIM, "");
    desk.write(&format!("{CLAIM}.next"), "");
    desk.text(&COMPRESSED.command());
    assert_eq!(desk.names(), [TABLE]);
}

#[test]
fn a_refused_command_changes_nothing() {
    let desk = Desk::new();
    LONG[0].stop_at(&desk, 40);
    let huge = format!("generate 2x4000000000 --layout dense --memory 1T --threads 1 -o {TABLE} --force");
    for work in [desk.read(WORK), b"my notes".to_vec()] {
        desk.write(WORK, &work);
        desk.fails(&huge, 3, "of disk");
        desk.fails(&format!("generate 18x18 --memory 20K -o {TABLE} --force"), 3, "the budget is");
        assert!(desk.names() == [WORK] && desk.read(WORK) == work);
    }
}

#[test]
fn a_link_is_written_through_and_the_mode_is_kept() {
    let job = LONG[0];
    let desk = Desk::new();
    let disk = Desk::new();
    symlink(disk.path(TABLE), desk.path("middle")).unwrap();
    symlink("middle", desk.path(TABLE)).unwrap();
    job.stop_at(&disk, 40);
    desk.fails(&format!("info {TABLE}"), 1, "unfinished");
    assert_eq!(desk.json(&job.command())[0]["resumed"], true);
    job.assert_done(&disk);

    desk.fails(&COMPRESSED.command(), 1, "already exists");
    for mode in [0o600, 0o444] {
        fs::set_permissions(disk.path(TABLE), Permissions::from_mode(mode)).unwrap();
        desk.text(&format!("{} --force", COMPRESSED.command()));
        COMPRESSED.assert_done(&disk);
        assert_eq!(fs::metadata(disk.path(TABLE)).unwrap().permissions().mode() & 0o777, mode);
    }
    assert!(desk.path(TABLE).is_symlink() && desk.names() == ["middle", TABLE]);
}

#[test]
fn a_loop_of_links_is_refused() {
    let desk = Desk::new();
    symlink(TABLE, desk.path(TABLE)).unwrap();
    desk.fails(&format!("{} --force", COMPRESSED.command()), 1, "cannot write");
    assert!(desk.path(TABLE).is_symlink());
}
