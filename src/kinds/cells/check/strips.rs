//! Checks by all their moves the positions whose column side is no larger than their row side.
//!
//! A *strip* is some row sides of one size, and has a word for each column side. With outcomes, each row side has a bit
//! of that word. With Grundy values a strip has one row side, and a word is a set of values.

use std::ops::Range;

use super::{
    lists::{Lists, VALUE_BITS},
    plan::CheckPlan,
    rules::fault_at,
};
use crate::{
    kinds::cells::query::CellTable,
    run::{Result, Run},
    shape::CellRanker,
    sweep::in_one_layer,
};

type Word = u128;
/// The row sides of a tile, and of a strip of outcomes.
const LANES: usize = Word::BITS as usize;

/// Some row sides with so many `cells` outside their `square`.
struct Tile {
    square: usize,
    cells: usize,
    rows: Range<usize>,
}

/// For each column side: its beginnings, and then what its bites off the diagonal leave of it.
struct ColumnMoves {
    numbers: Vec<u32>,
    starts: Vec<usize>,
}

impl ColumnMoves {
    fn new(ranker: &CellRanker, plan: &CheckPlan) -> Self {
        let mut numbers = Vec::new();
        let mut starts = vec![0];
        for square in 1..=ranker.most().isqrt() {
            for column in plan.columns.up_to(square, (ranker.most() - square * square) / 2) {
                let lengths = plan.columns.lengths(ranker, square, column);
                numbers.extend(plan.columns.beginnings(ranker, &lengths).map(|number| number as u32));
                plan.columns.for_each_bite(ranker, &lengths, |_, number| numbers.push(number as u32));
                starts.push(numbers.len());
            }
        }
        Self { numbers, starts }
    }
}

/// A thread's words, by column side.
struct Strip {
    /// What the table has for the row sides, each cut to the square of the column side.
    held: Vec<Word>,
    /// What the bites in the row sides lead to, of those that leave that square.
    reached: Vec<Word>,
}

struct Checker<'a> {
    table: &'a CellTable,
    plan: &'a CheckPlan,
    lists: &'a Lists,
    moves: ColumnMoves,
}

pub(super) fn check(table: &CellTable, plan: &CheckPlan, lists: &Lists, run: &Run) -> Result<()> {
    let ranker = table.ranked().ranker();
    let checker = Checker { table, plan, lists, moves: ColumnMoves::new(ranker, plan) };
    let mut tiles = Vec::new();
    for square in 1..=ranker.most().isqrt() {
        for (cells, rows) in (0..).map_while(|cells| Some((cells, plan.rows.of(square, cells)?))) {
            let tile = |first: usize| Tile { square, cells, rows: first..rows.end.min(first + LANES) };
            tiles.extend(rows.clone().step_by(LANES).map(tile));
        }
    }
    let positions = |tile: &Tile| (tile.rows.len() * checker.columns(tile, tile.square).len()) as u64;
    run.observer().begin("checking every position", tiles.iter().map(positions).sum());
    let new_strip = || Ok(Strip { held: vec![0; plan.columns.count()], reached: vec![0; plan.columns.count()] });
    let lanes = if plan.is_grundy { 1 } else { LANES };
    in_one_layer(run, plan.workers, tiles.len(), new_strip, |index, strip| {
        let tile = &tiles[index];
        for first in tile.rows.clone().step_by(lanes) {
            let tile = Tile { rows: first..tile.rows.end.min(first + lanes), ..*tile };
            checker.fill(&tile, strip);
            checker.compare(&tile, strip)?;
        }
        run.observer().advance(positions(tile));
        Ok(())
    })
    .map(drop)
}

impl Checker<'_> {
    /// The column sides of this `square` that the positions of `tile` have, or that their moves may leave.
    fn columns(&self, tile: &Tile, square: usize) -> Range<usize> {
        let spare = self.table.ranked().ranker().most() - tile.square * tile.square - tile.cells;
        self.plan.columns.up_to(square, tile.cells.min(spare) + square * (tile.square - square))
    }

    fn fill(&self, tile: &Tile, strip: &mut Strip) {
        let ranker = self.table.ranked().ranker();
        let mut ends = vec![0];
        for columns in (1..=tile.square).map(|square| self.columns(tile, square)) {
            ends.push((columns.end as u32) << VALUE_BITS);
            strip.held[columns.clone()].fill(0);
            strip.reached[columns].fill(0);
        }
        for (lane, row) in tile.rows.clone().enumerate() {
            let add = |words: &mut [Word], square: usize, row: usize| {
                for &entry in self.lists.of(row).iter().take_while(|&&entry| entry < ends[square]) {
                    // Either the lane or the value is 0.
                    words[(entry >> VALUE_BITS) as usize] |= BITS[(lane + entry as usize) % LANES];
                }
            };
            let lengths = self.plan.rows.lengths(ranker, tile.square, row);
            for (square, beginning) in (1..).zip(self.plan.rows.beginnings(ranker, &lengths)) {
                add(&mut strip.held, square, beginning);
            }
            self.plan.rows.for_each_bite(ranker, &lengths, |square, left| add(&mut strip.reached, square, left));
        }
    }

    fn compare(&self, tile: &Tile, strip: &Strip) -> Result<()> {
        for column in self.columns(tile, tile.square) {
            let numbers = &self.moves.numbers[self.moves.starts[column]..self.moves.starts[column + 1]];
            let (beginnings, bitten) = numbers.split_at(tile.square);
            let union = |words: &[Word], numbers: &[u32]| numbers.iter().fold(0, |all, &at| all | words[at as usize]);
            let above_diagonal = union(&strip.reached, beginnings);
            let on_diagonal = union(&strip.held, &beginnings[..tile.square - 1]);
            let unreached = !(above_diagonal | on_diagonal | union(&strip.held, bitten));
            let expected = match self.plan.is_grundy {
                true => unreached & unreached.wrapping_neg(),
                false => unreached & Word::MAX >> (LANES - tile.rows.len()),
            };
            let wrong = expected ^ strip.held[column];
            if wrong != 0 {
                let lane = if self.plan.is_grundy { 0 } else { wrong.trailing_zeros() as usize };
                return Err(fault_at(self.table, self.rank(tile.square, tile.rows.start + lane, column)));
            }
        }
        Ok(())
    }

    /// That of the position with these two sides.
    fn rank(&self, square: usize, row: usize, column: usize) -> u64 {
        let ranker = self.table.ranked().ranker();
        let mut rows = self.plan.rows.lengths(ranker, square, row);
        let heights = self.plan.columns.lengths(ranker, square, column);
        rows.extend((square..heights[0]).map(|row| heights.partition_point(|&height| height > row)));
        ranker.rank(rows.into_iter().map(|length| length as u64))
    }
}

/// Looking a bit up is faster than shifting 128 of them.
static BITS: [Word; LANES] = {
    let mut bits = [1; LANES];
    let mut index = 1;
    while index < LANES {
        bits[index] = 2 * bits[index - 1];
        index += 1;
    }
    bits
};
