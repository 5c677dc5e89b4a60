//! Positions gathered into flat arrays.

use crate::{
    query::fallible::until_error,
    run::{Result, Run},
};

/// Lengths in a batch. With its text, a batch stays in the second-level cache.
const BATCH_LENGTHS: usize = 1 << 15;

/// Some thousands of positions, in order, as flat arrays. [`Table::positions`](crate::Table::positions) has an example.
#[derive(Clone, Debug)]
pub struct Batch {
    height: usize,
    lengths: Vec<u64>,
    is_p: Vec<bool>,
    values: Vec<u32>,
    /// Whether the positions are the transposes of those that the table stores.
    transposes: bool,
}

impl Batch {
    /// How many lengths each position has, with its zeros.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.is_p.len()
    }

    /// Whether there is none. A listing gives no such batch.
    pub fn is_empty(&self) -> bool {
        self.is_p.is_empty()
    }

    /// The rows of each position in turn, padded with zeros to the same height.
    pub fn lengths(&self) -> &[u64] {
        &self.lengths
    }

    /// Whether each is P.
    pub fn is_p(&self) -> &[bool] {
        &self.is_p
    }

    /// The depth or Grundy value of each, or 0 in an outcome table.
    pub fn values(&self) -> &[u32] {
        &self.values
    }

    #[inline]
    pub(crate) fn has_room(&self) -> bool {
        self.lengths.len() < BATCH_LENGTHS
    }

    /// Adds a position, whose `rows` are as the table stores them.
    #[inline]
    pub(crate) fn push(&mut self, rows: &[u64], is_p: bool, value: u32) {
        if self.transposes {
            let start = self.lengths.len();
            for (index, &length) in rows.iter().enumerate().rev() {
                self.lengths.resize(start + length as usize, index as u64 + 1);
            }
            self.lengths.resize(start + self.height, 0);
        } else {
            self.lengths.extend_from_slice(rows);
        }
        self.is_p.push(is_p);
        self.values.push(value);
    }
}

/// Adds the next positions of a listing to a batch, while that has room.
pub(crate) type Fill = Box<dyn FnMut(&mut Batch) -> Result<()> + Send>;

/// The batches that `fill` makes, until it adds nothing.
pub(crate) fn batches(
    height: usize,
    transposes: bool,
    run: Run,
    mut fill: Fill,
) -> impl Iterator<Item = Result<Batch>> {
    until_error(std::iter::from_fn(move || {
        let lengths = Vec::with_capacity(BATCH_LENGTHS + height);
        let mut batch = Batch { height, lengths, is_p: Vec::new(), values: Vec::new(), transposes };
        let filled = run.check_cancelled().and_then(|()| fill(&mut batch));
        filled.map(|()| (!batch.is_empty()).then_some(batch)).transpose()
    }))
}
