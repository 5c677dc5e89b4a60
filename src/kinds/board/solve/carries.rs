//! Carries that are kept: a piece adds its P-positions to them, and hands them on to the pieces that are one cell
//! longer in that row.

use std::{mem::take, sync::Mutex};

use super::{
    cuts::{Cuts, Piece},
    kernel::first_read,
};
use crate::{
    run::{
        lock,
        vector::{
            Lanes,
            sets::{LINE_WORDS, first_unfilled, set_all, unite},
        },
    },
    sweep::outcomes::Tiling,
};

/// The places of one piece that a move in one of its top rows wins.
#[derive(Clone, Default)]
pub(super) struct Carry {
    pub words: Vec<u64>,
    /// So many words at the start have no zero. On thin boards those are most, and are skipped.
    pub full: usize,
}

/// The carries that have been handed on and wait for their tiles. Those of a tile are by piece, and then by row.
pub(super) type WaitingCarries = Vec<Mutex<Vec<Carry>>>;

/// The carries of the tile that a worker is solving.
pub(super) struct TileCarries<'a> {
    cuts: &'a Cuts,
    tiling: &'a Tiling,
    waiting: &'a WaitingCarries,
    tile: usize,
    own: Vec<Carry>,
    /// The top of the piece that a carry is being handed to.
    taker: Vec<usize>,
}

impl<'a> TileCarries<'a> {
    pub fn take(cuts: &'a Cuts, tiling: &'a Tiling, waiting: &'a WaitingCarries, tile: usize) -> Self {
        let own = take(&mut *lock(&waiting[tile]));
        Self { cuts, tiling, waiting, tile, own, taker: Vec::new() }
    }

    /// Those of the tile's piece with this `index`, which has so many top rows. Past the last piece there are none.
    #[inline(always)]
    pub fn of_piece(&self, index: usize, top_rows: usize) -> &[Carry] {
        self.own.get(index * top_rows..(index + 1) * top_rows).unwrap_or_default()
    }

    /// Puts in `won` the union of the carries of the piece with this `index`, as far as the kernel will read it. Returns
    /// its first word that may have a zero.
    #[inline(always)]
    pub fn unite<L: Lanes>(&self, lanes: L, index: usize, piece: Piece<'_>, won: &mut [u64]) -> usize {
        let places = &self.cuts.places;
        let carries = self.of_piece(index, piece.top.len());
        let first_open = carries.iter().map(|carry| carry.full).fold(0, usize::max);
        let read = first_read(places, piece.rows, first_open)..places.words(piece.rows, piece.width);
        let won = &mut won[read.clone()];
        for (pass, carries) in carries.chunks(3).enumerate() {
            let set = |index: usize| &carries[index.min(carries.len() - 1)].words[read.clone()];
            match (pass, carries.len()) {
                (0, 3) => unite::<L, 3, false>(lanes, won, [set(0), set(1), set(2)]),
                (0, _) => unite::<L, 2, false>(lanes, won, [set(0), set(1)]),
                (_, 1) => unite::<L, 1, true>(lanes, won, [set(0)]),
                _ => unite::<L, 3, true>(lanes, won, [set(0), set(1), set(2)]),
            }
        }
        first_open
    }

    /// Hands on the carries of the piece with this `index`, whose P-positions have the places `found`.
    #[inline(always)]
    pub fn hand_on(&mut self, lanes: impl Lanes, index: usize, piece: Piece<'_>, found: &[u32]) {
        let Piece { top, rows, width } = piece;
        for row in 0..top.len() {
            let mut carry = take(&mut self.own[index * top.len() + row]);
            if top[row] == self.cuts.limit_under(&top[..row]) {
                continue;
            }
            set_all([&mut carry.words[..]], found, 0);
            // The last line is left out, since widening may open the gaps in it.
            let settled = carry.words.len().saturating_sub(LINE_WORDS);
            carry.full = first_unfilled(lanes, &carry.words[..settled], carry.full.min(settled));

            // Once this row is longer, the rows that were as long may be too. They are cut back by the same moves.
            let equal_end = row + top[row..].iter().take_while(|&&length| length == top[row]).count();
            for grown_end in row + 1..=equal_end {
                self.taker.clear();
                self.taker.extend(top);
                self.taker[row..grown_end].fill(top[row] + 1);
                let mut carry = if grown_end == equal_end { take(&mut carry) } else { carry.clone() };
                let widens = grown_end == top.len() && width == top[row];
                if widens {
                    self.widen(&mut carry, rows, width);
                }
                self.give(row, carry);
            }
        }
        if width < self.cuts.limit_under(top) {
            self.start_next_row(piece, found);
        }
    }

    /// `piece` is the first of a block that is cut. The children after it have one more top row, whose carry starts here.
    fn start_next_row(&mut self, piece: Piece<'_>, mut found: &[u32]) {
        let places = &self.cuts.places;
        let mut carry = Carry { words: vec![0; places.words(piece.rows - 1, piece.width + 1)], full: 0 };
        carry.words[0] = !1;
        for length in 0..=piece.width {
            let end = places.end(piece.rows, length) as u32;
            let child = found.split_off(..found.partition_point(|&place| place < end)).unwrap_or_default();
            set_all([&mut carry.words[..]], child, places.start(piece.rows, length) as u32);
            places.widen(&mut carry.words, piece.rows - 1, length);
        }
        self.taker.clear();
        self.taker.extend(piece.top);
        self.taker.push(piece.width + 1);
        self.give(piece.top.len(), carry);
    }

    #[inline(always)]
    fn widen(&self, carry: &mut Carry, rows: usize, width: usize) {
        let words = self.cuts.places.words(rows, width + 1);
        if carry.words.capacity() < words {
            // A carry grows many times, but doubling it would waste too much.
            carry.words.reserve_exact(words + words / 8 - carry.words.len());
        }
        carry.words.resize(words, 0);
        self.cuts.places.widen(&mut carry.words, rows, width);
    }

    /// Gives the `carry` of `row` to the first piece under the taker's top. If it has grown past that piece, the rest
    /// goes to the next child.
    #[inline(always)]
    fn give(&mut self, row: usize, mut carry: Carry) {
        loop {
            let Piece { rows, width, .. } = self.cuts.piece(&self.taker);
            let words = self.cuts.places.words(rows, width);
            let rest = carry.words.split_off(words);
            let location = self.cuts.locate(&self.taker);
            let pieces = self.tiling.pieces(location.tile);
            let top_rows = self.taker.len();
            let put = |carries: &mut Vec<Carry>| {
                carries.resize_with(pieces.len() * top_rows, Carry::default);
                carries[(location.piece - pieces.start) * top_rows + row] = carry;
            };
            if location.tile == self.tile {
                put(&mut self.own);
            } else {
                put(&mut lock(&self.waiting[location.tile]));
            }
            if rest.is_empty() {
                return;
            }
            self.taker.push(width + 1);
            carry = Carry { words: rest, full: 0 };
        }
    }
}
