//! Winning moves. From (p, q, r), with f the value of a cell, a move leads to P when:
//!
//! ```text
//! first row    (f(q, r), q, r)     or (a, a, r), where row r ends at a < q
//! second row   (p, a, r), a ≥ r    or (p, a, a), a < r, with the value p
//! third row    (p, q, b), b < r, with the value p
//! ```

use super::{ThreeRowTable, replay::Area, stored::holding};
use crate::{
    kinds::{
        common::periods::{Ending, Row},
        three_rows::codec::rows::{ending_extremes, first_extremes},
    },
    run::Result,
    shape::{Move, Position},
};

const INFINITE: u64 = Position::INFINITE;

impl ThreeRowTable {
    pub(super) fn moves_to_p(&self, position: &Position) -> Result<Vec<Move>> {
        let (rows, transposed) = self.orient(position)?;
        self.moves_from(rows, transposed)
    }

    pub(super) fn moves_from(&self, [p, q, r]: [u64; 3], transposed: bool) -> Result<Vec<Move>> {
        // Each is a row, and the length that the move leaves it.
        let mut bites = Vec::new();
        bites.extend((q == INFINITE && r > 0).then_some((3, 0)));
        if r != INFINITE {
            let row = self.row(r)?;
            let (value, third) = self.search_column(&row, p, q)?;
            bites.extend(value.filter(|&value| value < p).map(|value| (1, value)));
            bites.extend(third.map(|b| (3, b)));
            if let Ending::Ends { q: end } = row.ending {
                bites.extend((end < q).then_some((1, end)));
            }
            if p != INFINITE {
                bites.extend(self.second_row(&row, p, q)?.filter(|&a| a < q).map(|a| (2, a)));
            }
        }
        let bite =
            |(row, left): (u64, u64)| if transposed { Move::new(left + 1, row) } else { Move::new(row, left + 1) };
        let mut moves: Vec<Move> = bites.into_iter().map(bite).collect();
        moves.sort_unstable();
        Ok(moves)
    }

    /// The a that makes (p, a, a) a P-position with a ≤ r, or else (p, a, r): the length to cut the second
    /// row to. There is at most one. The search may stop at `q`, since no move lengthens a row.
    fn second_row(&self, row: &Row, p: u64, q: u64) -> Result<Option<u64>> {
        for piece in holding(&self.stored.index.firsts, 0..row.r as u32 + 1) {
            if self.stored.read(piece.block, first_extremes)?.contains(&p) {
                let mut firsts = piece.rows.clone().map(u64::from).zip(self.stored.firsts(piece.rows.clone())?);
                if let Some((a, _)) = firsts.find(|&(a, first)| a <= row.r && u64::from(first) == p) {
                    return Ok(Some(a));
                }
            }
        }
        row.ending.column_of(p).map_or_else(|| self.column_with(row, p, q), |a| Ok(Some(a)))
    }

    /// f(q, r), the length to cut the first row to; and the b < r with f(q, b) = p, that for the third.
    fn search_column(&self, row: &Row, p: u64, q: u64) -> Result<(Option<u64>, Option<u64>)> {
        if q == INFINITE {
            return Ok((None, None));
        }
        let r = row.r as u32;
        let is_settled = q >= row.ending.column() || q == row.r;
        let mut value = if q >= row.ending.column() { row.ending.value(q) } else { is_settled.then_some(row.first) };
        let mut third = None;
        let mut first_unsettled = None;
        // No value is above q + r + 1, and one of q itself is an end.
        for piece in holding(&self.stored.index.endings, 0..if p <= q + row.r { r } else { 0 }) {
            let extremes = self.stored.read(piece.block, ending_extremes)?;
            let may_hold = if p == q { extremes.columns.contains(&q) } else { extremes.offsets.contains(&(p - q)) };
            if may_hold || p > q && first_unsettled.is_none() && q < *extremes.columns.end() {
                let rows = piece.rows.start..piece.rows.end.min(r);
                for (b, (ending, _)) in rows.clone().zip(self.stored.endings(rows)?) {
                    if q < ending.column() {
                        first_unsettled = first_unsettled.or((p > q).then_some(b));
                    } else if ending.value(q) == Some(p) {
                        third = Some(b.into());
                    }
                }
            }
        }
        let first = first_unsettled.filter(|_| third.is_none()).unwrap_or(r);
        let rows = first..r + u32::from(!is_settled);
        if !rows.is_empty() {
            let area = Area { rows, columns: q as u32..q as u32 + 1, values: 0..INFINITE };
            for [found, _, b] in self.cells_in(&area)? {
                if b == r {
                    value = Some(found.into());
                } else if u64::from(found) == p {
                    third = Some(b.into());
                }
            }
        }
        Ok((value, third))
    }
}
