use std::fmt;

/// A move, named by the top-left cell that it eats. Rows and columns count from 1.
///
/// ```
/// assert_eq!(chomp_tablebase::Move::new(3, 4).transposed().to_string(), "(4,3)");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// The row, from the top.
    pub row: u64,
    /// The column, from the left.
    pub col: u64,
}

impl Move {
    /// The move that eats the cell at `row` and `col`, with all below and right of it.
    pub fn new(row: u64, col: u64) -> Self {
        Self { row, col }
    }

    /// The same move on the transposed position.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self::new(self.col, self.row)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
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
