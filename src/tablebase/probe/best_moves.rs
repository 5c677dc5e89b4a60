//! The fastest wins and the longest defences, from depths.

use crate::{
    kinds::common::{Answer, Evaluation},
    run::Result,
    shape::{Move, Outcome, Position},
};

/// A position whose best move is still unknown.
struct Search<'a> {
    position: &'a Position,
    answer: &'a mut Result<Answer>,
    /// The depth after a best move.
    plies: u32,
    /// The moves that have not been tried.
    candidates: Box<dyn Iterator<Item = Move> + 'a>,
}

/// Gives each answer that has a depth its best move. In each round, every position that still lacks one tries its next
/// candidate, so that `evaluate_all` gets many positions at a time, and never more than there are answers.
pub(super) fn add_best_moves(
    positions: &[Position],
    answers: &mut [Result<Answer>],
    mut evaluate_all: impl FnMut(&[Position]) -> Vec<Result<Evaluation>>,
) {
    let mut searches = Vec::from_iter(positions.iter().zip(answers).filter_map(|(it, answer)| start(it, answer)));
    while !searches.is_empty() {
        let mut tried = Vec::new();
        let mut children = Vec::new();
        for mut search in searches.drain(..) {
            let Some(bite) = search.candidates.next() else { continue };
            match search.position.after(bite) {
                Ok(child) => {
                    children.push(child);
                    tried.push((search, bite));
                }
                Err(error) => *search.answer = Err(error),
            }
        }
        for ((search, bite), child) in tried.into_iter().zip(evaluate_all(&children)) {
            match (child, &mut *search.answer) {
                (Err(error), answer) => *answer = Err(error),
                (Ok(child), Ok(answer)) if child.plies == Some(search.plies) => answer.best_move = Some(bite),
                _ => searches.push(search),
            }
        }
    }
}

/// `None` if there is no best move, or it needs no search: a sole winning move is the fastest.
fn start<'a>(position: &'a Position, answer: &'a mut Result<Answer>) -> Option<Search<'a>> {
    let found = answer.as_mut().ok()?;
    let plies = found.evaluation.plies?.checked_sub(1)?;
    if let [only] = found.winning_moves[..] {
        found.best_move = Some(only);
        return None;
    }
    let candidates: Box<dyn Iterator<Item = Move>> = match found.evaluation.outcome {
        Outcome::N => Box::new(found.winning_moves.clone().into_iter()),
        // A single cell is nearly always among the longest defences.
        Outcome::P => Box::new(corners(position).chain(position.moves())),
    };
    Some(Search { position, answer, plies, candidates })
}

/// The moves on a board that eat a single cell, by row.
pub(super) fn corners(position: &Position) -> impl Iterator<Item = Move> + '_ {
    let rows = if position.is_box() { &[] } else { position.rows() };
    let is_corner = move |&row: &usize| rows.get(row + 1) != Some(&rows[row]) && rows[row] != Position::INFINITE;
    (0..rows.len())
        .filter(is_corner)
        .map(|row| Move::new(row as u64 + 1, rows[row]))
        .filter(|&bite| bite != Move::new(1, 1))
}
