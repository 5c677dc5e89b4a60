//! The positions that have a move to a given one.
//!
//! A bite leaves a notch: a run of equal rows under a longer one, or under the board's edge. To
//! undo it is to put any diagram back into that one notch.
//!
//! ```text
//! # # # # # a a      5,2,2,0 on a 4x7 board has three notches
//! # # b b b
//! # # b b b
//! c c
//! ```

use std::ops::Range;

use crate::position::Ranker;

/// Visits, in runs of ranks, at least those parents of `rows` that are in `window`, and no
/// position that is not a parent. `rows` is padded with zeros to the board's height.
pub(super) fn for_each_parent(ranker: &Ranker, rows: &[u64], window: &Range<u64>, visit: impl Fn(Range<u64>)) {
    let (rank, mut top, mut ceiling) = (ranker.rank(rows), 0, ranker.cols());
    for run in rows.chunk_by(|upper, lower| upper == lower) {
        let notch = Notch { ranker, window, visit: &visit, floor: run[0], end: top + run.len() };
        notch.fill(top, ceiling, rank);
        (top, ceiling) = (notch.end, notch.floor);
    }
}

struct Notch<'a, Visit> {
    ranker: &'a Ranker,
    window: &'a Range<u64>,
    visit: &'a Visit,
    /// The length of its rows after the bite.
    floor: u64,
    /// The first row below it.
    end: usize,
}

impl<Visit: Fn(Range<u64>)> Notch<'_, Visit> {
    /// From the diagram of this `rank`, lengthens `row` up to `ceiling`, and the notch's lower
    /// rows in every way that fits under it.
    fn fill(&self, row: usize, ceiling: u64, rank: u64) {
        let height = self.ranker.rows() - row;
        let others = rank - self.ranker.below(height, self.floor);
        let with_length = |length| others.saturating_add(self.ranker.below(height, length));
        if height == 1 || self.floor == 0 {
            // Nothing below this row is fixed, so the ranks are consecutive.
            return (self.visit)(with_length(self.floor + 1)..with_length(ceiling + 1));
        }
        for length in self.floor + 1..=ceiling {
            let parent = with_length(length);
            if parent >= self.window.end {
                break;
            }
            (self.visit)(parent..parent + 1);
            if row + 1 < self.end && with_length(length + 1) > self.window.start {
                self.fill(row + 1, length, parent);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::position::{Board, Position};

    #[test]
    fn parents_are_exactly_the_positions_with_a_move_there() {
        let mut random = fastrand::Rng::with_seed(4);
        for (height, width) in [(1, 9), (2, 8), (3, 7), (5, 6), (6, 6)] {
            let ranker = Ranker::new(Board::new(height, width).unwrap()).unwrap();
            let (positions, mut rows) = (ranker.positions(), vec![0; height as usize]);
            let mut expected = vec![Vec::new(); positions as usize];
            for rank in 1..positions {
                ranker.unrank(rank, &mut rows);
                let position = Position::new(rows.clone()).unwrap();
                for bite in position.moves() {
                    expected[ranker.rank(position.after(bite).unwrap().rows()) as usize].push(rank);
                }
            }
            for rank in 1..positions {
                ranker.unrank(rank, &mut rows);
                let start = random.u64(..positions);
                for window in [0..positions, start..random.u64(start..=positions)] {
                    let found = RefCell::new(Vec::new());
                    for_each_parent(&ranker, &rows, &window, |parents| found.borrow_mut().extend(parents));
                    let (mut found, mut wanted) = (found.into_inner(), expected[rank as usize].clone());
                    found.sort_unstable();
                    found.retain(|parent| window.contains(parent));
                    wanted.retain(|parent| window.contains(parent));
                    assert_eq!(found, wanted, "{rows:?} in {window:?}");
                }
            }
        }
    }
}
