//! Probes of a table that is read by rank.

use std::borrow::Cow;

use super::{cursor::RankCursor, moves, table::RankedTable};
use crate::{
    file::Values,
    kinds::common::{Answer, Evaluation},
    run::{Error, Result, Run},
    shape::{Move, Outcome, Position},
    sweep::in_one_layer,
};

/// Sorted ranks for one worker at a time. Smaller batches are not worth starting threads for.
const CHUNK: usize = 4096;
/// So few positions have too few blocks in common to be worth taking together.
const FEW_POSITIONS: usize = 8;

/// A position as the table stores it.
struct Fitted<'a> {
    rows: Cow<'a, [u64]>,
    is_transposed: bool,
}

impl Fitted<'_> {
    /// The position's own move, for a `bite` from these rows.
    fn turn_back(&self, bite: Move) -> Move {
        if self.is_transposed { bite.transposed() } else { bite }
    }
}

fn fit<'a>(table: &RankedTable, position: &'a Position) -> Result<Fitted<'a>> {
    let board = table.container().spec().board();
    if board.rising().contains(position) {
        Ok(Fitted { rows: Cow::Borrowed(position.rows()), is_transposed: false })
    } else if board.rising().transposed().contains(position) {
        Ok(Fitted { rows: Cow::Owned(position.transposed()?.rows().to_vec()), is_transposed: true })
    } else {
        let need = match position.is_finite() {
            true => format!("it needs a table of {}x{} or larger", position.height(), position.width()),
            false => "infinite rows need a table of the three-rows engine".to_owned(),
        };
        Err(Error::not_covered(format!("{} is outside the {board} table; {need}", position.abbreviated())))
    }
}

fn rank(table: &RankedTable, position: &Position) -> Result<u64> {
    Ok(table.ranker().rank(&fit(table, position)?.rows))
}

fn evaluate_rank<R>(cursor: &mut RankCursor<'_, R>, rank: u64) -> Result<Evaluation> {
    let table = cursor.table();
    let values = table.container().spec().values;
    if values == Values::Outcome {
        return Ok(Outcome::from_is_p(cursor.is_p(rank)?).into());
    }
    let value = cursor.value(rank)?;
    Ok(Evaluation {
        outcome: Outcome::from_is_p(table.value_is_p(value)),
        plies: (values == Values::Depth).then_some(value.into()),
        grundy: (values == Values::Grundy).then_some(value.into()),
    })
}

#[inline]
pub(super) fn evaluate(table: &RankedTable, position: &Position) -> Result<Evaluation> {
    // A dense probe costs one cache miss. Keeping this path short lets the CPU overlap the misses of successive probes.
    let ranker = table.ranker();
    let fits = position.rows().len() <= ranker.rows() && position.width() <= ranker.cols();
    if fits
        && table.is_dense()
        && let Some(is_p) = table.kept_bit(ranker.rank(position.rows()))
    {
        return Ok(Outcome::from_is_p(is_p).into());
    }
    evaluate_by_cursor(table, position)
}

fn evaluate_by_cursor(table: &RankedTable, position: &Position) -> Result<Evaluation> {
    evaluate_rank(&mut table.keeping_cursor(), rank(table, position)?)
}

pub(super) fn evaluate_all(table: &RankedTable, positions: &[&Position], run: &Run) -> Vec<Result<Evaluation>> {
    evaluate_ranks(table, positions.iter().map(|position| rank(table, position)), run)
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

fn evaluate_sorted<'a, R: 'a>(
    ranks: impl Iterator<Item = Result<u64>>,
    new_cursor: impl Fn() -> RankCursor<'a, R> + Sync,
    run: &Run,
) -> Vec<Result<Evaluation>> {
    let mut answers = Vec::with_capacity(ranks.size_hint().0);
    let mut ranked = Vec::with_capacity(ranks.size_hint().0);
    for (index, rank) in ranks.enumerate() {
        match rank {
            Ok(rank) => ranked.push((rank, index)),
            Err(error) => answers.push((index, Err(error))),
        }
    }
    ranked.sort_unstable();
    let look_up = |chunk: &[(u64, usize)]| -> Vec<_> {
        let mut cursor = new_cursor();
        chunk.iter().map(|&(rank, index)| (index, evaluate_rank(&mut cursor, rank))).collect()
    };
    let chunks = Vec::from_iter(ranked.chunks(CHUNK));
    match in_one_layer(run, chunks.len(), chunks.len(), || Ok(()), |chunk, ()| Ok(look_up(chunks[chunk]))) {
        Ok(found) => answers.extend(found.into_iter().flatten()),
        Err(error) => answers.extend(ranked.iter().map(|&(_, index)| (index, Err(error.clone())))),
    }
    answers.sort_unstable_by_key(|&(index, _)| index);
    answers.into_iter().map(|(_, answer)| answer).collect()
}

pub(super) fn winning_moves(table: &RankedTable, position: &Position) -> Result<Vec<Move>> {
    let fitted = fit(table, position)?;
    let found = moves::of_one(&mut table.keeping_cursor(), &fitted.rows)?;
    let mut moves = Vec::from_iter(found.into_iter().map(|bite| fitted.turn_back(bite)));
    moves.sort_unstable();
    Ok(moves)
}

fn answer(table: &RankedTable, position: &Position) -> Result<Answer> {
    let mut answer = Answer::from(evaluate(table, position)?);
    if answer.evaluation.outcome == Outcome::N {
        answer.winning_moves = winning_moves(table, position)?;
    }
    Ok(answer)
}

/// Two passes over the table: one for the positions, and one for the moves of those that are N.
pub(super) fn answer_all(table: &RankedTable, positions: &[&Position], run: &Run) -> Vec<Result<Answer>> {
    if positions.len() <= FEW_POSITIONS {
        return positions.iter().map(|position| answer(table, position)).collect();
    }
    // A block that is read afresh is in the CPU's cache, and finding memory to keep it costs more than reading it twice.
    let evaluations = evaluate_sorted(positions.iter().map(|position| rank(table, position)), || table.cursor(), run);
    let mut answers = Vec::from_iter(evaluations.into_iter().map(|found| found.map(Answer::from)));
    let mut won = Vec::new();
    for (position, answer) in positions.iter().zip(&mut answers) {
        if answer.as_ref().is_ok_and(|answer| answer.evaluation.outcome == Outcome::N) {
            won.push((fit(table, position).expect("a position with an outcome fits the table"), answer));
        }
    }
    let diagrams = Vec::from_iter(won.iter().map(|(fitted, _)| &*fitted.rows));
    match moves::of_many(table, &diagrams, run) {
        Ok(found) => {
            for (index, bite) in found {
                let (fitted, Ok(answer)) = &mut won[index] else { continue };
                // Most positions have one winning move.
                answer.winning_moves.reserve_exact(1);
                answer.winning_moves.push(fitted.turn_back(bite));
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
