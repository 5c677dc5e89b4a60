//! Finds winning moves in the table of a board or a box.
//!
//! Taken line by line, and in each from the largest bite, the moves of a position lead to rising ranks. So one pass over
//! the table checks them all, leaping from each P-position to the first move that could reach it. Many positions share that
//! pass: each waits at the block that its next move leads into, and so no block is unpacked twice.

use std::{mem, ops::Range};

use super::{cursor::RankCursor, ranking::Ranking, table::RankedTable};
use crate::{
    run::{Result, Run, first_where},
    sweep::in_one_layer,
};

/// The blocks are cut into so many parts for each worker, since some parts take longer than others.
const PARTS_A_WORKER: usize = 4;
/// All the workers' walks may take one part in so many of the budget.
const BUDGET_PARTS: u64 = 4;
/// A worker is worth starting for so many moves.
const MOVES_A_WORKER: u64 = 1 << 14;

/// A move, as the line that it bites and the cells that it leaves there.
pub(super) type Cut = (usize, u64);

/// A walk through the moves of one position, in the order of the ranks that they lead to.
struct MoveWalk<'a, R: Ranking> {
    lengths: &'a [R::Length],
    /// The move that it is at leaves `left` cells in this line, counted from 0.
    line: usize,
    left: u64,
    /// The lines before `line`.
    before: R::Prefix,
    /// The rank that the move leads to.
    child: u64,
}

impl<'a, R: Ranking> MoveWalk<'a, R> {
    /// At the first move that leads to the rank `least` or past it, if there is one.
    fn start(ranker: &R, lengths: &'a [R::Length], least: u64) -> Option<Self> {
        // The poison is not eaten.
        let mut walk = Self { lengths, line: 0, left: 1, before: R::Prefix::default(), child: 0 };
        walk.seek(ranker, least).then_some(walk)
    }

    /// Looks up the move that it is at, gives it to `wins` if it does, and goes on. False if no move is left.
    #[inline(always)]
    fn step(&mut self, cursor: &mut RankCursor<'_, R>, wins: impl FnOnce(Cut)) -> Result<bool> {
        let next_p = cursor.skip_n(self.child)?;
        if next_p == self.child {
            wins((self.line, self.left));
            // A smaller bite in this line leaves a position with a move to that P-position, so it loses.
            self.left = self.lengths[self.line].into();
        } else {
            self.left += 1;
        }
        Ok(self.seek(cursor.table().ranker(), next_p))
    }

    /// Passes over the moves that lead below the rank `least`. False if that is all of them.
    #[inline(always)]
    fn seek(&mut self, ranker: &R, least: u64) -> bool {
        while let Some(&length) = self.lengths.get(self.line) {
            // Every move in this line leads below this rank.
            let unbitten = ranker.extended(self.before, self.line, length);
            let length = length.into();
            if least < unbitten.into() && self.left < length {
                let child_leaving = |left| ranker.child(self.before, self.lengths, self.line, left);
                self.child = child_leaving(self.left);
                if self.child >= least {
                    return true;
                }
                self.left = first_where(self.left + 1..length, |left| child_leaving(left) >= least);
                if self.left < length {
                    self.child = child_leaving(self.left);
                    return true;
                }
            }
            self.before = unbitten;
            self.line += 1;
            self.left = 0;
        }
        false
    }
}

/// The moves to P-positions from the position of these `lengths`.
pub(super) fn of_one<R: Ranking>(cursor: &mut RankCursor<'_, R>, lengths: &[R::Length]) -> Result<Vec<Cut>> {
    let mut moves = Vec::new();
    if let Some(mut walk) = MoveWalk::start(cursor.table().ranker(), lengths, 0) {
        while walk.step(cursor, |cut| moves.push(cut))? {}
    }
    Ok(moves)
}

/// The moves from all the `positions` to P-positions, in no order, each with the index of its position.
pub(super) fn of_many<R: Ranking>(
    table: &RankedTable<R>,
    positions: &[&[R::Length]],
    run: &Run,
) -> Result<Vec<(usize, Cut)>> {
    let highest = positions.iter().map(|lengths| table.ranker().rank(lengths)).max();
    let blocks = highest.map_or(0, |rank| table.block_of(rank) + 1);
    let workers = workers::<R>(positions, run);
    let parts = if workers > 1 { blocks.min(workers * PARTS_A_WORKER) } else { blocks.min(1) };
    let search_part = |part: usize, (): &mut ()| {
        let own_blocks = part * blocks / parts..(part + 1) * blocks / parts;
        into_blocks(table, positions, own_blocks, run)
    };
    Ok(in_one_layer(run, workers, parts, || Ok(()), search_part)?.concat())
}

/// As many as the moves keep busy, and the budget holds: each may have a walk for every position.
fn workers<R: Ranking>(positions: &[&[R::Length]], run: &Run) -> usize {
    let moves = positions.iter().copied().flatten().fold(0u64, |moves, &length| moves.saturating_add(length.into()));
    let wanted = (moves / MOVES_A_WORKER).min(run.threads() as u64);
    if wanted <= 1 {
        return 1;
    }
    // A list that grows may have room for twice as many.
    let worker_bytes = (2 * size_of::<(usize, MoveWalk<'_, R>)>() * positions.len()) as u64;
    wanted.min(run.memory() / BUDGET_PARTS / worker_bytes).max(1) as usize
}

/// As [`of_many`], for just the moves that lead into these `blocks`.
fn into_blocks<R: Ranking>(
    table: &RankedTable<R>,
    positions: &[&[R::Length]],
    blocks: Range<usize>,
    run: &Run,
) -> Result<Vec<(usize, Cut)>> {
    let mut waiting = Vec::from_iter(blocks.clone().map(|_| Vec::new()));
    let place_of = |walk: &MoveWalk<'_, R>| table.block_of(walk.child) - blocks.start;
    let first_rank = table.span(blocks.start).start;
    for (index, lengths) in positions.iter().enumerate() {
        if let Some(walk) = MoveWalk::start(table.ranker(), lengths, first_rank)
            && let Some(queue) = waiting.get_mut(place_of(&walk))
        {
            queue.push((index, walk));
        }
    }
    let mut cursor = table.cursor();
    let mut found = Vec::new();
    for block in blocks.clone() {
        let queue = mem::take(&mut waiting[block - blocks.start]);
        if queue.is_empty() {
            continue;
        }
        run.check_cancelled()?;
        let end = table.span(block).end;
        for (index, mut walk) in queue {
            let mut has_moves = true;
            while has_moves && walk.child < end {
                has_moves = walk.step(&mut cursor, |cut| found.push((index, cut)))?;
            }
            if has_moves && let Some(queue) = waiting.get_mut(place_of(&walk)) {
                queue.push((index, walk));
            }
        }
    }
    Ok(found)
}
