//! Checks the columns between two checkpoints, taking the first as given. By induction over the
//! intervals, and over the rows within each, the whole table is then right.

use std::collections::VecDeque;

use super::{
    plain::{Column, Diagonal, expand, same_values},
    tails::{Tails, is_least_period},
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
    tails: Tails<'a>,
    diagonal: Diagonal,
    horizon: u64,
}

/// The check of one interval, before some column.
struct Progress<'a> {
    /// The rows whose endings are not yet confirmed.
    open: VecDeque<(&'a Row, FreeValues)>,
    /// The offsets of the confirmed rows of period 1, and the other periodic ones.
    flat: Vec<u32>,
    waves: Vec<&'a Ending>,
    column: Column,
    values: u64,
}

impl<'a> Claims<'a> {
    pub fn new(stored: &'a StoredRows, rows: &'a [Row], tails: Tails<'a>, horizon: u64) -> Result<Self> {
        let claims = Self { stored, rows, tails, diagonal: Diagonal::new(rows), horizon };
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
        let (open, mut horizon) = match from {
            Some(from) => (self.expand(from)?, self.stored.horizon_at(from)?),
            None => (VecDeque::new(), u32::MAX),
        };
        let mut progress = Progress { open, flat: Vec::new(), waves: Vec::new(), column: Column::default(), values: 0 };
        self.rows[..from.map_or(0, |from| from.rows().start as usize)].iter().for_each(|row| progress.close(row));

        let mut q = from.map_or(0, |from| from.column);
        let mut above = self.rows[..q.min(rows) as usize].iter().fold(1, |above, row| above.max(row.first as u32 + 1));
        while to.map_or(q < horizon || q < rows, |to| q < to.column) {
            if let Some(row) = self.rows.get(q as usize) {
                progress.open.push_back((row, FreeValues { low: above, high: above, holes: Vec::new() }));
                above = above.max(row.first as u32 + 1);
            }
            self.sweep_column(q, &mut progress, run)?;
            if q >= rows {
                horizon = horizon.min(progress.column.least_off_diagonal(rows, &self.diagonal));
            }
            q += 1;
        }
        if u64::from(horizon) != to.map_or(Ok(self.horizon), |to| self.stored.horizon_at(to).map(u64::from))? {
            return Err(self.stored.container.damaged("its horizon is wrong"));
        }
        if let Some(to) = to {
            self.compare(to, &mut progress.open)?;
        }
        // The next interval takes the endings of these rows as given.
        let values = progress.values;
        while !progress.open.is_empty() {
            self.sweep_column(q, &mut progress, run)?;
            q += 1;
        }
        Ok(if to.is_some() { values } else { progress.values })
    }

    fn sweep_column(&self, q: u32, progress: &mut Progress<'a>, run: &Run) -> Result<()> {
        let Progress { open, flat, waves, column, values } = &mut *progress;
        let wide_q = u64::from(q);
        column.begin(q);
        flat.iter().for_each(|offset| column.take(q + offset));
        waves.iter().filter_map(|wave| wave.value(wide_q)).for_each(|value| column.take(value as u32));
        let before = *values;
        for (row, free) in open.iter_mut().filter(|(row, _)| !has_ended(row, q)) {
            let value = u64::from(column.value(row.r as u32, free, &self.diagonal));
            self.check_value(row, wide_q, value)?;
            *values += 1;
        }
        run.observer().advance(*values - before);
        while let Some((row, free)) = progress.open.front().filter(|(row, _)| row.ending.column() <= wide_q) {
            if !has_ended(row, q + 1) && !self.tails.hold(row, free, wide_q + 1) {
                if wide_q > row.ending.column() + PATIENCE {
                    return Err(self.wrong(row, "has a period that cannot be confirmed"));
                }
                break;
            }
            progress.close(row);
            progress.open.pop_front();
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

    fn expand(&self, checkpoint: &Checkpoint) -> Result<VecDeque<(&'a Row, FreeValues)>> {
        let gaps = self.diagonal.gaps(checkpoint.column);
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
            let is_same =
                |(_, free): (_, FreeValues)| same_values(&free, &claimed, row.r as u32, column, &self.diagonal);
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

impl<'a> Progress<'a> {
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
