use std::sync::Arc;

use super::ThreeRowTable;
use crate::{
    file::Container,
    kinds::common::{Answers, Batches, Evaluation, Filter, OpeningList, Stored, turned_batches},
    run::{Result, Run, pace::seconds_for},
    shape::{Move, Position, Shape},
};

impl Answers for ThreeRowTable {
    fn covers(&self, position: &Position) -> bool {
        self.holds(position)
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        self.evaluate_one(position)
    }

    fn evaluate_all(&self, positions: &[&Position], _run: &Run) -> Vec<Result<Evaluation>> {
        self.evaluate_together(positions)
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        self.moves_to_p(position)
    }

    fn bytes(&self) -> u64 {
        self.stored.container.held_bytes()
    }
}

impl Stored for ThreeRowTable {
    fn container(&self) -> &Container {
        &self.stored.container
    }

    fn openings(self: Arc<Self>, _run: &Run) -> Result<OpeningList> {
        Ok(Box::new(self.find_openings()?))
    }

    /// It has every board of one or two rows.
    fn positions(self: Arc<Self>, within: Shape, filter: Filter, run: &Run) -> Result<Batches> {
        if !within.is_flat() || within.face().rows() > 2 {
            self.container().spec().require_holds(within)?;
        }
        Ok(turned_batches(within.face(), within, run, self.within(within.face(), filter)?))
    }

    fn seconds_to_read(&self) -> Result<f64> {
        let endings = &self.stored.index.endings;
        seconds_for(endings.len(), |index| self.stored.rows(endings[index].rows.clone()))
    }
}
