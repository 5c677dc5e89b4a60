//! Where each diagram of a block has its bit: its *place*.
//!
//! Places are in rank order, with gaps so that no set is ever shifted. The block's leaf comes
//! first. Each wider child follows from the start of a word, and is laid out in the same way:
//!
//! ```text
//! | the leaf: first row 0..=w | child w + 1 | child w + 2 | …
//! ```
//!
//! A block of one row is simply a bit for each length. Like ranks, places do not depend on the
//! width. The bits in the gaps count as won.

use super::{
    cell::WORDS,
    leaf::{Leaf, leaf_width},
};
use crate::position::Ranker;

/// Lists of places are applied to so many words at a time, which fit the nearest cache.
pub(super) const PAGE_WORDS: usize = 1 << 10;

pub(super) struct Places {
    /// By rows, from two on, and then by width: the words of a block.
    words: Vec<Vec<usize>>,
    leaf_widths: Vec<usize>,
}

impl Places {
    /// For the blocks under at least one row of a board.
    pub fn new(ranker: &Ranker) -> Self {
        let mut places = Self { words: Vec::new(), leaf_widths: Vec::new() };
        for rows in 2..ranker.rows() {
            let (leaf_width, mut words) = (leaf_width(rows), Vec::<usize>::new());
            for width in 0..=ranker.cols() {
                words.push(match words.last() {
                    Some(narrower) if width > leaf_width => narrower + places.words(rows - 1, width as usize),
                    _ => ranker.within(rows, width).div_ceil(64) as usize,
                });
            }
            places.words.push(words);
            places.leaf_widths.push(leaf_width as usize);
        }
        places
    }

    /// The words of a block. They are also the start of the next child, if it is past the leaf.
    #[inline(always)]
    pub fn words(&self, rows: usize, width: usize) -> usize {
        if rows == 1 { width / 64 + 1 } else { self.words[rows - 2][width] }
    }

    /// [`Self::words`] for each width. `rows` ≥ 2.
    #[inline(always)]
    pub fn words_by_width(&self, rows: usize) -> &[usize] {
        &self.words[rows - 2]
    }

    /// `rows` ≥ 2.
    #[inline(always)]
    pub fn leaf_width(&self, rows: usize) -> usize {
        self.leaf_widths[rows - 2]
    }

    /// Widens a `set` over `rows` × `width` by one column: each new diagram takes the bit of its
    /// clamp to the old width. So the new child is the last one, widened in turn.
    #[inline(always)]
    pub fn widen(&self, mut set: &mut [u64], mut rows: usize, width: usize) {
        while rows > 1 && width > self.leaf_width(rows) {
            let (last_child, end) = (self.words(rows, width - 1), self.words(rows, width));
            // Most children are short, and whole cells are quicker than a call. What is too much is written again.
            match end - last_child {
                ..=WORDS if end + WORDS <= set.len() => set.copy_within(last_child..last_child + WORDS, end),
                words if words <= 3 * WORDS && end + 3 * WORDS <= set.len() => {
                    let cells: [u64; 3 * WORDS] = std::array::from_fn(|word| set[last_child..][..3 * WORDS][word]);
                    set[end..][..3 * WORDS].copy_from_slice(&cells);
                }
                _ => set.copy_within(last_child..end, end),
            }
            (set, rows) = (&mut set[end..], rows - 1);
        }
        if rows > 1 {
            return Leaf::of(rows).widen(set, width);
        }
        let (longest, (word, bit)) = (set[width / 64] >> (width % 64) & 1, ((width + 1) / 64, (width + 1) % 64));
        set[word] = set[word] & !(!0 << bit) | (!1 | longest) << bit;
    }
}

/// Turns the places of blocks into ranks within them, and back.
pub(super) struct PlaceRanks {
    /// By rows, from two on: the bits in the gaps before each word.
    gaps: Vec<Vec<u32>>,
}

impl PlaceRanks {
    /// For blocks up to the `widest` of each number of rows, which does not rise with the rows.
    pub fn new(ranker: &Ranker, places: &Places, widest: impl Fn(usize) -> usize) -> Self {
        let mut all = Self { gaps: Vec::new() };
        for rows in 2..ranker.rows() {
            let leaf_width = places.leaf_width(rows).min(widest(rows));
            let mut gaps = vec![0; places.words(rows, leaf_width)];
            for width in leaf_width + 1..=widest(rows) {
                let before = (64 * gaps.len() as u64 - ranker.below(rows, width as u64)) as u32;
                let within = |word: usize| all.of(rows - 1).map_or(0, |lower| lower[word]);
                gaps.extend((0..places.words(rows - 1, width)).map(|word| before + within(word)));
            }
            all.gaps.push(gaps);
        }
        all
    }

    /// One row has no gaps.
    #[inline(always)]
    fn of(&self, rows: usize) -> Option<&[u32]> {
        rows.checked_sub(2).map(|index| &self.gaps[index][..])
    }

    #[inline(always)]
    pub fn append_ranks(&self, rows: usize, places: &[u32], ranks: &mut Vec<u32>) {
        let before = ranks.len();
        ranks.extend_from_slice(places);
        if let Some(gaps) = self.of(rows) {
            let close_up = |place: &mut u32| *place -= gaps[*place as usize / 64];
            let (fours, rest) = ranks[before..].as_chunks_mut::<4>();
            fours.iter_mut().for_each(|four| four.iter_mut().for_each(close_up));
            rest.iter_mut().for_each(close_up);
        }
    }

    /// The places of rising `ranks`.
    pub fn places(&self, rows: usize, ranks: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
        let (gaps, mut word) = (self.of(rows), 0);
        ranks.map(move |rank| {
            let Some(gaps) = gaps else { return rank };
            while gaps.get(word + 1).is_some_and(|gap| 64 * (word as u32 + 1) - gap <= rank) {
                word += 1;
            }
            rank + gaps[word]
        })
    }
}
