//! P-positions in rank order, which is by their first row.
//!
//! A replay finds them by column. No P-position has p < q, so once it is past column p it has found all with that first
//! row. Those with longer ones wait. If they would not fit the memory, each *pass* takes only some lengths.

use std::{collections::VecDeque, iter::successors, ops::Range};

use super::{replay::Area, table::ThreeRowTable};
use crate::{
    kinds::{
        common::{fallible::flatten, periods::Ending},
        three_rows::solve::ThreeRowSolver,
    },
    run::Result,
};

/// The columns that a replay sweeps at a time.
const LEG: u32 = 256;
/// Fewer than p/4 positions wait for each first row p, at 8 bytes each, or twice that while their list grows. This leaves
/// half of the budget.
const BYTES_PER_LENGTH: u64 = 8;
const NO_ROW: u32 = u32::MAX;

struct Pass {
    table: ThreeRowTable,
    sweep: ThreeRowSolver,
    /// Its values are the first rows that are still to be listed.
    area: Area,
    endings: Vec<Ending>,
    /// For each of those first rows, the q and r that have been found.
    waiting: VecDeque<Vec<[u32; 2]>>,
}

impl ThreeRowTable {
    /// For each first row up to `longest`, which is below the horizon, the lengths of each of its P-positions in turn.
    pub(super) fn by_first_row(self, longest: u32) -> impl Iterator<Item = Result<Vec<u32>>> + Send {
        let room = self.run.memory() / BYTES_PER_LENGTH;
        let from = move |first: u32| {
            let count = (room / (u64::from(first) + room.isqrt())).clamp(1, longest.into()) as u32;
            (first <= longest).then(|| first..(first + count).min(longest + 1))
        };
        let passes = successors(from(1), move |lengths| from(lengths.end));
        flatten(passes.map(move |lengths| Pass::new(self.clone(), lengths))).map(Result::flatten)
    }
}

impl Pass {
    fn new(table: ThreeRowTable, lengths: Range<u32>) -> Result<Self> {
        let rows = 0..lengths.end.min(table.stored.last_row + 1);
        // No value is above 2q + 1.
        let columns = (lengths.start - 1) / 2..lengths.end;
        let sweep = table.sweep_before(&columns, rows.end - 1)?;
        let endings = table.stored.endings(rows.clone())?.into_iter().map(|(ending, _)| ending).collect();
        let area = Area { rows, columns, values: lengths.start.into()..lengths.end.into() };
        Ok(Self { table, sweep, area, endings, waiting: vec![Vec::new(); lengths.len()].into() })
    }

    fn list(&mut self, p: u32) -> Result<Vec<u32>> {
        let run = &self.table.run;
        while self.sweep.column() <= p {
            for [value, q, r] in self.sweep.advance(self.sweep.column() + LEG, Some(&self.area), run)? {
                if u64::from(q) < self.endings[r as usize].column() {
                    self.waiting[(value - p) as usize].push([q, r]);
                }
            }
        }
        // With p and q given, at most one r makes a P-position.
        let mut by_column = vec![NO_ROW; p as usize + 1];
        for [q, r] in self.waiting.pop_front().unwrap_or_default() {
            by_column[q as usize] = r;
        }
        for (r, ending) in (0..=p).zip(&self.endings) {
            if let Some(q) = ending.column_of(p.into()) {
                by_column[q as usize] = r;
            }
        }
        run.observer().advance(2 * u64::from(p) - 1);
        let positions = (0..).zip(by_column).filter(|&(_, r)| r != NO_ROW).map(|(q, r)| [p, q, r]);
        Ok(Vec::from_iter(positions).into_flattened())
    }
}

impl Iterator for Pass {
    type Item = Result<Vec<u32>>;

    fn next(&mut self) -> Option<Self::Item> {
        let p = self.area.values.clone().next()?;
        let listed = self.list(p as u32);
        self.area.values.start = if listed.is_ok() { p + 1 } else { self.area.values.end };
        Some(listed)
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        file::Engine,
        kinds::common::Filter,
        shape::Shape,
        tablebase::{Generator, Table},
    };

    #[test]
    fn one_pass_and_many_list_what_the_sieve_finds() {
        let board = Shape::board(3, 800).unwrap();
        let listed = |table: &Table| {
            let batches = table.positions(board, Filter::P).unwrap();
            Vec::from_iter(batches.flat_map(|batch| batch.unwrap().lengths().to_vec()))
        };
        let expected = listed(&Generator::new(board).engine(Engine::Sieve).solve().unwrap());
        // The board is wider than the last row, and within the horizon.
        let table = Generator::new(Shape::board(3, 600).unwrap()).solve().unwrap();
        assert_eq!(listed(&table), expected);
        let mut cramped = table.three_rows().unwrap().clone();
        cramped.run = cramped.run.with_memory(3 << 20);
        let lengths = cramped.by_first_row(800).flat_map(Result::unwrap).map(u64::from);
        assert_eq!(Vec::from_iter(lengths), expected);
    }
}
