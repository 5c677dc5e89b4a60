use std::{fmt, path::Path};

use super::{Evaluation, TableInfo, openings, ranked, three_rows::ThreeRowTable};
use crate::{
    position::{Board, Move, Outcome, Position},
    run::{Result, Run, Settings},
    table::{Container, Engine, FORMAT_VERSION, RankedTable, Values},
};

/// An open table. Many threads may share one.
///
/// It answers for a position or its transpose, in the orientation that was asked. A position that
/// it does not hold is an error of the kind [`NotCovered`](crate::ErrorKind::NotCovered).
pub struct Table {
    contents: Contents,
    run: Run,
}

pub(crate) enum Contents {
    Ranked(RankedTable),
    ThreeRows(ThreeRowTable),
}

impl Table {
    /// Opens a table file. This checks its header and index; each block is checked when first read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Settings::new())
    }

    /// As [`Table::open`], with the settings for batches, replays and checks.
    pub fn open_with(path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let run = Run::new(settings)?;
        Self::new(Container::open(path.as_ref())?, run)
    }

    pub(crate) fn new(container: Container, run: Run) -> Result<Self> {
        let contents = match container.spec().engine {
            Engine::Sieve => Contents::Ranked(RankedTable::new(container)?),
            Engine::ThreeRows => Contents::ThreeRows(ThreeRowTable::new(container, run.clone())?),
        };
        Ok(Self { contents, run })
    }

    /// The board, in the orientation that was generated.
    pub fn board(&self) -> Board {
        self.container().spec().board
    }

    /// What is stored for each position.
    pub fn values(&self) -> Values {
        self.container().spec().values
    }

    /// The table's kind, counts, digests and winning openings.
    pub fn info(&self) -> Result<TableInfo> {
        let (spec, totals) = (self.container().spec(), self.container().totals());
        let finite = spec.engine == Engine::Sieve;
        Ok(TableInfo {
            board: spec.board,
            engine: spec.engine,
            values: spec.values,
            layout: spec.layout,
            format_version: FORMAT_VERSION,
            positions: finite.then_some(totals.positions),
            p_positions: finite.then_some(totals.p_positions),
            digest: finite.then_some(totals.digest),
            values_digest: (spec.values != Values::Outcome).then_some(totals.extra_digest),
            rows_digest: (!finite).then_some(totals.extra_digest),
            openings: match &self.contents {
                Contents::Ranked(table) => ranked::board_openings(table)?,
                Contents::ThreeRows(table) => table.board_openings()?,
            },
            bytes: self.container().file_bytes(),
        })
    }

    /// Who wins `position`.
    #[inline]
    pub fn outcome(&self, position: &Position) -> Result<Outcome> {
        Ok(self.evaluate(position)?.outcome)
    }

    /// Who wins `position`, with its depth or Grundy value where the table has one.
    #[inline]
    pub fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        match &self.contents {
            Contents::Ranked(table) => ranked::evaluate(table, position),
            Contents::ThreeRows(table) => table.outcome(position).map(Evaluation::from),
        }
    }

    /// Evaluates many positions, far faster than one by one. The answers keep their order.
    pub fn evaluate_all(&self, positions: &[Position]) -> Vec<Result<Evaluation>> {
        match &self.contents {
            Contents::Ranked(table) => ranked::evaluate_all(table, positions, &self.run),
            Contents::ThreeRows(table) => {
                table.outcomes(positions).into_iter().map(|outcome| outcome.map(Evaluation::from)).collect()
            }
        }
    }

    /// Every move from `position` to a P-position, by row and then column.
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        match &self.contents {
            Contents::Ranked(table) => ranked::winning_moves(table, position),
            Contents::ThreeRows(table) => table.winning_moves(position),
        }
    }

    /// Visits each board that the table settles, with its winning first moves, until `visit` fails.
    pub fn for_each_opening(&self, mut visit: impl FnMut(Board, &[Move]) -> Result<()> + Send) -> Result<()> {
        match &self.contents {
            Contents::Ranked(table) => openings::of_table(table, &self.run)?.for_each(&mut visit),
            Contents::ThreeRows(table) => table.for_each_opening(&mut visit),
        }
    }

    pub(crate) fn contents(&self) -> &Contents {
        &self.contents
    }

    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    pub(crate) fn container(&self) -> &Container {
        match &self.contents {
            Contents::Ranked(table) => table.container(),
            Contents::ThreeRows(table) => table.container(),
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("path", &self.container().path()).field("spec", &self.container().spec()).finish()
    }
}
