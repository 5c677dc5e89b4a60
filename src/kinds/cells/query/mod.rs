//! An open table of positions by cells.

mod listing;

use std::sync::Arc;

use crate::{
    file::Container,
    kinds::common::{
        Answer, Answers, Batches, Evaluation, Filter, OpeningList, Stored, batches,
        fallible::until_error,
        ranked::{RankedTable, codec, probes},
        turned_batches,
    },
    run::{Cause, Error, Result, Run},
    shape::{CellRanker, Move, Outcome, Position, Shape},
};

/// The moves that are looked up together, so that each block is unpacked once for all of them.
const MOVES_AT_A_TIME: u64 = 1 << 18;
/// What each of them takes meanwhile.
const MOVE_BYTES: u64 = 128;

pub(crate) struct CellTable(RankedTable<CellRanker>);

impl CellTable {
    pub fn new(container: Container) -> Result<Self> {
        let ranker =
            CellRanker::new(container.spec().shape).map_err(|_| container.damaged("it has too many cells to rank"))?;
        Ok(Self(RankedTable::with_ranks(container, ranker.positions(), ranker)?.with_values(codec::decode)))
    }

    pub fn ranked(&self) -> &RankedTable<CellRanker> {
        &self.0
    }

    fn rank(&self, position: &Position) -> Result<u64> {
        if self.covers(position) {
            return Ok(self.0.ranker().rank(position.rows().iter().copied()));
        }
        let spec = self.0.container().spec();
        let outside = format!("{} is outside the {} table", position.abbreviated(), spec.shape);
        let Some(bounds) = position.bounds() else {
            return Err(Error::not_covered(format!("{outside}: it is infinite")));
        };
        let cells: u128 = position.rows().iter().copied().map(u128::from).sum();
        let need = Cause::NeedsTable { board: bounds.to_string(), values: spec.values.to_string() };
        Err(Error::not_covered(format!("{outside}: it has {cells} cells")).because(need))
    }

    /// The rank that each of its [moves](Position::moves) leads to, for a position that the table covers.
    pub fn children<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = u64> + 'a {
        position.moves().map(|bite| {
            let left = |(row, &length): (usize, &u64)| match row as u64 + 1 < bite.row {
                true => length,
                false => length.min(bite.col - 1),
            };
            self.0.ranker().rank(position.rows().iter().enumerate().map(left))
        })
    }

    /// Gives each of the `answers` that is N the winning moves of its position.
    fn add_winning_moves(&self, positions: &[&Position], answers: &mut [Result<Answer>], run: &Run) {
        let is_won = |answer: &Result<Answer>| answer.as_ref().is_ok_and(|it| it.evaluation.outcome == Outcome::N);
        let won = Vec::from_iter(positions.iter().zip(answers).filter(|(_, answer)| is_won(answer)));
        let children = won.iter().flat_map(|(position, _)| self.children(position)).map(Ok);
        let mut results = probes::evaluate_ranks(&self.0, children, run).into_iter();
        for (position, answer) in won {
            for (bite, result) in position.moves().zip(&mut results) {
                match (result, &mut *answer) {
                    (Ok(result), Ok(answer)) if result.outcome == Outcome::P => answer.winning_moves.push(bite),
                    (Err(error), _) => *answer = Err(error),
                    _ => {}
                }
            }
        }
    }
}

impl Answers for CellTable {
    fn covers(&self, position: &Position) -> bool {
        self.0.container().spec().shape.contains(position)
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        probes::evaluate_rank(&mut self.0.keeping_cursor(), self.rank(position)?)
    }

    fn evaluate_all(&self, positions: &[&Position], run: &Run) -> Vec<Result<Evaluation>> {
        probes::evaluate_ranks(&self.0, positions.iter().map(|position| self.rank(position)), run)
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        self.rank(position)?;
        let mut children = Vec::from_iter(self.children(position).zip(position.moves()));
        children.sort_unstable();
        let mut cursor = self.0.keeping_cursor();
        let mut moves = Vec::new();
        for (child, bite) in children {
            moves.extend(cursor.is_p(child)?.then_some(bite));
        }
        moves.sort_unstable();
        Ok(moves)
    }

    fn answer_all(&self, positions: &[&Position], run: &Run) -> Vec<Result<Answer>> {
        let evaluations = self.evaluate_all(positions, run);
        let mut answers = Vec::from_iter(evaluations.into_iter().map(|found| found.map(Answer::from)));
        let moves = MOVES_AT_A_TIME.min(run.memory() / 4 / MOVE_BYTES) as usize;
        let together = (moves / self.0.ranker().most()).max(1);
        for (positions, answers) in positions.chunks(together).zip(answers.chunks_mut(together)) {
            self.add_winning_moves(positions, answers, run);
        }
        answers
    }

    fn bytes(&self) -> u64 {
        self.0.container().held_bytes()
    }
}

impl Stored for CellTable {
    fn container(&self) -> &Container {
        self.0.container()
    }

    fn openings(self: Arc<Self>, _run: &Run) -> Result<OpeningList> {
        let most = self.0.ranker().most() as u64;
        let boards = (1..=most).flat_map(move |rows| (1..=most / rows).map(move |cols| Shape::board(rows, cols)));
        let with_moves = move |board: Result<Shape>| {
            let board = board?;
            Ok((board, self.winning_moves(&Position::full(board)?)?))
        };
        Ok(Box::new(until_error(boards.map(with_moves))))
    }

    fn positions(self: Arc<Self>, within: Shape, filter: Filter, run: &Run) -> Result<Batches> {
        self.container().spec().require_holds(within)?;
        Ok(match within.most_cells() {
            Some(most) => batches(most as usize, run, listing::by_cells(self, most as usize, filter, run.clone())),
            None => {
                turned_batches(within.face(), within, run, listing::on_board(self, within.face(), filter, run.clone()))
            }
        })
    }

    fn seconds_to_read(&self) -> Result<f64> {
        self.0.seconds_to_unpack()
    }
}
