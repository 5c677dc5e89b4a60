//! Checks of a depth or Grundy table by the definition of its values.
//!
//! A value follows from those of the position's children, so a table in which every position agrees
//! with its children is right, by induction on rank. Nothing here comes from the solvers: it shares with them
//! only the ranks, and the format of a block.

use std::{
    hint::black_box,
    ops::Range,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use memmap2::MmapMut;

use crate::{
    file::Values,
    kinds::common::{
        checks::stage,
        ranked::{RankedTable, codec::BLOCK_RANKS},
    },
    run::{Estimate, Result, Run, lock, mapping, pace::seconds_for, temporary_folder},
    shape::{Position, Ranker, advance_diagram},
};

/// Blocks that a sample draws from. Each gives a random position and a random P-position.
const SAMPLE_BLOCKS: usize = 250;
/// A table this small is checked whole in the time that a sample takes.
const SMALL_TABLE: u64 = 50_000;

/// An estimate of the full check times runs of so many ranks.
const TIMED_RANKS: u64 = 1024;
/// Looking up a move's value, and using it, adds about so much to finding its rank.
const WITH_VALUES: f64 = 1.5;

/// Checks the `values_digest`, and the values of a sample of positions, or with `full` of all,
/// against their moves. Returns how many positions were checked by the rules.
pub(super) fn check(table: &RankedTable, full: bool, run: &Run) -> Result<u64> {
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
    // Finding a move's rank is most of the work, so a sample need not hold the values that it would look up.
    let visit_moves = |run: usize| {
        let mut moves = Moves::at(ranker, (run as u64 * TIMED_RANKS).max(1));
        while moves.rank < ranker.positions().min((run as u64 + 1) * TIMED_RANKS) {
            moves.for_each_child(|child| _ = black_box(child));
            moves.advance();
        }
        Ok(())
    };
    let runs = ranker.positions().div_ceil(TIMED_RANKS) as usize;
    let seconds = WITH_VALUES * seconds_for(runs, visit_moves)? / run.at_once(blocks);
    let bytes = all_bytes(table);
    let memory = if fits_memory(bytes, run) { bytes } else { 0 };
    Ok(Estimate::new(seconds, memory, bytes - memory).within_folder("the full check", &temporary_folder(), run))
}

fn unpack(table: &RankedTable, block: usize) -> Result<Vec<u16>> {
    let mut unpacked = Vec::new();
    table.values(block, &mut unpacked)?;
    Ok(unpacked)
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
    let mut moves = Moves::at(table.ranker(), rank);
    let mut children = Vec::new();
    moves.for_each_child(|child| children.push(child));
    // In order of rank, each block is unpacked once.
    children.sort_unstable();
    let values = children.into_iter().map(|child| cursor.value(child)).collect::<Result<Vec<_>>>()?;
    let expected = match table.container().spec().values {
        Values::Depth => values.into_iter().map(merit).min().map_or(0, |best| u32::from(plies(best)) + 1),
        _ => least_missing(values),
    };
    require_equal(table, &moves, cursor.value(rank)?, expected)
}

fn check_all(table: &RankedTable, run: &Run) -> Result<()> {
    let mut bytes = allocate(all_bytes(table), run)?;
    let all: &mut [u16] = bytemuck::cast_slice_mut(&mut bytes);
    let places: Vec<_> = all.chunks_mut(BLOCK_RANKS).map(Mutex::new).collect();
    let blocks = places.len();
    let has_depths = table.container().spec().values == Values::Depth;
    let check_span = if has_depths { check_depths } else { check_grundy_values };
    stage(run, "unpacking the values", blocks, |block| {
        let mut unpacked = unpack(table, block)?;
        if has_depths {
            for value in &mut unpacked {
                *value = merit(*value);
            }
        }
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
    if first_wrong < blocks { check_span(table, all, table.span(first_wrong)) } else { Ok(()) }
}

/// Checks the ranks of `span` against the `merits` of all the depths up to its end.
fn check_depths(table: &RankedTable, merits: &[u16], span: Range<u64>) -> Result<()> {
    let mut moves = Moves::at(table.ranker(), span.start.max(1));
    while moves.rank < span.end {
        let mut best = u16::MAX;
        moves.for_each_child(|child| best = best.min(merits[child as usize]));
        // The poison alone has no move.
        let expected = if moves.rank == 1 { 0 } else { u32::from(plies(best)) + 1 };
        require_equal(table, &moves, plies(merits[moves.rank as usize]), expected)?;
        moves.advance();
    }
    Ok(())
}

/// Checks the ranks of `span` against `all` the Grundy values up to its end.
fn check_grundy_values(table: &RankedTable, all: &[u16], span: Range<u64>) -> Result<()> {
    let mut moves = Moves::at(table.ranker(), span.start.max(1));
    let mut seen = [false; 1 << u16::BITS];
    while moves.rank < span.end {
        let stored = all[moves.rank as usize];
        // Greater values do not matter, unless the stored one is wrong.
        seen[..=stored.into()].fill(false);
        moves.for_each_child(|child| seen[usize::from(all[child as usize])] = true);
        if seen[usize::from(stored)] || bytemuck::cast_slice(&seen[..stored.into()]).contains(&0u8) {
            let mut values = Vec::new();
            moves.for_each_child(|child| values.push(all[child as usize]));
            require_equal(table, &moves, stored, least_missing(values))?;
        }
        moves.advance();
    }
    Ok(())
}

/// Of a move to a position of so many `plies`. Lower is better: the even depths rising, and then the odd ones falling.
#[inline]
fn merit(plies: u16) -> u16 {
    if plies.is_multiple_of(2) { plies / 2 } else { u16::MAX - plies / 2 }
}

/// The depth that has this `merit`.
#[inline]
fn plies(merit: u16) -> u16 {
    if merit <= u16::MAX / 2 { 2 * merit } else { 2 * (u16::MAX - merit) + 1 }
}

/// The Grundy value of a position whose children have these `values`.
fn least_missing(mut values: Vec<u16>) -> u32 {
    values.sort_unstable();
    values.into_iter().fold(0, |missing, value| missing + u32::from(missing == value.into()))
}

#[inline]
fn require_equal(table: &RankedTable, moves: &Moves, stored: u16, expected: u32) -> Result<()> {
    if expected == stored.into() {
        return Ok(());
    }
    let position = Position::new(moves.rows.clone())?.abbreviated();
    let values = table.container().spec().values;
    let fault = format!("it gives {position} the {values} value {stored}, and its moves give {expected}");
    Err(table.container().damaged(fault))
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

/// The moves of one position after another.
struct Moves {
    rank: u64,
    rows: Vec<u64>,
    /// From the bottom row up, what each length of it adds to a rank.
    terms: Vec<Vec<u64>>,
    /// For each column, the rank after the latest bite in it.
    children: Vec<u64>,
}

impl Moves {
    fn at(ranker: &Ranker, rank: u64) -> Self {
        let mut rows = vec![0; ranker.rows()];
        ranker.unrank(rank, &mut rows);
        let terms_of = |height| Vec::from_iter((0..=ranker.cols()).map(|length| ranker.below(height, length)));
        let terms = (1..=ranker.rows()).map(terms_of).collect();
        Self { rank, rows, terms, children: vec![0; ranker.cols() as usize] }
    }

    fn advance(&mut self) {
        self.rank += 1;
        advance_diagram(&mut self.rows);
    }

    /// Visits the rank after each move. A bite is the one below it, with one more row shortened.
    #[inline(always)]
    fn for_each_child(&mut self, mut visit: impl FnMut(u64)) {
        self.children[..self.rows[0] as usize].fill(self.rank);
        for ((row, &length), terms) in self.rows.iter().enumerate().rev().zip(&self.terms) {
            let own_term = terms[length as usize];
            // The poison is not eaten.
            let columns = usize::from(row == 0)..length as usize;
            for (child, &term) in self.children[columns.clone()].iter_mut().zip(&terms[columns]) {
                *child -= own_term - term;
                visit(*child);
            }
        }
    }
}
