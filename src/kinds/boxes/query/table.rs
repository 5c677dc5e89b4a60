use crate::{
    file::{Container, Values},
    kinds::common::{
        Answers, Evaluation,
        ranked::{RankedTable, evaluate_ranks},
    },
    run::{Cause, Error, Result, Run},
    shape::{Move, Outcome, Position, Shape, boxes::BoxRanker},
};

pub(crate) struct BoxTable(RankedTable<BoxRanker>);

impl BoxTable {
    pub fn new(container: Container, run: &Run) -> Result<Self> {
        let ranker =
            BoxRanker::within(container.spec().shape, || run.memory()).map_err(|error| match error.known_cause() {
                Some(_) => error,
                None => container.damaged("its box is too large to rank"),
            })?;
        RankedTable::with_ranks(container, ranker.positions(), ranker).map(Self)
    }

    /// The box, in the order of sides that was generated.
    pub fn shape(&self) -> Shape {
        self.0.container().spec().shape
    }

    pub fn ranked(&self) -> &RankedTable<BoxRanker> {
        &self.0
    }

    fn rank(&self, position: &Position) -> Result<u64> {
        let ranker = self.0.ranker();
        Ok(ranker.rank(&ranker.turned(position, self.bounds_of(position)?)))
    }

    /// Those of a position that the table holds.
    fn bounds_of(&self, position: &Position) -> Result<Shape> {
        let outside =
            || Error::not_covered(format!("{} is outside the {} table", position.abbreviated(), self.shape()));
        let bounds = position.bounds().ok_or_else(outside)?;
        if !self.shape().holds(bounds) {
            return Err(
                outside().because(Cause::NeedsTable { board: bounds.to_string(), values: Values::Outcome.to_string() })
            );
        }
        Ok(bounds)
    }
}

impl Answers for BoxTable {
    fn has_boxes(&self) -> bool {
        true
    }

    fn covers(&self, position: &Position) -> bool {
        position.bounds().is_some_and(|bounds| self.shape().holds(bounds))
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        Ok(Outcome::from_is_p(self.0.keeping_cursor().is_p(self.rank(position)?)?).into())
    }

    fn evaluate_all(&self, positions: &[&Position], run: &Run) -> Vec<Result<Evaluation>> {
        evaluate_ranks(&self.0, positions.iter().map(|position| self.rank(position)), run)
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        let mut cursor = self.0.keeping_cursor();
        self.0.ranker().moves_to(position, self.bounds_of(position)?, |rank| cursor.is_p(rank))
    }

    fn bytes(&self) -> u64 {
        self.0.ranker().bytes() + self.0.container().held_bytes()
    }
}
