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
    /// What the solved positions hold outside the table.
    heap_bytes: u64,
}

impl<G: Game> Retrograde<G> {
    /// A solver on one thread, which keeps to the memory budget of `settings`.
    ///
    /// # Errors
    /// As [`Settings::check`].
    pub fn new(game: G, settings: &Settings) -> Result<Self> {
        Ok(Self { game, run: Run::new(settings)?, solved: HashMap::new(), heap_bytes: 0 })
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
        let bytes = self.bytes_for(sample, positions);
        self.run.require_memory_so_far(format_args!("a game of {positions:.1e} positions or more"), bytes)
    }

    /// The memory that solving this many `positions` like `sample` takes.
    pub fn bytes_for(&self, sample: &G::Position, positions: f64) -> u64 {
        let outside = (positions * self.game.heap_bytes(sample) as f64) as u64;
        Self::table_bytes(positions as u64).saturating_add(outside)
    }

    /// The most that the hash table takes on its way to so many `positions`. It is at most seven eighths full, has a byte
    /// of its own for each slot, and doubles while the old one is still there.
    fn table_bytes(positions: u64) -> u64 {
        let slots = positions.saturating_add(positions / 7).checked_next_power_of_two().unwrap_or(u64::MAX);
        slots.saturating_add(slots / 2).saturating_mul(size_of::<(G::Position, Solution)>() as u64 + 1)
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
        let mut unsolved = vec![position.clone()];
        while let Some(next) = unsolved.pop() {
            if !self.solved.contains_key(&next) {
                self.visit(next, &mut unsolved)?;
            }
            // A long game fills the table while its stack empties, and should not hold both.
            if unsolved.len() < unsolved.capacity() / 2 {
                unsolved.shrink_to(unsolved.len() / 2 * 3 + 1024);
            }
        }
        Ok(self.solved[position])
    }

    /// Solves `position` if its children are solved. Otherwise it goes back among the `unsolved`, under those that are not.
    fn visit(&mut self, position: G::Position, unsolved: &mut Vec<G::Position>) -> Result<()> {
        self.run.check_cancelled()?;
        let heap_bytes = self.game.heap_bytes(&position);
        let stack_bytes = unsolved.len() * (size_of::<G::Position>() + heap_bytes);
        let bytes = Self::table_bytes(self.solved.len() as u64 + 1) + self.heap_bytes + stack_bytes as u64;
        self.run.require_memory_so_far("the game", bytes)?;

        let mut solutions = Vec::new();
        let mut open = Vec::new();
        for child in self.game.children(&position) {
            match self.solved.get(&child) {
                Some(&solution) => solutions.push(solution),
                None => open.push(child),
            }
        }
        if open.is_empty() {
            self.solved.insert(position, Solution::from_children(&solutions));
            self.heap_bytes += heap_bytes as u64;
            self.run.observer().advance(1);
        } else {
            unsolved.push(position);
            unsolved.extend(open.into_iter().rev());
        }
        Ok(())
    }
}
