//! Carries that are rebuilt from the P-positions of the pieces one move away.
//!
//! The carry of a high row is nearly a bit a position, while the P-positions take two bytes each.
//! So the first few rows keep none. A move in one of them that leaves the first kept row whole
//! leads to a piece of the same shape, whose P-positions are won here as they stand. One that leaves
//! just that row's length will cut it in every later block, so it joins that row's carry.
//!
//! A list is cut into pages, so that all the lists can be applied to one page while it is in cache:
//!
//! ```text
//! | count | place in page 0 | … | count | place in page 1 | … |     16 bits each
//! ```

use std::path::Path;

use super::{cell::set_all, keep::Piece, leaf::leaf_width, places::PAGE_WORDS, plan::SievePlan};
use crate::{
    run::{Result, Run, vector::Lanes},
    solve::{
        ranked::{Borrowed, Shelf},
        tiling::Cuts,
    },
};

/// A place within a page fits 16 bits.
const PAGE_BITS: usize = 64 * PAGE_WORDS;

pub(super) struct Rebuilt<'a> {
    rebuilt_rows: usize,
    /// By row, and then by its length: how many pieces of a block come before that child.
    pieces_before: Vec<Vec<usize>>,
    pub shelf: Shelf<'a>,
}

/// What is left of the lists that a piece reads.
pub(super) struct Lists<'a> {
    borrowed: &'a Borrowed,
    /// Of the moves that leave just the length of the first kept row.
    pub level: Vec<&'a [u16]>,
    pub longer: Vec<&'a [u16]>,
}

impl<'a> Lists<'a> {
    pub fn new(borrowed: &'a Borrowed) -> Self {
        Self { borrowed, level: Vec::new(), longer: Vec::new() }
    }
}

impl<'a> Rebuilt<'a> {
    pub fn new(plan: &SievePlan, scratch_folder: &'a Path, run: &Run) -> Result<Self> {
        let (SievePlan { ranker, shares, .. }, mut pieces_before) = (plan, Vec::<Vec<usize>>::new());
        for rows in 2..=ranker.rows() {
            let first_child = if rows + shares.rebuilt_rows < ranker.rows() { leaf_width(rows) + 1 } else { 0 };
            let mut before = vec![usize::from(first_child > 0); first_child as usize + 1];
            for width in first_child..=ranker.cols() {
                let lower = pieces_before.last().filter(|_| plan.cuts().splits(rows - 1, width));
                before.push(before[width as usize] + lower.map_or(1, |lower| lower[width as usize + 1]));
            }
            pieces_before.push(before);
        }
        pieces_before.reverse();
        let pieces = pieces_before[0][ranker.cols() as usize + 1];
        // A row of diagrams has at most one P-position. The rest is for counts and the ends of regions.
        let most_items =
            ranker.within(ranker.rows() - 1, ranker.cols()).saturating_add(pieces as u64).saturating_mul(4);
        let mut shelf = Shelf::new(pieces, most_items, shares.list_memory, scratch_folder);
        if shares.workers > 1 {
            shelf.allocate_ahead(plan.expected_p_positions() / plan.processes as u64 / 4 * 3, run)?;
        }
        Ok(Self { rebuilt_rows: shares.rebuilt_rows, pieces_before, shelf })
    }

    /// That of the list of the piece under `top`.
    pub fn number(&self, top: &[u64]) -> usize {
        top.iter().zip(&self.pieces_before).map(|(&length, before)| before[length as usize]).sum()
    }

    #[inline(always)]
    pub fn find_lists<'b, L: Lanes>(&'b self, lanes: L, top: &[u64], lists: &mut Lists<'b>) {
        let (own, upper, kept) = (self.number(top), &top[..self.rebuilt_rows], top[self.rebuilt_rows]);
        lists.level.clear();
        lists.longer.clear();
        for left in kept..upper[0] {
            let mut number = own;
            for (&length, before) in upper.iter().zip(&self.pieces_before).rev().skip_while(|row| *row.0 <= left) {
                number -= before[length as usize] - before[left as usize];
                let list = self.shelf.get(number, lists.borrowed);
                lanes.prefetch(list.as_ptr());
                if left == kept { &mut lists.level } else { &mut lists.longer }.push(list);
            }
        }
    }

    /// Shelves the places of the P-positions of `piece`. `list` is scratch space.
    #[inline(always)]
    pub fn record(&self, piece: Piece<'_>, mut found: &[u32], list: &mut Vec<u16>) -> Result<()> {
        list.clear();
        for page in 0..piece.words.div_ceil(PAGE_WORDS) {
            let (places, rest) = found.split_at(found.partition_point(|&place| place as usize / PAGE_BITS == page));
            // Neighbouring ranks are mostly one move apart, so a page is far from all P.
            list.push(u16::try_from(places.len()).expect("no page is all P"));
            list.extend(places.iter().map(|&place| place as u16));
            found = rest;
        }
        self.shelf.put(self.number(piece.top), list)
    }
}

/// Applies the next page of each list to `page`.
#[inline(always)]
pub(super) fn scatter<L: Lanes>(lanes: L, lists: &mut [&[u16]], page: &mut [u64]) {
    for list in lists {
        let (places, rest) = list[1..].split_at(list[0].into());
        (0..8).for_each(|line| lanes.prefetch(rest.as_ptr().wrapping_add(32 * line)));
        set_all([&mut *page], places, 0);
        *list = rest;
    }
}
