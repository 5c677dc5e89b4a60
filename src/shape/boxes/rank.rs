//! Dense indices for the positions of a box, in the lexicographic order of their heights.
//!
//! A rank is a walk with one step for each column. A *fan* of steps, one for each height, stands for what the columns
//! before it say of the columns after it. A step counts the positions that are lower in its column, and names the next fan.

use std::{
    cell::LazyCell,
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
    ops::Range,
};

use super::{Base, base::unrankable, members};
use crate::{
    run::{Cause, Error, Result, format_bytes},
    shape::Shape,
};

/// They take 128 MiB, and a fraction of a second to make. A box that needs more has over 10^11 positions.
const MOST_STEPS: usize = 1 << 23;
/// A ranker may fill one part in so many of the budget. A job also holds rankers of the box's parts, which are no
/// larger, and the tables that make one grow by doubling.
const BUDGET_PARTS: u64 = 3;
/// This much is allowed without asking for the budget, which takes longer to find out than a small ranker to make.
const FREE_BYTES: u64 = 2 << 20;

#[derive(Clone, Copy, Debug, Default)]
struct Step {
    below: u64,
    /// Where the next column's fan starts, and the most that that column may hold.
    next: u32,
    bound: u16,
}

/// Far faster than the default, so that a box with too many fans is refused in a moment.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &word in bytes.as_chunks().0 {
            let product = u128::from(self.0 ^ u64::from_ne_bytes(word)) * 0x9e37_79b9_7f4a_7c15;
            self.0 = product as u64 ^ (product >> 64) as u64;
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Ranks the heights of a box's columns, or of a run of them that nothing else bounds, and finds them again.
#[derive(Clone, Debug)]
pub(crate) struct BoxRanker {
    base: Base,
    columns: Range<usize>,
    /// Each fan ends in a step that only counts. The last fan is that of no column, and counts one position.
    steps: Vec<Step>,
    positions: u64,
}

impl BoxRanker {
    /// A ranker for the box turned so that its sides rise. It is refused as soon as it outgrows its share of the `budget`.
    pub fn within(sides: Shape, budget: impl FnOnce() -> u64) -> Result<Self> {
        let base = Base::new(sides)?;
        let budget = LazyCell::new(budget);
        let require = |bytes: u64| {
            if bytes <= FREE_BYTES || bytes <= *budget / BUDGET_PARTS {
                return Ok(());
            }
            let has = format_bytes(*budget);
            let refusal = Error::limit(format!("{sides} needs more memory for its ranks, and the budget is {has}"));
            // How much more is known only to one who builds it.
            Err(refusal.because(Cause::Memory { needed: *budget, budget: *budget }))
        };
        Self::build(&base, 0..base.columns(), sides, &require)
    }

    /// The same with no budget, for a box that is small or has been ranked [within](Self::within) one.
    pub fn new(sides: Shape) -> Result<Self> {
        Self::within(sides, || u64::MAX)
    }

    /// A ranker for these `columns` alone.
    pub fn part(base: &Base, columns: Range<usize>) -> Result<Self> {
        Self::build(base, columns, base.sides(), &|_| Ok(()))
    }

    /// The same for the last columns before `end`: one if there is any, and as many more as `fits` allows.
    pub fn longest_part(base: &Base, end: usize, fits: impl Fn(&Self) -> bool) -> Result<Self> {
        let longer = (0..end.saturating_sub(1)).rev().map_while(|start| Self::part(base, start..end).ok());
        longer.take_while(fits).last().map_or_else(|| Self::part(base, end.saturating_sub(1)..end), Ok)
    }

    /// Errors call the box `name`. `require` is told how many bytes are in use.
    fn build(base: &Base, columns: Range<usize>, name: Shape, require: &dyn Fn(u64) -> Result<()>) -> Result<Self> {
        const TOO_INTRICATE: &str = "counting its positions needs a table that is over the limit of 128 MiB";
        let height = base.height();
        let bits = base.height().ilog2() + 1;
        // A fan's key holds, for each later column from the lowest bits up, how far below the full height it must stay.
        let mut layer = vec![(0u128, height)];
        let mut fans = Vec::new();
        let mut steps = Vec::<Step>::new();
        for column in columns.clone() {
            let neighbours = members(base.next_to(column)).filter(|&other| other < columns.end);
            let shifts = Vec::from_iter(neighbours.map(|other| (other - column - 1) as u32 * bits));
            let first = steps.len();
            let added = layer.iter().map(|&(_, most)| usize::from(most) + 2).sum::<usize>();
            if shifts.iter().any(|shift| shift + bits > u128::BITS) {
                return Err(unrankable(name, TOO_INTRICATE));
            }
            let mut numbers =
                HashMap::with_capacity_and_hasher(2 * layer.len(), BuildHasherDefault::<KeyHasher>::new());
            let mut next_layer = Vec::new();
            steps.reserve_exact(added + 2);
            // The steps that the next layer is sure to need.
            let mut due = 0;
            for &(key, most) in &layer {
                fans.push(steps.len());
                for lack in (0..=most).map(|own| u128::from(height - own)) {
                    let lacks = |shift: u32| key >> shift & !(!0 << bits);
                    let key = shifts.iter().fold(key, |key, &shift| key + (lack.saturating_sub(lacks(shift)) << shift));
                    let bound = if column + 1 == columns.end { 0 } else { height - (key & !(!0 << bits)) as u16 };
                    let number = *numbers.entry(key >> bits).or_insert_with(|| {
                        next_layer.push((key >> bits, 0));
                        due += 2;
                        next_layer.len() - 1
                    });
                    due += usize::from(bound.saturating_sub(next_layer[number].1));
                    next_layer[number].1 = bound.max(next_layer[number].1);
                    steps.push(Step { below: 0, next: number as u32, bound });
                }
                steps.push(Step::default());
                if first + added + due > MOST_STEPS {
                    return Err(unrankable(name, TOO_INTRICATE));
                }
                let fan_bytes = (layer.len() + next_layer.len() + numbers.capacity()) * size_of::<(u128, usize)>();
                require(((first + added + due) * size_of::<Step>() + fan_bytes + size_of_val(&fans[..])) as u64)?;
            }
            let place = |start: &mut u32, &(_, most): &(u128, u16)| {
                Some(std::mem::replace(start, *start + u32::from(most) + 2))
            };
            let starts = Vec::from_iter(next_layer.iter().scan(steps.len() as u32, place));
            steps[first..].iter_mut().for_each(|step| step.next = starts[step.next as usize]);
            layer = next_layer;
        }
        let mut end = steps.len();
        steps.extend([0, 1].map(|below| Step { below, ..Step::default() }));
        for &start in fans.iter().rev() {
            for index in start..std::mem::replace(&mut end, start) - 1 {
                let Step { below, next, bound } = steps[index];
                let sum = below.checked_add(steps[next as usize + usize::from(bound) + 1].below);
                steps[index + 1].below =
                    sum.ok_or_else(|| unrankable(name, "it has over 1.8e19 positions, where 64-bit ranks stop"))?;
            }
        }
        let positions = if columns.is_empty() { 1 } else { steps[usize::from(height) + 1].below };
        Ok(Self { base: base.clone(), columns, steps, positions })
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
        self.walk(Walk::default(), heights.iter().copied()).rank
    }

    /// Goes on from `walk` through the next columns.
    #[inline]
    fn walk(&self, walk: Walk, heights: impl IntoIterator<Item = u16>) -> Walk {
        heights.into_iter().fold(walk, |Walk { rank, fan }, height| {
            let step = self.steps[fan + usize::from(height)];
            Walk { rank: rank + step.below, fan: step.next as usize }
        })
    }

    /// The ranks of the positions that start with these `heights`.
    pub fn starting_with(&self, heights: &[u16]) -> Range<u64> {
        let Some((&last, before)) = heights.split_last() else { return 0..self.positions };
        let Walk { rank, fan } = self.walk(Walk::default(), before.iter().copied());
        let [start, end] = [0, 1].map(|more| rank + self.steps[fan + usize::from(last) + more].below);
        start..end
    }

    /// Fills `heights` with the first heights of `rank`, which is below [`Self::positions`].
    pub fn unrank(&self, mut rank: u64, heights: &mut [u16]) {
        let mut step = Step { below: 0, next: 0, bound: self.base.height() };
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
        let mut path = vec![(Step { below: 0, next: 0, bound: self.base.height() }, 0); self.columns.len() + 1];
        path[0].1 = self.positions;
        Unranker { heights: vec![0; self.columns.len()], path }
    }

    /// Steps `heights` to those of the next rank. After the last, it returns false.
    pub fn advance(&self, heights: &mut [u16]) -> bool {
        let mut step = Step { below: 0, next: 0, bound: self.base.height() };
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
        let mut before = Walk::default();
        for (index, (column, &height)) in self.columns().zip(heights).enumerate() {
            let cut = self.base.cuts(column) >> column;
            for left in 0..height {
                let bitten =
                    |(index, &height): (usize, &u16)| height.min(left | ((cut >> index & 1) as u16).wrapping_sub(1));
                visit(column, left, self.walk(before, heights[index..].iter().enumerate().map(bitten)).rank);
            }
            before = self.walk(before, [height]);
        }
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

/// The ranking of some first columns.
#[derive(Clone, Copy, Default)]
struct Walk {
    /// That of the first position which starts so.
    rank: u64,
    fan: usize,
}

/// See [`BoxRanker::unranker`].
pub(crate) struct Unranker {
    heights: Vec<u16>,
    /// For each number of first columns: the step past them, with the first rank that starts so, and the end of those ranks.
    path: Vec<(Step, u64)>,
}

impl Unranker {
    /// The heights of `rank`, and the first column in which they may differ from the last.
    #[inline]
    pub fn seek(&mut self, ranker: &BoxRanker, rank: u64) -> (&[u16], usize) {
        let kept = self.path.iter().rposition(|&(_, end)| rank < end).unwrap_or(0);
        for column in kept..self.heights.len() {
            let Step { below: first, next, bound } = self.path[column].0;
            let fan = &ranker.steps[next as usize..][..usize::from(bound) + 2];
            let found = fan.partition_point(|step| step.below <= rank - first) - 1;
            self.heights[column] = found as u16;
            self.path[column + 1] =
                (Step { below: first + fan[found].below, ..fan[found] }, first + fan[found + 1].below);
        }
        (&self.heights, kept)
    }
}
