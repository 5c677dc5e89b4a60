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

use super::leaf::{Leaf, leaf_width};
use crate::{run::vector::sets::LINE_WORDS, shape::Ranker};

/// A block of up to so many words turns places into ranks by a table. A larger one is taken child by child.
const TABLED_WORDS: usize = 1 << 14;

pub(super) struct Places {
    /// By rows, from two on, and then by width: the words of a block.
    words: Vec<Vec<usize>>,
    leaf_widths: Vec<usize>,
    /// Likewise, for the widths within the leaf: the diagrams of a block.
    leaf_ends: Vec<Vec<usize>>,
}

impl Places {
    /// For the blocks up to the `widest` of each number of rows, which does not rise with the rows.
    pub fn new(ranker: &Ranker, widest: impl Fn(usize) -> usize) -> Self {
        let mut places = Self { words: Vec::new(), leaf_widths: Vec::new(), leaf_ends: Vec::new() };
        for rows in 2..=ranker.rows() {
            let leaf_width = leaf_width(rows) as usize;
            let mut words = Vec::<usize>::new();
            for width in 0..=widest(rows) {
                words.push(match words.last() {
                    Some(narrower) if width > leaf_width => narrower + places.words(rows - 1, width),
                    _ => ranker.within(rows, width as u64).div_ceil(64) as usize,
                });
            }
            places.words.push(words);
            places.leaf_widths.push(leaf_width);
            places.leaf_ends.push(Vec::from_iter(
                (0..=leaf_width.min(widest(rows))).map(|width| ranker.within(rows, width as u64) as usize),
            ));
        }
        places
    }

    /// The place of the first diagram of `rows` whose first row has this `length`.
    #[inline(always)]
    pub fn start(&self, rows: usize, length: usize) -> usize {
        match length {
            0 => 0,
            _ if rows > 1 && length > self.leaf_width(rows) => 64 * self.words(rows, length - 1),
            _ => self.end(rows, length - 1),
        }
    }

    /// The end of the places of the diagrams within `rows` × `width`.
    #[inline(always)]
    pub fn end(&self, rows: usize, width: usize) -> usize {
        if rows == 1 {
            return width + 1;
        }
        self.leaf_ends[rows - 2].get(width).copied().unwrap_or_else(|| 64 * self.words(rows, width))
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
            let last_child = self.words(rows, width - 1);
            let end = self.words(rows, width);
            // Most children are short, and whole lines are quicker than a call. What is too much is written again.
            match end - last_child {
                ..=LINE_WORDS if end + LINE_WORDS <= set.len() => {
                    set.copy_within(last_child..last_child + LINE_WORDS, end)
                }
                words if words <= 3 * LINE_WORDS && end + 3 * LINE_WORDS <= set.len() => {
                    let lines: [u64; 3 * LINE_WORDS] =
                        std::array::from_fn(|word| set[last_child..][..3 * LINE_WORDS][word]);
                    set[end..][..3 * LINE_WORDS].copy_from_slice(&lines);
                }
                _ => set.copy_within(last_child..end, end),
            }
            set = &mut set[end..];
            rows -= 1;
        }
        if rows > 1 {
            return Leaf::of(rows).widen(set, width);
        }
        let longest = set[width / 64] >> (width % 64) & 1;
        let word = (width + 1) / 64;
        let bit = (width + 1) % 64;
        set[word] = set[word] & !(!0 << bit) | (!1 | longest) << bit;
    }
}

/// Turns the places of blocks into ranks, and back.
pub(super) struct PlaceRanks<'a> {
    ranker: &'a Ranker,
    places: &'a Places,
    /// By rows, from two on: the bits in the gaps before each of a block's first words. They end where a child does.
    gaps: Vec<Vec<u32>>,
}

impl<'a> PlaceRanks<'a> {
    pub fn new(ranker: &'a Ranker, places: &'a Places) -> Self {
        let mut all: Vec<Vec<u32>> = Vec::new();
        for rows in 2..=ranker.rows() {
            let ends = places.words_by_width(rows);
            let leaf_width = places.leaf_width(rows).min(ends.len() - 1);
            let mut gaps = vec![0; ends[leaf_width]];
            for width in (leaf_width + 1..ends.len()).take_while(|&width| ends[width] <= TABLED_WORDS) {
                let before = (64 * gaps.len() as u64 - ranker.below(rows, width as u64)) as u32;
                let within = |word: usize| all.last().map_or(0, |lower| lower[word]);
                gaps.extend((0..places.words(rows - 1, width)).map(|word| before + within(word)));
            }
            all.push(gaps);
        }
        Self { ranker, places, gaps: all }
    }

    /// Appends the ranks of rising `places`, in a block of `rows` that starts at `first_rank`.
    #[inline(always)]
    pub fn append_ranks(&self, rows: usize, first_rank: u64, places: &[u32], ranks: &mut Vec<u64>) {
        self.append_ranks_of_child(rows, first_rank, 0, places, ranks);
    }

    fn append_ranks_of_child(
        &self,
        rows: usize,
        first_rank: u64,
        first_place: u32,
        places: &[u32],
        ranks: &mut Vec<u64>,
    ) {
        if rows == 1 {
            return ranks.extend(places.iter().map(|&place| first_rank + u64::from(place - first_place)));
        }
        let gaps = &self.gaps[rows - 2];
        let is_before = |word: usize| move |&place: &u32| ((place - first_place) as usize) < 64 * word;
        let (tabled, mut rest) = places.split_at(places.partition_point(is_before(gaps.len())));
        ranks.extend(tabled.iter().map(|&place| {
            let place = place - first_place;
            first_rank + u64::from(place - gaps[place as usize / 64])
        }));
        let ends = self.places.words_by_width(rows);
        while let Some(&place) = rest.first() {
            let length = ends.partition_point(|&end| end <= (place - first_place) as usize / 64);
            let child = rest.split_off(..rest.partition_point(is_before(ends[length]))).unwrap_or_default();
            let child_rank = first_rank + self.ranker.below(rows, length as u64);
            self.append_ranks_of_child(rows - 1, child_rank, first_place + 64 * ends[length - 1] as u32, child, ranks);
        }
    }

    /// Visits the places of rising `ranks`, in a block of `rows` that starts at `first_rank`.
    pub fn for_each_place(&self, rows: usize, first_rank: u64, ranks: &[u64], visit: &mut impl FnMut(u32)) {
        self.for_each_place_of_child(rows, first_rank, 0, ranks, visit);
    }

    fn for_each_place_of_child(
        &self,
        rows: usize,
        first_rank: u64,
        first_place: u32,
        mut ranks: &[u64],
        visit: &mut impl FnMut(u32),
    ) {
        let leaf_end =
            if rows == 1 { u64::MAX } else { self.places.leaf_ends[rows - 2].last().map_or(0, |&end| end as u64) };
        while let Some(&rank) = ranks.first() {
            if rank - first_rank < leaf_end {
                visit(first_place + (rank - first_rank) as u32);
                ranks = &ranks[1..];
                continue;
            }
            let widest = self.places.words_by_width(rows).len() - 1;
            let length = self.ranker.first_row(rows, rank - first_rank, widest as u64);
            let end = first_rank + self.ranker.within(rows, length);
            let child = ranks.split_off(..ranks.partition_point(|&rank| rank < end)).unwrap_or_default();
            let child_place = first_place + self.places.start(rows, length as usize) as u32;
            self.for_each_place_of_child(
                rows - 1,
                first_rank + self.ranker.below(rows, length),
                child_place,
                child,
                visit,
            );
        }
    }
}
