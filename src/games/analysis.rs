//! Winning moves, layers and proofs for any game that the naive solver can solve.

use super::naive::{Game, Retrograde};
use crate::{
    run::Result,
    tablebase::strategy::{Analysis, Layer, Node, Proof},
};

impl<G: Game> Retrograde<G> {
    /// Every move from `position` to a P-position, with its result.
    ///
    /// # Errors
    /// As [`Self::solve`].
    pub fn winning_moves(&mut self, position: &G::Position) -> Result<Vec<(G::Move, G::Position)>> {
        let mut winning = Vec::new();
        for (play, child) in self.game().moves(position) {
            if self.solve(&child)?.is_p() {
                winning.push((play, child));
            }
        }
        Ok(winning)
    }

    /// For each number of plies from 0, how many of the positions solved so far last so long.
    pub fn layers(&self) -> Vec<u64> {
        let mut counts = Vec::new();
        for plies in self.solved().map(|(_, solution)| solution.plies as usize) {
            counts.resize(counts.len().max(plies + 1), 0);
            counts[plies] += 1;
        }
        counts
    }

    /// The fastest strategy from `root`, to at most `depth` plies.
    ///
    /// # Errors
    /// As [`Self::solve`], and [`Limit`](crate::ErrorKind::Limit) if a [`Proof`] cannot hold it.
    pub fn proof(&mut self, root: &G::Position, depth: usize) -> Result<Proof<G::Position, G::Move>> {
        self.prove(root, depth, &self.run.clone())
    }

    fn fastest_win(&mut self, position: &G::Position) -> Result<Option<(G::Move, G::Position)>> {
        let plies = self.solve(position)?.plies;
        for (play, child) in self.winning_moves(position)? {
            if self.solve(&child)?.plies + 1 == plies {
                return Ok(Some((play, child)));
            }
        }
        Ok(None)
    }
}

impl<G: Game> Analysis<G::Position, G::Move> for Retrograde<G> {
    fn nodes(&mut self, positions: &[G::Position], depth: usize) -> Result<Vec<Node<G::Position, G::Move>>> {
        let node = |position: &G::Position| {
            let layer = Layer(self.solve(position)?.plies);
            let position = position.clone();
            let outcome = layer.outcome();
            Ok(Node { position, outcome, layer: Some(layer), strategy: None, depth, moves: None })
        };
        positions.iter().map(node).collect()
    }

    fn winning_move_of_each(&mut self, positions: &[G::Position]) -> Result<Vec<Option<(G::Move, G::Position)>>> {
        positions.iter().map(|position| self.fastest_win(position)).collect()
    }

    fn moves(&self, position: &G::Position) -> impl Iterator<Item = (G::Move, G::Position)> {
        self.game().moves(position).into_iter()
    }
}
