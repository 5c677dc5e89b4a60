//! Dense indices for the positions of a box, in the lexicographic order of their heights.

use std::{cell::LazyCell, fmt::Display, ops::Range};

use super::{
    base::Base,
    graph::{self, Step},
};
use crate::{
    run::{Error, Result},
    shape::Shape,
};

/// A ranker may fill one part in so many of the budget. A job also holds rankers of the box's parts, which are no
/// larger, and the tables that make one grow by doubling.
const BUDGET_PARTS: u64 = 3;
/// This much is allowed without asking for the budget, which takes longer to find out than a small ranker to make.
const FREE_BYTES: u64 = 2 << 20;

/// Ranks the heights of a box's columns, or of a run of them that nothing else bounds, and finds them again.
#[derive(Clone, Debug)]
pub(crate) struct BoxRanker {
    base: Base,
    columns: Range<usize>,
    steps: Vec<Step>,
    positions: u64,
}

impl BoxRanker {
    /// A ranker for the box turned so that its sides rise. It is refused as soon as it outgrows its share of the `budget`.
    pub fn within(shape: Shape, budget: impl FnOnce() -> u64) -> Result<Self> {
        Self::of_base(&Base::new(shape)?, &shape, budget)
    }

    /// The same for all the columns of `base`. Errors call it `name`.
    pub fn of_base(base: &Base, name: &dyn Display, budget: impl FnOnce() -> u64) -> Result<Self> {
        let budget = LazyCell::new(budget);
        let require = |bytes: u64| {
            if bytes <= FREE_BYTES || bytes <= *budget / BUDGET_PARTS {
                return Ok(());
            }
            // How much more is known only to one who builds it.
            Err(Error::outgrown(format_args!("{name} needs more memory for its ranks"), *budget, *budget))
        };
        Self::build(base, 0..base.columns(), name, &require)
    }

    /// The same with no budget, for a box that is small or has been ranked [within](Self::within) one.
    pub fn new(shape: Shape) -> Result<Self> {
        Self::within(shape, || u64::MAX)
    }

    /// A ranker for these `columns` alone.
    pub fn part(base: &Base, columns: Range<usize>) -> Result<Self> {
        Self::build(base, columns, &base.shape(), &|_| Ok(()))
    }

    /// The same for the last columns before `end`: one if there is any, and as many more as `fits` allows.
    pub fn longest_part(base: &Base, end: usize, fits: impl Fn(&Self) -> bool) -> Result<Self> {
        let mut longest = Self::part(base, end.saturating_sub(1)..end)?;
        for start in (0..end.saturating_sub(1)).rev() {
            match Self::part(base, start..end) {
                Ok(longer) if fits(&longer) => longest = longer,
                _ => break,
            }
        }
        Ok(longest)
    }

    fn build(
        base: &Base,
        columns: Range<usize>,
        name: &dyn Display,
        require: &dyn Fn(u64) -> Result<()>,
    ) -> Result<Self> {
        let steps = graph::steps(base, columns.clone(), name, require)?;
        let positions = if columns.is_empty() { 1 } else { steps[usize::from(base.caps()[columns.start]) + 1].below };
        Ok(Self { base: base.clone(), columns, steps, positions })
    }

    /// The step into the first column.
    #[inline]
    fn entrance(&self) -> Step {
        Step { below: 0, next: 0, bound: self.base.caps()[self.columns.start] }
    }

    pub fn base(&self) -> &Base {
        &self.base
    }

    pub fn columns(&self) -> Range<usize> {
        self.columns.clone()
    }

    /// The number of ranks, with that of the empty box.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        size_of_val(&self.steps[..]) as u64
    }

    /// The rank of `heights`. Those that are left out at the end are 0.
    #[inline]
    pub fn rank(&self, heights: &[u16]) -> u64 {
        self.walk(Prefix::default(), heights.iter().copied()).rank
    }

    /// Goes on from `prefix` through the next columns.
    #[inline]
    pub fn walk(&self, prefix: Prefix, heights: impl IntoIterator<Item = u16>) -> Prefix {
        heights.into_iter().fold(prefix, |Prefix { rank, fan }, height| {
            let step = self.steps[fan + usize::from(height)];
            Prefix { rank: rank + step.below, fan: step.next as usize }
        })
    }

    /// The ranks of the positions that start with these `heights`.
    pub fn starting_with(&self, heights: &[u16]) -> Range<u64> {
        let Some((&last, before)) = heights.split_last() else { return 0..self.positions };
        let Prefix { rank, fan } = self.walk(Prefix::default(), before.iter().copied());
        let step = fan + usize::from(last);
        rank + self.steps[step].below..rank + self.steps[step + 1].below
    }

    /// Fills `heights` with the first heights of `rank`, which is below [`Self::positions`].
    pub fn unrank(&self, mut rank: u64, heights: &mut [u16]) {
        let mut step = self.entrance();
        for height in heights {
            let fan = &self.steps[step.next as usize..][..=step.bound.into()];
            let found = fan.partition_point(|step| step.below <= rank) - 1;
            *height = found as u16;
            step = fan[found];
            rank -= step.below;
        }
    }

    /// Unranks ranks that rise. Near ones share their first columns, which it keeps.
    pub fn unranker(&self) -> Unranker {
        let mut path = vec![Passed { step: self.entrance(), end: 0 }; self.columns.len() + 1];
        path[0].end = self.positions;
        Unranker { heights: vec![0; self.columns.len()], path }
    }

    /// Steps `heights` to those of the next rank. After the last, it returns false.
    pub fn advance(&self, heights: &mut [u16]) -> bool {
        let mut step = self.entrance();
        let mut grows = None;
        for (column, &height) in heights.iter().enumerate() {
            grows = if height < step.bound { Some(column) } else { grows };
            step = self.steps[step.next as usize + usize::from(height)];
        }
        let Some(column) = grows else { return false };
        heights[column] += 1;
        heights[column + 1..].fill(0);
        true
    }

    /// Visits each cell under these `heights`, as its column, the cells that eating it leaves there, and the rank that it
    /// leads to. Those ranks rise.
    #[inline(always)]
    pub fn for_each_bite(&self, heights: &[u16], mut visit: impl FnMut(usize, u16, u64)) {
        let mut before = Prefix::default();
        for (index, (column, &height)) in self.columns().zip(heights).enumerate() {
            for left in 0..height {
                visit(column, left, self.rank_after_bite(before, column, &heights[index..], left));
            }
            before = self.walk(before, [height]);
        }
    }

    /// The rank once `left` cells are left in `column`. The `heights` are those from it on, after the columns `before`.
    #[inline(always)]
    pub fn rank_after_bite(&self, before: Prefix, column: usize, heights: &[u16], left: u16) -> u64 {
        let cut = self.base.cuts(column) >> column;
        // In a column that the move does not cut, the bound becomes the greatest number, with no branch.
        let bitten = |(index, &height): (usize, &u16)| height.min(left | ((cut >> index & 1) as u16).wrapping_sub(1));
        self.walk(before, heights.iter().enumerate().map(bitten)).rank
    }

    /// The same for a position of the whole box, but for eating the poison.
    #[inline(always)]
    pub fn for_each_move(&self, heights: &[u16], mut visit: impl FnMut(usize, u16, u64)) {
        self.for_each_bite(heights, |column, left, rank| {
            if rank > 0 {
                visit(column, left, rank);
            }
        });
    }
}

/// How far the walk through the graph has come, after some first columns.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prefix {
    /// That of the first position which starts so.
    rank: u64,
    fan: usize,
}

impl From<Prefix> for u64 {
    fn from(prefix: Prefix) -> Self {
        prefix.rank
    }
}

/// See [`BoxRanker::unranker`].
pub(crate) struct Unranker {
    heights: Vec<u16>,
    /// For each number of first columns, from none.
    path: Vec<Passed>,
}

/// The step past some first columns, whose count is the first rank that starts as they do; and the end of those ranks.
#[derive(Clone, Copy)]
struct Passed {
    step: Step,
    end: u64,
}

impl Unranker {
    /// The heights of `rank`, and the first column in which they may differ from the last.
    #[inline]
    pub fn seek(&mut self, ranker: &BoxRanker, rank: u64) -> (&[u16], usize) {
        let kept = self.path.iter().rposition(|passed| rank < passed.end).unwrap_or(0);
        for column in kept..self.heights.len() {
            let Step { below: first, next, bound } = self.path[column].step;
            let fan = &ranker.steps[next as usize..][..usize::from(bound) + 2];
            let found = fan.partition_point(|step| step.below <= rank - first) - 1;
            self.heights[column] = found as u16;
            let step = Step { below: first + fan[found].below, ..fan[found] };
            self.path[column + 1] = Passed { step, end: first + fan[found + 1].below };
        }
        (&self.heights, kept)
    }
}
