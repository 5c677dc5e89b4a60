//! Gives each block's kept carry its own words for as long as it is needed, before the sweep starts.
//!
//! The blocks with one number of top rows begin and end one after another, so they take turns in a ring.

use std::{collections::VecDeque, ops::Range};

use super::{keep::space_words, places::Places, plan::SievePlan};
use crate::solve::tiling::{Block, Tiling};

pub(super) struct Rings {
    /// The first word of each block's carry.
    pub offsets: Vec<usize>,
    pub words: usize,
    /// They serve if a tile starts only when all are done that are so many before it, or more.
    pub window: usize,
}

/// A block that needs a carry, and the tasks of its tiles.
struct Tenant {
    index: usize,
    tasks: Range<usize>,
}

impl Rings {
    /// The plan's figure for the rings is an estimate, so its window shrinks until they keep to that.
    ///
    /// `task_of` numbers the tiles in the order of their solving. It leaves out those of other processes.
    pub fn within(plan: &SievePlan, tiling: &Tiling<'_>, task_of: impl Fn(usize) -> Option<usize>) -> Self {
        let tasks =
            |block: &Block| Some(task_of(block.tiles.start as usize)?..task_of(block.tiles.end as usize - 1)? + 1);
        let blocks =
            tiling.blocks.iter().enumerate().filter(|(_, block)| block.top_rows as usize >= plan.shares.rebuilt_rows);
        let mut tenants =
            Vec::from_iter(blocks.filter_map(|(index, block)| Some(Tenant { index, tasks: tasks(block)? })));
        tenants.sort_unstable_by_key(|tenant| (tiling.blocks[tenant.index].top_rows, tenant.tasks.start));
        let mut window = plan.shares.window;
        loop {
            let rings = Self::new(tiling, &plan.places, &tenants, window);
            if window == 1 || 8 * space_words(rings.words) as u64 <= plan.shares.carry_bytes {
                return rings;
            }
            window = window * 3 / 4;
        }
    }

    /// The `tenants` are sorted by their top rows, and then by their tasks.
    fn new(tiling: &Tiling<'_>, places: &Places, tenants: &[Tenant], window: usize) -> Self {
        let (rows, mut rings) =
            (tiling.ranker.rows(), Self { offsets: vec![0; tiling.blocks.len()], words: 0, window });
        let top_rows = |tenant: &Tenant| tiling.blocks[tenant.index].top_rows;
        for ring in tenants.chunk_by(|one, next| top_rows(one) == top_rows(next)) {
            // For each block: its words, and how many words the earlier ones may still be using.
            let (mut in_use, mut held, mut needs) = (VecDeque::new(), 0, Vec::new());
            for Tenant { index, tasks } in ring {
                while let Some(&(end, words)) = in_use.front()
                    && end + window <= tasks.start + 1
                {
                    in_use.pop_front();
                    held -= words;
                }
                let block = &tiling.blocks[*index];
                let words = places.words(rows - block.top_rows as usize - 1, block.width as usize).next_multiple_of(8);
                needs.push((words, held));
                in_use.push_back((tasks.end, words));
                held += words;
            }
            // Going round skips less than the largest carry.
            let most = |of: fn(&(usize, usize)) -> usize| needs.iter().map(of).max().unwrap_or(0);
            let (room, mut next, mut used) = (most(|(words, held)| words + held) + most(|need| need.0), 0, 0);
            for (&Tenant { index, .. }, &(words, held)) in ring.iter().zip(&needs) {
                let offset = if held == 0 || next + words > room { 0 } else { next };
                rings.offsets[index] = rings.words + offset;
                (next, used) = (offset + words, used.max(offset + words));
            }
            rings.words += used;
        }
        rings
    }
}
