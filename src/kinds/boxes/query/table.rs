use crate::{
    file::{Container, Spec, Values},
    kinds::common::{
        Answer, Answers, Evaluation,
        ranked::{Fitted, RankedTable, Ranking, probes},
    },
    run::{Cause, Error, Result, Run},
    shape::{
        Move, Position, Shape,
        boxes::{BoxRanker, Prefix},
    },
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
}

impl Ranking for BoxRanker {
    type Length = u16;
    type Prefix = Prefix;

    fn fit<'a>(&self, Spec { shape, .. }: Spec, position: &'a Position) -> Result<Fitted<'a, u16>> {
        let fitted = |around| Fitted { lengths: self.turned(position, around).into(), around };
        if self.base().shape().contains(position) {
            return Ok(fitted(self.base().shape()));
        }
        let outside = || Error::not_covered(format!("{} is outside the {shape} table", position.abbreviated()));
        let bounds = position.bounds().ok_or_else(outside)?;
        if !shape.holds(bounds) {
            let need = Cause::NeedsTable { board: bounds.to_string(), values: Values::Outcome.to_string() };
            return Err(outside().because(need));
        }
        Ok(fitted(bounds))
    }

    fn rank(&self, heights: &[u16]) -> u64 {
        self.rank(heights)
    }

    #[inline]
    fn extended(&self, before: Prefix, _column: usize, height: u16) -> Prefix {
        self.walk(before, [height])
    }

    #[inline]
    fn child(&self, before: Prefix, heights: &[u16], column: usize, left: u64) -> u64 {
        self.rank_after_bite(before, column, &heights[column..], left as u16)
    }

    fn bite(&self, around: Shape, column: usize, left: u64) -> Move {
        self.turned_back(around, column, left as u16)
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
        probes::evaluate(&self.0, position)
    }

    fn evaluate_all(&self, positions: &[&Position], run: &Run) -> Vec<Result<Evaluation>> {
        probes::evaluate_all(&self.0, positions, run)
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        probes::winning_moves(&self.0, position)
    }

    fn answer_all(&self, positions: &[&Position], run: &Run) -> Vec<Result<Answer>> {
        probes::answer_all(&self.0, positions, run)
    }

    fn bytes(&self) -> u64 {
        self.0.ranker().bytes() + self.0.container().held_bytes()
    }
}
