//! The rectangle that the lower rows of a block must fit, and what happens to their ranks when it grows wider.

use crate::shape::Ranker;

/// All diagrams of at most `rows` rows and `width` columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rectangle {
    pub rows: usize,
    pub width: u64,
}

impl Rectangle {
    /// The widest rectangle of `rows` on the board with at most `limit` diagrams, or else no column.
    pub fn widest(ranker: &Ranker, rows: usize, limit: usize) -> Self {
        let fits = |&width: &u64| ranker.within(rows, width) <= limit as u64;
        Self { rows, width: (1..=ranker.cols()).take_while(fits).count() as u64 }
    }

    #[inline(always)]
    pub fn size(self, ranker: &Ranker) -> usize {
        ranker.within(self.rows, self.width) as usize
    }

    /// Extends `items`, `words` for each diagram, to the rectangle that is one wider. Each new diagram takes the item
    /// of what is left when it is cut to the old width. In rank order, those are a few runs at the end of the old items.
    #[inline(always)]
    pub fn widen<T: Copy>(self, ranker: &Ranker, items: &mut [T], words: usize) {
        let end = self.size(ranker) * words;
        let mut at = end;
        for rows in (0..self.rows).rev() {
            let len = Self { rows, ..self }.size(ranker) * words;
            items.copy_within(end - len..end, at);
            at += len;
        }
    }
}
