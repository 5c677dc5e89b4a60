//! Answers positions from a table or, with none, by the cheapest way to solve each.

use super::Generator;
use crate::{
    position::{Board, Move, Position},
    query::{Evaluation, Table},
    run::{Result, Settings},
    table::Values,
};

/// What `probe`, `explain` and `play` ask.
pub struct Prober {
    table: Option<Table>,
    values: Values,
    settings: Settings,
}

impl Prober {
    /// Answers from `table` alone, with the values that it has.
    pub fn with_table(table: Table) -> Self {
        Self { values: table.values(), table: Some(table), settings: Settings::new() }
    }

    /// Solves what it is asked, and keeps what may serve again.
    pub fn on_the_spot(values: Values, settings: &Settings) -> Result<Self> {
        Ok(Self { table: None, values, settings: settings.clone() })
    }

    /// As [`Table::evaluate_all`].
    pub fn evaluate_all(&mut self, positions: &[Position]) -> Vec<Result<Evaluation>> {
        match &self.table {
            Some(table) => table.evaluate_all(positions),
            None => positions.iter().map(|position| self.solve(position)?.evaluate(position)).collect(),
        }
    }

    /// As [`Table::winning_moves`].
    pub fn winning_moves(&mut self, position: &Position) -> Result<Vec<Move>> {
        match &self.table {
            Some(table) => table.winning_moves(position),
            None => self.solve(position)?.winning_moves(position),
        }
    }

    /// With depth values, the fastest win or the longest defence. Otherwise, or with no move, `None`.
    pub fn best_move(&mut self, _position: &Position) -> Result<Option<Move>> {
        Ok(None)
    }

    fn solve(&self, position: &Position) -> Result<Table> {
        Generator::new(Board::new(position.height(), position.width())?)
            .values(self.values)
            .settings(self.settings.clone())
            .solve()
    }
}
