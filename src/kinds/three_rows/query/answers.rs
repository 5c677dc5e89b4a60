use std::sync::Arc;

use super::table::ThreeRowTable;
use crate::{
    file::Container,
    kinds::common::{
        Answer, Answers, Batches, Evaluation, Filter, OpeningList, Stored, fallible::ask_sound, periods::TailForm,
        turned_batches,
    },
    run::{ErrorKind, Result, Run, pace::seconds_for},
    shape::{Move, Position, Shape},
};

impl ThreeRowTable {
    /// Has `ask` answer for those `positions` that the table settles. The others are refused.
    fn ask_settled<T: Clone>(
        &self,
        positions: &[&Position],
        ask: impl FnOnce(&Self, &[&TailForm]) -> Result<Vec<Result<T>>>,
    ) -> Vec<Result<T>> {
        let forms = Vec::from_iter(positions.iter().map(|position| self.form_of(position)));
        ask_sound(forms, |settled| ask(self, settled).unwrap_or_else(|error| vec![Err(error); settled.len()]))
    }
}

impl Answers for ThreeRowTable {
    /// If the horizon cannot be read, that is reported when the position is asked about.
    fn covers(&self, position: &Position) -> bool {
        !self.form_of(position).is_err_and(|error| error.kind() == ErrorKind::NotCovered)
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        self.evaluate_forms(&[&self.form_of(position)?])?.swap_remove(0)
    }

    fn evaluate_all(&self, positions: &[&Position], _run: &Run) -> Vec<Result<Evaluation>> {
        self.ask_settled(positions, Self::evaluate_forms)
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        Ok(self.answer_forms(&[&self.form_of(position)?])?.swap_remove(0)?.winning_moves)
    }

    fn answer_all(&self, positions: &[&Position], _run: &Run) -> Vec<Result<Answer>> {
        self.ask_settled(positions, Self::answer_forms)
    }

    fn bytes(&self) -> u64 {
        self.stored.container.held_bytes()
    }
}

impl Stored for ThreeRowTable {
    fn container(&self) -> &Container {
        &self.stored.container
    }

    fn horizon(&self) -> Result<Option<u64>> {
        self.horizon().map(Some)
    }

    fn openings(self: Arc<Self>, _run: &Run) -> Result<OpeningList> {
        Ok(Box::new(self.find_openings()?))
    }

    /// It has every board of one or two rows, and those of three that are shorter than its horizon.
    fn positions(self: Arc<Self>, within: Shape, filter: Filter, run: &Run) -> Result<Batches> {
        if !within.is_flat() || within.face().rows() > 3 {
            self.container().spec().require_holds(within)?;
        }
        Ok(turned_batches(within.face(), within, run, self.within(within.face(), filter)?))
    }

    fn seconds_to_read(&self) -> Result<f64> {
        let endings = &self.stored.index.endings;
        seconds_for(endings.len(), |index| self.stored.rows(endings[index].rows.clone()))
    }
}
