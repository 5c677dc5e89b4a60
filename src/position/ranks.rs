use super::{Board, Position, Ranker};
use crate::run::{Error, Result};

/// Numbers the positions within a board as its tables and digests do: in lexicographic order, with the board
/// turned so that rows ≤ columns. Rank 0 is the empty board, and every move lowers the rank.
///
/// ```
/// let ranks = chomp_tablebase::Ranks::new("3x5".parse()?)?;
/// assert_eq!((ranks.count(), ranks.rank(&"5,5,3".parse()?)?), (56, 53));
/// assert_eq!(ranks.position(53)?.rows(), [5, 5, 3]);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ranks {
    board: Board,
    ranker: Ranker,
}

impl Ranks {
    /// The ranks within `board`.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) if they do not fit 64 bits.
    pub fn new(board: Board) -> Result<Self> {
        Ok(Self { board, ranker: Ranker::new(board)? })
    }

    /// The number of ranks, with that of the empty board.
    pub fn count(&self) -> u64 {
        self.ranker.positions()
    }

    /// The rank of `position`.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it does not fit the board as it stands.
    pub fn rank(&self, position: &Position) -> Result<u64> {
        if !self.board.contains(position) {
            return Err(Error::not_covered(format!("{} is outside the board {}", position.abbreviated(), self.board)));
        }
        Ok(if self.board.is_tall() {
            self.ranker.rank(position.transposed()?.rows())
        } else {
            self.ranker.rank(position.rows())
        })
    }

    /// The position of this `rank`.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) for 0, [`NotCovered`](crate::ErrorKind::NotCovered) from [`Self::count`] on,
    /// and [`Limit`](crate::ErrorKind::Limit) past [`Position::MAX_ROWS`].
    pub fn position(&self, rank: u64) -> Result<Position> {
        if rank >= self.count() {
            return Err(Error::not_covered(format!("the ranks of {} end at {}", self.board, self.count() - 1)));
        }
        let mut rows = vec![0; self.ranker.rows()];
        self.ranker.unrank(rank, &mut rows);
        Position::new(rows).and_then(|position| if self.board.is_tall() { position.transposed() } else { Ok(position) })
    }
}
