//! Positions in bulk, as docs/export.md describes them.

mod selection;

pub use selection::{Selection, Span};

use self::selection::Region;
pub use crate::query::{Batch, Filter};
use crate::{query::Table, run::Result, table::Values};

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
            table.three_rows()?;
        }
        table.require(selection.values_needed()?)?;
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
        match &self.region {
            Region::Within(board) => self.table.positions(*board, self.filter)?.try_for_each(|batch| visit(&batch?)),
            Region::Sheets { r, q } => {
                self.table.three_rows()?.p_positions(q.clone(), r.clone())?.try_for_each(|batch| visit(&batch?))
            }
        }
    }
}
