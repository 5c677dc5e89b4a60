//! Answers from a table of the three-row engine: from a row's ending where that reaches, and
//! otherwise by replaying the sweep from a checkpoint.

mod answers;
mod fills;
mod listing;
mod moves;
mod openings;
mod replay;
mod stored;
mod values;

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

pub(crate) use openings::OpeningFinder;
pub(crate) use stored::StoredRows;

use super::{solve::StateReader, terms::last_row};
use crate::{
    file::{Container, Totals},
    kinds::common::{fallible::flatten, periods::Row},
    run::{Error, Result, Run},
    shape::{Position, Shape},
};

/// A table of every three-row position whose third row is at most [`Self::max_r`].
///
/// ```
/// use chomp_tablebase::{Generator, three_rows::Ending};
///
/// let table = Generator::new("3x200".parse()?).solve()?;
/// let table = table.three_rows()?;
/// assert_eq!(table.row(3)?.ending, Ending::Ends { q: 5 });
/// let rows = table.rows().collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(rows.iter().position(|row| row.ending.offsets().len() == 2), Some(120));
/// assert!(table.horizon()? > table.max_r());
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone)]
pub struct ThreeRowTable {
    stored: Arc<StoredRows>,
    run: Run,
    /// Read when a replay first needs them.
    firsts: Arc<OnceLock<Vec<u32>>>,
    state_reader: Arc<OnceLock<StateReader>>,
}

impl ThreeRowTable {
    pub(crate) fn new(container: Container, run: Run) -> Result<Self> {
        let last_row = last_row(container.spec().board()).map_err(|_| container.damaged("its board is too large"))?;
        let totals = container.totals();
        let stored = StoredRows::new(container, last_row)?;
        let is_whole = stored.index.horizon.is_some();
        if !is_whole || totals != (Totals { extra_digest: totals.extra_digest, ..Totals::default() }) {
            return Err(stored.container.damaged("its blocks and counts do not fit its board"));
        }
        Ok(Self { stored: Arc::new(stored), run, firsts: Arc::default(), state_reader: Arc::default() })
    }

    pub(crate) fn container(&self) -> &Container {
        &self.stored.container
    }

    pub(crate) fn stored(&self) -> &StoredRows {
        &self.stored
    }

    /// The longest third row.
    pub fn max_r(&self) -> u64 {
        self.stored.last_row.into()
    }

    /// The table holds every three-row P-position whose first row is shorter than this.
    ///
    /// # Errors
    /// As [every method](crate::Table#errors) that reads a table.
    pub fn horizon(&self) -> Result<u64> {
        self.stored.horizon()
    }

    /// How row `r` starts and ends.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) past [`Self::max_r`].
    pub fn row(&self, r: u64) -> Result<Row> {
        self.require_row(r)?;
        Ok(self.stored.rows(r as u32..r as u32 + 1)?.swap_remove(0))
    }

    /// Every row, in order: where it ends, or its proved period.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row>> + Send + use<> {
        let Self { stored, run, .. } = self.clone();
        let pieces = 0..stored.index.endings.len();
        flatten(
            pieces
                .map(move |at| run.check_cancelled().and_then(|()| stored.rows(stored.index.endings[at].rows.clone()))),
        )
    }

    pub(crate) fn for_each_row(&self, visit: &mut dyn FnMut(&Row) -> Result<()>) -> Result<()> {
        self.run.observer().begin("reading rows", self.max_r() + 1);
        self.rows().try_for_each(|row| visit(&row?).inspect(|()| self.run.observer().advance(1)))
    }

    fn require_row(&self, r: u64) -> Result<()> {
        if r > self.max_r() {
            return Err(Error::not_covered(format!("row {r} is outside the {} table; it needs 3x{r}", self.board())));
        }
        Ok(())
    }

    fn board(&self) -> Shape {
        self.container().spec().board()
    }

    fn holds(&self, position: &Position) -> bool {
        as_three_rows(position).any(|([.., r], _)| self.has_row(r))
    }

    fn has_row(&self, r: u64) -> bool {
        r <= self.max_r() || r == Position::INFINITE
    }

    /// `position` as (p, q, r), and whether that is its transpose.
    fn orient(&self, position: &Position) -> Result<([u64; 3], bool)> {
        as_three_rows(position).find(|&([.., r], _)| self.has_row(r)).ok_or_else(|| {
            let need = match as_three_rows(position).next() {
                Some(([.., r], _)) => format!("it needs a table of 3x{r} or larger"),
                None => "it has more than three rows and more than three columns".to_owned(),
            };
            Error::not_covered(format!("{} is outside the {} table; {need}", position.abbreviated(), self.board()))
        })
    }

    fn firsts(&self) -> Result<&[u32]> {
        if let Some(firsts) = self.firsts.get() {
            return Ok(firsts);
        }
        self.run.require_memory(format_args!("a replay of {}", self.board()), self.stored.replay_bytes())?;
        // Read outside the lock: a process that forks meanwhile would leave it locked for ever in the child.
        let firsts = self.stored.firsts(0..self.stored.last_row + 1)?;
        Ok(self.firsts.get_or_init(|| firsts))
    }
}

impl fmt::Debug for ThreeRowTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreeRowTable").field("max_r", &self.max_r()).finish_non_exhaustive()
    }
}

/// Each way to see `position` as (p, q, r), and whether that is its transpose.
fn as_three_rows(position: &Position) -> impl Iterator<Item = ([u64; 3], bool)> {
    let rows = position.rows();
    let as_given = (rows.len() <= 3).then(|| ([0, 1, 2].map(|row| rows.get(row).copied().unwrap_or(0)), false));
    let heights = |column| rows.partition_point(|&length| length >= column) as u64;
    as_given.into_iter().chain((position.width() <= 3).then(|| ([1, 2, 3].map(heights), true)))
}
