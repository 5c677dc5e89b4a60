//! Carries that are rebuilt from the lists of P-positions of the pieces one move away.
//!
//! A list is cut into pages of places, so that all the lists can be applied to one page while it is in the cache:
//!
//! ```text
//! | where each page starts, and where the last ends: 32 bits each | the places within their pages: 16 bits each |
//! ```

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::cuts::{Cuts, MoveTarget, Piece};
use crate::{
    run::vector::{Lanes, sets::set_all},
    sweep::outcomes::{List, TileLists},
};

/// A page, at a byte for each place, fits the nearest cache.
const PAGE_WORDS: usize = 512;
pub(super) const PAGE_BITS: usize = 64 * PAGE_WORDS;

/// A byte for each place of a page, all zero between uses. It is twice as long, so that any `u16` is in bounds.
#[repr(align(64))]
pub(super) struct PageMarks([u8; 1 << 16]);

impl Default for PageMarks {
    fn default() -> Self {
        Self([0; _])
    }
}

/// The list of a piece of so many `words`, whose P-positions have the rising places `found`.
#[inline(always)]
pub(super) fn list_of(found: &[u32], words: usize) -> List {
    let starts = words.div_ceil(PAGE_WORDS) + 1;
    let mut list = vec![0; starts + found.len().div_ceil(2)];
    let (header, places) = list.split_at_mut(starts);
    for (page, start) in header.iter_mut().enumerate() {
        *start = (2 * starts + found.partition_point(|&place| (place as usize) < page * PAGE_BITS)) as u32;
    }
    for (short, &place) in cast_slice_mut::<_, u16>(places).iter_mut().zip(found) {
        *short = (place as usize % PAGE_BITS) as u16;
    }
    list.into()
}

/// One page of a list. The next is fetched meanwhile.
#[inline(always)]
fn page_of(lanes: impl Lanes, list: &[u32], page: usize) -> &[u16] {
    let places: &[u16] = &cast_slice(list)[list[page] as usize..list[page + 1] as usize];
    for line in 0..5 {
        lanes.prefetch(places.as_ptr_range().end.wrapping_add(32 * line));
    }
    places
}

/// Visits where the moves in the top rows of `piece` lead, the deepest bites first.
#[inline(always)]
pub(super) fn for_each_target(cuts: &Cuts, piece: Piece<'_>, mut visit: impl FnMut(MoveTarget)) {
    for left in 0..piece.top.first().copied().unwrap_or(0) {
        for row in (0..piece.top.len()).take_while(|&row| left < piece.top[row]) {
            visit(cuts.target(piece, row, left));
        }
    }
}

/// Fills `won` with the places of `piece` that a move in its top rows wins.
#[inline(always)]
pub(super) fn rebuild<L: Lanes>(
    lanes: L,
    cuts: &Cuts,
    lists: &TileLists<'_>,
    piece: Piece<'_>,
    won: &mut [u64],
    marks: &mut PageMarks,
) {
    // The lists are all looked up before any is read, so that their cache misses overlap.
    let mut targets = Vec::with_capacity(256);
    for_each_target(cuts, piece, |target| targets.push((lists.get(target.piece), target)));
    for (list, target) in &targets {
        lanes.prefetch(list.as_ptr().wrapping_add(target.places.start / PAGE_BITS));
    }

    // A move that leaves fewer cells than the piece is wide cuts the lower rows too. So it is marked while the set is
    // just that wide, and widening takes it to every diagram that is cut to the same.
    won[0] = !1;
    let mut width = 0;
    let mut same_shape = Vec::with_capacity(targets.len());
    for (list, target) in &targets {
        while width < piece.width.min(target.left) {
            cuts.places.widen(won, piece.rows, width);
            width += 1;
        }
        if width == piece.width && target.rows == piece.rows {
            same_shape.push(*list);
        } else {
            set_bits(lanes, list, &target.places, won);
        }
    }
    for width in width..piece.width {
        cuts.places.widen(won, piece.rows, width);
    }
    mark_by_bytes(lanes, &same_shape, &mut won[..cuts.places.words(piece.rows, piece.width)], marks);
}

/// Sets the bit of each place of `list` that is within `places`, counted from their start.
#[inline(always)]
fn set_bits(lanes: impl Lanes, list: &[u32], places: &Range<usize>, set: &mut [u64]) {
    for page in places.start / PAGE_BITS..places.end.div_ceil(PAGE_BITS) {
        let base = page * PAGE_BITS;
        let mut listed = page_of(lanes, list, page);
        if places.end < base + PAGE_BITS {
            listed = &listed[..listed.partition_point(|&place| base + usize::from(place) < places.end)];
        }
        if places.start > base {
            listed = &listed[listed.partition_point(|&place| base + usize::from(place) < places.start)..];
            set_all([&mut *set], listed, (places.start - base) as u32);
        } else {
            // Only a part of a leaf starts within a word, and then `set` is short.
            let offset = base - places.start;
            set_all([&mut set[offset / 64..]], listed, (offset as u32 % 64).wrapping_neg());
        }
    }
}

/// Adds every place of `lists` to `set`. Storing a byte takes half as long as setting a bit.
#[inline(always)]
fn mark_by_bytes(lanes: impl Lanes, lists: &[&[u32]], set: &mut [u64], PageMarks(marks): &mut PageMarks) {
    if lists.is_empty() {
        return;
    }
    for (page, words) in set.chunks_mut(PAGE_WORDS).enumerate() {
        for list in lists {
            let places = page_of(lanes, list, page);
            let mut mark = |&place: &u16| marks[usize::from(place)] = 0x80;
            let (eights, rest) = places.as_chunks::<8>();
            for eight in eights {
                eight.iter().for_each(&mut mark);
            }
            // Marking a few twice is quicker than a loop whose length cannot be foreseen.
            match places.last_chunk::<8>() {
                Some(last) => last.iter().for_each(mark),
                None => rest.iter().for_each(mark),
            }
        }
        for (word, bytes) in words.iter_mut().zip(marks.as_chunks_mut().0) {
            *word |= lanes.top_bits(bytes);
            *bytes = [0; 64];
        }
    }
}
