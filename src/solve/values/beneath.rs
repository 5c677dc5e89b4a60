//! Solves just the diagrams beneath one position, for thin shapes whose bounding board is huge.
//!
//! `40,2,1^38` has 3,121 such diagrams, and 40×40 has 10^23. They are ranked as on a board, by a
//! sum of one term a row, but with each row capped. Every position looks up all of its moves.

use super::ValueKind;
use crate::{
    position::{Position, Ranker},
    run::{Result, Run},
};

/// About half an hour of look-ups.
const MAX_LOOK_UPS: u64 = 1_000_000_000_000;
/// Look-ups between reports of progress: some milliseconds.
const REPORT_EVERY: u64 = 1 << 22;

/// The ranks of the diagrams beneath a position.
pub(crate) struct Outline {
    caps: Vec<u64>,
    ranker: Ranker,
}

impl Outline {
    /// `None` if solving the diagrams beneath `position` would take too long.
    pub(crate) fn new(position: &Position) -> Option<Self> {
        let cells = position.rows().iter().fold(0u64, |cells, &length| cells.saturating_add(length));
        // There is a diagram of each area.
        if cells.saturating_mul(cells) / 2 > MAX_LOOK_UPS {
            return None;
        }
        let outline = Self { caps: position.rows().to_vec(), ranker: Ranker::beneath(position.rows()) };
        (outline.look_ups() <= MAX_LOOK_UPS).then_some(outline)
    }

    /// The number of diagrams, the empty one included.
    fn count(&self) -> u64 {
        self.ranker.positions()
    }

    /// About how many moves all the diagrams have.
    pub(crate) fn look_ups(&self) -> u64 {
        self.count().saturating_mul(self.cells().div_ceil(2) as u64)
    }

    fn cells(&self) -> usize {
        self.caps.iter().sum::<u64>() as usize
    }

    /// The plies or the Grundy value of every diagram.
    pub(crate) fn solve(self, kind: ValueKind, run: &Run) -> Result<Beneath> {
        run.require_memory(format!("solving {} diagrams", self.count()), 4 * self.count() + 64 * self.cells() as u64)?;
        run.observer().begin("solving", self.count());
        let mut values = vec![0u32; self.count() as usize];
        let mut rows = Vec::with_capacity(self.caps.len());
        // `seen_by[value]`: the last rank that had a child of that Grundy value.
        let mut seen_by = vec![0; self.cells() + 1];
        let batch = (REPORT_EVERY / self.cells() as u64).max(1);
        for rank in 1..values.len() {
            self.advance(&mut rows);
            values[rank] = match kind {
                ValueKind::Depth => {
                    let (mut fastest_win, mut longest_defence) = (u32::MAX, 0);
                    self.for_each_child(&rows, rank, |child| {
                        let plies = values[child] + 1;
                        fastest_win = fastest_win.min(if plies % 2 == 1 { plies } else { u32::MAX });
                        longest_defence = longest_defence.max(plies);
                    });
                    fastest_win.min(longest_defence)
                }
                ValueKind::Grundy => {
                    self.for_each_child(&rows, rank, |child| seen_by[values[child] as usize] = rank);
                    seen_by.iter().take_while(|&&seer| seer == rank).count() as u32
                }
            };
            if (rank as u64).is_multiple_of(batch) {
                run.check_cancelled()?;
                run.observer().advance(batch);
            }
        }
        Ok(Beneath { outline: self, values })
    }

    /// Steps `rows`, which has no zeros, to the diagram of the next rank.
    fn advance(&self, rows: &mut Vec<u64>) {
        if rows.len() < self.caps.len() {
            return rows.push(1);
        }
        let can_grow = |&row: &usize| rows[row] < self.caps[row].min(rows[row - 1]);
        let row = (1..rows.len()).rev().find(can_grow).unwrap_or(0);
        rows[row] += 1;
        rows.truncate(row + 1);
    }

    #[inline]
    fn for_each_child(&self, rows: &[u64], rank: usize, mut visit: impl FnMut(usize)) {
        self.ranker.for_each_child(rows, rank as u64, |_, child| {
            if child > 0 {
                visit(child as usize);
            }
        });
    }
}

/// The values of the diagrams beneath a position.
pub(crate) struct Beneath {
    outline: Outline,
    pub(super) values: Vec<u32>,
}

impl Beneath {
    /// The memory that the values take.
    pub(crate) fn bytes(&self) -> u64 {
        size_of_val(&self.values[..]) as u64
    }

    /// The value of `position`, if it is among them.
    pub(crate) fn value(&self, position: &Position) -> Option<u32> {
        let (Outline { caps, ranker }, rows) = (&self.outline, position.rows());
        let fits = rows.len() <= caps.len() && rows.iter().zip(caps).all(|(length, cap)| length <= cap);
        fits.then(|| self.values[ranker.rank(rows) as usize])
    }
}
