//! What the endings of three-row Chomp look like: their periods, and their distances from the lines
//! that they are conjectured to follow.

use std::{
    collections::BTreeMap,
    f64::consts::{FRAC_1_SQRT_2, SQRT_2},
};

use chomp_tablebase::three_rows::{Ending, Row};

/// A measure of a row, which is conjectured to stay near a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowMeasure {
    /// f(r, r) against (1 + 1/√2)·r.
    First,
    /// The column where a row ends, against √2·r.
    End,
    /// The column where its period starts, against √2·r.
    Start,
    /// The r of the n-th periodic row, against (1 + √2)·n.
    PeriodicRow,
}

impl RowMeasure {
    /// A short name.
    pub fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::End => "end",
            Self::Start => "start",
            Self::PeriodicRow => "periodic_row",
        }
    }

    /// The distance, as a formula.
    pub fn formula(self) -> &'static str {
        match self {
            Self::First => "f(r,r) − (1+1/√2)·r",
            Self::End => "end − √2·r",
            Self::Start => "start of period − √2·r",
            Self::PeriodicRow => "n-th periodic r − (1+√2)·n",
        }
    }
}

/// The distances that one row decides alone: all but [`RowMeasure::PeriodicRow`].
pub fn distances(row: &Row) -> impl Iterator<Item = (RowMeasure, f64)> + use<> {
    let r = row.r as f64;
    let line = if matches!(row.ending, Ending::Ends { .. }) { RowMeasure::End } else { RowMeasure::Start };
    [(RowMeasure::First, row.first as f64 - (1.0 + FRAC_1_SQRT_2) * r), (line, row.ending.column() as f64 - SQRT_2 * r)]
        .into_iter()
}

/// The rows of one period. Period 0 stands for those that end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PeriodCount {
    /// How many there are.
    pub rows: u64,
    /// The first.
    pub first_row: u64,
}

/// The least and the greatest distance from a line, each with its first row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extremes {
    /// The least.
    pub least: (f64, u64),
    /// The greatest.
    pub greatest: (f64, u64),
}

/// A summary of the rows from 1 on. Row 0 is two-row Chomp, and the literature leaves it out.
#[derive(Clone, Debug, Default)]
pub struct RowSummary {
    /// The last row.
    pub max_r: u64,
    /// By period.
    pub periods: BTreeMap<usize, PeriodCount>,
    /// By line.
    pub extremes: BTreeMap<RowMeasure, Extremes>,
    /// By line, for the rows of each number of digits.
    pub by_decade: BTreeMap<(u32, RowMeasure), Extremes>,
    periodic_rows: u64,
}

impl RowSummary {
    /// Adds the next row.
    pub fn add(&mut self, row: &Row) {
        let r = row.r;
        let period = row.ending.offsets().len();
        let Some(decade) = r.checked_ilog10() else { return };
        self.max_r = r;
        self.periods.entry(period).or_insert(PeriodCount { rows: 0, first_row: r }).rows += 1;
        self.periodic_rows += u64::from(period > 0);
        let counted =
            (period > 0).then_some((RowMeasure::PeriodicRow, r as f64 - (1.0 + SQRT_2) * self.periodic_rows as f64));
        for (line, distance) in distances(row).chain(counted) {
            let alone = Extremes { least: (distance, r), greatest: (distance, r) };
            for known in
                [self.extremes.entry(line).or_insert(alone), self.by_decade.entry((decade, line)).or_insert(alone)]
            {
                known.least = if distance < known.least.0 { alone.least } else { known.least };
                known.greatest = if distance > known.greatest.0 { alone.greatest } else { known.greatest };
            }
        }
    }
}
