//! Cuts the ranks into sections, which are checked apart from each other.

use std::ops::Range;

use super::{bits::words_for, lists::PList};
use crate::shape::Ranker;

/// Checking a rank takes about as long as reading this many for their P-positions.
const READS_PER_CHECK: f64 = 20.0;
/// About what a block of the table covers. A list unpacks one even to read less.
const RANKS_PER_BLOCK: f64 = 1e6;
/// A row whose sets have more words than this is read from main memory, which costs as two reads do.
const CACHED_WORDS: usize = 1 << 18;

/// The positions with these `top` rows, and one of these `lengths` in the next.
#[derive(Clone, Debug)]
pub(super) struct Section {
    pub top: Vec<u64>,
    pub lengths: Range<u64>,
}

/// How large things may be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub piece_ranks: u64,
    pub section_ranks: u64,
    /// For the sets of a section's rows and the lists that it reads.
    pub section_bytes: u64,
    pub sections: usize,
    /// Whether each list keeps a block unpacked from one piece to the next.
    pub keeps_blocks: bool,
}

impl Limits {
    /// Two rows are always one piece, as a single row would be too little to work on.
    pub fn is_piece(&self, ranker: &Ranker, height: usize, width: u64) -> bool {
        height <= 2 || ranker.within(height, width) <= self.piece_ranks
    }

    /// The most words that a piece needs: two sets of its own, and three for each lower row.
    pub fn piece_words(&self, ranker: &Ranker) -> usize {
        let of_height = |height: usize| {
            let is_piece = |width: &u64| self.is_piece(ranker, height, *width);
            let width = if height == 2 { ranker.cols() } else { (0..=ranker.cols()).take_while(is_piece).last()? };
            let words = |height| words_for(ranker.within(height, width) as usize);
            Some(2 * words(height) + 3 * (1..height).map(words).sum::<usize>())
        };
        (2..ranker.rows()).filter_map(of_height).max().unwrap_or(0)
    }

    /// The sections of a board of three rows or more, in order of rank, if it can be cut so.
    pub fn cut(&self, ranker: &Ranker) -> Option<Vec<Section>> {
        let mut sections = Vec::new();
        self.cut_under(ranker, Vec::new(), &mut sections).map(|()| sections)
    }

    fn cut_under(&self, ranker: &Ranker, top: Vec<u64>, sections: &mut Vec<Section>) -> Option<()> {
        let width = top.last().copied().unwrap_or(ranker.cols());
        let mut section = Section { top, lengths: 0..0 };
        while section.lengths.end <= width {
            let start = section.lengths.end;
            let is_piece = self.is_piece(ranker, section.height(ranker) - 1, start);
            let mut fits = |end: &u64| {
                section.lengths = start..*end;
                let is_least = is_piece && *end == start + 1;
                section.bytes(ranker, self).iter().sum::<u64>() <= self.section_bytes
                    && (is_least || section.places(ranker).end - section.places(ranker).start <= self.section_ranks)
            };
            let end = (start + 1..=width + 1).take_while(&mut fits).last();
            section.lengths = start..end.unwrap_or(start + 1);
            match end {
                Some(_) if sections.len() < self.sections => sections.push(section.clone()),
                None if !is_piece => self.cut_under(ranker, [&section.top[..], &[start]].concat(), sections)?,
                _ => return None,
            }
        }
        Some(())
    }
}

impl Section {
    /// The rows under the top ones.
    pub fn height(&self, ranker: &Ranker) -> usize {
        ranker.rows() - self.top.len()
    }

    /// Its places in the block under its top rows.
    pub fn places(&self, ranker: &Ranker) -> Range<u64> {
        ranker.below(self.height(ranker), self.lengths.start)..ranker.below(self.height(ranker), self.lengths.end)
    }

    /// For each move that cuts a top row to `left`, the first rank under the top rows that it leaves.
    pub fn origins<'a>(&'a self, ranker: &'a Ranker, left: u64) -> impl Iterator<Item = u64> + 'a {
        let longer = self.top.iter().enumerate().rev().filter(move |&(_, &length)| length > left);
        longer.scan(ranker.rank(&self.top), move |origin, (row, &length)| {
            *origin -= ranker.below(ranker.rows() - row, length) - ranker.below(ranker.rows() - row, left);
            Some(*origin)
        })
    }

    /// The words of one set for each row that is above the pieces, from the first under the top rows.
    pub fn row_words<'a>(&self, ranker: &'a Ranker, limits: &'a Limits) -> impl Iterator<Item = usize> + 'a {
        let height = self.height(ranker);
        let longest = self.lengths.end - 1;
        let rows = (1..=height).rev().take_while(move |&row| row == height || !limits.is_piece(ranker, row, longest));
        rows.map(move |row| words_for(ranker.below(row - 1, longest) as usize))
    }

    /// The moves in the top rows that leave the next row within its lengths, or longer.
    fn lists(&self) -> u64 {
        self.top.iter().map(|length| length - self.lengths.start).sum()
    }

    /// The memory for the sets of its rows, and for the lists that it reads.
    pub fn bytes(&self, ranker: &Ranker, limits: &Limits) -> [u64; 2] {
        let lists = 2 * PList::BYTES[1] + self.lists() * PList::BYTES[usize::from(limits.keeps_blocks)];
        [self.row_words(ranker, limits).map(|words| 16 * words as u64).sum(), lists]
    }

    /// Its ranks, and a share for those of others that it reads.
    pub fn work(&self, ranker: &Ranker, limits: &Limits) -> u64 {
        let places = self.places(ranker);
        let start = self.lengths.start;
        let ranks = (places.end - places.start) as f64;
        let before = places.start as f64;
        // Every move to a length within the section is counted as reading half of it.
        let of_row = |&length: &u64| {
            let within = length.min(self.lengths.end) - start;
            before + ranks * (within as f64 / 2.0 + length.saturating_sub(self.lengths.end) as f64)
        };
        let uncached = self.row_words(ranker, limits).filter(|&words| words > CACHED_WORDS).count();
        let reads = before + self.top.iter().map(of_row).sum::<f64>() + 2.0 * uncached as f64 * ranks;
        let unpackings = if limits.keeps_blocks { 1.0 } else { 1.0 + ranks / limits.piece_ranks as f64 };
        let reads = reads + self.lists() as f64 * unpackings * RANKS_PER_BLOCK;
        (ranks + reads / READS_PER_CHECK) as u64
    }
}
