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
    run::{Estimate, Result, Run, Settings},
    shape::{Move, Shape},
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
            Some(text) if !name.as_ref().is_file() => Self::from_shape(text.parse()?, settings),
            _ => Table::open_with(name, settings).map(Self::from),
        }
    }

    /// A board or a box, whatever files there are.
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn from_shape(shape: Shape, settings: &Settings) -> Result<Self> {
        Ok(Self { shape, stored: None, run: Run::new(settings)? })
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
        let mut visit_found = |found: Result<(Shape, Vec<Move>)>| found.and_then(|(shape, moves)| visit(shape, &moves));
        if let Some(table) = &self.stored {
            return table.openings()?.try_for_each(visit_found);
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
        let Some(table) = &self.stored else {
            return self.estimate_without_table(Spec::of_outcomes(self.shape, None)?);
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

    /// Refuses a sweep of `spec` whose scratch files would pass the budget, and says so if it will be long.
    pub(super) fn prepare_without_table(&self, spec: Spec) -> Result<Spec> {
        estimate::require_memory_for_files(spec, Delivery::Visitor, &self.run)?;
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
