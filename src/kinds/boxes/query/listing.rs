//! The positions of a box in bulk.

use std::sync::Arc;

use super::table::BoxTable;
use crate::{
    kinds::common::{Fill, Filter},
    run::{Result, Run},
    shape::{Position, Shape},
};

/// The positions within `shape`, which the table holds, as the table stores them.
pub(super) fn within(table: Arc<BoxTable>, shape: Shape, filter: Filter, run: Run) -> Result<Fill> {
    let ranker = table.ranked().ranker();
    let full = ranker.turned(&Position::full(shape)?, shape);
    let end = ranker.rank(&full) + 1;
    let mut unranker = ranker.unranker();
    let mut rank = 1;
    let mut lengths = Vec::new();
    run.observer().begin("listing positions", end - 1);
    Ok(Box::new(move |batch| {
        let ranker = table.ranked().ranker();
        let mut cursor = table.ranked().cursor();
        let first = rank;
        while batch.has_room() && rank < end {
            let next = if filter == Filter::P { cursor.skip_n(rank)? } else { rank };
            if next > rank {
                rank = next.min(end);
                continue;
            }
            let heights = unranker.seek(ranker, rank).0;
            if let Some(column) = heights.iter().zip(&full).position(|(height, most)| height > most) {
                rank = ranker.starting_with(&heights[..column]).end.min(end);
                continue;
            }
            let is_p = filter == Filter::P || cursor.is_p(rank)?;
            if filter.keeps(is_p, 0) {
                lengths.clear();
                lengths.extend(heights.iter().copied().map(u64::from));
                batch.push(&lengths, is_p, 0);
            }
            rank += 1;
        }
        run.observer().advance(rank - first);
        Ok(())
    }))
}
