//! Work files of each format version, cut off within a block. Every release must go on from them.

use std::{fs, path::Path};

use chomp_tablebase::{Check, Engine, Settings, Source, Values, verify};

#[test]
fn an_unfinished_run_of_an_earlier_release_resumes() {
    // The digests are those of those releases' finished tables.
    let runs = [
        ("v1-unfinished-three-rows", "3x3000", Engine::ThreeRows, Values::Outcome, 0x8151_c9f2_033f_24cd),
        ("v1-unfinished-compressed", "12x13", Engine::Sieve, Values::Outcome, 0x59d7_fcef_c02e_54b8),
        ("v1-unfinished-depth", "9x10", Engine::Sieve, Values::Depth, 0x60cd_6cc9_dbfd_8cdb),
        ("v2-unfinished-tails", "4x20", Engine::Tails, Values::Outcome, 0x0f0a_f40f_f656_c082),
        ("v2-unfinished-box", "4x4x4", Engine::Box, Values::Outcome, 0x3488_3a96_97d2_fa33),
    ];
    for (kind, board, engine, values, digest) in runs {
        let work = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{kind}.chomp.work"));
        let (folder, generator) = (tempfile::tempdir().unwrap(), || {
            Source::open(board, &Settings::new()).unwrap().generator().engine(engine).values(values)
        });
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
