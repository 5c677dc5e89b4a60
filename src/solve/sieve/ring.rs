//! Gives each block's kept carry its own words for as long as it is needed, before the sweep starts.
//!
//! The blocks with one number of top rows begin and end in rank order, so they take turns in a ring.

use std::collections::VecDeque;

use super::{keep::space_words, places::Places, plan::SievePlan};
use crate::solve::tiling::Tiling;

pub(super) struct Rings {
    /// The first word of each block's carry.
    pub offsets: Vec<usize>,
    pub words: usize,
    /// They serve if a tile starts only when all are done that are so many before it, or more.
    pub window: usize,
}

impl Rings {
    /// The plan's figure for the rings is an estimate, so its window shrinks until they keep to that.
    pub fn within(plan: &SievePlan, tiling: &Tiling<'_>) -> Self {
        let mut window = plan.shares.window;
        loop {
            let rings = Self::new(tiling, &plan.places, plan.shares.rebuilt_rows, window);
            if window == 1 || 8 * space_words(rings.words) as u64 <= plan.shares.carry_bytes {
                return rings;
            }
            window = window * 3 / 4;
        }
    }

    /// For the blocks with at least `least_top_rows`.
    fn new(tiling: &Tiling<'_>, places: &Places, least_top_rows: usize, window: usize) -> Self {
        let (rows, mut rings) =
            (tiling.ranker.rows(), Self { offsets: vec![0; tiling.blocks.len()], words: 0, window });
        for top_rows in least_top_rows..rows - 1 {
            let blocks = || tiling.blocks.iter().enumerate().filter(|(_, block)| block.top_rows == top_rows);
            // For each block: its words, and how many words the earlier ones may still be using.
            let (mut in_use, mut held, mut needs) = (VecDeque::new(), 0, Vec::new());
            for (_, block) in blocks() {
                while let Some(&(end, words)) = in_use.front()
                    && end + window <= block.tiles.start + 1
                {
                    in_use.pop_front();
                    held -= words;
                }
                let words = places.words(rows - top_rows - 1, block.width as usize).next_multiple_of(8);
                needs.push((words, held));
                in_use.push_back((block.tiles.end, words));
                held += words;
            }
            // Going round skips less than the largest carry.
            let most = |of: fn(&(usize, usize)) -> usize| needs.iter().map(of).max().unwrap_or(0);
            let (room, mut next, mut used) = (most(|(words, held)| words + held) + most(|need| need.0), 0, 0);
            for ((index, _), &(words, held)) in blocks().zip(&needs) {
                let offset = if held == 0 || next + words > room { 0 } else { next };
                rings.offsets[index] = rings.words + offset;
                (next, used) = (offset + words, used.max(offset + words));
            }
            rings.words += used;
        }
        rings
    }
}
