//! Times a small sweep, to say how long a large one will take on this machine.

use std::{
    f64::consts::SQRT_2,
    time::{Duration, Instant},
};

use super::{estimates::cells_before, layout::BAND, solver::ThreeRowSolver, tuning::Tuning};
use crate::run::{Result, Run};

/// The sample has too few rows for a second worker, and takes some tens of milliseconds.
const SAMPLE_ROWS: u32 = 13 * PIECE_COLUMNS;
const PIECE_COLUMNS: u32 = 1024;
/// The quickest of so many pieces is the one that other programs disturbed least.
const COMPARED_PIECES: usize = 4;

/// About how long one thread takes to sweep the rows up to `last_row`, from `column` on.
///
/// A band takes a fixed time for the rows at its two ends, and a further time for each cell. The
/// sample's first pieces show the one, and its last pieces the other.
pub fn time_left(column: u32, last_row: u32, run: &Run) -> Result<Duration> {
    let (mut solver, mut pieces) = (ThreeRowSolver::new(SAMPLE_ROWS, Tuning::default()), Vec::new());
    for start in (0..SAMPLE_ROWS).step_by(PIECE_COLUMNS as usize) {
        let (end, clock) = (start + PIECE_COLUMNS, Instant::now());
        solver.advance(end, None, run)?;
        let cells = cells_before(end, SAMPLE_ROWS) - cells_before(start, SAMPLE_ROWS);
        pieces.push((clock.elapsed().as_secs_f64(), cells as f64));
    }
    let quickest = |pieces: &[(f64, f64)]| pieces.iter().copied().fold(pieces[0], |a, b| if b.0 < a.0 { b } else { a });
    let (early, late) = (quickest(&pieces[1..=COMPARED_PIECES]), quickest(&pieces[pieces.len() - COMPARED_PIECES..]));
    // However noisy the clock, the cells are a good part of a late piece.
    let per_cell = ((late.0 - early.0) / (late.1 - early.1)).max(late.0 / late.1 / 4.0);
    let per_band = (late.0 - per_cell * late.1).max(0.0) / f64::from(PIECE_COLUMNS / BAND);

    let bands = (SQRT_2 * f64::from(last_row) - f64::from(column)).max(0.0) / f64::from(BAND);
    let cells = cells_before(u32::MAX, last_row).saturating_sub(cells_before(column, last_row));
    Ok(Duration::from_secs_f64(per_band * bands + per_cell * cells as f64))
}
