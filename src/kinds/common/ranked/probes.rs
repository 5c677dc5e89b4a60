//! Probes of a table that is read by rank.

use super::{
    cursor::RankCursor,
    moves,
    ranking::{Fitted, Ranking},
    table::RankedTable,
};
use crate::{
    file::Values,
    kinds::common::{
        Answer, Evaluation,
        fallible::{ask_in_shares, ask_sound},
    },
    run::{Result, Run},
    shape::{Move, Outcome, Position},
};

/// Sorted ranks for one worker at a time. Smaller batches are not worth starting threads for.
const SHARE: usize = 4096;
/// So few positions have too few blocks in common to be worth taking together.
const FEW_POSITIONS: usize = 8;

impl<R: Ranking> RankedTable<R> {
    fn fit<'a>(&self, position: &'a Position) -> Result<Fitted<'a, R::Length>> {
        self.ranker().fit(self.container().spec(), position)
    }

    fn rank(&self, position: &Position) -> Result<u64> {
        Ok(self.ranker().rank(&self.fit(position)?.lengths))
    }
}

pub(crate) fn evaluate_rank<R>(cursor: &mut RankCursor<'_, R>, rank: u64) -> Result<Evaluation> {
    let table = cursor.table();
    let values = table.container().spec().values;
    if values == Values::Outcome {
        return Ok(Outcome::from_is_p(cursor.is_p(rank)?).into());
    }
    let value = cursor.value(rank)?;
    Ok(Evaluation {
        past_omega: None,
        outcome: Outcome::from_is_p(table.value_is_p(value)),
        plies: (values == Values::Depth).then_some(value.into()),
        grundy: (values == Values::Grundy).then_some(value.into()),
    })
}

#[inline(never)]
pub(crate) fn evaluate<R: Ranking>(table: &RankedTable<R>, position: &Position) -> Result<Evaluation> {
    evaluate_rank(&mut table.keeping_cursor(), table.rank(position)?)
}

pub(crate) fn evaluate_all<R: Ranking>(
    table: &RankedTable<R>,
    positions: &[&Position],
    run: &Run,
) -> Vec<Result<Evaluation>> {
    evaluate_ranks(table, positions.iter().map(|position| table.rank(position)), run)
}

/// Sorts by rank, so that each block is unpacked once.
pub(crate) fn evaluate_ranks<R: Sync>(
    table: &RankedTable<R>,
    ranks: impl Iterator<Item = Result<u64>>,
    run: &Run,
) -> Vec<Result<Evaluation>> {
    // Reading a block is little beside unpacking it, but it is all that a dense look-up costs.
    evaluate_sorted(ranks, || if table.is_dense() { table.keeping_cursor() } else { table.cursor() }, run)
}

fn evaluate_sorted<'a, R: Sync + 'a>(
    ranks: impl Iterator<Item = Result<u64>>,
    new_cursor: impl Fn() -> RankCursor<'a, R> + Sync,
    run: &Run,
) -> Vec<Result<Evaluation>> {
    ask_sound(ranks.collect(), |ranks| {
        let mut sorted = Vec::from_iter(ranks.iter().map(|&&rank| rank).zip(0..ranks.len()));
        sorted.sort_unstable_by_key(|&(rank, _)| rank);
        let look_up = |place: usize, cursor: &mut _| evaluate_rank(cursor, sorted[place].0);
        let found = ask_in_shares(sorted.len(), SHARE, run, new_cursor, look_up);
        // Each of these is replaced.
        let mut evaluations = vec![Ok(Outcome::N.into()); sorted.len()];
        for (&(_, index), evaluation) in sorted.iter().zip(found) {
            evaluations[index] = evaluation;
        }
        evaluations
    })
}

pub(crate) fn winning_moves<R: Ranking>(table: &RankedTable<R>, position: &Position) -> Result<Vec<Move>> {
    let fitted = table.fit(position)?;
    let found = moves::of_one(&mut table.keeping_cursor(), &fitted.lengths)?;
    let mut moves =
        Vec::from_iter(found.into_iter().map(|(line, left)| table.ranker().bite(fitted.around, line, left)));
    moves.sort_unstable();
    Ok(moves)
}

fn answer<R: Ranking>(table: &RankedTable<R>, position: &Position) -> Result<Answer> {
    let mut answer = Answer::from(evaluate(table, position)?);
    if answer.evaluation.outcome == Outcome::N {
        answer.winning_moves = winning_moves(table, position)?;
    }
    Ok(answer)
}

/// Two passes over the table: one for the positions, and one for the moves of those that are N.
pub(crate) fn answer_all<R: Ranking>(
    table: &RankedTable<R>,
    positions: &[&Position],
    run: &Run,
) -> Vec<Result<Answer>> {
    if positions.len() <= FEW_POSITIONS {
        return positions.iter().map(|position| answer(table, position)).collect();
    }
    let fitted = positions.iter().map(|position| table.fit(position)).collect();
    ask_sound(fitted, |fitted| answer_fitted(table, fitted, run))
}

fn answer_fitted<R: Ranking>(
    table: &RankedTable<R>,
    positions: &[&Fitted<'_, R::Length>],
    run: &Run,
) -> Vec<Result<Answer>> {
    let ranks = positions.iter().map(|fitted| Ok(table.ranker().rank(&fitted.lengths)));
    // A block that is read afresh is in the CPU's cache, and finding memory to keep it costs more than reading it twice.
    let evaluations = evaluate_sorted(ranks, || table.cursor(), run);
    let mut answers = Vec::from_iter(evaluations.into_iter().map(|found| found.map(Answer::from)));
    let is_won = |answer: &Result<Answer>| answer.as_ref().is_ok_and(|it| it.evaluation.outcome == Outcome::N);
    let mut won = Vec::from_iter(positions.iter().zip(&mut answers).filter(|(_, answer)| is_won(answer)));
    let lengths = Vec::from_iter(won.iter().map(|&(fitted, _)| &*fitted.lengths));
    match moves::of_many(table, &lengths, run) {
        Ok(found) => {
            for (index, (line, left)) in found {
                let (fitted, Ok(answer)) = &mut won[index] else { continue };
                // Most positions have one winning move.
                answer.winning_moves.reserve_exact(1);
                answer.winning_moves.push(table.ranker().bite(fitted.around, line, left));
                answer.winning_moves.sort_unstable();
            }
        }
        Err(error) => {
            for (_, answer) in won {
                *answer = Err(error.clone());
            }
        }
    }
    answers
}
