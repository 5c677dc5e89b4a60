//! Walks a table of the three-row engine, which gives only its P-positions.

use std::ops::RangeInclusive;

use super::{Filter, batch::Batcher};
use crate::{
    position::{Board, advance_diagram},
    query::three_rows::ThreeRowTable,
    run::Result,
};

/// The positions within `board`, which has rows ≤ columns and fits the table.
pub(super) fn within(table: &ThreeRowTable, board: Board, filter: Filter, out: &mut Batcher<'_>) -> Result<()> {
    let (height, cols) = (board.rows() as usize, board.cols());
    // The N-positions are all those between one P-position and the next.
    let mut rows = vec![0; height];
    let mut n_positions_before = |next_p: &[u64], out: &mut Batcher<'_>| -> Result<()> {
        while filter.keeps(false, 0) {
            advance_diagram(&mut rows);
            if *rows >= *next_p {
                break;
            }
            out.push(&rows, false, 0)?;
        }
        Ok(())
    };
    let mut visit = |position: [u64; 3]| {
        let (top, below) = position.split_at(height);
        if position[0] > cols || below.iter().any(|&length| length > 0) {
            return Ok(());
        }
        n_positions_before(top, out)?;
        if filter.keeps(true, 0) { out.push(top, true, 0) } else { Ok(()) }
    };
    match height {
        3 => table.for_each_within(cols, &mut visit),
        _ => table.for_each_p_position(0..=0, 0..=cols, &mut visit),
    }?;
    n_positions_before(&[cols + 1], out)
}

/// The P-positions with these third and second rows, by r and then q.
pub(super) fn sheets(
    table: &ThreeRowTable,
    r: &RangeInclusive<u64>,
    q: &RangeInclusive<u64>,
    out: &mut Batcher<'_>,
) -> Result<()> {
    table.for_each_p_position(r.clone(), q.clone(), &mut |position| out.push(&position, true, 0))
}
