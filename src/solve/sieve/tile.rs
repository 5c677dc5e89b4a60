//! Solves one tile, piece by piece: gathers what the top rows win, runs the kernel, and hands on.
#![allow(unsafe_code)]

use bytemuck::cast_slice_mut;
use memmap2::MmapMut;

use super::{
    keep::{Kept, Piece},
    kernel::{Found, Kernel, Unsolved, first_read},
    places::{PAGE_WORDS, PlaceRanks},
    plan::{Shares, SievePlan},
    rebuild::{Lists, Rebuilt, scatter},
};
use crate::{
    run::{Result, mapping::map_memory, vector::Lanes},
    solve::{
        ranked::{Borrowed, SolvedPrefix, TileRanks},
        tiling::Tiling,
    },
};

pub(super) struct TileSolver<'a, L> {
    pub plan: &'a SievePlan,
    pub tiling: &'a Tiling<'a>,
    pub lanes: L,
    pub kept: Kept<'a, L>,
    /// Where each block's kept carry starts.
    pub carries: Vec<usize>,
    pub rebuilt: Option<&'a Rebuilt<'a>>,
    pub place_ranks: PlaceRanks,
    pub solved: Option<&'a dyn SolvedPrefix>,
}

/// One worker's scratch space.
pub(super) struct Workspace {
    won: MmapMut,
    scratch: MmapMut,
    found: Found,
    /// For each kept row of the tile, from the first: its carry, unless nothing will read that.
    carries: Vec<Option<usize>>,
    stretches: Vec<usize>,
    list: Vec<u16>,
    in_pieces: Vec<u32>,
    ranks: Vec<u64>,
}

impl Workspace {
    pub fn new(plan: &SievePlan) -> Result<Self> {
        let [won, scratch] = plan.cuts().worker_words().map(|words| map_memory(8 * words));
        let (found, carries, stretches, list, in_pieces, ranks) = Default::default();
        Ok(Self { won: won?, scratch: scratch?, found, carries, stretches, list, in_pieces, ranks })
    }
}

impl<L: Lanes> TileSolver<'_, L> {
    /// # Safety
    /// The tiles that `tile` waits on are done, and so are those before the rings' window. It is solved once.
    pub unsafe fn solve(&self, tile: usize, borrowed: &Borrowed, space: &mut Workspace) -> Result<TileRanks> {
        let (SievePlan { ranker, places, shares: Shares { rebuilt_rows, .. }, .. }, mut top) = (self.plan, Vec::new());
        let (mut widths, span) = (self.tiling.describe(tile, &mut top), self.tiling.ranks(tile));
        let (rows, above, mut pieces) = (ranker.rows() - top.len(), ranker.rank(&top), Vec::new());
        self.find_carries(tile, &mut space.carries);
        let own_carry = space.carries[top.len() - rebuilt_rows];
        let solved = self.solved.filter(|solved| span.end <= solved.end());
        space.ranks.clear();
        space.in_pieces.clear();
        solved.map(|solved| solved.p_ranks(span, &mut space.ranks)).transpose()?;

        let lists = &mut Lists::new(borrowed);
        let mut solve = |top: &[u64], rows: usize, width: usize, first: u64, space: &mut Workspace| {
            let (piece, before) = (Piece { top, rows, width, words: places.words(rows, width) }, space.in_pieces.len());
            space.found.clear();
            if solved.is_some() {
                let ranks = space.ranks[before..].iter().map(|rank| rank - first);
                let ranks = ranks.take_while(|&rank| rank < ranker.within(rows, width as u64)).map(|rank| rank as u32);
                self.place_ranks.places(rows, ranks).for_each(|place| space.found.push(place));
            }
            // SAFETY: as for this function.
            unsafe { self.solve_piece(piece, solved.is_none(), lists, space) }?;
            pieces.extend((space.in_pieces.len() > before).then_some((first, space.in_pieces.len())));
            Ok(())
        };
        if widths.start == 0 {
            // The block of the first kept row needs no places of its own, and so has no leaf.
            if top.len() > *rebuilt_rows {
                widths.start = places.leaf_width(rows) as u64 + 1;
                solve(&top, rows, places.leaf_width(rows), above, space)?;
            }
            if let Some(carry) = own_carry {
                // SAFETY: this is the first tile of its block.
                unsafe { self.kept.start(carry, rows, widths.start as usize, space.found.places()) };
            }
        }
        for width in widths {
            top.push(width);
            solve(&top, rows - 1, width as usize, above + ranker.below(rows, width), space)?;
            top.pop();
        }
        Ok(TileRanks { in_pieces: space.in_pieces.clone(), pieces })
    }

    fn find_carries(&self, tile: usize, carries: &mut Vec<Option<usize>>) {
        let (mut block, solved_end) = (self.tiling.block_of(tile), self.solved.map_or(0, SolvedPrefix::end));
        carries.resize(self.tiling.blocks[block].top_rows as usize + 1 - self.plan.shares.rebuilt_rows, None);
        for carry in carries.iter_mut().rev() {
            let is_unsolved = self.tiling.ranks(self.tiling.blocks[block].tiles.end as usize - 1).end > solved_end;
            (*carry, block) = (is_unsolved.then_some(self.carries[block]), self.tiling.blocks[block].parent as usize);
        }
    }

    /// Finds the P-positions of `piece` if it `is_unsolved`, and records them either way.
    ///
    /// # Safety
    /// As [`Self::solve`], and the earlier pieces of the tile are done.
    unsafe fn solve_piece<'b>(
        &'b self,
        piece: Piece<'_>,
        is_unsolved: bool,
        lists: &mut Lists<'b>,
        space: &mut Workspace,
    ) -> Result<()> {
        let (Piece { top, rows, width, words }, first_kept) = (piece, self.plan.shares.rebuilt_rows);
        self.lanes.enter(
            #[inline(always)]
            || {
                // SAFETY: as for this function.
                let first_open = unsafe { self.gather(piece, is_unsolved, lists, space) };
                if first_open < words {
                    let block = Unsolved { rows, width, won: bytemuck::cast_slice(&space.won), first_open, base: 0 };
                    // The next piece's stretches follow this one's, but for the last row's. The highest are the largest.
                    let next =
                        |row: usize| self.kept.address(space.stretches[row.min(space.stretches.len() - 1)] + words);
                    let kernel = Kernel { lanes: self.lanes, places: &self.plan.places, upcoming: [next(0), next(1)] };
                    kernel.solve(block, cast_slice_mut(&mut space.scratch), &mut space.found);
                }
                let found = space.found.places();
                // A row that can grow no more has no use for its carry.
                let grows =
                    |row: usize| top[row] < row.checked_sub(1).map_or(self.plan.ranker.cols(), |above| top[above]);
                let mut rows_of_stretches = first_kept..;
                space.stretches.retain(|_| rows_of_stretches.next().is_some_and(grows));
                // SAFETY: as for this function.
                unsafe { self.kept.add(&space.stretches, words, found) };
                for (row, &carry) in (first_kept..top.len()).zip(&space.carries).filter(|&(row, _)| grows(row)) {
                    // SAFETY: as for this function.
                    carry.into_iter().for_each(|carry| unsafe { self.kept.hand_on(carry, row, piece) });
                }
                self.place_ranks.append_ranks(rows, found, &mut space.in_pieces);
                self.rebuilt.map_or(Ok(()), |rebuilt| rebuilt.record(piece, found, &mut space.list))
            },
        )
    }

    /// Fills in `won`, and returns its first word that may be open. A piece that is solved has none,
    /// and only adds the moves in the rebuilt rows to the first kept carry.
    ///
    /// # Safety
    /// As [`Self::solve_piece`].
    #[inline(always)]
    unsafe fn gather<'b>(
        &'b self,
        piece: Piece<'_>,
        is_unsolved: bool,
        lists: &mut Lists<'b>,
        space: &mut Workspace,
    ) -> usize {
        let (Piece { top, rows, words, .. }, lanes) = (piece, self.lanes);
        let Workspace { won, carries, stretches, .. } = space;
        let (won, carries) = (cast_slice_mut::<_, u64>(won), (self.plan.shares.rebuilt_rows..top.len()).zip(&*carries));
        stretches.clear();
        stretches.extend(carries.map_while(|(row, &carry)| Some(carry? + self.kept.offset(top, row, 0))));
        let full_words = stretches.iter().map(|&start| self.kept.full_words(start, words)).max();
        let Some(full_words) = full_words else { return words };
        let first_open = if is_unsolved { full_words } else { words };
        let first_read = if is_unsolved { first_read(&self.plan.places, rows, first_open) } else { words };
        if let Some(rebuilt) = self.rebuilt {
            rebuilt.find_lists(lanes, top, lists);
            for start in (0..words).step_by(PAGE_WORDS) {
                let end = words.min(start + PAGE_WORDS);
                // SAFETY: the stretches are the piece's own, and each slice ends with its call.
                unsafe {
                    scatter(lanes, &mut lists.level, self.kept.stretch(stretches[0] + start, end - start));
                    self.kept.unite(stretches, first_read.clamp(start, end)..end, won);
                }
                if is_unsolved {
                    scatter(lanes, &mut lists.longer, &mut won[start..][..PAGE_WORDS]);
                }
            }
        } else {
            // SAFETY: the stretches are the piece's own.
            unsafe { self.kept.unite(stretches, first_read..words, won) };
        }
        // The empty board is won: the opponent ate the poison.
        won[0] |= u64::from(top[0] == 0);
        first_open
    }
}
