//! What a prober adds for infinite positions: the value ω + k of one infinite row, and the moves of three or more.

use super::{
    infinite::{TO_TWO_ROWS, finite_rest, infinite_rows, open_value},
    prober::Prober,
};
use crate::{
    file::Values,
    kinds::common::{Answer, Evaluation},
    run::{Error, Result, first_where},
    shape::{Outcome, Position, count_diagrams},
};

/// The first of three or more infinite rows is searched for a winning move as far as a board of so many positions, in a
/// few hundredths of a second.
const SEARCHED_POSITIONS: u64 = 100_000_000;

impl Prober {
    /// If Grundy values were asked for, gives one to the `evaluation` of each position that was `found`, or else puts an
    /// error in its place.
    pub(super) fn complete<T>(
        &mut self,
        positions: &[Position],
        found: &mut [Result<T>],
        evaluation: impl Fn(&mut T) -> &mut Evaluation,
    ) {
        if self.values != Values::Grundy {
            return;
        }
        let mut rests = Vec::new();
        let mut over_rests = Vec::new();
        for (position, result) in positions.iter().zip(found) {
            let Some(own) = result.as_mut().ok().map(&evaluation).filter(|own| own.grundy.is_none()) else { continue };
            if let Some(rest) = finite_rest(position) {
                rests.push(rest);
                over_rests.push((position, result));
            } else if own.outcome == Outcome::P {
                own.grundy = Some(0);
            } else if infinite_rows(position) == 1 {
                own.past_omega = Some(0);
            } else {
                *result = Err(self.unknown_value(position));
            }
        }
        if rests.is_empty() {
            return;
        }
        for ((position, result), rest) in over_rests.into_iter().zip(self.evaluate_all(&rests)) {
            // The rest may be eaten whole, which adds one to its value.
            let more = rest.and_then(|rest| rest.grundy.and_then(|value| value.checked_add(1)).ok_or_else(too_large));
            match (more, &mut *result) {
                (Ok(more), Ok(found)) => evaluation(found).past_omega = Some(more),
                (Err(error), _) => {
                    *result = Err(error.context(format_args!(
                        "the value of {} needs that of its finite rows",
                        position.abbreviated()
                    )));
                }
                (Ok(_), Err(_)) => {}
            }
        }
    }

    fn unknown_value(&self, position: &Position) -> Error {
        match self.greatest_value() {
            Some(greatest) => Error::not_covered(format!(
                "{} is N, and its Grundy value is above {greatest}, the greatest in the table",
                position.abbreviated()
            )),
            None => open_value(position),
        }
    }

    /// The answer for three or more infinite rows.
    ///
    /// A move in any row but the first leaves an infinite one, and so wins only if it leaves just two. At most one in the
    /// first row wins, and none that leaves a full board.
    pub(super) fn answer_past_two_rows(&mut self, position: &Position) -> Result<Answer> {
        let lowest = position.rows()[position.rows().len() - 1];
        let is_too_wide =
            |width| count_diagrams(position.height(), width).is_none_or(|count| count > SEARCHED_POSITIONS);
        let width = first_where(1..SEARCHED_POSITIONS, is_too_wide);
        let mut winning_moves = Vec::new();
        if lowest < width - 1 {
            let cut = Position::new(Vec::from_iter(position.rows().iter().map(|&length| length.min(width))))?;
            winning_moves = self.with_values(Values::Outcome, |prober| prober.winning_moves(&cut))?;
            winning_moves.retain(|bite| bite.row == 1);
        }
        let may_have_more_moves = winning_moves.is_empty() && lowest != Position::INFINITE;
        winning_moves.push(TO_TWO_ROWS);
        Ok(Answer { winning_moves, may_have_more_moves, ..Evaluation::from(Outcome::N).into() })
    }
}

fn too_large() -> Error {
    Error::limit("it is over the limit of 2^32 - 2")
}
