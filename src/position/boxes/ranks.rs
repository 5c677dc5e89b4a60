use super::{BoxPosition, BoxRanker, Sides, Turn};
use crate::run::{Error, Result, Settings};

/// Numbers the positions within a box as its tables and digests do: in the lexicographic order of their heights, with the
/// box turned so that its sides rise. Rank 0 is the empty box, and every move lowers the rank.
///
/// ```
/// let ranks = chomp_tablebase::boxes::BoxRanks::new("2x2x3".parse()?)?;
/// assert_eq!((ranks.count(), ranks.rank(&"[[3,3],[3,2]]".parse()?)?), (50, 48));
/// assert_eq!(ranks.position(1)?.to_string(), "[[1,0],[0,0]]");
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BoxRanks {
    sides: Sides,
    ranker: BoxRanker,
}

impl BoxRanks {
    /// The ranks within the box of these `sides`.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) if they do not fit 64 bits, or are too intricate to count within the
    /// default memory budget.
    pub fn new(sides: Sides) -> Result<Self> {
        let budget = || Settings::new().memory_budget().unwrap_or(u64::MAX);
        Ok(Self { sides, ranker: BoxRanker::within(sides, budget)? })
    }

    /// The number of ranks, with that of the empty box.
    pub fn count(&self) -> u64 {
        self.ranker.positions()
    }

    /// The rank of `position`.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if it does not fit the box as it stands.
    pub fn rank(&self, position: &BoxPosition) -> Result<u64> {
        let (bounds, sides) = (position.bounds().0, self.sides.0);
        if bounds.len() != sides.len() || bounds.iter().zip(sides.0).any(|(&bound, side)| bound > side) {
            return Err(Error::not_covered(format!("{} is outside the box {}", position.abbreviated(), self.sides)));
        }
        let (trimmed, base) = (position.trimmed(), Sides(bounds).base());
        let mut heights = trimmed.heights().iter().copied();
        let padded = self.sides.base().up_to().map(|place| {
            let is_inside = place.0.iter().zip(base.0).all(|(&at, most)| at <= most);
            is_inside.then(|| heights.next()).flatten().unwrap_or(0)
        });
        let turned = Turn::new(self.sides, self.sides.rising()).position(&Vec::from_iter(padded));
        Ok(self.ranker.rank(turned.heights()))
    }

    /// The position of this `rank`.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) for 0, and [`NotCovered`](crate::ErrorKind::NotCovered) from [`Self::count`] on.
    pub fn position(&self, rank: u64) -> Result<BoxPosition> {
        if rank == 0 {
            return Err(Error::input("rank 0 is the empty box, which is not a position"));
        }
        if rank >= self.count() {
            return Err(Error::not_covered(format!("the ranks of {} end at {}", self.sides, self.count() - 1)));
        }
        let mut heights = vec![0; self.ranker.columns().len()];
        self.ranker.unrank(rank, &mut heights);
        Ok(Turn::new(self.sides.rising(), self.sides).position(&heights))
    }
}
