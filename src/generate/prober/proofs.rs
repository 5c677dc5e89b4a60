//! Proofs of Chomp positions, from whatever a prober answers with.

use super::Prober;
use crate::{
    position::{Move, Position},
    query::strategy::{Analysis, Layer, Verdict, known},
    run::Result,
};

/// A position counts once more towards the limits of a proof for every so many rows.
const ROWS_A_WEIGHT: usize = 50;

impl Analysis for Prober {
    type Position = Position;
    type Move = Move;

    fn verdict(&mut self, position: &Position) -> Result<Verdict> {
        let evaluation = self.evaluate(position)?;
        let layer = evaluation.plies.map(|plies| Layer(plies.into()));
        Ok(Verdict { outcome: evaluation.outcome, layer, strategy: known(position).map(|rule| rule.strategy) })
    }

    fn winning_move(&mut self, position: &Position) -> Result<Option<Move>> {
        self.choose_move(position)
    }

    fn moves(&self, position: &Position, most: usize) -> Vec<Move> {
        position.moves().take(most).collect()
    }

    fn after(&self, position: &Position, bite: &Move) -> Result<Position> {
        position.after(*bite)
    }

    fn weight(&self, position: &Position) -> usize {
        1 + position.rows().len() / ROWS_A_WEIGHT
    }
}
