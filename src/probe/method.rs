//! Chooses how to solve a position that no table or known strategy answers.

use super::solved::Solved;
use crate::{
    generate::{Generator, values::kind_for},
    position::{Board, Position, count_diagrams},
    run::{Error, Result, Run},
    solve::values::Outline,
    table::{Engine, Values},
};

/// About a second of work for the solver of the diagrams beneath a position, which looks up every move of each.
const QUICK_LOOK_UPS: u64 = 400_000_000;

pub(super) enum Method {
    /// The three-row engine, up to this third row.
    ThreeRows(u64),
    /// A table of the bounding board.
    Board,
    /// Only the diagrams beneath the position.
    Beneath(Outline),
}

/// The time to solve the whole bounding board, counted in such look-ups so that the two methods compare.
fn board_cost(position: &Position, values: Values) -> u64 {
    let positions = count_diagrams(position.height(), position.width()).unwrap_or(u64::MAX);
    match values {
        Values::Depth => positions.saturating_mul(3),
        Values::Grundy => positions.saturating_mul(10),
        _ => positions / 4,
    }
}

impl Method {
    /// The cheapest method, and one to try if that is refused.
    pub(super) fn choose(position: &Position, values: Values) -> Result<(Self, Option<Self>)> {
        let rows = position.rows();
        let third_row = (rows.len() == 3).then(|| rows[2]);
        let third_column = (rows[0] == 3).then(|| rows.partition_point(|&length| length == 3) as u64);
        if let Some(third) = third_row.or(third_column).filter(|_| values == Values::Outcome || !position.is_finite()) {
            // Any three-row table answers for three infinite rows.
            return Ok((Self::ThreeRows(if third == Position::INFINITE { 3 } else { third.max(3) }), None));
        }
        if !position.is_finite() {
            return Err(Error::not_covered(format!(
                "{} cannot be solved: infinite rows are known in up to three rows, or over a single column",
                position.abbreviated()
            )));
        }
        Ok(match Outline::new(position) {
            Some(outline) if outline.look_ups() < board_cost(position, values) => {
                (Self::Beneath(outline), Some(Self::Board))
            }
            outline => (Self::Board, outline.map(Self::Beneath)),
        })
    }

    /// A way to the depths of all that `start` leads to, if one is quick. A game or a proof asks
    /// for many of them, and an array answers far faster than a compressed table.
    pub(super) fn for_game(start: &Position) -> Option<Self> {
        match Outline::new(start) {
            Some(outline) if outline.look_ups() <= QUICK_LOOK_UPS => Some(Self::Beneath(outline)),
            _ => (board_cost(start, Values::Depth) <= 2 * QUICK_LOOK_UPS).then_some(Self::Board),
        }
    }

    pub(super) fn solve(self, position: &Position, values: Values, run: &Run) -> Result<Solved> {
        let generator = match self {
            Self::Beneath(outline) => return Ok(Solved::Beneath(outline.solve(kind_for(values), run)?, values)),
            Self::ThreeRows(third) => Generator::new(Board::new(3, third)?).engine(Engine::ThreeRows),
            Self::Board => {
                Generator::new(Board::new(position.height(), position.width())?).engine(Engine::Sieve).values(values)
            }
        };
        generator.solve_in(run).map(Solved::Table)
    }
}
