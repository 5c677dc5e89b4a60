//! The list of all moves that the server adds to an answer of `probe`.

use std::{cmp::Reverse, ops::Not};

use chomp_tablebase::{Evaluation, Outcome, Position, Result};
use serde::Serialize;

use super::shape::Shape;
use crate::{
    commands::probe::answer::{Answer, Played},
    refusal,
};

/// Of one reply.
const MOST_MOVES: usize = 2500;
/// Each move repeats the position, so a tall one lists fewer.
const MOST_LENGTHS: usize = 250_000;
const MOST_SKIPPED: usize = 1_000_000;

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Moves<S: Shape> {
    moves: Vec<Judged<S>>,
    #[serde(skip_serializing_if = "Not::not")]
    more_moves: bool,
}

#[derive(Serialize)]
#[serde(bound = "")]
struct Judged<S: Shape> {
    #[serde(flatten)]
    played: Played<S>,
    outcome: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
}

impl<S: Shape> Moves<S> {
    /// The moves of `position` after the first `skip`. If its `answer` has a depth or a Grundy value, so has each
    /// move, from `evaluate`, which gets the results with the largest first. Outcomes follow from the winning moves.
    pub fn new(
        answer: &Answer<'_, S>,
        position: &S,
        skip: usize,
        evaluate: impl FnOnce(&[S]) -> Result<Vec<Evaluation>>,
    ) -> Result<Self> {
        let winning: Vec<_> = answer.winning.iter().flatten().map(|played| played.bite).collect();
        let mut named = winning.clone();
        named.extend(answer.best.as_ref().map(|best| best.bite).filter(|best| !winning.contains(best)));
        let (bites, more_moves) = choose(position, &named, skip)?;

        let mut steps = bites.into_iter().map(|bite| Ok((bite, position.bitten(bite)?))).collect::<Result<Vec<_>>>()?;
        let size = |result: &S| result.lengths().into_iter().map(u128::from).sum::<u128>();
        steps.sort_by_cached_key(|(bite, result)| (Reverse(size(result)), *bite));
        let (bites, results): (Vec<_>, Vec<S>) = steps.into_iter().unzip();

        let is_finite = !position.lengths().contains(&Position::INFINITE);
        let outcome = |bite| if winning.contains(bite) { Outcome::P } else { Outcome::N };
        let evaluations = match answer.plies.is_some() || answer.grundy.is_some() && is_finite {
            true => evaluate(&results)?,
            false => bites.iter().map(|bite| outcome(bite).into()).collect(),
        };
        let mut judged: Vec<_> = bites.into_iter().zip(results).zip(evaluations).collect();
        judged.sort_by_key(|&(_, found)| merit(found));
        let moves = judged.into_iter().map(|((bite, result), found)| Judged {
            played: Played { bite, result },
            outcome: found.outcome.to_string(),
            plies: answer.plies.and(found.plies),
            grundy: answer.grundy.and(found.grundy),
        });
        Ok(Self { moves: moves.collect(), more_moves })
    }
}

/// The moves that fit in one reply, and whether more follow. The `named` ones are the first, and always fit.
fn choose<S: Shape>(position: &S, named: &[S::Bite], skip: usize) -> Result<(Vec<S::Bite>, bool)> {
    if skip > MOST_SKIPPED {
        return Err(refusal::limit(format!("the server skips at most {MOST_SKIPPED} moves")));
    }
    let lengths = position.lengths();
    let cells = from_the_ends(&lengths).map(|(line, along)| position.cell(line, along));
    let others = cells.filter(|cell| !cell.as_ref().is_ok_and(|cell| named.contains(cell)));
    let mut bites = named.iter().copied().map(Ok).chain(others).skip(skip);
    let room = MOST_MOVES.min(MOST_LENGTHS / lengths.len()).max(named.len());
    let chosen = bites.by_ref().take(room).collect::<Result<_>>()?;
    Ok((chosen, bites.next().is_some()))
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
