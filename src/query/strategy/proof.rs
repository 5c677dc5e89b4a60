//! A strategy as a proof: there is a move such that, for every reply, there is a move, and so on.

use std::{collections::HashMap, hash::Hash};

use super::{Layer, Strategy};
use crate::{
    position::Outcome,
    run::{Error, Result, Run},
};

/// The stated limits of a proof. Past them no reader or layout program can follow it.
const MAX_POSITIONS: usize = 100_000;
const MAX_MOVES: usize = 1_000_000;

/// What is known of a position, without its moves.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// Who wins.
    pub outcome: Outcome,
    /// How fast, where depths are known.
    pub layer: Option<Layer>,
    /// The known strategy that covers the position.
    pub strategy: Option<Strategy>,
}

/// A game that is solved, or can be.
pub trait Analysis {
    /// A state of play.
    type Position: Clone + Eq + Hash;
    /// The name of a move.
    type Move;

    /// Who wins `position`.
    fn verdict(&mut self, position: &Self::Position) -> Result<Verdict>;

    /// A winning move from an N-position: the fastest, where depths are known.
    fn winning_move(&mut self, position: &Self::Position) -> Result<Option<Self::Move>>;

    /// The moves from `position`, or the first `most` of them.
    fn moves(&self, position: &Self::Position, most: usize) -> Vec<Self::Move>;

    /// Where a move leads.
    fn after(&self, position: &Self::Position, play: &Self::Move) -> Result<Self::Position>;

    /// How many times `position`, and each move to it, counts towards the limits.
    fn weight(&self, _position: &Self::Position) -> usize {
        1
    }
}

/// One position of a proof.
pub struct Node<P, M> {
    /// The position.
    pub position: P,
    /// Who wins it.
    pub verdict: Verdict,
    /// The fewest plies from the root.
    pub depth: usize,
    /// The winner's move, or every move of the loser, each with the index of its result.
    /// `None` where the proof is cut short.
    pub moves: Option<Vec<(M, usize)>>,
}

/// The positions of a strategy, each once, in order of depth. The first is the root.
pub struct Proof<P, M> {
    /// The positions.
    pub nodes: Vec<Node<P, M>>,
}

impl<P: Clone + Eq + Hash, M> Proof<P, M> {
    /// The proof for `root`, to `depth` plies. It fails if that is over the limits, unless a known
    /// strategy covers the root: then the proof is cut where its rule takes over.
    pub fn new(
        analysis: &mut impl Analysis<Position = P, Move = M>,
        root: &P,
        depth: usize,
        run: &Run,
    ) -> Result<Self> {
        let verdict = analysis.verdict(root)?;
        let mut proof = Self { nodes: vec![Node { position: root.clone(), verdict, depth: 0, moves: None }] };
        let Some(fits) = proof.grow(analysis, depth, run)? else { return Ok(proof) };
        if verdict.strategy.is_none() {
            return Err(Error::limit(format!(
                "the proof is over the limit of {MAX_POSITIONS} positions and {MAX_MOVES} moves; --depth {fits} fits"
            )));
        }
        proof.nodes.retain(|node| node.depth <= fits);
        proof.nodes.iter_mut().filter(|node| node.depth == fits).for_each(|node| node.moves = None);
        Ok(proof)
    }

    /// The plies at which the proof stops, unless every line is followed to the end of the game.
    pub fn cut_at(&self) -> Option<usize> {
        self.nodes.iter().find(|node| node.moves.is_none()).map(|node| node.depth)
    }

    /// Expands the nodes breadth first. If that passes a limit, returns the depth that fits.
    fn grow(
        &mut self,
        analysis: &mut impl Analysis<Position = P, Move = M>,
        depth: usize,
        run: &Run,
    ) -> Result<Option<usize>> {
        let mut indices = HashMap::from([(self.nodes[0].position.clone(), 0)]);
        let (mut positions, mut moves, mut next) = (1, 0, 0);
        while let Some(node) = self.nodes.get(next) {
            run.check_cancelled()?;
            let (position, outcome, level) = (node.position.clone(), node.verdict.outcome, node.depth);
            let plays = match outcome {
                _ if level == depth && !analysis.moves(&position, 1).is_empty() => None,
                Outcome::N => Some(analysis.winning_move(&position)?.into_iter().collect()),
                // Distinct moves have distinct results, so more than this cannot fit.
                Outcome::P => Some(analysis.moves(&position, MAX_POSITIONS + 1)),
            };
            let mut edges = Vec::new();
            let is_cut = plays.is_none();
            for play in plays.into_iter().flatten() {
                let child = analysis.after(&position, &play)?;
                let weight = analysis.weight(&child);
                let index = *indices.entry(child.clone()).or_insert(self.nodes.len());
                moves += weight;
                if index == self.nodes.len() {
                    positions += weight;
                    let verdict = analysis.verdict(&child)?;
                    self.nodes.push(Node { position: child, verdict, depth: level + 1, moves: None });
                }
                // One move is always shown, however tall its result.
                if (positions > MAX_POSITIONS || moves > MAX_MOVES) && self.nodes.len() > 2 {
                    return Ok(Some(level));
                }
                if self.nodes[index].verdict.outcome == outcome {
                    return Err(contradiction());
                }
                edges.push((play, index));
            }
            if !is_cut && outcome == Outcome::N && edges.is_empty() {
                return Err(contradiction());
            }
            self.nodes[next].moves = (!is_cut).then_some(edges);
            next += 1;
        }
        Ok(None)
    }
}

fn contradiction() -> Error {
    Error::new(
        crate::run::ErrorKind::Damaged,
        "the table contradicts the rules of the game; check it with `chomp verify --full`",
    )
}
