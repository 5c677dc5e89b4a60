//! Gathers distances. The result does not depend on the order in which they come, or on how tallies are merged.

use std::ops::{Range, RangeInclusive};

use super::{
    lines::{Distance, LoserLine, last_measured_column},
    spread::{Distances, Extreme, Spread},
};

/// Enough for any row that fits 32 bits.
const DECADES: usize = 10;

/// A P-position, with its distance.
#[derive(Clone, Copy)]
struct Measured {
    distance: Distance,
    position: [u32; 3],
}

impl Measured {
    fn row(self) -> u32 {
        self.position[2]
    }

    fn extreme(self) -> Extreme {
        Extreme { distance: self.distance.to_f64(), position: self.position.map(u64::from) }
    }
}

/// The distances from one line, in one decade of rows. A *bin* holds the distances that have the same floor.
#[derive(Clone)]
struct Histogram {
    least: Measured,
    greatest: Measured,
    /// For each bin from that of `least` to that of `greatest`.
    counts: Vec<u64>,
}

impl Histogram {
    /// Makes `measured` an extreme if it is one, without counting it. The least row wins a tie.
    #[cold]
    fn widen(&mut self, measured: Measured) {
        let is_earlier_tie = |known: Measured| measured.distance == known.distance && measured.row() < known.row();
        if measured.distance < self.least.distance || is_earlier_tie(self.least) {
            let new_bins = self.least.distance.floor() - measured.distance.floor();
            self.counts.splice(..0, vec![0; new_bins as usize]);
            self.least = measured;
        }
        if measured.distance > self.greatest.distance || is_earlier_tie(self.greatest) {
            let bins = measured.distance.floor() - self.least.distance.floor() + 1;
            self.counts.resize(bins as usize, 0);
            self.greatest = measured;
        }
    }

    #[inline]
    fn count(&mut self, bin: i64, count: u64) {
        self.counts[(bin - self.least.distance.floor()) as usize] += count;
    }

    fn merged(mut self, other: &Self) -> Self {
        self.widen(other.least);
        self.widen(other.greatest);
        for (bin, &count) in (other.least.distance.floor()..).zip(&other.counts) {
            self.count(bin, count);
        }
        self
    }

    fn spread(&self, line: LoserLine, rows: RangeInclusive<u64>) -> Spread {
        let histogram = self.counts.clone();
        Spread { line, rows, least: self.least.extreme(), greatest: self.greatest.extreme(), histogram }
    }
}

/// The distances so far, by decade of rows and by line.
#[derive(Clone, Default)]
pub(crate) struct DistanceTally {
    decades: Box<[[Option<Histogram>; 2]; DECADES]>,
}

impl DistanceTally {
    /// Adds the `values` of row `r`, from column `first` on, as far as they are measured.
    #[inline]
    pub fn add(&mut self, r: u32, first: u32, values: &[u32]) {
        let Some(decade) = r.checked_ilog10() else { return };
        let histograms = &mut self.decades[decade as usize];
        for (q, &p) in (first..last_measured_column(r) + 1).zip(values) {
            let line = LoserLine::nearer([p, q, r]);
            let distance = line.distance([p, q, r]);
            let measured = Measured { distance, position: [p, q, r] };
            let alone = || Histogram { least: measured, greatest: measured, counts: vec![0] };
            let histogram = histograms[line as usize].get_or_insert_with(alone);
            if distance <= histogram.least.distance || distance >= histogram.greatest.distance {
                histogram.widen(measured);
            }
            histogram.count(distance.floor(), 1);
        }
    }

    /// The bins in which a distance with one of these `fractions` is no extreme of the decade of `r`, and ties with none.
    pub fn inner_bins(&self, r: u32, line: LoserLine, fractions: RangeInclusive<u64>) -> Range<i64> {
        let Some(histogram) = &self.decades[r.ilog10() as usize][line as usize] else { return 0..0 };
        let last_too_low = Distance(histogram.least.distance.0 - i128::from(*fractions.start())).floor();
        let last_inner = Distance(histogram.greatest.distance.0 - i128::from(*fractions.end()) - 1).floor();
        last_too_low + 1..last_inner + 1
    }

    /// Adds `count` positions in the decade of `r`, for which `bin` is one of the [`Self::inner_bins`].
    pub fn add_inner(&mut self, r: u32, line: LoserLine, bin: i64, count: u64) {
        let histogram = self.decades[r.ilog10() as usize][line as usize].as_mut();
        histogram.expect("only a histogram has inner bins").count(bin, count);
    }

    /// A tally that knows the same extremes and has counted nothing, to be merged into this one later.
    pub fn branch(&self) -> Self {
        let mut branch = self.clone();
        for histogram in branch.decades.iter_mut().flatten().flatten() {
            histogram.counts.fill(0);
        }
        branch
    }

    pub fn merge(&mut self, other: &Self) {
        for (own, other) in self.decades.iter_mut().flatten().zip(other.decades.iter().flatten()) {
            let Some(other) = other else { continue };
            *own = Some(own.take().map_or_else(|| other.clone(), |own| own.merged(other)));
        }
    }

    /// The result, once every row up to `last_row` is in.
    pub fn distances(&self, last_row: u32) -> Distances {
        let last_row = u64::from(last_row);
        let mut by_decade = Vec::new();
        for (decade, histograms) in (0..).zip(self.decades.iter()) {
            let rows = 10u64.pow(decade)..=last_row.min(10u64.pow(decade + 1) - 1);
            for line in LoserLine::ALL {
                by_decade.extend(histograms[line as usize].as_ref().map(|found| found.spread(line, rows.clone())));
            }
        }
        let overall = |line: LoserLine| {
            let mut histograms = self.decades.iter().filter_map(|histograms| histograms[line as usize].as_ref());
            let first = histograms.next()?.clone();
            Some(histograms.fold(first, Histogram::merged).spread(line, 1..=last_row))
        };
        Distances { overall: LoserLine::ALL.into_iter().filter_map(overall).collect(), by_decade }
    }
}

/// The first row past the decade of `r`.
pub(crate) fn decade_end(r: u32) -> u32 {
    10u32.pow(r.checked_ilog10().map_or(0, |decade| decade + 1))
}
