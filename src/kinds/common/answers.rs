//! What every kind answers.

use std::{any::Any, fmt, sync::Arc};

use super::{batch::Batches, fallible::ask_in_shares, filter::Filter};
use crate::{
    file::Container,
    run::{Result, Run},
    shape::{Move, Outcome, Position, Shape},
};

/// The positions that a thread takes at a time. Fewer are not worth starting threads for.
const SHARE: usize = 256;

/// What is known of one position, from [`Table::evaluate`](crate::Table::evaluate).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Who wins.
    pub outcome: Outcome,
    /// With depth values: the plies until only the poison is left.
    pub plies: Option<u32>,
    /// With Grundy values: the Grundy value, if it is finite.
    pub grundy: Option<u32>,
    /// With Grundy values, from a [`Prober`](crate::Prober): the k of the value ω + k that one infinite row gives.
    pub past_omega: Option<u32>,
}

impl Evaluation {
    /// The Grundy value, finite or not.
    ///
    /// ```
    /// # use chomp_tablebase::{GrundyValue, Prober, Settings, Values};
    /// let value = Prober::new(Values::Grundy, &Settings::new())?.evaluate(&"inf,3,3".parse()?)?.grundy_value();
    /// assert_eq!(value, Some(GrundyValue::PastOmega(5)));
    /// assert_eq!(value.unwrap().to_string(), "omega+5");
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn grundy_value(&self) -> Option<GrundyValue> {
        self.grundy.map(GrundyValue::Finite).or(self.past_omega.map(GrundyValue::PastOmega))
    }
}

impl From<Outcome> for Evaluation {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, plies: None, grundy: None, past_omega: None }
    }
}

/// A Grundy value as an ordinal. It prints as `6`, `omega` or `omega+5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GrundyValue {
    /// A number.
    Finite(u32),
    /// ω plus a number.
    PastOmega(u32),
}

impl fmt::Display for GrundyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(value) => write!(f, "{value}"),
            Self::PastOmega(0) => f.write_str("omega"),
            Self::PastOmega(more) => write!(f, "omega+{more}"),
        }
    }
}

/// An evaluation with its moves, from [`Prober::answer_all`](crate::Prober::answer_all).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Who wins, with any depth or Grundy value.
    pub evaluation: Evaluation,
    /// Every move to a P-position, in lexicographic order.
    pub winning_moves: Vec<Move>,
    /// Whether `winning_moves` may lack one. That happens only with three or more infinite rows over a finite one.
    pub may_have_more_moves: bool,
    /// With depth values, the fastest win or the longest defence.
    pub best_move: Option<Move>,
}

impl From<Evaluation> for Answer {
    /// An answer with no moves.
    fn from(evaluation: Evaluation) -> Self {
        Self { evaluation, winning_moves: Vec::new(), may_have_more_moves: false, best_move: None }
    }
}

/// Something solved, in a file or in memory. It answers for the positions that it covers, and refuses the others.
pub(crate) trait Answers: Send + Sync {
    /// If not, it is given no position of a box.
    fn has_boxes(&self) -> bool {
        false
    }

    fn covers(&self, position: &Position) -> bool;

    fn evaluate(&self, position: &Position) -> Result<Evaluation>;

    /// The answers keep their order.
    fn evaluate_all(&self, positions: &[&Position], _run: &Run) -> Vec<Result<Evaluation>> {
        positions.iter().map(|position| self.evaluate(position)).collect()
    }

    /// In lexicographic order.
    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>>;

    /// The evaluation and the winning moves of each position, in order. The prober adds the best moves.
    fn answer_all(&self, positions: &[&Position], run: &Run) -> Vec<Result<Answer>> {
        let evaluations = self.evaluate_all(positions, run);
        let answer = |index: usize, (): &mut ()| {
            let mut answer = Answer::from(evaluations[index].clone()?);
            if answer.evaluation.outcome == Outcome::N {
                answer.winning_moves = self.winning_moves(positions[index])?;
            }
            Ok(answer)
        };
        ask_in_shares(positions.len(), SHARE, run, || (), answer)
    }

    /// If it has the Grundy values up to some bound alone, that bound.
    fn greatest_value(&self) -> Option<u32> {
        None
    }

    /// About the memory that it keeps.
    fn bytes(&self) -> u64;

    /// How many positions last each number of plies, if it has the depths of exactly those within `shape`.
    fn layers(&self, _shape: Shape, _run: &Run) -> Option<Result<Vec<u64>>> {
        None
    }
}

/// Boards or boxes in lexicographic order, each with its winning first moves; and a visitor of those.
pub(crate) type OpeningList = Box<dyn Iterator<Item = Result<(Shape, Vec<Move>)>> + Send>;
pub(crate) type VisitOpenings<'a> = dyn FnMut(Shape, &[Move]) -> Result<()> + Send + 'a;

/// An open table, which answers in bulk too.
pub(crate) trait Stored: Answers + Any {
    fn container(&self) -> &Container;

    /// If it holds every P-position of its height whose first row is shorter than some length past its shape: that length.
    fn horizon(&self) -> Result<Option<u64>> {
        Ok(None)
    }

    /// Those of every shape that it settles.
    fn openings(self: Arc<Self>, run: &Run) -> Result<OpeningList>;

    /// The positions `within` a shape that pass `filter`, in rank order and in bounded memory.
    fn positions(self: Arc<Self>, within: Shape, filter: Filter, run: &Run) -> Result<Batches>;

    /// What one thread takes to unpack it from end to end.
    fn seconds_to_read(&self) -> Result<f64>;

    /// What a listing takes to unpack the blocks that its positions are scattered over, in a kind where they are.
    fn seconds_to_gather(&self, _within: Shape, _filter: Filter, _run: &Run) -> Result<f64> {
        Ok(0.0)
    }
}
