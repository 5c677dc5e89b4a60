//! The masks of a leaf. Places are ranks of the leaf's columns alone, so they mean the same under any other columns.

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use super::cuts::{self, Cuts, cut_down};
use crate::{
    run::{
        Result,
        mapping::map_memory,
        vector::sets::{LINE_BITS, LINE_WORDS, Words},
    },
    shape::boxes::BoxRanker,
};

/// The masks are in tables of a row for each place. After these three come those of the cuts.
const SINGLE: usize = 0;
const OUTSIDE: usize = 1;
const PARENTS: usize = 2;
const CUTS: usize = 3;

pub(super) struct Leaves {
    pub places: usize,
    /// The lines of a row.
    lines: usize,
    masks: MmapMut,
    /// For each column before the leaf, which *cut* it makes: the set of the leaf's columns that its moves reach.
    pub cut_of: Vec<usize>,
    /// For each cut and place, its *level*: the greatest height among those columns.
    levels: Vec<u16>,
}

impl Leaves {
    pub fn bytes(leaf: &BoxRanker) -> f64 {
        let places = leaf.positions() as f64;
        (CUTS + cuts_in(leaf).sets.len()) as f64 * places * (2.0 + 64.0 * (places / LINE_BITS as f64).ceil())
    }

    pub fn new(leaf: &BoxRanker) -> Result<Self> {
        let columns = leaf.columns();
        let places = leaf.positions() as usize;
        let Cuts { sets: cuts, of_column: cut_of } = cuts_in(leaf);
        let lines = places.div_ceil(LINE_BITS);
        let words = lines * LINE_WORDS;
        let mut levels = vec![0; cuts.len() * places];
        let mut masks = map_memory((CUTS + cuts.len()) * places * 8 * words)?;
        let bits: &mut [u64] = cast_slice_mut(&mut masks);
        let row = |table: usize, place: usize| (table * places + place) * words;
        let mut heights = vec![0; columns.len()];
        let mut bitten = vec![0; columns.len()];
        for place in 0..places {
            let word = place / 64;
            let bit = 1 << (place % 64);
            bits[row(SINGLE, place) + word] = bit;
            bits[row(PARENTS, place) + word] = bit;
            bits[row(OUTSIDE, place)..][..words].fill(!0);
            bits[row(OUTSIDE, place) + word] ^= bit;
            leaf.for_each_bite(&heights, |column, left, child| {
                bits[row(PARENTS, child as usize) + word] |= bit;
                // Whatever lies within this place lies within one of its longest bites.
                if left + 1 == heights[column - columns.start] {
                    for word in 0..=word {
                        bits[row(OUTSIDE, place) + word] &= bits[row(OUTSIDE, child as usize) + word];
                    }
                }
            });
            for (index, &cut) in cuts.iter().enumerate() {
                let level = cuts::level(cut, columns.start, &heights);
                levels[index * places + place] = level;
                bitten.copy_from_slice(&heights);
                for left in (0..=level).rev() {
                    cut_down(cut, left, columns.start, &mut bitten);
                    bits[row(CUTS + index, leaf.rank(&bitten) as usize) + word] |= bit;
                }
            }
            leaf.advance(&mut heights);
        }
        Ok(Self { places, lines, masks, cut_of, levels })
    }

    #[inline(always)]
    pub fn masks(&self) -> Masks<'_> {
        Masks { rows: cast_slice(&self.masks), places: self.places, lines: self.lines }
    }

    #[inline(always)]
    pub fn levels(&self, cut: usize) -> &[u16] {
        &self.levels[cut * self.places..][..self.places]
    }
}

fn cuts_in(leaf: &BoxRanker) -> Cuts {
    Cuts::new(leaf.base(), leaf.columns().start, leaf.columns())
}

/// Each method gives the first so many lines of a row.
#[derive(Clone, Copy)]
pub(super) struct Masks<'a> {
    rows: &'a [Words],
    places: usize,
    lines: usize,
}

impl<'a> Masks<'a> {
    /// The places that do not lie within `place`.
    #[inline(always)]
    pub fn outside(self, place: usize, lines: usize) -> &'a [Words] {
        self.row(OUTSIDE, place, lines)
    }

    /// `place`, and those from which a move in the leaf leads to it.
    #[inline(always)]
    pub fn parents(self, place: usize, lines: usize) -> &'a [Words] {
        self.row(PARENTS, place, lines)
    }

    /// The places that become `place` when `cut` takes them down to some height. That is `place` alone, unless it
    /// `is_level` with that height.
    #[inline(always)]
    pub fn before_cut(self, cut: usize, place: usize, is_level: bool, lines: usize) -> &'a [Words] {
        self.row(std::hint::select_unpredictable(is_level, CUTS + cut, SINGLE), place, lines)
    }

    #[inline(always)]
    fn row(self, table: usize, place: usize, lines: usize) -> &'a [Words] {
        &self.rows[(table * self.places + place) * self.lines..][..lines]
    }
}
