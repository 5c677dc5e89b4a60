//! The work and the memory of a sweep, and how many workers it can use.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::{grid::Shape, layout::BAND};
use crate::run::Run;

/// A strip's first and last tasks are serial, and each has part of a segment, so many workers want short ones.
const FEWEST_SEGMENT_ROWS: u32 = 1024;
/// A longer segment would be no faster.
const MOST_SEGMENT_ROWS: u32 = 8192;

/// About how many cells before `column` precede their rows' endings: the unit of progress.
pub fn cells_before(column: u32, last_row: u32) -> u64 {
    let last_row = f64::from(last_row);
    let (rising, all) = (f64::from(column).min(last_row), f64::from(column).min(SQRT_2 * last_row));
    (rising * rising / 2.0 + (all - rising) * last_row - FRAC_1_SQRT_2 * all * all / 2.0) as u64
}

/// The most rows that are unfinished at once.
fn most_rows(last_row: u32) -> u32 {
    (f64::from(last_row) * (1.0 - FRAC_1_SQRT_2)) as u32
}

/// Strips pass the edge one at a time, and that takes about as long as four short segments. More workers would wait.
fn most_workers(last_row: u32) -> usize {
    (most_rows(last_row) / (4 * FEWEST_SEGMENT_ROWS)).max(1) as usize
}

/// The workers for a sweep to `last_row`: as many of the run's threads as it can feed within the memory budget.
pub fn workers(last_row: u32, run: &Run) -> usize {
    let affordable = |&workers: &usize| memory_bytes(last_row, workers) <= run.memory();
    (2..=run.threads().min(most_workers(last_row))).rfind(affordable).unwrap_or(1)
}

/// Several segments for each worker, and a few more strips than workers, let one pass another.
pub(super) fn shape(last_row: u32, workers: usize) -> Shape {
    let segment_rows = (most_rows(last_row) / (4 * workers as u32)).clamp(FEWEST_SEGMENT_ROWS, MOST_SEGMENT_ROWS);
    // Tasks must be long enough to be worth waking a thread for.
    let strip_bands = if workers > 2 { 8 } else { 4 };
    Shape {
        strip_columns: strip_bands * BAND,
        segment_rows: if workers == 1 { MOST_SEGMENT_ROWS } else { 1 << segment_rows.ilog2() },
        open_strips: workers + (workers + 2) / 4,
    }
}

/// About the most that a sweep to `last_row` allocates, with its reports, if it may have so many `workers`.
pub fn memory_bytes(last_row: u32, workers: usize) -> u64 {
    let (rows, workers) = (u64::from(last_row), workers.clamp(1, most_workers(last_row)));
    // A column holds the bits between its two windows, at most 0.2·R, and some pages around them.
    let band = u64::from(BAND) * rows / 40 + (48 << 10);
    let Shape { open_strips, strip_columns, .. } = shape(last_row, workers);
    let bands = open_strips as u64 * u64::from(strip_columns / BAND);
    // While a long period is being proved, some thousands of rows wait at the edge with their latest values.
    let waiting = (24 * rows).min(6 << 20);
    (2 << 20) + 18 * rows + waiting + bands * band + workers as u64 * (256 << 10)
}
