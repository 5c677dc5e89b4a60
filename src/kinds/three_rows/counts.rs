//! Counts the P-positions by their first row, during a sweep.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{
    generate::for_each_row,
    solve::{BAND, Watch, memory_bytes},
    terms::last_row,
};
use crate::{
    run::{Result, Run},
    shape::Shape,
};

/// For each value, the P-positions with that first row.
struct Counter(Vec<AtomicU32>);

impl Watch for Counter {
    fn reads_columns(&self) -> bool {
        true
    }

    fn read_columns(&self, _start: u32, base: u32, taken: &[u64; BAND as usize]) {
        for (bit, count) in (0..64).zip(self.0.iter().skip(base as usize)) {
            count.fetch_add(taken.iter().map(|word| word >> bit & 1).sum::<u64>() as u32, Relaxed);
        }
    }
}

/// No table holds these counts, so the board is swept again.
pub(crate) fn count_p_positions(board: Shape, run: &Run, term: &mut dyn FnMut(u64) -> Result<()>) -> Result<()> {
    let last_row = last_row(board)?;
    // The horizon is at most the next first value.
    let values = 2 * last_row + 4;
    run.require_memory(board, memory_bytes(last_row, 1) + 4 * u64::from(values))?;
    let counter = Counter((0..values).map(|_| AtomicU32::new(0)).collect());
    let horizon = for_each_row(board, Some(&counter), run, &mut |_| Ok(()))?;
    let mut total = 0;
    for count in counter.0.iter().take(horizon as usize) {
        total += u64::from(count.load(Relaxed));
        term(total)?;
    }
    Ok(())
}
