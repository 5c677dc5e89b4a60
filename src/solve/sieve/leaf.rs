//! Tables for the *leaves*: blocks so small that they fit one cell, with a bit for each rank.

use std::{array::from_fn, hint::select_unpredictable, sync::OnceLock};

use super::cell::{BITS, WORDS, Words, single};
use crate::position::{Ranker, advance_diagram, count_diagrams};

/// Boards with a longer short side cannot be ranked.
const MOST_ROWS: usize = 33;

/// One cell, on one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Mask(pub Words);

/// The widest block of some number of rows that is a leaf. Masks are indexed by rank.
pub(super) struct Leaf {
    pub width: usize,
    /// All but the diagram and those that have a move to it.
    pub spared: [Mask; BITS],
    /// The diagram, with all wider ones that clamp to it.
    wider: [Mask; BITS],
    /// The rank of the diagram's lower rows, plus [`BITS`] if they are as wide as its first.
    pub lower_reach: [u16; BITS],
    /// By width: the diagrams that fit, and how many they are.
    pub within: Vec<(Mask, usize)>,
    /// By width: the bits that widening by one column copies.
    copies: Vec<Vec<Bits>>,
}

/// A run of bits that lies in one word, both before and after it is copied.
struct Bits {
    from_word: u8,
    to_word: u8,
    turn: u8,
    /// The other bits of the word that it goes to.
    others: u64,
}

/// The width of the leaf of `rows` ≥ 2.
pub(super) fn leaf_width(rows: usize) -> u64 {
    (1..).take_while(|&width| count_diagrams(rows as u64, width).is_some_and(|count| count <= BITS as u64)).count()
        as u64
}

impl Leaf {
    /// The leaf of `rows` ≥ 2. It depends on no board, so it is built once.
    pub fn of(rows: usize) -> &'static Self {
        static LEAVES: [OnceLock<Box<Leaf>>; MOST_ROWS] = [const { OnceLock::new() }; MOST_ROWS];
        LEAVES[rows].get_or_init(|| Self::build(rows))
    }

    /// What a P-position adds to the carry under a row: itself, and if it is as wide as that row,
    /// all that clamp to it.
    #[inline(always)]
    pub fn reach(&self, rank: usize, is_widest: bool) -> &Words {
        select_unpredictable(is_widest, &self.wider[rank % BITS].0, single(rank))
    }

    /// As [`Places::widen`](super::places::Places::widen), for a `set` that is a leaf so far.
    #[inline(always)]
    pub fn widen(&self, set: &mut [u64], width: usize) {
        let size = self.within[width].1;
        // The word that is being filled, and its bits so far.
        let (mut filling, mut word) = (size / 64, set[size / 64] | !0 << (size % 64));
        for &Bits { from_word, to_word, turn, others } in &self.copies[width] {
            let bits = set[usize::from(from_word)].rotate_left(turn.into()) | others;
            word = bits & select_unpredictable(usize::from(to_word) == filling, word, !0);
            filling = to_word.into();
            set[filling] = word;
        }
    }

    fn build(rows: usize) -> Box<Self> {
        let width = leaf_width(rows);
        let ranker = Ranker::beneath(&vec![width; rows]);
        let mask = |size: usize| Mask(from_fn(|word| !u64::MAX.unbounded_shl(size.saturating_sub(64 * word) as u32)));
        let sizes = (0..=width).map(|width| ranker.within(rows, width) as usize);
        let mut leaf = Box::new(Self {
            width: width as usize,
            spared: [Mask([!0; WORDS]); BITS],
            wider: [Mask([0; WORDS]); BITS],
            lower_reach: [0; BITS],
            within: sizes.map(|size| (mask(size), size)).collect(),
            copies: (0..=width).map(|width| copies(&ranker, width)).collect(),
        });
        let mut diagram = vec![0; rows];
        for rank in 0..ranker.positions() as usize {
            let (word, bit) = (rank / 64, 1 << (rank % 64));
            leaf.spared[rank].0[word] &= !bit;
            leaf.wider[rank].0[word] |= bit;
            ranker.for_each_child(&diagram, rank as u64, |row, child| {
                leaf.spared[child as usize].0[word] &= !bit;
                leaf.wider[child as usize].0[word] |= if row == 0 { bit } else { 0 };
            });
            let lower_rank = rank - ranker.below(rows, diagram[0]) as usize;
            leaf.lower_reach[rank] = (lower_rank + BITS * usize::from(diagram[1] == diagram[0])) as u16;
            advance_diagram(&mut diagram);
        }
        leaf
    }
}

/// In rank order, the clamps of the diagrams that are one wider are ever shorter tails of the leaf.
fn copies(ranker: &Ranker, width: u64) -> Vec<Bits> {
    let (end, mut copies) = (ranker.within(ranker.rows(), width), Vec::new());
    let mut to = end;
    for rows in (0..ranker.rows()).rev() {
        if rows > 0 && count_diagrams(rows as u64 + 1, width + 1).is_none_or(|count| count > BITS as u64) {
            to = to.next_multiple_of(64);
        }
        let mut from = end - ranker.within(rows, width);
        while from < end {
            let length = (end - from).min(64 - from % 64).min(64 - to % 64);
            let others = !(u64::MAX >> (64 - length) << (to % 64));
            let turn = (to.wrapping_sub(from) % 64) as u8;
            copies.push(Bits { from_word: (from / 64) as u8, to_word: (to / 64) as u8, turn, others });
            (from, to) = (from + length, to + length);
        }
    }
    copies
}
