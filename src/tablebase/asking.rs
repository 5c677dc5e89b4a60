//! Asks about a position in any form. One of a box that is one cell thick is asked as a board's, so every kind can answer
//! it, and its moves come back with all their coordinates.

use std::borrow::Cow;

use crate::{
    file::Values,
    kinds::common::{Answers, Evaluation},
    run::{Cause, Error, Result, Run},
    shape::{Move, Position, Shape, Turn},
};

/// The least box of a position that is one cell thick.
fn flat_bounds(position: &Position) -> Option<Shape> {
    position.is_box().then(|| position.bounds())?.filter(|bounds| bounds.is_flat())
}

/// `position`, as a board's if it can be one.
#[inline]
pub(super) fn flattened(position: &Position) -> Cow<'_, Position> {
    match flat_bounds(position) {
        Some(bounds) => Cow::Owned(Turn::new(bounds, bounds.face()).position(&position.within(bounds))),
        None => Cow::Borrowed(position),
    }
}

/// The `moves` of [`flattened`] `position`, as its own and in its order.
pub(super) fn unflattened(position: &Position, mut moves: Vec<Move>) -> Vec<Move> {
    if let Some(bounds) = flat_bounds(position) {
        let back = Turn::new(bounds.face(), bounds);
        moves.iter_mut().for_each(|bite| *bite = back.cell(*bite));
        moves.sort_unstable();
    }
    moves
}

/// `position` in the form that `answers` takes.
#[inline]
fn fitted<'a>(answers: &dyn Answers, position: &'a Position) -> Result<Cow<'a, Position>> {
    let position = flattened(position);
    if !position.is_box() || answers.has_boxes() {
        return Ok(position);
    }
    let bounds = position.bounds().map(|bounds| bounds.to_string()).unwrap_or_default();
    let message = format!("{} is of a box, and the table is of a board", position.abbreviated());
    Err(Error::not_covered(message).because(Cause::NeedsTable { board: bounds, values: Values::Outcome.to_string() }))
}

pub(super) fn covers(answers: &dyn Answers, position: &Position) -> bool {
    fitted(answers, position).is_ok_and(|position| answers.covers(&position))
}

#[inline]
pub(super) fn evaluate(answers: &dyn Answers, position: &Position) -> Result<Evaluation> {
    if position.is_box() { answers.evaluate(&*fitted(answers, position)?) } else { answers.evaluate(position) }
}

pub(super) fn evaluate_all(answers: &dyn Answers, positions: &[&Position], run: &Run) -> Vec<Result<Evaluation>> {
    if !positions.iter().any(|position| position.is_box()) {
        return answers.evaluate_all(positions, run);
    }
    let fitted = Vec::from_iter(positions.iter().map(|position| fitted(answers, position)));
    let mut found = answers.evaluate_all(&Vec::from_iter(fitted.iter().flatten().map(Cow::as_ref)), run).into_iter();
    fitted
        .iter()
        .filter_map(|fitted| fitted.as_ref().map_or_else(|error| Some(Err(error.clone())), |_| found.next()))
        .collect()
}

pub(super) fn winning_moves(answers: &dyn Answers, position: &Position) -> Result<Vec<Move>> {
    Ok(unflattened(position, answers.winning_moves(&*fitted(answers, position)?)?))
}

/// The openings of each box within the flat `shape`, in lexicographic order, from those of the boards within its face.
pub(super) fn unflattened_openings(
    shape: Shape,
    boards: Vec<Vec<Move>>,
) -> impl Iterator<Item = (Shape, Vec<Move>)> + Send {
    let face = shape.face();
    let [flatten, back] = [Turn::new(shape, face), Turn::new(face, shape)];
    shape.each_cell().map(move |corner| {
        let board = flatten.cell(corner);
        let moves = &boards[((board.row - 1) * face.cols() + board.col - 1) as usize];
        let mut moves = Vec::from_iter(moves.iter().map(|&bite| back.cell(bite)));
        moves.sort_unstable();
        (Shape::up_to(corner), moves)
    })
}
