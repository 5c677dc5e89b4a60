//! Answers for single positions, from a table or with none.

use std::sync::Arc;

use chomp_tablebase::{Error, Evaluation, Move, Oriented, Outcome, Position, Result, Settings, Table, Values};
use pyo3::prelude::*;

use crate::{
    choose_values,
    job::{Machine, Stop, raise},
    source::{Pair, pairs},
};

/// Positions evaluated together: dozens for each block of a large table, in about 200 MB.
const BATCH: usize = 1 << 20;

/// The lengths, whether they are those of columns, whether they are P, winning moves, plies and Grundy value.
type Answer = (Vec<u64>, bool, bool, Vec<Pair>, Option<u32>, Option<u32>);
/// Rows, whether they are P, plies, the known strategy, and the moves with the indices of their results.
type Node = (Vec<u64>, bool, Option<u64>, Option<&'static str>, Option<Vec<(Pair, usize)>>);

/// Each call makes a prober of the library, so that threads share no lock.
#[pyclass(frozen, module = "chomp_tablebase._native")]
pub struct Prober {
    table: Option<Table>,
    values: Values,
    settings: Settings,
    stop: Arc<Stop>,
}

impl Prober {
    pub fn with_table(table: Table, stop: &Arc<Stop>) -> Self {
        Self { values: table.values(), table: Some(table), settings: Settings::new(), stop: stop.clone() }
    }

    fn start(&self) -> Result<chomp_tablebase::Prober> {
        let with_table = self.table.clone().map(chomp_tablebase::Prober::with_table);
        with_table.map_or_else(|| chomp_tablebase::Prober::new(self.values, &self.settings), Ok)
    }
}

#[pymethods]
impl Prober {
    #[new]
    fn new(values: &str, machine: Machine) -> PyResult<Self> {
        let stop = Arc::default();
        let (values, settings) = (choose_values(values).map_err(raise)?, machine.settings(&stop).map_err(raise)?);
        Ok(Self { table: None, values, settings, stop })
    }

    #[getter]
    fn values(&self) -> String {
        self.values.to_string()
    }

    fn probe(&self, py: Python<'_>, position: &str) -> PyResult<Answer> {
        self.stop.run(py, || {
            let (asked, mut prober): (Oriented, _) = (position.parse()?, self.start()?);
            let Evaluation { outcome, plies, grundy, .. } = prober.evaluate(&asked.position)?;
            let moves = if outcome == Outcome::N { prober.winning_moves(&asked.position)? } else { Vec::new() };
            let mut moves: Vec<Move> = moves.into_iter().map(|bite| asked.orient(bite)).collect();
            moves.sort_unstable();
            Ok((asked.position.rows().to_vec(), asked.transposed, outcome == Outcome::P, pairs(&moves), plies, grundy))
        })
    }

    /// From native 64-bit lengths, `height` to a position: a byte each that is 1 for P, and 64-bit values, or -1.
    fn evaluate_all(&self, py: Python<'_>, lengths: &[u8], height: usize) -> PyResult<(Vec<u8>, Vec<u8>)> {
        let (lengths, height) = (lengths.as_chunks().0, height.max(1));
        let at = |index: usize| move |error: Error| error.context(format_args!("positions[{index}]"));
        self.stop.run(py, || {
            let (mut prober, mut is_p, mut values) = (self.start()?, Vec::new(), Vec::new());
            for (batch, first) in lengths.chunks(BATCH * height).zip((0..).step_by(BATCH)) {
                let position = |(rows, index): (&[[u8; 8]], _)| {
                    let rows: Vec<u64> = rows.iter().copied().map(u64::from_ne_bytes).collect();
                    Position::new(rows).map_err(at(index))
                };
                let positions = batch.chunks(height).zip(first..).map(position).collect::<Result<Vec<_>>>()?;
                for (evaluation, index) in prober.evaluate_all(&positions).into_iter().zip(first..) {
                    let Evaluation { outcome, plies, grundy, .. } = evaluation.map_err(at(index))?;
                    is_p.push(u8::from(outcome == Outcome::P));
                    if self.values != Values::Outcome {
                        values.extend(plies.or(grundy).map_or(-1, i64::from).to_ne_bytes());
                    }
                }
            }
            Ok((is_p, values))
        })
    }

    fn proof(&self, py: Python<'_>, position: &str, depth: Option<usize>) -> PyResult<Vec<Node>> {
        let proof = self.stop.run(py, || {
            let root = position.parse()?;
            let mut prober = match self.table {
                Some(_) => self.start(),
                None => chomp_tablebase::Prober::for_strategy(&root, &self.settings),
            }?;
            prober.proof(&root, depth.unwrap_or(usize::MAX))
        })?;
        let nodes = proof.nodes().iter().map(|node| {
            let moves = node.moves.as_ref().map(|moves| moves.iter().map(|&(at, to)| ((at.row, at.col), to)).collect());
            let (plies, strategy) = (node.layer.map(|layer| layer.0), node.strategy.map(|strategy| strategy.name()));
            (node.position.rows().to_vec(), node.outcome == Outcome::P, plies, strategy, moves)
        });
        Ok(nodes.collect())
    }
}
