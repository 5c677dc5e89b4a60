//! Work files of each format version, cut off within a block. Every release must go on from them.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use chomp_tablebase::{Check, Engine, Generator, Layout, Observer, Settings, Source, Values, verify};

fn work_file(kind: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{kind}.chomp.work"))
}

#[test]
fn an_unfinished_run_of_an_earlier_release_resumes() {
    // The digests are those of those releases' finished tables.
    let runs = [
        ("v1-unfinished-three-rows", "3x3000", Engine::ThreeRows, Values::Outcome, 0x8151_c9f2_033f_24cd),
        ("v1-unfinished-compressed", "12x13", Engine::Sieve, Values::Outcome, 0x59d7_fcef_c02e_54b8),
        ("v1-unfinished-depth", "9x10", Engine::Sieve, Values::Depth, 0x60cd_6cc9_dbfd_8cdb),
        ("v2-unfinished-tails", "4x20", Engine::Tails, Values::Outcome, 0x0f0a_f40f_f656_c082),
        ("v2-unfinished-box", "4x4x4", Engine::Box, Values::Outcome, 0x3488_3a96_97d2_fa33),
        ("v3-unfinished-compressed", "12x13", Engine::Sieve, Values::Outcome, 0x59d7_fcef_c02e_54b8),
        ("v3-unfinished-box", "4x4x4", Engine::Box, Values::Outcome, 0x3488_3a96_97d2_fa33),
        ("v4-unfinished-cells", "40cells", Engine::Cells, Values::Outcome, 0xe818_318d_0e9b_a95e),
        ("v4-unfinished-cells-grundy", "30cells", Engine::Cells, Values::Grundy, 0xc1cb_d50d_9105_a80e),
        ("v4-unfinished-tails-grundy", "3x9", Engine::Tails, Values::Grundy, 0xd71f_d770_a543_259b),
    ];
    for (kind, board, engine, values, digest) in runs {
        let work = work_file(kind);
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
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "{kind}");
    }
}

#[test]
fn an_unfinished_dense_table_of_an_earlier_release_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.chomp");
    fs::copy(work_file("v1-unfinished-dense"), path.with_extension("chomp.work")).unwrap();
    let generated = Generator::new("2x1100".parse().unwrap()).layout(Layout::Dense).write(&path).unwrap();
    assert!(generated.resumed);
    assert_eq!(verify(&generated.table, Check::Full).unwrap().positions, 606_650);
}

/// Cancels once a file exists.
struct Until(PathBuf);

impl Observer for Until {
    fn cancelled(&self) -> bool {
        self.0.exists()
    }
}

#[test]
fn a_work_file_in_an_older_format_serves_until_its_table_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    let [table, work, aside] =
        ["t.chomp", "t.chomp.work", "t.chomp.work.migrating"].map(|name| folder.path().join(name));
    let old_bytes = fs::read(work_file("v1-unfinished-compressed")).unwrap();
    fs::write(&work, &old_bytes).unwrap();
    let generator = Generator::new("12x13".parse().unwrap());
    let stopping = Settings::new().threads(1).observer(Arc::new(Until(aside.clone())));
    assert!(generator.clone().settings(stopping).write(&table).is_err());
    assert!(fs::read(&aside).unwrap() == old_bytes);

    fs::remove_file(&work).unwrap();
    assert!(generator.write(&table).unwrap().resumed && !aside.exists());
}
