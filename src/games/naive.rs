//! Retrograde analysis of any finite game, straight from its rules.
//!
//! It shares nothing with the fast solvers, not even ranks, so it is the oracle of their tests.

use std::{collections::HashMap, hash::Hash};

use crate::run::{Result, Run, Settings};

/// A two-player game in which both have the same moves, and a player who has none loses.
/// Every line of play must end.
pub trait Game {
    /// A state of play.
    type Position: Clone + Eq + Hash;
    /// The name of a move.
    type Move;

    /// Each move from `position`, and where it leads.
    fn moves(&self, position: &Self::Position) -> Vec<(Self::Move, Self::Position)>;

    /// Where each move leads. Give this too if naming the moves is slow.
    fn children(&self, position: &Self::Position) -> Vec<Self::Position> {
        self.moves(position).into_iter().map(|(_, child)| child).collect()
    }

    /// The memory that a position holds outside itself.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }
}

/// All that there is to know of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The length of the game when the winner hurries and the loser delays.
    pub plies: u64,
    /// The least number that is no child's Grundy value.
    pub grundy: u64,
}

impl Solution {
    /// Whether the player to move loses.
    pub fn is_p(self) -> bool {
        self.plies.is_multiple_of(2)
    }

    fn from_children(children: &[Self]) -> Self {
        let fastest_win = children.iter().filter(|child| child.is_p()).map(|child| child.plies + 1).min();
        let longest_defence = children.iter().map(|child| child.plies + 1).max();
        let mut seen = vec![false; children.len() + 1];
        for child in children.iter().filter(|child| child.grundy < children.len() as u64) {
            seen[child.grundy as usize] = true;
        }
        let grundy = seen.iter().take_while(|&&seen| seen).count() as u64;
        Self { plies: fastest_win.or(longest_defence).unwrap_or(0), grundy }
    }
}

/// Solves positions on demand, and remembers all that it met. Its observer is advanced by 1 for each.
pub struct Retrograde<G: Game> {
    game: G,
    pub(crate) run: Run,
    solved: HashMap<G::Position, Solution>,
    bytes: u64,
}

/// A position that waits for its children.
struct Waiting<P> {
    position: P,
    children: Vec<P>,
    solutions: Vec<Solution>,
}

impl<G: Game> Retrograde<G> {
    /// A solver on one thread, which keeps to the memory budget of `settings`.
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn new(game: G, settings: &Settings) -> Result<Self> {
        Ok(Self { game, run: Run::new(settings)?, solved: HashMap::new(), bytes: 0 })
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Every position solved so far, in no order.
    pub fn solved(&self) -> impl Iterator<Item = (&G::Position, Solution)> {
        self.solved.iter().map(|(position, &solution)| (position, solution))
    }

    /// Checks, before any is solved, that this many `positions` like `sample` fit the memory budget.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) if they do not.
    pub fn require_room(&self, sample: &G::Position, positions: f64) -> Result<()> {
        let bytes = positions * Self::bytes_for(&self.game, sample) as f64;
        self.run.require_memory(format_args!("a game of {positions:.1e} positions or more"), bytes as u64)
    }

    /// The memory that remembering `position` takes. A hash table that grows is at its emptiest,
    /// and the old one is still there.
    fn bytes_for(game: &G, position: &G::Position) -> u64 {
        (4 * size_of::<(G::Position, Solution)>() + game.heap_bytes(position)) as u64
    }

    /// Solves `position` after all that it leads to. Games may be long, so the stack is explicit.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) if they outgrow the memory budget, and
    /// [`Interrupted`](crate::ErrorKind::Interrupted) if the observer cancels.
    pub fn solve(&mut self, position: &G::Position) -> Result<Solution> {
        if let Some(&solution) = self.solved.get(position) {
            return Ok(solution);
        }
        let mut frame = self.open(position.clone())?;
        let mut waiting = Vec::new();
        loop {
            if let Some(child) = frame.children.get(frame.solutions.len()) {
                match self.solved.get(child) {
                    Some(&solution) => frame.solutions.push(solution),
                    None => {
                        let opened = self.open(child.clone())?;
                        waiting.push(std::mem::replace(&mut frame, opened));
                    }
                }
                continue;
            }
            let solution = Solution::from_children(&frame.solutions);
            self.bytes -= self.frame_bytes(&frame);
            self.solved.insert(frame.position, solution);
            self.run.observer().advance(1);
            match waiting.pop() {
                Some(parent) => frame = parent,
                None => return Ok(solution),
            }
        }
    }

    fn open(&mut self, position: G::Position) -> Result<Waiting<G::Position>> {
        self.run.check_cancelled()?;
        let children = self.game.children(&position);
        let frame = Waiting { position, solutions: Vec::with_capacity(children.len()), children };
        self.bytes += Self::bytes_for(&self.game, &frame.position) + self.frame_bytes(&frame);
        self.run.require_memory("the game has more positions than fit: it", self.bytes)?;
        Ok(frame)
    }

    fn frame_bytes(&self, frame: &Waiting<G::Position>) -> u64 {
        let child = size_of::<(G::Position, Solution)>() + self.game.heap_bytes(&frame.position);
        (2 * size_of_val(frame) + frame.children.capacity() * child) as u64
    }
}
