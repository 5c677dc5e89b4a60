use std::path::Path;

use super::{Generator, estimate, outcomes, tails, three_rows};
use crate::{
    position::{
        Board, Move,
        boxes::{Cell, Sides},
        tails::{BOARD_ROWS, Tail},
        three_rows::{Row, last_row},
    },
    query::{Contents, Table, openings, three_rows::OpeningFinder},
    run::{Error, Estimate, Result, Run, Settings, pace::seconds_for},
    table::{Engine, Values},
};

/// Where answers in bulk come from: a table, or a board or box that is solved each time, with no table kept.
///
/// A solver hands over its results as it finds them, so these methods take visitors where a [`Table`] gives iterators.
///
/// # Errors
/// They fail as [`Generator::solve`] does for a board, and as a [`Table`](Table#errors) does for a table. The first
/// error of a visitor stops the work, and is returned.
///
/// ```
/// use chomp_tablebase::{Settings, Source};
///
/// let mut doubles = Vec::new();
/// Source::open("8x10", &Settings::new())?.for_each_opening(|board, moves| {
///     doubles.extend((moves.len() > 1).then(|| board.to_string()));
///     Ok(())
/// })?;
/// assert_eq!(doubles, ["8x10"]);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone)]
pub struct Source {
    board: Board,
    sides: Option<Sides>,
    stored: Option<Table>,
    pub(super) run: Run,
}

impl From<Table> for Source {
    fn from(table: Table) -> Self {
        Self { board: table.board(), sides: table.sides(), run: table.run().clone(), stored: Some(table) }
    }
}

impl Source {
    /// The table file of this `name`. If there is none, a board or a box, when the name starts like one and has no extension.
    ///
    /// # Errors
    /// As [`Table::open_with`], and [`Input`](crate::ErrorKind::Input) for a malformed board.
    pub fn open(name: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let like_board = |text: &&str| {
            text.starts_with(|first: char| first.is_ascii_digit())
                && !text.contains(['.', '/', std::path::MAIN_SEPARATOR])
        };
        match name.as_ref().to_str().filter(like_board) {
            Some(text) if !name.as_ref().is_file() && Sides::is_meant(text) => {
                Self::from_sides(text.parse()?, settings)
            }
            Some(text) if !name.as_ref().is_file() => Self::from_board(text.parse()?, settings),
            _ => Table::open_with(name, settings).map(Self::from),
        }
    }

    /// A board, whatever files there are.
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn from_board(board: Board, settings: &Settings) -> Result<Self> {
        Ok(Self { board, sides: None, stored: None, run: Run::new(settings)? })
    }

    /// A box, whatever files there are.
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn from_sides(sides: Sides, settings: &Settings) -> Result<Self> {
        Ok(Self { sides: Some(sides), ..Self::from_board(sides.face(), settings)? })
    }

    /// The board. That of a box is its two longest sides.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The box, if the source is one. It has a [table](Self::table) and [openings](Self::for_each_box_opening) alone.
    pub fn sides(&self) -> Option<Sides> {
        self.sides
    }

    /// Checks that the source is no box.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it is.
    pub fn require_board(&self) -> Result<()> {
        self.sides.map_or(Ok(()), |sides| Err(sides.not_a_board()))
    }

    /// What would make its table.
    pub fn generator(&self) -> Generator {
        self.sides.map_or(Generator::new(self.board), Generator::for_box)
    }

    /// The table, if the source is one.
    pub fn stored(&self) -> Option<&Table> {
        self.stored.as_ref()
    }

    /// The longest third row of a three-row source.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if the board has no side of 3, and [`Limit`](crate::ErrorKind::Limit) if it
    /// is too long for the three-row engine.
    pub fn max_r(&self) -> Result<u64> {
        self.require_board()?;
        last_row(self.board).map(u64::from)
    }

    /// The table, or a temporary one of the board, with these `values`.
    ///
    /// # Errors
    /// As [`Table::require`], or [`Generator::solve`].
    pub fn table(&self, values: Values) -> Result<Table> {
        match &self.stored {
            Some(table) => table.require(values).map(|()| table.clone()),
            None => self.generator().values(values).solve_in(&self.run),
        }
    }

    /// Visits what [`Table::openings`] lists.
    ///
    /// # Errors
    /// As [every method](Source#errors) that solves or reads.
    pub fn for_each_opening(&self, mut visit: impl FnMut(Board, &[Move]) -> Result<()> + Send) -> Result<()> {
        self.require_board()?;
        if let Some(table) = &self.stored {
            return table.for_each_opening(visit);
        }
        let spec = self.generator().spec()?;
        if spec.engine == Engine::Sieve {
            return outcomes::board_openings(spec, self.board, &self.run)?.for_each(&mut visit);
        }
        outcomes::sharing::announce_alone(self.board, &self.run);
        let mut finder = OpeningFinder::new(self.board);
        let mut visit = |found: Result<(Board, Vec<Move>)>| found.and_then(|(board, moves)| visit(board, &moves));
        let horizon = self.for_each_row(|row| visit(finder.add(row)))?;
        std::iter::from_fn(|| finder.next_before(horizon)).try_for_each(visit)
    }

    /// Visits what [`BoxTable::openings`](crate::boxes::BoxTable::openings) lists.
    ///
    /// # Errors
    /// As [every method](Source#errors) that solves or reads, and [`NotCovered`](crate::ErrorKind::NotCovered) for a board.
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Source};
    /// let (source, mut counts) = (Source::from_sides("2x1x2".parse()?, &Settings::new())?, Vec::new());
    /// source.for_each_box_opening(|_, moves| Ok(counts.push(moves.len())))?;
    /// assert_eq!(counts, [0, 1, 1, 1]);
    /// assert!(source.sides().is_some() && source.require_board().is_err());
    /// assert_eq!(source.generator().file_name().to_str(), Some("2x1x2.chomp"));
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn for_each_box_opening(&self, mut visit: impl FnMut(Sides, &[Cell]) -> Result<()>) -> Result<()> {
        let visit = |(sides, moves): (Sides, Vec<Cell>)| self.run.check_cancelled().and_then(|()| visit(sides, &moves));
        match (&self.stored, self.sides) {
            (Some(table), _) => table.boxes()?.openings()?.try_for_each(visit),
            (None, Some(sides)) => {
                outcomes::box_openings(self.generator().spec()?, sides, &self.run)?.try_for_each(visit)
            }
            (None, None) => Err(Error::not_covered(format!("this needs a box, and {} is a board", self.board))),
        }
    }

    /// Visits each row of a three-row source in order, and returns its
    /// [horizon](crate::three_rows::ThreeRowTable::horizon).
    ///
    /// # Errors
    /// As [`Self::max_r`] for a board, and [`Table::three_rows`] for a table.
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Source};
    /// let mut firsts = Vec::new();
    /// Source::from_board("3x4".parse()?, &Settings::new())?.for_each_row(|row| Ok(firsts.push(row.first)))?;
    /// assert_eq!(firsts, [1, 3, 4, 6, 8]);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn for_each_row(&self, mut visit: impl FnMut(&Row) -> Result<()> + Send) -> Result<u64> {
        self.require_board()?;
        let Some(table) = &self.stored else {
            estimate::announce_without_table(self.board, Engine::ThreeRows, &self.run);
            return three_rows::for_each_row(self.board, None, &self.run, &mut visit);
        };
        table.three_rows()?.for_each_row(&mut visit)?;
        table.three_rows()?.horizon()
    }

    /// Whether its periods are those of tails, and not of three rows: it is a table of tails, a board of 4 to 16 rows,
    /// or a board with no side of 3. So `5x3` is five rows, and `500x3` is three.
    pub fn has_tails(&self) -> bool {
        let rows = self.board.rows();
        let by_board = rows != 3 && (BOARD_ROWS.contains(&rows) || self.board.cols() != 3);
        self.stored.as_ref().map_or(by_board, |table| table.tails().is_ok())
    }

    /// Visits what [`TailTable::iter`](crate::tails::TailTable::iter) lists. A board is not turned.
    ///
    /// # Errors
    /// As [`Engine::Tails`] for a board, and [`Table::tails`] for a table.
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Source};
    /// let (source, mut periodic) = (Source::open("4x4", &Settings::new())?, Vec::new());
    /// source.for_each_tail(|tail| Ok(periodic.extend((tail.period() > 0).then(|| tail.rows.clone()))))?;
    /// assert!(periodic.contains(&vec![3, 2]) && source.has_tails() && source.estimate_tails()?.fits());
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn for_each_tail(&self, mut visit: impl FnMut(&Tail) -> Result<()> + Send) -> Result<()> {
        self.require_board()?;
        let Some(table) = &self.stored else {
            estimate::announce_without_table(self.board, Engine::Tails, &self.run);
            return tails::for_each_tail(self.board, &self.run, visit);
        };
        table.tails()?.iter().try_for_each(|tail| visit(&tail?))
    }

    /// What [`Self::for_each_tail`] would take, apart from its visitor.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    pub fn estimate_tails(&self) -> Result<Estimate> {
        self.require_board()?;
        let Some(table) = &self.stored else { return estimate::without_table(self.board, Engine::Tails, &self.run) };
        let stored = table.tails()?.stored();
        Ok(Estimate { seconds: seconds_for(stored.count(), |rank| stored.tail(rank))?, ..table.estimate_reading()? })
    }

    /// What [`Self::for_each_opening`] or [`Self::for_each_box_opening`] would take, apart from its visitor.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Source};
    /// let source = Source::open("3x1000000", &Settings::new().memory(1000))?;
    /// assert!(!source.estimate_openings()?.fits() && !source.estimate_rows()?.fits());
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn estimate_openings(&self) -> Result<Estimate> {
        let Some(table) = &self.stored else {
            return estimate::of(self.generator().spec()?, estimate::Destination::Visitor, &[], &self.run);
        };
        let reading = table.estimate_reading()?;
        let Contents::Ranked(ranked) = table.contents() else { return Ok(reading) };
        let search = openings::estimate(ranked, &self.run)?;
        Ok(Estimate::new(search.seconds, search.memory_bytes + reading.memory_bytes, 0))
    }

    /// What [`Self::for_each_row`] would take, apart from its visitor.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    pub fn estimate_rows(&self) -> Result<Estimate> {
        self.require_board()?;
        match &self.stored {
            Some(table) => table.three_rows().and_then(|_| table.estimate_reading()),
            None => estimate::without_table(self.board, Engine::ThreeRows, &self.run),
        }
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Source")
            .field("board", &self.board)
            .field("sides", &self.sides)
            .field("stored", &self.stored)
            .finish_non_exhaustive()
    }
}
