//! Positions gathered into flat arrays.

use std::sync::Arc;

use super::fallible::until_error;
use crate::{
    run::{Result, Run},
    shape::{Shape, Turn},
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
    turning: Turning,
}

/// How the positions of a batch come from those that the table stores.
#[derive(Clone, Debug)]
enum Turning {
    None,
    /// This serves boards too long for a [`Turn`].
    Transpose,
    Turn(Arc<Turn>),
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

    /// The [rows](crate::Position::rows) of each position in turn, padded with zeros to the same height.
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
        match &self.turning {
            Turning::None => self.lengths.extend_from_slice(rows),
            Turning::Turn(turn) => turn.append_lengths(rows, &mut self.lengths),
            Turning::Transpose => {
                let start = self.lengths.len();
                for (index, &length) in rows.iter().enumerate().rev() {
                    self.lengths.resize(start + length as usize, index as u64 + 1);
                }
                self.lengths.resize(start + self.height, 0);
            }
        }
        self.is_p.push(is_p);
        self.values.push(value);
    }
}

/// Adds the next positions of a listing to a batch, while that has room.
pub(crate) type Fill = Box<dyn FnMut(&mut Batch) -> Result<()> + Send>;

pub(crate) type Batches = Box<dyn Iterator<Item = Result<Batch>> + Send>;

/// The batches that `fill` makes, until it adds nothing. It gives positions of so many rows.
pub(crate) fn batches(height: usize, run: &Run, fill: Fill) -> Batches {
    filled(height, Turning::None, run.clone(), fill)
}

/// The same for a `fill` that gives positions as a table of the shape `stored` has them, and a listing `within` another.
pub(crate) fn turned_batches(stored: Shape, within: Shape, run: &Run, fill: Fill) -> Batches {
    let turning = match stored.is_box() || within.is_box() {
        _ if stored == within => Turning::None,
        true => Turning::Turn(Turn::new(stored, within).into()),
        false => Turning::Transpose,
    };
    filled(within.columns() as usize, turning, run.clone(), fill)
}

fn filled(height: usize, turning: Turning, run: Run, mut fill: Fill) -> Batches {
    let mut next_batch = move || {
        let lengths = Vec::with_capacity(BATCH_LENGTHS + height);
        let mut batch = Batch { height, lengths, is_p: Vec::new(), values: Vec::new(), turning: turning.clone() };
        run.check_cancelled()?;
        fill(&mut batch)?;
        Ok((!batch.is_empty()).then_some(batch))
    };
    Box::new(until_error(std::iter::from_fn(move || next_batch().transpose())))
}
