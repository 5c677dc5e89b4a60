//! Answers from a table of the three-row engine: from a row's ending where that reaches, and
//! otherwise by replaying the sweep from a checkpoint.

mod listing;
mod moves;
mod openings;
mod replay;
mod stored;

use std::sync::OnceLock;

pub(crate) use openings::OpeningFinder;
pub(crate) use stored::Stored;

use super::{Contents, Table, openings::VisitOpenings};
use crate::{
    position::{
        Board, Move, Position,
        three_rows::{Row, last_row},
    },
    run::{Error, Result, Run},
    solve::three_rows::StateReader,
    table::{Container, Totals},
};

/// A table of every three-row position whose third row is at most [`Self::max_r`].
pub struct ThreeRowTable {
    stored: Stored,
    run: Run,
    /// Read when a replay first needs them.
    firsts: OnceLock<Result<Vec<u32>>>,
    state_reader: OnceLock<StateReader>,
}

impl ThreeRowTable {
    pub(crate) fn new(container: Container, run: Run) -> Result<Self> {
        let last_row = last_row(container.spec().board).map_err(|_| container.damaged("its board is too large"))?;
        let (totals, stored) = (container.totals(), Stored::new(container, last_row)?);
        let is_whole = stored.index.horizon.is_some();
        if !is_whole || totals != (Totals { extra_digest: totals.extra_digest, ..Totals::default() }) {
            return Err(stored.container.damaged("its blocks and counts do not fit its board"));
        }
        Ok(Self { stored, run, firsts: OnceLock::new(), state_reader: OnceLock::new() })
    }

    /// `table`, if it is from the three-row engine.
    pub fn of(table: &Table) -> Result<&Self> {
        match table.contents() {
            Contents::ThreeRows(table) => Ok(table),
            Contents::Ranked(_) => Err(Error::not_covered(format!(
                "this needs a table of the three-rows engine, as `chomp generate 3x1000` makes, not one of {}",
                table.container().spec()
            ))),
        }
    }

    pub(crate) fn container(&self) -> &Container {
        &self.stored.container
    }

    pub(crate) fn stored(&self) -> &Stored {
        &self.stored
    }

    /// The longest third row.
    pub fn max_r(&self) -> u64 {
        self.stored.last_row.into()
    }

    /// The table holds every three-row P-position whose first row is shorter than this.
    pub fn horizon(&self) -> Result<u64> {
        self.stored.horizon()
    }

    /// How row `r` starts and ends.
    pub fn row(&self, r: u64) -> Result<Row> {
        self.require_row(r)?;
        Ok(self.stored.rows(r as u32..r as u32 + 1)?.swap_remove(0))
    }

    /// Visits every row, in order.
    pub fn for_each_row(&self, visit: &mut dyn FnMut(&Row) -> Result<()>) -> Result<()> {
        for piece in &self.stored.index.endings {
            self.run.check_cancelled()?;
            self.stored.rows(piece.rows.clone())?.iter().try_for_each(&mut *visit)?;
        }
        Ok(())
    }

    pub(crate) fn board_openings(&self) -> Result<Vec<Move>> {
        let (board, side) = (self.container().spec().board, self.max_r());
        self.moves_from([side; 3], board.rows() != 3)
    }

    pub(crate) fn for_each_opening(&self, visit: &mut VisitOpenings<'_>) -> Result<()> {
        let mut finder = OpeningFinder::new(self.container().spec().board, visit);
        self.for_each_row(&mut |row| finder.add(row))?;
        finder.finish(self.horizon()?)
    }

    fn require_row(&self, r: u64) -> Result<()> {
        if r > self.max_r() {
            return Err(Error::not_covered(format!("row {r} is outside the {} table; it needs 3x{r}", self.board())));
        }
        Ok(())
    }

    fn board(&self) -> Board {
        self.container().spec().board
    }

    /// `position` as (p, q, r), and whether that is its transpose.
    fn orient(&self, position: &Position) -> Result<([u64; 3], bool)> {
        let rows = position.rows();
        let as_given = (rows.len() <= 3).then(|| ([0, 1, 2].map(|row| rows.get(row).copied().unwrap_or(0)), false));
        let heights = |column| rows.partition_point(|&length| length >= column) as u64;
        let transposed = (position.width() <= 3).then(|| ([1, 2, 3].map(heights), true));
        let mut ways = as_given.into_iter().chain(transposed).peekable();
        let need = match ways.peek() {
            Some(([.., r], _)) => format!("it needs a table of 3x{r} or larger"),
            None => "it has more than three rows and more than three columns".to_owned(),
        };
        ways.find(|([.., r], _)| *r <= self.max_r() || *r == Position::INFINITE).ok_or_else(|| {
            Error::not_covered(format!("{} is outside the {} table; {need}", position.abbreviated(), self.board()))
        })
    }

    fn firsts(&self) -> Result<&[u32]> {
        let all = || {
            self.run.require_memory(format_args!("a replay of {}", self.board()), self.stored.replay_bytes())?;
            self.stored.firsts(0..self.stored.last_row + 1)
        };
        self.firsts.get_or_init(all).as_deref().map_err(Error::clone)
    }
}
