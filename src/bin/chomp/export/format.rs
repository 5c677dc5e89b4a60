//! The kinds of file.

use std::{
    io::{self, Write},
    path::Path,
};

use chomp_tablebase::{Batch, Error, Result};

use super::{columns::ColumnNames, parquet, selection::Selection, text};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A header, and one column a row
    Csv,
    /// One JSON object a line
    #[value(alias = "ndjson")]
    Jsonl,
    /// The columns of the CSV, typed and compressed
    Parquet,
}

impl Format {
    /// Writes the `selection` to `out`, which messages call `name`. It shows each batch to `watch` first.
    pub fn write(
        self,
        selection: &Selection,
        out: &mut (dyn Write + Send),
        name: &Path,
        mut watch: impl FnMut(&Batch),
    ) -> Result<()> {
        let batches = &mut selection.batches()?.map(|batch| batch.inspect(&mut watch).map_err(io::Error::other));
        let columns = ColumnNames::of(selection);
        let written = match self {
            Self::Csv => text::write_csv(batches, &columns, out),
            Self::Jsonl => text::write_json_lines(batches, &columns, out),
            Self::Parquet => {
                let source = selection.source.table(selection.needed())?.info()?;
                parquet::write(batches, &columns, parquet::Groups::of(selection)?, &source, out)
            }
        };
        written.map_err(|error| error.downcast().unwrap_or_else(|error| Error::file("write", name, error)))
    }
}
