//! A stopped run goes on from its work file, whatever state that is in.

use std::fs;

use chomp_tablebase::{Layout, Settings};
use fastrand::Rng;

use crate::{
    common::Desk,
    image::{FRAME_BYTES, HEADER_BYTES, Image},
    jobs::{COMPRESSED, DENSE, DENSE_BLOCK_BYTES, DEPTH, Job, LONG, TABLE, TINY, WORK, Watcher},
};

/// Finishes `job` from this work file. Returns whether it resumed, and its notices.
#[track_caller]
fn finish_from(job: Job, work: &[u8]) -> (bool, String) {
    let (desk, watcher) = (Desk::new(), Watcher::new(|| false));
    desk.write(WORK, work);
    let generator = job.generator().settings(Settings::new().threads(3).observer(watcher.clone()));
    let resumed = generator.write(desk.path(TABLE)).unwrap_or_else(|error| panic!("{job:?}: {error}")).resumed;
    job.assert_done(&desk);
    (resumed, watcher.notices())
}

fn half_done(job: Job) -> Vec<u8> {
    let desk = Desk::new();
    job.stop_at(&desk, 40);
    desk.read(WORK)
}

#[test]
fn a_run_that_is_stopped_twice_keeps_its_work_and_ends_with_the_same_bytes() {
    for &job in LONG {
        let desk = Desk::new();
        job.stop_at(&desk, 20);
        job.stop_at(&desk, 50);
        desk.fails(&format!("probe 1 -t {TABLE}"), 1, "unfinished");
        desk.fails(&format!("probe 1 -t {WORK}"), 1, "unfinished");
        let (resumed, notices) = finish_from(job, &desk.read(WORK));
        let percent = notices.strip_suffix("% done").and_then(|start| start.rsplit(' ').next()?.parse().ok());
        assert!(resumed && notices.starts_with("resuming") && percent >= Some(20), "{job:?}: {notices}");
    }
}

#[test]
fn a_torn_work_file_is_noticed_and_its_sound_blocks_are_kept() {
    let mut random = Rng::with_seed(5);
    for &job in LONG.iter().filter(|job| job.layout == Layout::Compressed) {
        let (work, starts) = (half_done(job), Image::parse(&job.bytes()).offsets());
        let blocks = starts.iter().position(|&start| start == work.len()).expect("a stopped run leaves whole blocks");
        let mut tear = |how: &str, edit: &dyn Fn(&mut Vec<u8>, usize)| {
            let (block, mut torn) = (random.usize(..blocks), work.clone());
            edit(&mut torn, random.usize(starts[block] + 1..starts[block + 1]));
            let (_, notices) = finish_from(job, &torn);
            let expected = format!("is torn or damaged; keeping its {block} sound blocks");
            assert!(notices.contains(&expected), "{job:?}, {how} in block {block}: {notices}");
        };
        tear("cut", &|work, at| work.truncate(at));
        tear("flipped", &|work, at| work[at] ^= 4);
        // After a power cut, a late page can be on the disk where an earlier one is not.
        tear("lost page", &|work, at| {
            let start = *starts.iter().rfind(|&&start| start < at).unwrap();
            work[start..].iter_mut().take(4096).for_each(|byte| *byte = 0);
        });
        let (resumed, notices) = finish_from(job, &[&[0; HEADER_BYTES], &work[HEADER_BYTES..]].concat());
        assert!(resumed && notices.contains(&format!("keeping its {blocks} sound")), "{job:?}: {notices}");
    }
}

#[test]
fn a_dense_run_keeps_its_sound_blocks_and_trusts_no_byte_of_the_others() {
    let mut random = Rng::with_seed(6);
    let job = DENSE.on("6x48");
    let mut work = half_done(job);
    for block in work[HEADER_BYTES..].chunks_mut(DENSE_BLOCK_BYTES) {
        if block[..FRAME_BYTES] == [0; FRAME_BYTES] || random.u8(..4) == 0 {
            random.fill(&mut block[FRAME_BYTES..]);
        }
    }
    assert!(finish_from(job, &work).0);
    assert!(finish_from(job, &work[..work.len() / 2]).0);
    assert!(finish_from(job, &[&work[..], &[7; 100_000]].concat()).0);
}

#[test]
fn a_stop_at_the_very_start_or_end_is_survived() {
    for &job in TINY {
        let table = job.bytes();
        let mut unfinished = Image::parse(&table);
        unfinished.header[0] = u64::from_le_bytes(*b"CHOMPWK\n");
        let work = unfinished.to_bytes();
        for length in [0, 5, 32, HEADER_BYTES, HEADER_BYTES + FRAME_BYTES, work.len() - 17, work.len() - 1] {
            finish_from(job, &work[..length]);
        }
        finish_from(job, &[0; 4096]);
        // All is written, and only the renaming is left.
        finish_from(job, &table);
    }
    for &job in LONG {
        assert!(finish_from(job, &job.bytes()).0, "{job:?} was solved again");
    }
}

#[test]
fn a_foreign_work_file_is_left_alone_unless_forced() {
    let job = COMPRESSED.on("5x6");
    let others = [job.on("5x7"), job.on("6x5"), DENSE.on("5x6"), DEPTH.on("5x6")].map(Job::bytes);
    let foreign = others.into_iter().chain([half_done(LONG[0])]).map(|work| (work, "holds work on"));
    for (work, cause) in foreign.chain([(b"my notes".to_vec(), "no work file")]) {
        let desk = Desk::new();
        desk.write(WORK, &work);
        desk.fails(&job.command(), 1, cause);
        assert!(desk.read(WORK) == work && desk.names() == [WORK]);
        let forced = desk.run(&format!("{} --force --json", job.command()));
        assert!(forced.stderr.contains("starting afresh") && !forced.stdout.contains("resumed"), "{forced:?}");
        job.assert_done(&desk);
    }
}

#[test]
fn the_blocks_of_another_job_are_not_trusted_under_the_right_header() {
    let (job, other) = (LONG[0], LONG[1]);
    let spliced = [&half_done(job)[..HEADER_BYTES], &half_done(other)[HEADER_BYTES..]].concat();
    let (resumed, notices) = finish_from(job, &spliced);
    assert!(!resumed && notices.contains("keeping its 0 sound blocks"), "{notices}");
}

#[test]
fn a_folder_in_the_place_of_the_work_file_is_refused() {
    let desk = Desk::new();
    fs::create_dir(desk.path(WORK)).unwrap();
    desk.fails(&format!("{} --force", COMPRESSED.command()), 1, "is in the way");
}
