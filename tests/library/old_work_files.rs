//! Work files that release 0.1.0 left, cut off within a block. Every release must go on from them.

use std::{fs, path::Path};

use chomp_tablebase::{Check, Generator, Settings, Values, verify};

#[test]
fn an_unfinished_run_of_the_first_release_resumes() {
    // The digests are those of that release's finished tables.
    let runs = [
        ("three-rows", "3x3000", Values::Outcome, 0x8151_c9f2_033f_24cd),
        ("compressed", "12x13", Values::Outcome, 0x59d7_fcef_c02e_54b8),
        ("depth", "9x10", Values::Depth, 0x60cd_6cc9_dbfd_8cdb),
    ];
    for (kind, board, values, digest) in runs {
        let work =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/v1-unfinished-{kind}.chomp.work"));
        let (folder, generator) =
            (tempfile::tempdir().unwrap(), || Generator::new(board.parse().unwrap()).values(values));
        let path = |name: &str| folder.path().join(name);
        fs::copy(work, path("resumed.chomp.work")).unwrap();
        let generated = generator().settings(Settings::new().threads(3)).write(path("resumed.chomp")).unwrap();
        let info = generated.table.info().unwrap();
        assert!(generated.resumed, "{kind}");
        assert_eq!(info.rows_digest.or(info.values_digest).or(info.digest), Some(digest), "{kind}");
        verify(&generated.table, Check::Full).unwrap();

        assert!(!generator().write(path("fresh.chomp")).unwrap().resumed);
        assert!(fs::read(path("resumed.chomp")).unwrap() == fs::read(path("fresh.chomp")).unwrap(), "{kind}");
    }
}
