use std::{fmt, str::FromStr};

use super::Position;
use crate::run::{Error, Result};

/// A rectangle of at least one cell, written `ROWSxCOLS`.
///
/// ```
/// let board: chomp_tablebase::Board = "4x7".parse()?;
/// assert_eq!(board.transposed(), chomp_tablebase::Board::new(7, 4)?);
/// assert!(board.contains(&"5,5,3".parse()?));
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    rows: u64,
    cols: u64,
}

impl Board {
    /// A board whose sides are from 1 to [`Position::MAX_LENGTH`].
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) for a side of 0, and [`Limit`](crate::ErrorKind::Limit) for one too long.
    pub fn new(rows: u64, cols: u64) -> Result<Self> {
        if rows == 0 || cols == 0 {
            return Err(Error::input(format!("the board {rows}x{cols} is empty; each side must be at least 1")));
        }
        if rows.max(cols) > Position::MAX_LENGTH {
            return Err(side_too_long(&format!("{rows}x{cols}")));
        }
        Ok(Self { rows, cols })
    }

    /// The number of rows.
    pub fn rows(self) -> u64 {
        self.rows
    }

    /// The number of columns.
    pub fn cols(self) -> u64 {
        self.cols
    }

    /// The board with rows and columns exchanged.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows }
    }

    /// Whether `position` fits as it stands, without being transposed.
    pub fn contains(self, position: &Position) -> bool {
        position.height() <= self.rows && position.width() <= self.cols
    }

    pub(crate) fn is_tall(self) -> bool {
        self.rows > self.cols
    }

    /// The board turned so that rows ≤ columns, as tables store it.
    pub(crate) fn wide(self) -> Self {
        if self.is_tall() { self.transposed() } else { self }
    }
}

fn side_too_long(board: &str) -> Error {
    Error::limit(format!("a side of the board {board} is over the limit of 10^18"))
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_number = |side: &str| !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit());
        let sides: Vec<&str> = text.split(['x', 'X', '×']).map(str::trim).collect();
        match sides[..] {
            [rows, cols] if is_number(rows) && is_number(cols) => match (rows.parse(), cols.parse()) {
                (Ok(rows), Ok(cols)) => Self::new(rows, cols),
                _ => Err(side_too_long(text)),
            },
            _ => Err(Error::input(format!("`{text}` is not a board; write two whole numbers as ROWSxCOLS, like 4x7"))),
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}
