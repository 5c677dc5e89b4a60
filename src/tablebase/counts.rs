//! The positions of a source, counted by their cells.

use super::source::Source;
use crate::{
    file::{Layout, Spec, Values},
    kinds::{
        boxes::{BoxOutline, BoxValues},
        cells::{self, CellTable},
        common::Filter,
    },
    run::{Error, ErrorKind, Estimate, Result, pace::timed},
    shape::{CellRanker, Ranks, Shape, count_by_cells},
};

/// The most cells of a board or a box that is counted. There is a line for each.
const MOST_CELLS: u64 = 10_000_000;
/// An estimate times the counting of a shape of the same kind with about so many positions to list.
const SAMPLE_POSITIONS: f64 = 2e5;

/// The positions of one number of cells, from [`Source::for_each_count`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The number of cells, with the poison.
    pub cells: u64,
    /// How many positions of the source have so many.
    pub positions: u64,
    /// How many of those are P.
    pub p_positions: u64,
    /// With Grundy values, how many have each value from 0, without trailing zeros. Otherwise it is empty.
    pub grundy: Vec<u64>,
}

/// What those of a board or a box take. A Grundy value is below the number of cells.
fn histogram_bytes(shape: Shape, values: Values) -> u64 {
    shape.cells() * (64 + if values == Values::Grundy { 4 * shape.cells() } else { 0 })
}

impl Source {
    /// Visits the count of each number of cells, from 1 to the most that the source has. `values` are outcomes or Grundy
    /// values.
    ///
    /// # Errors
    /// [`Input`](ErrorKind::Input) for depths, [`Limit`](ErrorKind::Limit) for a board of over 10^7 cells or
    /// too many positions to rank, and otherwise as [`Self::table`].
    ///
    /// ```
    /// # use chomp_tablebase::{Settings, Source, Values};
    /// let source = Source::open("9cells", &Settings::new())?;
    /// let mut lost = Vec::new();
    /// source.for_each_count(Values::Outcome, |count| Ok(lost.push(count.p_positions)))?;
    /// assert_eq!(lost, [1, 0, 1, 0, 3, 0, 3, 2, 5]);
    /// assert!(source.estimate_counts(Values::Grundy)?.fits());
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn for_each_count(&self, values: Values, mut visit: impl FnMut(&Count) -> Result<()> + Send) -> Result<()> {
        self.require_countable(values)?;
        let shape = self.shape();
        let positions = match shape.most_cells() {
            Some(_) => CellRanker::new(shape)?.layer_sizes(),
            None => count_by_cells(shape, &self.run)?,
        };
        let mut cells = 0;
        let mut visit_next = |mut histogram: Vec<u64>| {
            cells += 1;
            let p_positions = histogram.first().copied().unwrap_or(0);
            let last_value = histogram.iter().rposition(|&count| count > 0).filter(|_| values == Values::Grundy);
            histogram.truncate(last_value.map_or(0, |value| value + 1));
            visit(&Count { cells: cells as u64, positions: positions[cells], p_positions, grundy: histogram })
        };
        let histograms = match self.stored().and_then(|table| table.as_kind::<CellTable>()) {
            Some(table) => cells::histograms_of_table(table, values, &self.run)?,
            None if shape.most_cells().is_some() => return self.solve_histograms(values, &mut visit_next),
            None => self.list_histograms(values)?,
        };
        histograms.into_iter().try_for_each(visit_next)
    }

    /// What [`Self::for_each_count`] would take, apart from its visitor.
    ///
    /// # Errors
    /// As that method, except that a job over a limit is an estimate that does not fit.
    pub fn estimate_counts(&self, values: Values) -> Result<Estimate> {
        match self.require_countable(values) {
            Err(refusal) if refusal.kind() == ErrorKind::Limit => return Ok(Estimate::of_refused(refusal)),
            checked => checked?,
        }
        let shape = self.shape();
        if shape.most_cells().is_some() {
            return self.stored().map_or_else(|| self.estimate_histograms(values), |_| self.estimate_table(values));
        }
        if self.is_solid() && values == Values::Grundy {
            return BoxValues::estimate(&BoxOutline::whole(shape, &self.run)?, &self.run);
        }
        // About one position in as many as there are cells is P.
        let listed = |shape| {
            let positions = Ranks::new(shape).map_or(f64::INFINITY, |ranks| ranks.count() as f64);
            if values == Values::Grundy { positions } else { positions / shape.cells() as f64 }
        };
        let small = shape.growing().take_while(|&small| listed(small) <= SAMPLE_POSITIONS).last().unwrap_or(shape);
        let sample = Self::from(Self::in_run(small, self.run.for_sample()?).flattened().table(values)?);
        let (seconds, _) = timed(|| sample.list_histograms(values))?;
        let listing = Estimate::new(seconds * listed(shape) / listed(small), histogram_bytes(shape, values), 0);
        Ok(self.flattened().estimate_table(values)?.then(listing.within_memory(shape, self.run.memory())))
    }

    /// For a shape by cells: solves it, even if the source is a table, and visits what [`cells::solve_histograms`] does.
    pub(super) fn solve_histograms(
        &self,
        values: Values,
        visit: &mut (dyn FnMut(Vec<u64>) -> Result<()> + Send),
    ) -> Result<()> {
        let spec = self.prepare_without_table(Spec::new(self.shape(), None, values, Layout::Compressed)?)?;
        cells::solve_histograms(spec, &self.run, visit)
    }

    /// What that would take.
    pub(super) fn estimate_histograms(&self, values: Values) -> Result<Estimate> {
        self.estimate_without_table(Spec::new(self.shape(), None, values, Layout::Compressed)?)
    }

    fn require_countable(&self, values: Values) -> Result<()> {
        let shape = self.shape();
        if values == Values::Depth {
            return Err(Error::input("counts are of outcomes or Grundy values; those of depths are the layers"));
        }
        if shape.most_cells().is_none() && shape.cells() > MOST_CELLS {
            return Err(Error::limit(format!("{shape} is over the limit of {MOST_CELLS} cells for counts")));
        }
        self.stored().map(|table| table.require(values)).transpose()?;
        Ranks::new(shape).map(drop)
    }

    fn is_solid(&self) -> bool {
        self.shape().is_box() && !self.shape().is_flat()
    }

    /// The same table; or the board or the box to solve, with its sides rising and no side of 1 that it can do without.
    fn flattened(&self) -> Self {
        self.narrowed(if self.is_solid() { self.shape().rising() } else { self.shape().face() })
    }

    /// For a board or a box: by cells from 1, how many positions have each Grundy value, or with outcomes only the value 0.
    fn list_histograms(&self, values: Values) -> Result<Vec<Vec<u64>>> {
        let shape = self.shape();
        self.run.require_memory(format_args!("counting {shape}"), histogram_bytes(shape, values))?;
        let mut histograms = vec![Vec::new(); shape.cells() as usize];
        let mut add = |cells: u64, value: u32| {
            let histogram = &mut histograms[cells as usize - 1];
            histogram.resize(histogram.len().max(value as usize + 1), 0);
            histogram[value as usize] += 1;
        };
        if self.is_solid() && values == Values::Grundy {
            BoxValues::new(BoxOutline::whole(shape, &self.run)?, &self.run)?.for_each_grundy_value(add);
            return Ok(histograms);
        }
        let table = self.flattened().table(values)?;
        let within = if table.container().spec().is_ranked() { table.shape().rising() } else { table.shape() };
        for batch in table.positions(within, if values == Values::Grundy { Filter::All } else { Filter::P })? {
            let batch = batch?;
            for (lengths, &value) in batch.lengths().chunks(batch.height()).zip(batch.values()) {
                add(lengths.iter().sum(), if values == Values::Grundy { value } else { 0 });
            }
        }
        Ok(histograms)
    }
}
