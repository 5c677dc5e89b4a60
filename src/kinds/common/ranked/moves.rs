//! Finds the winning moves of diagrams in the table of a board.
//!
//! Taken by row and then by column, the moves of a diagram lead to rising ranks. So one pass over the table checks them
//! all, leaping from each P-position to the first move that could reach it. Many diagrams share that pass: each waits at the
//! block that its next move leads into, and so no block is unpacked twice.

use std::{mem, ops::Range};

use super::{cursor::RankCursor, table::RankedTable};
use crate::{
    run::{Result, Run, first_where},
    shape::{Move, Ranker},
    sweep::in_one_layer,
};

/// The blocks are cut into so many parts for each worker, since some parts take longer than others.
const PARTS_A_WORKER: usize = 4;
/// All the workers' walks may take one part in so many of the budget.
const BUDGET_PARTS: u64 = 4;
/// A worker is worth starting for so many moves.
const MOVES_A_WORKER: u64 = 1 << 14;

/// A walk through the moves of one diagram, in the order of the ranks that they lead to.
struct MoveWalk<'a> {
    rows: &'a [u64],
    /// The move that it is at leaves `left` cells in this row, counted from 0.
    row: usize,
    left: u64,
    /// What the rows above `row` add to a rank.
    above: u64,
    /// The rank that the move leads to.
    child: u64,
}

impl<'a> MoveWalk<'a> {
    /// At the first move that leads to the rank `least` or past it, if there is one.
    fn start(ranker: &Ranker, rows: &'a [u64], least: u64) -> Option<Self> {
        // The poison is not eaten.
        let mut walk = Self { rows, row: 0, left: 1, above: 0, child: 0 };
        walk.seek(ranker, least).then_some(walk)
    }

    /// Looks up the move that it is at, gives it to `wins` if it does, and goes on. False if no move is left.
    #[inline]
    fn step(&mut self, cursor: &mut RankCursor<'_>, wins: impl FnOnce(Move)) -> Result<bool> {
        let next_p = cursor.skip_n(self.child)?;
        if next_p == self.child {
            wins(Move::new(self.row as u64 + 1, self.left + 1));
            // A smaller bite in this row leaves a position with a move to that P-position, so it loses.
            self.left = self.rows[self.row];
        } else {
            self.left += 1;
        }
        Ok(self.seek(cursor.table().ranker(), next_p))
    }

    /// Passes over the moves that lead below the rank `least`. False if that is all of them.
    #[inline]
    fn seek(&mut self, ranker: &Ranker, least: u64) -> bool {
        while let Some(&length) = self.rows.get(self.row) {
            // Every move in this row leads below this rank.
            let unbitten = self.above + ranker.below(ranker.rows() - self.row, length);
            if least < unbitten && self.left < length {
                self.child = self.child_leaving(ranker, self.left);
                if self.child >= least {
                    return true;
                }
                self.left = first_where(self.left + 1..length, |left| self.child_leaving(ranker, left) >= least);
                if self.left < length {
                    self.child = self.child_leaving(ranker, self.left);
                    return true;
                }
            }
            self.above = unbitten;
            self.row += 1;
            self.left = 0;
        }
        false
    }

    /// The rank after the move that leaves `left` cells in the present row.
    #[inline]
    fn child_leaving(&self, ranker: &Ranker, left: u64) -> u64 {
        let mut child = self.above;
        let mut height = ranker.rows() - self.row;
        for &length in &self.rows[self.row..] {
            child += ranker.below(height, length.min(left));
            height -= 1;
        }
        child
    }
}

/// The moves from the diagram `rows` to P-positions, in lexicographic order.
pub(super) fn of_one(cursor: &mut RankCursor<'_>, rows: &[u64]) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    if let Some(mut walk) = MoveWalk::start(cursor.table().ranker(), rows, 0) {
        while walk.step(cursor, |bite| moves.push(bite))? {}
    }
    Ok(moves)
}

/// The moves from all the `diagrams` to P-positions, in no order, each with the index of its diagram.
pub(super) fn of_many(table: &RankedTable, diagrams: &[&[u64]], run: &Run) -> Result<Vec<(usize, Move)>> {
    let highest = diagrams.iter().map(|rows| table.ranker().rank(rows)).max();
    let blocks = highest.map_or(0, |rank| table.block_of(rank) + 1);
    let workers = workers(diagrams, run);
    let parts = if workers > 1 { blocks.min(workers * PARTS_A_WORKER) } else { blocks.min(1) };
    let search_part = |part: usize, (): &mut ()| {
        let own_blocks = part * blocks / parts..(part + 1) * blocks / parts;
        into_blocks(table, diagrams, own_blocks, run)
    };
    Ok(in_one_layer(run, workers, parts, || Ok(()), search_part)?.concat())
}

/// As many as the moves keep busy, and the budget holds: each may have a walk for every diagram.
fn workers(diagrams: &[&[u64]], run: &Run) -> usize {
    let moves = diagrams.iter().copied().flatten().fold(0u64, |moves, &length| moves.saturating_add(length));
    let wanted = (moves / MOVES_A_WORKER).min(run.threads() as u64);
    if wanted <= 1 {
        return 1;
    }
    // A list that grows may have room for twice as many.
    let worker_bytes = (2 * size_of::<(usize, MoveWalk<'_>)>() * diagrams.len()) as u64;
    wanted.min(run.memory() / BUDGET_PARTS / worker_bytes).max(1) as usize
}

/// As [`of_many`], for just the moves that lead into these `blocks`.
fn into_blocks(
    table: &RankedTable,
    diagrams: &[&[u64]],
    blocks: Range<usize>,
    run: &Run,
) -> Result<Vec<(usize, Move)>> {
    let mut waiting = Vec::from_iter(blocks.clone().map(|_| Vec::new()));
    let place_of = |walk: &MoveWalk<'_>| table.block_of(walk.child) - blocks.start;
    let first_rank = table.span(blocks.start).start;
    for (index, rows) in diagrams.iter().enumerate() {
        if let Some(walk) = MoveWalk::start(table.ranker(), rows, first_rank)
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
                has_moves = walk.step(&mut cursor, |bite| found.push((index, bite)))?;
            }
            if has_moves && let Some(queue) = waiting.get_mut(place_of(&walk)) {
                queue.push((index, walk));
            }
        }
    }
    Ok(found)
}
