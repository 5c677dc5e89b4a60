//! Carries that are kept, and handed on from piece to piece.
//!
//! Each block that is cut has the carry of its first free row, as one set over all the rows under
//! that. A piece reads its own stretch of the carry of each top row, and adds its P-positions there.
//! Once such a row is longer, the rows just under it may be too. Their stretches start as copies of
//! the one that they clamp to.
#![allow(unsafe_code)]

use std::{
    ops::Range,
    slice,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use super::{
    cell::{WORDS, first_unfilled, set_all, unite},
    places::Places,
};
use crate::{position::Ranker, run::vector::Lanes, solve::store::Store};

/// A stretch of at least so many words has a note of how many at its start are full.
const NOTED_WORDS: usize = 64;

/// The words that so many words of carries take, with their notes.
pub(super) fn space_words(carry_words: usize) -> usize {
    carry_words.saturating_add(carry_words / (2 * NOTED_WORDS) + 1)
}

/// One block within a tile, which the kernel solves whole.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub top: &'a [u64],
    pub rows: usize,
    /// The last top row, unless this is the leaf of a block that is cut.
    pub width: usize,
    pub words: usize,
}

impl Piece<'_> {
    pub fn is_whole_block(&self) -> bool {
        self.top.last() == Some(&(self.width as u64))
    }
}

/// The order of the tiles keeps two workers from one stretch: the pieces that share one differ in a
/// single top row, so one waits on the other; and a copy is made by a piece that its readers wait on.
pub(super) struct Kept<'a, L> {
    lanes: L,
    ranker: &'a Ranker,
    places: &'a Places,
    words: Store<'a, u64>,
    /// By the first word of a stretch, over [`NOTED_WORDS`]: its full words, times that, plus the
    /// remainder. On thin boards most words are full, and are skipped. Zero is always true.
    notes: &'a [AtomicU32],
}

impl<'a, L: Lanes> Kept<'a, L> {
    /// `space` is zeroed, and as long as [`space_words`] says.
    pub fn new(lanes: L, ranker: &'a Ranker, places: &'a Places, space: &'a mut [u64], carry_words: usize) -> Self {
        let (words, notes) = space.split_at_mut(carry_words);
        // SAFETY: an atomic is laid out as its number is, and these are borrowed for as long.
        let notes = unsafe { slice::from_raw_parts(notes.as_mut_ptr().cast(), 2 * notes.len()) };
        Self { lanes, ranker, places, words: Store::new(words), notes }
    }

    /// Where the stretch of `top` starts within the carry of `row`, once the `grown` rows under that are one longer.
    #[inline(always)]
    pub fn offset(&self, top: &[u64], row: usize, grown: usize) -> usize {
        let start = |lower: usize| {
            let length = top[lower] as usize + usize::from(lower <= row + grown);
            self.places.words(self.ranker.rows() - lower, length - 1)
        };
        (row + 1..top.len()).map(start).sum()
    }

    /// # Safety
    /// The stretch is one of the piece that the caller is solving, and no other slice of it lives.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "workers hold disjoint stretches at once")]
    pub unsafe fn stretch(&self, start: usize, words: usize) -> &mut [u64] {
        // SAFETY: the order of the tiles keeps other workers away.
        unsafe { self.words.claim(start..start + words) }
    }

    /// For a prefetch.
    pub fn address(&self, word: usize) -> *const u64 {
        self.words.address(word)
    }

    /// How many words at the start of the stretch are known to be full.
    #[inline(always)]
    pub fn full_words(&self, start: usize, words: usize) -> usize {
        let note = if words < NOTED_WORDS { 0 } else { self.notes[start / NOTED_WORDS].load(Relaxed) as usize };
        if note % NOTED_WORDS == start % NOTED_WORDS { note / NOTED_WORDS } else { 0 }
    }

    /// Clears the notes of words that another carry may have used.
    #[inline(always)]
    fn forget(&self, words: Range<usize>) {
        self.notes[words.start / NOTED_WORDS..words.end.div_ceil(NOTED_WORDS)]
            .iter()
            .for_each(|note| note.store(0, Relaxed));
    }

    /// Puts the union of the stretches at `starts` in the `part` of `won`.
    ///
    /// # Safety
    /// As [`Self::stretch`].
    #[inline(always)]
    pub unsafe fn unite(&self, starts: &[usize], part: Range<usize>, won: &mut [u64]) {
        // SAFETY: as for this function.
        let read = |start: usize| unsafe { self.words.finished(start + part.start..start + part.end) };
        for (pass, starts) in starts.chunks(3).enumerate() {
            let won = &mut won[part.clone()];
            let three = || [0, 1, 2].map(|index| read(starts[index % starts.len()]));
            match (pass, starts) {
                (0, &[a, b]) => unite::<L, 2, false>(self.lanes, won, [read(a), read(b)]),
                (0, _) => unite::<L, 3, false>(self.lanes, won, three()),
                (_, &[a]) => unite::<L, 1, true>(self.lanes, won, [read(a)]),
                _ => unite::<L, 3, true>(self.lanes, won, three()),
            }
        }
    }

    /// Starts the `carry` of a block's first free row, from the places of the P-positions that
    /// have that row shorter than `length`. Those all lie in the block's leaf.
    ///
    /// # Safety
    /// The caller is solving the first tile of the block, which has `rows`.
    pub unsafe fn start(&self, carry: usize, rows: usize, length: usize, mut found: &[u32]) {
        // SAFETY: every other tile of the block waits on this one.
        let set = unsafe { self.stretch(carry, self.places.words(rows - 1, length)) };
        self.forget(carry..carry + set.len());
        set[0] = !1;
        for width in 0..length {
            let [start, end] = [width, width + 1].map(|width| self.ranker.below(rows, width as u64) as u32);
            let child = found.split_off(..found.partition_point(|&place| place < end)).unwrap_or_default();
            set_all([&mut *set], child, start);
            self.places.widen(set, rows - 1, width);
        }
    }

    /// Adds the places that are `found` to the stretches at `starts`, several in a pass.
    ///
    /// # Safety
    /// As [`Self::stretch`], and the stretches differ.
    #[inline(always)]
    pub unsafe fn add(&self, starts: &[usize], words: usize, found: &[u32]) {
        // SAFETY: as for this function.
        let own = |start: usize| unsafe { self.stretch(start, words) };
        for starts in starts.chunks(3) {
            match *starts {
                [a, b, c] => set_all([own(a), own(b), own(c)], found, 0),
                [a, b] => set_all([own(a), own(b)], found, 0),
                _ => set_all([own(starts[0])], found, 0),
            }
        }
    }

    /// Readies the `carry` of `row`, which has the P-positions of `piece`, for the pieces that are one longer there.
    ///
    /// # Safety
    /// The caller is solving `piece`, and `carry` is that of its block.
    #[inline(always)]
    pub unsafe fn hand_on(&self, carry: usize, row: usize, piece: Piece<'_>) {
        let Piece { top, rows, width, words } = piece;
        let (start, wider_words) = (carry + self.offset(top, row, 0), self.places.words(rows, width + 1));
        let widens = |grown: usize| row + grown + 1 == top.len() && piece.is_whole_block();
        // SAFETY: the stretch is the piece's own. Where it widens, nothing follows it yet.
        let own = unsafe { self.stretch(start, if widens(0) { wider_words } else { words }) };
        if words >= NOTED_WORDS {
            // The last cell is left out, since widening may open the gaps in it.
            let full = first_unfilled(self.lanes, &own[..words - WORDS], self.full_words(start, words));
            self.notes[start / NOTED_WORDS].store((full * NOTED_WORDS + start % NOTED_WORDS) as u32, Relaxed);
        }
        if widens(0) {
            self.forget((start + words).next_multiple_of(NOTED_WORDS).min(start + wider_words)..start + wider_words);
            return self.places.widen(own, rows, width);
        }
        for grown in (1..top.len() - row).take_while(|grown| top[row + grown] == top[row]) {
            let start = carry + self.offset(top, row, grown);
            // SAFETY: this stretch is new, and the pieces that will read it wait on this one.
            let copy = unsafe { self.stretch(start, if widens(grown) { wider_words } else { words }) };
            self.forget(start..start + copy.len());
            copy[..words].copy_from_slice(own);
            if widens(grown) {
                self.places.widen(copy, rows, width);
            }
        }
    }
}
