//! The positions of a box, or just those beneath one position, for a solver that keeps them in memory.

use std::fmt;

use crate::{
    run::{Error, Result, Run},
    shape::{
        Move, Position, Shape,
        boxes::{Base, BoxRanker},
    },
};

pub(crate) struct BoxOutline {
    pub(super) ranker: BoxRanker,
    /// The least box of its greatest position, as that was asked.
    frame: Shape,
    name: String,
}

impl BoxOutline {
    pub fn whole(shape: Shape, run: &Run) -> Result<Self> {
        Ok(Self { ranker: BoxRanker::within(shape, || run.memory())?, frame: shape, name: shape.to_string() })
    }

    /// `bounds` is the least box of `position`.
    pub fn beneath(position: &Position, bounds: Shape, run: &Run) -> Result<Self> {
        if position.rows().iter().sum::<u64>() == bounds.cells() {
            return Self::whole(bounds, run);
        }
        let name = position.abbreviated();
        let ranker = BoxRanker::of_base(&Base::beneath(position, bounds)?, &name, || run.memory())?;
        Ok(Self { ranker, frame: bounds, name })
    }

    pub fn positions(&self) -> u64 {
        self.ranker.positions()
    }

    /// The cells of its greatest position.
    pub fn cells(&self) -> u64 {
        self.ranker.base().cells()
    }

    /// Whether its whole box has at most so many `positions`.
    pub fn is_in_box_of_at_most(&self, positions: u64, run: &Run) -> bool {
        Base::fewest_positions(self.frame) <= positions as f64
            && BoxRanker::within(self.frame, || run.memory()).is_ok_and(|whole| whole.positions() <= positions)
    }

    /// Whether it has exactly the positions within `shape`.
    pub(super) fn is_whole(&self, shape: Shape) -> bool {
        self.frame.holds(shape) && shape.holds(self.frame) && self.cells() == shape.cells()
    }

    pub fn covers(&self, position: &Position) -> bool {
        self.box_to_turn(position).is_ok()
    }

    pub(super) fn rank(&self, position: &Position) -> Result<u64> {
        Ok(self.ranker.rank(&self.ranker.turned(position, self.box_to_turn(position)?)))
    }

    /// As [`BoxRanker::moves_to`].
    pub(super) fn moves_to(&self, position: &Position, passes: impl FnMut(u64) -> Result<bool>) -> Result<Vec<Move>> {
        self.ranker.moves_to(position, self.box_to_turn(position)?, passes)
    }

    /// A box around `position` that puts it among these when it is turned so that its sides rise. The frame serves for
    /// all that the greatest position leads to.
    fn box_to_turn(&self, position: &Position) -> Result<Shape> {
        let own = position.bounds().filter(|&bounds| self.frame.holds(bounds));
        let frame = self.frame.contains(position).then_some(self.frame);
        let found = own.into_iter().chain(frame).find(|&around| self.ranker.has_turned(position, around));
        found.ok_or_else(|| Error::not_covered(format!("{} is not among the solved positions", position.abbreviated())))
    }
}

/// As a refusal calls the job.
impl fmt::Display for BoxOutline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, of {:.1e} positions,", self.name, self.positions())
    }
}
