//! The positions whose strategy is a proved rule, and so needs no solving at any size.
//!
//! Each has at most one winning move. Its P-positions last as long as their cells allow, since the
//! loser can always eat one cell, and the only winning answer is one cell too.

use std::fmt;

use crate::shape::{Move, Outcome, Position};

/// A rule that wins a whole family of positions.
///
/// ```
/// # use chomp_tablebase::Strategy;
/// assert_eq!(Strategy::of(&"500x500".parse()?).map(Strategy::name), Some("square"));
/// assert_eq!(Strategy::of(&"5,5,3".parse()?), None);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// One row or one column.
    Line,
    /// Two rows.
    TwoRows,
    /// Two columns.
    TwoColumns,
    /// A first row and a first column, and nothing else.
    Mirror,
    /// A full square.
    Square,
}

impl Strategy {
    /// The strategy that covers `position`, if one is known.
    pub fn of(position: &Position) -> Option<Self> {
        Ruling::on(position).map(|ruling| ruling.strategy)
    }

    /// A short name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "one line",
            Self::TwoRows => "two rows",
            Self::TwoColumns => "two columns",
            Self::Mirror => "mirror",
            Self::Square => "square",
        }
    }

    /// What the winner does.
    fn rule(self) -> &'static str {
        match self {
            Self::Line => "eat everything but the poison",
            Self::TwoRows => "keep the second row one shorter than the first",
            Self::TwoColumns => "keep the second column one shorter than the first",
            Self::Mirror => "keep the first row and the first column equally long",
            Self::Square => "bite (2,2), then mirror each move in the other arm",
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name(), self.rule())
    }
}

/// What a known strategy says of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ruling {
    pub strategy: Strategy,
    /// The only winning move, if there is one.
    pub winning_move: Option<Move>,
    /// The length of the game, unless the position is infinite.
    pub plies: Option<u64>,
    /// The Grundy value, where the rule gives it and it is finite.
    pub grundy: Option<u64>,
}

impl Ruling {
    pub fn on(position: &Position) -> Option<Self> {
        if position.is_box() {
            return None;
        }
        let rows = position.rows();
        let width = position.width();
        let height = position.height();
        let second_row = rows.get(1).copied().unwrap_or(0);
        let second_column = rows.partition_point(|&row| row > 1) as u64;
        // `rounds` is how often the loser moves.
        let (strategy, winning_move, rounds) = if height == 1 || width == 1 {
            (Strategy::Line, balance_arms(width, height), 0)
        } else if height == 2 && (width, second_row) != (2, 2) {
            let (bite, rounds) = two_lines(width, second_row);
            (Strategy::TwoRows, bite, rounds)
        } else if width == height && rows[rows.len() - 1] == width {
            (Strategy::Square, Some(Move::new(2, 2)), width - 1)
        } else if width == 2 {
            let (bite, rounds) = two_lines(height, second_column);
            (Strategy::TwoColumns, bite.map(Move::transposed), rounds)
        } else if second_row == 1 {
            (Strategy::Mirror, balance_arms(width, height), width.min(height) - 1)
        } else {
            return None;
        };
        let plies = position.is_finite().then(|| 2 * rounds + u64::from(winning_move.is_some()));
        let grundy = match () {
            () if winning_move.is_none() => Some(0),
            () if !position.is_finite() => None,
            // Two arms are two heaps of Nim.
            () if second_row <= 1 => Some((width - 1) ^ (height - 1)),
            () if height == 2 => Some(two_lines_grundy(width, second_row)),
            () => (width == 2).then(|| two_lines_grundy(height, second_column)),
        };
        Some(Self { strategy, winning_move, plies, grundy })
    }

    pub fn outcome(self) -> Outcome {
        Outcome::from_is_p(self.winning_move.is_none())
    }
}

/// The Grundy value of two finite rows. X. Sun gave such a formula in "The Sprague-Grundy function for Chomp";
/// docs/two-rows.md proves this one.
fn two_lines_grundy(first: u64, second: u64) -> u64 {
    let gap = first - second;
    if gap.is_multiple_of(2) { first + second.div_ceil(2) - 1 } else { gap - 1 + (second / 2).min(gap / 2) }
}

fn balance_arms(width: u64, height: u64) -> Option<Move> {
    (width != height).then(|| if width > height { Move::new(1, height + 1) } else { Move::new(width + 1, 1) })
}

/// The winning move from two rows, and the second row of the P-position that the game goes on from.
fn two_lines(first: u64, second: u64) -> (Option<Move>, u64) {
    match first - second {
        // Two infinite rows are lost: every move leaves the second finite, and not one short.
        0 if first == Position::INFINITE => (None, second),
        0 => (Some(Move::new(2, second)), second - 1),
        1 => (None, second),
        _ => (Some(Move::new(1, second + 2)), second),
    }
}
