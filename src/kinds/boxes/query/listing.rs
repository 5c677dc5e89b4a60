//! The positions of a box in bulk.

use std::{ops::Range, sync::Arc};

use super::table::BoxTable;
use crate::{
    kinds::common::{Fill, Filter, ranked::RankCursor},
    run::{Result, Run, pace::seconds_for},
    shape::{
        Position, Shape,
        boxes::{BoxRanker, Unranker},
    },
};

/// The positions within `shape`, which the table holds, as the table stores them.
pub(super) fn within(table: Arc<BoxTable>, shape: Shape, filter: Filter, run: Run) -> Result<Fill> {
    let mut search = Search::new(table.ranked().ranker(), shape, filter)?;
    let mut lengths = Vec::new();
    run.observer().begin("listing positions", search.ranks.end - 1);
    Ok(Box::new(move |batch| {
        let mut cursor = table.ranked().cursor();
        let first = search.ranks.start;
        search.visit(&mut cursor, |heights, is_p| {
            lengths.clear();
            lengths.extend(heights.iter().copied().map(u64::from));
            batch.push(&lengths, is_p, 0);
            batch.has_room()
        })?;
        run.observer().advance(search.ranks.start.min(search.ranks.end) - first.min(search.ranks.end));
        Ok(())
    }))
}

/// What [`within`] takes to find its P-positions.
pub(super) fn seconds_to_gather(table: &BoxTable, shape: Shape) -> Result<f64> {
    let table = table.ranked();
    let whole = Search::new(table.ranker(), shape, Filter::P)?;
    seconds_for(table.block_of(whole.ranks.end - 1) + 1, |block| {
        let ranks = table.span(block).start.max(1)..table.span(block).end.min(whole.ranks.end);
        let mut search = Search { ranks, full: whole.full.clone(), unranker: table.ranker().unranker(), ..whole };
        while !search.ranks.is_empty() && search.leap(table.ranker()) {}
        search.visit(&mut table.cursor(), |_, _| true)
    })
}

/// Goes through some ranks, for the positions within a box that pass a filter.
struct Search {
    ranks: Range<u64>,
    /// The heights of that box.
    full: Vec<u16>,
    filter: Filter,
    unranker: Unranker,
}

impl Search {
    fn new(ranker: &BoxRanker, shape: Shape, filter: Filter) -> Result<Self> {
        let full = ranker.turned(&Position::full(shape)?, shape);
        Ok(Self { ranks: 1..ranker.rank(&full) + 1, full, filter, unranker: ranker.unranker() })
    }

    /// If the next position is outside the box, passes over all that are so for the same reason, and says true.
    #[inline]
    fn leap(&mut self, ranker: &BoxRanker) -> bool {
        let heights = self.unranker.seek(ranker, self.ranks.start).0;
        let Some(column) = heights.iter().zip(&self.full).position(|(height, most)| height > most) else {
            return false;
        };
        self.ranks.start = ranker.starting_with(&heights[..column]).end;
        true
    }

    /// Visits the heights of each, and whether it is P, until `visit` says false.
    fn visit(
        &mut self,
        cursor: &mut RankCursor<'_, BoxRanker>,
        mut visit: impl FnMut(&[u16], bool) -> bool,
    ) -> Result<()> {
        let ranker = cursor.table().ranker();
        while !self.ranks.is_empty() {
            let rank = self.ranks.start;
            if self.filter == Filter::P {
                self.ranks.start = cursor.skip_n(rank)?;
                if self.ranks.start > rank {
                    continue;
                }
            }
            if self.leap(ranker) {
                continue;
            }
            let heights = self.unranker.seek(ranker, rank).0;
            self.ranks.start += 1;
            let is_p = self.filter == Filter::P || cursor.is_p(rank)?;
            if self.filter.keeps(is_p, 0) && !visit(heights, is_p) {
                break;
            }
        }
        Ok(())
    }
}
