//! Checks the columns between two checkpoints, taking the first as given. By induction over the
//! intervals, and over the rows within each, the whole table is then right.

use super::{
    bundles::OpenRows,
    panel::{ClosedRows, Panel, WIDTH},
    periods::{Periods, is_least_period},
    states::{Firsts, expand, same_values},
};
use crate::{
    kinds::{
        common::periods::{Ending, Row},
        three_rows::{
            codec::{Checkpoint, RowPiece},
            query::StoredRows,
            terms::{FreeValues, RowStates},
        },
    },
    run::{
        Error, Result, Run,
        vector::{Lanes, with_lanes},
    },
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
    open: OpenRows<'a>,
    closed: ClosedRows<'a>,
    /// One for each lane.
    panels: Vec<Panel>,
    /// The horizon in the columns so far.
    horizon: u32,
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
        with_lanes!(run.cpu(), |lanes| self.check_with(lanes, index, run))
    }

    fn check_with<L: Lanes>(&self, lanes: L, index: usize, run: &Run) -> Result<u64> {
        let checkpoints = &self.stored.index.checkpoints;
        let rows = self.rows.len() as u32;
        let to = checkpoints.get(index);
        let mut interval = self.begin(index.checked_sub(1).map(|index| &checkpoints[index]), L::COUNT)?;
        let started = interval.open.column().min(rows) as usize;
        let mut above = self.rows[..started].iter().fold(1, |above, row| above.max(row.first as u32 + 1));
        let mut values = 0;
        loop {
            let start = interval.open.column();
            let end = to.map_or(interval.horizon.max(rows), |to| to.column);
            let panels = (end.saturating_sub(start) as usize).div_ceil(WIDTH).min(L::COUNT);
            if panels == 0 {
                break;
            }
            for row in self.rows.iter().skip(start as usize).take(panels * WIDTH) {
                interval.open.push(row, FreeValues { low: above, high: above, holes: Vec::new() });
                above = above.max(row.first as u32 + 1);
            }
            values += self.sweep(lanes, panels, &mut interval, run)?;
            for panel in &mut interval.panels[..panels] {
                for q in panel.start.max(rows)..panel.end() {
                    interval.horizon = interval.horizon.min(panel.least_off_diagonal(q, rows, &self.firsts));
                }
            }
        }
        if u64::from(interval.horizon) != to.map_or(Ok(self.horizon), |to| self.stored.horizon_at(to).map(u64::from))? {
            return Err(self.stored.container.damaged("its horizon is wrong"));
        }
        if let Some(to) = to {
            self.compare(to, &mut interval.open)?;
        }
        // The next interval takes the endings of these rows as given.
        while !interval.open.is_empty() {
            values += self.sweep(lanes, 1, &mut interval, run)?;
        }
        Ok(values)
    }

    /// What the checkpoint `from` claims, or the state before the first column.
    fn begin(&self, from: Option<&Checkpoint>, lanes: usize) -> Result<Interval<'_>> {
        let mut interval = Interval {
            open: OpenRows::new(from.map_or(0, |from| from.column), &self.firsts),
            closed: ClosedRows::default(),
            panels: vec![Panel::default(); lanes],
            horizon: u32::MAX,
        };
        let Some(from) = from else { return Ok(interval) };
        interval.horizon = self.stored.horizon_at(from)?;
        for row in &self.rows[..from.rows().start as usize] {
            interval.closed.add(&row.ending);
        }
        let gaps = self.firsts.gaps(from.column);
        for piece in &from.pieces {
            for (row, free) in self.expand(from, piece, &gaps)? {
                interval.open.push(row, free);
            }
        }
        Ok(interval)
    }

    /// Checks the open rows in the next `panels`, and closes those whose endings that confirms. Returns how many values they had.
    fn sweep<'b>(&'b self, lanes: impl Lanes, panels: usize, interval: &mut Interval<'b>, run: &Run) -> Result<u64> {
        run.check_cancelled()?;
        let Interval { open, closed, .. } = interval;
        let panels = &mut interval.panels[..panels];
        for (panel, start) in panels.iter_mut().zip((open.column()..).step_by(WIDTH)) {
            panel.begin(start, closed);
        }
        let mut plain_values = 0;
        let vector_values = open.pass(lanes, panels, &mut |r, free, panel| {
            let row = &self.rows[r as usize];
            for q in (panel.start.max(r)..panel.end()).take_while(|&q| !has_ended(row, q)) {
                let value = panel.step(q, r, free, &self.firsts);
                self.check_value(row, q.into(), value.into(), free)?;
                plain_values += u64::from(u64::from(q) <= row.ending.column());
            }
            Ok(())
        })?;
        run.observer().advance(plain_values + vector_values);

        let column = open.column();
        while let Some((r, free)) = open.first() {
            let row = &self.rows[r as usize];
            if row.ending.column() >= column.into() {
                break;
            }
            if !has_ended(row, column) && !self.periods.hold(row, free, column.into()) {
                if u64::from(column) > row.ending.column() + PATIENCE {
                    return Err(self.wrong(row, "has a period that cannot be confirmed"));
                }
                break;
            }
            closed.add(&row.ending);
            open.remove_first();
        }
        Ok(plain_values + vector_values)
    }

    /// Checks the `value` that the plain step found, which left the row with `free`. Vectors take no column that a claim
    /// speaks of, and find no value as low as q. What they add to `free.high` is seen in the column before the ending.
    #[inline]
    fn check_value(&self, row: &Row, q: u64, value: u64, free: &FreeValues) -> Result<()> {
        let start = row.ending.column();
        let offsets = row.ending.offsets();
        let fault = match () {
            () if q == row.r && value != row.first => "has another first value",
            () if q >= start && row.ending.value(q) != Some(value) => "leaves its ending",
            () if q < start && value == q => "ends sooner",
            () if q < start && u64::from(free.high) > row.reach => "has passed its reach",
            () if q + 1 == start && offsets.last() == Some(&(value - q)) => "is periodic sooner",
            () => return Ok(()),
        };
        Err(self.wrong(row, &format!("{fault}: {value},{q},{} is P by the rules", row.r)))
    }

    /// The rows of a `piece` of `checkpoint`, each with the values that it claims are free.
    fn expand(&self, checkpoint: &Checkpoint, piece: &RowPiece, gaps: &[u32]) -> Result<Vec<(&'a Row, FreeValues)>> {
        let states = self.stored.states(checkpoint, piece)?;
        let mut listed = states.listed.iter();
        let claim = |(r, &word): (u32, &u64)| {
            let row = &self.rows[r as usize];
            let end = has_ended(row, checkpoint.column).then(|| row.ending.column() as u32);
            let free = match word {
                RowStates::LISTED => listed.next().filter(|state| state.ended == end).map(|state| state.free.clone()),
                _ => expand(word, r, checkpoint.column, gaps).filter(|_| end.is_none()),
            };
            Ok((row, free.ok_or_else(|| self.wrong(row, "has an impossible state"))?))
        };
        states.rows().zip(&states.words).map(claim).collect()
    }

    /// Takes the rows of `checkpoint` out of `open`, if it has their true states.
    fn compare(&self, checkpoint: &Checkpoint, open: &mut OpenRows<'_>) -> Result<()> {
        let column = checkpoint.column;
        let gaps = self.firsts.gaps(column);
        for piece in checkpoint.pieces.iter().rev() {
            for (row, claimed) in self.expand(checkpoint, piece, &gaps)?.into_iter().rev() {
                if !open.pop().is_some_and(|(r, free)| same_values(&free, &claimed, r, column, &self.firsts)) {
                    return Err(self.wrong(row, &format!("has another state before column {column}")));
                }
            }
        }
        let left = open.first().map_or(0..0, |(r, _)| r as usize..checkpoint.rows().start as usize);
        let unfinished = self.rows[left].iter().find(|row| row.ending.column() >= column.into());
        unfinished.map_or(Ok(()), |row| Err(self.wrong(row, &format!("has no state before column {column}"))))
    }

    fn wrong(&self, row: &Row, fault: &str) -> Error {
        self.stored.container.damaged(format_args!("row {} {fault}", row.r))
    }
}

fn has_ended(row: &Row, column: u32) -> bool {
    matches!(row.ending, Ending::Ends { q } if q < column.into())
}
