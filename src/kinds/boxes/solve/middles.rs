//! What is known ahead of each *middle*: a choice of heights for the middle columns, numbered by its rank among all.

use super::cuts::{self, Cuts, cut_down, fill_under};
use crate::shape::boxes::BoxRanker;

/// One more must fit 16 bits.
pub(super) const MOST_MIDDLES: u64 = u16::MAX as u64;

/// The moves that reach the same set of middle columns share one *carry*. It holds, for each middle, the places that
/// such a move wins.
pub(super) struct Middles {
    pub count: usize,
    pub carries: usize,
    /// The first so many carries are those of top columns.
    pub fed: usize,
    /// For each column before the leaf.
    pub carry_of: Vec<usize>,
    /// For each carry and middle, its *level*: the greatest height among the carry's columns.
    levels: Vec<u16>,
    /// For each middle and carry, the middle with those columns cut to one below that level; at level 0, `count`.
    pub lower: Vec<u16>,
    /// For each middle, the greatest place that fits under it.
    pub bounds: Vec<u16>,
    /// For each column and height, a bit for each middle that is no higher there.
    at_most: Vec<u64>,
    heights: usize,
}

impl Middles {
    pub fn carries(middle: &BoxRanker) -> usize {
        Cuts::new(middle.base(), middle.columns().end, middle.columns()).sets.len()
    }

    pub fn bytes(middle: &BoxRanker) -> f64 {
        let sets = middle.columns().len() * (usize::from(middle.base().height()) + 1);
        middle.positions() as f64 * (2 + 4 * Self::carries(middle) + sets / 8) as f64
    }

    pub fn new(middle: &BoxRanker, leaf: &BoxRanker) -> Self {
        let base = middle.base();
        let columns = middle.columns();
        let count = middle.positions() as usize;
        let Cuts { sets: cuts, of_column: carry_of } = Cuts::new(base, columns.end, columns.clone());
        let words = count.div_ceil(64);
        let heights = usize::from(base.height()) + 1;
        let mut levels = vec![0; cuts.len() * count];
        let mut lower = Vec::new();
        let mut bounds = Vec::new();
        let mut at_most = vec![0; columns.len() * heights * words];
        let mut own = vec![0; columns.len()];
        let mut bitten = vec![0; columns.len()];
        let mut bound = vec![0; leaf.columns().len()];
        for number in 0..count {
            for (carry, &cut) in cuts.iter().enumerate() {
                let level = cuts::level(cut, columns.start, &own);
                levels[carry * count + number] = level;
                bitten.copy_from_slice(&own);
                cut_down(cut, level.saturating_sub(1), columns.start, &mut bitten);
                lower.push(if level == 0 { count as u16 } else { middle.rank(&bitten) as u16 });
            }
            fill_under(base, columns.start, &own, &mut bound);
            bounds.push(leaf.rank(&bound) as u16);
            for (column, &height) in own.iter().enumerate() {
                at_most[(column * heights + usize::from(height)) * words + number / 64] |= 1 << (number % 64);
            }
            middle.advance(&mut own);
        }
        for sets in at_most.chunks_mut(heights * words) {
            for word in words..sets.len() {
                sets[word] |= sets[word - words];
            }
        }
        let fed = carry_of[..columns.start].iter().max().map_or(0, |last| last + 1);
        Self { count, carries: cuts.len(), fed, carry_of, levels, lower, bounds, at_most, heights }
    }

    #[inline(always)]
    pub fn levels(&self, carry: usize) -> &[u16] {
        &self.levels[carry * self.count..][..self.count]
    }

    /// Lists the middles within the one that has these `heights` and this `number`. `set` is scratch space.
    #[inline(always)]
    pub fn within(&self, heights: &[u16], number: usize, set: &mut Vec<u64>, middles: &mut Vec<u16>) {
        set.clear();
        set.resize(number / 64, !0);
        set.push(!0 >> (63 - number % 64));
        for (column, &height) in heights.iter().enumerate() {
            let at_most = &self.at_most[(column * self.heights + usize::from(height)) * self.count.div_ceil(64)..];
            for (word, at_most) in set.iter_mut().zip(at_most) {
                *word &= at_most;
            }
        }
        middles.clear();
        for (index, mut word) in set.iter().copied().enumerate() {
            while word != 0 {
                middles.push((64 * index) as u16 + word.trailing_zeros() as u16);
                word &= word - 1;
            }
        }
    }
}
