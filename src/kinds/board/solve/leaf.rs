//! Tables for the *leaves*: blocks so small that they fit one line, with a bit for each rank.
#![allow(unsafe_code)]

use std::{array::from_fn, hint::select_unpredictable, sync::OnceLock};

use crate::{
    run::vector::sets::{LINE_BITS, LINE_WORDS, Words, single},
    shape::{Ranker, advance_diagram, count_diagrams},
};

/// Boards with a longer short side cannot be ranked.
const MOST_ROWS: usize = 33;

/// One line, on one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Mask(pub Words);

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Half(pub [u64; LINE_WORDS / 2]);

/// The widest block of some number of rows that is a leaf. Masks are indexed by rank.
pub(super) struct Leaf {
    pub width: usize,
    /// All but the diagram and those that have a move to it, in its own half of the line.
    pub spared_near: [Half; LINE_BITS],
    /// The same in the upper half, for a diagram of the lower.
    pub spared_far: [Half; LINE_BITS / 2],
    /// The diagram, with all wider ones that clamp to it.
    wider: [Mask; LINE_BITS],
    /// The rank of the diagram's lower rows, plus [`LINE_BITS`] if they are as wide as its first.
    pub lower_reach: [u16; LINE_BITS],
    /// By width: the diagrams that fit, and how many they are.
    pub within: Vec<(Mask, usize)>,
    /// By width.
    widenings: Vec<Widening>,
}

/// The bits that widening by one column copies.
struct Widening {
    /// The words of the wider set.
    end: usize,
    runs: Vec<BitRun>,
}

/// A run of bits that lies in one word, both before and after it is copied.
struct BitRun {
    from_word: u8,
    to_word: u8,
    turn: u8,
    /// −1 if it is the first run in the word that it goes to, and otherwise 0.
    starts_word: i8,
    /// The other bits of the word that it goes to.
    others: u64,
}

/// The width of the leaf of `rows` ≥ 2.
pub(super) fn leaf_width(rows: usize) -> u64 {
    (1..).take_while(|&width| count_diagrams(rows as u64, width).is_some_and(|count| count <= LINE_BITS as u64)).count()
        as u64
}

impl Leaf {
    /// The leaf of `rows` ≥ 2. It depends on no board, so it is built once.
    pub fn of(rows: usize) -> &'static Self {
        static LEAVES: [OnceLock<Box<Leaf>>; MOST_ROWS + 1] = [const { OnceLock::new() }; _];
        LEAVES[rows].get_or_init(|| Self::build(rows))
    }

    /// What a P-position adds to the carry under a row: itself, and if it is as wide as that row,
    /// all that clamp to it.
    #[inline(always)]
    pub fn reach(&self, rank: usize, is_widest: bool) -> &Words {
        select_unpredictable(is_widest, &self.wider[rank % LINE_BITS].0, single(rank))
    }

    /// As [`Places::widen`](super::places::Places::widen), for a `set` that is a leaf so far.
    #[inline(always)]
    pub fn widen(&self, set: &mut [u64], width: usize) {
        let Widening { end, runs } = &self.widenings[width];
        let size = self.within[width].1;
        // With ones past its end, the last line of a set can show that all is won.
        if let Some(past) = set[*end..].first_chunk_mut() {
            *past = [!0; LINE_WORDS];
        }
        let set = &mut set[..*end];
        set[size / 64] |= !0 << (size % 64);
        // A word is built in a register, since reading it back from memory would stall.
        let mut word = set[size / 64];
        for &BitRun { from_word, to_word, turn, starts_word, others } in runs {
            // SAFETY: `Widening::new` puts `end` past every word of a run.
            unsafe {
                let bits = set.get_unchecked(usize::from(from_word)).rotate_left(turn.into());
                word = (word | starts_word as u64) & (bits | others);
                *set.get_unchecked_mut(usize::from(to_word)) = word;
            }
        }
    }

    fn build(rows: usize) -> Box<Self> {
        let width = leaf_width(rows);
        let ranker = Ranker::beneath(&vec![width; rows]);
        let mask = |size: usize| Mask(from_fn(|word| !u64::MAX.unbounded_shl(size.saturating_sub(64 * word) as u32)));
        let sizes = (0..=width).map(|width| ranker.within(rows, width) as usize);
        let mut leaf = Box::new(Self {
            width: width as usize,
            spared_near: [Half([!0; LINE_WORDS / 2]); LINE_BITS],
            spared_far: [Half([!0; LINE_WORDS / 2]); LINE_BITS / 2],
            wider: [Mask([0; LINE_WORDS]); LINE_BITS],
            lower_reach: [0; LINE_BITS],
            within: sizes.map(|size| (mask(size), size)).collect(),
            widenings: (0..=width).map(|width| Widening::new(&ranker, width)).collect(),
        });
        let mut diagram = vec![0; rows];
        for rank in 0..ranker.positions() as usize {
            let word = rank / 64;
            let bit = 1 << (rank % 64);
            leaf.spared_near[rank].0[word % (LINE_WORDS / 2)] &= !bit;
            leaf.wider[rank].0[word] |= bit;
            ranker.for_each_child(&diagram, rank as u64, |row, child| {
                let is_near = child as usize / (LINE_BITS / 2) == rank / (LINE_BITS / 2);
                let spared = if is_near { &mut leaf.spared_near[..] } else { &mut leaf.spared_far[..] };
                spared[child as usize].0[word % (LINE_WORDS / 2)] &= !bit;
                leaf.wider[child as usize].0[word] |= if row == 0 { bit } else { 0 };
            });
            let lower_rank = rank - ranker.below(rows, diagram[0]) as usize;
            leaf.lower_reach[rank] = (lower_rank + LINE_BITS * usize::from(diagram[1] == diagram[0])) as u16;
            advance_diagram(&mut diagram);
        }
        leaf
    }
}

impl Widening {
    /// In rank order, the clamps of the diagrams that are one wider are ever shorter tails of the leaf.
    fn new(ranker: &Ranker, width: u64) -> Self {
        let end = ranker.within(ranker.rows(), width);
        let mut runs = Vec::new();
        let mut to = end;
        for rows in (0..ranker.rows()).rev() {
            if rows > 0 && count_diagrams(rows as u64 + 1, width + 1).is_none_or(|count| count > LINE_BITS as u64) {
                to = to.next_multiple_of(64);
            }
            let mut from = end - ranker.within(rows, width);
            while from < end {
                let length = (end - from).min(64 - from % 64).min(64 - to % 64);
                let others = !(u64::MAX >> (64 - length) << (to % 64));
                let turn = (to.wrapping_sub(from) % 64) as u8;
                let starts_word = -i8::from(to.is_multiple_of(64));
                runs.push(BitRun { from_word: (from / 64) as u8, to_word: (to / 64) as u8, turn, starts_word, others });
                from += length;
                to += length;
            }
        }
        Self { end: to.div_ceil(64) as usize, runs }
    }
}
