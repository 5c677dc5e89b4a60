//! Finds the P-positions of a block: all diagrams within `rows` × `width`, under fixed upper rows.
//!
//! `won` marks the diagrams that a move in the upper rows wins. The block splits by its first row
//! v into children of `rows − 1` × v. A move in that row takes `(v, rest)` to `(u, rest cut to u)`,
//! so a `carry` over `rest` says whether one of those is P:
//!
//! ```text
//! child's won = this block's won, sliced for v  |  carry
//! solve the child, add its P-positions to the carry, and widen the carry to v + 1
//! ```
//!
//! The children grow with v, and are solved in three ways:
//!
//! ```text
//! | together, as the block's leaf | each a leaf, the carry in registers | in memory, recursively |
//! 0                           leaf width                       lower leaf's width            width
//! ```

mod two_rows;

use std::{
    array::from_fn,
    hint::{black_box, select_unpredictable},
};

use super::{leaf::Leaf, places::Places};
use crate::run::vector::{
    Lanes,
    sets::{LINE_BITS, LINE_WORDS, Line, first_unfilled, set_all},
};

/// The most P-positions that the leaves among a block's children can have: there are up to 30.
const LEAF_FINDS: usize = 32 * LINE_BITS;

/// The diagrams of a block that are still to be solved.
#[derive(Clone, Copy)]
pub(super) struct Unsolved<'a> {
    pub rows: usize,
    pub width: usize,
    /// With a spare line at its end. It need not be filled in before [`first_read`].
    pub won: &'a [u64],
    /// Every word before this one is all won.
    pub first_open: usize,
    /// Added to each place that is found.
    pub base: usize,
}

/// A list of places whose length can stay in a register while it grows.
#[derive(Default)]
pub(super) struct Found {
    places: Vec<u32>,
    len: usize,
}

impl Found {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn places(&self) -> &[u32] {
        &self.places[..self.len]
    }

    pub fn push(&mut self, place: u32) {
        self.room(1)[0] = place;
        self.len += 1;
    }

    #[inline(always)]
    fn room(&mut self, more: usize) -> &mut [u32] {
        if self.places.len() < self.len + more {
            self.places.resize(self.len + 2 * more, 0);
        }
        &mut self.places[self.len..][..more]
    }
}

pub(super) struct Kernel<'a, L> {
    pub lanes: L,
    pub places: &'a Places,
    /// Sets that the next piece will read from memory, to be fetched meanwhile. They are never followed.
    pub upcoming: [*const u64; 2],
}

/// The words that the kernel takes for a carry, or a child, of so many `words`.
pub(super) fn padded(words: usize) -> usize {
    (words / LINE_WORDS + 2) * LINE_WORDS
}

/// The first row of the diagrams in the word `first_open` of a block, or 0 if that is in its leaf.
#[inline(always)]
fn first_child(places: &Places, rows: usize, first_open: usize) -> usize {
    let ends = places.words_by_width(rows);
    if ends.get(places.leaf_width(rows)).is_none_or(|&leaf_words| first_open < leaf_words) {
        return 0;
    }
    ends.partition_point(|&end| end <= first_open)
}

/// The first word of `won` that is read, in a block of `rows` that is won before `first_open`.
#[inline(always)]
pub(super) fn first_read(places: &Places, rows: usize, first_open: usize) -> usize {
    if rows == 1 {
        return first_open;
    }
    first_child(places, rows, first_open).checked_sub(1).map_or(0, |narrower| places.words(rows, narrower))
}

impl<L: Lanes> Kernel<'_, L> {
    #[inline(always)]
    fn fetch_ahead(&self, word: usize) {
        self.upcoming.iter().for_each(|set| self.lanes.prefetch(set.wrapping_add(word)));
    }

    /// Appends the P-positions of `block` to `found`, in order. `scratch` has room for two sets of
    /// each smaller number of rows.
    pub fn solve(&self, block: Unsolved<'_>, scratch: &mut [u64], found: &mut Found) {
        self.lanes.enter(
            #[inline(always)]
            || match block.rows {
                1 => {
                    let row = &block.won[..self.places.words(1, block.width)];
                    let index = first_unfilled(self.lanes, row, block.first_open);
                    if let Some(word) = row.get(index) {
                        found.push((block.base + 64 * index) as u32 + word.trailing_ones());
                    }
                }
                2 => self.solve_two_rows(block, scratch, found),
                _ => self.solve_children(block, scratch, found),
            },
        );
    }

    #[inline(always)]
    fn solve_children(&self, block: Unsolved<'_>, scratch: &mut [u64], found: &mut Found) {
        let Unsolved { rows, width, won, base, .. } = block;
        let &Self { lanes, places, .. } = self;
        let lower_width = self.places.leaf_width(rows - 1);
        let first_child = first_child(places, rows, block.first_open);
        let leaf_carry = self.solve_leaves(block, first_child, found);
        if width <= lower_width {
            return;
        }
        let ends = places.words_by_width(rows);
        let room = padded(places.words(rows - 1, width));
        let (carry, scratch) = scratch.split_at_mut(room);
        let (child, scratch) = scratch.split_at_mut(room);
        // The carry is still empty at the first open child, so it need not be widened up to there.
        let first_child = first_child.max(lower_width + 1);
        carry[..LINE_WORDS].copy_from_slice(&leaf_carry.words());
        if first_child > lower_width + 1 {
            carry[..places.words(rows - 1, first_child - 1)].fill(0);
        }
        for v in first_child..width + 1 {
            places.widen(carry, rows - 1, v - 1);
            let start = ends[v - 1];
            let words = ends[v] - ends[v - 1];
            let lines = child.as_chunks_mut::<LINE_WORDS>().0[..words.div_ceil(LINE_WORDS)].iter_mut();
            // The last line may run past the child, and then only fails to show that all is won.
            let mut in_all = Line::load(lanes, &[!0; LINE_WORDS]);
            for ((line, carried), above) in
                lines.zip(carry.as_chunks::<LINE_WORDS>().0).zip(won[start..].as_chunks::<LINE_WORDS>().0)
            {
                *line = Line::load(lanes, carried).or(above).words();
                in_all = in_all.and(line);
            }
            if in_all.filled() == u8::MAX {
                continue;
            }
            let before = found.len;
            let base = base + 64 * start;
            self.solve(Unsolved { rows: rows - 1, width: v, won: child, first_open: 0, base }, scratch, found);
            if v < width {
                set_all([&mut *carry], &found.places()[before..], base as u32);
            }
        }
    }

    /// Solves the children that are leaves, and returns the carry for the lower leaf's width.
    #[inline(always)]
    fn solve_leaves(&self, block: Unsolved<'_>, first_child: usize, found: &mut Found) -> Line<L> {
        let Unsolved { rows, width, won, base, .. } = block;
        let leaf = Leaf::of(rows);
        let lower = Leaf::of(rows - 1);
        let ends = self.places.words_by_width(rows);
        let out = found.room(LEAF_FINDS);
        let mut count = 0;
        let mut carry = Line::empty(self.lanes);
        if first_child == 0 {
            self.fetch_ahead(base / 64);
            solve_leaf(
                leaf,
                width.min(leaf.width),
                Line::load(self.lanes, won),
                #[inline(always)]
                |rank| {
                    out[count % LEAF_FINDS] = (base + rank) as u32;
                    count += 1;
                    let lower_rank = usize::from(leaf.lower_reach[rank]);
                    carry = carry.or(lower.reach(lower_rank, lower_rank >= LINE_BITS));
                },
            );
        }
        for v in first_child.max(leaf.width + 1)..width.min(lower.width) + 1 {
            let start = ends[v - 1];
            // Nothing reads the carry after the last child, so that one is spared the masks of wider diagrams.
            let narrower = if v < width { lower.within[v - 1].1 } else { LINE_BITS };
            self.fetch_ahead(base / 64 + start);
            solve_leaf(
                lower,
                v,
                carry.or(&won[start..]),
                #[inline(always)]
                |rank| {
                    out[count % LEAF_FINDS] = (base + 64 * start + rank) as u32;
                    count += 1;
                    carry = carry.or(lower.reach(rank, rank >= narrower));
                },
            );
        }
        found.len += count;
        carry
    }
}

/// The first diagram that is not won is P, and wins for all its parents; and so on.
///
/// Each step waits on the last, so what counts is its delay. Four words in plain registers give their
/// first bit in a third of the time that a vector does, so the halves of the line go there in turn.
#[inline(always)]
fn solve_leaf<L: Lanes>(leaf: &Leaf, width: usize, won: Line<L>, mut report: impl FnMut(usize)) {
    let open = won.missing_from(&leaf.within[width].0.0).words();
    let [mut half @ .., _, _, _, _] = *black_box(&open);
    let [_, _, _, _, mut upper @ ..] = open;
    while let Some(rank) = first_bit(half) {
        half = from_fn(|word| half[word] & leaf.spared_near[rank].0[word]);
        upper = from_fn(|word| upper[word] & leaf.spared_far[rank].0[word]);
        report(rank);
    }
    half = *black_box(&{ upper });
    while let Some(rank) = first_bit(half).map(|bit| LINE_BITS / 2 + bit) {
        half = from_fn(|word| half[word] & leaf.spared_near[rank].0[word]);
        report(rank);
    }
}

#[inline(always)]
fn first_bit([a, b, c, d]: [u64; 4]) -> Option<usize> {
    let low = select_unpredictable(a != 0, a.trailing_zeros(), 64 + b.trailing_zeros());
    let high = select_unpredictable(c != 0, c.trailing_zeros(), 64 + d.trailing_zeros());
    (a | b | c | d != 0).then(|| select_unpredictable(a | b != 0, low, 128 + high) as usize)
}
