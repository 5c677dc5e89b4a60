//! Sizes of boxes of diagrams, and the two operations that follow from rank order.

/// All diagrams of at most `rows` rows and `width` columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) width: usize,
}

/// The size of every box within a board, looked up in the innermost loops.
pub(super) struct Boxes {
    pub(super) board: Shape,
    /// `narrower[rows * (board.width + 2) + width]`.
    narrower: Vec<usize>,
}

impl Boxes {
    /// The board's positions must fit a `usize`.
    pub(super) fn new(board: Shape) -> Self {
        let stride = board.width + 2;
        let mut narrower = vec![1; (board.rows + 1) * stride];
        for index in 0..narrower.len() {
            if index % stride == 0 {
                narrower[index] = 0;
            } else if index > stride {
                narrower[index] = narrower[index - 1] + narrower[index - stride];
            }
        }
        Self { board, narrower }
    }

    /// How many diagrams of at most `rows` rows have a first row shorter than `width`.
    #[inline(always)]
    pub(super) fn narrower(&self, rows: usize, width: usize) -> usize {
        self.narrower[rows * (self.board.width + 2) + width]
    }

    #[inline(always)]
    pub(super) fn size(&self, rows: usize, width: usize) -> usize {
        self.narrower(rows, width + 1)
    }

    /// The widest box of `rows` rows with at most `limit` diagrams.
    pub(super) fn widest(&self, rows: usize, limit: usize) -> usize {
        (1..=self.board.width).take_while(|&width| self.size(rows, width) <= limit).count()
    }

    /// The rank of the first diagram of at most `rows` rows that starts with `top`.
    pub(super) fn rank(&self, rows: usize, top: &[usize]) -> usize {
        top.iter().enumerate().map(|(row, &length)| self.narrower(rows - row, length)).sum()
    }

    /// Fills `top` with the first rows of the diagram of at most `rows` rows at `rank`.
    pub(super) fn unrank(&self, rows: usize, mut rank: usize, top: &mut [usize]) {
        let stride = self.board.width + 2;
        for (row, length) in top.iter_mut().enumerate() {
            let starts = &self.narrower[(rows - row) * stride..][..stride];
            *length = starts.partition_point(|&start| start <= rank) - 1;
            rank -= starts[*length];
        }
    }

    /// Extends `items`, `words` for each diagram of `from`, to a box one wider: each new diagram
    /// takes the item of its clamp to the old width. In rank order, those are tails of the old box.
    #[inline(always)]
    pub(super) fn widen<T: Copy>(&self, items: &mut [T], words: usize, from: Shape) {
        let end = self.size(from.rows, from.width) * words;
        let mut at = end;
        for rows in (0..from.rows).rev() {
            let len = self.size(rows, from.width) * words;
            items.copy_within(end - len..end, at);
            at += len;
        }
    }
}
