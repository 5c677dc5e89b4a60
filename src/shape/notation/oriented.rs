use std::fmt;

use crate::{
    run::Result,
    shape::{Move, Position},
};

/// A position as it was written, which may have infinitely many rows.
///
/// It parses from all that a [`Position`] does, and also from `infx3`, `3^inf` and `cols:inf,inf,3`.
/// Those have too many rows for a `Position`, so it holds their transpose, which has the same outcome.
///
/// ```
/// use chomp_tablebase::{Move, Oriented};
///
/// let tall: Oriented = "infx3".parse()?;
/// assert!(tall.transposed && tall.position == "3xinf".parse()?);
/// assert_eq!(tall.orient(Move::new(3, 1)), Move::new(1, 3));
/// assert_eq!(tall.after(Move::new(1, 3))?.to_string(), "cols:inf,inf");
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Oriented {
    /// The position to ask about.
    pub position: Position,
    /// Whether its rows are the columns of what was written.
    pub transposed: bool,
}

impl Oriented {
    /// Turns a move of [`Self::position`] into one of what was written, or back.
    pub fn orient(&self, bite: Move) -> Move {
        if self.transposed { bite.transposed() } else { bite }
    }

    /// What is left after `bite`, a move of what was written.
    ///
    /// # Errors
    ///
    /// As for [`Position::after`].
    pub fn after(&self, bite: Move) -> Result<Self> {
        Ok(Self { position: self.position.after(self.orient(bite))?, transposed: self.transposed })
    }
}

impl From<Position> for Oriented {
    fn from(position: Position) -> Self {
        Self { position, transposed: false }
    }
}

/// A form that reads back: the rows, or `cols:` and the columns.
impl fmt::Display for Oriented {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.transposed { "cols:" } else { "" }, self.position.compact())
    }
}
