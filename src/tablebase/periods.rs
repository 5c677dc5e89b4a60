//! What only the tables of periods have: the rows of three-row Chomp, and tails.

use std::ops::RangeInclusive;

use super::{source::Source, table::Table};
use crate::{
    file::{Engine, Layout, Spec, TAIL_ROWS, Values},
    kinds::{
        common::periods::{Row, Tail},
        tails::{self, InfiniteRows, LongRows, TailTable},
        three_rows::{self, Distances, ThreeRowTable, last_row},
    },
    run::{Cause, Error, Estimate, Result},
};

/// With fewer rows, measuring every distance is too quick to be worth an estimate first.
const ANNOUNCED_ROWS: u64 = 150_000;

impl Table {
    /// What a table of the three-row engine has besides: its rows, their periods, and f(q, r).
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it is from another engine.
    pub fn three_rows(&self) -> Result<&ThreeRowTable> {
        self.as_kind().ok_or_else(|| {
            let cause = Cause::NeedsTable {
                board: format!("3x{}", self.shape().face().cols()),
                values: Values::Outcome.to_string(),
            };
            self.lacks(Engine::ThreeRows).because(cause)
        })
    }

    /// What a table of the tails engine has besides: its tails, and their periods.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it is from another engine.
    pub fn tails(&self) -> Result<&TailTable> {
        self.as_kind().ok_or_else(|| self.lacks(Engine::Tails))
    }

    fn lacks(&self, engine: Engine) -> Error {
        Error::not_covered(format!("this needs a table of the {engine} engine, not one of {}", self.container().spec()))
    }
}

impl Source {
    /// The longest third row of a three-row source.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if the board has no side of 3, and [`Limit`](crate::ErrorKind::Limit) if it
    /// is too long for the three-row engine.
    pub fn max_r(&self) -> Result<u64> {
        let board = self.board()?;
        last_row(board).map(u64::from)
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
    /// Source::from_shape("3x4".parse()?, &Settings::new())?.for_each_row(|row| Ok(firsts.push(row.first)))?;
    /// assert_eq!(firsts, [1, 3, 4, 6, 8]);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn for_each_row(&self, mut visit: impl FnMut(&Row) -> Result<()> + Send) -> Result<u64> {
        let board = self.board()?;
        let Some(table) = self.stored() else {
            last_row(board)?;
            self.prepare_without_table(Spec::of_outcomes(board, Some(Engine::ThreeRows))?)?;
            return three_rows::for_each_row(board, None, &self.run, &mut visit);
        };
        table.three_rows()?.for_each_row(&mut visit)?;
        table.three_rows()?.horizon()
    }

    /// How far every three-row P-position lies from its conjectured line. No table holds that, so the rows are swept,
    /// even for a table.
    ///
    /// # Errors
    /// As [`Self::for_each_row`].
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Source, three_rows::LoserLine};
    /// let source = Source::open("3x9999", &Settings::new())?;
    /// let falling = &source.distances()?.overall[1];
    /// assert_eq!(falling.line, LoserLine::Falling);
    /// assert_eq!(falling.greatest.position, [15393, 12330, 9978]);
    /// assert!(source.estimate_distances()?.fits());
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn distances(&self) -> Result<Distances> {
        self.distances_with_rows(|_| Ok(()))
    }

    /// As [`Self::distances`], and visits each row in the same sweep.
    ///
    /// # Errors
    /// As [`Self::for_each_row`].
    pub fn distances_with_rows(&self, mut visit: impl FnMut(&Row) -> Result<()> + Send) -> Result<Distances> {
        let board = self.board()?;
        self.stored().map(Table::three_rows).transpose()?;
        if self.max_r()? >= ANNOUNCED_ROWS {
            self.run.announce_if_long(format_args!("solving {board}"), self.estimate_distances());
        }
        three_rows::measure_distances(board, &self.run, &mut visit)
    }

    /// What [`Self::distances`] would take.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    pub fn estimate_distances(&self) -> Result<Estimate> {
        let board = self.board()?;
        self.stored().map(Table::three_rows).transpose()?;
        let mut estimate = self.estimate_row_sweep()?;
        if estimate.seconds.is_finite() {
            estimate.seconds = three_rows::seconds_for_distances(board, &self.run)?;
        }
        Ok(estimate)
    }

    /// Whether its periods are those of tails, and not of three rows: it is a table of tails, a board of 4 to 16 rows,
    /// or a board with no side of 3. So `5x3` is five rows, and `500x3` is three.
    pub fn has_tails(&self) -> bool {
        let rows = self.shape().rows();
        let by_board = rows != 3 && (TAIL_ROWS.contains(&rows) || self.shape().cols() != 3);
        self.stored().map_or(by_board, |table| table.tails().is_ok())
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
        let board = self.board()?;
        let Some(table) = self.stored() else {
            let spec = self.prepare_without_table(Spec::of_outcomes(board, Some(Engine::Tails))?)?;
            return tails::for_each_tail(spec, &self.run, &mut visit);
        };
        table.tails()?.iter().try_for_each(|tail| visit(&tail?))
    }

    /// What [`Self::for_each_tail`] would take, apart from its visitor.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    pub fn estimate_tails(&self) -> Result<Estimate> {
        let board = self.board()?;
        let Some(table) = self.stored() else {
            return self.estimate_without_table(Spec::of_outcomes(board, Some(Engine::Tails))?);
        };
        Ok(Estimate { seconds: table.tails()?.seconds_to_list(0)?, ..table.estimate_reading()? })
    }

    /// Visits each tail with each Grundy value up to `max_value`. With none, a table gives all that it has, and a board
    /// as many as [`Self::infinite_rows`] needs. A board is not turned.
    ///
    /// # Errors
    /// As [`Self::for_each_tail`], and [`NotCovered`](crate::ErrorKind::NotCovered) if a table lacks those values.
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Source};
    /// let (source, mut periodic) = (Source::open("3x1", &Settings::new())?, Vec::new());
    /// source.for_each_tail_value(Some(3), |tail| Ok(periodic.extend((tail.period() > 0).then_some(tail.grundy))))?;
    /// assert!(periodic.starts_with(&[0, 3]) && source.estimate_tail_values(None)?.fits());
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn for_each_tail_value(
        &self,
        max_value: Option<u32>,
        mut visit: impl FnMut(&Tail) -> Result<()> + Send,
    ) -> Result<()> {
        match self.stored_tail_values(max_value)? {
            Some((table, greatest)) => table.iter_to(greatest).try_for_each(|tail| visit(&tail?)),
            None => {
                tails::for_each_tail(self.prepare_without_table(self.tail_values(max_value)?)?, &self.run, &mut visit)
            }
        }
    }

    /// The Grundy value of two infinite rows over each tail, in rank order, where it is at most `max_value`.
    ///
    /// # Errors
    /// As [`Self::for_each_tail_value`].
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Source};
    /// let found = Source::open("3x4", &Settings::new())?.infinite_rows(Some(6))?;
    /// assert_eq!(Vec::from_iter(found.iter().map(|rows| rows.grundy)), [Some(0), Some(1), Some(3), Some(6), None]);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn infinite_rows(&self, max_value: Option<u32>) -> Result<Vec<InfiniteRows>> {
        match self.stored_tail_values(max_value)? {
            Some((table, greatest)) => table.infinite_rows(greatest),
            None => tails::infinite_rows(self.prepare_without_table(self.tail_values(max_value)?)?, &self.run),
        }
    }

    /// What [`Self::for_each_tail_value`] would take, apart from its visitor. [`Self::infinite_rows`] takes no more.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    pub fn estimate_tail_values(&self, max_value: Option<u32>) -> Result<Estimate> {
        match self.stored_tail_values(max_value)? {
            Some((table, greatest)) => {
                Ok(Estimate { seconds: table.seconds_to_list(greatest)?, ..self.estimate_table(Values::Grundy)? })
            }
            None => self.estimate_without_table(self.tail_values(max_value)?),
        }
    }

    fn tail_values(&self, max_value: Option<u32>) -> Result<Spec> {
        Spec::new(self.board()?, Some(Engine::Tails), Values::Grundy, Layout::Compressed)?.up_to(max_value)
    }

    /// The table, if the source is one, with the greatest value to list.
    fn stored_tail_values(&self, max_value: Option<u32>) -> Result<Option<(&TailTable, usize)>> {
        let Some(table) = self.stored() else { return Ok(None) };
        let tails = table.tails()?;
        table.require(Values::Grundy)?;
        Ok(Some((tails, tails.require_value(max_value.or(tails.max_value()).unwrap_or(0))?)))
    }

    /// Visits the Grundy value of each board of three rows, to so many `columns`, with no table.
    pub(super) fn three_row_values(&self, columns: u64, visit: impl FnMut(u32) -> Result<()> + Send) -> Result<()> {
        LongRows::three_row_boards(columns)?.for_each_value(&format!("3x{columns}"), &self.run, visit)
    }

    /// What [`Self::three_row_values`] would take.
    pub(super) fn estimate_three_row_values(&self, columns: u64) -> Result<Estimate> {
        match LongRows::three_row_boards(columns) {
            Ok(boards) => boards.estimate(&format!("3x{columns}"), &self.run),
            Err(past_limit) => Ok(Estimate::of_refused(past_limit)),
        }
    }

    /// What [`Self::for_each_row`] would take, apart from its visitor.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    pub fn estimate_rows(&self) -> Result<Estimate> {
        self.board()?;
        match self.stored() {
            Some(table) => table.three_rows().and_then(|_| table.estimate_reading()),
            None => self.estimate_row_sweep(),
        }
    }

    /// What [`ThreeRowTable::p_positions`] would take to solve again the values that no ending gives, in the table of a
    /// three-row source. Listing them comes on top.
    ///
    /// # Errors
    /// As [`Self::max_r`].
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Source};
    /// let source = Source::open("3x1000000", &Settings::new())?;
    /// assert!(source.estimate_replays(900_000..=1_200_000, 900_000..=900_000)?.seconds > 0.0);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn estimate_replays(&self, q: RangeInclusive<u64>, r: RangeInclusive<u64>) -> Result<Estimate> {
        let last_row = self.max_r()?.min(*r.end());
        three_rows::estimate_replays(&q, &(*r.start()..=last_row), &self.run)
    }

    /// Visits, for each length from 0, how many three-row P-positions have a first row no longer.
    pub(super) fn count_by_first_row(&self, visit: &mut dyn FnMut(u64) -> Result<()>) -> Result<()> {
        three_rows::count_p_positions(self.board()?, &self.run, visit)
    }

    /// What sweeping the three rows takes, with no table kept, even if the source is one.
    pub(super) fn estimate_row_sweep(&self) -> Result<Estimate> {
        self.estimate_without_table(Spec::of_outcomes(self.board()?, Some(Engine::ThreeRows))?)
    }
}
