//! The distances of every P-position, as a caller gets them.

use std::ops::RangeInclusive;

use super::lines::LoserLine;

/// How far the P-positions (p, q, r) with r ≥ 1 and q ≤ √2·r lie from the nearer [`LoserLine`]. At q = r the
/// lines meet, and a position counts for the rising one.
/// [`Source::distances`](crate::Source::distances) has an example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distances {
    /// Over all rows: the rising line, and then the falling one. A line that no position is nearer to is left out.
    pub overall: Vec<Spread>,
    /// The same for r from 1 to 9, then from 10 to 99, and so on.
    pub by_decade: Vec<Spread>,
}

/// The distances from one line, of the P-positions in some rows that are nearer to it than to the other.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spread {
    /// The line.
    pub line: LoserLine,
    /// The lengths r of the third row.
    pub rows: RangeInclusive<u64>,
    /// The least distance.
    pub least: Extreme,
    /// The greatest.
    pub greatest: Extreme,
    /// How many positions have each whole part (floor) of the distance, from that of the least up.
    pub histogram: Vec<u64>,
}

impl Spread {
    /// How many P-positions were measured.
    pub fn positions(&self) -> u64 {
        self.histogram.iter().sum()
    }
}

/// A least or a greatest distance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Extreme {
    /// p, less the line's height at q and r. It is chosen exactly, and then rounded to within 10^−11.
    pub distance: f64,
    /// The P-position `[p, q, r]`. Of several with this very distance, it is the one with the least r.
    pub position: [u64; 3],
}
