//! What every kind answers.

use std::{any::Any, sync::Arc};

use super::{batch::Batches, filter::Filter};
use crate::{
    file::Container,
    run::{Result, Run},
    shape::{Move, Outcome, Position, Shape},
};

/// What is known of one position, from [`Table::evaluate`](crate::Table::evaluate).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Who wins.
    pub outcome: Outcome,
    /// With depth values: the plies until only the poison is left.
    pub plies: Option<u32>,
    /// With Grundy values: the Grundy value.
    pub grundy: Option<u32>,
}

impl From<Outcome> for Evaluation {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, plies: None, grundy: None }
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

    /// Those of every shape that it settles.
    fn openings(self: Arc<Self>, run: &Run) -> Result<OpeningList>;

    /// The positions `within` a shape that pass `filter`, in rank order and in bounded memory.
    fn positions(self: Arc<Self>, within: Shape, filter: Filter, run: &Run) -> Result<Batches>;

    /// What one thread takes to unpack it from end to end.
    fn seconds_to_read(&self) -> Result<f64>;
}
