use std::{any::Any, fmt, path::Path, sync::Arc};

use super::asking;
use crate::{
    file::{Container, Engine, Layout, Values},
    kinds::{
        common::{Evaluation, Kind, Stored},
        with_kind,
    },
    run::{Cause, Error, Estimate, Result, Run, Settings},
    shape::{Move, Outcome, Position, Shape},
};

/// An unpacked block, and zstd's context.
const BLOCK_BYTES: u64 = 512 << 10;
/// A full board of more rows is asked about as its transpose, which is shorter to write down.
const MOST_UNTURNED_ROWS: u64 = 64;

/// An open table. Many threads may share one, and a clone shares its file.
///
/// It answers for every position that it holds when that is turned to suit, in the orientation that was asked. So the table
/// of a board answers for a box that is one cell thick, and the table of a box for a board.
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
    pub(crate) stored: Arc<dyn Stored>,
    run: Run,
}

/// What a table holds, from [`Table::info`](crate::Table::info). A table of periods is
/// infinite, and has no counts or `digest`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableInfo {
    /// The board or box, with its sides in the order that was generated.
    pub shape: Shape,
    /// The method that made the table.
    pub engine: Engine,
    /// What is stored for each position.
    pub values: Values,
    /// How it is stored.
    pub layout: Layout,
    /// The version of the file's format.
    pub format_version: u32,
    /// The positions within the shape, and one for no cell at all.
    pub positions: Option<u64>,
    /// The P-positions among them.
    pub p_positions: Option<u64>,
    /// A name for the set of P-positions, whatever the layout or values.
    pub digest: Option<u64>,
    /// In depth and Grundy tables by rank, a name for all the values.
    pub values_digest: Option<u64>,
    /// In a table of periods, a name for all that it holds.
    pub rows_digest: Option<u64>,
    /// In a three-row table, its [horizon](crate::three_rows::ThreeRowTable::horizon).
    pub horizon: Option<u64>,
    /// In a table of Grundy values over tails, the greatest.
    pub max_value: Option<u32>,
    /// The winning first moves of the whole shape. A shape by cells has none.
    pub openings: Vec<Move>,
    /// The size of the file.
    pub bytes: u64,
}

impl Table {
    /// Opens a table file. This checks its header and index; each block is checked when it is read.
    ///
    /// # Errors
    /// [`File`](crate::ErrorKind::File) if it cannot be read, and [`Damaged`](crate::ErrorKind::Damaged) if it is no
    /// whole table of a format that this release knows.
    ///
    /// ```no_run
    /// println!("{}", chomp_tablebase::Table::open("10x42.chomp")?.shape());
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
        let stored: Arc<dyn Stored> = with_kind!(container.spec(), K => Arc::new(K::open(container, &run)?));
        Ok(Self { stored, run })
    }

    /// The board or box, with its sides in the order that was generated.
    pub fn shape(&self) -> Shape {
        self.container().spec().shape
    }

    /// What is stored for each position.
    pub fn values(&self) -> Values {
        self.container().spec().values
    }

    /// The file that it was opened from. A table with no file has a description in its place.
    pub fn path(&self) -> &Path {
        self.container().path()
    }

    /// Whether it holds `position`, when that is turned to suit.
    pub fn covers(&self, position: &Position) -> bool {
        asking::covers(&*self.stored, position)
    }

    /// Whether it can [list](Self::positions) every position within `shape`. A table of periods reaches past its own.
    ///
    /// ```
    /// let table = chomp_tablebase::Generator::new("3x100".parse()?).solve()?;
    /// assert!(table.settles("3x140".parse()?) && !table.settles("3x150".parse()?));
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn settles(&self, shape: Shape) -> bool {
        if shape.most_cells().is_some() && self.shape().most_cells().is_none() {
            return false;
        }
        self.shape().holds(shape)
            || shape.is_flat() && Position::full(shape.face()).is_ok_and(|full| self.covers(&full))
    }

    /// Checks that it has these `values`. Every table has outcomes.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it lacks them.
    pub fn require(&self, values: Values) -> Result<()> {
        if values == Values::Outcome || values == self.values() {
            return Ok(());
        }
        let shape = self.shape();
        if values == Values::Depth {
            shape.require_depths()?;
        }
        if shape.is_box() {
            return Err(Error::not_covered(format!(
                "the {shape} table holds no {values} values; those of a box are solved with no table"
            )));
        }
        if values == Values::Grundy && self.container().spec().engine == Engine::Tails {
            return Err(Error::not_covered(format!("the {shape} table of tails was made without {values} values")));
        }
        let cause = Cause::NeedsTable { board: shape.to_string(), values: values.to_string() };
        Err(Error::not_covered(format!("the {shape} table holds no {values} values")).because(cause))
    }

    /// The table's kind, counts, digests and winning openings.
    ///
    /// # Errors
    /// As [every method](Table#errors) that reads the table.
    pub fn info(&self) -> Result<TableInfo> {
        let spec = self.container().spec();
        let totals = self.container().totals();
        let finite = spec.is_ranked();
        Ok(TableInfo {
            shape: spec.shape,
            engine: spec.engine,
            values: spec.values,
            layout: spec.layout,
            format_version: self.container().version(),
            positions: finite.then_some(totals.positions),
            p_positions: finite.then_some(totals.p_positions),
            digest: finite.then_some(totals.digest),
            values_digest: (finite && spec.values != Values::Outcome).then_some(totals.extra_digest),
            rows_digest: (!finite).then_some(totals.extra_digest),
            horizon: self.stored.horizon()?,
            max_value: self.stored.greatest_value(),
            openings: self.own_openings()?,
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
        asking::evaluate(&*self.stored, position)
    }

    /// Evaluates many positions, far faster than one by one. The answers keep their order.
    pub fn evaluate_all(&self, positions: &[Position]) -> Vec<Result<Evaluation>> {
        asking::evaluate_all(&*self.stored, &Vec::from_iter(positions), &self.run)
    }

    /// Every move from `position` to a P-position, in lexicographic order.
    ///
    /// # Errors
    /// As [every method](Table#errors) that reads the table.
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        asking::winning_moves(&*self.stored, position)
    }

    /// What it takes one thread to unpack the table from end to end.
    ///
    /// # Errors
    /// As [every method](Table#errors) that reads the table.
    ///
    /// ```
    /// let table = chomp_tablebase::Generator::new("4x7".parse()?).solve()?;
    /// assert_eq!(table.estimate_reading()?.disk_bytes, 0);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn estimate_reading(&self) -> Result<Estimate> {
        Ok(Estimate::new(self.stored.seconds_to_read()?, self.container().index_bytes() + BLOCK_BYTES, 0))
    }

    fn own_openings(&self) -> Result<Vec<Move>> {
        let shape = self.shape();
        if shape.most_cells().is_some() {
            return Ok(Vec::new());
        }
        if shape.is_box() || shape.rows() <= MOST_UNTURNED_ROWS {
            return self.winning_moves(&Position::full(shape)?);
        }
        let turned = self.winning_moves(&Position::full(shape.transposed())?)?;
        let mut moves = Vec::from_iter(turned.into_iter().map(Move::transposed));
        moves.sort_unstable();
        Ok(moves)
    }

    /// The table as its own kind has it, if that is `T`.
    pub(crate) fn as_kind<T: Stored>(&self) -> Option<&T> {
        (&*self.stored as &dyn Any).downcast_ref()
    }

    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    pub(crate) fn container(&self) -> &Container {
        self.stored.container()
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("path", &self.path()).field("spec", &self.container().spec()).finish()
    }
}
