//! Solves one pair, until it ends or its state repeats.

use std::collections::HashMap;

use super::{
    child::{Child, PaddedOffsets},
    columns::OffsetFinder,
    kernel::STRETCH,
    used::Used,
};
use crate::{
    kinds::tails::{
        offsets::Offsets,
        terms::{Pair, Tails},
    },
    run::{Result, vector::Lanes},
};

/// Stretches between two calls of `check`: about a millisecond.
const CHECK_EVERY: usize = 256;

/// Fills the empty `offsets` of `pair` from the `solved` pairs before it, and returns how many of the last repeat for ever. They
/// may stop after column `last`. `check` hears how many there are so far.
#[inline(always)]
pub(super) fn solve<'a>(
    lanes: impl Lanes,
    tails: &Tails,
    pair: Pair,
    last: u64,
    solved: impl Fn(Pair) -> &'a PaddedOffsets,
    offsets: &mut Vec<u16>,
    check: impl Fn(usize) -> Result<()>,
) -> Result<usize> {
    let rows = tails.rows(pair.rank);
    let first = rows[0];
    let bound = rows.iter().sum::<u64>() as usize + pair.value + 2;
    let mut cuts = Vec::with_capacity(first as usize);
    let mut children = Vec::with_capacity(bound);
    tails.for_each_child(&rows, pair.rank, |row, _, rank| {
        children.push(Pair { rank, ..pair });
        if row == 0 {
            cuts.push(Pair { rank, ..pair });
        }
    });
    let Some(used) = first_state(cuts.into_iter().map(&solved), bound) else { return Ok(0) };
    children.extend((0..pair.value).map(|value| Pair { value, ..pair }));
    let mut repeats = RepeatFinder::default();
    let mut live_children = Vec::with_capacity(children.len());
    for padded in children.into_iter().map(solved) {
        if let Some(child) = Child::new(padded, first) {
            repeats.wait_for(&padded.offsets);
            live_children.push(child);
        }
    }
    let mut columns = OffsetFinder::new(live_children, used, bound);
    loop {
        let q = first + offsets.len() as u64;
        if let Some(distance) = repeats.distance(q, columns.used()) {
            return Ok(shorten(offsets, distance));
        }
        if q > last {
            return Ok(0);
        }
        if offsets.len() % (CHECK_EVERY * STRETCH) == STRETCH {
            check(offsets.len())?;
        }
        let mut stretch = [0; STRETCH];
        columns.next(lanes, &mut stretch);
        if stretch.contains(&0) {
            offsets.extend(stretch.split_inclusive(|&offset| offset == 0).next().unwrap_or_default());
            return Ok(0);
        }
        offsets.extend_from_slice(&stretch);
    }
}

/// The state before a tail's first column. `cuts` has the tail cut to each shorter length c. If c, c over one of them
/// has the pair's value, then no position over this tail has, and the result is `None`.
#[inline(always)]
fn first_state<'a>(cuts: impl ExactSizeIterator<Item = &'a PaddedOffsets>, bound: usize) -> Option<Used> {
    let first = cuts.len() as u64;
    let mut window = vec![0u64; bound.div_ceil(64)];
    // The empty board is no position.
    window[0] = u64::from(first == 0);
    for (c, cut) in (0..).zip(cuts) {
        let offset = cut.offsets.at(c);
        if offset == Some(0) {
            return None;
        }
        if let Some(used) = offset.and_then(|offset| (c + offset).checked_sub(first)) {
            window[used as usize / 64] |= 1 << (used % 64);
        }
    }
    let mut used = Used::default();
    used.set(0, &window);
    Some(used)
}

/// Looks for the proof of a period: the same state in two columns from which all the children go on alike.
struct RepeatFinder {
    /// From this column on, the children repeat every `stride`.
    settled: u64,
    stride: u64,
    /// Each state since then, with its column modulo the stride, and the first column that had both.
    seen: HashMap<(u64, Used), u64, xxhash_rust::xxh3::Xxh3DefaultBuilder>,
}

impl Default for RepeatFinder {
    fn default() -> Self {
        Self { settled: 0, stride: 1, seen: HashMap::default() }
    }
}

impl RepeatFinder {
    #[inline]
    fn wait_for(&mut self, child: &Offsets) {
        let period = child.period().max(1) as u64;
        self.settled = self.settled.max(child.settled());
        if !self.stride.is_multiple_of(period) {
            // No two columns are as far apart as a stride that overflows, so it proves nothing false.
            self.stride = self.stride.saturating_mul(period / greatest_common_divisor(self.stride, period));
        }
    }

    /// Records the state at `q`. If that completes a proof, returns how far back the same state was.
    fn distance(&mut self, q: u64, used: &Used) -> Option<usize> {
        if q < self.settled {
            return None;
        }
        let earlier = *self.seen.entry((q % self.stride, used.clone())).or_insert(q);
        (earlier < q).then_some((q - earlier) as usize)
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Cuts `offsets` whose last `distance` repeat for ever down to their least period, from its earliest start. Returns that period.
fn shorten(offsets: &mut Vec<u16>, distance: usize) -> usize {
    let lap = &offsets[offsets.len() - distance..];
    let mut period = distance;
    let mut rest = distance;
    // The least period divides every other, so the prime factors can be tried one by one.
    for factor in 2.. {
        while rest.is_multiple_of(factor) {
            let shorter = period / factor;
            rest /= factor;
            if lap[shorter..period] == lap[..period - shorter] {
                period = shorter;
            }
        }
        if rest == 1 {
            break;
        }
    }
    let mut lead = offsets.len() - distance;
    for step in [STRETCH, 1] {
        while lead >= step && offsets[lead - step..lead] == offsets[lead - step + period..lead + period] {
            lead -= step;
        }
    }
    offsets.truncate(lead + period);
    period
}
