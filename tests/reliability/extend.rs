//! `generate --from`.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use chomp_tablebase::{Generator, Observer, Outcome, Settings, Table};

use crate::{
    common::Desk,
    forgery::with_outcome_flipped,
    jobs::{COMPRESSED, DENSE, DEPTH, Job, LONG, TABLE, THREE_ROWS},
};

const START: &str = "start.chomp";

fn desk_with(start: &[u8]) -> Desk {
    let desk = Desk::new();
    desk.write(START, start);
    desk
}

fn command(job: Job) -> String {
    format!("{} --from {START}", job.command())
}

#[test]
fn an_extended_table_has_the_bytes_of_a_fresh_one() {
    let boards = [("1x3", "1x9"), ("2x5", "2x90"), ("4x7", "4x7"), ("5x9", "5x6"), ("9x5", "5x14"), ("6x6", "11x6")];
    let layouts = [(COMPRESSED, COMPRESSED), (COMPRESSED, DENSE), (DENSE, COMPRESSED), (DENSE, DENSE)];
    let small = boards.into_iter().flat_map(|(from, to)| layouts.map(|(start, job)| (start.on(from), job.on(to))));
    let long = [(COMPRESSED.on("13x13"), LONG[0]), (DENSE.on("4x110"), LONG[1]), (COMPRESSED.on("6x40"), LONG[2])];
    let rows = [("3x5", "3x40"), ("3x300", "3x301"), ("1000x3", "3x2500"), ("3x2500", "3x1000"), ("3x4100", "3x8000")];
    let rows = rows.map(|(from, to)| (THREE_ROWS.on(from), THREE_ROWS.on(to)));
    for (start, job) in small.chain(long).chain(rows) {
        let desk = desk_with(&start.bytes());
        desk.text(&command(job));
        job.assert_done(&desk);
        assert!(desk.read(START) == start.bytes());
    }
}

/// Only a forged start can show that its positions are copied, and not solved again.
#[test]
fn what_the_start_holds_is_not_solved_again() {
    let (start, position) = (DENSE.on("6x40"), "20,9,9,4,1".parse().unwrap());
    assert_eq!(start.generator().solve().unwrap().outcome(&position).unwrap(), Outcome::N);
    let desk = desk_with(&with_outcome_flipped(start, &position));
    desk.text(&command(LONG[2]));
    assert_eq!(Table::open(desk.path(TABLE)).unwrap().outcome(&position).unwrap(), Outcome::P);
    desk.fails(&format!("verify {TABLE} --full"), 1, "it holds 20,9,9,4,1 as P");
}

#[test]
fn three_rows_solve_only_the_columns_past_the_start() {
    struct Work(AtomicU64);
    impl Observer for Work {
        fn advance(&self, units: u64) {
            self.0.fetch_add(units, Relaxed);
        }
    }
    let work_of = |generator: Generator| {
        let work = Arc::new(Work(AtomicU64::new(0)));
        generator.settings(Settings::new().observer(work.clone())).solve().unwrap();
        work.0.load(Relaxed)
    };
    let (desk, generator) = (desk_with(&THREE_ROWS.on("3x7900").bytes()), LONG[5].generator());
    let (fresh, extended) = (work_of(generator.clone()), work_of(generator.extend_from(desk.path(START))));
    // The columns from R to √2·R hold 29% of the values, and the last checkpoint is a little before R.
    assert!((fresh / 4..fresh * 2 / 5).contains(&extended), "{extended} of {fresh}");
}

#[test]
fn a_checkpoint_and_a_start_work_together_whichever_is_further() {
    let rows = ["3x1000", "3x7900"].map(|board| (THREE_ROWS.on(board), LONG[5]));
    for (start, job) in [(COMPRESSED.on("4x60"), LONG[1]), (DENSE.on("6x47"), LONG[2])].into_iter().chain(rows) {
        let desk = desk_with(&start.bytes());
        job.stop_at(&desk, 40);
        assert_eq!(desk.json(&command(job))[0]["resumed"], true);
        job.assert_done(&desk);
    }
}

#[test]
fn a_table_can_be_extended_in_its_own_place() {
    let (desk, job) = (Desk::new(), COMPRESSED.on("4x30"));
    desk.text(&COMPRESSED.command());
    desk.text(&format!("{} --from {TABLE} --force", job.command()));
    job.assert_done(&desk);
}

#[test]
fn a_start_that_does_not_suit_is_refused() {
    let desk = desk_with(&COMPRESSED.bytes());
    desk.fails(&command(COMPRESSED.on("5x9")), 2, "its short side is 4");
    desk.fails(&command(DEPTH.on("4x9")), 2, "only outcome tables");
    desk.fails("generate 4x9 --from absent.chomp", 1, "absent.chomp");
    assert_eq!(desk.names(), [START]);
    desk_with(&DEPTH.bytes()).fails(&command(COMPRESSED.on("4x9")), 2, "only outcome tables");
    desk_with(&COMPRESSED.on("3x5").bytes()).fails(&format!("generate 3x9 --from {START}"), 2, "--engine sieve");
}

#[test]
fn a_start_that_is_the_outputs_work_file_is_left_alone() {
    let desk = Desk::new();
    desk.text("generate 4x7 -o wide.work");
    desk.fails("generate 4x9 -o wide --from wide.work --force", 2, "work file");
    desk.text("verify wide.work");
}

#[test]
fn damage_in_the_start_never_reaches_the_new_table() {
    for (start, job) in
        [(COMPRESSED.on("4x110"), LONG[1]), (DENSE.on("6x40"), LONG[2]), (THREE_ROWS.on("3x4100"), LONG[5])]
    {
        let mut bytes = start.bytes();
        let middle = bytes.len() / 3;
        bytes[middle] ^= 1;
        let desk = desk_with(&bytes);
        desk.fails(&command(job), 1, &format!("{START} is damaged"));
        desk.text(&job.command());
        job.assert_done(&desk);
    }
}
