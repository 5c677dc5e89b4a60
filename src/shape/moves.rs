use std::fmt;

use crate::run::{Error, Result};

/// The most sides of a box, and the longest.
pub(super) const MOST_AXES: usize = 8;
pub(super) const LONGEST_BOX_SIDE: u64 = u16::MAX as u64;

/// A move, named by the first cell that it eats: it takes every cell that is at least as far along each axis. On a board
/// that is a row and a column, and in a box it has more coordinates. They count from 1.
///
/// ```
/// use chomp_tablebase::Move;
///
/// assert_eq!(Move::new(3, 4).transposed().to_string(), "(4,3)");
/// assert_eq!(Move::at(&[2, 2, 3])?.coordinates(), [2, 2, 3]);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// The row, from the top: the first coordinate.
    pub row: u64,
    /// The column, from the left: the second coordinate.
    pub col: u64,
    /// The others, padded with zeros.
    further: [u16; MOST_AXES - 2],
}

impl Move {
    /// The move on a board that eats the cell at `row` and `col`, with all below and right of it.
    pub const fn new(row: u64, col: u64) -> Self {
        Self { row, col, further: [0; _] }
    }

    /// The move at these `coordinates`, on a board or in a box.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if neither has such a cell.
    pub fn at(coordinates: &[u64]) -> Result<Self> {
        let longest = if coordinates.len() == 2 { u64::MAX } else { LONGEST_BOX_SIDE };
        if !(2..=MOST_AXES).contains(&coordinates.len()) || coordinates.iter().any(|at| !(1..=longest).contains(at)) {
            return Err(Error::input(format!("no board or box has a cell at ({})", joined(coordinates, ","))));
        }
        Ok(Self::from_fn(coordinates.len(), |axis| coordinates[axis]))
    }

    /// Its place along each axis.
    pub fn coordinates(self) -> Vec<u64> {
        (0..self.axes()).map(|axis| self.along(axis)).collect()
    }

    /// The same move with its row and column exchanged.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { row: self.col, col: self.row, ..self }
    }

    /// Each coordinate must be in range.
    pub(crate) fn from_fn(axes: usize, along: impl Fn(usize) -> u64) -> Self {
        let further = std::array::from_fn(|index| if index + 2 < axes { along(index + 2) as u16 } else { 0 });
        Self { row: along(0), col: along(1), further }
    }

    #[inline]
    pub(crate) fn axes(self) -> usize {
        2 + self.further.iter().take_while(|&&at| at > 0).count()
    }

    #[inline]
    pub(crate) fn along(self, axis: usize) -> u64 {
        match axis {
            0 => self.row,
            1 => self.col,
            _ => self.further[axis - 2].into(),
        }
    }

    /// Its place within its column.
    pub(crate) fn last(self) -> u64 {
        self.along(self.axes() - 1)
    }

    pub(crate) fn with(mut self, axis: usize, at: u64) -> Self {
        match axis {
            0 => self.row = at,
            1 => self.col = at,
            _ => self.further[axis - 2] = at as u16,
        }
        self
    }

    pub(crate) fn with_last(self, at: u64) -> Self {
        self.with(self.axes() - 1, at)
    }

    /// Whether it eats `cell`, which has as many axes.
    pub(crate) fn eats(self, cell: Self) -> bool {
        self.row <= cell.row
            && self.col <= cell.col
            && self.further.iter().zip(cell.further).all(|(&near, far)| near <= far)
    }

    pub(crate) fn is_poison(self) -> bool {
        (0..self.axes()).all(|axis| self.along(axis) == 1)
    }
}

pub(super) fn joined(numbers: &[u64], separator: &str) -> String {
    Vec::from_iter(numbers.iter().map(u64::to_string)).join(separator)
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}", self.row)?;
        (1..self.axes()).try_for_each(|axis| write!(f, ",{}", self.along(axis)))?;
        f.write_str(")")
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Move{self}")
    }
}

/// Who wins with perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The next player, who is to move, wins.
    N,
    /// The previous player wins.
    P,
}

impl Outcome {
    pub(crate) fn from_is_p(is_p: bool) -> Self {
        if is_p { Self::P } else { Self::N }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::P { "P" } else { "N" })
    }
}
