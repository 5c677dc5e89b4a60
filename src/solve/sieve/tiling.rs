//! Tiles, and the tasks that group them.
//!
//! A tile waits on those whose top rows have one cell less, so tiles of equal area form a
//! retrograde layer. A *task* is a stretch of tiles that differ only in their last top row. The
//! stretches are cut at the same lengths everywhere, so tasks wait on each other as tiles do.

use std::ops::Range;

use super::Plan;
use crate::position::Ranker;

/// Tasks are named by the rank of their first tile's top rows, which puts them in rank order.
pub(super) type TaskId = u64;

pub(super) struct Tiling<'a> {
    pub ranker: &'a Ranker,
    pub top_rows: usize,
    /// Where each stretch of the last top row starts, and where the last one ends.
    cuts: Vec<u64>,
}

pub(super) struct Task {
    pub id: TaskId,
    /// The top rows of the first tile.
    pub top: Vec<u64>,
    /// The lengths of the last top row, which are the widths of the tiles.
    pub widths: Range<u64>,
}

impl Task {
    /// The task of the next ranks, where the board has one.
    pub fn next_id(&self) -> TaskId {
        self.id + (self.widths.end - self.widths.start)
    }
}

impl<'a> Tiling<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let (ranker, top_rows) = (&plan.ranker, plan.top_rows);
        let start = |width| ranker.below(ranker.rows() - top_rows + 1, width);
        let (mut cuts, mut width) = (vec![0], 0);
        while width <= ranker.cols() {
            // Long boards step faster, so that the list of cuts stays short.
            width = (width + 1 + width / 1024).min(ranker.cols() + 1);
            if width > ranker.cols() || start(width) - start(cuts[cuts.len() - 1]) >= plan.task_positions {
                cuts.push(width);
            }
        }
        Self { ranker, top_rows, cuts }
    }

    /// The rows below the top rows.
    pub fn tile_rows(&self) -> usize {
        self.ranker.rows() - self.top_rows
    }

    pub fn tiles(&self) -> u64 {
        self.ranker.within(self.top_rows, self.ranker.cols())
    }

    pub fn tile_index(&self, top: &[u64]) -> u64 {
        self.ranker.rank_among(self.top_rows, top)
    }

    /// The longest that `row` can be under the rows above it.
    pub fn longest(&self, top: &[u64], row: usize) -> u64 {
        if row == 0 { self.ranker.cols() } else { top[row - 1] }
    }

    pub fn task(&self, id: TaskId) -> Task {
        let (mut top, last) = (vec![0; self.top_rows], self.top_rows - 1);
        self.ranker.unrank(id, &mut top);
        let end = self.cut_after(top[last]).min(self.longest(&top, last) + 1);
        Task { id, widths: top[last]..end, top }
    }

    /// The tasks that wait on `task`, each with the number of tasks that it waits on.
    pub fn successors(&self, task: &Task) -> Vec<(TaskId, usize)> {
        let (mut top, last) = (task.top.clone(), self.top_rows - 1);
        let grow = |row: usize| {
            let grown = if row == last { task.widths.end } else { top[row] + 1 };
            (grown <= self.longest(&top, row)).then(|| {
                top[row] = grown;
                let corners = (0..=last).filter(|&row| top[row] > top.get(row + 1).copied().unwrap_or(0)).count();
                let id = self.tile_index(&top);
                top[row] = task.top[row];
                (id, corners)
            })
        };
        (0..=last).filter_map(grow).collect()
    }

    /// The first task whose top rows but the last are those of task `id`, with `lead` more cells in
    /// the first. There is none if that passes the board, or if the first top row is also the last.
    pub fn first_task_ahead(&self, id: TaskId, lead: u64) -> Option<TaskId> {
        let mut top = vec![0; self.top_rows];
        self.ranker.unrank(id, &mut top);
        top.pop();
        *top.first_mut()? += lead;
        (top[0] <= self.ranker.cols()).then(|| self.tile_index(&top))
    }

    fn cut_after(&self, width: u64) -> u64 {
        self.cuts[self.cuts.partition_point(|&cut| cut <= width)]
    }
}
