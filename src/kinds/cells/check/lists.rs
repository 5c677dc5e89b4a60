//! A table's positions by their sides: for each row side, a list of *entries*.
//!
//! An entry is the number of a column side, and a value in its low bits. A table of outcomes has entries for its
//! P-positions only, with the value 0.

use std::{
    hint::select_unpredictable,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use super::plan::CheckPlan;
use crate::{
    kinds::{cells::query::CellTable, common::checks::stage},
    run::{
        Error, Result, Run,
        mapping::{map_memory, map_scratch_file},
        temporary_folder,
    },
    shape::{Head, Position},
    sweep::{Workers, in_layers},
};

/// No table has a greater value than fits these.
pub(super) const VALUE_BITS: u32 = 7;
/// The blocks that are read at a time, for each worker.
const BLOCKS_A_WORKER: usize = 8;
/// So many lists are searched in step, so that their cache misses overlap.
const SEARCHES: usize = 16;

pub(super) struct Lists {
    /// The entries of each list in turn, rising.
    bytes: MmapMut,
    /// By row side, with one more for the end.
    starts: Vec<usize>,
}

/// Visits each head that has entries in a `block`, with those. Their numbers are the places of their legs in the head.
fn for_each_head(
    table: &CellTable,
    plan: &CheckPlan,
    block: usize,
    mut visit: impl FnMut(&Head, &[u64]) -> Result<()>,
) -> Result<()> {
    let table = table.ranked();
    let mut ranks = Vec::new();
    let mut values = Vec::new();
    if plan.is_grundy {
        table.values(block, &mut values)?;
        values.drain(..usize::from(block == 0));
        if values.iter().any(|value| value >> VALUE_BITS > 0) {
            return Err(table.container().damaged_block(block, "has a value that no position of it can have"));
        }
        ranks.extend(table.span(block).skip(usize::from(block == 0)));
    } else {
        table.p_ranks(block, &mut ranks)?;
        values.resize(ranks.len(), 0);
    }
    let mut done = 0;
    while let Some(&first) = ranks.get(done) {
        let head = table.ranker().head(first);
        let start = done;
        while let Some(rank) = ranks.get_mut(done).filter(|rank| **rank < head.ranks.end) {
            *rank = (*rank - head.ranks.start) << VALUE_BITS | u64::from(values[done]);
            done += 1;
        }
        visit(&head, &ranks[start..done])?;
    }
    Ok(())
}

/// Gives `take` each part of a list, in the order of the table: its row side, and its entries.
fn for_each_part(
    table: &CellTable,
    plan: &CheckPlan,
    run: &Run,
    mut take: impl FnMut(usize, &[u32]) + Send,
) -> Result<()> {
    let blocks = table.ranked().container().blocks();
    let read_block = |block: usize, (): &mut ()| {
        let mut parts = Vec::new();
        let mut entries = Vec::new();
        for_each_head(table, plan, block, |head, own| {
            if let Some(columns) = plan.columns.of(head.side, head.leg_cells) {
                let start = entries.len();
                entries.extend(own.iter().map(|&entry| ((columns.start as u32) << VALUE_BITS) + entry as u32));
                parts.push((plan.rows.number(table.ranked().ranker(), head.arm()), start..entries.len()));
            }
            Ok(())
        })?;
        run.observer().advance(1);
        Ok((parts, entries))
    };
    let together = BLOCKS_A_WORKER * plan.workers;
    let mut firsts = (0..blocks).step_by(together);
    let next_blocks = |workers: &Workers<'_, ()>| {
        firsts.next().map(|first| workers.solve(first..blocks.min(first + together), read_block)).transpose()
    };
    in_layers(
        run,
        plan.workers,
        || Ok(()),
        next_blocks,
        |read| {
            for (parts, entries) in read {
                for (row, part) in parts {
                    take(row, &entries[part]);
                }
            }
            Ok(())
        },
    )
}

/// Which is the first of up to [`SEARCHES`] entries that its rising list lacks.
fn first_missing<'a>(wanted: impl Iterator<Item = (&'a [u32], u32)>) -> Option<usize> {
    let mut searches = [(&[][..], 0); SEARCHES];
    let count = searches.iter_mut().zip(wanted).map(|(search, wanted)| *search = wanted).count();
    let searches = &mut searches[..count];
    while searches.iter().any(|(list, _)| list.len() > 1) {
        for (list, entry) in searches.iter_mut().filter(|(list, _)| !list.is_empty()) {
            let half = list.len() / 2;
            let start = select_unpredictable(list[half] <= *entry, half, 0);
            *list = &list[start..][..list.len() - half];
        }
    }
    searches.iter().position(|(list, entry)| list.first() != Some(entry))
}

impl Lists {
    /// Reads the table twice: to size the lists, and to fill them.
    pub fn read(table: &CellTable, plan: &CheckPlan, run: &Run) -> Result<Self> {
        if plan.columns.count() >> (u32::BITS - VALUE_BITS) > 0 {
            return Err(Error::limit(format!("{} has too many sides to number in 32 bits", plan.shape)));
        }
        run.observer().begin("reading the table", 2 * table.ranked().container().blocks() as u64);
        let mut starts = vec![0; plan.rows.count() + 1];
        for_each_part(table, plan, run, |row, part| starts[row + 1] += part.len())?;
        for row in 0..plan.rows.count() {
            starts[row + 1] += starts[row];
        }

        let length = 4 * starts[plan.rows.count()].max(1);
        let mut bytes = if plan.has_room_for(length as u64, run) {
            map_memory(length)?
        } else {
            run.require_memory_for_files(plan.job(), &temporary_folder(), plan.working_bytes, length as u64)?;
            map_scratch_file(&temporary_folder(), length)?
        };
        let entries: &mut [u32] = cast_slice_mut(&mut bytes);
        let mut ends = starts.clone();
        for_each_part(table, plan, run, |row, part| {
            // A file that changes between the two readings is caught below.
            if let Some(room) = entries.get_mut(ends[row]..ends[row] + part.len()) {
                room.copy_from_slice(part);
            }
            ends[row] += part.len();
        })?;
        if !ends.iter().zip(&starts[1..]).all(|(end, next)| end == next) {
            return Err(table.ranked().container().damaged("it changed while it was being checked"));
        }
        Ok(Self { bytes, starts })
    }

    #[inline]
    pub fn of(&self, row: usize) -> &[u32] {
        &cast_slice(&self.bytes)[self.starts[row]..self.starts[row + 1]]
    }

    /// Checks that each entry whose column side is the larger has its transpose among the entries. If just as many have the
    /// larger row side, then every position has the value of its transpose.
    pub fn compare_transposes(&self, table: &CellTable, plan: &CheckPlan, run: &Run) -> Result<()> {
        let ranked = table.ranked();
        let wide = AtomicU64::new(0);
        let tall = stage(run, "comparing transposes", ranked.container().blocks(), |block| {
            let mut own_wide = 0;
            let mut own_tall = 0;
            for_each_head(table, plan, block, |head, entries| {
                if head.arm_cells >= head.leg_cells {
                    own_wide += if head.arm_cells > head.leg_cells { entries.len() as u64 } else { 0 };
                    return Ok(());
                }
                own_tall += entries.len() as u64;
                let column = plan.columns.number(ranked.ranker(), head.arm());
                let first_column = plan.columns.up_to(head.side, 0).start;
                let rows = plan.rows.of(head.side, head.leg_cells).unwrap_or_default();
                let transpose = |&entry: &u64| {
                    let list = self.of(rows.start + (entry >> VALUE_BITS) as usize);
                    // A list of Grundy values has every column side in turn.
                    let list = if plan.is_grundy { &list[column - first_column..][..1] } else { list };
                    (list, ((column as u32) << VALUE_BITS) | (entry as u32 % (1 << VALUE_BITS)))
                };
                let Some(entry) = entries
                    .chunks(SEARCHES)
                    .find_map(|entries| first_missing(entries.iter().map(transpose)).map(|index| entries[index]))
                else {
                    return Ok(());
                };
                let mut rows = Vec::new();
                ranked.ranker().unrank(head.ranks.start + (entry >> VALUE_BITS), &mut rows);
                let position = Position::new(rows)?;
                Err(ranked.container().damaged(format_args!("it does not hold {position} as it holds its transpose")))
            })?;
            wide.fetch_add(own_wide, Relaxed);
            Ok(own_tall)
        })?;
        if tall != wide.into_inner() {
            return Err(ranked.container().damaged("it holds a position as P, and its transpose as N"));
        }
        Ok(())
    }
}
