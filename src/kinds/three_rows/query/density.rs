//! Counts P-positions in bins of columns and offsets, without listing them.

use std::{
    ops::{Range, RangeInclusive},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::table::ThreeRowTable;
use crate::{
    kinds::{
        common::periods::{Ending, columns_of},
        three_rows::solve::{BAND, Watch},
    },
    run::{Error, Result},
};

struct Bins {
    columns: Range<u64>,
    /// The columns and the offsets in one bin.
    width: u64,
    height: u64,
    /// The bins side by side.
    across: u64,
    /// By offset, and then by column.
    counts: Vec<AtomicU64>,
    /// The columns before this one are counted by a replay, and the rest from the endings.
    settled: u64,
}

impl Bins {
    fn add(&self, x: u64, y: u64, count: u64) {
        // No offset is above the last line, unless the table is forged.
        if let Some(bin) = self.counts.get((y * self.across + x) as usize).filter(|_| count > 0) {
            bin.fetch_add(count, Relaxed);
        }
    }

    fn add_ending(&self, ending: &Ending) {
        let period = ending.offsets().len() as u64;
        for (first, &offset) in (ending.column()..).zip(ending.offsets()) {
            // How many of the columns from `settled` to `end` have this offset, plus a constant.
            let before = |end: u64| end.max(self.settled).saturating_sub(first).div_ceil(period);
            let mut counted = before(self.columns.start);
            for x in 0..self.across {
                let total = before(self.columns.end.min(self.columns.start + (x + 1) * self.width));
                self.add(x, offset / self.height, total - counted);
                counted = total;
            }
        }
    }

    /// Adds the 64 values from `base` on, of which column `q` has taken the set `bits`.
    fn add_bits(&self, q: u64, base: u64, bits: u64) {
        let x = (q - self.columns.start) / self.width;
        let mut rest = bits;
        while rest != 0 {
            let y = (base + u64::from(rest.trailing_zeros()) - q) / self.height;
            let next_bin = q + (y + 1) * self.height;
            let later = rest & u64::MAX.unbounded_shl((next_bin - base).min(64) as u32);
            self.add(x, y, (rest ^ later).count_ones().into());
            rest = later;
        }
    }
}

impl Watch for Bins {
    fn reads_columns(&self) -> bool {
        true
    }

    fn read_columns(&self, start: u32, base: u32, taken: &[u64; BAND as usize]) {
        for (q, &bits) in (u64::from(start)..).zip(taken) {
            if self.columns.contains(&q) && q < self.settled {
                self.add_bits(q, base.into(), bits);
            }
        }
    }
}

impl ThreeRowTable {
    /// How many P-positions (p, q, r), with these q and with r up to `max_r`, lie in each bin of a grid. A bin has `width`
    /// values of q, from the first on, and `height` values of p − q, from 0 on. The result has a line for each height.
    ///
    /// It takes about as long as solving those rows, which is far less than listing their P-positions.
    ///
    /// # Errors
    /// As [`Self::f`], and [`Input`](crate::ErrorKind::Input) if a bin or the range of q is empty.
    ///
    /// ```
    /// # let table = chomp_tablebase::Generator::new("3x10".parse()?).solve()?;
    /// // From q = 3 on, rows 0 and 2 have the offsets 1 and 2, and row 1 has ended.
    /// assert_eq!(table.three_rows()?.count_in_bins(3..=17, 2, 10, 2)?, [[10, 5], [10, 5]]);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn count_in_bins(&self, q: RangeInclusive<u64>, max_r: u64, width: u64, height: u64) -> Result<Vec<Vec<u64>>> {
        self.require_row(max_r)?;
        let columns = columns_of(&q);
        if width == 0 || height == 0 || columns.is_empty() {
            return Err(Error::input("a bin, and the range of q, must not be empty"));
        }
        // No offset is above r + 1.
        let height = height.min(max_r + 2);
        let width = width.min(columns.end - columns.start);
        let across = (columns.end - columns.start).div_ceil(width);
        let count = across.saturating_mul((max_r + 2).div_ceil(height));
        self.run.require_memory("this grid", count.saturating_mul(16))?;

        let rows = || self.rows().take(max_r as usize + 1);
        let mut settled = 0;
        for row in rows() {
            settled = settled.max(row?.ending.column() + 1);
        }
        let counts = (0..count).map(|_| AtomicU64::new(0)).collect();
        let bins = Bins { columns: columns.clone(), width, height, across, counts, settled };
        if columns.start < settled {
            let replayed = columns.start as u32..columns.end.min(settled) as u32;
            let work = replayed.len() as u64;
            self.run.observer().begin("counting positions", work);
            self.replay(replayed, max_r as u32, &bins, work, &self.run)?;
        }
        for row in rows() {
            bins.add_ending(&row?.ending);
        }
        let line = |line: &[AtomicU64]| line.iter().map(|count| count.load(Relaxed)).collect();
        Ok(bins.counts.chunks(across as usize).map(line).collect())
    }
}
