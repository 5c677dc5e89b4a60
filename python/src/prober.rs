//! Answers for single positions, from a table or with none.

use std::sync::Arc;

use chomp_tablebase::{
    Error, Evaluation, Move, Outcome, Position, Proof, Result, Settings, Table, Values,
    boxes::{AnyPosition, BoxPosition, BoxProber, Cell},
};
use pyo3::prelude::*;

use crate::{
    choice::choose_values,
    job::{Machine, Stop, raise},
    source::{Numbers, cells, numbers, pairs},
};

/// Positions evaluated together: dozens for each block of a large table, in about 200 MB.
const BATCH: usize = 1 << 20;

/// The rows of a board and no lists, or the heights of a box and the lengths of its lists.
pub type Heights = (Numbers, Numbers);
/// The lengths, whether they are those of columns, whether they are P, winning moves, plies and Grundy value.
type Answer = (Heights, bool, bool, Vec<Numbers>, Option<u32>, Option<u32>);
/// The lengths, whether they are P, plies, the known strategy, and the moves with the indices of their results.
type Node = (Heights, bool, Option<u64>, Option<&'static str>, Option<Vec<(Numbers, usize)>>);

pub fn heights(position: &BoxPosition) -> Heights {
    (numbers(position.heights()), numbers(position.base()))
}

fn rows(position: &Position) -> Heights {
    (position.rows().to_vec(), Vec::new())
}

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

    fn start_for_boxes(&self) -> Result<BoxProber> {
        match &self.table {
            Some(table) => table.boxes().cloned().map(BoxProber::with_table),
            None => BoxProber::new(self.values, &self.settings),
        }
    }

    fn read(&self, position: &str) -> Result<AnyPosition> {
        if self.table.as_ref().and_then(Table::sides).is_some() {
            AnyPosition::for_box(position)
        } else {
            position.parse()
        }
    }

    /// The depth and the Grundy value, where each was asked for.
    fn wanted(&self, evaluation: Evaluation) -> [Option<u32>; 2] {
        [(evaluation.plies, Values::Depth), (evaluation.grundy, Values::Grundy)]
            .map(|(value, kind)| value.filter(|_| kind == self.values))
    }

    /// As [`Self::evaluate_all`], with the ways to `make` a position and to `evaluate` a batch.
    fn evaluate_lines<P>(
        &self,
        (lengths, height): (&[[u8; 8]], usize),
        make: impl Fn(Vec<u64>) -> Result<P>,
        mut evaluate: impl FnMut(&[P]) -> Vec<Result<Evaluation>>,
    ) -> Result<(Vec<u8>, Vec<u8>)> {
        let at = |index: usize| move |error: Error| error.context(format_args!("positions[{index}]"));
        let mut is_p = Vec::new();
        let mut values = Vec::new();
        for (batch, first) in lengths.chunks(BATCH * height).zip((0..).step_by(BATCH)) {
            let position = |(line, index): (&[[u8; 8]], _)| {
                make(line.iter().copied().map(u64::from_ne_bytes).collect()).map_err(at(index))
            };
            let positions = batch.chunks(height).zip(first..).map(position).collect::<Result<Vec<_>>>()?;
            for (evaluation, index) in evaluate(&positions).into_iter().zip(first..) {
                let evaluation = evaluation.map_err(at(index))?;
                is_p.push(u8::from(evaluation.outcome == Outcome::P));
                if self.values != Values::Outcome {
                    let [plies, grundy] = self.wanted(evaluation);
                    values.extend(plies.or(grundy).map_or(-1, i64::from).to_ne_bytes());
                }
            }
        }
        Ok((is_p, values))
    }
}

#[pymethods]
impl Prober {
    #[new]
    fn new(values: &str, machine: Machine) -> PyResult<Self> {
        let stop = Arc::default();
        let values = choose_values(values).map_err(raise)?;
        let settings = machine.settings(&stop).map_err(raise)?;
        Ok(Self { table: None, values, settings, stop })
    }

    #[getter]
    fn values(&self) -> String {
        self.values.to_string()
    }

    fn probe(&self, py: Python<'_>, position: &str) -> PyResult<Answer> {
        self.stop.run(py, || {
            let (asked, mut prober) = match self.read(position)? {
                AnyPosition::Board(asked) => (asked, self.start()?),
                AnyPosition::Box(asked) => {
                    let mut prober = self.start_for_boxes()?;
                    let evaluation = prober.evaluate(&asked)?;
                    let moves = prober.winning_moves(&asked)?;
                    let [plies, grundy] = self.wanted(evaluation);
                    return Ok((
                        heights(&asked),
                        false,
                        evaluation.outcome == Outcome::P,
                        cells(&moves),
                        plies,
                        grundy,
                    ));
                }
            };
            let Evaluation { outcome, plies, grundy, .. } = prober.evaluate(&asked.position)?;
            let moves = if outcome == Outcome::N { prober.winning_moves(&asked.position)? } else { Vec::new() };
            let mut moves: Vec<Move> = moves.into_iter().map(|bite| asked.orient(bite)).collect();
            moves.sort_unstable();
            Ok((rows(&asked.position), asked.transposed, outcome == Outcome::P, pairs(&moves), plies, grundy))
        })
    }

    /// From native 64-bit lengths, in an array of this `shape` for each position: a byte each that is 1 for P, and 64-bit
    /// values, or -1.
    fn evaluate_all(&self, py: Python<'_>, lengths: &[u8], shape: Numbers) -> PyResult<(Vec<u8>, Vec<u8>)> {
        let lines = (lengths.as_chunks().0, shape.iter().product::<u64>().max(1) as usize);
        self.stop.run(py, || {
            if shape.len() > 1 {
                let mut prober = self.start_for_boxes()?;
                return self.evaluate_lines(
                    lines,
                    |line| BoxPosition::new(&shape, &line),
                    |all| prober.evaluate_all(all),
                );
            }
            let mut prober = self.start()?;
            self.evaluate_lines(lines, Position::new, |all| prober.evaluate_all(all))
        })
    }

    fn proof(&self, py: Python<'_>, position: &str, depth: Option<usize>) -> PyResult<Vec<Node>> {
        let depth = depth.unwrap_or(usize::MAX);
        self.stop.run(py, || {
            if let AnyPosition::Box(root) = self.read(position)? {
                let mut prober = match self.table {
                    Some(_) => self.start_for_boxes(),
                    None => BoxProber::for_strategy(&root, &self.settings),
                }?;
                return Ok(nodes(&prober.proof(&root, depth)?, heights, |cell: &Cell| numbers(cell.coordinates())));
            }
            let root = position.parse()?;
            let mut prober = match self.table {
                Some(_) => self.start(),
                None => chomp_tablebase::Prober::for_strategy(&root, &self.settings),
            }?;
            Ok(nodes(&prober.proof(&root, depth)?, rows, |bite: &Move| vec![bite.row, bite.col]))
        })
    }
}

fn nodes<P, M>(proof: &Proof<P, M>, position: fn(&P) -> Heights, bite: fn(&M) -> Numbers) -> Vec<Node> {
    let nodes = proof.nodes().iter().map(|node| {
        let moves = node.moves.as_ref().map(|moves| moves.iter().map(|(at, to)| (bite(at), *to)).collect());
        let plies = node.layer.map(|layer| layer.0);
        let strategy = node.strategy.map(|strategy| strategy.name());
        (position(&node.position), node.outcome == Outcome::P, plies, strategy, moves)
    });
    nodes.collect()
}
