//! A strategy as a proof: there is a move such that, for every reply, there is a move, and so on.

use std::{collections::HashMap, hash::Hash};

use super::{Layer, Strategy};
use crate::{
    run::{Cause, Error, ErrorKind, Result, Run},
    shape::Outcome,
};

/// The stated limits of a proof. Past them no reader or layout program can follow it.
const MAX_POSITIONS: usize = 100_000;
const MAX_MOVES: usize = 1_000_000;
/// Positions that are evaluated together, between two reports of progress.
const CHUNK: usize = 4096;

/// One position of a [`Proof`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node<P, M> {
    /// The position.
    pub position: P,
    /// Who wins it.
    pub outcome: Outcome,
    /// How fast, where depths are known.
    pub layer: Option<Layer>,
    /// The known strategy that covers it.
    pub strategy: Option<Strategy>,
    /// The fewest plies from the root.
    pub depth: usize,
    /// The winner's move, or every move of the loser, each with the index of its result.
    /// `None` where the proof is cut short.
    pub moves: Option<Vec<(M, usize)>>,
}

/// A winning strategy, as a graph of at most 100,000 positions `P` and 1,000,000 moves `M`.
/// [`Prober::proof`](crate::Prober::proof) has an example.
#[derive(Clone, Debug)]
pub struct Proof<P, M> {
    pub(super) nodes: Vec<Node<P, M>>,
}

impl<P, M> Proof<P, M> {
    /// The positions, each once, in order of depth. The first is the root.
    pub fn nodes(&self) -> &[Node<P, M>] {
        &self.nodes
    }

    /// The plies at which the proof stops, unless every line is followed to the end of the game.
    pub fn cut_at(&self) -> Option<usize> {
        self.nodes.iter().find(|node| node.moves.is_none()).map(|node| node.depth)
    }
}

/// What a proof needs to know of a game.
pub(crate) trait Analysis<P: Clone + Eq + Hash, M> {
    /// A node for each of `positions`, with no moves yet.
    fn nodes(&mut self, positions: &[P], depth: usize) -> Result<Vec<Node<P, M>>>;

    /// A winning move from an N-position, and its result: the fastest, where depths are known.
    fn winning_move(&mut self, position: &P) -> Result<Option<(M, P)>>;

    /// Each move from `position`, and its result.
    fn moves(&self, position: &P) -> impl Iterator<Item = (M, P)>;

    /// How many times `position`, and each move to it, counts towards the limits.
    fn weight(&self, _position: &P) -> usize {
        1
    }

    /// The proof for `root`, to `depth` plies. It fails if that is over the limits, unless a known
    /// strategy covers the root: then the proof is cut where its rule takes over.
    fn prove(&mut self, root: &P, depth: usize, run: &Run) -> Result<Proof<P, M>> {
        let mut nodes = self.nodes(std::slice::from_ref(root), 0)?;
        let mut indices = HashMap::from([(root.clone(), 0)]);
        let mut size = [1, 0];
        let mut first = 0;
        'levels: for level in 0..depth {
            let end = nodes.len();
            let mut fresh = Vec::new();
            run.observer().begin(&format!("finding the moves of ply {}", level + 1), (end - first) as u64);
            let mut all_edges = Vec::new();
            for node in &nodes[first..] {
                run.check_cancelled()?;
                let is_won = node.outcome == Outcome::N;
                let winning =
                    if is_won { Some(self.winning_move(&node.position)?.ok_or_else(contradiction)?) } else { None };
                let mut edges = Vec::new();
                for (play, child) in
                    winning.into_iter().chain((!is_won).then(|| self.moves(&node.position)).into_iter().flatten())
                {
                    let weight = self.weight(&child);
                    let index = *indices.entry(child).or_insert_with_key(|child| {
                        size[0] += weight;
                        fresh.push(child.clone());
                        end + fresh.len() - 1
                    });
                    size[1] += weight;
                    // One move is always shown, however tall its result.
                    if (size[0] > MAX_POSITIONS || size[1] > MAX_MOVES) && indices.len() > 2 {
                        nodes[0].strategy.ok_or_else(|| too_large(level))?;
                        break 'levels;
                    }
                    edges.push((play, index));
                }
                all_edges.push(edges);
                run.observer().advance(1);
            }
            run.observer().begin(&format!("evaluating ply {}", level + 1), fresh.len() as u64);
            for chunk in fresh.chunks(CHUNK) {
                nodes.extend(self.nodes(chunk, level + 1)?);
                run.observer().advance(chunk.len() as u64);
            }
            for (index, edges) in (first..).zip(all_edges) {
                if edges.iter().any(|&(_, to)| nodes[to].outcome == nodes[index].outcome) {
                    return Err(contradiction());
                }
                nodes[index].moves = Some(edges);
            }
            first = end;
            if fresh.is_empty() {
                break;
            }
        }
        // The rest are cut short, unless the game is over there.
        for node in &mut nodes[first..] {
            node.moves = self.moves(&node.position).next().is_none().then(Vec::new);
        }
        Ok(Proof { nodes })
    }
}

fn too_large(depth: usize) -> Error {
    let limit = format!("the limit of {MAX_POSITIONS} positions and {MAX_MOVES} moves");
    Error::limit(format!("past {depth} plies, the proof is over {limit}")).because(Cause::ProofSize { depth })
}

fn contradiction() -> Error {
    Error::new(ErrorKind::Damaged, "the table contradicts the rules of the game").because(Cause::Contradiction)
}
