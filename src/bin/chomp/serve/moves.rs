//! The list of all moves that the server adds to an answer of `probe`.

use std::{cmp::Reverse, ops::Not};

use chomp_tablebase::{ErrorKind, Evaluation, Move, Oriented, Outcome, Position, Result};
use serde::Serialize;

use crate::{
    commands::probe::answer::{Played, Report},
    json::Displayed,
    refusal,
};

/// Of one reply.
const MOST_MOVES: usize = 2500;
/// Each move repeats the position, so a tall one lists fewer.
const MOST_LENGTHS: usize = 250_000;
/// No board with a longer row has a table of Grundy values.
const MOST_VALUED_LENGTH: u64 = u16::MAX as u64;
const MOST_SKIPPED: usize = 1_000_000;

#[derive(Serialize)]
pub struct Moves {
    moves: Vec<Judged>,
    #[serde(skip_serializing_if = "Not::not")]
    more_moves: bool,
}

#[derive(Serialize)]
struct Judged {
    #[serde(flatten)]
    played: Played,
    outcome: Displayed<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
}

impl Moves {
    /// The moves of `position` after the first `skip`. If its `answer` has a depth or a Grundy value, so has each
    /// move if all are known, from `evaluate`, which gets the results with the largest first. Outcomes follow from the winning moves.
    pub fn new(
        answer: &Report<'_>,
        position: &Oriented,
        skip: usize,
        evaluate: impl FnOnce(&[Position]) -> Result<Vec<Evaluation>>,
    ) -> Result<Self> {
        let winning: Vec<_> = answer.winning.iter().flatten().map(|played| played.bite()).collect();
        let mut named = winning.clone();
        named.extend(answer.best.as_ref().map(|best| best.bite()).filter(|best| !winning.contains(best)));
        // A winning move that is not known would be in the first row, so no bite there can be judged.
        let first_line = usize::from(answer.may_have_more_moves);
        let (bites, more_moves) = choose(position, &named, first_line, skip)?;

        let mut played = bites.into_iter().map(|bite| Played::new(position, bite)).collect::<Result<Vec<_>>>()?;
        let size = |result: &Position| result.rows().iter().copied().map(u128::from).sum::<u128>();
        played.sort_by_cached_key(|played| (Reverse(size(&played.result.position)), played.bite()));

        let outcome = |bite| if winning.contains(&bite) { Outcome::P } else { Outcome::N };
        let has_values =
            answer.plies.is_some() || answer.grundy.is_some() && position.position.width() <= MOST_VALUED_LENGTH;
        let evaluations =
            has_values.then(|| evaluate(&Vec::from_iter(played.iter().map(|it| it.result.position.clone()))));
        // A result's Grundy value may be above those of a table of tails, though the position's own is not.
        let is_known = |found: &Result<_>| !found.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotCovered);
        let outcomes = || Ok(played.iter().map(|played| outcome(played.bite()).into()).collect());
        let evaluations: Vec<Evaluation> = evaluations.filter(is_known).unwrap_or_else(outcomes)?;
        let mut judged: Vec<_> = played.into_iter().zip(evaluations).collect();
        judged.sort_by_key(|&(_, found)| merit(found));
        let moves = judged.into_iter().map(|(played, found)| Judged {
            played,
            outcome: Displayed(found.outcome),
            plies: answer.plies.and(found.plies),
            grundy: answer.grundy.and(found.grundy),
        });
        Ok(Self { moves: moves.collect(), more_moves })
    }
}

/// The moves that fit in one reply, and whether more follow. The `named` ones are the first, and always fit.
/// The others are in the lines from `first_line` on.
fn choose(position: &Oriented, named: &[Move], first_line: usize, skip: usize) -> Result<(Vec<Move>, bool)> {
    if skip > MOST_SKIPPED {
        return Err(refusal::limit(format!("the server skips at most {MOST_SKIPPED} moves")));
    }
    let lengths = position.position.rows();
    let cells =
        from_the_ends(lengths).filter(|&(line, _)| line >= first_line).map(|(line, along)| cell(position, line, along));
    let others = cells.filter(|cell| !cell.as_ref().is_ok_and(|cell| named.contains(cell)));
    let mut bites = named.iter().copied().map(Ok).chain(others).skip(skip);
    let room = MOST_MOVES.min(MOST_LENGTHS / lengths.len()).max(named.len());
    let chosen = bites.by_ref().take(room).collect::<Result<_>>()?;
    Ok((chosen, bites.next().is_some()))
}

/// The cell that is so far `along` a `line`: a row of a board, or a column of a box.
fn cell(asked: &Oriented, line: usize, along: u64) -> Result<Move> {
    let mut line = line as u64;
    if !asked.position.is_box() {
        return Ok(asked.orient(Move::new(line + 1, along)));
    }
    let mut coordinates = vec![along];
    for side in asked.position.base().into_iter().rev() {
        coordinates.insert(0, line % side + 1);
        line /= side;
    }
    Move::at(&coordinates)
}

/// Lower is better: the fastest win comes first, and the longest defence before the other losses.
fn merit(result: Evaluation) -> (bool, i64) {
    let loses = result.outcome == Outcome::N;
    let plies = i64::from(result.plies.unwrap_or(0));
    (loses, if loses { -plies } else { plies })
}

/// Every cell but the poison, as its line and its place along it: the last of each line, then the last but
/// one, and so on. An infinite line has no end, and goes from its start.
fn from_the_ends(lengths: &[u64]) -> impl Iterator<Item = (usize, u64)> {
    let mut lines: Vec<(usize, u64)> = lengths.iter().copied().enumerate().collect();
    let rounds = (0..lengths[0]).flat_map(move |depth| {
        lines.retain(|&(_, length)| length > depth);
        let along = |length| if length == Position::INFINITE { depth + 1 } else { length - depth };
        lines.iter().map(|&(line, length)| (line, along(length))).collect::<Vec<_>>()
    });
    rounds.filter(|&cell| cell != (0, 1))
}
