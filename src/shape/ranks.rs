use super::{CellRanker, Position, Ranker, Shape, Turn, boxes::BoxRanker};
use crate::run::{Error, Result, Settings};

/// Numbers the positions within a board or a box as its tables and digests do: in lexicographic order, with the shape
/// turned so that its sides rise. Those of a shape by cells go by their cells first. Rank 0 has no cell, and every move lowers the rank.
///
/// ```
/// use chomp_tablebase::Ranks;
///
/// let ranks = Ranks::new("3x5".parse()?)?;
/// assert_eq!((ranks.count(), ranks.rank(&"5,5,3".parse()?)?), (56, 53));
/// assert_eq!(ranks.position(53)?.rows(), [5, 5, 3]);
/// assert_eq!(Ranks::new("2x2x3".parse()?)?.position(48)?.to_string(), "[[3,3],[3,2]]");
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ranks {
    shape: Shape,
    ranker: AnyRanker,
}

#[derive(Clone, Debug)]
enum AnyRanker {
    Board(Ranker),
    Box(BoxRanker),
    Cells(CellRanker),
}

impl Ranks {
    /// The ranks within `shape`.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) if they do not fit 64 bits, or a box is too intricate to count within the
    /// default memory budget.
    pub fn new(shape: Shape) -> Result<Self> {
        let budget = || Settings::new().memory_budget().unwrap_or(u64::MAX);
        let ranker = match shape.is_box() {
            true => AnyRanker::Box(BoxRanker::within(shape, budget)?),
            false if shape.most_cells().is_some() => AnyRanker::Cells(CellRanker::new(shape)?),
            false => AnyRanker::Board(Ranker::new(shape)?),
        };
        Ok(Self { shape, ranker })
    }

    /// The number of ranks, with that of no cell.
    pub fn count(&self) -> u64 {
        match &self.ranker {
            AnyRanker::Board(ranker) => ranker.positions(),
            AnyRanker::Box(ranker) => ranker.positions(),
            AnyRanker::Cells(ranker) => ranker.positions(),
        }
    }

    /// The rank of `position`.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it does not fit the shape as it stands.
    pub fn rank(&self, position: &Position) -> Result<u64> {
        if !self.shape.contains(position) {
            return Err(Error::not_covered(format!(
                "{} is outside {}",
                position.abbreviated(),
                self.shape.with_noun()
            )));
        }
        Ok(match &self.ranker {
            AnyRanker::Board(ranker) if self.shape.is_tall() => ranker.rank(position.transposed()?.rows()),
            AnyRanker::Board(ranker) => ranker.rank(position.rows()),
            AnyRanker::Box(ranker) => ranker.rank(&ranker.turned(position, self.shape)),
            AnyRanker::Cells(ranker) => ranker.rank(position.rows().iter().copied()),
        })
    }

    /// The position of this `rank`.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) for 0, [`NotCovered`](crate::ErrorKind::NotCovered) from [`Self::count`] on,
    /// and [`Limit`](crate::ErrorKind::Limit) past [`Position::MAX_ROWS`].
    pub fn position(&self, rank: u64) -> Result<Position> {
        if rank == 0 {
            return Err(Error::input("rank 0 is not a position: the poison is eaten"));
        }
        if rank >= self.count() {
            return Err(Error::not_covered(format!("the ranks of {} end at {}", self.shape, self.count() - 1)));
        }
        match &self.ranker {
            AnyRanker::Board(ranker) => {
                let mut rows = vec![0; ranker.rows()];
                ranker.unrank(rank, &mut rows);
                let position = Position::new(rows)?;
                if self.shape.is_tall() { position.transposed() } else { Ok(position) }
            }
            AnyRanker::Cells(ranker) => {
                let mut rows = Vec::new();
                ranker.unrank(rank, &mut rows);
                Position::new(rows)
            }
            AnyRanker::Box(ranker) => {
                let mut heights = vec![0; ranker.columns().len()];
                ranker.unrank(rank, &mut heights);
                let heights = Vec::from_iter(heights.into_iter().map(u64::from));
                Ok(Turn::new(self.shape.rising(), self.shape).position(&heights))
            }
        }
    }
}
