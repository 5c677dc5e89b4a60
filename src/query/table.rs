use std::{fmt, path::Path, sync::Arc};

use super::{
    Evaluation, TableInfo,
    boxes::BoxTable,
    ranked,
    tails::{Solution, TailTable},
    three_rows::ThreeRowTable,
};
use crate::{
    position::{Board, Move, Outcome, Position, boxes::Sides},
    run::{Cause, Error, Result, Run, Settings},
    table::{Container, Engine, RankedTable, Values},
};

/// An open table. Many threads may share one, and a clone shares its file.
///
/// It answers for a position or its transpose, in the orientation that was asked. The table of a box does so for
/// the board of its two longest sides, and has the rest in [`Table::boxes`].
///
/// # Errors
/// Any method that reads the table fails with [`Damaged`](crate::ErrorKind::Damaged) at a bad block, and with
/// [`Interrupted`](crate::ErrorKind::Interrupted) if its observer cancels. A position that it does not hold is
/// [`NotCovered`](crate::ErrorKind::NotCovered). An iterator ends after its first error.
///
/// ```
/// use chomp_tablebase::{Generator, Move, Outcome, Position, Values};
///
/// let table = Generator::new("4x7".parse()?).values(Values::Depth).solve()?;
/// let position = Position::new([5, 4, 2])?;
/// assert!(table.covers(&position) && table.require(Values::Grundy).is_err());
/// assert_eq!((table.outcome(&position)?, table.evaluate(&position)?.plies), (Outcome::N, Some(9)));
/// assert_eq!(table.winning_moves(&position)?, [Move::new(2, 4), Move::new(3, 1)]);
/// assert_eq!(table.info()?.p_positions, Some(30));
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone)]
pub struct Table {
    contents: Contents,
    run: Run,
}

#[derive(Clone)]
pub(crate) enum Contents {
    Ranked(Arc<RankedTable>),
    ThreeRows(ThreeRowTable),
    Tails(TailTable),
    Box(BoxTable),
}

impl Table {
    /// Opens a table file. This checks its header and index; each block is checked when it is read.
    ///
    /// # Errors
    /// [`File`](crate::ErrorKind::File) if it cannot be read, and [`Damaged`](crate::ErrorKind::Damaged) if it is no
    /// whole table of a format that this release knows.
    ///
    /// ```no_run
    /// println!("{}", chomp_tablebase::Table::open("10x42.chomp")?.board());
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Settings::new())
    }

    /// As [`Table::open`], with the settings for batches, replays and checks.
    ///
    /// # Errors
    /// As [`Table::open`] and [`Settings::check`].
    pub fn open_with(path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let run = Run::new(settings)?;
        Self::new(Container::open(path.as_ref())?, run)
    }

    /// As [`Table::open_with`], for the bytes of a table file. Errors call it `name`.
    ///
    /// # Errors
    /// As [`Table::open_with`].
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Table};
    /// assert!(Table::from_bytes(b"no table".to_vec(), "download", &Settings::new()).is_err());
    /// ```
    pub fn from_bytes(bytes: Vec<u8>, name: &str, settings: &Settings) -> Result<Self> {
        Self::new(Container::from_bytes(bytes, Path::new(name))?, Run::new(settings)?)
    }

    pub(crate) fn new(container: Container, run: Run) -> Result<Self> {
        let container = container.within(&run);
        let contents = match container.spec().engine {
            Engine::Sieve => Contents::Ranked(Arc::new(RankedTable::new(container)?)),
            Engine::ThreeRows => Contents::ThreeRows(ThreeRowTable::new(container, run.clone())?),
            Engine::Box => Contents::Box(BoxTable::new(container, run.clone())?),
            Engine::Tails => Contents::Tails(TailTable::new(container, run.clone())?),
        };
        Ok(Self { contents, run })
    }

    /// The board, in the orientation that was generated. That of a box is its two longest sides.
    pub fn board(&self) -> Board {
        self.container().spec().board
    }

    /// The box, if the table is of one.
    pub fn sides(&self) -> Option<Sides> {
        self.container().spec().sides
    }

    /// What is stored for each position.
    pub fn values(&self) -> Values {
        self.container().spec().values
    }

    /// The file that it was opened from. A table with no file has a description in its place.
    pub fn path(&self) -> &Path {
        self.container().path()
    }

    /// Whether it holds `position` or its transpose.
    pub fn covers(&self, position: &Position) -> bool {
        match &self.contents {
            Contents::Ranked(_) | Contents::Box(_) => {
                self.board().contains(position) || self.board().transposed().contains(position)
            }
            Contents::ThreeRows(table) => table.covers(position),
            Contents::Tails(table) => table.split(position).is_some(),
        }
    }

    /// Checks that it has these `values`. Every table has outcomes.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it lacks them.
    pub fn require(&self, values: Values) -> Result<()> {
        if values == Values::Outcome || values == self.values() {
            return Ok(());
        }
        if let Some(sides) = self.sides() {
            return Err(Error::not_covered(format!(
                "the {sides} table holds no {values} values; those of a box are solved with no table"
            )));
        }
        let cause = Cause::NeedsTable { board: self.board().to_string(), values: values.to_string() };
        Err(Error::not_covered(format!("the {} table holds no {values} values", self.board())).because(cause))
    }

    /// The table's kind, counts, digests and winning openings.
    ///
    /// # Errors
    /// As [every method](Table#errors) that reads the table.
    pub fn info(&self) -> Result<TableInfo> {
        let (spec, totals) = (self.container().spec(), self.container().totals());
        let finite = matches!(spec.engine, Engine::Sieve | Engine::Box);
        Ok(TableInfo {
            board: spec.board,
            sides: spec.sides,
            engine: spec.engine,
            values: spec.values,
            layout: spec.layout,
            format_version: self.container().version(),
            positions: finite.then_some(totals.positions),
            p_positions: finite.then_some(totals.p_positions),
            digest: finite.then_some(totals.digest),
            values_digest: (spec.values != Values::Outcome).then_some(totals.extra_digest),
            rows_digest: (!finite).then_some(totals.extra_digest),
            openings: match &self.contents {
                Contents::Ranked(table) => ranked::board_openings(table)?,
                Contents::ThreeRows(table) => table.board_openings()?,
                Contents::Tails(_) => self.winning_moves(&Position::full(spec.board)?)?,
                Contents::Box(_) => Vec::new(),
            },
            box_openings: self.boxes().ok().map(BoxTable::own_openings).transpose()?,
            bytes: self.container().file_bytes(),
        })
    }

    /// Who wins `position`.
    ///
    /// # Errors
    /// As [every method](Table#errors) that reads the table.
    #[inline]
    pub fn outcome(&self, position: &Position) -> Result<Outcome> {
        Ok(self.evaluate(position)?.outcome)
    }

    /// Who wins `position`, with its depth or Grundy value where the table has one.
    ///
    /// # Errors
    /// As [every method](Table#errors) that reads the table.
    #[inline]
    pub fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        match &self.contents {
            Contents::Ranked(table) => ranked::evaluate(table, position),
            Contents::ThreeRows(table) => table.evaluate(position),
            Contents::Tails(table) => table.evaluate(position),
            Contents::Box(table) => table.board_outcome(position).map(Evaluation::from),
        }
    }

    /// Evaluates many positions, far faster than one by one. The answers keep their order.
    pub fn evaluate_all(&self, positions: &[Position]) -> Vec<Result<Evaluation>> {
        self.evaluate_each(&Vec::from_iter(positions))
    }

    pub(crate) fn evaluate_each(&self, positions: &[&Position]) -> Vec<Result<Evaluation>> {
        match &self.contents {
            Contents::Ranked(table) => ranked::evaluate_all(table, positions, &self.run),
            Contents::ThreeRows(table) => table.evaluate_all(positions),
            Contents::Tails(table) => table.evaluate_all(positions),
            Contents::Box(table) => table.evaluate_boards(positions),
        }
    }

    /// Every move from `position` to a P-position, by row and then column.
    ///
    /// # Errors
    /// As [every method](Table#errors) that reads the table.
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        match &self.contents {
            Contents::Ranked(table) => ranked::winning_moves(table, position),
            Contents::ThreeRows(table) => table.winning_moves(position),
            Contents::Tails(table) => table.winning_moves(position),
            Contents::Box(table) => table.board_moves(position),
        }
    }

    /// What a table of the three-row engine has besides: its rows, their periods, and f(q, r).
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it is from another engine.
    pub fn three_rows(&self) -> Result<&ThreeRowTable> {
        let Contents::ThreeRows(table) = &self.contents else {
            let message =
                format!("this needs a table of the three-rows engine, not one of {}", self.container().spec());
            let (board, values) = (format!("3x{}", self.board().wide().cols()), Values::Outcome.to_string());
            return Err(Error::not_covered(message).because(Cause::NeedsTable { board, values }));
        };
        Ok(table)
    }

    /// What a table of the tails engine has besides: its tails, and their periods.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it is from another engine.
    pub fn tails(&self) -> Result<&TailTable> {
        let Contents::Tails(table) = &self.contents else {
            let message = format!("this needs a table of the tails engine, not one of {}", self.container().spec());
            return Err(Error::not_covered(message));
        };
        Ok(table)
    }

    /// The table of a box, as one: its positions, their moves, and the openings of every box within it.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it is of a board.
    pub fn boxes(&self) -> Result<&BoxTable> {
        let Contents::Box(table) = &self.contents else {
            return Err(Error::not_covered(format!(
                "this needs the table of a box, not one of {}",
                self.container().spec()
            )));
        };
        Ok(table)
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
            Contents::Tails(table) => &table.stored().container,
            Contents::Box(table) => table.ranked().container(),
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("path", &self.path()).field("spec", &self.container().spec()).finish()
    }
}
