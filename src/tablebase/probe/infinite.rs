//! What is known of infinite positions with no solving. docs/grundy-tails.md has the proofs.

use crate::{
    run::Error,
    shape::{Move, Position},
};

/// From three or more infinite rows, this leaves two, which are lost.
pub(super) const TO_TWO_ROWS: Move = Move::new(3, 1);

pub(super) fn infinite_rows(position: &Position) -> usize {
    position.rows().partition_point(|&length| length == Position::INFINITE)
}

pub(super) fn is_past_two_rows(position: &Position) -> bool {
    infinite_rows(position) > 2
}

/// What lies under exactly one infinite row, as a position of its own, unless that is nothing.
pub(super) fn finite_rest(position: &Position) -> Option<Position> {
    (infinite_rows(position) == 1).then(|| Position::new(&position.rows()[1..]).ok())?
}

pub(super) fn open_value(position: &Position) -> Error {
    let name = position.abbreviated();
    Error::not_covered(format!("{name} is N, and the Grundy value of three or more infinite rows is an open problem"))
}
