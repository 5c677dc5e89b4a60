//! Checks of a depth or Grundy table by the definition of its values.
//!
//! A value follows from those of the position's children, so a table in which every position agrees
//! with its children is right, by induction on rank. Nothing here comes from the solvers: it shares with them
//! only the ranks, and the format of a block.

use std::{
    ops::Range,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use memmap2::MmapMut;

use super::codec::{self, BLOCK_RANKS};
use crate::{
    file::Values,
    kinds::common::{checks::stage, ranked::RankedTable},
    run::{
        Estimate, Result, Run, lock, mapping,
        pace::{seconds_for, timed},
        temporary_folder,
    },
    shape::{Position, advance_diagram},
};

/// Blocks that a sample draws from. Each gives a random position and a random P-position.
const SAMPLE_BLOCKS: usize = 250;
/// A table this small is checked whole in the time that a sample takes.
const SMALL_TABLE: u64 = 50_000;

/// An estimate of the full check times the last of so many blocks.
const TIMED_BLOCKS: usize = 16;

/// Checks the `values_digest`, and the values of a sample of positions, or with `full` of all,
/// against their moves. Returns how many positions were checked by the rules.
pub(super) fn check(table: &RankedTable, full: bool, run: &Run) -> Result<u64> {
    check_digest(table, run)?;
    let positions = table.ranker().positions();
    if full || positions <= SMALL_TABLE {
        check_all(table, run)?;
        return Ok(positions - 1);
    }
    check_sample(table, run)
}

pub(super) fn estimate(table: &RankedTable, full: bool, run: &Run) -> Result<Estimate> {
    let ranker = table.ranker();
    let blocks = table.container().blocks();
    if !full && ranker.positions() > SMALL_TABLE {
        let ranks = draw(table)?;
        let seconds = seconds_for(ranks.len(), |index| check_rank(table, ranks[index]))?;
        return Ok(Estimate::new(seconds / run.at_once(ranks.len()), 0, 0));
    }
    let first = (0..blocks.min(TIMED_BLOCKS)).map(|block| unpack(table, block)).collect::<Result<Vec<_>>>()?;
    let span = table.span(first.len() - 1);
    let first = first.concat();
    let (seconds, moves) = timed(|| check_span(table, &first, span))?;
    // A position has a move for each of its cells, which on average are half of the board's.
    let all_moves = ranker.positions() as f64 * ranker.rows() as f64 * ranker.cols() as f64 / 2.0;
    let seconds = seconds * all_moves / moves.max(1) as f64 / run.at_once(blocks);
    let bytes = all_bytes(table);
    let memory = if fits_memory(bytes, run) { bytes } else { 0 };
    Ok(Estimate::new(seconds, memory, bytes - memory).within_folder("the full check", &temporary_folder(), run))
}

fn unpack(table: &RankedTable, block: usize) -> Result<Vec<u16>> {
    let mut unpacked = Vec::new();
    table.values(block, &mut unpacked)?;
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
        Ok(codec::digest(container.key(block), &unpacked))
    })?;
    match container.totals().extra_digest {
        stated if stated == found => Ok(()),
        stated => {
            Err(container.damaged(format_args!("its values digest is {found:016x}, and its header says {stated:016x}")))
        }
    }
}

fn check_sample(table: &RankedTable, run: &Run) -> Result<u64> {
    let ranks = draw(table)?;
    stage(run, "checking a sample of values", ranks.len(), |index| check_rank(table, ranks[index]).map(|()| 1))
}

fn draw(table: &RankedTable) -> Result<Vec<u64>> {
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
    Ok(ranks)
}

fn check_rank(table: &RankedTable, rank: u64) -> Result<()> {
    let mut cursor = table.cursor();
    let mut judge = Judge::new(table, rank);
    let mut children = Vec::new();
    judge.for_each_child(rank, |child| children.push(child));
    // In order of rank, each block is unpacked once.
    children.sort_unstable();
    for child in children {
        judge.children.push(cursor.value(child)?);
    }
    judge.agrees(cursor.value(rank)?)
}

fn check_all(table: &RankedTable, run: &Run) -> Result<()> {
    let mut bytes = allocate(all_bytes(table), run)?;
    let all: &mut [u16] = bytemuck::cast_slice_mut(&mut bytes);
    let places: Vec<_> = all.chunks_mut(BLOCK_RANKS).map(Mutex::new).collect();
    let blocks = places.len();
    stage(run, "unpacking the values", blocks, |block| {
        let unpacked = unpack(table, block)?;
        lock(&places[block]).copy_from_slice(&unpacked);
        Ok(0)
    })?;

    // The first fault in rank order is the wrong value itself; later ones may be its parents.
    let first_wrong = AtomicUsize::new(blocks);
    stage(run, "checking every value", blocks, |block| {
        if block < first_wrong.load(Relaxed) && check_span(table, all, table.span(block)).is_err() {
            first_wrong.fetch_min(block, Relaxed);
        }
        Ok(0)
    })?;
    let first_wrong = first_wrong.into_inner();
    if first_wrong < blocks { check_span(table, all, table.span(first_wrong)).map(drop) } else { Ok(()) }
}

/// Checks the ranks of `span` against `all` the values up to its end. Returns how many moves they have.
fn check_span(table: &RankedTable, all: &[u16], span: Range<u64>) -> Result<usize> {
    let span = span.start.max(1)..span.end;
    let mut children = Vec::new();
    let mut moves = 0;
    let mut judge = Judge::new(table, span.start);
    for rank in span {
        children.clear();
        judge.for_each_child(rank, |child| children.push(all[child as usize]));
        moves += children.len();
        std::mem::swap(&mut judge.children, &mut children);
        judge.agrees(all[rank as usize])?;
        advance_diagram(&mut judge.rows);
    }
    Ok(moves)
}

fn all_bytes(table: &RankedTable) -> u64 {
    table.ranker().positions().saturating_mul(2)
}

fn fits_memory(bytes: u64, run: &Run) -> bool {
    bytes <= run.memory() / 2
}

/// Room for every value: in memory if the budget has it to spare, and otherwise on disk.
fn allocate(bytes: u64, run: &Run) -> Result<MmapMut> {
    if fits_memory(bytes, run) {
        mapping::map_memory(bytes as usize)
    } else {
        let folder = temporary_folder();
        run.require_memory_for_files("the full check", &folder, 0, bytes)?;
        mapping::map_scratch_file(&folder, bytes as usize)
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
        let container = self.table.container();
        let children = self.children.iter().map(|&value| usize::from(value));
        let values = container.spec().values;
        let expected = if values == Values::Depth {
            let fastest_loss = children.clone().filter(|plies| plies % 2 == 0).min();
            fastest_loss.or_else(|| children.max()).map_or(0, |plies| plies + 1)
        } else {
            self.seen.clear();
            self.seen.resize(self.children.len() + 1, false);
            for value in children {
                self.seen[value.min(self.children.len())] = true;
            }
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
