//! An open table of the three-row engine: its rows, and which positions it settles.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use super::stored::StoredRows;
use crate::{
    file::Container,
    kinds::{
        common::{
            fallible::flatten,
            periods::{Row, TailForm, require_whole},
        },
        three_rows::{solve::StateReader, terms::last_row},
    },
    run::{Error, Result, Run},
    shape::{Position, Shape},
};

/// A table of every three-row position whose third row is at most [`Self::max_r`], or whose first row is shorter
/// than the [horizon](Self::horizon).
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
    pub(super) stored: Arc<StoredRows>,
    pub(super) run: Run,
    /// Each of these is read when it is first needed.
    horizon: Arc<OnceLock<u64>>,
    firsts: Arc<OnceLock<Vec<u32>>>,
    pub(super) state_reader: Arc<OnceLock<StateReader>>,
}

impl ThreeRowTable {
    pub(crate) fn new(container: Container, run: Run) -> Result<Self> {
        let last_row = last_row(container.spec().board()).map_err(|_| container.damaged("its board is too large"))?;
        let stored = Arc::new(StoredRows::new(container, last_row)?);
        require_whole(&stored.container, stored.index.horizon.is_some())?;
        Ok(Self { stored, run, horizon: Arc::default(), firsts: Arc::default(), state_reader: Arc::default() })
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
        kept(&self.horizon, || self.stored.horizon()).copied()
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
        let read_piece = move |index: usize| {
            run.check_cancelled()?;
            stored.rows(stored.index.endings[index].rows.clone())
        };
        flatten((0..self.stored.index.endings.len()).map(read_piece))
    }

    pub(crate) fn for_each_row(&self, visit: &mut dyn FnMut(&Row) -> Result<()>) -> Result<()> {
        self.run.observer().begin("reading rows", self.max_r() + 1);
        for row in self.rows() {
            visit(&row?)?;
            self.run.observer().advance(1);
        }
        Ok(())
    }

    pub(super) fn require_row(&self, r: u64) -> Result<()> {
        if r > self.max_r() {
            return Err(Error::not_covered(format!("row {r} is outside the {} table; it needs 3x{r}", self.board())));
        }
        Ok(())
    }

    pub(super) fn board(&self) -> Shape {
        self.container().spec().board()
    }

    /// A way to see `position` that the table settles.
    pub(super) fn form_of(&self, position: &Position) -> Result<TailForm> {
        let mut longer_row = None;
        for form in TailForm::ways(position, 3) {
            if form.r() <= self.max_r() || form.r() == Position::INFINITE || form.p < self.horizon()? {
                return Ok(form);
            }
            longer_row = longer_row.or(Some(form.r()));
        }
        let need = match longer_row {
            Some(r) => format!("it needs a table of 3x{r} or larger"),
            None => "it has more than three rows and more than three columns".to_owned(),
        };
        Err(Error::not_covered(format!("{} is outside the {} table; {need}", position.abbreviated(), self.board())))
    }

    /// The first value of every row, which a replay needs.
    pub(super) fn firsts(&self) -> Result<&[u32]> {
        let read = || {
            self.run.require_memory(format_args!("a replay of {}", self.board()), self.stored.replay_bytes())?;
            self.stored.firsts(0..self.stored.last_row + 1)
        };
        kept(&self.firsts, read).map(Vec::as_slice)
    }
}

/// What `place` holds, or else what `read` puts there.
fn kept<T>(place: &OnceLock<T>, read: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = place.get() {
        return Ok(value);
    }
    // Read outside the lock: a process that forks meanwhile would leave it locked for ever in the child.
    let value = read()?;
    Ok(place.get_or_init(|| value))
}

impl fmt::Debug for ThreeRowTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreeRowTable").field("max_r", &self.max_r()).finish_non_exhaustive()
    }
}
