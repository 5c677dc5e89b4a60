//! Outcomes and winning moves from the offsets of tails. With z the offset of a tail in a column, and T|c the tail
//! cut to c, a move from (p, q, T) leads to P when it leaves:
//!
//! ```text
//! first row    (q + z, q, T)      or (c, c, T|c), where that has z = 0
//! second row   (p, c, T|c), where that has z = p − c
//! the tail     (p, q, T′), where that has z = p − q
//! ```
//!
//! An infinite first row over a finite second always has a move of the first kind. Two infinite rows are P alone, and
//! so N over any tail.

use std::sync::Arc;

use crate::{
    kinds::tails::terms::{Offsets, Tails},
    run::Result,
    shape::{Move, Outcome, Position},
};

/// A position as (p, q, T).
pub(crate) struct Split {
    pub p: u64,
    pub q: u64,
    /// With no zeros.
    pub tail: Vec<u64>,
    /// Whether these are the rows of its transpose.
    is_turned: bool,
}

impl Split {
    /// Each way to see `position` with at most so many `rows`.
    pub fn ways(position: &Position, rows: u64) -> impl Iterator<Item = Self> {
        let as_given = (position.height() <= rows).then(|| Self::of(position, false));
        let turned = (position.width() <= rows).then_some(position).into_iter().flat_map(Position::transposed);
        as_given.into_iter().chain(turned.map(|position| Self::of(&position, true)))
    }

    fn of(position: &Position, is_turned: bool) -> Self {
        let mut lower = position.rows()[1..].iter().copied();
        Self { p: position.width(), q: lower.next().unwrap_or(0), tail: lower.collect(), is_turned }
    }

    /// Who wins, if its tail has these `offsets`.
    pub fn outcome(&self, offsets: &Offsets) -> Outcome {
        Outcome::from_is_p(match self.p {
            Position::INFINITE => self.q == Position::INFINITE && self.tail.is_empty(),
            p => offsets.at(self.q) == Some(p - self.q),
        })
    }
}

/// Solved tails, wherever they are kept.
pub(crate) trait Solution {
    fn tails(&self) -> &Tails;

    fn offsets(&self, rank: usize) -> Result<Arc<Offsets>>;

    /// The offsets are right up to this column.
    fn last_column(&self) -> u64 {
        u64::MAX
    }

    /// A way to see `position` that is covered.
    fn split(&self, position: &Position) -> Option<Split> {
        let is_covered = |split: &Split| split.q <= self.last_column() && self.tails().contains(&split.tail);
        Split::ways(position, self.tails().outline().len() as u64 + 2).find(is_covered)
    }

    fn outcome(&self, split: &Split) -> Result<Outcome> {
        Ok(split.outcome(&*self.offsets(self.tails().rank(&split.tail))?))
    }

    fn moves(&self, &Split { p, q, ref tail, is_turned }: &Split) -> Result<Vec<Move>> {
        let rank = self.tails().rank(tail);
        let own = self.offsets(rank)?;
        let is_finite = p != Position::INFINITE;
        // Each is a row, and the length that the move leaves it.
        let mut bites = Vec::from_iter(own.end().filter(|&end| end < q).map(|end| (1, end)));
        if q == Position::INFINITE {
            bites.extend((!tail.is_empty()).then_some((3, 0)));
        } else {
            bites.extend(own.at(q).map(|offset| (1, q + offset)).filter(|&(_, left)| left < p));
        }
        if is_finite {
            let near = p.saturating_sub(tail.iter().sum::<u64>() + 1)..q;
            bites.extend(near.filter(|&left| own.at(left) == Some(p - left)).map(|left| (2, left)));
        }
        let mut children = Vec::new();
        self.tails().for_each_child(tail, rank, |row, left, child| children.push((row as u64 + 3, left, child)));
        for (row, left, child) in children.into_iter().filter(|&(row, ..)| is_finite || row == 3) {
            let child = self.offsets(child)?;
            bites.extend((is_finite && child.at(q) == Some(p - q)).then_some((row, left)));
            // A bite in the third row leaves the tail that the same bite in a row above it does.
            match child.at(left).filter(|_| row == 3) {
                Some(0) => bites.push((1, left)),
                Some(offset) if left + offset == p => bites.push((2, left)),
                _ => {}
            }
        }
        let bite =
            |(row, left): (u64, u64)| if is_turned { Move::new(left + 1, row) } else { Move::new(row, left + 1) };
        let mut moves = Vec::from_iter(bites.into_iter().map(bite));
        moves.sort_unstable();
        Ok(moves)
    }
}
