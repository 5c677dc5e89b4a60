//! What becomes of the P-positions over some lower rows, as the second row grows.

/// How the values of one row start and end. [`ThreeRowTable`](crate::three_rows::ThreeRowTable) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The length of the third row.
    pub r: u64,
    /// f(r, r), on the *diagonal*.
    pub first: u64,
    /// What becomes of the row.
    pub ending: Ending,
    /// Every value before the ending's column is below this.
    pub(crate) reach: u64,
}

impl Row {
    /// What the first value or the ending says of column `q`, which is at least r: its value, or that it has none.
    /// `None` for a column between the two.
    pub(crate) fn stored_value(&self, q: u64) -> Option<Option<u64>> {
        if q >= self.ending.column() { Some(self.ending.value(q)) } else { (q == self.r).then_some(Some(self.first)) }
    }
}

/// What becomes of a row. By Byrnes' theorem there is no third way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// (q, q, r) is P, so no position with a longer second row is.
    Ends {
        /// The last column with a value.
        q: u64,
    },
    /// f(q, r) − q repeats for ever.
    Periodic {
        /// The first column from which it does.
        start: u64,
        /// One least period of f(q, r) − q, from `start` on.
        offsets: Vec<u64>,
    },
}

impl Ending {
    /// That of a tail with `lead` offsets from column `first` on, and then `cycle` for ever. With no cycle it ends in the
    /// last of those columns, or has no P-position at all.
    pub(crate) fn after(first: u64, lead: usize, cycle: &[u16]) -> Option<Self> {
        let start = first + lead as u64;
        if cycle.is_empty() {
            return (lead > 0).then(|| Self::Ends { q: start - 1 });
        }
        Some(Self::Periodic { start, offsets: cycle.iter().map(|&offset| offset.into()).collect() })
    }

    /// The first column that the ending answers for.
    pub fn column(&self) -> u64 {
        match *self {
            Self::Ends { q } => q,
            Self::Periodic { start, .. } => start,
        }
    }

    /// One period of offsets; none where the row ends.
    pub fn offsets(&self) -> &[u64] {
        match self {
            Self::Ends { .. } => &[],
            Self::Periodic { offsets, .. } => offsets,
        }
    }

    /// The value in a column from [`Self::column`] on.
    pub(crate) fn value(&self, q: u64) -> Option<u64> {
        match self {
            Self::Ends { q: end } => (q == *end).then_some(q),
            Self::Periodic { start, offsets } => Some(q + offsets[((q - start) % offsets.len() as u64) as usize]),
        }
    }

    /// The column, from [`Self::column`] on, whose value is `p`. A row has no value twice.
    pub(crate) fn column_of(&self, p: u64) -> Option<u64> {
        let offsets = if self.offsets().is_empty() { &[0] } else { self.offsets() };
        let mut columns = offsets.iter().filter_map(|&offset| p.checked_sub(offset));
        columns.find(|&q| q >= self.column() && self.value(q) == Some(p))
    }
}

/// One tail, and what becomes of the positions over it that have one Grundy value. [`TailTable`](crate::tails::TailTable) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tail {
    /// Its rows, which are a position's from the third down, with zeros to the height of its table.
    pub rows: Vec<u64>,
    /// The Grundy value of the positions that this is about. Those of 0 are the P-positions.
    pub grundy: u32,
    /// `None` if it has no such position at all, since a move in the first row always reaches that value.
    pub ending: Option<Ending>,
}

impl Tail {
    /// The least period of its offsets, or 0 if it has finitely many such positions.
    pub fn period(&self) -> usize {
        self.ending.as_ref().map_or(0, |ending| ending.offsets().len())
    }
}
