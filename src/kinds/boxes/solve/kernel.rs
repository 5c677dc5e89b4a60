//! Solves one piece: marks what the moves in the top win, and then goes through its leaves.
//!
//! A move that leaves h cells in a column takes a position to (m, p), a middle and a place. If no column that it cuts has
//! height h there, the position was (m, p) too. Otherwise those columns may have been higher. For the leaf, a mask holds
//! all such places. For the middle, the mask goes to the move's carry at m, and each middle inherits the carry of the one
//! that is a level lower.

use std::hint::select_unpredictable;

use bytemuck::cast_slice_mut;

use super::{leaves::Leaves, middles::Middles};
use crate::run::vector::{
    Lanes,
    sets::{LINE_BITS, LINE_WORDS, Line, Words},
};

/// A P-position within its piece: its middle and its place.
pub(super) type Listed = [u16; 2];

/// The P-positions that one move in the top leads to.
pub(super) struct Fed<'a> {
    pub entries: &'a [Listed],
    pub column: usize,
    /// The cells that the move leaves there, unless it cuts nothing past the top.
    pub level: Option<u16>,
}

/// The P-positions of a piece, and their ranks within it.
#[derive(Default)]
pub(super) struct Found {
    pub entries: Vec<Listed>,
    pub ranks: Vec<u32>,
    /// Scratch space.
    level: Vec<Listed>,
}

#[derive(Clone, Copy)]
pub(super) struct Kernel<'a, L> {
    pub lanes: L,
    pub leaves: &'a Leaves,
    pub middles: &'a Middles,
    /// How many top columns there are.
    pub top: usize,
    /// The middles that fit under the top, and the greatest place that does.
    pub fitting: &'a [u16],
    pub bound: usize,
}

/// The lines that a worker needs: a set for what is won outright, and one for each carry.
pub(super) fn space_lines(middles: usize, carries: usize, places: usize) -> usize {
    (carries + 1) * set_lines(middles, places.div_ceil(LINE_BITS))
}

/// A set has a last middle that stays empty. Its length is odd, to spread the sets over the cache.
fn set_lines(middles: usize, lines: usize) -> usize {
    ((middles + 1) * lines) | 1
}

impl<L: Lanes> Kernel<'_, L> {
    /// `is_first` tells that it starts with the empty box.
    #[inline(always)]
    pub fn solve(self, fed: &[Fed<'_>], is_first: bool, space: &mut [Words], found: &mut Found) {
        // Each arm is compiled for its own number of lines.
        match self.bound / LINE_BITS + 1 {
            1 => self.solve_in(1, fed, is_first, space, found),
            2 => self.solve_in(2, fed, is_first, space, found),
            3 => self.solve_in(3, fed, is_first, space, found),
            lines => self.solve_in(lines, fed, is_first, space, found),
        }
    }

    #[inline(always)]
    fn solve_in(self, lines: usize, fed: &[Fed<'_>], is_first: bool, space: &mut [Words], found: &mut Found) {
        let middles = self.middles;
        let length = set_lines(self.middles.count, lines);
        for (index, set) in space.chunks_exact_mut(length).take(middles.carries + 1).enumerate() {
            let written = if index <= middles.fed { self.fitting } else { &[] };
            for &middle in written {
                set[usize::from(middle) * lines..][..lines].fill([0; LINE_WORDS]);
            }
            set[middles.count * lines..][..lines].fill([0; LINE_WORDS]);
        }
        // The empty box is won: the opponent ate the poison.
        space[0][0] = is_first.into();
        for (index, list) in fed.iter().enumerate() {
            if let Some(next) = fed.get(index + 1) {
                self.lanes.prefetch(next.entries.as_ptr());
            }
            match list.level {
                None => mark(list.entries, lines, space),
                Some(level) => self.mark_cut(list, level, lines, space, &mut found.level),
            }
        }
        let mut rank = 0;
        for &middle in self.fitting {
            let before = found.entries.len();
            self.solve_leaf(middle, lines, space, &mut rank, found);
            for &entry in &found.entries[before..] {
                self.carry(entry, lines, space);
            }
        }
    }

    /// Marks the parents of `list` by a move that cuts past the top, down to `level`.
    #[inline(always)]
    fn mark_cut(self, list: &Fed<'_>, level: u16, lines: usize, space: &mut [Words], spare: &mut Vec<Listed>) {
        let carry = self.middles.carry_of[list.column];
        let cut = self.leaves.cut_of[list.column];
        let middle_levels = self.middles.levels(carry);
        let leaf_levels = self.leaves.levels(cut);
        let masks = self.leaves.masks();
        let carry_start = (carry + 1) * set_lines(self.middles.count, lines);
        let start =
            |middle: usize| select_unpredictable(middle_levels[middle] == level, carry_start, 0) + middle * lines;
        if lines == 1 {
            for &entry in list.entries {
                let [middle, place] = entry.map(usize::from);
                self.add(masks.before_cut(cut, place, leaf_levels[place] == level, lines), &mut space[start(middle)..]);
            }
            return;
        }
        // A bit costs far less than a wide mask, so those that need a mask are set aside.
        spare.resize(spare.len().max(list.entries.len()), [0; 2]);
        let bytes = cast_slice_mut(space);
        let spare = &mut spare[..];
        let mut count = 0;
        for &entry in list.entries {
            let [middle, place] = entry.map(usize::from);
            set_bit(bytes, start(middle), place);
            spare[count] = entry;
            count += usize::from(leaf_levels[place] == level);
        }
        for &entry in &spare[..count] {
            let [middle, place] = entry.map(usize::from);
            self.add(masks.before_cut(cut, place, true, lines), &mut space[start(middle)..]);
        }
    }

    /// Brings the carries up to this `middle`, and finds its P-positions. `rank` is that of its first position, and then the next's.
    #[inline(always)]
    fn solve_leaf(self, middle: u16, lines: usize, space: &mut [Words], rank: &mut u32, found: &mut Found) {
        let Self { lanes, middles, .. } = self;
        let masks = self.leaves.masks();
        let number = usize::from(middle);
        let (fed, unfed) = middles.lower[number * middles.carries..][..middles.carries].split_at(middles.fed);
        let length = set_lines(middles.count, lines);
        let before = found.entries.len();
        let by_top = masks.outside(self.bound, lines);
        let by_middle = masks.outside(middles.bounds[number].into(), lines);
        for (line, (by_top, by_middle)) in by_top.iter().zip(by_middle).enumerate() {
            let own = number * lines;
            let mut set = line;
            let outside = Line::load(lanes, by_top).or(by_middle);
            let mut taken = outside.or(&space[set + own]);
            for &lower in fed {
                set += length;
                let carry = Line::load(lanes, &space[set + usize::from(lower) * lines]).or(&space[set + own]).words();
                space[set + own] = carry;
                taken = taken.or(&carry);
            }
            for &lower in unfed {
                set += length;
                let carry = Line::load(lanes, &space[set + usize::from(lower) * lines]).words();
                space[set + own] = carry;
                taken = taken.or(&carry);
            }
            if line > 0 {
                for &[_, place] in &found.entries[before..] {
                    taken = taken.or(&masks.parents(place.into(), lines)[line]);
                }
            }
            let outside = outside.words();
            let mut ranks = [0; LINE_WORDS];
            for (first, word) in ranks.iter_mut().zip(outside) {
                *first = *rank;
                *rank += word.count_zeros();
            }
            while let word @ 0..LINE_WORDS = taken.filled().trailing_ones() as usize {
                let bit = taken.words()[word].trailing_ones();
                let place = line * LINE_BITS + word * 64 + bit as usize;
                taken = taken.or(&masks.parents(place, lines)[line]);
                found.entries.push([middle, place as u16]);
                found.ranks.push(ranks[word] + (!outside[word] & !(!0 << (bit % 64))).count_ones());
            }
        }
    }

    /// Adds a P-position to the carry of each middle column.
    #[inline(always)]
    fn carry(self, entry: Listed, lines: usize, space: &mut [Words]) {
        let Self { leaves, middles, top, .. } = self;
        let [middle, place] = entry.map(usize::from);
        let masks = leaves.masks();
        let length = set_lines(middles.count, lines);
        for (&carry, &cut) in middles.carry_of[top..].iter().zip(&leaves.cut_of[top..]) {
            let is_level = leaves.levels(cut)[place] == middles.levels(carry)[middle];
            self.add(
                masks.before_cut(cut, place, is_level, lines),
                &mut space[(carry + 1) * length + middle * lines..],
            );
        }
    }

    #[inline(always)]
    fn add(self, mask: &[Words], set: &mut [Words]) {
        for (line, mask) in set[..mask.len()].iter_mut().zip(mask) {
            *line = Line::load(self.lanes, line).or(mask).words();
        }
    }

    /// Lists the P-positions whose ranks within the piece are known already: those of `found`.
    #[inline(always)]
    pub fn adopt(self, found: &mut Found) {
        let masks = self.leaves.masks();
        let lines = self.bound / LINE_BITS + 1;
        let mut ranks = found.ranks.iter().peekable();
        let mut start = 0;
        for &middle in self.fitting {
            let top = masks.outside(self.bound, lines).as_flattened();
            let own = masks.outside(self.middles.bounds[usize::from(middle)].into(), lines).as_flattened();
            for (word, inside) in top.iter().zip(own).map(|(top, own)| !(top | own)).enumerate() {
                while let Some(rank) = ranks.next_if(|&&rank| rank < start + inside.count_ones()) {
                    let rest = (start..*rank).fold(inside, |rest, _| rest & (rest - 1));
                    found.entries.push([middle, (64 * word) as u16 + rest.trailing_zeros() as u16]);
                }
                start += inside.count_ones();
            }
        }
    }
}

/// Marks each of `entries` as won.
#[inline(always)]
fn mark(entries: &[Listed], lines: usize, space: &mut [Words]) {
    let bytes = cast_slice_mut(space);
    for &[middle, place] in entries {
        set_bit(bytes, usize::from(middle) * lines, place.into());
    }
}

/// By bytes, so that neighbours wait less on each other.
#[inline(always)]
fn set_bit(bytes: &mut [u8], line: usize, place: usize) {
    let byte_order = if cfg!(target_endian = "big") { 7 } else { 0 };
    bytes[(line * LINE_BITS / 8 + place / 8) ^ byte_order] |= 1 << (place % 8);
}
