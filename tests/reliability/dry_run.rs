//! `--dry-run` changes nothing, and agrees with the run on what fits. scripts/check-estimates judges its times.

use crate::{
    common::Desk,
    jobs::{LONG, TABLE, TINY, WORK},
};

#[test]
fn it_writes_nothing_and_knows_what_would_be_refused() {
    let desk = Desk::new();
    for job in LONG {
        let estimate = &desk.json(&format!("{} --dry-run", job.command()))[0];
        let disk = estimate["disk_bytes"].as_f64().unwrap() / job.bytes().len() as f64;
        assert!(estimate["fits"] == true && (0.25..4.0).contains(&disk), "{job:?}: {estimate}");
        let refused = &desk.json(&format!("{} --dry-run --memory 20K", job.command()))[0];
        assert!(refused["fits"] == false && refused["memory_bytes"].as_u64() > Some(20 << 10), "{job:?}: {refused}");
        assert!(refused["seconds"].is_number() && refused["reason"].as_str().unwrap().contains("--memory"));
    }
    assert!(desk.text("generate 4x7 --dry-run").ends_with("It fits\n"));
    assert!(desk.text("generate 2x400000000 --layout dense --memory 1T --dry-run").contains("is free"));
    let unranked = &desk.json("generate 40x40 --dry-run")[0];
    assert!(unranked["fits"] == false && unranked["seconds"].is_null(), "{unranked}");
    desk.fails("generate 4x7 --engine three-rows --dry-run", 2, "a side of 3");
    assert!(desk.names().is_empty());
}

#[test]
fn it_counts_only_what_is_left_of_a_run() {
    for job in LONG {
        let (desk, args) = (Desk::new(), format!("{} --dry-run", job.command()));
        let disk = || desk.json(&args)[0]["disk_bytes"].as_u64().unwrap();
        let whole = disk();
        job.stop_at(&desk, 50);
        let work = desk.read(WORK);
        assert_eq!(disk(), whole.saturating_sub(work.len() as u64), "{job:?}");
        assert!(desk.names() == [WORK] && desk.read(WORK) == work, "{job:?}");
    }
}

#[test]
fn every_kind_of_check_has_an_estimate() {
    let desk = Desk::new();
    for job in TINY.iter().chain(LONG) {
        desk.write(TABLE, job.bytes());
        for flag in ["", "--full"] {
            let estimate = &desk.json(&format!("verify {TABLE} --dry-run {flag}"))[0];
            let has_figures = estimate["seconds"].as_f64() > Some(0.0) && estimate["memory_bytes"].as_u64() > Some(0);
            assert!(has_figures && estimate["fits"] == true && estimate["disk_bytes"] == 0, "{job:?}: {estimate}");
        }
    }
}
