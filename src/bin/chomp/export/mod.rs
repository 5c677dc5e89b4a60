//! The kinds of file, and their columns.

mod parquet;
mod text;

use std::{
    io::{self, Write},
    path::Path,
};

use crate::destination::Destination;
use crate::refusal;
use chomp_tablebase::Error;
use chomp_tablebase::Result;
use chomp_tablebase::Values;
use chomp_tablebase::internal::report::export::{self, Filter, Selection};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A header, and then one column a row.
    Csv,
    /// One object a line, as `probe --json --no-moves` prints.
    JsonLines,
    /// The columns of the CSV, typed and under zstd.
    Parquet,
}

/// The names of the columns, in their order.
pub(super) struct Columns {
    pub rows: Vec<String>,
    /// Only where outcomes differ from line to line.
    pub outcome: Option<&'static str>,
    pub value: Option<&'static str>,
}

/// Names the output in a failure to write it.
pub(super) type Failure<'a> = &'a dyn Fn(&io::Error) -> Error;

/// A listing, and what decides its columns.
pub struct Export<'a> {
    pub listing: export::Export<'a>,
    pub selection: &'a Selection,
    pub memory: u64,
}

impl Export<'_> {
    /// Writes a file, and returns how many positions it holds.
    pub fn save(&self, format: Format, destination: &Destination) -> Result<u64> {
        destination.write(|file| self.write(format, file, &|error| destination.failure(error)))
    }

    /// Writes to `out`, which messages call `name`, and returns how many positions that took.
    pub fn stream(&self, format: Format, out: &mut (dyn Write + Send), name: &Path) -> Result<u64> {
        self.write(format, out, &|error| refusal::io("write to", name, error))
    }

    fn write(&self, format: Format, out: &mut (dyn Write + Send), failure: Failure<'_>) -> Result<u64> {
        let columns = self.columns();
        match format {
            Format::Csv => text::write_csv(self, &columns, out, failure),
            Format::JsonLines => text::write_json_lines(self, &columns, out, failure),
            Format::Parquet => parquet::write(self, &columns, out, failure),
        }
    }

    fn columns(&self) -> Columns {
        Columns {
            rows: match (&self.selection.r, &self.selection.q) {
                (None, None) => (1..=self.listing.height()).map(|row| format!("row{row}")).collect(),
                _ => ["p", "q", "r"].map(String::from).into(),
            },
            outcome: (self.selection.filter == Filter::All).then_some("outcome"),
            value: match self.listing.values() {
                Values::Depth => Some("plies"),
                Values::Grundy => Some("grundy"),
                _ => None,
            },
        }
    }
}
