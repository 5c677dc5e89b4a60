//! The part of three-row Chomp that a picture of one r looks at.

use std::ops::RangeInclusive;

use chomp_tablebase::{Result, Settings, Source, Table};

use crate::{
    plot::canvas::Point,
    refusal,
    span::{Span, rows_up_to},
};

/// The most values of q that may be asked for. The default range is never refused.
const MOST_COLUMNS: u64 = 1_000_000;

pub struct Window {
    pub table: Table,
    pub(super) r: u64,
    /// The columns that were asked for, from r on.
    pub(super) q: Option<RangeInclusive<u64>>,
}

impl Window {
    /// Row `r`, or the last of `source`. No later row is solved.
    pub fn new(source: &Source, r: Option<u64>, q: Option<Span>, settings: &Settings) -> Result<Self> {
        let r = r.unwrap_or(source.max_r()?);
        let source = rows_up_to(source, r, settings)?;
        let q = match q.map(|span| span.0.into_inner()) {
            Some((_, end)) if end < r => {
                return Err(refusal::input(format!("--q ends before r = {r}, and q is never below r")));
            }
            Some((start, end)) if end - start >= MOST_COLUMNS || end > 1 << 50 => {
                return Err(refusal::limit(format!(
                    "--q is over the limit of a picture: {MOST_COLUMNS} values, all below 2^50"
                )));
            }
            q => q.map(|(start, end)| start.max(r)..=end),
        };
        Ok(Self { table: source.table(Default::default())?, r, q })
    }

    /// Visits the P-positions of these columns and rows, each as a point (q − r, p − q), its column and its row.
    pub(super) fn for_each(
        &self,
        q: RangeInclusive<u64>,
        rows: RangeInclusive<u64>,
        mut visit: impl FnMut(Point, u64, u64),
    ) -> Result<()> {
        for batch in self.table.three_rows()?.p_positions(q, rows)? {
            for &[p, q, row] in batch?.lengths().as_chunks().0 {
                visit([(q - self.r) as f64, (p - q) as f64], q, row);
            }
        }
        Ok(())
    }
}
