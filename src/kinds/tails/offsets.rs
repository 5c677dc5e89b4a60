//! The offsets of one pair, as the solver keeps them and a table gives them.
//!
//! [`periods`](crate::kinds::common::periods) defines columns and offsets. The *lead* is the offsets before their period starts.

use std::ops::Range;

use super::terms::{Pair, Tails};
use crate::{
    kinds::common::periods::{Ending, Tail},
    shape::Position,
};

/// The offsets of one pair, column by column. Nearly all fit a byte.
#[derive(Clone, Debug, Default)]
pub struct Offsets {
    first: u64,
    lead: usize,
    period: usize,
    /// The low bytes of the lead, of one period, and then of any padding.
    low: Vec<u8>,
    /// The high bytes. Those past its end are 0.
    high: Vec<u8>,
}

impl Offsets {
    /// The `values` from column `first` on, of which the last `period` repeat for ever.
    #[cfg(test)]
    pub fn new(first: u64, values: &[u16], period: usize) -> Self {
        Self::padded(first, values, values.len() - period, period, 0)
    }

    /// `values` has the `lead`, the `period` and any padding. So many `spare` high bytes are kept after the last that is not 0.
    #[inline(always)]
    pub fn padded(first: u64, values: &[u16], lead: usize, period: usize, spare: usize) -> Self {
        const PART: usize = 256;
        let is_wide = |part: &[u16]| part.iter().fold(0, |all, offset| all | offset) > u8::MAX.into();
        let wide = values.chunks(PART).rposition(is_wide).map_or(0, |part| (part + 1) * PART + spare);
        let low = Vec::from_iter(values.iter().map(|&offset| offset as u8));
        let high = Vec::from_iter(values.iter().take(wide).map(|&offset| (offset >> 8) as u8));
        Self { first, lead, period, low, high }
    }

    /// From the `low` and `high` bytes of a lead and then a `period`.
    pub fn from_planes(first: u64, low: Vec<u8>, mut high: Vec<u8>, period: usize) -> Self {
        high.truncate(high.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        high.shrink_to_fit();
        Self { first, lead: low.len() - period, period, low, high }
    }

    /// The first column, which is the tail's own first row.
    pub fn first(&self) -> u64 {
        self.first
    }

    /// How many offsets come before the period starts; or with no period, how many there are.
    pub fn lead(&self) -> usize {
        self.lead
    }

    /// 0 if the offsets end.
    pub fn period(&self) -> usize {
        self.period
    }

    /// The first column from which there is a period, or nothing.
    pub fn settled(&self) -> u64 {
        self.first + self.lead as u64
    }

    /// The low bytes and the high bytes, with the padding. High bytes that are missing are 0.
    pub fn planes(&self) -> [&[u8]; 2] {
        [&self.low, &self.high]
    }

    /// Appends those of these `indices` to `values`. The period's come after the lead's.
    #[inline]
    pub fn append_to(&self, indices: Range<usize>, values: &mut Vec<u16>) {
        let before = values.len();
        let high = self.high.get(indices.start..).unwrap_or_default();
        values.extend(self.low[indices].iter().map(|&low| u16::from(low)));
        for (value, &high) in values[before..].iter_mut().zip(high) {
            *value |= u16::from(high) << 8;
        }
    }

    /// One period, if there is one.
    pub fn cycle(&self) -> Vec<u16> {
        let mut cycle = Vec::new();
        self.append_to(self.lead..self.lead + self.period, &mut cycle);
        cycle
    }

    /// The offset in column `q`, if that has a position.
    #[inline]
    pub fn at(&self, q: u64) -> Option<u64> {
        let index = match q.checked_sub(self.settled()) {
            None => q.checked_sub(self.first)? as usize,
            Some(past) => self.lead + past.checked_rem(self.period as u64)? as usize,
        };
        Some(u16::from_le_bytes([self.low[index], self.high.get(index).copied().unwrap_or(0)]).into())
    }

    /// The p of the position in column `q`, if it has one. An infinite second row has none.
    #[inline]
    pub fn first_row(&self, q: u64) -> Option<u64> {
        self.at(q).filter(|_| q != Position::INFINITE).map(|offset| q + offset)
    }

    /// The q whose position is (q, q, T). No later column has one.
    pub fn end(&self) -> Option<u64> {
        self.settled().checked_sub(1).filter(|&last| self.at(last) == Some(0))
    }

    /// As the API shows `pair`, whose offsets these are. They must not be cut short.
    pub fn as_tail(&self, tails: &Tails, pair: Pair) -> Tail {
        let ending = Ending::after(self.first, self.lead, &self.cycle());
        Tail { rows: tails.rows(pair.rank), grundy: pair.value as u32, ending }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + self.low.capacity() + self.high.capacity()) as u64
    }
}
