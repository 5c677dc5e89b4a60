//! The open tables.

use std::{fs::File, io, path::PathBuf, time::SystemTime};

use chomp_tablebase::{Error, ErrorKind, Result, Settings, Table, Values};

pub struct Shelf(Vec<Shelved>);

struct Shelved {
    table: Table,
    file: File,
    opened_as: (u64, SystemTime),
}

impl Shelf {
    pub fn open(paths: &[PathBuf], settings: &Settings) -> Result<Self> {
        let open = |path: &PathBuf| {
            let table = Table::open_with(path, settings)?;
            let failed = |error| Error::file("read", path, error);
            let file = File::open(path).map_err(failed)?;
            Ok(Shelved { table, opened_as: stamp(&file).map_err(failed)?, file })
        };
        paths.iter().map(open).collect::<Result<_>>().map(Self)
    }

    pub fn tables(&self) -> impl Iterator<Item = Result<&Table>> {
        self.0.iter().map(Shelved::unchanged)
    }

    /// The first table that `suits`, with depths or else Grundy values if one has them.
    pub fn richest(&self, suits: impl Fn(&Table) -> bool) -> Result<Option<&Table>> {
        let poverty = |it: &&Shelved| (it.table.values() == Values::Outcome, it.table.values() != Values::Depth);
        self.0.iter().filter(|it| suits(&it.table)).min_by_key(poverty).map(Shelved::unchanged).transpose()
    }

    /// The table of the smallest file among those that `suit`, which is the quickest to read through.
    pub fn smallest(&self, suits: impl Fn(&Table) -> bool) -> Result<Option<&Table>> {
        self.0.iter().filter(|it| suits(&it.table)).min_by_key(|it| it.opened_as.0).map(Shelved::unchanged).transpose()
    }
}

impl Shelved {
    /// A table is mapped, and each block is checked once. So a file that has been written into since might
    /// give wrong answers, and one that has been cut short would end the process.
    fn unchanged(&self) -> Result<&Table> {
        if stamp(&self.file).is_ok_and(|now| now == self.opened_as) {
            return Ok(&self.table);
        }
        let name = self.table.path().display();
        Err(Error::new(ErrorKind::Damaged, format!("{name} has changed since it was opened; start the server again")))
    }
}

fn stamp(file: &File) -> io::Result<(u64, SystemTime)> {
    file.metadata().and_then(|found| Ok((found.len(), found.modified()?)))
}
