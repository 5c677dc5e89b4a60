//! Answers for single positions, from a table or with none.

use std::sync::Arc;

use chomp_tablebase::{
    Error, ErrorKind, Evaluation, GrundyValue, Move, Oriented, Outcome, Position, Proof, Result, Settings, Table,
    Values,
};
use pyo3::prelude::*;

use crate::{
    choice::choose_values,
    job::{Estimate, Machine, Stop, figures, raise, run_briefly},
};

/// Positions evaluated together: dozens for each block of a large table, in about 200 MB.
const BATCH: usize = 1 << 19;

/// The sides of a board or a box, or the coordinates of a move.
pub type Numbers = Vec<u64>;
/// The rows of a board and no lists, or the heights of a box and the lengths of its lists.
pub type Heights = (Numbers, Numbers);
/// The lengths, whether they are those of columns, whether they are P, winning moves, whether there may be more, plies
/// and Grundy value.
type Answer = (Heights, bool, bool, Vec<Numbers>, bool, Option<u32>, Option<Grundy>);
/// A byte for each position that is 1 for P; its 64-bit value, or -1, or -2 - k for ω + k; and its winning moves, if they
/// were asked for.
type Answers = (Vec<u8>, Vec<u8>, Vec<Vec<Numbers>>);
/// The lengths, whether they are P, plies, the known strategy, and the moves with the indices of their results.
type Node = (Heights, bool, Option<u64>, Option<&'static str>, Option<Vec<(Numbers, usize)>>);

#[derive(IntoPyObject)]
enum Grundy {
    Finite(u32),
    PastOmega(String),
}

pub fn heights(position: &Position) -> Heights {
    (position.rows().to_vec(), if position.is_box() { position.base() } else { Vec::new() })
}

pub fn coordinates(moves: &[Move]) -> Vec<Numbers> {
    moves.iter().map(|bite| bite.coordinates()).collect()
}

/// Where a box is meant, `[[5,5,3]]` is a box's.
fn read(text: &str, is_for_box: bool) -> Result<Oriented> {
    if is_for_box { Oriented::for_box(text) } else { text.parse() }
}

/// As [`read`], but refuses a position with too many rows to list.
pub fn listed_position(text: &str, is_for_box: bool) -> Result<Position> {
    let asked = read(text, is_for_box)?;
    if asked.transposed { text.parse() } else { Ok(asked.position) }
}

/// The lengths of one position in an array, whose further axes are the `base`.
fn line_length(base: &[u64]) -> usize {
    base.iter().product::<u64>().max(1) as usize
}

/// Those of an array's lines, from its line `first` on.
fn positions(lengths: &[[u8; 8]], base: &[u64], first: usize) -> Result<Vec<Position>> {
    let position = |(line, index): (&[[u8; 8]], usize)| {
        let line = Vec::from_iter(line.iter().copied().map(u64::from_ne_bytes));
        if base.len() > 1 { Position::in_box(base, &line) } else { Position::new(line) }.map_err(at(index))
    };
    lengths.chunks(line_length(base)).zip(first..).map(position).collect()
}

/// Names the line of an array in an error.
fn at(index: usize) -> impl Fn(Error) -> Error {
    move |error| error.context(format_args!("positions[{index}]"))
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
    pub fn with_table(table: Table, values: Option<&str>, stop: &Arc<Stop>) -> Result<Self> {
        let values = values.map_or(Ok(table.values()), choose_values)?;
        table.require(values)?;
        Ok(Self { values, table: Some(table), settings: Settings::new(), stop: stop.clone() })
    }

    fn start(&self) -> Result<chomp_tablebase::Prober> {
        let Some(table) = self.table.clone() else { return chomp_tablebase::Prober::new(self.values, &self.settings) };
        let prober = chomp_tablebase::Prober::with_table(table);
        Ok(if self.values == Values::Grundy { prober } else { prober.without_grundy_values() })
    }

    fn is_for_box(&self) -> bool {
        self.table.as_ref().is_some_and(|table| table.shape().is_box())
    }

    /// The depth, if that was asked for.
    fn plies(&self, evaluation: Evaluation) -> Option<u32> {
        evaluation.plies.filter(|_| self.values == Values::Depth)
    }

    /// The Grundy value, if that was asked for.
    fn grundy(&self, evaluation: Evaluation) -> Option<GrundyValue> {
        evaluation.grundy_value().filter(|_| self.values == Values::Grundy)
    }

    fn evaluate_lines(&self, lengths: &[[u8; 8]], base: &[u64], with_moves: bool) -> Result<Answers> {
        let mut prober = self.start()?;
        let mut is_p = Vec::new();
        let mut values = Vec::new();
        let mut moves = Vec::new();
        for (batch, first) in lengths.chunks(BATCH * line_length(base)).zip((0..).step_by(BATCH)) {
            let positions = positions(batch, base, first)?;
            let answers: Box<dyn Iterator<Item = Result<chomp_tablebase::Answer>>> = match with_moves {
                true => Box::new(prober.answer_all(&positions).into_iter()),
                false => Box::new(prober.evaluate_all(&positions).into_iter().map(|found| found.map(Into::into))),
            };
            for (answer, index) in answers.zip(first..) {
                let answer = answer.map_err(at(index))?;
                let evaluation = answer.evaluation;
                if answer.may_have_more_moves {
                    let why = "it may have a winning move that is not known; `probe` gives those that are";
                    return Err(at(index)(Error::new(ErrorKind::NotCovered, why)));
                }
                if with_moves {
                    moves.push(coordinates(&answer.winning_moves));
                }
                is_p.push(u8::from(evaluation.outcome == Outcome::P));
                if self.values != Values::Outcome {
                    let value = match self.grundy(evaluation) {
                        Some(GrundyValue::Finite(value)) => i64::from(value),
                        Some(GrundyValue::PastOmega(more)) => -2 - i64::from(more),
                        None => self.plies(evaluation).map_or(-1, i64::from),
                    };
                    values.extend(value.to_ne_bytes());
                }
            }
        }
        Ok((is_p, values, moves))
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
        let answer = || {
            let asked = read(position, self.is_for_box())?;
            let found = self.start()?.answer_all(std::slice::from_ref(&asked.position)).remove(0)?;
            let is_p = found.evaluation.outcome == Outcome::P;
            let plies = self.plies(found.evaluation);
            let grundy = self.grundy(found.evaluation).map(|value| match value {
                GrundyValue::Finite(value) => Grundy::Finite(value),
                value => Grundy::PastOmega(value.to_string()),
            });
            let mut moves = Vec::from_iter(found.winning_moves.into_iter().map(|bite| asked.orient(bite)));
            moves.sort_unstable();
            let lengths = heights(&asked.position);
            Ok((lengths, asked.transposed, is_p, coordinates(&moves), found.may_have_more_moves, plies, grundy))
        };
        if self.table.is_some() { run_briefly(py, answer) } else { self.stop.run(py, answer) }
    }

    fn estimate_probe(&self, py: Python<'_>, position: &str) -> PyResult<Estimate> {
        self.stop.run(py, || self.start()?.estimate(&[read(position, self.is_for_box())?.position]).map(figures))
    }

    fn estimate_all(&self, py: Python<'_>, lengths: &[u8], axes: Numbers) -> PyResult<Estimate> {
        self.stop.run(py, || self.start()?.estimate(&positions(lengths.as_chunks().0, &axes, 0)?).map(figures))
    }

    fn estimate_proof(&self, py: Python<'_>, position: &str) -> PyResult<Estimate> {
        let estimate =
            || chomp_tablebase::Prober::estimate_for_strategy(&listed_position(position, false)?, &self.settings);
        self.stop.run(py, estimate).map(figures)
    }

    /// From native 64-bit lengths, in an array with these `axes` for each position.
    fn evaluate_all(&self, py: Python<'_>, lengths: &[u8], axes: Numbers, with_moves: bool) -> PyResult<Answers> {
        self.stop.run(py, || self.evaluate_lines(lengths.as_chunks().0, &axes, with_moves))
    }

    fn proof(&self, py: Python<'_>, position: &str, depth: Option<usize>) -> PyResult<Vec<Node>> {
        let depth = depth.unwrap_or(usize::MAX);
        self.stop.run(py, || {
            let root = listed_position(position, self.is_for_box())?;
            let mut prober = match self.table {
                Some(_) => self.start(),
                None => chomp_tablebase::Prober::for_strategy(&root, &self.settings),
            }?;
            Ok(nodes(&prober.proof(&root, depth)?))
        })
    }
}

fn nodes(proof: &Proof<Position, Move>) -> Vec<Node> {
    let nodes = proof.nodes().iter().map(|node| {
        let moves = node.moves.as_ref().map(|moves| moves.iter().map(|(bite, to)| (bite.coordinates(), *to)).collect());
        let plies = node.layer.map(|layer| layer.0);
        let strategy = node.strategy.map(|strategy| strategy.name());
        (heights(&node.position), node.outcome == Outcome::P, plies, strategy, moves)
    });
    nodes.collect()
}
