use std::{env, fs};

use crate::{Generator, Settings, Table, run::CpuPath};

#[test]
#[ignore = "scripts/test-neon runs it, with a folder of tables in CHOMP_TABLES"]
fn every_path_makes_the_bytes_of_another_machine() {
    let folder = env::var_os("CHOMP_TABLES").expect("CHOMP_TABLES names a folder of tables");
    let tables: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!tables.is_empty());
    for table in tables {
        let info = Table::open(&table).unwrap().info().unwrap();
        for cpu in CpuPath::available().into_iter().map(CpuPath::cpu) {
            let scratch = tempfile::tempdir().unwrap();
            let settings = Settings::new().cpu(cpu).threads(3);
            let generator = Generator::new(info.shape);
            let generator = generator.engine(info.engine).values(info.values).layout(info.layout);
            let copy = scratch.path().join("copy.chomp");
            generator.settings(settings).write(&copy).unwrap();
            assert!(fs::read(copy).unwrap() == fs::read(&table).unwrap(), "{} differs with {cpu:?}", table.display());
        }
    }
}
