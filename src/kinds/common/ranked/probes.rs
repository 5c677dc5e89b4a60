//! Probes of a table that is read by rank.

use std::borrow::Cow;

use super::{RankCursor, RankedTable};
use crate::{
    file::{Layout, Values},
    kinds::common::Evaluation,
    run::{Error, Result, Run},
    shape::{Move, Outcome, Position},
    sweep::in_one_layer,
};

/// Sorted ranks for one worker at a time. Smaller batches are not worth starting threads for.
const CHUNK: usize = 4096;

/// The rows of `position` as the table stores them, and whether that is its transpose.
fn orient<'a>(table: &RankedTable, position: &'a Position) -> Result<(Cow<'a, [u64]>, bool)> {
    let board = table.container().spec().board();
    if board.rising().contains(position) {
        Ok((Cow::Borrowed(position.rows()), false))
    } else if board.rising().transposed().contains(position) {
        Ok((Cow::Owned(position.transposed()?.rows().to_vec()), true))
    } else {
        let need = match position.is_finite() {
            true => format!("it needs a table of {}x{} or larger", position.height(), position.width()),
            false => "infinite rows need a table of the three-rows engine".to_owned(),
        };
        Err(Error::not_covered(format!("{} is outside the {board} table; {need}", position.abbreviated())))
    }
}

fn rank(table: &RankedTable, position: &Position) -> Result<u64> {
    Ok(table.ranker().rank(&orient(table, position)?.0))
}

fn evaluate_rank<R>(table: &RankedTable<R>, cursor: &mut RankCursor<'_, R>, rank: u64) -> Result<Evaluation> {
    let mut evaluation = Evaluation::from(Outcome::from_is_p(cursor.is_p(rank)?));
    match table.container().spec().values {
        Values::Outcome => {}
        Values::Depth => evaluation.plies = Some(cursor.value(rank)?),
        Values::Grundy => evaluation.grundy = Some(cursor.value(rank)?),
    }
    Ok(evaluation)
}

#[inline]
pub(super) fn evaluate(table: &RankedTable, position: &Position) -> Result<Evaluation> {
    // A dense probe costs one cache miss. Keeping this path short lets the CPU overlap the misses of successive probes.
    let ranker = table.ranker();
    let fits = position.rows().len() <= ranker.rows() && position.width() <= ranker.cols();
    if fits && table.container().spec().layout == Layout::Dense {
        return Ok(Outcome::from_is_p(table.dense_is_p(ranker.rank(position.rows()))?).into());
    }
    evaluate_by_cursor(table, position)
}

fn evaluate_by_cursor(table: &RankedTable, position: &Position) -> Result<Evaluation> {
    evaluate_rank(table, &mut table.cursor(), rank(table, position)?)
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
        let mut cursor = table.cursor();
        chunk.iter().map(|&(rank, index)| (index, evaluate_rank(table, &mut cursor, rank))).collect()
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
    let (rows, transposed) = orient(table, position)?;
    moves_to_p(table, &rows, transposed)
}

/// The moves from `rows` to P-positions. Taken by row and then column, moves lead to rising ranks, so one
/// pass over the table checks them all, leaping from each P rank to the first move that could reach it.
fn moves_to_p(table: &RankedTable, rows: &[u64], transposed: bool) -> Result<Vec<Move>> {
    let ranker = table.ranker();
    let mut cursor = table.cursor();
    let mut moves = Vec::new();
    for (row, &length) in rows.iter().enumerate() {
        let above = ranker.rank(&rows[..row]);
        let height = ranker.rows() - row;
        let child = |left: u64| {
            above + rows[row..].iter().enumerate().map(|(i, &old)| ranker.below(height - i, old.min(left))).sum::<u64>()
        };
        let mut left = u64::from(row == 0);
        while left < length {
            let next_p = cursor.skip_n(child(left))?;
            if next_p == child(left) {
                let bite = Move::new(row as u64 + 1, left + 1);
                moves.push(if transposed { bite.transposed() } else { bite });
            }
            left = first_where(left + 1..length, |left| child(left) >= next_p);
        }
    }
    moves.sort_unstable();
    Ok(moves)
}

/// The first of `range` that passes a test which, once passed, stays passed; else the range's end.
fn first_where(mut range: std::ops::Range<u64>, passes: impl Fn(u64) -> bool) -> u64 {
    if range.is_empty() || passes(range.start) {
        return range.start;
    }
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if passes(middle) { range.start..middle } else { middle + 1..range.end };
    }
    range.start
}
