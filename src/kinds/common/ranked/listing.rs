//! Lists a table that is read by rank.
//!
//! Ranks are in lexicographic order, so a narrower board is a prefix of the table, and a board of
//! fewer rows is a scattered part of it in the same order.

use std::{ops::Range, sync::Arc};

use super::RankedTable;
use crate::{
    file::Values,
    kinds::common::{Fill, Filter},
    run::{Result, Run, pace::seconds_for},
    shape::{Ranker, Shape, advance_diagram},
    sweep::in_one_layer,
};

/// The most blocks that are sifted together, in some hundredths of a second.
const MOST_SIFTED_BLOCKS: u64 = 4096;
/// A worker is worth starting for so many of them.
const BLOCKS_A_WORKER: usize = 128;

/// The positions within `board`, which has rows ≤ columns and fits the table.
pub(crate) fn within(table: Arc<RankedTable>, board: Shape, filter: Filter, run: Run) -> Fill {
    let part = Part::new(&table, board);
    run.observer().begin("listing positions", part.end);
    if is_sifted(&table, filter) { p_positions(table, part, run) } else { scan(table, part, filter, run) }
}

/// What [`within`] takes to unpack its blocks.
pub(super) fn seconds_to_gather(table: &RankedTable, board: Shape, filter: Filter, run: &Run) -> Result<f64> {
    let part = Part::new(table, board);
    let seconds = seconds_for(part.blocks, |block| part.sift(table, block))?;
    Ok(seconds / if is_sifted(table, filter) { run.at_once(part.workers()) } else { 1.0 })
}

fn is_sifted(table: &RankedTable, filter: Filter) -> bool {
    filter == Filter::P && table.container().spec().values == Values::Outcome
}

/// Where a board lies in a table.
#[derive(Clone, Copy)]
struct Part {
    height: usize,
    /// Its ranks are below this, and in so many first blocks.
    end: u64,
    blocks: usize,
    /// So many blocks hold about as many of its positions as one block holds in all.
    blocks_a_round: usize,
}

impl Part {
    fn new(table: &RankedTable, board: Shape) -> Self {
        let height = board.rows() as usize;
        let end = table.ranker().within(table.ranker().rows(), board.cols());
        let blocks_a_round = (end / table.ranker().within(height, board.cols())).min(MOST_SIFTED_BLOCKS) as usize;
        Self { height, end, blocks: table.block_of(end - 1) + 1, blocks_a_round }
    }

    fn workers(self) -> usize {
        self.blocks_a_round.min(self.blocks).div_ceil(BLOCKS_A_WORKER)
    }

    /// Its P ranks in one block. That is not unpacked if its diagrams are all too tall.
    fn sift(self, table: &RankedTable, block: usize) -> Result<Vec<u64>> {
        let span = table.span(block);
        let mut top = TopRows::new(table.ranker(), self.height);
        let mut ranks = Vec::new();
        if top.next_diagram(table.ranker(), span.start) < span.end {
            table.p_ranks(block, &mut ranks)?;
            ranks.truncate(ranks.partition_point(|&rank| rank < self.end));
        }
        if self.height < table.ranker().rows() {
            ranks = top.keep_diagrams(table.ranker(), &ranks);
        }
        Ok(ranks)
    }
}

/// Sifts a round of blocks at a time. Where they yield little, that is most of the work, and every thread helps.
fn p_positions(table: Arc<RankedTable>, part: Part, run: Run) -> Fill {
    let mut top = TopRows::new(table.ranker(), part.height);
    let mut rounds = (0..part.blocks).step_by(part.blocks_a_round);
    let mut ranks = Vec::new().into_iter();
    let mut passed = 0;
    Box::new(move |batch| {
        while batch.has_room() {
            if let Some(rank) = ranks.next() {
                top.seek(table.ranker(), rank);
                batch.push(&top.rows, true, 0);
                continue;
            }
            let Some(first) = rounds.next() else { break };
            let blocks = part.blocks_a_round.min(part.blocks - first);
            let sift = |index, (): &mut ()| part.sift(&table, first + index);
            ranks = in_one_layer(&run, part.workers(), blocks, || Ok(()), sift)?.concat().into_iter();
            let end = table.span(first + blocks - 1).end.min(part.end);
            run.observer().advance(end - passed);
            passed = end;
        }
        Ok(())
    })
}

/// Looks at every position.
fn scan(table: Arc<RankedTable>, Part { height, end, .. }: Part, filter: Filter, run: Run) -> Fill {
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

/// Some top rows of the diagram at a rank that only rises. Near ranks share the first of them, which it keeps.
struct TopRows {
    rows: Vec<u64>,
    /// For each `i`, the ranks of the diagrams that share `rows[..i]`.
    sharing: Vec<Range<u64>>,
}

impl TopRows {
    fn new(ranker: &Ranker, count: usize) -> Self {
        let mut sharing = vec![0..0; count + 1];
        sharing[0] = 0..ranker.positions();
        Self { rows: vec![0; count], sharing }
    }

    #[inline]
    fn seek(&mut self, ranker: &Ranker, rank: u64) {
        let kept = self.sharing.iter().rposition(|ranks| rank < ranks.end).unwrap_or(0);
        for row in kept..self.rows.len() {
            let height = ranker.rows() - row;
            let first = self.sharing[row].start;
            let longest = if row == 0 { ranker.cols() } else { self.rows[row - 1] };
            let length = ranker.first_row(height, rank - first, longest);
            self.rows[row] = length;
            self.sharing[row + 1] = first + ranker.below(height, length)..first + ranker.within(height, length);
        }
    }

    /// The first rank from this one on whose diagram has no further rows.
    #[inline]
    fn next_diagram(&mut self, ranker: &Ranker, rank: u64) -> u64 {
        self.seek(ranker, rank);
        let sharing = &self.sharing[self.rows.len()];
        if rank == sharing.start { rank } else { sharing.end }
    }

    /// Those of the rising `ranks` whose diagrams have no further rows.
    fn keep_diagrams(&mut self, ranker: &Ranker, mut ranks: &[u64]) -> Vec<u64> {
        let mut kept = Vec::new();
        while let [rank, ref rest @ ..] = *ranks {
            let next = self.next_diagram(ranker, rank);
            kept.extend((next == rank).then_some(rank));
            ranks = if next == rank { rest } else { &rest[rest.partition_point(|&rank| rank < next)..] };
        }
        kept
    }
}
