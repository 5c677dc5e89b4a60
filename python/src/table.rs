//! An open table.

use std::sync::Arc;

use chomp_tablebase::{
    Error, Evaluation, Move, Outcome, Position, Result, Settings,
    internal::{
        query::three_rows::ThreeRowTable,
        report::export::{Selection, Span},
    },
};
use pyo3::prelude::*;

use crate::{
    job::{Machine, Stop, raise},
    stream::Stream,
};

/// Positions evaluated together: dozens for each block of a large table, in about 200 MB.
const BATCH: usize = 1 << 20;

type Pair = (u64, u64);
/// Rows, whether they are P, winning moves, plies and Grundy value.
type Answer = (Vec<u64>, bool, Vec<Pair>, Option<u32>, Option<u32>);
/// r, f(r, r), the q of the ending, and the offsets of a period.
type Row = (u64, u64, u64, Vec<u64>);

#[derive(IntoPyObject)]
struct Info {
    board: Pair,
    engine: String,
    values: String,
    layout: String,
    positions: Option<u64>,
    p_positions: Option<u64>,
    digest: Option<String>,
    values_digest: Option<String>,
    rows_digest: Option<String>,
    openings: Vec<Pair>,
}

#[pyclass(frozen, module = "chomp_tablebase._native")]
pub struct Table {
    table: Arc<chomp_tablebase::Table>,
    stop: Arc<Stop>,
    #[pyo3(get)]
    board: Pair,
    #[pyo3(get)]
    values: String,
}

impl Table {
    pub fn new(
        py: Python<'_>,
        machine: Machine,
        make: impl FnOnce(Settings) -> Result<chomp_tablebase::Table> + Send,
    ) -> PyResult<Self> {
        let stop = Arc::<Stop>::default();
        let table = stop.run(py, || make(machine.settings(&stop)?))?;
        let (board, values) = ((table.board().rows(), table.board().cols()), table.values().to_string());
        Ok(Self { table: Arc::new(table), stop, board, values })
    }
}

#[pymethods]
impl Table {
    fn info(&self, py: Python<'_>) -> PyResult<Info> {
        let info = self.stop.run(py, || self.table.info())?;
        let hex = |digest: Option<u64>| digest.map(|digest| format!("{digest:016x}"));
        Ok(Info {
            board: self.board,
            engine: info.engine.to_string(),
            values: self.values.clone(),
            layout: info.layout.to_string(),
            positions: info.positions,
            p_positions: info.p_positions,
            digest: hex(info.digest),
            values_digest: hex(info.values_digest),
            rows_digest: hex(info.rows_digest),
            openings: pairs(&info.openings),
        })
    }

    fn probe(&self, py: Python<'_>, position: &str) -> PyResult<Answer> {
        self.stop.run(py, || {
            let position: Position = position.parse()?;
            let Evaluation { outcome, plies, grundy, .. } = self.table.evaluate(&position)?;
            let moves = if outcome == Outcome::N { self.table.winning_moves(&position)? } else { Vec::new() };
            Ok((position.rows().to_vec(), outcome == Outcome::P, pairs(&moves), plies, grundy))
        })
    }

    /// From native 64-bit lengths, `height` to a position: a byte each that is 1 for P, and any 64-bit values.
    fn evaluate_all(&self, py: Python<'_>, lengths: &[u8], height: usize) -> PyResult<(Vec<u8>, Vec<u8>)> {
        let (lengths, height) = (lengths.as_chunks().0, height.max(1));
        self.stop.run(py, || {
            let (mut is_p, mut values) = (Vec::new(), Vec::new());
            for (batch, first) in lengths.chunks(BATCH * height).zip((0..).step_by(BATCH)) {
                let position = |(rows, index): (&[[u8; 8]], _)| {
                    let rows: Vec<u64> = rows.iter().copied().map(u64::from_ne_bytes).collect();
                    Position::new(rows).map_err(at(index))
                };
                let positions = batch.chunks(height).zip(first..).map(position).collect::<Result<Vec<_>>>()?;
                for (evaluation, index) in self.table.evaluate_all(&positions).into_iter().zip(first..) {
                    let Evaluation { outcome, plies, grundy, .. } = evaluation.map_err(at(index))?;
                    is_p.push(u8::from(outcome == Outcome::P));
                    values.extend(plies.or(grundy).into_iter().flat_map(|value| i64::from(value).to_ne_bytes()));
                }
            }
            Ok((is_p, values))
        })
    }

    fn within(&self, board: Option<&str>) -> PyResult<Stream> {
        let within = board.map(str::parse).transpose().map_err(raise)?;
        Stream::start(self.table.clone(), Selection { within, ..Selection::default() })
    }

    /// The ranges include both ends.
    fn sheets(&self, q: Pair, r: Pair) -> PyResult<Stream> {
        let [q, r] = [q, r].map(|(first, last)| Some(Span(first..=last)));
        Stream::start(self.table.clone(), Selection { q, r, ..Selection::default() })
    }

    fn rows(&self, py: Python<'_>, min_period: usize) -> PyResult<Vec<Row>> {
        self.stop.run(py, || {
            let mut rows = Vec::new();
            ThreeRowTable::of(&self.table)?.for_each_row(&mut |row| {
                let (q, offsets) = (row.ending.column(), row.ending.offsets());
                rows.extend((offsets.len() >= min_period).then(|| (row.r, row.first, q, offsets.to_vec())));
                Ok(())
            })?;
            Ok(rows)
        })
    }
}

fn pairs(moves: &[Move]) -> Vec<Pair> {
    moves.iter().map(|bite| (bite.row, bite.col)).collect()
}

/// Names the position of an array that an error is about.
fn at(index: usize) -> impl Fn(Error) -> Error {
    move |error| Error::new(error.kind(), format!("positions[{index}]: {error}"))
}
