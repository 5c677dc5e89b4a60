//! Positions in bulk, as docs/export.md describes them.
//!
//! ```text
//! Selection ── Export::new ──▶ ranked | three_rows ──▶ batches ──▶ text | parquet
//!              checks it       walk the table                      or Python's arrays
//! ```
//!
//! One batch is alive at a time, so memory does not grow with the table.

mod batch;
mod ranked;
mod selection;
mod three_rows;

pub use batch::Batch;
pub use selection::{Filter, Selection, Span};

use self::{batch::Batcher, selection::Region};
use crate::{
    query::{Contents, Table, three_rows::ThreeRowTable},
    run::{Error, Result},
    table::Values,
};

/// A selection that its table can answer.
pub struct Export<'a> {
    table: &'a Table,
    filter: Filter,
    region: Region,
    values: Values,
}

impl<'a> Export<'a> {
    /// Refuses what `table` does not hold, before anything is written.
    pub fn new(table: &'a Table, selection: &Selection) -> Result<Self> {
        let region = selection.region(table.board())?;
        if let Region::Sheets { .. } = region {
            ThreeRowTable::of(table)?;
        }
        let needed = selection.values_needed()?;
        if needed != Values::Outcome && needed != table.values() {
            return Err(Error::not_covered(format!("the {} table holds no {needed} values", table.board())));
        }
        Ok(Self { table, filter: selection.filter, region, values: selection.values.unwrap_or(table.values()) })
    }

    /// The values that come with each position.
    pub fn values(&self) -> Values {
        self.values
    }

    /// How many lengths each position has, with its zeros.
    pub fn height(&self) -> usize {
        match self.region {
            Region::Within(board) => board.rows() as usize,
            Region::Sheets { .. } => 3,
        }
    }

    /// Visits the positions in order, some thousands at a time.
    pub fn for_each_batch(&self, visit: &mut dyn FnMut(&Batch) -> Result<()>) -> Result<()> {
        let transposed = matches!(self.region, Region::Within(board) if board.is_tall());
        let mut out = Batcher::new(self.height(), transposed, self.table.run(), visit);
        match (&self.region, self.table.contents()) {
            (Region::Within(board), Contents::Ranked(table)) => {
                ranked::within(table, board.wide(), self.filter, &mut out)
            }
            (Region::Within(board), Contents::ThreeRows(table)) => {
                three_rows::within(table, board.wide(), self.filter, &mut out)
            }
            (Region::Sheets { r, q }, _) => three_rows::sheets(ThreeRowTable::of(self.table)?, r, q, &mut out),
        }?;
        out.flush()
    }
}
