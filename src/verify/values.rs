//! Checks of a depth or Grundy table by the definition of its values.
//!
//! A value follows from those of the position's children, so a table in which every position agrees
//! with its children is right, by induction on rank. Nothing here comes from the solvers.

use std::{
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use memmap2::MmapMut;

use super::stage;
use crate::{
    position::{Position, advance_diagram},
    run::{Result, Run, mapping},
    table::{
        RankedTable, Values,
        values::{self, BLOCK_RANKS},
    },
};

/// Blocks that a sample draws from. Each gives a random position and a random P-position.
const SAMPLE_BLOCKS: usize = 250;
/// A table this small is checked whole in the time that a sample takes.
const SMALL_TABLE: u64 = 50_000;

/// Checks the `values_digest`, and the values of a sample of positions, or with `full` of all,
/// against their moves. Returns how many positions were checked by the rules.
pub(super) fn check(table: &RankedTable, full: bool, run: &Run) -> Result<u64> {
    check_digest(table, run)?;
    let positions = table.ranker().positions();
    if full || positions <= SMALL_TABLE {
        check_all(table, run).map(|()| positions - 1)
    } else {
        check_sample(table, run)
    }
}

fn unpack(table: &RankedTable, block: usize) -> Result<Vec<u16>> {
    let (container, mut unpacked) = (table.container(), Vec::new());
    values::decode(container.payload(block)?, table.span(block), &mut unpacked)
        .map_err(|fault| container.damaged_block(block, fault))?;
    Ok(unpacked)
}

/// Also shows that every block unpacks, so that the table is as large as it claims.
fn check_digest(table: &RankedTable, run: &Run) -> Result<()> {
    let container = table.container();
    let found = stage(run, "checking the values digest", container.blocks(), |block| {
        let unpacked = unpack(table, block)?;
        if block == 0 && unpacked[0] != 0 {
            return Err(container.damaged("it gives the empty board a value"));
        }
        Ok(values::digest(container.key(block), &unpacked))
    })?;
    match container.totals().extra_digest {
        stated if stated == found => Ok(()),
        stated => {
            Err(container.damaged(format_args!("its values digest is {found:016x}, and its header says {stated:016x}")))
        }
    }
}

fn check_sample(table: &RankedTable, run: &Run) -> Result<u64> {
    let mut ranks = vec![1, table.ranker().positions() - 1];
    let mut p_ranks = Vec::new();
    for _ in 0..SAMPLE_BLOCKS {
        let block = fastrand::usize(..table.container().blocks());
        table.p_ranks(block, &mut p_ranks)?;
        ranks.push(fastrand::u64(table.span(block)).max(1));
        ranks.extend(fastrand::choice(&p_ranks));
    }
    ranks.sort_unstable();
    ranks.dedup();
    stage(run, "checking a sample of values", ranks.len(), |index| {
        let rank = ranks[index];
        let (mut cursor, mut judge) = (table.cursor(), Judge::new(table, rank));
        let mut children = Vec::new();
        judge.for_each_child(rank, |child| children.push(child));
        // In order of rank, each block is unpacked once.
        children.sort_unstable();
        for child in children {
            judge.children.push(cursor.value(child)? as u16);
        }
        judge.agrees(cursor.value(rank)? as u16).map(|()| 1)
    })
}

fn check_all(table: &RankedTable, run: &Run) -> Result<()> {
    let mut bytes = allocate(2 * table.ranker().positions() as usize, run)?;
    let all: &mut [u16] = bytemuck::cast_slice_mut(&mut bytes);
    let places: Vec<_> = all.chunks_mut(BLOCK_RANKS).map(Mutex::new).collect();
    let blocks = places.len();
    stage(run, "unpacking the values", blocks, |block| {
        places[block].lock().unwrap_or_else(PoisonError::into_inner).copy_from_slice(&unpack(table, block)?);
        Ok(0)
    })?;

    let check_span = |span: Range<u64>| {
        let (span, mut children) = (span.start.max(1)..span.end, Vec::new());
        let mut judge = Judge::new(table, span.start);
        for rank in span.clone() {
            children.clear();
            judge.for_each_child(rank, |child| children.push(all[child as usize]));
            std::mem::swap(&mut judge.children, &mut children);
            judge.agrees(all[rank as usize])?;
            advance_diagram(&mut judge.rows);
        }
        Ok(())
    };
    // The first fault in rank order is the wrong value itself; later ones may be its parents.
    let first_wrong = AtomicUsize::new(blocks);
    stage(run, "checking every value", blocks, |block| {
        if block < first_wrong.load(Relaxed) && Result::is_err(&check_span(table.span(block))) {
            first_wrong.fetch_min(block, Relaxed);
        }
        Ok(0)
    })?;
    let first_wrong = first_wrong.into_inner();
    if first_wrong < blocks { check_span(table.span(first_wrong)) } else { Ok(()) }
}

/// Room for every value: in memory if the budget has it to spare, and otherwise on disk.
fn allocate(bytes: usize, run: &Run) -> Result<MmapMut> {
    if bytes as u64 <= run.memory() / 2 {
        mapping::map_memory(bytes)
    } else {
        mapping::map_scratch_file(&std::env::temp_dir(), bytes)
    }
}

/// One position, and the values of its children.
struct Judge<'a> {
    table: &'a RankedTable,
    rows: Vec<u64>,
    children: Vec<u16>,
    seen: Vec<bool>,
}

impl<'a> Judge<'a> {
    fn new(table: &'a RankedTable, rank: u64) -> Self {
        let mut rows = vec![0; table.ranker().rows()];
        table.ranker().unrank(rank, &mut rows);
        Self { table, rows, children: Vec::new(), seen: Vec::new() }
    }

    /// Visits the rank after each move. A bite is the one below it, with one more row shortened.
    fn for_each_child(&self, rank: u64, mut visit: impl FnMut(u64)) {
        let ranker = self.table.ranker();
        for left in 0..self.rows[0] {
            let mut child = rank;
            for (height, &length) in (1..).zip(self.rows.iter().rev()).filter(|&(_, &length)| length > left) {
                child -= ranker.below(height, length) - ranker.below(height, left);
                if child > 0 {
                    visit(child);
                }
            }
        }
    }

    fn agrees(&mut self, stored: u16) -> Result<()> {
        let (container, children) = (self.table.container(), self.children.iter().map(|&value| usize::from(value)));
        let values = container.spec().values;
        let expected = if values == Values::Depth {
            let fastest_loss = children.clone().filter(|plies| plies % 2 == 0).min();
            fastest_loss.or_else(|| children.max()).map_or(0, |plies| plies + 1)
        } else {
            self.seen.clear();
            self.seen.resize(self.children.len() + 1, false);
            children.for_each(|value| self.seen[value.min(self.children.len())] = true);
            self.seen.iter().take_while(|&&seen| seen).count()
        };
        if expected == usize::from(stored) {
            return Ok(());
        }
        let position = Position::new(self.rows.clone())?.abbreviated();
        Err(container
            .damaged(format_args!("it gives {position} the {values} value {stored}, and its moves give {expected}")))
    }
}
