//! Times a small sweep, to say how long a large one will take on this machine.

use std::{
    f64::consts::SQRT_2,
    time::{Duration, Instant},
};

use super::{estimates::cells_before, layout::BAND, solver::ThreeRowSolver, tuning::Tuning};
use crate::{
    kinds::three_rows::distances::DistanceTally,
    run::{Result, Run},
};

/// The sample has too few rows for a second worker, and takes some tens of milliseconds.
const SAMPLE_ROWS: u32 = 13 * LAP_COLUMNS;
/// The sample is timed in *laps* of so many columns.
const LAP_COLUMNS: u32 = 1024;
/// The quickest of so many laps is the one that other programs disturbed least.
const COMPARED_LAPS: usize = 4;

#[derive(Clone, Copy)]
struct Lap {
    seconds: f64,
    cells: f64,
}

/// About how long one thread takes to sweep the rows up to `last_row`, from `column` on.
pub fn time_left(column: u32, last_row: u32, run: &Run) -> Result<Duration> {
    time_by_sample(column, last_row, None, run)
}

/// The same for a whole sweep that tallies every distance.
pub fn time_with_distances(last_row: u32, run: &Run) -> Result<Duration> {
    time_by_sample(0, last_row, Some(DistanceTally::default()), run)
}

/// A band takes a fixed time for the rows at its two ends, and a further time for each cell (q, r). The
/// sample's first laps show the one, and its last laps the other.
fn time_by_sample(column: u32, last_row: u32, tally: Option<DistanceTally>, run: &Run) -> Result<Duration> {
    let mut solver = ThreeRowSolver::new(SAMPLE_ROWS, Tuning::default());
    solver.tally = tally;
    let mut laps = Vec::new();
    for start in (0..SAMPLE_ROWS).step_by(LAP_COLUMNS as usize) {
        let end = start + LAP_COLUMNS;
        let clock = Instant::now();
        solver.advance(end, None, run)?;
        let cells = cells_before(end, SAMPLE_ROWS) - cells_before(start, SAMPLE_ROWS);
        laps.push(Lap { seconds: clock.elapsed().as_secs_f64(), cells: cells as f64 });
    }
    let quickest = |laps: &[Lap]| laps.iter().copied().fold(laps[0], |a, b| if b.seconds < a.seconds { b } else { a });
    let early = quickest(&laps[1..=COMPARED_LAPS]);
    let late = quickest(&laps[laps.len() - COMPARED_LAPS..]);
    // However noisy the clock, the cells are a good part of a late lap.
    let per_cell = ((late.seconds - early.seconds) / (late.cells - early.cells)).max(late.seconds / late.cells / 4.0);
    let per_band = (late.seconds - per_cell * late.cells).max(0.0) / f64::from(LAP_COLUMNS / BAND);

    let bands = (SQRT_2 * f64::from(last_row) - f64::from(column)).max(0.0) / f64::from(BAND);
    let cells = cells_before(u32::MAX, last_row).saturating_sub(cells_before(column, last_row));
    Ok(Duration::from_secs_f64(per_band * bands + per_cell * cells as f64))
}
