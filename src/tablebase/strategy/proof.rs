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

    /// A winning move from each of some N-positions, and its result: the fastest, where depths are known.
    fn winning_move_of_each(&mut self, positions: &[P]) -> Result<Vec<Option<(M, P)>>>;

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
        let mut reached = Reached::new(root);
        // The first node of the deepest level.
        let mut first = 0;
        for level in 0..depth {
            let end = nodes.len();
            run.observer().begin(&format!("finding the moves of ply {}", level + 1), (end - first) as u64);
            let Some(all_edges) = self.edges(&nodes[first..], &mut reached, run)? else {
                if nodes[0].strategy.is_none() {
                    return Err(too_large(level));
                }
                break;
            };
            let fresh = std::mem::take(&mut reached.fresh);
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

    /// For each node of a `level`, the winner's move or every move of the loser. `None` if that passes the limits.
    fn edges(&mut self, level: &[Node<P, M>], reached: &mut Reached<P>, run: &Run) -> Result<Option<Vec<Edges<M>>>> {
        let mut all_edges = Vec::new();
        let mut winning = Vec::new().into_iter();
        for (index, node) in level.iter().enumerate() {
            run.check_cancelled()?;
            if index.is_multiple_of(CHUNK) {
                let won = level[index..].iter().take(CHUNK).filter(|node| node.outcome == Outcome::N);
                let won = Vec::from_iter(won.map(|node| node.position.clone()));
                winning = self.winning_move_of_each(&won)?.into_iter();
            }
            let plays: Box<dyn Iterator<Item = (M, P)>> = match node.outcome {
                Outcome::N => Box::new(std::iter::once(winning.next().flatten().ok_or_else(contradiction)?)),
                Outcome::P => Box::new(self.moves(&node.position)),
            };
            let mut edges = Vec::new();
            for (play, child) in plays {
                let weight = self.weight(&child);
                edges.push((play, reached.add(child, weight)));
                if reached.is_too_large() {
                    return Ok(None);
                }
            }
            all_edges.push(edges);
            run.observer().advance(1);
        }
        Ok(Some(all_edges))
    }
}

/// Moves, each with the index of its result.
type Edges<M> = Vec<(M, usize)>;

/// The positions that a proof has reached so far.
pub(crate) struct Reached<P> {
    indices: HashMap<P, usize>,
    /// Those that have no node yet.
    fresh: Vec<P>,
    /// What counts towards the two limits.
    positions: usize,
    moves: usize,
}

impl<P: Clone + Eq + Hash> Reached<P> {
    fn new(root: &P) -> Self {
        Self { indices: HashMap::from([(root.clone(), 0)]), fresh: Vec::new(), positions: 1, moves: 0 }
    }

    /// Counts a move to `position`, and returns the index of its node.
    fn add(&mut self, position: P, weight: usize) -> usize {
        self.moves += weight;
        if let Some(&index) = self.indices.get(&position) {
            return index;
        }
        let index = self.indices.len();
        self.positions += weight;
        self.fresh.push(position.clone());
        self.indices.insert(position, index);
        index
    }

    /// One move is always shown, however tall its result.
    fn is_too_large(&self) -> bool {
        (self.positions > MAX_POSITIONS || self.moves > MAX_MOVES) && self.indices.len() > 2
    }
}

fn too_large(depth: usize) -> Error {
    let limit = format!("the limit of {MAX_POSITIONS} positions and {MAX_MOVES} moves");
    Error::limit(format!("past {depth} plies, the proof is over {limit}")).because(Cause::ProofSize { depth })
}

fn contradiction() -> Error {
    Error::new(ErrorKind::Damaged, "the table contradicts the rules of the game").because(Cause::Contradiction)
}
