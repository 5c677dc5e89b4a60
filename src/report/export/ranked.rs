//! Walks a table that is read by rank.
//!
//! Ranks are in lexicographic order, so a narrower board is a prefix of the table, and a board of
//! fewer rows is a scattered part of it in the same order.

use super::{Filter, batch::Batcher};
use crate::{
    position::{Board, Ranker, advance_diagram},
    run::Result,
    table::{RankedTable, Values},
};

/// Ranks between two reports of progress.
const REPORT_RANKS: u64 = 1 << 20;

/// The positions within `board`, which has rows ≤ columns and fits the table.
pub(super) fn within(table: &RankedTable, board: Board, filter: Filter, out: &mut Batcher<'_>) -> Result<()> {
    let (height, end) = (board.rows() as usize, table.ranker().within(table.ranker().rows(), board.cols()));
    out.run.observer().begin("exporting", end);
    match (filter, table.container().spec().values) {
        (Filter::P, Values::Outcome) => p_positions(table, height, end, out),
        _ => scan(table, height, end, filter, out),
    }
}

/// Leaps from one P rank to the next.
fn p_positions(table: &RankedTable, height: usize, end: u64, out: &mut Batcher<'_>) -> Result<()> {
    let (mut diagram, mut ranks) = (Diagram::new(table.ranker()), Vec::new());
    for block in 0..=table.block_of(end - 1) {
        out.run.check_cancelled()?;
        let span = table.span(block).start..table.span(block).end.min(end);
        diagram.seek(span.start);
        if diagram.first_rank_of_height(height) < span.end {
            table.p_ranks(block, &mut ranks)?;
            for &rank in ranks.iter().take_while(|&&rank| rank < end) {
                diagram.seek(rank);
                if diagram.has_height(height) {
                    out.push(&diagram.rows[..height], true, 0)?;
                }
            }
        }
        out.run.observer().advance(span.end - span.start);
    }
    Ok(())
}

/// Looks at every position.
fn scan(table: &RankedTable, height: usize, end: u64, filter: Filter, out: &mut Batcher<'_>) -> Result<()> {
    let (ranker, has_values) = (table.ranker(), table.container().spec().values != Values::Outcome);
    let (mut cursor, mut rows) = (table.cursor(), vec![0; height]);
    let (mut rank, mut reported, mut no_p_before) = (0, 0, 0);
    loop {
        advance_diagram(&mut rows);
        rank = if height == ranker.rows() { rank + 1 } else { ranker.rank(&rows) };
        if rank >= end {
            return Ok(());
        }
        let value = if has_values { cursor.value(rank)? } else { 0 };
        if !has_values && rank >= no_p_before {
            no_p_before = cursor.skip_n(rank)?;
        }
        let is_p = if has_values { table.value_is_p(value) } else { rank == no_p_before };
        if filter.keeps(is_p, value) {
            out.push(&rows, is_p, value)?;
        }
        if rank - reported >= REPORT_RANKS {
            out.run.check_cancelled()?;
            out.run.observer().advance(rank - reported);
            reported = rank;
        }
    }
}

/// The diagram at a rank that only rises. Near ranks share their top rows, which it keeps.
struct Diagram<'a> {
    ranker: &'a Ranker,
    rows: Vec<u64>,
    /// For each `i`, the ranks of the diagrams that share `rows[..i]`.
    sharing: Vec<std::ops::Range<u64>>,
}

impl<'a> Diagram<'a> {
    fn new(ranker: &'a Ranker) -> Self {
        let mut sharing = vec![0..0; ranker.rows() + 1];
        sharing[0] = 0..ranker.positions();
        Self { ranker, rows: vec![0; ranker.rows()], sharing }
    }

    #[inline]
    fn seek(&mut self, rank: u64) {
        let height = self.rows.len();
        let kept = self.sharing.iter().rposition(|ranks| rank < ranks.end).unwrap_or(0);
        self.ranker.unrank(rank - self.sharing[kept].start, &mut self.rows[kept..]);
        for row in kept..height {
            let rank_with = |length| self.sharing[row].start + self.ranker.below(height - row, length);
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
