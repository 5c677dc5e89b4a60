//! Lists a table that is read by rank.
//!
//! Ranks are in lexicographic order, so a narrower board is a prefix of the table, and a board of
//! fewer rows is a scattered part of it in the same order.

use std::{ops::Range, sync::Arc};

use super::RankedTable;
use crate::{
    file::Values,
    kinds::common::{Fill, Filter},
    run::Run,
    shape::{Ranker, Shape, advance_diagram},
};

/// The positions within `board`, which has rows ≤ columns and fits the table.
pub(crate) fn within(table: Arc<RankedTable>, board: Shape, filter: Filter, run: Run) -> Fill {
    let height = board.rows() as usize;
    let end = table.ranker().within(table.ranker().rows(), board.cols());
    run.observer().begin("listing positions", end);
    match (filter, table.container().spec().values) {
        (Filter::P, Values::Outcome) => p_positions(table, height, end, run),
        _ => scan(table, height, end, filter, run),
    }
}

/// Leaps from one P rank to the next, up to the rank `end`. It unpacks no block whose diagrams are all taller than `height`.
fn p_positions(table: Arc<RankedTable>, height: usize, end: u64, run: Run) -> Fill {
    let mut diagram = Diagram::new(table.ranker());
    let mut blocks = 0..=table.block_of(end - 1);
    let mut ranks = Vec::new();
    let mut next = 0;
    Box::new(move |batch| {
        while batch.has_room() {
            if let Some(&rank) = ranks.get(next).filter(|&&rank| rank < end) {
                diagram.seek(table.ranker(), rank);
                if diagram.has_height(height) {
                    batch.push(&diagram.rows[..height], true, 0);
                    next += 1;
                } else {
                    let worth_a_look = diagram.first_rank_of_height(height);
                    next += ranks[next..].partition_point(|&rank| rank < worth_a_look);
                }
                continue;
            }
            let Some(block) = blocks.next() else { break };
            run.check_cancelled()?;
            let span = table.span(block).start..table.span(block).end.min(end);
            run.observer().advance(span.end - if block == 0 { 0 } else { span.start });
            diagram.seek(table.ranker(), span.start);
            if diagram.first_rank_of_height(height) < span.end {
                table.p_ranks(block, &mut ranks)?;
                next = 0;
            }
        }
        Ok(())
    })
}

/// Looks at every position, up to the rank `end`.
fn scan(table: Arc<RankedTable>, height: usize, end: u64, filter: Filter, run: Run) -> Fill {
    let has_values = table.container().spec().values != Values::Outcome;
    let mut rows = vec![0; height];
    let mut rank = 1;
    advance_diagram(&mut rows);
    // The block that is unpacked, as its values or as the P ranks that are still ahead, falling.
    let mut span = 0..0;
    let mut values = Vec::new();
    let mut p_ranks = Vec::new();
    Box::new(move |batch| {
        while batch.has_room() && rank < end {
            if rank >= span.end {
                run.check_cancelled()?;
                let block = table.block_of(rank);
                run.observer().advance(table.span(block).end - span.end);
                span = table.span(block);
                if has_values { table.values(block, &mut values) } else { table.p_ranks(block, &mut p_ranks) }?;
                p_ranks.reverse();
            }
            while p_ranks.pop_if(|p_rank| *p_rank < rank).is_some() {}
            let value = if has_values { values[(rank - span.start) as usize] } else { 0 };
            let is_p = if has_values { table.value_is_p(value) } else { p_ranks.last() == Some(&rank) };
            if filter.keeps(is_p, value.into()) {
                batch.push(&rows, is_p, value.into());
            }
            advance_diagram(&mut rows);
            rank = if height == table.ranker().rows() { rank + 1 } else { table.ranker().rank(&rows) };
        }
        Ok(())
    })
}

/// The diagram at a rank that only rises. Near ranks share their top rows, which it keeps.
struct Diagram {
    rows: Vec<u64>,
    /// For each `i`, the ranks of the diagrams that share `rows[..i]`.
    sharing: Vec<Range<u64>>,
}

impl Diagram {
    fn new(ranker: &Ranker) -> Self {
        let mut sharing = vec![0..0; ranker.rows() + 1];
        sharing[0] = 0..ranker.positions();
        Self { rows: vec![0; ranker.rows()], sharing }
    }

    #[inline]
    fn seek(&mut self, ranker: &Ranker, rank: u64) {
        let height = self.rows.len();
        let kept = self.sharing.iter().rposition(|ranks| rank < ranks.end).unwrap_or(0);
        ranker.unrank(rank - self.sharing[kept].start, &mut self.rows[kept..]);
        for row in kept..height {
            let rank_with = |length| self.sharing[row].start + ranker.below(height - row, length);
            self.sharing[row + 1] = rank_with(self.rows[row])..rank_with(self.rows[row] + 1);
        }
    }

    #[inline]
    fn has_height(&self, most: usize) -> bool {
        self.rows.get(most).is_none_or(|&length| length == 0)
    }

    /// The first rank from here on whose diagram has at most this many rows.
    fn first_rank_of_height(&self, most: usize) -> u64 {
        if self.has_height(most) { self.sharing[most].start } else { self.sharing[most].end }
    }
}
