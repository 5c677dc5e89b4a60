use std::path::Path;

use super::{
    asking,
    estimate::{self, Delivery},
    generator::Generator,
    probe::Prober,
    table::Table,
};
use crate::{
    file::{Spec, Values},
    kinds::{
        common::{
            Kind,
            ranked::{RankedTable, openings},
        },
        with_kind,
    },
    run::{Estimate, Result, Run, Settings, pace::timed},
    shape::{Move, Shape, count_of_cells},
};

/// Going through fewer boards than this, after they are solved, takes no time worth telling.
const MANY_BOARDS: f64 = 1e6;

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
    shape: Shape,
    stored: Option<Table>,
    pub(super) run: Run,
}

impl From<Table> for Source {
    fn from(table: Table) -> Self {
        Self { shape: table.shape(), run: table.run().clone(), stored: Some(table) }
    }
}

impl Source {
    /// The table file of this `name`. If there is none, a [`Shape`], when the name starts like one and has no extension.
    ///
    /// # Errors
    /// As [`Table::open_with`], and [`Input`](crate::ErrorKind::Input) for a malformed board.
    pub fn open(name: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let like_board = |text: &&str| {
            text.starts_with(|first: char| first.is_ascii_digit())
                && !text.contains(['.', '/', std::path::MAIN_SEPARATOR])
        };
        let like_cells = |text: &&str| {
            let is_number = |count: String| count.replace(',', "").parse::<f64>().is_ok();
            count_of_cells(text).is_some_and(is_number)
        };
        match name.as_ref().to_str().filter(|text| like_board(text) || like_cells(text)) {
            Some(text) if !name.as_ref().is_file() => Self::from_shape(text.parse()?, settings),
            _ => Table::open_with(name, settings).map(Self::from),
        }
    }

    /// A board or a box, whatever files there are.
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn from_shape(shape: Shape, settings: &Settings) -> Result<Self> {
        Ok(Self::in_run(shape, Run::new(settings)?))
    }

    pub(super) fn in_run(shape: Shape, run: Run) -> Self {
        Self { shape, stored: None, run }
    }

    /// The board or the box.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The shape, which must be a board.
    pub(super) fn board(&self) -> Result<Shape> {
        self.shape.require_board().map(|()| self.shape)
    }

    /// What would make its table.
    pub fn generator(&self) -> Generator {
        Generator::new(self.shape)
    }

    /// The table, if the source is one.
    pub fn stored(&self) -> Option<&Table> {
        self.stored.as_ref()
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
    pub fn for_each_opening(&self, mut visit: impl FnMut(Shape, &[Move]) -> Result<()> + Send) -> Result<()> {
        if self.boards() > 100.0 * MANY_BOARDS {
            self.run
                .announce_if_long(format_args!("listing the openings within {}", self.shape), self.estimate_openings());
        }
        let mut visit = |shape: Shape, moves: &[Move]| {
            self.run.check_cancelled()?;
            visit(shape, moves)
        };
        let mut visit_found = |found: Result<(Shape, Vec<Move>)>| found.and_then(|(shape, moves)| visit(shape, &moves));
        if let Some(table) = &self.stored {
            return table.openings()?.try_for_each(visit_found);
        }
        if self.shape.most_cells().is_some() {
            return self.table(Values::Outcome)?.openings()?.try_for_each(visit_found);
        }
        let spec = self.prepare_without_table(Spec::of_outcomes(self.shape, None)?)?;
        if !(self.shape.is_box() && self.shape.is_flat()) {
            return with_kind!(spec, K => K::for_each_opening(spec, &self.run, &mut visit));
        }
        let mut boards = Vec::new();
        let mut keep = |_, moves: &[Move]| {
            boards.push(moves.to_vec());
            Ok(())
        };
        with_kind!(spec, K => K::for_each_opening(spec, &self.run, &mut keep))?;
        asking::unflattened_openings(self.shape, boards).try_for_each(|found| visit_found(Ok(found)))
    }

    /// What [`Self::for_each_opening`] would take, apart from its visitor.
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
        const SAMPLE: u64 = 50_000;
        let search = self.estimate_search_for_openings()?;
        if self.boards() < MANY_BOARDS {
            return Ok(search);
        }
        let sample = Self { shape: Shape::board(1, SAMPLE)?, stored: None, run: self.run.for_sample()? };
        let (seconds, ()) = timed(|| sample.for_each_opening(|_, _| Ok(())))?;
        Ok(search.then(Estimate::new(seconds * self.boards() / SAMPLE as f64, 0, 0)))
    }

    /// How many boards or boxes lie within it.
    fn boards(&self) -> f64 {
        match self.shape.most_cells() {
            Some(most) => most as f64 * (1.0 + (most as f64).ln()),
            None => self.shape.sides().iter().map(|&side| side as f64).product(),
        }
    }

    fn estimate_search_for_openings(&self) -> Result<Estimate> {
        let Some(table) = &self.stored else {
            return match self.shape.most_cells() {
                Some(_) => self.estimate_table(Values::Outcome),
                None => self.estimate_without_table(Spec::of_outcomes(self.shape, None)?),
            };
        };
        let reading = table.estimate_reading()?;
        let Some(ranked) = table.as_kind::<RankedTable>() else { return Ok(reading) };
        let search = openings::estimate(ranked, &self.run)?;
        Ok(Estimate::new(search.seconds, search.memory_bytes + reading.memory_bytes, 0))
    }

    /// As [`Table::layers`]. The depths of a box are solved in memory.
    ///
    /// # Errors
    /// As [every method](Source#errors) that solves or reads.
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Source};
    /// assert_eq!(Source::open("2x2x2", &Settings::new())?.layers()?.iter().sum::<u64>(), 19);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn layers(&self) -> Result<Vec<u64>> {
        self.stored
            .as_ref()
            .map_or_else(|| Prober::in_run(Values::Depth, self.run.clone()).layers(self.shape), Table::layers)
    }

    /// What [`Self::layers`] would take.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    pub fn estimate_layers(&self) -> Result<Estimate> {
        match self.stored {
            Some(_) => self.estimate_table(Values::Depth),
            None => Prober::in_run(Values::Depth, self.run.clone()).estimate_whole(self.shape),
        }
    }

    /// What [`Self::table`] would take, with reading a stored table once.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    pub fn estimate_table(&self, values: Values) -> Result<Estimate> {
        match &self.stored {
            Some(table) => table.require(values).and_then(|()| table.estimate_reading()),
            None => self.generator().values(values).estimate_in(None, &self.run),
        }
    }

    /// Another board, to be solved with the same settings; or the same table, which must hold that board.
    pub(super) fn narrowed(&self, board: Shape) -> Self {
        if self.stored.is_some() { self.clone() } else { Self { shape: board, ..self.clone() } }
    }

    /// Refuses a sweep of `spec` that would pass the budget, and says so if it will be long.
    pub(super) fn prepare_without_table(&self, spec: Spec) -> Result<Spec> {
        estimate::require_memory(spec, Delivery::Visitor, &self.run)?;
        estimate::announce(spec, Delivery::Visitor, &[], &self.run);
        Ok(spec)
    }

    pub(super) fn estimate_without_table(&self, spec: Spec) -> Result<Estimate> {
        estimate::of(spec, Delivery::Visitor, &[], &self.run)
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Source").field("shape", &self.shape).field("stored", &self.stored).finish_non_exhaustive()
    }
}
