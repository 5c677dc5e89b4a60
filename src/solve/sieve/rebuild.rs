//! Carries that are rebuilt from the P-positions of the tiles one move away.
//!
//! This needs two bytes a P-position, where kept carries need nearly a bit a position. A move that
//! leaves the last top row whole leads to a tile of the same width, whose P-positions are won here
//! as they stand. Any other leads to a narrower tile; those are gathered in one running carry,
//! which is widened along the task.
//!
//! A list is cut into pages, so that all the lists can be applied to one page while it is in cache:
//!
//! ```text
//! | count | rank in page 0 | … | count | rank in page 1 | … |     16 bits each
//! ```

use std::path::Path;

use bytemuck::cast_slice_mut;
use memmap2::MmapMut;

use super::{
    Plan,
    bits::{Sizes, set_all, widen, words_for},
    kernel::Kernel,
    shelf::Shelf,
    simd::Simd,
    sweep::CarrySource,
    tiling::{Task, TaskId, Tiling},
};
use crate::run::{Result, mapping::map_memory};

const PAGE_RANKS: usize = 1 << 16;
const PAGE_WORDS: usize = PAGE_RANKS / 64;

pub(super) struct Rebuilt<'a, S> {
    simd: S,
    tiling: &'a Tiling<'a>,
    sizes: &'a Sizes,
    shelf: Shelf<'a>,
}

pub(super) struct Local {
    /// The running carry: what the moves that narrow the tile win.
    narrowing: MmapMut,
    /// For each move in a top row but the last: the length that it leaves, and the tile that it
    /// leads to at width 0. Shortest first.
    moves: Vec<(u64, usize)>,
    /// The widths after which the running carry may be needed again.
    carried_below: u64,
    /// The task that the running carry is ready for. A worker mostly goes on with the next stretch.
    ready_for: Option<TaskId>,
    /// The lists of the task's tiles, and where each starts.
    lists: Vec<u16>,
    starts: Vec<usize>,
}

impl<'a, S: Simd> Rebuilt<'a, S> {
    pub fn new(simd: S, plan: &Plan, tiling: &'a Tiling<'a>, sizes: &'a Sizes, scratch_folder: &'a Path) -> Self {
        Self {
            simd,
            tiling,
            sizes,
            shelf: Shelf::new(tiling.tiles() as usize, plan.list_memory as usize, scratch_folder),
        }
    }

    fn tile_size(&self, width: u64) -> usize {
        self.sizes.within(self.tiling.tile_rows(), width as usize)
    }

    /// The lists of the tiles of this width that `moves` lead to.
    #[inline(always)]
    fn lists(&self, moves: &[(u64, usize)], width: u64) -> Vec<&[u16]> {
        moves.iter().for_each(|&(_, tile)| self.simd.prefetch(self.shelf.address(tile + width as usize)));
        moves.iter().map(|&(_, tile)| self.shelf.get(tile + width as usize)).collect()
    }

    /// Applies the next page of each list to `page`.
    #[inline(always)]
    fn scatter(&self, lists: &mut [&[u16]], page: &mut [u64; PAGE_WORDS]) {
        for list in lists {
            let (ranks, rest) = list[1..].split_at(list[0].into());
            (0..8).for_each(|line| self.simd.prefetch(rest.as_ptr().wrapping_add(32 * line)));
            set_all(page, ranks, 0);
            *list = rest;
        }
    }
}

/// The words of a set that is applied a page at a time.
pub(super) fn paged_words(bits: usize) -> usize {
    words_for(bits).next_multiple_of(PAGE_WORDS)
}

#[inline(always)]
fn pages(bits: &mut [u64], size: usize) -> &mut [[u64; PAGE_WORDS]] {
    &mut bits.as_chunks_mut().0[..size.div_ceil(PAGE_RANKS)]
}

/// The `moves` that leave this length, and those that leave more.
fn split_moves(moves: &[(u64, usize)], length: u64) -> [&[(u64, usize)]; 2] {
    let [start, end] = [length, length + 1].map(|length| moves.partition_point(|&(left, _)| left < length));
    [&moves[start..end], &moves[end..]]
}

impl<S: Simd> CarrySource<S> for Rebuilt<'_, S> {
    type Local = Local;

    fn local(&self) -> Result<Local> {
        let narrowing = map_memory(8 * paged_words(self.tile_size(self.tiling.ranker.cols())))?;
        Ok(Local {
            narrowing,
            moves: Vec::new(),
            carried_below: 0,
            ready_for: None,
            lists: Vec::new(),
            starts: Vec::new(),
        })
    }

    fn begin_task(&self, local: &mut Local, task: &Task, solving: bool) {
        (local.starts, local.carried_below) = (vec![0], 0);
        local.lists.clear();
        if !solving {
            return;
        }
        let (ranker, top_rows) = (self.tiling.ranker, self.tiling.top_rows);
        let (upper, first_tile) = (&task.top[..top_rows - 1], (task.id - task.widths.start) as usize);
        local.carried_below = self.tiling.longest(&task.top, top_rows - 1);
        let next = (task.widths.end <= local.carried_below).then(|| task.next_id());
        if std::mem::replace(&mut local.ready_for, next) == Some(task.id) {
            return;
        }
        local.moves.clear();
        for left in 0..upper.first().copied().unwrap_or(0) {
            let mut tile = first_tile;
            for (row, &length) in upper.iter().enumerate().rev().skip_while(|&(_, &length)| length <= left) {
                tile -= (ranker.below(top_rows - row, length) - ranker.below(top_rows - row, left)) as usize;
                local.moves.push((left, tile));
            }
        }
        let narrowing: &mut [u64] = cast_slice_mut(&mut local.narrowing);
        narrowing[0] = 0;
        self.simd.enter(
            #[inline(always)]
            || {
                for width in 0..task.widths.start {
                    let mut lists = self.lists(split_moves(&local.moves, width)[0], width);
                    lists.push(self.shelf.get(first_tile + width as usize));
                    for page in pages(narrowing, self.tile_size(width)) {
                        self.scatter(&mut lists, page);
                    }
                    widen(self.simd, self.sizes, narrowing, self.tiling.tile_rows(), width as usize);
                }
            },
        );
    }

    fn gather(&self, local: &mut Local, top: &[u64], _kernel: &Kernel<'_, S>, won: &mut [u64]) -> usize {
        let width = top[top.len() - 1];
        let size = self.tile_size(width);
        self.simd.enter(
            #[inline(always)]
            || {
                // Moves that leave just this width will narrow the later tiles of the task.
                let [level, longer] = split_moves(&local.moves, width);
                let (mut level, mut longer) = (self.lists(level, width), self.lists(longer, width));
                let both = pages(cast_slice_mut(&mut local.narrowing), size).iter_mut().zip(pages(won, size));
                for (index, (narrowing, won)) in both.enumerate() {
                    let words = (size.div_ceil(64) - index * PAGE_WORDS).min(PAGE_WORDS);
                    self.scatter(&mut level, narrowing);
                    won[..words].copy_from_slice(&narrowing[..words]);
                    self.scatter(&mut longer, won);
                }
            },
        );
        0
    }

    fn record(&self, local: &mut Local, top: &[u64], mut found: &[u32]) {
        let width = top[top.len() - 1];
        self.simd.enter(
            #[inline(always)]
            || {
                if width < local.carried_below {
                    let narrowing = cast_slice_mut(&mut local.narrowing);
                    set_all(narrowing, found, 0);
                    widen(self.simd, self.sizes, narrowing, self.tiling.tile_rows(), width as usize);
                }
                for page in 0..self.tile_size(width).div_ceil(PAGE_RANKS) {
                    // Neighbouring ranks are mostly one move apart, so a page is far from all P.
                    let (ranks, rest) =
                        found.split_at(found.partition_point(|&rank| rank as usize / PAGE_RANKS == page));
                    local.lists.push(u16::try_from(ranks.len()).expect("no page is all P"));
                    local.lists.extend(ranks.iter().map(|&rank| rank as u16));
                    found = rest;
                }
            },
        );
        local.starts.push(local.lists.len());
    }

    fn end_task(&self, local: &mut Local, task: &Task) -> Result<()> {
        self.shelf.put(task.id as usize, local.starts.windows(2).map(|ends| &local.lists[ends[0]..ends[1]]))
    }
}
