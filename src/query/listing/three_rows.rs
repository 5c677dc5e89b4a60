//! Lists a table of the three-row engine, which gives only its P-positions.

use super::{Fill, Filter};
use crate::{
    position::{Board, advance_diagram},
    run::Result,
};

/// The first `height` rows of each of `p_positions`.
pub(crate) fn as_given(
    mut p_positions: impl Iterator<Item = Result<[u64; 3]>> + Send + 'static,
    height: usize,
) -> Fill {
    Box::new(move |batch| {
        while batch.has_room() {
            let Some(position) = p_positions.next() else { break };
            batch.push(&position?[..height], true, 0);
        }
        Ok(())
    })
}

/// The positions within `board`, which has rows ≤ columns, from its `p_positions` in rank order.
pub(crate) fn within(
    p_positions: impl Iterator<Item = Result<[u64; 3]>> + Send + 'static,
    board: Board,
    filter: Filter,
) -> Fill {
    let height = board.rows() as usize;
    if filter == Filter::P {
        return as_given(p_positions, height);
    }
    let (mut p_positions, mut rows) = (p_positions.peekable(), vec![0; height]);
    Box::new(move |batch| {
        while batch.has_room() {
            advance_diagram(&mut rows);
            if rows[0] > board.cols() {
                break;
            }
            let is_p = p_positions.peek().is_some_and(|next| next.as_ref().map_or(true, |next| next[..height] == rows));
            if is_p {
                p_positions.next().transpose()?;
            }
            if filter.keeps(is_p, 0) {
                batch.push(&rows, is_p, 0);
            }
        }
        Ok(())
    })
}
