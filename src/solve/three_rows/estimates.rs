//! The work and the memory of a sweep, for plans and progress.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

/// About how many cells before `column` precede their rows' endings: the unit of progress.
pub fn cells_before(column: u32, last_row: u32) -> u64 {
    let last_row = f64::from(last_row);
    let (rising, all) = (f64::from(column).min(last_row), f64::from(column).min(SQRT_2 * last_row));
    (rising * rising / 2.0 + (all - rising) * last_row - FRAC_1_SQRT_2 * all * all / 2.0) as u64
}

/// About the most that a sweep to `last_row` allocates, with a copy of its state.
pub fn memory_bytes(last_row: u32, workers: usize) -> u64 {
    (2 << 20) + u64::from(last_row) * (24 + 6 * workers as u64)
}
