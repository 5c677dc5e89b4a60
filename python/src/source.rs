//! A table, a board or a box, and what it says in bulk.

use std::sync::Arc;

use chomp_tablebase::{Check, Filter, Move, Result, Sequence, Settings, Shape, Table, Values, three_rows, verify};
use pyo3::prelude::*;

use crate::{
    choice::choose_values,
    job::{Estimate, Machine, Stop, figures, run_briefly},
    prober::{Numbers, Prober, coordinates},
    stream::Stream,
};

pub type Pair = (u64, u64);
/// r, f(r, r), the q of the ending, and the offsets of a period.
type Row = (u64, u64, u64, Vec<u64>);
/// Its rows, the q of its ending, and the offsets of a period.
type Tail = (Vec<u64>, Option<u64>, Vec<u64>, u32);
/// Its cells, its positions and P-positions, and how many have each Grundy value.
type Count = (u64, u64, u64, Vec<u64>);

/// A distance, and its position.
type Extreme = (f64, (u64, u64, u64));
/// Its line, its first and last r, its least and greatest distance, and its histogram.
type Spread = (String, u64, u64, Extreme, Extreme, Vec<u64>);

#[derive(IntoPyObject)]
struct Info {
    board: Numbers,
    cells: Option<u64>,
    engine: String,
    values: String,
    layout: String,
    positions: Option<u64>,
    p_positions: Option<u64>,
    digest: Option<String>,
    values_digest: Option<String>,
    rows_digest: Option<String>,
    horizon: Option<u64>,
    max_value: Option<u32>,
    openings: Vec<Numbers>,
}

#[pyclass(frozen, module = "chomp_tablebase._native")]
pub struct Source {
    source: chomp_tablebase::Source,
    stop: Arc<Stop>,
    /// The name of its shape.
    #[pyo3(get)]
    board: String,
    #[pyo3(get)]
    values: String,
}

impl Source {
    pub fn new(
        py: Python<'_>,
        machine: Machine,
        make: impl FnOnce(Settings) -> Result<chomp_tablebase::Source> + Send,
    ) -> PyResult<Self> {
        let stop = Arc::<Stop>::default();
        let source = stop.run(py, || make(machine.settings(&stop)?))?;
        let values = source.stored().map(Table::values).unwrap_or_default().to_string();
        let board = source.shape().to_string();
        Ok(Self { board, source, stop, values })
    }

    fn ask<T: Send>(&self, py: Python<'_>, question: impl FnOnce(Table) -> Result<T> + Send) -> PyResult<T> {
        self.stop.run(py, || question(self.source.table(Values::Outcome)?))
    }
}

#[pymethods]
impl Source {
    fn info(&self, py: Python<'_>) -> PyResult<Info> {
        let info = self.ask(py, |table| table.info())?;
        let hex = |digest: Option<u64>| digest.map(|digest| format!("{digest:016x}"));
        Ok(Info {
            board: if info.shape.most_cells().is_some() { Vec::new() } else { info.shape.sides() },
            cells: info.shape.most_cells(),
            engine: info.engine.to_string(),
            values: self.values.clone(),
            layout: info.layout.to_string(),
            positions: info.positions,
            p_positions: info.p_positions,
            digest: hex(info.digest),
            values_digest: hex(info.values_digest),
            rows_digest: hex(info.rows_digest),
            horizon: info.horizon,
            max_value: info.max_value,
            openings: coordinates(&info.openings),
        })
    }

    fn prober(&self, py: Python<'_>, values: Option<&str>) -> PyResult<Prober> {
        self.ask(py, |table| Prober::with_table(table, values, &self.stop))
    }

    /// The blocks and the positions that were checked.
    fn verify(&self, py: Python<'_>, full: bool) -> PyResult<Pair> {
        let verified = self.ask(py, |table| verify(&table, check(full)))?;
        Ok((verified.blocks, verified.positions))
    }

    fn estimate_verify(&self, py: Python<'_>, full: bool) -> PyResult<Estimate> {
        self.ask(py, |table| check(full).estimate(&table).map(figures))
    }

    fn estimate_openings(&self, py: Python<'_>) -> PyResult<Estimate> {
        self.stop.run(py, || self.source.estimate_openings().map(figures))
    }

    fn estimate_periods(&self, py: Python<'_>) -> PyResult<Estimate> {
        let estimate = || if self.has_tails() { self.source.estimate_tails() } else { self.source.estimate_rows() };
        self.stop.run(py, estimate).map(figures)
    }

    fn estimate_sequence(&self, py: Python<'_>, name: &str) -> PyResult<Estimate> {
        self.stop.run(py, || name.parse::<Sequence>()?.estimate(&self.source).map(figures))
    }

    fn estimate_layers(&self, py: Python<'_>) -> PyResult<Estimate> {
        self.stop.run(py, || self.source.estimate_layers().map(figures))
    }

    fn estimate_distances(&self, py: Python<'_>) -> PyResult<Estimate> {
        self.stop.run(py, || self.source.estimate_distances().map(figures))
    }

    /// Over all rows, and by decade.
    fn distances(&self, py: Python<'_>) -> PyResult<(Vec<Spread>, Vec<Spread>)> {
        let found = self.stop.run(py, || self.source.distances())?;
        Ok((found.overall.into_iter().map(spread).collect(), found.by_decade.into_iter().map(spread).collect()))
    }

    fn has_tails(&self) -> bool {
        self.source.has_tails()
    }

    fn f_over(&self, py: Python<'_>, q: u64, tail: Vec<u64>) -> PyResult<Option<u64>> {
        run_briefly(py, || self.source.table(Values::Outcome)?.tails()?.f(q, &tail))
    }

    /// With the lengths of the lists of a box.
    fn positions(&self, py: Python<'_>, within: Option<&str>, filter: &str) -> PyResult<(Stream, Numbers)> {
        self.ask(py, |table| {
            let within = within.map_or(Ok(table.shape()), str::parse)?;
            let mut base = if within.is_box() { within.sides() } else { Vec::new() };
            base.pop();
            Ok((Stream::new(table.positions(within, filter.parse::<Filter>()?)?, &self.stop), base))
        })
    }

    /// The ranges include both ends.
    fn sheets(&self, py: Python<'_>, q: Pair, r: Pair) -> PyResult<Stream> {
        self.ask(py, |table| Ok(Stream::new(table.three_rows()?.p_positions(q.0..=q.1, r.0..=r.1)?, &self.stop)))
    }

    /// From pairs of native 64-bit numbers, q and r: one such number each, or 0.
    fn f(&self, py: Python<'_>, points: &[u8]) -> PyResult<Vec<u8>> {
        let points = points.as_chunks().0.as_chunks().0.iter().map(|pair| pair.map(u64::from_ne_bytes).into());
        let values = self.ask(py, |table| table.three_rows()?.f_all(&Vec::from_iter(points)))?;
        Ok(values.into_iter().flat_map(|value| value.unwrap_or(0).to_ne_bytes()).collect())
    }

    fn openings(&self, py: Python<'_>, min_count: usize) -> PyResult<Vec<(Numbers, Vec<Numbers>)>> {
        let mut found = Vec::new();
        let keep = |shape: Shape, moves: &[Move]| {
            found.extend((moves.len() >= min_count).then(|| (shape.sides(), coordinates(moves))));
            self.stop.check()
        };
        self.stop.run(py, || self.source.for_each_opening(keep)).map(|()| found)
    }

    fn rows(&self, py: Python<'_>, min_period: usize) -> PyResult<Vec<Row>> {
        let mut rows = Vec::new();
        let keep = |row: &three_rows::Row| {
            let q = row.ending.column();
            let offsets = row.ending.offsets();
            rows.extend((offsets.len() >= min_period).then(|| (row.r, row.first, q, offsets.to_vec())));
            Ok(())
        };
        self.stop.run(py, || self.source.for_each_row(keep)).map(|_| rows)
    }

    /// Those of the P-positions, or of all Grundy values.
    fn tails(
        &self,
        py: Python<'_>,
        min_period: usize,
        all_values: bool,
        max_value: Option<u32>,
    ) -> PyResult<Vec<Tail>> {
        let mut tails = Vec::new();
        let keep = |tail: &chomp_tablebase::tails::Tail| {
            if tail.period() >= min_period {
                let (q, offsets) =
                    tail.ending.as_ref().map(|ending| (ending.column(), ending.offsets().to_vec())).unzip();
                tails.push((tail.rows.clone(), q, offsets.unwrap_or_default(), tail.grundy));
            }
            Ok(())
        };
        let source = &self.source;
        let list = || if all_values { source.for_each_tail_value(max_value, keep) } else { source.for_each_tail(keep) };
        self.stop.run(py, list).map(|()| tails)
    }

    fn infinite_rows(&self, py: Python<'_>, max_value: Option<u32>) -> PyResult<Vec<(Numbers, Option<u32>)>> {
        let found = self.stop.run(py, || self.source.infinite_rows(max_value))?;
        Ok(found.into_iter().map(|rows| (rows.tail, rows.grundy)).collect())
    }

    fn estimate_tail_values(&self, py: Python<'_>, max_value: Option<u32>) -> PyResult<Estimate> {
        self.stop.run(py, || self.source.estimate_tail_values(max_value).map(figures))
    }

    fn sequence(&self, py: Python<'_>, name: &str) -> PyResult<Vec<Pair>> {
        let mut terms = Vec::new();
        let keep = |index, value| {
            terms.push((index, value));
            Ok(())
        };
        self.stop.run(py, || name.parse::<Sequence>()?.for_each_term(&self.source, keep)).map(|()| terms)
    }

    fn counts(&self, py: Python<'_>, values: &str) -> PyResult<Vec<Count>> {
        let mut counts = Vec::new();
        let keep = |count: &chomp_tablebase::Count| {
            counts.push((count.cells, count.positions, count.p_positions, count.grundy.clone()));
            Ok(())
        };
        self.stop.run(py, || self.source.for_each_count(choose_values(values)?, keep)).map(|()| counts)
    }

    fn estimate_counts(&self, py: Python<'_>, values: &str) -> PyResult<Estimate> {
        self.stop.run(py, || self.source.estimate_counts(choose_values(values)?).map(figures))
    }

    fn layers(&self, py: Python<'_>) -> PyResult<Vec<u64>> {
        self.stop.run(py, || self.source.layers())
    }
}

fn spread(found: three_rows::Spread) -> Spread {
    let extreme = |extreme: three_rows::Extreme| (extreme.distance, extreme.position.into());
    let (from_r, to_r) = found.rows.into_inner();
    (found.line.to_string(), from_r, to_r, extreme(found.least), extreme(found.greatest), found.histogram)
}

fn check(full: bool) -> Check {
    if full { Check::Full } else { Check::Sample }
}
