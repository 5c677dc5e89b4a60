//! The P-positions of a table, unpacked, by block.

use std::sync::{
    Mutex,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use super::rules::Rules;
use crate::{
    kinds::common::{checks::stage, ranked::RankedTable},
    run::{
        Result, Run,
        mapping::{map_memory, map_scratch_file},
        temporary_folder,
    },
    shape::boxes::BoxRanker,
    sweep::in_one_layer,
};

/// A position within its block: its row and its bit.
pub(super) type Spot = [u16; 2];

pub(super) struct Unpacked {
    entries: MmapMut,
    /// Where each block's start, and then where all end.
    starts: Vec<u64>,
}

/// Replaces `entries` by the P-positions in one `stored` block of the file, each with the block of positions that it is in.
fn locate(table: &RankedTable<BoxRanker>, rules: &Rules, stored: usize, entries: &mut Vec<(u64, Spot)>) -> Result<()> {
    let mut ranks = Vec::new();
    let mut unranker = table.ranker().unranker();
    let mut parts = [0; 3];
    table.p_ranks(stored, &mut ranks)?;
    entries.clear();
    for rank in ranks {
        let (heights, changed) = unranker.seek(table.ranker(), rank);
        for (part, own) in [&rules.first, &rules.inner, &rules.last].into_iter().zip(&mut parts) {
            if changed < part.columns().end {
                *own = part.rank(&heights[part.columns()]);
            }
        }
        entries.push((parts[0], [parts[1] as u16, parts[2] as u16]));
    }
    Ok(())
}

impl Unpacked {
    pub fn bytes(p_positions: u64) -> u64 {
        p_positions.saturating_mul(size_of::<Spot>() as u64)
    }

    pub fn index_bytes(table: &RankedTable<BoxRanker>, rules: &Rules) -> u64 {
        (rules.first.positions().saturating_mul(8)).saturating_add(40 * table.container().blocks() as u64)
    }

    /// They go to a scratch file if they need more than `memory`.
    pub fn read(table: &RankedTable<BoxRanker>, rules: &Rules, memory: u64, run: &Run) -> Result<Self> {
        let blocks = table.container().blocks();
        let counts = in_one_layer(run, run.threads(), blocks, || Ok(()), |block, ()| table.p_count(block))?;
        let total = counts.iter().sum::<u64>();
        let bytes = Self::bytes(total);
        let mut entries = if bytes <= memory {
            map_memory(bytes as usize)
        } else {
            let folder = temporary_folder();
            run.require_memory_for_files("the full check", &folder, run.memory().saturating_sub(memory), bytes)?;
            map_scratch_file(&folder, bytes as usize)
        }?;
        let mut rest: &mut [Spot] = cast_slice_mut(&mut entries);
        let mut shares = Vec::with_capacity(blocks);
        let mut start = 0;
        for count in counts {
            let share = rest.split_off_mut(..count as usize).expect("the counts add up");
            shares.push(Mutex::new((start, share)));
            start += count;
        }
        let starts = Vec::from_iter((0..=rules.first.positions()).map(|_| AtomicU64::new(total)));
        stage(run, "unpacking the P-positions", blocks, |stored| {
            let (start, share) = &mut *shares[stored].lock().expect("one task has it");
            let mut found = Vec::new();
            locate(table, rules, stored, &mut found)?;
            for (entry, found) in share.iter_mut().zip(&found) {
                *entry = found.1;
            }
            for in_block in found.chunk_by(|one, next| one.0 == next.0) {
                starts[in_block[0].0 as usize].fetch_min(*start, Relaxed);
                *start += in_block.len() as u64;
            }
            Ok(0)
        })?;
        drop(shares);
        let mut starts = Vec::from_iter(starts.into_iter().map(AtomicU64::into_inner));
        for block in (1..starts.len()).rev() {
            starts[block - 1] = starts[block - 1].min(starts[block]);
        }
        Ok(Self { entries, starts })
    }

    #[inline(always)]
    pub fn of(&self, block: u64) -> &[Spot] {
        &cast_slice(&self.entries)[self.starts[block as usize] as usize..self.starts[block as usize + 1] as usize]
    }
}
