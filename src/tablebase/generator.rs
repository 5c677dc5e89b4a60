use std::path::{Path, PathBuf};

use super::{
    estimate::{self, Delivery},
    table::Table,
};
use crate::{
    file::{Container, Engine, Layout, Spec, Values, checkpoints_of, work_path},
    kinds::{
        common::{Finished, Job, Kind},
        with_kind,
    },
    run::{Error, Estimate, Result, Run, Settings},
    shape::Shape,
};

/// Solves a board or a box, into a file or for the moment.
///
/// ```
/// use chomp_tablebase::{Engine, Generator, Layout, Settings};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let folder = folder.path();
/// let generator = Generator::new("3x40".parse()?).engine(Engine::Sieve).layout(Layout::Dense);
/// let path = folder.join(generator.file_name());
/// let written = generator.settings(Settings::new().threads(2).memory(1 << 30)).write(path)?;
/// assert_eq!((written.resumed, written.table.info()?.positions), (false, Some(12_341)));
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    shape: Shape,
    engine: Option<Engine>,
    values: Values,
    layout: Layout,
    max_value: Option<u32>,
    from: Option<PathBuf>,
    force: bool,
    settings: Settings,
}

/// A table that has just been written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The table, open.
    pub table: Table,
    /// Whether the run went on from the checkpoint of an earlier one.
    pub resumed: bool,
}

impl Generator {
    /// The compressed outcomes of a board or a box, by the engine that suits it.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            engine: None,
            values: Values::Outcome,
            layout: Layout::Compressed,
            max_value: None,
            from: None,
            force: false,
            settings: Settings::new(),
        }
    }

    /// The method. By default, the compressed outcomes of a three-row board take [`Engine::ThreeRows`].
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// What to store for each position.
    pub fn values(self, values: Values) -> Self {
        Self { values, ..self }
    }

    /// For Grundy values by [`Engine::Tails`], the greatest. By default they go as far as two infinite rows over every
    /// tail need.
    pub fn max_value(self, max_value: u32) -> Self {
        Self { max_value: Some(max_value), ..self }
    }

    /// How to store it.
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// Goes on from an outcome table with the same short sides, from any table of tails, or from one by cells with
    /// the same values. The result is that of a
    /// fresh run.
    pub fn extend_from(self, table: impl Into<PathBuf>) -> Self {
        Self { from: Some(table.into()), ..self }
    }

    /// Whether to replace an existing file, or the work file of another job.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// How to use the machine, for the run and for the table that it returns.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// The usual name of the file, such as `10x42.chomp`, `10x42.depth.chomp` or `4x100.tails.chomp`.
    pub fn file_name(&self) -> PathBuf {
        self.engine.unwrap_or(Engine::Sieve).file_name(self.shape, self.values).into()
    }

    /// Writes the table to `path`, where it appears only when whole. An unfinished run of the same
    /// table goes on from its checkpoint, which is `path` with `.work` added.
    ///
    /// # Errors
    /// Those of [`Self::solve`]; [`File`](crate::ErrorKind::File) if `path` exists, is in use or cannot be written; and
    /// [`Damaged`](crate::ErrorKind::Damaged) if the checkpoint is of another job.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Generated> {
        self.generate(Some(path.as_ref()), Run::new(&self.settings)?)
    }

    /// Solves the board into a temporary table.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if the choices conflict, [`Limit`](crate::ErrorKind::Limit) if the board
    /// is too large for ranks, memory or disk, and [`Interrupted`](crate::ErrorKind::Interrupted) if the observer cancels.
    pub fn solve(&self) -> Result<Table> {
        self.solve_in(&Run::new(&self.settings)?)
    }

    /// What [`Self::write`] would take for this `output`, or with `None` what [`Self::solve`] would. It solves a
    /// small board to learn this machine's pace, and leaves no file. A job that is over a limit is no error here.
    ///
    /// # Errors
    /// Those of [`Self::write`] for the settings, the kind of table and the table to go on from.
    ///
    /// ```
    /// use chomp_tablebase::{Generator, Settings};
    ///
    /// let generator = Generator::new("10x42".parse()?);
    /// assert!(generator.estimate(Some("10x42.chomp".as_ref()))?.disk_bytes > 50_000_000);
    /// assert!(!generator.settings(Settings::new().memory(1000)).estimate(None)?.fits());
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn estimate(&self, output: Option<&Path>) -> Result<Estimate> {
        self.estimate_in(output, &Run::new(&self.settings)?)
    }

    /// As [`Self::estimate`], with the settings of `run`.
    pub(crate) fn estimate_in(&self, output: Option<&Path>, run: &Run) -> Result<Estimate> {
        let spec = self.spec()?;
        let from = self.from.as_deref().map(|path| open_start(path, spec, run)).transpose()?;
        let checkpoints = output.map_or(Ok(Vec::new()), |output| checkpoints_of(spec, output, run))?;
        let starts = Vec::from_iter(checkpoints.iter().chain(from.as_ref().map(Table::container)));
        estimate::of(spec, output.map_or(Delivery::TemporaryTable, Delivery::File), &starts, run)
    }

    /// As [`Self::solve`], on the workers of `run` and with its settings.
    pub(crate) fn solve_in(&self, run: &Run) -> Result<Table> {
        Ok(self.generate(None, run.clone())?.table)
    }

    pub(crate) fn spec(&self) -> Result<Spec> {
        Spec::new(self.shape, self.engine, self.values, self.layout)?.up_to(self.max_value)
    }

    fn generate(&self, output: Option<&Path>, run: Run) -> Result<Generated> {
        let spec = self.spec()?;
        let from = self.from.as_deref().map(|path| open_start(path, spec, &run)).transpose()?;
        if let (Some(start), Some(output)) = (&self.from, output)
            && same_file::is_same_file(start, work_path(output)).unwrap_or(false)
        {
            let start = start.display();
            let output = output.display();
            return Err(Error::input(format!("cannot go on from {start}: it is the work file of {output}; rename it")));
        }
        let to = output.map_or(Delivery::TemporaryTable, Delivery::File);
        estimate::require_memory(spec, to, &run)?;
        let announce = &|work_files: &[&Container]| {
            let starts = Vec::from_iter(work_files.iter().copied().chain(from.as_ref().map(Table::container)));
            estimate::announce(spec, to, &starts, &run);
        };
        let Finished { container, resumed } = with_kind!(spec, K => {
            let from = from.as_ref().and_then(Table::as_kind);
            K::generate(&Job { spec, run: &run, from, output, force: self.force, announce })
        })?;
        Ok(Generated { table: Table::new(container, run)?, resumed })
    }
}

/// Opens the table to go on from, if `spec` can go on from it.
fn open_start(path: &Path, spec: Spec, run: &Run) -> Result<Table> {
    let container = Container::open(path)?;
    spec.require_start(container.spec())
        .map_err(|why| why.context(format_args!("cannot go on from {}", path.display())))?;
    Table::new(container, run.clone())
}
