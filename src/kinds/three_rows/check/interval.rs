//! Checks the columns between two checkpoints, taking the first as given. By induction over the
//! intervals, and over the rows within each, the whole table is then right.

use std::collections::VecDeque;

use super::{
    periods::{Periods, is_least_period},
    plain::{Column, Firsts, expand, same_values},
};
use crate::{
    kinds::{
        common::periods::{Ending, Row},
        three_rows::{
            codec::Checkpoint,
            query::StoredRows,
            terms::{FreeValues, RowStates},
        },
    },
    run::{Error, Result, Run},
};

/// How long after its start a period may take to be confirmed. Real ones take a few columns.
const PATIENCE: u64 = 4096;

/// What the table says.
pub(super) struct Claims<'a> {
    stored: &'a StoredRows,
    rows: &'a [Row],
    periods: Periods<'a>,
    firsts: Firsts,
    horizon: u64,
}

/// The check of one interval, before some column.
struct Interval<'a> {
    /// The rows whose endings are not yet confirmed.
    open: VecDeque<(&'a Row, FreeValues)>,
    /// The offsets p − q of the confirmed rows of period 1.
    flat: Vec<u32>,
    /// The endings of the confirmed rows with longer periods.
    waves: Vec<&'a Ending>,
    column: Column,
    /// How many values were checked.
    values: u64,
}

impl<'a> Claims<'a> {
    pub fn new(stored: &'a StoredRows, rows: &'a [Row], horizon: u64) -> Result<Self> {
        let claims = Self { stored, rows, periods: Periods::new(rows), firsts: Firsts::new(rows), horizon };
        match rows.iter().find(|row| !is_least_period(row.ending.offsets())) {
            Some(row) => Err(claims.wrong(row, "has a shorter period than the table says")),
            None => Ok(claims),
        }
    }

    /// Checks the interval before checkpoint `index`, or the last one. Returns how many values it had.
    pub fn check(&self, index: usize, run: &Run) -> Result<u64> {
        let checkpoints = &self.stored.index.checkpoints;
        let rows = self.rows.len() as u32;
        let from = index.checked_sub(1).map(|index| &checkpoints[index]);
        let to = checkpoints.get(index);
        let open = from.map_or(Ok(VecDeque::new()), |from| self.expand(from))?;
        let mut horizon = from.map_or(Ok(u32::MAX), |from| self.stored.horizon_at(from))?;
        let mut interval = Interval { open, flat: Vec::new(), waves: Vec::new(), column: Column::default(), values: 0 };
        for row in &self.rows[..from.map_or(0, |from| from.rows().start as usize)] {
            interval.close(row);
        }

        let mut q = from.map_or(0, |from| from.column);
        let mut above = self.rows[..q.min(rows) as usize].iter().fold(1, |above, row| above.max(row.first as u32 + 1));
        while to.map_or(q < horizon || q < rows, |to| q < to.column) {
            if let Some(row) = self.rows.get(q as usize) {
                interval.open.push_back((row, FreeValues { low: above, high: above, holes: Vec::new() }));
                above = above.max(row.first as u32 + 1);
            }
            self.sweep_column(q, &mut interval, run)?;
            if q >= rows {
                horizon = horizon.min(interval.column.least_off_diagonal(rows, &self.firsts));
            }
            q += 1;
        }
        if u64::from(horizon) != to.map_or(Ok(self.horizon), |to| self.stored.horizon_at(to).map(u64::from))? {
            return Err(self.stored.container.damaged("its horizon is wrong"));
        }
        if let Some(to) = to {
            self.compare(to, &mut interval.open)?;
        }
        // The next interval takes the endings of these rows as given.
        let values = interval.values;
        while !interval.open.is_empty() {
            self.sweep_column(q, &mut interval, run)?;
            q += 1;
        }
        Ok(if to.is_some() { values } else { interval.values })
    }

    /// Checks the open rows' values in column `q`, and closes the rows whose endings that confirms.
    fn sweep_column(&self, q: u32, interval: &mut Interval<'a>, run: &Run) -> Result<()> {
        let Interval { open, flat, waves, column, values } = &mut *interval;
        let wide_q = u64::from(q);
        column.begin(q);
        for offset in flat.iter() {
            column.take(q + offset);
        }
        for value in waves.iter().filter_map(|wave| wave.value(wide_q)) {
            column.take(value as u32);
        }
        let before = *values;
        for (row, free) in open.iter_mut().filter(|(row, _)| !has_ended(row, q)) {
            let value = u64::from(column.value(row.r as u32, free, &self.firsts));
            self.check_value(row, wide_q, value)?;
            *values += 1;
        }
        run.observer().advance(*values - before);
        while let Some((row, free)) = interval.open.front().filter(|(row, _)| row.ending.column() <= wide_q) {
            if !has_ended(row, q + 1) && !self.periods.hold(row, free, wide_q + 1) {
                if wide_q > row.ending.column() + PATIENCE {
                    return Err(self.wrong(row, "has a period that cannot be confirmed"));
                }
                break;
            }
            interval.close(row);
            interval.open.pop_front();
        }
        run.check_cancelled()
    }

    #[inline]
    fn check_value(&self, row: &Row, q: u64, value: u64) -> Result<()> {
        let start = row.ending.column();
        let offsets = row.ending.offsets();
        let fault = match () {
            () if q == row.r && value != row.first => "has another first value",
            () if q >= start && row.ending.value(q) != Some(value) => "leaves its ending",
            () if q < start && value == q => "ends sooner",
            () if q < start && value >= row.reach => "passes its reach",
            () if q + 1 == start && offsets.last() == Some(&(value - q)) => "is periodic sooner",
            () => return Ok(()),
        };
        Err(self.wrong(row, &format!("{fault}: {value},{q},{} is P by the rules", row.r)))
    }

    /// The rows of `checkpoint`, each with the values that it claims are free.
    fn expand(&self, checkpoint: &Checkpoint) -> Result<VecDeque<(&'a Row, FreeValues)>> {
        let gaps = self.firsts.gaps(checkpoint.column);
        let mut open = VecDeque::new();
        for piece in &checkpoint.pieces {
            let states = self.stored.states(checkpoint, piece)?;
            let mut listed = states.listed.iter();
            for (r, &word) in states.rows().zip(&states.words) {
                let row = &self.rows[r as usize];
                let end = has_ended(row, checkpoint.column).then(|| row.ending.column() as u32);
                let free = match word {
                    RowStates::LISTED => {
                        listed.next().filter(|state| state.ended == end).map(|state| state.free.clone())
                    }
                    _ => expand(word, r, checkpoint.column, &gaps).filter(|_| end.is_none()),
                };
                open.push_back((row, free.ok_or_else(|| self.wrong(row, "has an impossible state"))?));
            }
        }
        Ok(open)
    }

    /// Takes the rows of `checkpoint` out of `open`, if it has their true states.
    fn compare(&self, checkpoint: &Checkpoint, open: &mut VecDeque<(&'a Row, FreeValues)>) -> Result<()> {
        let column = checkpoint.column;
        for (row, claimed) in self.expand(checkpoint)?.into_iter().rev() {
            let is_same = |(_, free): (_, FreeValues)| same_values(&free, &claimed, row.r as u32, column, &self.firsts);
            if !open.pop_back().is_some_and(is_same) {
                return Err(self.wrong(row, &format!("has another state before column {column}")));
            }
        }
        let unfinished = open.iter().find(|(row, _)| row.ending.column() >= column.into());
        unfinished.map_or(Ok(()), |(row, _)| Err(self.wrong(row, &format!("has no state before column {column}"))))
    }

    fn wrong(&self, row: &Row, fault: &str) -> Error {
        self.stored.container.damaged(format_args!("row {} {fault}", row.r))
    }
}

impl<'a> Interval<'a> {
    fn close(&mut self, row: &'a Row) {
        match *row.ending.offsets() {
            [] => {}
            [offset] => self.flat.push(offset as u32),
            _ => self.waves.push(&row.ending),
        }
    }
}

fn has_ended(row: &Row, column: u32) -> bool {
    matches!(row.ending, Ending::Ends { q } if q < column.into())
}
