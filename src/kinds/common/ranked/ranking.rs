//! What the probes of a table need of its ranks, and how a board's ranks provide it.

use std::borrow::Cow;

use crate::{
    file::Spec,
    run::{Error, Result},
    shape::{Move, Position, Ranker, Shape},
};

/// Ranks in the lexicographic order of some lengths, one for each *line*: a row of a board, or a column of a box.
pub(crate) trait Ranking: Sync {
    type Length: Copy + Into<u64> + Send + Sync;
    /// What some first lines add to a rank. It converts to the first rank that starts with them.
    type Prefix: Copy + Default + Into<u64>;

    /// `position` as a table of `spec` stores it, if that covers it.
    fn fit<'a>(&self, spec: Spec, position: &'a Position) -> Result<Fitted<'a, Self::Length>>;

    fn rank(&self, lengths: &[Self::Length]) -> u64;

    /// The lines `before` this `line`, and then it with this `length`.
    fn extended(&self, before: Self::Prefix, line: usize, length: Self::Length) -> Self::Prefix;

    /// The rank after the move that leaves `left` cells in this `line` of the `lengths`.
    fn child(&self, before: Self::Prefix, lengths: &[Self::Length], line: usize, left: u64) -> u64;

    /// That move, in a position that was fitted from the shape `around` it.
    fn bite(&self, around: Shape, line: usize, left: u64) -> Move;
}

/// A position as a table stores it.
pub(crate) struct Fitted<'a, Length: Clone> {
    pub lengths: Cow<'a, [Length]>,
    /// A shape that contains the position as it stands, and was turned so that its sides rise.
    pub around: Shape,
}

impl Ranking for Ranker {
    type Length = u64;
    type Prefix = u64;

    fn fit<'a>(&self, spec: Spec, position: &'a Position) -> Result<Fitted<'a, u64>> {
        let board = spec.board();
        let wide = board.rising();
        if wide.contains(position) {
            return Ok(Fitted { lengths: position.rows().into(), around: wide });
        }
        if wide.transposed().contains(position) {
            return Ok(Fitted { lengths: position.transposed()?.rows().to_vec().into(), around: wide.transposed() });
        }
        let need = match position.is_finite() {
            true => format!("it needs a table of {}x{} or larger", position.height(), position.width()),
            false => "infinite rows need a table of the three-rows engine".to_owned(),
        };
        Err(Error::not_covered(format!("{} is outside the {board} table; {need}", position.abbreviated())))
    }

    #[inline]
    fn rank(&self, rows: &[u64]) -> u64 {
        self.rank(rows)
    }

    #[inline]
    fn extended(&self, above: u64, row: usize, length: u64) -> u64 {
        above + self.below(self.rows() - row, length)
    }

    #[inline]
    fn child(&self, above: u64, rows: &[u64], row: usize, left: u64) -> u64 {
        above + self.rank_cut_to(self.rows() - row, &rows[row..], left)
    }

    fn bite(&self, around: Shape, row: usize, left: u64) -> Move {
        let bite = Move::new(row as u64 + 1, left + 1);
        if around.is_tall() { bite.transposed() } else { bite }
    }
}
