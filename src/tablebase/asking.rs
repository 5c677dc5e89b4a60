//! Asks about a position in any form. One of a box that is one cell thick is asked as a board's if the kind has no
//! boxes, and its moves come back with all their coordinates.

use std::borrow::Cow;

use crate::{
    file::Values,
    kinds::common::{Answer, Answers, Evaluation, fallible::ask_sound},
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
        for bite in &mut moves {
            *bite = back.cell(*bite);
        }
        moves.sort_unstable();
    }
    moves
}

/// `position` in the form that `answers` takes.
#[inline]
fn fitted<'a>(answers: &dyn Answers, position: &'a Position) -> Result<Cow<'a, Position>> {
    let position = if answers.has_boxes() { Cow::Borrowed(position) } else { flattened(position) };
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
    ask_fitted(answers, positions, |fitted| answers.evaluate_all(fitted, run))
}

pub(super) fn answer_all(answers: &dyn Answers, positions: &[&Position], run: &Run) -> Vec<Result<Answer>> {
    let mut found = ask_fitted(answers, positions, |fitted| answers.answer_all(fitted, run));
    if answers.has_boxes() {
        return found;
    }
    for (position, answer) in positions.iter().zip(&mut found) {
        if let Ok(answer) = answer {
            let moves = std::mem::take(&mut answer.winning_moves);
            answer.winning_moves = unflattened(position, moves);
        }
    }
    found
}

/// Has `ask` answer for those `positions` that `answers` can take, in the form that it takes. The others get errors.
fn ask_fitted<T>(
    answers: &dyn Answers,
    positions: &[&Position],
    ask: impl FnOnce(&[&Position]) -> Vec<Result<T>>,
) -> Vec<Result<T>> {
    if !positions.iter().any(|position| position.is_box()) {
        return ask(positions);
    }
    let fitted = Vec::from_iter(positions.iter().map(|position| fitted(answers, position)));
    ask_sound(fitted, |taken| ask(&Vec::from_iter(taken.iter().copied().map(Cow::as_ref))))
}

pub(super) fn winning_moves(answers: &dyn Answers, position: &Position) -> Result<Vec<Move>> {
    let moves = answers.winning_moves(&*fitted(answers, position)?)?;
    Ok(if answers.has_boxes() { moves } else { unflattened(position, moves) })
}

/// The openings of each box within the flat `shape`, in lexicographic order, from those of the boards within its face.
pub(super) fn unflattened_openings(
    shape: Shape,
    boards: Vec<Vec<Move>>,
) -> impl Iterator<Item = (Shape, Vec<Move>)> + Send {
    let face = shape.face();
    let flatten = Turn::new(shape, face);
    let back = Turn::new(face, shape);
    shape.each_cell().map(move |corner| {
        let board = flatten.cell(corner);
        let moves = &boards[((board.row - 1) * face.cols() + board.col - 1) as usize];
        let mut moves = Vec::from_iter(moves.iter().map(|&bite| back.cell(bite)));
        moves.sort_unstable();
        (Shape::up_to(corner), moves)
    })
}
