//! The graph that ranks the positions of a box: a position is a walk through it, with one step for each column.
//!
//! A node is a *fan* of steps, one for each height of its column. It stands for what the columns before it say of the
//! columns after it. A step counts the positions that are lower in its column, and names the next fan.

use std::{
    collections::HashMap,
    fmt::Display,
    hash::{BuildHasherDefault, Hasher},
    ops::Range,
};

use super::base::{Base, members, unrankable};
use crate::run::Result;

/// They take 128 MiB, and a fraction of a second to make. A box that needs more has over 10^11 positions.
const MOST_STEPS: usize = 1 << 23;
const TOO_INTRICATE: &str = "counting its positions needs a table that is over the limit of 128 MiB";

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    pub below: u64,
    /// Where the next column's fan starts, and the most that that column may hold.
    pub next: u32,
    pub bound: u16,
}

/// A fan that has no steps yet.
#[derive(Clone, Copy)]
struct Fan {
    /// For each later column, from the lowest bits up, how far below its cap it must stay.
    lacks: u128,
    /// The greatest height with which any walk enters it.
    most: u16,
}

impl Fan {
    /// One for each height, and a last one that only counts.
    fn steps(self) -> usize {
        usize::from(self.most) + 2
    }
}

/// Where one column is within [`Fan::lacks`].
#[derive(Clone, Copy)]
struct Field {
    shift: u32,
    bits: u32,
    cap: u16,
}

impl Field {
    fn of(self, lacks: u128) -> u16 {
        (lacks >> self.shift & !(!0 << self.bits)) as u16
    }

    /// `lacks`, with this column no higher than `height`.
    fn lowered(self, lacks: u128, height: u16) -> u128 {
        let more = self.cap.saturating_sub(height).saturating_sub(self.of(lacks));
        lacks + (u128::from(more) << self.shift)
    }
}

/// Far faster than the default, so that a box with too many fans is refused in a moment.
#[derive(Default)]
struct LacksHasher(u64);

impl Hasher for LacksHasher {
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

/// The steps for these `columns`, fan after fan. The last fan is that of no column, and counts one position.
///
/// Errors call the box `name`. `require` is told how many bytes are in use.
pub(super) fn steps(
    base: &Base,
    columns: Range<usize>,
    name: &dyn Display,
    require: &dyn Fn(u64) -> Result<()>,
) -> Result<Vec<Step>> {
    let mut graph = Graph { base, end: columns.end, name, require, steps: Vec::new(), fan_starts: Vec::new() };
    let mut fans = vec![Fan { lacks: 0, most: base.caps()[columns.start] }];
    for column in columns {
        fans = graph.add_column(column, &fans)?;
    }
    graph.counted()
}

struct Graph<'a> {
    base: &'a Base,
    /// The end of its columns.
    end: usize,
    name: &'a dyn Display,
    require: &'a dyn Fn(u64) -> Result<()>,
    steps: Vec<Step>,
    fan_starts: Vec<usize>,
}

impl Graph<'_> {
    /// The field of a `later` column, in the fans of `column`.
    fn field(&self, column: usize, later: usize) -> Field {
        let caps = &self.base.caps()[..self.end];
        let bits = |cap: u16| u16::BITS - cap.leading_zeros();
        let cap = caps.get(later).copied().unwrap_or(0);
        Field { shift: caps[column + 1..later].iter().copied().map(bits).sum(), bits: bits(cap), cap }
    }

    /// Adds the steps of its `fans`, and returns the fans that they lead to.
    fn add_column(&mut self, column: usize, fans: &[Fan]) -> Result<Vec<Fan>> {
        let neighbours = members(self.base.next_to(column)).filter(|&other| other < self.end);
        let neighbours = Vec::from_iter(neighbours.map(|other| self.field(column, other)));
        if neighbours.iter().any(|field| field.shift + field.bits > u128::BITS) {
            return Err(unrankable(self.name, TOO_INTRICATE));
        }
        let next_column = self.field(column, column + 1);
        let first = self.steps.len();
        let added = fans.iter().map(|fan| fan.steps()).sum::<usize>();
        self.steps.reserve_exact(added + 2);
        let mut numbers = HashMap::with_capacity_and_hasher(2 * fans.len(), BuildHasherDefault::<LacksHasher>::new());
        let mut next_fans = Vec::new();
        // The steps up to the end of the next column, as far as they are known.
        let mut due = first + added;
        for fan in fans {
            self.fan_starts.push(self.steps.len());
            for height in 0..=fan.most {
                let lacks = neighbours.iter().fold(fan.lacks, |lacks, field| field.lowered(lacks, height));
                let bound = next_column.cap - next_column.of(lacks);
                let lacks = lacks >> next_column.bits;
                let number = *numbers.entry(lacks).or_insert(next_fans.len());
                if number == next_fans.len() {
                    next_fans.push(Fan { lacks, most: 0 });
                    due += next_fans[number].steps();
                }
                let next = &mut next_fans[number];
                due += usize::from(bound.saturating_sub(next.most));
                next.most = next.most.max(bound);
                self.steps.push(Step { below: 0, next: number as u32, bound });
            }
            self.steps.push(Step::default());
            if due > MOST_STEPS {
                return Err(unrankable(self.name, TOO_INTRICATE));
            }
            let fan_bytes = (fans.len() + next_fans.len() + numbers.capacity()) * size_of::<Fan>();
            (self.require)((due * size_of::<Step>() + fan_bytes + size_of_val(&self.fan_starts[..])) as u64)?;
        }
        self.link(first, &next_fans);
        Ok(next_fans)
    }

    /// The steps from `first` on have the numbers of their `next_fans`. This gives them the places where those will start.
    fn link(&mut self, first: usize, next_fans: &[Fan]) {
        let mut starts = Vec::with_capacity(next_fans.len());
        let mut start = self.steps.len();
        for fan in next_fans {
            starts.push(start as u32);
            start += fan.steps();
        }
        for step in &mut self.steps[first..] {
            step.next = starts[step.next as usize];
        }
    }

    /// Fills in the counts, from the last fan back.
    fn counted(self) -> Result<Vec<Step>> {
        let too_many = || unrankable(self.name, "it has over 1.8e19 positions, where 64-bit ranks stop");
        let mut steps = self.steps;
        let mut end = steps.len();
        steps.extend([0, 1].map(|below| Step { below, ..Step::default() }));
        for &start in self.fan_starts.iter().rev() {
            for index in start..end - 1 {
                let Step { below, next, bound } = steps[index];
                let through = steps[next as usize + usize::from(bound) + 1].below;
                steps[index + 1].below = below.checked_add(through).ok_or_else(too_many)?;
            }
            end = start;
        }
        Ok(steps)
    }
}
