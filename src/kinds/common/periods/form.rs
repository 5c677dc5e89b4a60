//! A position as (p, q, T), and what the values of T say of it.

use crate::shape::{Move, Outcome, Position};

/// A move, as the row that it bites, from 1, and the length that it leaves that row.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub row: u64,
    pub left: u64,
}

/// A position, or its transpose, as (p, q, T).
pub(crate) struct TailForm {
    pub p: u64,
    pub q: u64,
    /// With no zeros.
    pub tail: Vec<u64>,
    is_transposed: bool,
}

impl TailForm {
    /// Each way to see `position` with at most so many `rows`.
    pub fn ways(position: &Position, rows: u64) -> impl Iterator<Item = Self> {
        let lengths = position.rows();
        let height = move |column: u64| lengths.partition_point(|&length| length >= column) as u64;
        [false, true].into_iter().filter_map(move |is_transposed| match is_transposed {
            false => (position.height() <= rows).then(|| Self::new(lengths.iter().copied(), false)),
            true => (position.width() <= rows).then(|| Self::new((1..=position.width()).map(height), true)),
        })
    }

    fn new(mut lengths: impl Iterator<Item = u64>, is_transposed: bool) -> Self {
        let p = lengths.next().unwrap_or(0);
        let q = lengths.next().unwrap_or(0);
        Self { p, q, tail: lengths.collect(), is_transposed }
    }

    /// The third row, or 0.
    pub fn r(&self) -> u64 {
        self.tail.first().copied().unwrap_or(0)
    }

    /// Who wins, where `value` is f(q, T).
    ///
    /// An infinite first row over a finite second always has a move to a value, or to where T ends. So two infinite
    /// rows are P alone, and N over any tail.
    pub fn outcome(&self, value: Option<u64>) -> Outcome {
        Outcome::from_is_p(match self.p {
            Position::INFINITE => self.q == Position::INFINITE && self.tail.is_empty(),
            p => value == Some(p),
        })
    }

    /// The winning moves, sorted, and turned as the position was asked.
    ///
    /// `value` is f(q, T), and `end` is the c that makes (c, c, T) a P-position. They give the moves in the first row
    /// that leave T whole. `cuts` are the other moves to a finite P-position.
    pub fn winning_moves(&self, value: Option<u64>, end: Option<u64>, mut cuts: Vec<Cut>) -> Vec<Move> {
        let first_row = [value.filter(|&value| value < self.p), end.filter(|&end| end < self.q)];
        cuts.extend(first_row.into_iter().flatten().map(|left| Cut { row: 1, left }));
        if self.q == Position::INFINITE && !self.tail.is_empty() {
            cuts.push(Cut { row: 3, left: 0 });
        }
        let as_asked = |cut: Cut| {
            let bite = Move::new(cut.row, cut.left + 1);
            if self.is_transposed { bite.transposed() } else { bite }
        };
        let mut moves = Vec::from_iter(cuts.into_iter().map(as_asked));
        moves.sort_unstable();
        moves
    }
}
