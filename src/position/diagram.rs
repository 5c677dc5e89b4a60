use std::fmt;

use super::{Board, Move};
use crate::run::{Error, Result};

/// A Young diagram that still holds its poison: row lengths from the top, none of them growing.
///
/// It parses from the usual notations, such as `5,5,3`, `(5^2, 3)` and `3x5`.
///
/// ```
/// use chomp_tablebase::{Move, Position};
///
/// let position = Position::full("3x5".parse()?)?.after(Move::new(3, 4))?;
/// assert_eq!(position, Position::new([5, 5, 3])?);
/// assert_eq!((position.transposed()?.rows(), position.moves().count()), (&[3, 3, 3, 2, 2][..], 12));
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    rows: Vec<u64>,
}

impl Position {
    /// The length that stands for an infinite row.
    pub const INFINITE: u64 = u64::MAX;
    /// The longest finite row.
    pub const MAX_LENGTH: u64 = 1_000_000_000_000_000_000;
    /// The most rows.
    pub const MAX_ROWS: u64 = 1_000_000;

    /// The position with these row lengths. Trailing zeros are dropped.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if the rows grow or are all empty, and [`Limit`](crate::ErrorKind::Limit) past
    /// [`Self::MAX_ROWS`] or [`Self::MAX_LENGTH`].
    pub fn new(rows: impl Into<Vec<u64>>) -> Result<Self> {
        let mut rows = rows.into();
        if let Some(above) = rows.windows(2).position(|pair| pair[0] < pair[1]) {
            let (upper, lower) = (Length(rows[above]), Length(rows[above + 1]));
            let row = above + 1;
            return Err(Error::input(format!(
                "rows grow: row {row} has {upper} cells, and row {} has {lower}",
                row + 1
            )));
        }
        rows.truncate(rows.partition_point(|&length| length > 0));
        if rows.is_empty() {
            return Err(Error::input("the empty board is not a position: the poison is eaten"));
        }
        check_height(rows.len() as u64)?;
        if let Some(length) = rows.iter().find(|&&length| length > Self::MAX_LENGTH && length != Self::INFINITE) {
            return Err(Error::limit(format!("a row of {length} is over the limit of length, 10^18")));
        }
        Ok(Self { rows })
    }

    /// The whole of `board`.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) past [`Self::MAX_ROWS`].
    pub fn full(board: Board) -> Result<Self> {
        check_height(board.rows())?;
        Ok(Self { rows: vec![board.cols(); board.rows() as usize] })
    }

    /// The row lengths, without zeros.
    pub fn rows(&self) -> &[u64] {
        &self.rows
    }

    /// The number of rows.
    pub fn height(&self) -> u64 {
        self.rows.len() as u64
    }

    /// The length of the first row.
    pub fn width(&self) -> u64 {
        self.rows[0]
    }

    /// Whether no row is infinite.
    pub fn is_finite(&self) -> bool {
        self.width() != Self::INFINITE
    }

    /// The position with rows and columns exchanged.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) if that has more than [`Self::MAX_ROWS`].
    pub fn transposed(&self) -> Result<Self> {
        check_height(self.width())?;
        let mut columns = Vec::with_capacity(self.width() as usize);
        for (index, &length) in self.rows.iter().enumerate().rev() {
            columns.resize(length as usize, index as u64 + 1);
        }
        Ok(Self { rows: columns })
    }

    /// The position after `bite`.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if that cell is the poison or is not there.
    pub fn after(&self, bite: Move) -> Result<Self> {
        if bite == Move::new(1, 1) {
            return Err(Error::input("(1,1) is the poison"));
        }
        let on_board =
            (1..=self.height()).contains(&bite.row) && (1..=self.rows[bite.row as usize - 1]).contains(&bite.col);
        if !on_board {
            return Err(Error::input(format!("there is no cell at {bite}")));
        }
        let (above, below) = self.rows.split_at(bite.row as usize - 1);
        let bitten = below.iter().map(|&length| length.min(bite.col - 1));
        Self::new(above.iter().copied().chain(bitten).collect::<Vec<_>>())
    }

    /// Every move but eating the poison, by row and then column. An infinite row never runs out.
    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        let cells = (1..).zip(&self.rows).flat_map(|(row, &length)| (1..=length).map(move |col| Move::new(row, col)));
        cells.skip(1)
    }

    /// The position for a message, with long runs as powers and its end cut if it is still long.
    pub(crate) fn abbreviated(&self) -> String {
        const MOST_PARTS: usize = 24;
        if self.rows.len() <= MOST_PARTS {
            return self.to_string();
        }
        let mut runs = self.rows.chunk_by(|a, b| a == b).map(|run| match run.len() {
            1 => Length(run[0]).to_string(),
            count => format!("{}^{count}", Length(run[0])),
        });
        let shown: Vec<String> = runs.by_ref().take(MOST_PARTS).collect();
        shown.join(",") + if runs.next().is_some() { ",…" } else { "" }
    }
}

fn check_height(rows: u64) -> Result<()> {
    if rows > Position::MAX_ROWS {
        return Err(Error::limit(format!("{} rows are over the limit of rows, {}", Length(rows), Position::MAX_ROWS)));
    }
    Ok(())
}

struct Length(u64);

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == Position::INFINITE { f.write_str("inf") } else { write!(f, "{}", self.0) }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Length(self.rows[0]))?;
        self.rows[1..].iter().try_for_each(|&length| write!(f, ",{}", Length(length)))
    }
}
