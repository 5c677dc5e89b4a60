//! Proofs for any game that the naive solver can solve.

use super::{Analysis, Layer, Verdict};
use crate::{
    games::{BoxChomp, HeapGame, Stacks, Step},
    run::Result,
    solve::naive::{Game, Retrograde},
};

/// A game whose moves have names.
pub trait NamedMoves: Game {
    /// The name of a move.
    type Name;

    /// Each move from `position`, and its result.
    fn named_moves(&self, position: &Self::Position) -> Vec<(Self::Name, Self::Position)>;
}

impl NamedMoves for HeapGame {
    type Name = Step;

    fn named_moves(&self, heaps: &Vec<u64>) -> Vec<(Step, Vec<u64>)> {
        self.moves(heaps)
    }
}

impl NamedMoves for BoxChomp {
    type Name = Vec<u16>;

    fn named_moves(&self, stacks: &Stacks) -> Vec<(Vec<u16>, Stacks)> {
        self.moves(stacks)
    }
}

impl<G: NamedMoves> Retrograde<G> {
    /// Every move from `position` to a P-position, with its result.
    pub fn winning_moves(&mut self, position: &G::Position) -> Result<Vec<(G::Name, G::Position)>> {
        let mut winning = Vec::new();
        for (name, child) in self.game().named_moves(position) {
            if self.solve(&child)?.is_p() {
                winning.push((name, child));
            }
        }
        Ok(winning)
    }

    /// For each number of plies from 0, how many of the positions solved so far last so long.
    pub fn layer_counts(&self) -> Vec<u64> {
        let mut counts = Vec::new();
        for plies in self.solved().map(|(_, solution)| solution.plies as usize) {
            counts.resize(counts.len().max(plies + 1), 0);
            counts[plies] += 1;
        }
        counts
    }
}

impl<G: NamedMoves> Analysis for Retrograde<G> {
    type Position = G::Position;
    type Move = (G::Name, G::Position);

    fn verdict(&mut self, position: &G::Position) -> Result<Verdict> {
        let layer = Layer(self.solve(position)?.plies);
        Ok(Verdict { outcome: layer.outcome(), layer: Some(layer), strategy: None })
    }

    fn winning_move(&mut self, position: &G::Position) -> Result<Option<Self::Move>> {
        let plies = self.solve(position)?.plies;
        for play in self.winning_moves(position)? {
            if self.solve(&play.1)?.plies + 1 == plies {
                return Ok(Some(play));
            }
        }
        Ok(None)
    }

    fn moves(&self, position: &G::Position, most: usize) -> Vec<Self::Move> {
        self.game().named_moves(position).into_iter().take(most).collect()
    }

    fn after(&self, _position: &G::Position, play: &Self::Move) -> Result<G::Position> {
        Ok(play.1.clone())
    }
}
