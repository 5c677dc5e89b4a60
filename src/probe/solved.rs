use super::tails::TailsWithin;
use crate::{
    position::{Move, Outcome, Position},
    query::{Evaluation, Table, strategy::Layer, tails::Solution},
    run::{Error, Result},
    solve::values::Beneath,
    table::Values,
};

/// The most that a temporary table keeps in memory.
pub(super) const TABLE_MEMORY: u64 = 4 << 20;

/// Something solved, which answers for the positions that it covers.
pub(super) enum Solved {
    Table(Table),
    Tails(TailsWithin),
    /// With the values that were asked for. For outcomes it holds depths.
    Beneath(Beneath, Values),
}

impl Solved {
    pub(super) fn memory(&self) -> u64 {
        match self {
            Self::Table(table) => table.container().file_bytes().min(TABLE_MEMORY),
            Self::Tails(tails) => tails.bytes(),
            Self::Beneath(beneath, _) => beneath.bytes(),
        }
    }

    /// Whether it has `position` with these `values`. An infinite position needs only its outcome.
    pub(super) fn covers(&self, position: &Position, values: Values) -> bool {
        match self {
            Self::Table(table) => table.covers(position) && (table.values() == values || !position.is_finite()),
            Self::Tails(tails) => {
                tails.split(position).is_some() && (values == Values::Outcome || !position.is_finite())
            }
            Self::Beneath(beneath, _) => beneath.value(position).is_some(),
        }
    }

    pub(super) fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        let (beneath, values) = match self {
            Self::Table(table) => return table.evaluate(position),
            Self::Tails(tails) => {
                return Ok(tails.outcome(&tails.split(position).ok_or_else(|| outside(position))?)?.into());
            }
            Self::Beneath(beneath, values) => (beneath, *values),
        };
        let value = beneath.value(position).ok_or_else(|| outside(position))?;
        Ok(Evaluation {
            outcome: if values == Values::Grundy {
                Outcome::from_is_p(value == 0)
            } else {
                Layer(value.into()).outcome()
            },
            plies: (values == Values::Depth).then_some(value),
            grundy: (values == Values::Grundy).then_some(value),
        })
    }

    pub(super) fn evaluate_all(&self, positions: &[&Position]) -> Vec<Result<Evaluation>> {
        match self {
            Self::Table(table) => table.evaluate_each(positions),
            _ => positions.iter().map(|position| self.evaluate(position)).collect(),
        }
    }

    pub(super) fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        match self {
            Self::Table(table) => return table.winning_moves(position),
            Self::Tails(tails) => return tails.moves(&tails.split(position).ok_or_else(|| outside(position))?),
            Self::Beneath(..) => {}
        }
        let mut winning = Vec::new();
        for bite in position.moves() {
            if self.evaluate(&position.after(bite)?)?.outcome == Outcome::P {
                winning.push(bite);
            }
        }
        Ok(winning)
    }
}

fn outside(position: &Position) -> Error {
    Error::not_covered(format!("{} is not among the solved diagrams", position.abbreviated()))
}
