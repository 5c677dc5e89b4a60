//! A work file that release 0.1.0 left, cut off within a block. Every release must go on from it.

use std::{fs, path::Path};

use chomp_tablebase::{Check, Generator, Settings, verify};

#[test]
fn an_unfinished_run_of_the_first_release_resumes() {
    let work = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1-unfinished-three-rows.chomp.work");
    let (folder, generator) = (tempfile::tempdir().unwrap(), || Generator::new("3x3000".parse().unwrap()));
    let path = |name: &str| folder.path().join(name);
    fs::copy(work, path("resumed.chomp.work")).unwrap();
    let generated = generator().settings(Settings::new().threads(3)).write(path("resumed.chomp")).unwrap();
    assert!(generated.resumed);
    assert_eq!(generated.table.info().unwrap().rows_digest, Some(0x8151_c9f2_033f_24cd));
    verify(&generated.table, Check::Full).unwrap();

    assert!(!generator().write(path("fresh.chomp")).unwrap().resumed);
    assert!(fs::read(path("resumed.chomp")).unwrap() == fs::read(path("fresh.chomp")).unwrap());
}
